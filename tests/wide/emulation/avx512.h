/*
 * AVX-512 on a CPU with AVX2: given to the compiler with -include, ahead of a kernel's source.
 *
 * SIMDe stands in for most of the intrinsics. Below are those that its version 0.7.4 lacks, each as
 * a loop over elements. Masked loads and stores touch only their own bytes, so guard pages and the
 * sanitizers see exactly what the instruction would touch.
 */
#ifndef WIDE_EMULATION_AVX512_H
#define WIDE_EMULATION_AVX512_H

#pragma GCC system_header

#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_INLINE /* or a kernel takes minutes to compile */
#include <simde/x86/avx512.h>
#include <simde/x86/clmul.h>
#include <simde/x86/gfni.h>

#define JT_EMULATED

typedef union elements {
    __m512i all;
    __m512d doubles;
    __m256i half;
    __m128i quarters[4];
    uint8_t u8[64];
    uint16_t u16[32];
    uint32_t u32[16];
    uint64_t u64[8];
    int64_t i64[8];
    double f64[8];
} elements;

#define EMULATED static __attribute__((noinline, unused))
#define EACH(i, count) for (size_t i = 0; i < (count); i++)

/* The elements of `size` bytes that `mask` picks go to the front, or come from there. */
EMULATED __m512i emulated_pack(__m512i rest, uint64_t mask, __m512i v, size_t size, int spread)
{
    elements in = {v}, out = {rest};
    for (size_t packed = 0; mask; mask &= mask - 1, packed += size) {
        const size_t place = size * (size_t)__builtin_ctzll(mask);
        EACH (i, size)
            out.u8[(spread ? place : packed) + i] = in.u8[(spread ? packed : place) + i];
    }
    return out.all;
}

EMULATED __m512i emulated_load(__m512i rest, uint64_t mask, const void *p)
{
    elements out = {rest};
    for (; mask; mask &= mask - 1)
        out.u8[__builtin_ctzll(mask)] = *(const uint8_t *)((uintptr_t)p + __builtin_ctzll(mask));
    return out.all;
}

EMULATED void emulated_store(void *p, uint64_t mask, __m512i v, size_t size)
{
    const elements in = {v};
    for (; mask; mask &= mask - 1) {
        const size_t place = size * (size_t)__builtin_ctzll(mask);
        memcpy((uint8_t *)p + place, in.u8 + place, size);
    }
}

/* In each part of `part` bytes, that of `high` is put after that of `low`, and `skip` are dropped.
 */
EMULATED __m512i emulated_align(__m512i high, __m512i low, size_t skip, size_t part)
{
    elements h = {high}, l = {low}, out;
    for (size_t at = 0; at < 64; at += part) {
        memcpy(out.u8 + at, l.u8 + at + skip, part - skip);
        memcpy(out.u8 + at + part - skip, h.u8 + at, skip);
    }
    return out.all;
}

EMULATED __m512i emulated_widen(__m256i v, size_t size)
{
    elements in = {.half = v}, out = {0};
    EACH (i, 32)
        out.u8[i / size * 2 * size + i % size] = in.u8[i];
    return out.all;
}

EMULATED __m512i emulated_quarters(__m512i a, __m512i b, unsigned choice)
{
    elements in[2] = {{a}, {b}}, out;
    EACH (i, 4)
        out.quarters[i] = in[i / 2].quarters[choice >> 2 * i & 3];
    return out.all;
}

EMULATED __m512i emulated_fields(__m512i starts, __m512i v)
{
    elements in = {v}, out = {starts};
    EACH (i, 64)
        out.u8[i] =
            (uint8_t)(in.u64[i / 8] >> (out.u8[i] & 63) | in.u64[i / 8] << (-out.u8[i] & 63));
    return out.all;
}

EMULATED __m512i emulated_logic(__m512i x, __m512i y, __m512i z, unsigned table)
{
    __m512i out = {0};
    EACH (i, 8)
        if (table >> i & 1)
            out |= (i & 4 ? x : ~x) & (i & 2 ? y : ~y) & (i & 1 ? z : ~z);
    return out;
}

EMULATED uint64_t emulated_below(__m512i a, __m512i b, size_t size)
{
    const elements x = {a}, y = {b};
    uint64_t mask = 0;
    EACH (i, 64 / size)
        mask |= (uint64_t)(size == 4 ? x.u32[i] < y.u32[i] : x.u64[i] < y.u64[i]) << i;
    return mask;
}

typedef enum arithmetic { FUSED, PRODUCT, QUOTIENT, TO_DOUBLE, TO_INTEGER } arithmetic;

EMULATED void emulated_operation(arithmetic op, elements *a, const elements *b, const elements *c)
{
    EACH (i, 8) {
        if (op == TO_INTEGER)
            a->i64[i] = _mm_cvttsd_si64(_mm_set_sd(a->f64[i]));
        else
            a->f64[i] = op == FUSED      ? fma(a->f64[i], b->f64[i], c->f64[i])
                        : op == PRODUCT  ? a->f64[i] * b->f64[i]
                        : op == QUOTIENT ? a->f64[i] / b->f64[i]
                                         : (double)a->i64[i];
    }
}

/* The caller's rounding and traps hold, as on the CPU, unless `rounding` says otherwise. */
EMULATED __m512d emulated_rounded(arithmetic op, __m512d a, __m512d b, __m512d c, int rounding)
{
    elements x = {.doubles = a}, y = {.doubles = b}, z = {.doubles = c};
    const unsigned callers = _mm_getcsr();
    unsigned own = callers;
    if (!(rounding & _MM_FROUND_CUR_DIRECTION))
        own = (own & ~_MM_ROUND_MASK) | (rounding & 3) * _MM_ROUND_DOWN;
    _mm_setcsr(rounding & _MM_FROUND_NO_EXC ? own | _MM_MASK_MASK : own);
    emulated_operation(op, &x, &y, &z);
    if (rounding & _MM_FROUND_NO_EXC)
        _mm_setcsr(callers);
    return x.doubles;
}

