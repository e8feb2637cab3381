/* From a tape to cJSON's items. */
#ifndef JT_CJSON_TREE_H
#define JT_CJSON_TREE_H

#include <cjson/cJSON.h>

#include "../shim/attempt.h"
#include "../shim/host.h"

/* The functions of cJSON that the fast path calls. They are set if the shim vouches for it. */
#define JT_CJSON_CALLS(X)                                                                          \
    X(cJSON_Delete)                                                                                \
    X(cJSON_GetErrorPtr)                                                                           \
    X(cJSON_malloc)

typedef struct jt_cjson_calls {
    JT_CJSON_CALLS(JT_SHIM_POINTER)
} jt_cjson_calls;

extern jt_cjson_calls jt_cjson;

/* cJSON may take such a number in pieces, and to parse all of it for each would be quadratic. */
bool jt_cjson_begins_with_long_number(jt_str text);

/* What cJSON would make of the attempt's value. NULL if that is in doubt, or memory is short. */
cJSON *jt_cjson_tree(const jt_shim_attempt *attempt);

#endif
