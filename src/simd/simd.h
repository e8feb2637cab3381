/*
 * The vector layer of a *.simd.c file, which is compiled once for each instruction set. That set's
 * own header supplies:
 *
 *   VEC_BYTES, vec    one register of bytes
 *   match             the result of a comparison of two vecs
 *   vec_*             byte-wise operations; sse42.h says what each does
 *   block_bits        the matches of a whole block, as a bit a byte
 *   prefix_xor        bit i becomes the xor of bits 0 to i
 *
 * and this one builds the 64-byte block on them.
 */
#ifndef JT_SIMD_SIMD_H
#define JT_SIMD_SIMD_H

#include "base/compiler.h"

#define BLOCK_VECS (64 / VEC_BYTES)

#if defined(JT_ISA_avx512)
#include "base/quotes.h"
#include "simd/avx512.h"
#define JT_SIMD_NAME(name) name##_avx512
#elif defined(JT_ISA_avx2)
#include "simd/avx2.h"
#define JT_SIMD_NAME(name) name##_avx2
#elif defined(JT_ISA_sse42)
#include "simd/sse42.h"
#define JT_SIMD_NAME(name) name##_sse42
#elif defined(JT_ISA_simd128)
#include "simd/sse42.h"
#define JT_SIMD_NAME(name) name##_simd128
#elif defined(JT_ISA_neon)
#include "simd/neon.h"
#define JT_SIMD_NAME(name) name##_neon
#else
#error "only a *.simd.c file may include this header"
#endif

/* Unrolled, so that a block lives in registers. */
#define FOR_EACH_VEC(i) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < BLOCK_VECS; (i)++)

JT_ALWAYS_INLINE bool vec_is_ascii(vec v)
{
    return !vec_high_bits(v);
}

JT_ALWAYS_INLINE vec vec_wrapping_minus(vec a, vec b)
{
    typedef uint8_t bytes __attribute__((vector_size(VEC_BYTES)));
    return (vec)((bytes)a - (bytes)b);
}

typedef struct block {
    vec part[BLOCK_VECS];
} block;

JT_ALWAYS_INLINE block block_load(const uint8_t *p)
{
    block b;
    FOR_EACH_VEC (i)
        b.part[i] = vec_load(p + i * VEC_BYTES);
    return b;
}

/* Bit i is set if byte i equals the bytes of `splat`. */
JT_ALWAYS_INLINE uint64_t block_equal(block b, vec splat)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_equal(b.part[i], splat);
    return block_bits(m);
}

/* Bit i is set if byte i, unsigned, is at most the bytes of `splat`. */
JT_ALWAYS_INLINE uint64_t block_at_most(block b, vec splat)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_at_most(b.part[i], splat);
    return block_bits(m);
}

JT_ALWAYS_INLINE uint64_t block_below_signed(block b, vec splat)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_below_signed(b.part[i], splat);
    return block_bits(m);
}

/* Not 0 if a byte is from 0x80 up, or equals the bytes of `splat`. */
JT_ALWAYS_INLINE uint64_t block_has_high_or(block b, vec splat)
{
#if VEC_BYTES == 64
    return vec_high_bits(b.part[0]) | vec_equal(b.part[0], splat);
#else
    vec any = b.part[0];
    FOR_EACH_VEC (i)
        any = vec_or(vec_or(any, b.part[i]), vec_equal(b.part[i], splat));
    return vec_high_bits(any);
#endif
}

JT_ALWAYS_INLINE bool block_is_ascii(block b)
{
    vec all = b.part[0];
    FOR_EACH_VEC (i)
        all = vec_or(all, b.part[i]);
    return vec_is_ascii(all);
}

/* The bytes that a backslash escapes. base/quotes.h says how, and what `carry` is. */
JT_ALWAYS_INLINE uint64_t find_escaped(uint64_t backslashes, uint64_t *carry)
{
    return jt_find_escaped(and_not(backslashes, *carry), carry);
}

#endif