EMULATED __m128d emulated_quotient(__m128d a, __m128d b, int rounding)
{
    elements x, y;
    EACH (i, 8) {
        x.f64[i] = _mm_cvtsd_f64(a);
        y.f64[i] = _mm_cvtsd_f64(b);
    }
    x.doubles = emulated_rounded(QUOTIENT, x.doubles, y.doubles, y.doubles, rounding);
    return _mm_move_sd(a, _mm_set_sd(x.f64[0]));
}

/* The compiler's headers may have made macros of these. */
#undef _mm512_alignr_epi8
#undef _mm512_alignr_epi32
#undef _mm512_alignr_epi64
#undef _mm512_cmplt_epu32_mask
#undef _mm512_cmplt_epu64_mask
#undef _mm512_cvt_roundepi64_pd
#undef _mm512_cvtt_roundpd_epi64
#undef _mm512_div_round_pd
#undef _mm_div_round_sd
#undef _mm512_fmadd_round_pd
#undef _mm512_fnmadd_round_pd
#undef _mm512_madd_epi16            /* SIMDe's has the arguments of the masked form */
#undef _mm512_multishift_epi64_epi8 /* SIMDe's shifts by 64 */
#undef _mm512_ternarylogic_epi64    /* SIMDe's is slow to compile */
#undef _mm512_mask_expand_epi64
#undef _mm512_mul_round_pd
#undef _mm512_shldi_epi64
#undef _mm512_shrdi_epi64
#undef _mm512_shuffle_i64x2

#define _mm512_madd_epi16(a, b) simde_mm512_madd_epi16(a, b)
#define _mm512_multishift_epi64_epi8(starts, v) emulated_fields(starts, v)
#define _mm512_mask_compress_epi8(rest, k, v) emulated_pack(rest, k, v, 1, 0)
#define _mm512_mask_compress_epi16(rest, k, v) emulated_pack(rest, k, v, 2, 0)
#define _mm512_mask_expand_epi8(rest, k, v) emulated_pack(rest, k, v, 1, 1)
#define _mm512_mask_expand_epi64(rest, k, v) emulated_pack(rest, k, v, 8, 1)
#define _mm512_ternarylogic_epi64(x, y, z, table) emulated_logic(x, y, z, table)
#define _mm512_mask_loadu_epi8(rest, k, p) emulated_load(rest, k, p)
#define _mm512_maskz_loadu_epi8(k, p) emulated_load((__m512i){0}, k, p)
#define _mm256_mask_loadu_epi8(rest, k, p)                                                         \
    (elements){emulated_load((elements){.half = rest}.all, (uint32_t)(k), p)}.half
#define _mm_maskz_loadu_epi8(k, p) (elements){emulated_load((__m512i){0}, k, p)}.quarters[0]
#define _mm512_mask_storeu_epi8(p, k, v) emulated_store(p, k, v, 1)
#define _mm512_mask_storeu_epi64(p, k, v) emulated_store(p, k, v, 8)
#define _mm512_alignr_epi8(high, low, n) emulated_align(high, low, n, 16)
#define _mm512_alignr_epi32(high, low, n) emulated_align(high, low, 4 * (n), 64)
#define _mm512_alignr_epi64(high, low, n) emulated_align(high, low, 8 * (n), 64)
#define _mm512_cvtepu8_epi16(v) emulated_widen(v, 1)
#define _mm512_cvtepu32_epi64(v) emulated_widen(v, 4)
#define _mm512_shuffle_i64x2(a, b, choice) emulated_quarters(a, b, choice)
#define _mm512_cmplt_epu32_mask(a, b) (__mmask16) emulated_below(a, b, 4)
#define _mm512_cmplt_epu64_mask(a, b) (__mmask8) emulated_below(a, b, 8)
#define _kortestz_mask64_u8(a, b) (((a) | (b)) == 0)
#define _mm512_mask_testn_epi64_mask(k, a, b) (__mmask8)((k) & ~_mm512_test_epi64_mask(a, b))
#define _mm512_shldi_epi64(high, low, n)                                                           \
    (_mm512_slli_epi64(high, n) | _mm512_srli_epi64(low, 64 - (n)))
#define _mm512_shrdi_epi64(low, high, n)                                                           \
    (_mm512_srli_epi64(low, n) | _mm512_slli_epi64(high, 64 - (n)))

#define UNUSED_OPERAND ((__m512d){0})
#define _mm512_fmadd_round_pd(a, b, c, r) emulated_rounded(FUSED, a, b, c, r)
#define _mm512_fnmadd_round_pd(a, b, c, r) emulated_rounded(FUSED, -(a), b, c, r)
#define _mm512_mul_round_pd(a, b, r) emulated_rounded(PRODUCT, a, b, UNUSED_OPERAND, r)
#define _mm_div_round_sd emulated_quotient
#define _mm512_div_round_pd(a, b, r) emulated_rounded(QUOTIENT, a, b, UNUSED_OPERAND, r)
#define _mm512_cvt_roundepi64_pd(v, r)                                                             \
    emulated_rounded(TO_DOUBLE, (__m512d)(v), UNUSED_OPERAND, UNUSED_OPERAND, r)
#define _mm512_cvtt_roundpd_epi64(v, r)                                                            \
    (__m512i) emulated_rounded(TO_INTEGER, v, UNUSED_OPERAND, UNUSED_OPERAND, r)

#endif
