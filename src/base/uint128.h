/* Products of 128 bits, which C has no type for on a 32-bit CPU. */
#ifndef JT_BASE_UINT128_H
#define JT_BASE_UINT128_H

#include "base/compiler.h"

typedef struct jt_uint128 {
    uint64_t low, high;
} jt_uint128;

/* a * b + c, which cannot overflow. */
JT_ALWAYS_INLINE jt_uint128 jt_multiply_add(uint64_t a, uint64_t b, uint64_t c)
{
#if defined(__SIZEOF_INT128__) && !defined(__wasm__) /* which would call a function */
    __extension__ const unsigned __int128 sum = (unsigned __int128)a * b + c;
    return (jt_uint128){(uint64_t)sum, (uint64_t)(sum >> 64)};
#else
    const uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    const uint64_t first = a_low * b_low + (uint32_t)c;
    const uint64_t second = a_high * b_low + (first >> 32) + (c >> 32);
    const uint64_t third = a_low * b_high + (uint32_t)second;
    return (jt_uint128){third << 32 | (uint32_t)first,
                        a_high * b_high + (second >> 32) + (third >> 32)};
#endif
}

JT_ALWAYS_INLINE jt_uint128 jt_multiply(uint64_t a, uint64_t b)
{
    return jt_multiply_add(a, b, 0);
}

/* By 1 to 127 places. */
JT_ALWAYS_INLINE jt_uint128 jt_shift_right(jt_uint128 v, unsigned places)
{
    if (places >= 64)
        return (jt_uint128){v.high >> (places - 64), 0};
    return (jt_uint128){v.low >> places | v.high << (64 - places), v.high >> places};
}

/* Of v / modulus. */
static inline uint64_t jt_remainder(jt_uint128 v, uint64_t modulus)
{
#if defined(__SIZEOF_INT128__) && !defined(__wasm__) && !defined(_MSC_VER) /* no runtime for it */
    return (uint64_t)(__extension__((unsigned __int128)v.high << 64 | v.low) % modulus);
#else
    if (!v.high)
        return v.low % modulus;
    uint64_t rest = v.high % modulus;
    for (unsigned bit = 64; bit-- > 0;) {
        const bool carries = rest >> 63;
        rest = rest << 1 | (v.low >> bit & 1);
        rest -= carries || rest >= modulus ? modulus : 0;
    }
    return rest;
#endif
}

#endif
