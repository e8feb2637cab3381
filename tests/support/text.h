/* A growing string of bytes. Start from {0}. After any call below, a NUL follows the last byte. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct text {
    char *bytes;
    size_t len;
    size_t capacity;
} text;

/* Replaces `removed` bytes at `at` with `len` others, which must not lie in `t` itself. */
void text_splice(text *t, size_t at, size_t removed, const void *bytes, size_t len);

void text_append(text *t, const void *bytes, size_t len);
void text_add(text *t, const char *string);
void text_add_byte(text *t, unsigned byte);
void text_repeat(text *t, const char *string, size_t times);
void text_printf(text *t, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_clear(text *t);
void text_free(text *t);

/* The first few hundred bytes as a C string literal, for a message. Valid until the next call. */
const char *quoted(const void *bytes, size_t len);

#ifdef __cplusplus
}
#endif

#endif
