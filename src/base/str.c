#include "base/str.h"

bool jt_str_equals(jt_str s, const char *text)
{
    return s.ptr && text && jt_same_bytes(s, (jt_str){text, strlen(text)});
}

jt_status jt_str_copy(jt_str s, char *buffer, size_t size)
{
    if (!s.ptr || !buffer)
        return JT_ERR_ARGUMENT;
    if (s.len >= size || memchr(s.ptr, 0, s.len))
        return JT_ERR_RANGE;
    memmove(buffer, s.ptr, s.len);
    buffer[s.len] = 0;
    return JT_OK;
}
