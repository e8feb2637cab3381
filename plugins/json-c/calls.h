/* The functions of json-c that the fast path calls. They are set if the shim vouches for it. */
#ifndef JT_JSON_C_CALLS_H
#define JT_JSON_C_CALLS_H

#include <json-c/json.h>

#include "../shim/host.h"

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

#endif
