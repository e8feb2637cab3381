/* The functions of Jansson that the fast path calls. They are set if the shim vouches for it. */
#ifndef JT_JANSSON_CALLS_H
#define JT_JANSSON_CALLS_H

#include <jansson.h>

#include "../shim/host.h"

#define JT_JANSSON_CALLS(X)                                                                        \
    X(json_array)                                                                                  \
    X(json_array_append_new)                                                                       \
    X(json_delete)                                                                                 \
    X(json_false)                                                                                  \
    X(json_get_alloc_funcs)                                                                        \
    X(json_integer)                                                                                \
    X(json_null)                                                                                   \
    X(json_object)                                                                                 \
    X(json_object_setn_new_nocheck)                                                                \
    X(json_object_size)                                                                            \
    X(json_real)                                                                                   \
    X(json_stringn_nocheck)                                                                        \
    X(json_true)

typedef struct jt_jansson_calls {
    JT_JANSSON_CALLS(JT_SHIM_POINTER)
} jt_jansson_calls;

extern jt_jansson_calls jt_jansson;

#endif
