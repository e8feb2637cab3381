/* Seeded random numbers (SplitMix64), the same on every machine. Start from {seed}. */
#ifndef SUPPORT_RNG_H
#define SUPPORT_RNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r)
{
    uint64_t z = r->state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

/* From 0 to `bound` - 1; 0 if `bound` is 0. */
static inline size_t rng_below(rng *r, size_t bound)
{
    return bound ? rng_next(r) % bound : 0;
}

static inline bool rng_one_in(rng *r, size_t n)
{
    return rng_below(r, n) == 0;
}

#define RNG_PICK(r, array) ((array)[rng_below(r, sizeof(array) / sizeof((array)[0]))])

#ifdef __cplusplus
}
#endif

#endif
