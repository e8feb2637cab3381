/* From a block's bits to a list of positions. */
#ifndef JT_STAGE1_POSITIONS_H
#define JT_STAGE1_POSITIONS_H

#include "simd/simd.h"

#ifdef JT_ISA_avx512

/* Returns the new end of the list. May write 64 entries. */
JT_ALWAYS_INLINE uint16_t *write_positions(uint16_t *out, uint64_t bits, size_t base)
{
    const __m512i places = _mm512_set_epi64(
        0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
        0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
    const __m512i packed = _mm512_maskz_compress_epi8(bits, places);
    const size_t count = (size_t)__builtin_popcountll(bits);
    vec_store((uint8_t *)out, _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_castsi512_si256(packed)),
                                               _mm512_set1_epi16((short)base)));
    if (jt_unlikely(count > 32))
        vec_store((uint8_t *)(out + 32),
                  _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(packed, 1)),
                                   _mm512_set1_epi16((short)base)));
    return out + count;
}

#else

JT_ALWAYS_INLINE uint64_t write_some(uint16_t *out, uint64_t bits, size_t base, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        size_t position = base + lowest_bit(bits);
        __asm__("" : "+r"(position)); /* or the compiler gathers these in a vector, slowly */
        out[i] = (uint16_t)position;
        bits &= bits - 1;
    }
    return bits;
}

/* Returns the new end of the list. Writing a few entries too many is cheaper than a branch each. */
JT_ALWAYS_INLINE uint16_t *write_positions(uint16_t *out, uint64_t bits, size_t base)
{
    uint16_t *const end = out + __builtin_popcountll(bits);
    if (!bits)
        return end;
    bits = write_some(out, bits, base, 8);
    for (out += 8; bits; out += 4)
        bits = write_some(out, bits, base, 4);
    return end;
}

#endif

#endif
