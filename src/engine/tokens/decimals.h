/*
 * Decimals without an exponent. Their syntax has been checked when they come here, so only memory
 * can fail any more, and it does not matter when they are converted. With FMA they wait in a queue,
 * and are converted four at a time.
 */
#ifndef JT_ENGINE_TOKENS_DECIMALS_H
#define JT_ENGINE_TOKENS_DECIMALS_H

#include "engine/tokens/numbers.h"

/* The places of a decimal's point and of its end count from its start, which may be a minus. */
typedef struct decimal_text {
    const uint8_t *start;
    size_t point, end;
    size_t negative; /* 0 or 1 */
} decimal_text;

enum { LONGEST_DECIMAL = 24 };

/* As stage 2 does it. False if the decimal needs the general method. */
JT_ALWAYS_INLINE bool convert_decimal(decimal_text text, uint64_t *slot)
{
    enum { MOST_DIGITS = 19 };
    const size_t point = text.point - text.negative, count = text.end - 1 - text.negative;
    if (jt_unlikely(count > MOST_DIGITS))
        return false;
    const decimal_scale scale = plain_scale(point, count + 1, text.negative);
    return decimal_word(nineteen_digits(text.start + text.negative, point, count), scale, slot);
}

#if VEC_BYTES >= 32 || defined(HAS_NEON64)

#include "simd/float_state.h"

#ifdef JT_TINY
enum { QUEUED_DECIMALS = 8 };
#else
enum { QUEUED_DECIMALS = 64 };
#endif

/*
 * All before the point moves up a place, over it. A minus counts as a 0, and another goes in front:
 *
 *     text       -12.375
 *     digits     00123750 00000000 00000000       divisor  -10^12
 *
 * The value is (high + low / 10^8) / divisor, where `high` is the first sixteen digits and `low`
 * the last eight. Thanks to the 0, `high` is below 2^53, and so is exact as a double. So is the
 * divisor.
 */
typedef struct decimal_queue {
    _Alignas(32) uint8_t digits[QUEUED_DECIMALS][32]; /* as values; on x86 the first is not yet 0 */
    double divisors[QUEUED_DECIMALS];
    uint64_t *slots[QUEUED_DECIMALS];
    const uint8_t *texts[QUEUED_DECIMALS];
    uint64_t spare; /* the slot of those that only fill up the last four */
    size_t count;
    const jt_pass *pass;
} decimal_queue;

/* For the decimals from `first` on that have a bit in `lanes`: reads them again, one by one. */
JT_COLD static void convert_exactly(const decimal_queue *queue, size_t first, uint64_t lanes)
{
    for (; lanes && first + lowest_bit(lanes) < queue->count; lanes &= lanes - 1) {
        const size_t i = first + lowest_bit(lanes);
        const uint8_t *const start = queue->texts[i];
        const uint64_t others = non_digits(start + 1); /* the point, and then the end */
        const size_t len = lowest_bit(others & (others - 1)) + 1;
        *queue->slots[i] = any_number_word(queue->pass, (jt_str){(const char *)start, len});
    }
}

#if VEC_BYTES >= 32

/* Reads from `start - 1` to `start + 31`. */
JT_ALWAYS_INLINE void queue_digits(uint8_t *digits, decimal_text text)
{
    const __m256i moved = blend32(load32(text.start - 1), load32(text.start),
                                  load32(jt_digits.zeros_then_ones + 31 - text.point));
    _mm256_store_si256((void *)digits,
                       _mm256_subs_epu8(moved, load32(jt_digits.zeros_then_ones + 32 - text.end)));
}

/* Two decimals, as numbers of eight digits: A0 B0 A1 B1, and in the upper half C0 0 C1 0. */
JT_ALWAYS_INLINE __m256 eights_of_two(const uint8_t *first, const uint8_t *second)
{
    const __m256i weights = load32(jt_digits.queued_pairs);
    const __m256i pairs = _mm256_packus_epi16(_mm256_maddubs_epi16(load32(first), weights),
                                              _mm256_maddubs_epi16(load32(second), weights));
    const __m256i fours = _mm256_maddubs_epi16(pairs, _mm256_set1_epi16(100 | 1 << 8));
    return _mm256_castsi256_ps(_mm256_madd_epi16(fours, _mm256_set1_epi32(10000 | 1 << 16)));
}

