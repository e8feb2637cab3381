/*
 * Doubles as text, four at a time where the CPU has FMA. The method is that of print_simd.h. The
 * power of ten is exact as a double too, so a product and a fused subtraction give the whole part
 * and the exact rest. A batch goes through each stage in turn, since the chain of all stages is too
 * long for the CPU to overlap one double with the next.
 */
#include "number/print_simd.h"

#if VEC_BYTES >= 32

#include "simd/float_state.h"

#define INTEGERS _mm256_set1_epi64x
#define DOUBLES _mm256_set1_pd
#define NEAREST(v) _mm256_round_pd(v, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)

/* 10^scale as 10^(scale % 8) times 10^(scale - scale % 8), which two permutes can look up. */
JT_ALWAYS_INLINE __m256d four_powers_of_ten(__m256i scale)
{
    const __m256i below_8 = _mm256_permutevar8x32_epi32(
        _mm256_setr_epi32(1, 10, 100, 1000, 10000, 100000, 1000000, 10000000), scale);
    const __m256i over_2_52 = _mm256_blend_epi32(below_8, INTEGERS(0x4330000000000000), 0xAA);
    const __m256i lower_half = _mm256_slli_epi64(_mm256_srli_epi64(scale, 3), 1);
    const __m256i both_halves =
        _mm256_add_epi32(_mm256_shuffle_epi32(lower_half, 0xA0), INTEGERS(0x100000000));
    const __m256i eights = _mm256_permutevar8x32_epi32(
        _mm256_castpd_si256(_mm256_setr_pd(1, 1e8, 1e16, 0)), both_halves);
    return _mm256_mul_pd(_mm256_sub_pd(_mm256_castsi256_pd(over_2_52), DOUBLES(0x1p52)),
                         _mm256_castsi256_pd(eights));
}

/* A small whole double, as the signed integer in the lower half of its lane. */
JT_ALWAYS_INLINE __m256i as_lower_halves(__m256d whole)
{
    return _mm256_castpd_si256(_mm256_add_pd(whole, DOUBLES(0x1.8p52)));
}

/*
 * Leaves the first 8 digits as numbers in digits[0], and the other 9 in digits[1]. The first may be
 * one too high, and the others then negative. Returns a bit for each double that it cannot take.
 */
