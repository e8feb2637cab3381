/* What the x86 instruction sets have in common. */
#ifndef JT_SIMD_X86_H
#define JT_SIMD_X86_H

#include <immintrin.h>

#include "base/compiler.h"

/* A carry-less product with all ones. The raw intrinsic, because SIMDe 0.7 emulates it always. */
JT_ALWAYS_INLINE uint64_t prefix_xor(uint64_t bits)
{
    const __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

/* The place of the lowest set bit; anything if there is none. */
JT_ALWAYS_INLINE uint64_t lowest_bit(uint64_t bits)
{
#ifdef __BMI__
    return _tzcnt_u64(bits);
#else
    return (uint64_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
#endif
}

/* `v`, hidden from the optimiser, which would rather build a constant anew in every round. */
#define vec_keep(v) __asm__("" : "+v"(v))

#endif
