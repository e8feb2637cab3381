/* JSON Pointers (RFC 6901): tokens, each after a slash, with ~0 for ~ and ~1 for /. */
#ifndef JT_BASE_POINTER_H
#define JT_BASE_POINTER_H

#include "base/compiler.h"
#include "jtape.h"

static inline bool jt_pointer_is_well_formed(jt_str pointer)
{
    const char *const p = pointer.ptr;
    if (pointer.len && (!p || jt_is_negative_size(pointer.len) || p[0] != '/'))
        return false;
    for (size_t i = 0; i < pointer.len; i++)
        if (p[i] == '~' && (i + 1 == pointer.len || (p[i + 1] != '0' && p[i + 1] != '1')))
            return false;
    return true;
}

typedef struct jt_pointer_token {
    jt_str text;    /* as written, without its slash */
    size_t key_len; /* once its escapes are read: text.len if it has none */
} jt_pointer_token;

/* Takes the first token off `rest`, which is well formed and not empty. */
static inline jt_pointer_token jt_pointer_take_token(jt_str *rest)
{
    size_t end = 1, escapes = 0;
    for (; end < rest->len && rest->ptr[end] != '/'; end++)
        escapes += rest->ptr[end] == '~';
    const jt_pointer_token token = {{rest->ptr + 1, end - 1}, end - 1 - escapes};
    *rest = (jt_str){rest->ptr + end, rest->len - end};
    return token;
}

/* The next byte of the key that a token stands for. Moves `*text` past it. */
static inline char jt_pointer_take_byte(const char **text)
{
    const char byte = *(*text)++;
    return (char)(byte != '~' ? byte : *(*text)++ == '0' ? '~' : '/');
}

/* `token` is well formed, and as long as `key` once its escapes are read. */
static inline bool jt_pointer_token_is(jt_str key, jt_str token)
{
    const char *t = token.ptr;
    for (size_t i = 0; i < key.len; i++)
        if (jt_pointer_take_byte(&t) != key.ptr[i])
            return false;
    return true;
}

/* The two bytes that a token has for this byte of a key, or NULL if it stands for itself. */
static inline const char *jt_pointer_escape(char byte)
{
    return byte == '~' ? "~0" : byte == '/' ? "~1" : NULL;
}

/* What "-" reads as: the place after an array's last element, which never holds a value. */
#define JT_POINTER_END SIZE_MAX

/* False if the token names no place in an array. A huge index reads as another past every array. */
static inline bool jt_pointer_read_index(jt_str token, size_t *index)
{
    if (token.len == 1 && token.ptr[0] == '-') {
        *index = JT_POINTER_END;
        return true;
    }
    if (token.len == 0 || (token.len > 1 && token.ptr[0] == '0'))
        return false;
    *index = 0;
    for (size_t i = 0; i < token.len; i++) {
        if (token.ptr[i] < '0' || token.ptr[i] > '9')
            return false;
        *index = jt_min(*index, SIZE_MAX / 16) * 10 + (size_t)(token.ptr[i] - '0');
    }
    return true;
}

#endif