/*
 * `guess` is within a few units in the last place of high / divisor, so the FMA gives the remainder
 * exactly. With `low` added and divided too, that is `rest`: what the guess lacks, to 50 bits or
 * so. (If the two all but cancel, it has fewer, but is far too small to move the guess.) So the
 * truth lies between guess + rest * (1 - 2^-44) and guess + rest * (1 + 2^-44). An FMA rounds each
 * of those once, and if they round alike, so does the truth.
 */
JT_NOINLINE static void convert_decimals(const decimal_queue *queue, size_t count)
{
    /* Two short loops overlap their rounds better than one long one. */
    __m256d highs[QUEUED_DECIMALS / 4], lows[QUEUED_DECIMALS / 4], inverses[QUEUED_DECIMALS / 4];
    for (size_t i = 0; i < count; i += 4) {
        jt_witness("four decimals");
        const __m256 front = eights_of_two(queue->digits[i], queue->digits[i + 1]);
        const __m256 back = eights_of_two(queue->digits[i + 2], queue->digits[i + 3]);
        const __m256i a_and_c = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0x88));
        const __m256i b = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0xDD));
        highs[i / 4] =
            _mm256_fmadd_pd(_mm256_cvtepi32_pd(_mm256_castsi256_si128(a_and_c)),
                            _mm256_set1_pd(1e8), _mm256_cvtepi32_pd(_mm256_castsi256_si128(b)));
        lows[i / 4] = _mm256_cvtepi32_pd(_mm256_extracti128_si256(a_and_c, 1));
        inverses[i / 4] = _mm256_div_pd(_mm256_set1_pd(1), _mm256_loadu_pd(&queue->divisors[i]));
    }
    for (size_t i = 0; i < count; i += 4) {
        const __m256d high = highs[i / 4], low = lows[i / 4], inverse = inverses[i / 4];
        const __m256d divisor = _mm256_loadu_pd(&queue->divisors[i]);
        const __m256d guess = _mm256_mul_pd(high, inverse);
        const __m256d remainder = _mm256_fnmadd_pd(guess, divisor, high);
        const __m256d rest =
            _mm256_mul_pd(_mm256_fmadd_pd(low, _mm256_set1_pd(1e-8), remainder), inverse);
        const __m256i one_way =
            _mm256_castpd_si256(_mm256_fmadd_pd(rest, _mm256_set1_pd(1 + 0x1p-44), guess));
        const __m256i other_way =
            _mm256_castpd_si256(_mm256_fmadd_pd(rest, _mm256_set1_pd(1 - 0x1p-44), guess));

        /* As jt_double_word makes them. The sign is the divisor's, which holds for a zero too. */
        const __m256i signs = _mm256_srli_epi64(_mm256_castpd_si256(divisor), 63);
        const __m256i words =
            _mm256_add_epi64(_mm256_add_epi64(one_way, one_way),
                             _mm256_or_si256(signs, _mm256_set1_epi64x((int64_t)JT_TAPE_DOUBLE)));
        const __m128i first_two = _mm256_castsi256_si128(words),
                      last_two = _mm256_extracti128_si256(words, 1);
        _mm_storel_epi64((void *)queue->slots[i], first_two);
        _mm_storeh_pi((void *)queue->slots[i + 1], _mm_castsi128_ps(first_two));
        _mm_storel_epi64((void *)queue->slots[i + 2], last_two);
        _mm_storeh_pi((void *)queue->slots[i + 3], _mm_castsi128_ps(last_two));

        /* All digits in `low` follow the point, and without them there are too few to be taken for
         * whole. A whole value is then exact, even if it is a tie, as 16777217.0 is. */
        const __m256d value = _mm256_castsi256_pd(one_way);
        const __m256d is_long = _mm256_cmp_pd(low, _mm256_setzero_pd(), _CMP_NEQ_OQ);
        const __m256d is_whole = _mm256_cmp_pd(
            value, _mm256_round_pd(value, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC), _CMP_EQ_OQ);
        const __m256d tie = _mm256_castsi256_pd(_mm256_cmpeq_epi64(
            _mm256_slli_epi64(one_way, 63 - JT_FLOAT_TIE_ZEROS), _mm256_set1_epi64x(INT64_MIN)));
        const __m256d undecided = _mm256_cmp_pd(value, _mm256_castsi256_pd(other_way), _CMP_NEQ_OQ);
        const __m256d suspect = _mm256_or_pd(undecided, _mm256_blendv_pd(tie, is_long, is_whole));
        if (jt_unlikely(!_mm256_testz_pd(suspect, suspect))) {
            jt_witness("suspect decimals");
            /* A tie such as 8388608.5 is exact: it leaves no remainder. */
            const __m256d inexact =
                _mm256_or_pd(is_long, _mm256_cmp_pd(_mm256_fnmadd_pd(value, divisor, high),
                                                    _mm256_setzero_pd(), _CMP_NEQ_OQ));
            convert_exactly(queue, i,
                            (uint64_t)_mm256_movemask_pd(
                                _mm256_and_pd(suspect, _mm256_or_pd(inexact, undecided))));
        }
    }
}

