/* From a tape to Jansson's values. */
#ifndef JT_JANSSON_TREE_H
#define JT_JANSSON_TREE_H

#include <jansson.h>

#include "../shim/attempt.h"
#include "../shim/host.h"

/* The functions of Jansson that the fast path calls. They are set if the shim vouches for it. */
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

/* Whether the program has set its own allocator. */
bool jt_jansson_has_hooks(void);

/* What Jansson would make of the attempt's value. NULL if it might refuse, or memory is short. */
json_t *jt_jansson_tree(const jt_shim_attempt *attempt, size_t flags);

#endif
