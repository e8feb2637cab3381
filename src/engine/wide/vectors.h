/*
 * What the wide engine's steps share. Most of their vectors are rows of 512 bits, one bit for each
 * byte or token, with the first in the lowest bit. On those, & | ^ and ~ work as on integers.
 */
#ifndef JT_ENGINE_WIDE_VECTORS_H
#define JT_ENGINE_WIDE_VECTORS_H

#include "simd/simd.h"

#define FOR_EIGHT(i) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < 8; (i)++)

JT_ALWAYS_INLINE vec load_vec(const void *p)
{
    return _mm512_loadu_si512(p);
}

JT_ALWAYS_INLINE void store_vec(void *p, vec v)
{
    _mm512_storeu_si512(p, v);
}

JT_ALWAYS_INLINE vec no_bits(void)
{
    return _mm512_setzero_si512();
}

JT_ALWAYS_INLINE vec splat64(uint64_t value)
{
    return _mm512_set1_epi64((long long)value);
}

/*
 * Any function of three rows in one instruction: logic(p, q, r, X & ~Y & Z) is p & ~q & r. Where
 * the count of instructions matters most, this finds fewer than gcc does.
 */
enum { X = 0xF0, Y = 0xCC, Z = 0xAA };
#define logic(x, y, z, function) _mm512_ternarylogic_epi64(x, y, z, (function)&0xFF)

/* The bytes 0 to 63. */
JT_ALWAYS_INLINE vec byte_places(void)
{
    return _mm512_set_epi64(0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928,
                            0x2726252423222120, 0x1F1E1D1C1B1A1918, 0x1716151413121110,
                            0x0F0E0D0C0B0A0908, 0x0706050403020100);
}

/* A bit for each 64-bit element that is not 0. */
JT_ALWAYS_INLINE unsigned nonzero_elements(vec v)
{
    return _mm512_test_epi64_mask(v, v);
}

/*
 * A row moved by `n` places. In `later`, each bit is that of `n` places before, and the first ones
 * come from the row `before`. In `sooner`, each is that of `n` places on, in the bits at `p`.
 */
#define row_later(row, before, n) _mm512_shldi_epi64(row, _mm512_alignr_epi64(row, before, 7), n)
#define row_sooner(p, n) _mm512_shrdi_epi64(load_vec(p), load_vec((p) + 1), n)

/* The bytes of `v` that `mask` picks, moved to the front. The others are of no use. */
JT_ALWAYS_INLINE vec pack_bytes(uint64_t mask, vec v)
{
    return _mm512_mask_compress_epi8(v, mask, v); /* the zeroing form is slower on Zen */
}

/*
 * Stores the first `count` bytes of `v` as 16-bit numbers, each added to those of `base`. Writes up
 * to 32 entries too many.
 */
JT_ALWAYS_INLINE void store_widened(uint16_t *out, vec v, size_t count, vec base)
{
    store_vec(out, _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_castsi512_si256(v)), base));
    if (jt_unlikely(count > 32))
        store_vec(out + 32,
                  _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(v, 1)), base));
}

/* Loads a mask straight from memory. A move from a general register would compete with shuffles. */
JT_ALWAYS_INLINE __mmask64 mask_at(const uint64_t *p)
{
#ifdef JT_EMULATED
    return *p;
#else
    __mmask64 mask;
    __asm__("kmovq %1, %0" : "=k"(mask) : "m"(*p));
    return mask;
#endif
}

JT_ALWAYS_INLINE size_t count_bits(uint64_t bits)
{
    return (size_t)_mm_popcnt_u64(bits);
}

/* The lowest `n` bits, or all 64. */
JT_ALWAYS_INLINE uint64_t first_bits(size_t n)
{
    return _bzhi_u64(UINT64_MAX, (unsigned)jt_min(n, 64));
}

/* The place of the set bit that has `after` others between it and the end of `words` words. */
JT_ALWAYS_INLINE size_t place_from_end(const uint64_t *bits, size_t words, size_t after)
{
    size_t count;
    while ((count = count_bits(bits[--words])) <= after)
        after -= count;
    return 64 * words + lowest_bit(_pdep_u64((uint64_t)1 << (count - 1 - after), bits[words]));
}

/* An address that may lie outside the text, for a prefetch or a masked load. Neither faults. */
JT_ALWAYS_INLINE const uint8_t *any_address(const void *p, size_t offset)
{
    return (const uint8_t *)((uintptr_t)p + offset);
}

/* The first-level cache is full with the window itself. */
JT_ALWAYS_INLINE void prefetch_to_second_level(const void *p, size_t offset)
{
    __builtin_prefetch(any_address(p, offset), 0, 2);
}

#endif
