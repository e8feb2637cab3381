/*
 * Making and filling json-c's objects. Its own way costs two callocs an object, a rebuilt table at
 * each doubling, and two copies of each key. This leaves a table of the size it would have reached.
 */
#ifndef JT_JSON_C_TABLE_H
#define JT_JSON_C_TABLE_H

#include "tree.h"

/* The private layout of an object: a head that is the same in all new ones, then the table. */
typedef struct jt_json_c_object {
    uint64_t head[5];
    struct lh_table *table;
} jt_json_c_object;

typedef struct jt_json_c_hashed_key {
    const char *ptr;
    uint32_t len;
    uint32_t hash; /* the low bits, which are all that a table's size leaves */
} jt_json_c_hashed_key;

enum { JT_JSON_C_RECENT_KEYS = 256 };

/* Serves one tree only, since the program may change json-c's hash function between two. */
typedef struct jt_json_c_maker {
    /* The tree's first object, as json-c made it. The others are copies. */
    bool has_pattern;
    jt_json_c_object object;
    struct lh_table table;

    /* Keys repeat, and to compare one is cheaper than to hash it. */
    size_t recent_mask;
    jt_json_c_hashed_key recent[JT_JSON_C_RECENT_KEYS];
} jt_json_c_maker;

void jt_json_c_maker_init(jt_json_c_maker *maker, size_t text_len);

/* An empty object for up to `members`. NULL if memory is short, or the layout is another. */
json_object *jt_json_c_new_object(jt_json_c_maker *maker, size_t members);

/*
 * Sets a member of such an object. The key holds no NUL, and lasts as long as the maker. Takes
 * `value` only if it succeeds. `to_come` counts the members that are yet to be set, this one too.
 */
bool jt_json_c_set(jt_json_c_maker *maker, json_object *object, jt_str key, json_object *value,
                   size_t to_come);

/* After the last member: gives back the room that repeated keys did not take. */
bool jt_json_c_finish(json_object *object);

#endif
