/* Primitives for NEON, which every 64-bit ARM has. sse42.h says what each does. */
#ifndef JT_SIMD_NEON_H
#define JT_SIMD_NEON_H

#include "base/compiler.h"
#include "base/quotes.h"
#include "simd/intrinsics.h"

#define VEC_BYTES 16
typedef uint8x16_t vec;
typedef uint8x16_t match;

/*
 * For code that needs the 64-bit instruction set: doubles, long tables, and sums across a vector.
 */
#ifdef __aarch64__
#define HAS_NEON64
#endif

JT_ALWAYS_INLINE vec vec_load(const uint8_t *p)
{
    return vld1q_u8(p);
}

JT_ALWAYS_INLINE void vec_store(uint8_t *p, vec v)
{
    vst1q_u8(p, v);
}

JT_ALWAYS_INLINE vec vec_splat(uint8_t byte)
{
    return vdupq_n_u8(byte);
}

JT_ALWAYS_INLINE vec vec_splat32(uint32_t four_bytes)
{
    return vreinterpretq_u8_u32(vdupq_n_u32(four_bytes));
}

JT_ALWAYS_INLINE vec vec_table(const uint8_t entries[16])
{
    return vec_load(entries);
}

JT_ALWAYS_INLINE vec vec_and(vec a, vec b)
{
    return vandq_u8(a, b);
}

JT_ALWAYS_INLINE vec vec_lookup(vec table, vec bytes)
{
    return vqtbl1q_u8(table, vec_and(bytes, vec_splat(0x8F)));
}

JT_ALWAYS_INLINE vec vec_or(vec a, vec b)
{
    return vorrq_u8(a, b);
}

JT_ALWAYS_INLINE vec vec_xor(vec a, vec b)
{
    return veorq_u8(a, b);
}

JT_ALWAYS_INLINE vec vec_minus(vec a, vec b)
{
    return vqsubq_u8(a, b);
}

JT_ALWAYS_INLINE vec vec_shift_nibble(vec v)
{
    return vshrq_n_u8(v, 4);
}

#define vec_earlier(v, before, places) vextq_u8(before, v, 16 - (places))

JT_ALWAYS_INLINE match vec_equal(vec a, vec b)
{
    return vceqq_u8(a, b);
}

JT_ALWAYS_INLINE match vec_below_signed(vec a, vec b)
{
    return vcltq_s8(vreinterpretq_s8_u8(a), vreinterpretq_s8_u8(b));
}

JT_ALWAYS_INLINE match match_or(match a, match b)
{
    return vec_or(a, b);
}

JT_ALWAYS_INLINE match vec_at_most(vec a, vec b)
{
    return vcleq_u8(a, b);
}

JT_ALWAYS_INLINE uint64_t vec_high_bits(vec v)
{
    return vmaxvq_u8(v) >> 7;
}

/* Each byte keeps the bit for its place among eight; three rounds of pairwise sums gather them. */
JT_ALWAYS_INLINE vec weigh_bytes(match m)
{
    return vec_and(m, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)));
}

JT_ALWAYS_INLINE vec gather_bits(vec pairs, vec more_pairs)
{
    const vec fours = vpaddq_u8(pairs, more_pairs);
    return vpaddq_u8(fours, fours);
}

JT_ALWAYS_INLINE uint64_t vec_bits(match m)
{
    const vec pairs = vpaddq_u8(weigh_bytes(m), weigh_bytes(m));
    return vgetq_lane_u16(vreinterpretq_u16_u8(gather_bits(pairs, pairs)), 0);
}

JT_ALWAYS_INLINE uint64_t two_vec_bits(match low, match high)
{
    const vec pairs = vpaddq_u8(weigh_bytes(low), weigh_bytes(high));
    return vgetq_lane_u32(vreinterpretq_u32_u8(gather_bits(pairs, pairs)), 0);
}

JT_ALWAYS_INLINE uint64_t block_bits(const match m[BLOCK_VECS])
{
    const vec bits = gather_bits(vpaddq_u8(weigh_bytes(m[0]), weigh_bytes(m[1])),
                                 vpaddq_u8(weigh_bytes(m[2]), weigh_bytes(m[3])));
    return vgetq_lane_u64(vreinterpretq_u64_u8(bits), 0);
}

/*
 * Four bits for each byte. That takes one narrowing shift, where a bit for each takes four steps.
 */
JT_ALWAYS_INLINE uint64_t vec_nibbles(match m)
{
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(m), 4)), 0);
}

/* Six instructions, each with its shift built in. The carry-less product is optional on ARM. */
JT_ALWAYS_INLINE uint64_t prefix_xor(uint64_t bits)
{
    return jt_prefix_xor(bits);
}

/* The instructions give 64 for 0 by themselves, but gcc would test for it. */
JT_ALWAYS_INLINE uint64_t lowest_bit(uint64_t bits)
{
#if defined(HAS_NEON64) && !defined(__clang__)
    __asm__("rbit %0, %1\n\tclz %0, %0" : "=r"(bits) : "r"(bits));
    return bits;
#else
    return bits ? (uint64_t)__builtin_ctzll(bits) : 64;
#endif
}

JT_ALWAYS_INLINE uint64_t leading_zeros(uint64_t bits)
{
    return (uint64_t)__builtin_clzll(bits);
}

JT_ALWAYS_INLINE uint64_t and_not(uint64_t a, uint64_t b)
{
    return a & ~b;
}

#define vec_keep(v) __asm__("" : "+w"(v))

#endif
