/* Positions by compressing the bytes 0 to 63 under a block's bits. */
#ifndef JT_ENGINE_TWO_PASS_POSITIONS_AVX512_H
#define JT_ENGINE_TWO_PASS_POSITIONS_AVX512_H

#include "simd/simd.h"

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

#endif