#else

/*
 * The point lies in the first vector, so one shuffle takes it out, and makes the first digit 0. The
 * eight bytes after the 24 digits get 1 / divisor, since a vector division is slow here.
 */
JT_ALWAYS_INLINE void queue_digits(uint8_t *digits, decimal_text text)
{
    const uint8_t *const zeros = jt_digits.zeros_then_ones + 32 - text.end;
    const vec front = vec_minus(vec_load(text.start), vec_load(zeros));
    vec_store(digits, vqtbl1q_u8(front, vec_load(jt_digits.without_point[text.point])));
    vst1_u8(digits + 16, vqsub_u8(vld1_u8(text.start + 16), vld1_u8(zeros + 16)));
    memcpy(digits + 24, &jt_digits.inverse[text.negative][text.point], sizeof(double));
}

/* These four join neighbouring lanes into numbers of twice as many digits. */
JT_ALWAYS_INLINE vec join_digits(vec a, vec b)
{
    return vmlaq_u8(vuzp2q_u8(a, b), vuzp1q_u8(a, b), vec_splat(10));
}

JT_ALWAYS_INLINE uint16x8_t join_pairs(vec a)
{
    const uint16x8_t both = vreinterpretq_u16_u8(a);
    return vmlal_u8(vshrq_n_u16(both, 8), vmovn_u16(both), vdup_n_u8(100));
}

JT_ALWAYS_INLINE uint32x4_t join_fours(uint16x8_t a)
{
    const uint32x4_t both = vreinterpretq_u32_u16(a);
    return vmlal_n_u16(vshrq_n_u32(both, 16), vmovn_u32(both), 10000);
}

JT_ALWAYS_INLINE uint64x2_t join_eights(uint32x4_t a)
{
    const uint64x2_t both = vreinterpretq_u64_u32(a);
    return vmlal_n_u32(vshrq_n_u64(both, 32), vmovn_u64(both), 100000000);
}

/* Two decimals by the method above. Returns all ones in the lane of one that must be read again. */
JT_ALWAYS_INLINE uint64x2_t convert_two(const decimal_queue *queue, size_t i, uint64x2_t last_eight,
                                        uint64x2_t inverses)
{
    const vec pairs = join_digits(vec_load(queue->digits[i]), vec_load(queue->digits[i + 1]));
    const float64x2_t high = vcvtq_f64_u64(join_eights(join_fours(join_pairs(pairs))));
    const float64x2_t divisor = vld1q_f64(&queue->divisors[i]);
    const float64x2_t inverse = vreinterpretq_f64_u64(inverses);
    const float64x2_t guess = vmulq_f64(high, inverse);
    const float64x2_t remainder = vfmsq_f64(high, guess, divisor);
    const float64x2_t rest =
        vmulq_f64(vfmaq_f64(remainder, vcvtq_f64_u64(last_eight), vdupq_n_f64(1e-8)), inverse);
    const float64x2_t value = vfmaq_f64(guess, rest, vdupq_n_f64(1 + 0x1p-44));
    const float64x2_t other_way = vfmaq_f64(guess, rest, vdupq_n_f64(1 - 0x1p-44));

    const uint64x2_t bits = vreinterpretq_u64_f64(value);
    const uint64x2_t words =
        vsraq_n_u64(vaddq_u64(vaddq_u64(bits, bits), vdupq_n_u64(JT_TAPE_DOUBLE)),
                    vreinterpretq_u64_f64(divisor), 63);
    vst1q_lane_u64(queue->slots[i], words, 0);
    vst1q_lane_u64(queue->slots[i + 1], words, 1);

    const uint64x2_t is_long = vtstq_u64(last_eight, last_eight);
    const uint64x2_t is_whole = vceqq_f64(value, vrndq_f64(value));
    const uint64x2_t is_tie =
        vceqq_u64(vshlq_n_u64(bits, 63 - JT_FLOAT_TIE_ZEROS), vdupq_n_u64((uint64_t)1 << 63));
    return vornq_u64(vbslq_u64(is_whole, is_long, is_tie), vceqq_f64(value, other_way));
}

