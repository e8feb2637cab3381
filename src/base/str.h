/* Comparing strings and bytes. */
#ifndef JT_BASE_STR_H
#define JT_BASE_STR_H

#include "base/compiler.h"
#include "jtape.h"

/* Neither pointer is NULL. The first byte settles most cases without a call. */
static inline bool jt_same_bytes(jt_str a, jt_str b)
{
    return a.len == b.len &&
           (a.len == 0 || (a.ptr[0] == b.ptr[0] && memcmp(a.ptr, b.ptr, a.len) == 0));
}

static inline bool jt_is_json_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

#endif