JT_ALWAYS_INLINE uint64_t find_four_decimals(__m256i *digits, uint64_t *which, __m256i bits)
{
    const __m256i none = _mm256_setzero_si256();
    const __m256i magnitude = _mm256_and_si256(bits, INTEGERS(INT64_MAX));
    const __m256i field = _mm256_srli_epi64(magnitude, JT_FRACTION_BITS);
    const __m256i common = _mm256_cmpeq_epi64(
        _mm256_srli_epi64(_mm256_sub_epi64(field, INTEGERS(JT_COMMON_FIELD)), 6), none);

    /* Any other double becomes a zero with the ulp of 1.0. The factor is log10(2) * 2^16. */
    const __m256d x = _mm256_castsi256_pd(_mm256_and_si256(magnitude, common));
    const __m256i own_field = _mm256_blendv_epi8(INTEGERS(JT_EXPONENT_BIAS), field, common);
    const __m256i scale = _mm256_mulhi_epu16(
        _mm256_sub_epi64(INTEGERS(JT_EXPONENT_BIAS + JT_FRACTION_BITS), own_field),
        INTEGERS(19728));
    const __m256d power = four_powers_of_ten(scale);
    const __m256i half_ulp = _mm256_slli_epi64(
        _mm256_sub_epi64(own_field, INTEGERS(JT_FRACTION_BITS + 1)), JT_FRACTION_BITS);

    const __m256d whole = NEAREST(_mm256_mul_pd(x, power));
    const __m256d rest = _mm256_fmsub_pd(x, power, whole), carry = NEAREST(rest);
    const __m256d distance = _mm256_andnot_pd(DOUBLES(-0.0), _mm256_sub_pd(rest, carry));
    const __m256d has_integer =
        _mm256_cmp_pd(distance, _mm256_mul_pd(power, _mm256_castsi256_pd(half_ulp)), _CMP_LT_OQ);
    const __m256d tenths =
        NEAREST(_mm256_mul_pd(_mm256_blendv_pd(rest, carry, has_integer), DOUBLES(10)));

    const __m256d upper = _mm256_round_pd(_mm256_fmadd_pd(whole, DOUBLES(1e-8), DOUBLES(1e-6)),
                                          _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    const __m256d lower = _mm256_fnmadd_pd(upper, DOUBLES(1e8), whole);
    digits[0] = as_lower_halves(upper);
    digits[1] = as_lower_halves(_mm256_fmadd_pd(lower, DOUBLES(10), tenths));

    const __m256i sign = _mm256_slli_epi64(_mm256_srli_epi64(bits, 63), 1);
    _mm256_storeu_si256((void *)which, _mm256_add_epi64(_mm256_slli_epi64(scale, 2), sign));
    const __m256i taken = _mm256_or_si256(common, _mm256_cmpeq_epi64(magnitude, none));
    return (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(taken)) ^ 15;
}

/* Not inlined, so that its arithmetic stays between the changes of the floating-point state. */
static JT_NOINLINE uint64_t find_decimals(spelled_doubles *out, const uint8_t *values, size_t count)
{
    uint64_t left = 0;
    for (size_t i = 0; i < count; i += 4) {
        const __m256i bits = _mm256_loadu_si256((const void *)(values + i * sizeof(double)));
        left |= find_four_decimals(&out->digits[i], &out->which[i], bits) << i;
    }
    return left;
}

JT_ALWAYS_INLINE __m256i wide_split_factor(size_t i)
{
    return _mm256_loadu_si256((const void *)jt_double_constants.split[i]);
}

/* As digit_row_of, for four numbers of eight digits. */
JT_ALWAYS_INLINE __m256i split_four(__m256i eights)
{
    const __m256i by_10000 = _mm256_srli_epi64(_mm256_mul_epu32(eights, wide_split_factor(0)), 40);
    const __m256i fours =
        _mm256_add_epi64(eights, _mm256_mul_epu32(by_10000, wide_split_factor(1)));
    const __m256i by_100 = _mm256_srli_epi16(_mm256_mulhi_epu16(fours, wide_split_factor(2)), 3);
    const __m256i twos = _mm256_add_epi32(fours, _mm256_mullo_epi32(by_100, wide_split_factor(3)));
    const __m256i by_10 = _mm256_mulhi_epu16(twos, wide_split_factor(4));
    return _mm256_add_epi16(twos, _mm256_mullo_epi16(by_10, wide_split_factor(5)));
}

/* From the numbers that find_four_decimals left, to a vector of digits for each double. */
JT_ALWAYS_INLINE void spread_four_decimals(__m256i *digits, uint64_t *which)
{
    const __m256i borrow = _mm256_srai_epi32(digits[1], 31);
    const __m256i upper =
        _mm256_and_si256(_mm256_add_epi32(digits[0], borrow), INTEGERS(0xFFFFFFFF));
    const __m256i nine =
        _mm256_add_epi32(digits[1], _mm256_and_si256(borrow, INTEGERS(1000000000)));
    const __m256i lower = _mm256_srli_epi64(_mm256_mul_epu32(nine, INTEGERS(0xCCCCCCCD)), 35);
    const __m256i last = _mm256_sub_epi64(nine, _mm256_mul_epu32(lower, INTEGERS(10)));

    const __m256i first = split_four(upper), second = split_four(lower);
    const __m256i even_rows = _mm256_unpacklo_epi64(second, first);
    const __m256i odd_rows = _mm256_unpackhi_epi64(second, first);
    const __m256i even_ends = _mm256_unpacklo_epi64(second, last);
    const __m256i odd_ends = _mm256_unpackhi_epi64(second, last);
    digits[0] = _mm256_inserti128_si256(even_rows, _mm256_castsi256_si128(even_ends), 1);
    digits[1] = _mm256_inserti128_si256(odd_rows, _mm256_castsi256_si128(odd_ends), 1);
    digits[2] = _mm256_permute2x128_si256(even_rows, even_ends, 0x31);
    digits[3] = _mm256_permute2x128_si256(odd_rows, odd_ends, 0x31);

    const __m256i sixteen = _mm256_cmpgt_epi64(upper, INTEGERS(9999999));
    _mm256_storeu_si256((void *)which,
                        _mm256_sub_epi64(_mm256_loadu_si256((const void *)which), sixteen));
}

uint64_t JT_SIMD_NAME(jt_spell_doubles)(spelled_doubles *out, const void *values, size_t count)
{
    const uint32_t callers = float_state_enter();
    const uint64_t left = find_decimals(out, values, count);
    float_state_leave(callers);
    for (size_t i = 0; i < count; i += 4)
        spread_four_decimals(&out->digits[i], &out->which[i]);
    return left;
}

#endif

JT_ALWAYS_INLINE uint8_t *put_uncommon_double(uint8_t *p, uint64_t bits)
{
    return (bits & JT_INFINITY_BITS) == JT_INFINITY_BITS ? NULL : jt_put_double(p, bits);
}

uint8_t *JT_SIMD_NAME(jt_put_doubles)(uint8_t *p, const void *values, size_t count)
{
    const uint8_t *next = values;
#if VEC_BYTES >= 32
    while (count >= 8) {
        spelled_doubles spelled;
        const size_t batch = jt_min(count / 4 * 4, DOUBLE_BATCH);
        uint64_t left = JT_SIMD_NAME(jt_spell_doubles)(&spelled, next, batch);
        for (size_t i = 0; i < batch; i++, left >>= 1, next += sizeof(double)) {
            if (jt_likely(!(left & 1)))
                p = put_both_halves(p, spelled.digits[i], spelled.which[i]);
            else if (!(p = put_uncommon_double(p, jt_load_native64(next))))
                return NULL;
            *p++ = ',';
        }
        count -= batch;
    }
#endif
    for (; count > 0; count--, next += sizeof(double)) {
        const uint64_t bits = jt_load_native64(next);
        if (jt_likely(is_common_double(bits)))
            p = put_common_double(p, bits);
        else if (!(p = put_uncommon_double(p, bits)))
            return NULL;
        *p++ = ',';
    }
    return p;
}