JT_NOINLINE static void convert_decimals(const decimal_queue *queue, size_t count)
{
    for (size_t i = 0; i < count; i += 4) {
        jt_witness("four decimals");
        uint64x2_t ends[4]; /* of each, its last eight digits and its inverse */
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++)
            ends[j] = vreinterpretq_u64_u8(vec_load(queue->digits[i + j] + 16));
        const uint32x4_t last_eights =
            join_fours(join_pairs(join_digits(vreinterpretq_u8_u64(vzip1q_u64(ends[0], ends[1])),
                                              vreinterpretq_u8_u64(vzip1q_u64(ends[2], ends[3])))));
        const uint64x2_t front = convert_two(queue, i, vmovl_u32(vget_low_u32(last_eights)),
                                             vzip2q_u64(ends[0], ends[1]));
        const uint64x2_t back =
            convert_two(queue, i + 2, vmovl_high_u32(last_eights), vzip2q_u64(ends[2], ends[3]));
        const uint32x4_t again =
            vuzp1q_u32(vreinterpretq_u32_u64(front), vreinterpretq_u32_u64(back));
        if (jt_unlikely(vmaxvq_u32(again)))
            convert_exactly(queue, i, vaddvq_u32(vandq_u32(again, (uint32x4_t){1, 2, 4, 8})));
    }
}

#endif

JT_NOINLINE static void empty_decimal_queue(decimal_queue *queue)
{
    const size_t count = queue->count;
    for (size_t i = count; i % 4; i++) { /* the first one fills up the last four */
        memcpy(queue->digits[i], queue->digits[0], sizeof queue->digits[0]);
        queue->divisors[i] = queue->divisors[0];
        queue->slots[i] = &queue->spare;
    }
    const float_state callers_state = float_state_enter();
    convert_decimals(queue, count);
    float_state_leave(callers_state);
    queue->count = 0;
}

/* Marked cold, so that the loops that call it give up no register for it. */
JT_COLD static void empty_full_queue(decimal_queue *queue)
{
    empty_decimal_queue(queue);
}

/* Fills the slots that wait. That must come before they or their texts move, and before anything
 * reads them. If it finds no memory, the pass fails at the end. */
JT_ALWAYS_INLINE void finish_decimals(decimal_queue *queue)
{
    if (queue->count)
        empty_decimal_queue(queue);
}

/* True, unless it must be converted at once and cannot. */
JT_ALWAYS_INLINE bool start_decimal(decimal_queue *queue, decimal_text text, uint64_t *slot)
{
    const size_t i = queue->count;
    queue_digits(queue->digits[i], text);
    queue->divisors[i] = jt_digits.divisor[text.negative][text.point];
    queue->slots[i] = slot;
    queue->texts[i] = text.start;
    queue->count = i + 1;
    if (jt_unlikely(i + 1 == QUEUED_DECIMALS))
        empty_full_queue(queue);
    return true;
}

#else

/* Without FMA each is converted at once. */
typedef struct decimal_queue {
    size_t count; /* always 0 */
    const jt_pass *pass;
} decimal_queue;

JT_ALWAYS_INLINE void finish_decimals(const decimal_queue *queue)
{
    (void)queue;
}

JT_ALWAYS_INLINE bool start_decimal(const decimal_queue *queue, decimal_text text, uint64_t *slot)
{
    (void)queue;
    return convert_decimal(text, slot);
}

#endif

/*
 * For a number whose first non-digit after its first byte is a point, at `point`. `others` has
 * a bit for each non-digit from `start + 1` on. False unless it is a well-formed decimal that
 * start_decimal takes, as far as its digits go: an exponent may follow.
 */
JT_ALWAYS_INLINE bool measure_decimal(const uint8_t *start, size_t point, uint64_t others,
                                      decimal_text *text)
{
    const size_t negative = jt_digits.is_minus[*start], end = lowest_bit(others & (others - 1)) + 1;
    *text = (decimal_text){start, point, end, negative};
    return jt_likely(point - 1 - negative < jt_digits.whole_digits[start[negative]]) &&
           jt_likely(end <= LONGEST_DECIMAL) && jt_likely(end - point > 1);
}

#endif
