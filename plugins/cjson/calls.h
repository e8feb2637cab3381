/* The functions of cJSON that the fast path calls. They are set if the shim vouches for it. */
#ifndef JT_CJSON_CALLS_H
#define JT_CJSON_CALLS_H

#include <cjson/cJSON.h>

#include "../shim/host.h"

#define JT_CJSON_CALLS(X)                                                                          \
    X(cJSON_Delete)                                                                                \
    X(cJSON_GetErrorPtr)                                                                           \
    X(cJSON_malloc)

typedef struct jt_cjson_calls {
    JT_CJSON_CALLS(JT_SHIM_POINTER)
} jt_cjson_calls;

extern jt_cjson_calls jt_cjson;

#endif
