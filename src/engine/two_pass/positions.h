/*
 * From the blocks' bits to a list of positions. Each instruction set has its own best way:
 *
 *     uint16_t *write_positions(uint16_t *out, uint64_t *masks, size_t blocks, size_t base)
 *
 * The first block is at offset `base`. Returns the new end of the list, and may write
 * JT_POSITIONS_SLACK entries past it, and POSITIONS_SPARE_MASKS past the masks.
 */
#ifndef JT_ENGINE_TWO_PASS_POSITIONS_H
#define JT_ENGINE_TWO_PASS_POSITIONS_H

#include "engine/window.h"
#include "simd/simd.h"

enum { POSITIONS_SPARE_MASKS = 3 };

/* Volatile, or the compiler gathers the entries in a register first, which is slower. */
JT_ALWAYS_INLINE uint64_t write_four(volatile uint16_t *out, uint64_t bits, size_t base)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        out[i] = (uint16_t)(base + lowest_bit(bits));
        bits &= bits - 1;
    }
    return bits;
}

/* Writing eight entries for a block, needed or not, is cheaper than a branch for each. */
JT_ALWAYS_INLINE uint16_t *write_bit_by_bit(uint16_t *out, const uint64_t *masks, size_t blocks,
                                            size_t base)
{
    for (const uint64_t *mask = masks; mask < masks + blocks; mask++, base += 64) {
        uint64_t bits = *mask;
        if (!bits)
            continue;
        uint16_t *const end = out + (unsigned)__builtin_popcountll(bits);
        bits = write_four(out + 4, write_four(out, bits, base), base);
        for (out += 8; jt_unlikely(out < end); out += 4)
            bits = write_four(out, bits, base);
        out = end;
    }
    return out;
}

#if defined(JT_ISA_avx512)

/* Positions by compressing the bytes 0 to 63 under a block's bits. */
JT_ALWAYS_INLINE void write_32(uint16_t *out, __m256i places, __m512i base)
{
    vec_store((uint8_t *)out, _mm512_add_epi16(_mm512_cvtepu8_epi16(places), base));
}

JT_ALWAYS_INLINE uint16_t *write_positions(uint16_t *out, const uint64_t *masks, size_t blocks,
                                           size_t base)
{
    const __m512i places = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    __m512i bases = _mm512_set1_epi16((short)base);
    for (size_t i = 0; i < blocks; i++) {
        const __m512i packed = _mm512_mask_compress_epi8(places, masks[i], places);
        const size_t count = (size_t)__builtin_popcountll(masks[i]);
        write_32(out, _mm512_castsi512_si256(packed), bases);
        if (jt_unlikely(count > 32))
            write_32(out + 32, _mm512_extracti64x4_epi64(packed, 1), bases);
        out += count;
        bases = _mm512_add_epi16(bases, _mm512_set1_epi16(64));
    }
    return out;
}

#elif defined(JT_ISA_avx2)

/*
 * Positions for eight half blocks at a time, one in each 32-bit part of a vector. A part's lowest
 * bit, converted to a float, has its place plus 127 as the exponent. That is exact, whatever the
 * rounding mode.
 */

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

/* rows[i] gets the next eight positions of part i, and in its high half those of part i + 4. */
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

#else

JT_ALWAYS_INLINE uint16_t *write_positions(uint16_t *out, const uint64_t *masks, size_t blocks,
                                           size_t base)
{
    return write_bit_by_bit(out, masks, blocks, base);
}

#endif

/* ---- index.simd.c: this instruction set's stage 1 -------------------------------------------- */

jt_index_fn JT_SIMD_NAME(jt_index);

/* The same, but a fault only cuts `*bytes` and the positions short, right before it. Slower. */
size_t JT_SIMD_NAME(jt_index_to_fault)(const uint8_t *text, size_t *bytes, jt_carry *carry,
                                       uint16_t *positions);

#endif
