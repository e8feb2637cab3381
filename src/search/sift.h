/* The fast part of a scan: passing over the places that lack a few chosen bytes of the query. */
#ifndef JT_SEARCH_SIFT_H
#define JT_SEARCH_SIFT_H

#include "engine/kernel.h"

#define JT_PROBES 4

/* A place `p` passes if (text[p + offset] | fold) == byte. */
typedef struct jt_probe {
    size_t offset;
    uint8_t byte;
    uint8_t fold;
} jt_probe;

/* Bit i stands for the place `base + i`. */
typedef struct jt_candidates {
    size_t base;
    uint64_t bits;
} jt_candidates;

/*
 * Gives the first place from `from` and before `end` at which the query may start, and perhaps
 * some that follow, with none left out between them; no bits if there is none. The whole query
 * fits in the text at each of those places. For the kernels, `context` is JT_PROBES probes.
 */
typedef jt_candidates jt_sift_fn(void *context, const uint8_t *text, size_t from, size_t end);

#define JT_DECLARE_SIFT(name) jt_sift_fn jt_sift_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_SIFT)
jt_sift_fn jt_sift_scalar;

jt_sift_fn *jt_sift_of(const jt_kernel *kernel);

#endif
