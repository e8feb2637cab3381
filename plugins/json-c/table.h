/*
 * Making and filling json-c's objects. Its own way costs two callocs an object, a rebuilt table at
 * each doubling, and two copies of each key. This leaves a table of the size it would have reached.
 */
#ifndef JT_JSON_C_TABLE_H
#define JT_JSON_C_TABLE_H

#include <json-c/json.h>

#include "../shim/attempt.h"

/* The private layout of an object: a head that is the same in all new ones, then the table. */
typedef struct jt_json_c_object {
    uint64_t head[5];
    struct lh_table *table;
} jt_json_c_object;

/*
 * The first object of a tree, as json-c made it. The others are copies. It cannot serve the next
 * tree, since the program may change the hash function in between. Begin with `known` false.
 */
typedef struct jt_json_c_pattern {
    bool known;
    jt_json_c_object object;
    struct lh_table table;
} jt_json_c_pattern;

/* An empty object with room for `members`. NULL if memory is short, or the layout is another. */
json_object *jt_json_c_new_object(jt_json_c_pattern *pattern, size_t members);

/* Sets a member of such an object, whose key holds no NUL. Takes `value` only if it succeeds. */
bool jt_json_c_set(json_object *object, jt_str key, json_object *value);

#endif
