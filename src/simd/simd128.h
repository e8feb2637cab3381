/*
 * The kernel for 128-bit vectors on a CPU that has none of its own. It is the source of the SSE4.2
 * kernel, with the intrinsics from SIMDe; or for wasm, where they are a line each, from here.
 */
#ifndef JT_SIMD_SIMD128_H
#define JT_SIMD_SIMD128_H

#include "base/compiler.h"

#ifndef __wasm_simd128__

#include <simde/x86/sse4.2.h>

#ifdef __POWER8_VECTOR__

/*
 * SIMDe 0.7 takes these two a byte at a time here. The factors are not negative, and the sums fit.
 */
#undef _mm_alignr_epi8
#undef _mm_maddubs_epi16
#define _mm_alignr_epi8(high, low, n)                                                              \
    ((__m128i)vec_sld((power_bytes)(high), (power_bytes)(low), 16 - (n)))
#define _mm_maddubs_epi16(a, b)                                                                    \
    ((__m128i)(vec_mule((power_bytes)(a), (power_bytes)(b)) +                                      \
               vec_mulo((power_bytes)(a), (power_bytes)(b))))
typedef __vector unsigned char power_bytes;

/* <altivec.h> has these names too. */
#undef vec_and
#undef vec_or
#undef vec_xor
#undef vec_splat
#define vec_and own_vec_and
#define vec_or own_vec_or
#define vec_xor own_vec_xor
#define vec_splat own_vec_splat

#endif

#else

#include <wasm_simd128.h>

/* For factors that are not negative, and sums that fit. */
JT_ALWAYS_INLINE v128_t add_byte_products(v128_t a, v128_t b)
{
    const v128_t low = wasm_u16x8_splat(0xFF);
    return wasm_i16x8_add(wasm_i16x8_mul(a & low, b & low),
                          wasm_i16x8_mul(wasm_u16x8_shr(a, 8), wasm_u16x8_shr(b, 8)));
}

JT_ALWAYS_INLINE v128_t upper_halves_of_products(v128_t a, v128_t b)
{
    return wasm_i16x8_shuffle(wasm_u32x4_extmul_low_u16x8(a, b), wasm_u32x4_extmul_high_u16x8(a, b),
                              1, 3, 5, 7, 9, 11, 13, 15);
}

JT_ALWAYS_INLINE v128_t products_of_even_lanes(v128_t a, v128_t b)
{
    return wasm_u64x2_extmul_low_u32x4(wasm_i32x4_shuffle(a, a, 0, 2, 0, 2),
                                       wasm_i32x4_shuffle(b, b, 0, 2, 0, 2));
}

#define __m128i v128_t
#define _mm_load_si128 wasm_v128_load
#define _mm_loadu_si128 wasm_v128_load
#define _mm_storeu_si128 wasm_v128_store
#define _mm_setzero_si128() wasm_i8x16_splat(0)
#define _mm_set1_epi8 wasm_i8x16_splat
#define _mm_set1_epi32 wasm_i32x4_splat
#define _mm_set_epi64x(high, low) wasm_i64x2_make(low, high)
#define _mm_insert_epi8(v, byte, place) wasm_i8x16_replace_lane(v, place, byte)
#define _mm_cvtsi128_si32(v) wasm_i32x4_extract_lane(v, 0)
#define _mm_cvtsi128_si64(v) wasm_i64x2_extract_lane(v, 0)
#define _mm_movemask_epi8 wasm_i8x16_bitmask

#define _mm_and_si128 wasm_v128_and
#define _mm_or_si128 wasm_v128_or
#define _mm_xor_si128 wasm_v128_xor
#define _mm_cmpeq_epi8 wasm_i8x16_eq
#define _mm_cmpgt_epi8 wasm_i8x16_gt
#define _mm_min_epu8 wasm_u8x16_min
#define _mm_subs_epu8 wasm_u8x16_sub_sat
#define _mm_add_epi16 wasm_i16x8_add
#define _mm_add_epi32 wasm_i32x4_add
#define _mm_add_epi64 wasm_i64x2_add
#define _mm_srli_epi16 wasm_u16x8_shr
#define _mm_srli_epi64 wasm_u64x2_shr
#define _mm_mullo_epi16 wasm_i16x8_mul
#define _mm_mullo_epi32 wasm_i32x4_mul
#define _mm_mulhi_epu16 upper_halves_of_products
#define _mm_mul_epu32 products_of_even_lanes
#define _mm_maddubs_epi16 add_byte_products
#define _mm_madd_epi16 wasm_i32x4_dot_i16x8
#define _mm_packus_epi32 wasm_u16x8_narrow_i32x4

#define _mm_blendv_epi8(a, b, mask)                                                                \
    wasm_v128_bitselect(b, a, wasm_i8x16_lt(mask, _mm_setzero_si128()))
#define _mm_shuffle_epi8(table, bytes) wasm_i8x16_swizzle(table, (bytes)&wasm_u8x16_splat(0x8F))
#define _mm_alignr_epi8(high, low, n)                                                              \
    wasm_i8x16_shuffle(low, high, (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6,       \
                       (n) + 7, (n) + 8, (n) + 9, (n) + 10, (n) + 11, (n) + 12, (n) + 13,          \
                       (n) + 14, (n) + 15)

#endif
#endif
