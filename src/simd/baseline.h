/* Vector code for files that are compiled only once: it uses what every CPU of its kind has. */
#ifndef JT_SIMD_BASELINE_H
#define JT_SIMD_BASELINE_H

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__AARCH64EL__)
#include <arm_neon.h>
#endif

#include "base/compiler.h"

/* A bit for each of 64 bytes that equals `wanted`. */
JT_ALWAYS_INLINE uint64_t jt_find_bytes(const uint8_t *bytes, uint8_t wanted)
{
#if defined(__x86_64__)
    uint64_t found = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < 64; at += 16) {
        const __m128i part = _mm_loadu_si128((const void *)(bytes + at));
        const int equal = _mm_movemask_epi8(_mm_cmpeq_epi8(part, _mm_set1_epi8((char)wanted)));
        found |= (uint64_t)(unsigned)equal << at;
    }
    return found;
#elif defined(__AARCH64EL__)
    /* Each match keeps the bit for its place among eight; pairwise sums then gather the bits. */
    const uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t bits[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        const uint8x16_t part = vld1q_u8(bytes + 16 * i);
        bits[i] = vandq_u8(vceqq_u8(part, vdupq_n_u8(wanted)), places);
    }
    const uint8x16_t fours = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
#else
    uint64_t found = 0;
    for (unsigned at = 0; at < 64; at++)
        found |= (uint64_t)(bytes[at] == wanted) << at;
    return found;
#endif
}

typedef int8_t jt_bytes16 __attribute__((vector_size(16)));
typedef uint64_t jt_halves __attribute__((vector_size(16)));

/* Gives the bytes too. */
JT_ALWAYS_INLINE jt_bytes16 jt_copy_16(void *to, const void *from)
{
    jt_bytes16 bytes;
    memcpy(&bytes, from, sizeof bytes);
    memcpy(to, &bytes, sizeof bytes);
    return bytes;
}

/* Each half is as jt_load64 gives it. */
JT_ALWAYS_INLINE jt_bytes16 jt_join_halves(uint64_t low, uint64_t high)
{
    return (jt_bytes16)(jt_halves){jt_load64(&low), jt_load64(&high)};
}

/* Marks with all ones each byte that is past ASCII, or that JSON must escape. */
JT_ALWAYS_INLINE jt_bytes16 jt_find_unplain(jt_bytes16 bytes)
{
    return (jt_bytes16)((bytes < ' ') | (bytes == '"') | (bytes == '\\'));
}

/* How many bytes come before the first that is marked. */
JT_ALWAYS_INLINE size_t jt_count_unmarked(jt_bytes16 marks)
{
#if defined(__x86_64__)
    return (size_t)__builtin_ctzll((unsigned)_mm_movemask_epi8((__m128i)marks) | 1u << 16);
#else
    const uint64_t halves[2] = {jt_load64(&marks), jt_load64((const uint8_t *)&marks + 8)};
    if (halves[0])
        return (size_t)__builtin_ctzll(halves[0]) / 8;
    return halves[1] ? 8 + (size_t)__builtin_ctzll(halves[1]) / 8 : 16;
#endif
}

JT_ALWAYS_INLINE size_t jt_count_plain(jt_bytes16 bytes)
{
    return jt_count_unmarked(jt_find_unplain(bytes));
}

#endif
