/* From a tape, with spans, to json-c's objects. */
#ifndef JT_JSON_C_TREE_H
#define JT_JSON_C_TREE_H

#include <json-c/json.h>

#include "../shim/attempt.h"
#include "../shim/host.h"

/* The functions of json-c that the fast path calls. They are set if the shim vouches for it. */
#define JT_JSON_C_CALLS(X)                                                                         \
    X(json_c_object_sizeof)                                                                        \
    X(json_object_get_array)                                                                       \
    X(json_object_get_object)                                                                      \
    X(json_object_new_array_ext)                                                                   \
    X(json_object_new_boolean)                                                                     \
    X(json_object_new_double_s)                                                                    \
    X(json_object_new_int64)                                                                       \
    X(json_object_new_object)                                                                      \
    X(json_object_new_string_len)                                                                  \
    X(json_object_new_uint64)                                                                      \
    X(json_object_put)                                                                             \
    X(lh_table_resize)

typedef struct jt_json_c_calls {
    JT_JSON_C_CALLS(JT_SHIM_POINTER)
} jt_json_c_calls;

extern jt_json_c_calls jt_json_c;

/*
 * What a tokener of this depth would make of the attempt's value: NULL for a JSON null. False if
 * that is in doubt, or memory is short.
 */
bool jt_json_c_tree(const jt_shim_attempt *attempt, int depth, json_object **tree);

#endif
