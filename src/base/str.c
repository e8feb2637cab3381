/* Comparing and copying strings. */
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

/* Most CPUs have vectors this wide, and they keep up with the second-level cache. */
typedef uint8_t copy_vector __attribute__((vector_size(16)));

JT_ALWAYS_INLINE void copy_one_vector(uint8_t *copy, const uint8_t *text)
{
    copy_vector bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes &= ~(copy_vector)(bytes == '"');
    memcpy(copy, &bytes, sizeof bytes);
}

void jt_copy_ending_strings(uint8_t *copy, const uint8_t *text, size_t len)
{
    enum { STEP = sizeof(copy_vector), LINE = 4 * STEP };
    if (len < STEP) {
        for (size_t i = 0; i < len; i++)
            copy[i] = text[i] == '"' ? 0 : text[i];
        return;
    }
    size_t i = 0;
    for (; i + LINE <= len; i += LINE) {
#pragma GCC unroll 4
        for (size_t j = 0; j < LINE; j += STEP)
            copy_one_vector(copy + i + j, text + i + j);
    }
    for (; i + STEP < len; i += STEP)
        copy_one_vector(copy + i, text + i);
    copy_one_vector(copy + len - STEP, text + len - STEP); /* to do a byte twice does no harm */
}

void jt_restore_quotes(uint8_t *text, size_t len)
{
    for (size_t i = 0; i < len; i++)
        text[i] = text[i] ? text[i] : '"';
}
