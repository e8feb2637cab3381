/*
 * What the x86 instruction sets have in common. Ask JT_ISA_*, never __BMI__ and its like: clang
 * does not define those under the pragma that turns the features on in the amalgamation.
 */
#ifndef JT_SIMD_X86_H
#define JT_SIMD_X86_H

#include "base/compiler.h"
#include "base/quotes.h"
#include "simd/intrinsics.h"

#if defined(JT_ISA_avx2) || defined(JT_ISA_avx512)
#define HAS_BMI
#endif

/* The first eight bytes of a vector. */
JT_ALWAYS_INLINE uint64_t low_half(__m128i v)
{
#ifdef __i386__
    return (uint32_t)_mm_cvtsi128_si32(v) | (uint64_t)(uint32_t)_mm_extract_epi32(v, 1) << 32;
#else
    return (uint64_t)_mm_cvtsi128_si64(v);
#endif
}

/* A carry-less product with all ones. */
JT_ALWAYS_INLINE uint64_t prefix_xor(uint64_t bits)
{
#ifdef JT_ISA_simd128
    return jt_prefix_xor(bits);
#else
    return low_half(_mm_clmulepi64_si128(_mm_set_epi64x(0, (int64_t)bits), _mm_set1_epi8(-1), 0));
#endif
}

/* The place of the lowest set bit; at least 63 if there is none. */
JT_ALWAYS_INLINE size_t lowest_bit(uint64_t bits)
{
#ifdef HAS_BMI
    /* In place. For the intrinsic, gcc spends an instruction on clearing another register. */
    __asm__("tzcnt %0, %0" : "+r"(bits) : : "cc");
    return bits;
#elif __SIZEOF_POINTER__ == 4 && !defined(__wasm__) /* where gcc would call a function */
    return (uint32_t)bits ? (unsigned)__builtin_ctz((uint32_t)bits)
                          : 32 + (unsigned)__builtin_ctz((uint32_t)(bits >> 32) | 1u << 31);
#else
    return (size_t)__builtin_ctzll(bits | (uint64_t)1 << 63);
#endif
}

/* `bits` is not 0. */
JT_ALWAYS_INLINE size_t leading_zeros(uint64_t bits)
{
#ifdef HAS_BMI
    __asm__("lzcnt %0, %0" : "+r"(bits) : : "cc");
    return bits;
#else
    return (size_t)__builtin_clzll(bits);
#endif
}

/* a & ~b. Left to itself, gcc shares the complement, or sends it through a mask register. */
JT_ALWAYS_INLINE uint64_t and_not(uint64_t a, uint64_t b)
{
#ifdef HAS_BMI
    uint64_t result;
    __asm__("andn %1, %2, %0" : "=r"(result) : "r"(a), "r"(b) : "cc");
    return result;
#else
    return a & ~b;
#endif
}

/* `v`, hidden from the optimiser, which would rather build a constant anew in every round. */
#if defined(JT_EMULATED) || defined(JT_ISA_simd128) /* where no such register holds a vec */
#define vec_keep(v) ((void)(v))
#else
#define vec_keep(v) __asm__("" : "+v"(v))
#endif

#endif
