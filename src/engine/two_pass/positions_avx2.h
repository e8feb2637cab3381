/*
 * Positions for eight half blocks at a time, one in each 32-bit part of a vector. A part's lowest
 * bit, converted to a float, has its place plus 127 as the exponent. That is exact, whatever the
 * rounding mode.
 */
#ifndef JT_ENGINE_TWO_PASS_POSITIONS_AVX2_H
#define JT_ENGINE_TWO_PASS_POSITIONS_AVX2_H

#include "engine/two_pass/positions_plain.h"

JT_ALWAYS_INLINE vec take_lowest_as_float(vec *bits)
{
    const vec less_one = _mm256_add_epi32(*bits, _mm256_set1_epi32(-1));
    const vec lowest = _mm256_andnot_si256(less_one, *bits);
    *bits = vec_and(*bits, less_one);
    return _mm256_castps_si256(_mm256_cvtepi32_ps(lowest));
}

/* Each part's next two positions. The mask drops the sign that bit 31 brings. */
JT_ALWAYS_INLINE vec take_two(vec *bits, vec bases)
{
    const vec first = _mm256_srli_epi32(take_lowest_as_float(bits), 23);
    const vec second = _mm256_srli_epi32(take_lowest_as_float(bits), 23 - 16);
    const vec exponents = vec_and(vec_or(first, second), _mm256_set1_epi16(0xFF));
    return _mm256_add_epi16(exponents, bases);
}

/* The next eight positions of part i, in the low half of rows[i], and of part i + 4, in the high.
 */
JT_ALWAYS_INLINE void take_eight(vec *bits, vec bases, vec rows[4])
{
    const vec a = take_two(bits, bases);
    const vec b = take_two(bits, bases);
    const vec c = take_two(bits, bases);
    const vec d = take_two(bits, bases);
    const vec ab_low = _mm256_unpacklo_epi32(a, b), ab_high = _mm256_unpackhi_epi32(a, b);
    const vec cd_low = _mm256_unpacklo_epi32(c, d), cd_high = _mm256_unpackhi_epi32(c, d);
    rows[0] = _mm256_unpacklo_epi64(ab_low, cd_low);
    rows[1] = _mm256_unpackhi_epi64(ab_low, cd_low);
    rows[2] = _mm256_unpacklo_epi64(ab_high, cd_high);
    rows[3] = _mm256_unpackhi_epi64(ab_high, cd_high);
}

JT_ALWAYS_INLINE void store_row(uint16_t *out, const vec rows[4], size_t part)
{
    _mm_storeu_si128((void *)out, part < 4 ? _mm256_castsi256_si128(rows[part])
                                           : _mm256_extracti128_si256(rows[part - 4], 1));
}

/* Each part's row overwrites what the one before had too many. */
JT_ALWAYS_INLINE uint16_t *store_rows(uint16_t *out, const uint64_t *masks, const vec first[4],
                                      const vec *second)
{
#pragma GCC unroll 8
    for (size_t part = 0; part < 8; part++) {
        store_row(out, first, part);
        if (second)
            store_row(out + 8, second, part);
        out += (unsigned)__builtin_popcount(jt_load32((const uint8_t *)masks + 4 * part));
    }
    return out;
}

/* The raw intrinsic, because SIMDe 0.7 has a portable version that is wrong. */
JT_ALWAYS_INLINE bool is_zero(vec v)
{
    return _mm256_testz_si256(v, v);
}

JT_ALWAYS_INLINE uint16_t *write_positions(uint16_t *out, uint64_t *masks, size_t blocks,
                                           size_t base)
{
    vec bases = _mm256_add_epi16(
        _mm256_setr_epi16(0, 0, 32, 32, 64, 64, 96, 96, 128, 128, 160, 160, 192, 192, 224, 224),
        _mm256_set1_epi16((int16_t)(base - 127)));
    memset(masks + blocks, 0, POSITIONS_SPARE_MASKS * sizeof *masks);
    for (const uint64_t *const end = masks + blocks; masks < end; masks += 4, base += 256) {
        vec bits = vec_load((const uint8_t *)masks), first[4], second[4];
        take_eight(&bits, bases, first);
        if (jt_likely(is_zero(bits))) {
            out = store_rows(out, masks, first, NULL);
        } else {
            take_eight(&bits, bases, second);
            out = jt_likely(is_zero(bits)) ? store_rows(out, masks, first, second)
                                           : write_bit_by_bit(out, masks, 4, base);
        }
        bases = _mm256_add_epi16(bases, _mm256_set1_epi16(256));
    }
    return out;
}

#endif
