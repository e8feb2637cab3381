/*
 * What the x86 instruction sets have in common. Ask JT_ISA_*, never __BMI__ and its like: clang
 * does not define those under the pragma that turns the features on in the amalgamation.
 */
#ifndef JT_SIMD_X86_H
#define JT_SIMD_X86_H

#include "base/compiler.h"
#include "simd/intrinsics.h"

/* A carry-less product with all ones. */
JT_ALWAYS_INLINE uint64_t prefix_xor(uint64_t bits)
{
    const __m128i product =
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

/* The place of the lowest set bit; at least 63 if there is none. */
JT_ALWAYS_INLINE uint64_t lowest_bit(uint64_t bits)
{
#ifndef JT_ISA_sse42
    /* In place. For the intrinsic, gcc spends an instruction on clearing another register. */
    __asm__("tzcnt %0, %0" : "+r"(bits) : : "cc");
    return bits;
#else
    return (uint64_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
#endif
}

/* `bits` is not 0. */
JT_ALWAYS_INLINE uint64_t leading_zeros(uint64_t bits)
{
#ifndef JT_ISA_sse42
    __asm__("lzcnt %0, %0" : "+r"(bits) : : "cc");
    return bits;
#else
    return (uint64_t)__builtin_clzll(bits);
#endif
}

/* a & ~b. Left to itself, gcc shares the complement, or sends it through a mask register. */
JT_ALWAYS_INLINE uint64_t and_not(uint64_t a, uint64_t b)
{
#ifndef JT_ISA_sse42
    uint64_t result;
    __asm__("andn %1, %2, %0" : "=r"(result) : "r"(a), "r"(b) : "cc");
    return result;
#else
    return a & ~b;
#endif
}

/* `v`, hidden from the optimiser, which would rather build a constant anew in every round. */
#ifdef JT_EMULATED /* AVX-512 in the tests, where no register holds a vec */
#define vec_keep(v) ((void)(v))
#else
#define vec_keep(v) __asm__("" : "+v"(v))
#endif

#endif
