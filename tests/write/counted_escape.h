/* A copy of each kernel's escaping that counts its slower steps, for test_copies.c. */
#ifndef WRITE_COUNTED_ESCAPE_H
#define WRITE_COUNTED_ESCAPE_H

#include "engine/kernel.h"

typedef struct escape_uses {
    size_t scalar_rests, option_vectors, utf8_vectors;
} escape_uses;

/* The text has at most 100 bytes. */
typedef escape_uses count_escape_fn(const char *text, uint32_t flags);

#define DECLARE_COUNTER(name) count_escape_fn count_escape_##name;
JT_EACH_SIMD_KERNEL(DECLARE_COUNTER)

#endif
