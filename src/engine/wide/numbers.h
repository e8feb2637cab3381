/*
 * Numbers eight at a time, one in each 64-bit element.
 *
 * A batch takes integers of up to 14 characters, or 19 digits among others without a sign, and
 * decimals of up to 24 without an exponent, whose point is among their first eight. Any other is a
 * miss, and goes the two-pass engine's way, which also refuses what is no number. So is one
 * whose double may mislead.
 *
 * In a batch with decimals, the digits stay where they are, at the left, with zeros after
 * them. The sign becomes a zero, and the whole part moves one place right, over the point:
 *
 *     text      -12.375
 *     digits    00123750 00000000       = 123750 00000000, to be divided by 10^12
 *
 * Those sixteen digits are below 2^53 and the divisor is exact too, so one division rounds
 * correctly. Each instruction names its own rounding and suppresses exceptions, so the caller's
 * floating-point state neither counts nor changes, and no compiler flag rearranges them.
 */
#ifndef JT_ENGINE_WIDE_NUMBERS_H
#define JT_ENGINE_WIDE_NUMBERS_H

#include "engine/tokens/numbers.h"
#include "engine/wide/gather.h"

#define QUIETLY_NEAREST (_MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define multiply_add(a, b, c) _mm512_fmadd_round_pd(a, b, c, QUIETLY_NEAREST)

/* Each loop below takes a whole batch: short loops overlap better than one long one. */
enum { BATCH = 64 };

/* In characters. Any integer this long fits its word. */
enum { LONGEST_INTEGER = 14 };

/* Eight numbers between those loops. Bytes have had '0' taken out, and are 0 past the end. */
typedef struct number_vector {
    vec digits[3];
    vec bit_len;
    vec scale; /* the index of the divisor */
    __mmask8 negative, integer, missed;
} number_vector;

JT_ALWAYS_INLINE vec digit_values(vec text, vec bit_len, uint64_t bits_before)
{
    /* A length past 16 bits would be wrong here, but still too long to be taken. */
    const vec own_bits = bits_before ? _mm512_subs_epu16(bit_len, splat64(bits_before)) : bit_len;
    return (text ^ vec_splat('0')) & ~bits_from(own_bits);
}

/* Not 0 in each byte that is no digit. */
JT_ALWAYS_INLINE vec past_nine(vec digits)
{
    return vec_minus(digits, vec_splat(9));
}

/* Digits are joined into pairs, pairs into fours, and fours into the whole. */
JT_ALWAYS_INLINE vec join_digits(vec digits)
{
    const vec pairs = _mm512_maddubs_epi16(digits, _mm512_set1_epi16(10 | 1 << 8));
    const vec fours = _mm512_madd_epi16(pairs, vec_splat32(100 | 1 << 16));
    return _mm512_add_epi64(_mm512_mul_epu32(fours, splat64(10000)), _mm512_srli_epi64(fours, 32));
}

JT_ALWAYS_INLINE __m512d digits_as_double(vec digits)
{
    return _mm512_cvt_roundepi64_pd(join_digits(digits), QUIETLY_NEAREST);
}

JT_ALWAYS_INLINE unsigned leading_zeros_of(const number_vector *n)
{
    return _mm512_mask_testn_epi64_mask(_mm512_cmpgt_epi64_mask(n->bit_len, splat64(8)),
                                        n->digits[0], splat64(0xFF));
}

/* For a batch with nothing but up to eight digits in each number. Returns the misses. */
JT_ALWAYS_INLINE unsigned finish_counts(const number_vector *n, uint64_t *words)
{
    const vec at_right = _mm512_sllv_epi64(n->digits[0], _mm512_sub_epi64(splat64(64), n->bit_len));
    store_vec(words, _mm512_add_epi64(join_digits(at_right), splat64(JT_TAPE_ZERO)));
    return leading_zeros_of(n);
}

/* As jt_builder_integer, for the `wanted` of eight values. The arena has room for eight records. */
JT_ALWAYS_INLINE vec with_records(jt_builder *b, vec values, unsigned wanted)
{
    const __mmask8 large =
        _mm512_mask_test_epi64_mask((__mmask8)wanted, values, splat64(0 - JT_SMALL_INTEGER_LIMIT));
    const size_t size = count_bits(large) * sizeof(uint64_t);
    void *const records = jt_arena_take(&b->arena, size);
    b->record_bytes += size;
    store_vec(records, _mm512_mask_compress_epi64(values, large, values));
    const vec addresses = _mm512_add_epi64(splat64(jt_record_word(JT_TAPE_INT64, records)),
                                           _mm512_set_epi64(56, 48, 40, 32, 24, 16, 8, 0));
    const vec words =
        _mm512_mask_expand_epi64(_mm512_add_epi64(values, splat64(JT_TAPE_ZERO)), large, addresses);
    return _mm512_mask_add_epi64(words, _mm512_movepi64_mask(values), words,
                                 splat64(JT_TAPE_UINT64 - JT_TAPE_INT64));
}

/*
 * For a batch of mostly whole numbers without a sign, such as identifiers and times. The digits
 * move right, across the first two vectors. With `some_long`, up to three more follow in the third,
 * and those too large for their word get records, for which the arena has room. Returns the misses.
 */
JT_ALWAYS_INLINE unsigned finish_integers(const number_vector *n, uint64_t *words, bool some_long,
                                          jt_builder *b)
{
    const vec len = n->bit_len, first = n->digits[0], word_bits = splat64(64);
    const vec padding = _mm512_subs_epu16(splat64(128), len);
    const vec carried = _mm512_srlv_epi64(first, _mm512_sub_epi64(word_bits, padding)) |
                        _mm512_sllv_epi64(first, _mm512_sub_epi64(padding, word_bits));
    const vec high = join_digits(_mm512_sllv_epi64(first, padding));
    vec value = _mm512_add_epi64(_mm512_mul_epu32(high, splat64(100000000)),
                                 join_digits(_mm512_sllv_epi64(n->digits[1], padding) | carried));
    unsigned missed = n->missed | leading_zeros_of(n);
    vec word = _mm512_add_epi64(value, splat64(JT_TAPE_ZERO));
    if (some_long) {
        const vec powers = _mm512_set_epi64(0, 0, 0, 0, 1000, 100, 10, 1);
        const vec rest_bits = _mm512_subs_epu16(len, splat64(128));
        const vec rest = _mm512_sllv_epi64(n->digits[2], _mm512_sub_epi64(word_bits, rest_bits));
        const vec scale = _mm512_permutexvar_epi64(_mm512_srli_epi64(rest_bits, 3), powers);
        value = _mm512_add_epi64(_mm512_mullo_epi64(value, scale), join_digits(rest));
        missed |= nonzero_elements(past_nine(rest) | _mm512_subs_epu16(rest_bits, splat64(24)));
        word = with_records(b, value, ~missed);
    }
    store_vec(words, word);
    return missed;
}

/* Takes out the sign and the point, and checks the form. Returns the decimals past 16 bytes. */
JT_ALWAYS_INLINE unsigned align_digits(number_vector *n)
{
    enum { MINUS = '-' ^ '0', POINT = '.' ^ '0' };
    const vec len = n->bit_len, one_byte = splat64(8), low_byte = splat64(0xFF);
    vec head = n->digits[0];
    const __mmask8 negative = _mm512_cmpeq_epi64_mask(head & low_byte, splat64(MINUS));
    head = _mm512_mask_xor_epi64(head, negative, head, splat64(MINUS));

    /* The whole part ends at the first byte that is no digit, or is past the end. */
    const vec others = _mm512_adds_epu8(head, vec_splat(0x80 - 10)) | bits_from(len);
    const vec stops = _mm512_srli_epi64(others & vec_splat(0x80), 7);
    const vec whole = _mm512_add_epi64(stops, ~no_bits()) & ~stops;
    const vec point = _mm512_popcnt_epi64(whole); /* its place, in bits */
    const vec through_point = _mm512_slli_epi64(whole, 8) | low_byte;

    /* With eight digits at the start it must be an integer, and those stay where they are. */
    const __mmask8 has_stop = (__mmask8)nonzero_elements(stops);
    const __mmask8 decimal = _mm512_mask_cmpgt_epi64_mask(has_stop, len, point);
    const vec moved = (_mm512_slli_epi64(head, 8) & through_point) | (head & ~through_point);
    n->digits[0] = _mm512_mask_blend_epi64(has_stop, head, moved);
    n->scale = _mm512_srli_epi64(_mm512_mask_blend_epi64(has_stop, len, point), 3);

    const vec sign_bits = _mm512_maskz_mov_epi64(negative, one_byte);
    const vec whole_bits = _mm512_sub_epi64(point, sign_bits);
    /* Each of these is not 0 for a number with that fault. */
    const vec no_point =
        _mm512_maskz_and_epi64(decimal, head ^ vec_splat(POINT), through_point ^ whole);
    const vec no_digit = past_nine(_mm512_max_epu8(n->digits[0], n->digits[1]));
    const vec no_whole = _mm512_subs_epu16(one_byte, whole_bits);
    const vec too_long = _mm512_maskz_mov_epi64(
        (__mmask8)~decimal, _mm512_subs_epu16(len, splat64(8 * LONGEST_INTEGER)));
    const __mmask8 no_fraction =
        _mm512_mask_cmpeq_epi64_mask(decimal, len, _mm512_add_epi64(point, one_byte));
    const __mmask8 leading_zero =
        _mm512_mask_testn_epi64_mask(_mm512_cmpgt_epi64_mask(whole_bits, one_byte), head,
                                     _mm512_sllv_epi64(low_byte, sign_bits));
    n->missed = (__mmask8)(nonzero_elements(no_point | no_digit | no_whole | too_long) |
                           no_fraction | leading_zero);
    n->negative = negative;
    n->integer = (__mmask8)~decimal;
    return _mm512_mask_cmpgt_epi64_mask(decimal, len, splat64(128));
}

/*
 * By `scale`: below 8 it is the place of the point, from 8 up the length of an integer that was not
 * moved. The table of inverses is in the same order.
 */
static const double number_divisors[2][16] = {
    {1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1},
    {1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2,
     1e-1}};

JT_ALWAYS_INLINE __m512d by_scale(const double table[16], vec scale)
{
    return _mm512_castsi512_pd(
        _mm512_permutex2var_epi64(load_vec(table), scale, load_vec(table + 8)));
}

/* Without optimisation gcc has the rounding intrinsics as macros, which pass -1 for a mask. */
#pragma GCC diagnostic push
#ifndef __OPTIMIZE__
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

/*
 * (sixteen + rest / 10^8) / divisor, where the sum has too many digits for a double.
 *
 * A product with the inverse comes within a few units in the last place. One fused operation gives
 * what that leaves over, and with the last eight digits that makes a correction. Wherever the
 * correction is large enough to matter, it is off by less than 2^-45 of itself. So the truth lies
 * between the results with 2^-44 more of it and with 2^-44 less, and if those round alike, so does
 * the truth. Otherwise the number is too near halfway between two doubles, and is a miss.
 */
JT_ALWAYS_INLINE __m512d divide_long(__m512d sixteen, __m512d rest, vec scale, unsigned *missed)
{
    const __m512d inverse = by_scale(number_divisors[1], scale);
    const __m512d rough = _mm512_mul_round_pd(sixteen, inverse, QUIETLY_NEAREST);
    const __m512d left_over = _mm512_fnmadd_round_pd(rough, by_scale(number_divisors[0], scale),
                                                     sixteen, QUIETLY_NEAREST);
    const __m512d correction = _mm512_mul_round_pd(
        multiply_add(rest, _mm512_set1_pd(1e-8), left_over), inverse, QUIETLY_NEAREST);
    const __m512d more = multiply_add(correction, _mm512_set1_pd(1 + 0x1p-44), rough);
    const __m512d less = multiply_add(correction, _mm512_set1_pd(1 - 0x1p-44), rough);
    *missed |= nonzero_elements(_mm512_castpd_si512(more) ^ _mm512_castpd_si512(less));
    return more;
}

/*
 * The decimals whose doubles may mislead (number/misleading.h): float ties with enough digits, and
 * whole values although a digit past the fifteenth, and so past the point, is not 0.
 */
JT_ALWAYS_INLINE unsigned may_mislead(const number_vector *n, vec bits, vec truncated,
                                      bool some_long)
{
    const __mmask8 long_enough =
        _mm512_cmpgt_epi64_mask(n->bit_len, splat64(8 * (JT_FEWEST_MISLEADING_PLACES + 1)));
    /* With at most seven digits before the point, both kinds end in as many zeros as a tie. */
    const vec last_bits = splat64(((uint64_t)1 << JT_FLOAT_TIE_ZEROS) - 1);
    if (jt_likely(!_mm512_mask_testn_epi64_mask(long_enough, bits, last_bits)))
        return 0;
    const __mmask8 ties = _mm512_mask_cmpeq_epi64_mask(
        long_enough, _mm512_slli_epi64(bits, 63 - JT_FLOAT_TIE_ZEROS), splat64(SIGN_BIT));
    if (!some_long)
        return ties;
    const vec whole = _mm512_castpd_si512(_mm512_cvt_roundepi64_pd(truncated, QUIETLY_NEAREST));
    return ties |
           _mm512_mask_cmpeq_epi64_mask((__mmask8)nonzero_elements(n->digits[2]), bits, whole);
}

/* Returns the misses. */
JT_ALWAYS_INLINE unsigned finish_numbers(const number_vector *n, uint64_t *words, bool some_long)
{
    unsigned missed = n->missed;
    const __m512d sixteen = multiply_add(digits_as_double(n->digits[0]), _mm512_set1_pd(1e8),
                                         digits_as_double(n->digits[1]));
    __m512d value;
    if (some_long) {
        value = divide_long(sixteen, digits_as_double(n->digits[2]), n->scale, &missed);
        missed |=
            nonzero_elements(past_nine(n->digits[2]) | _mm512_subs_epu16(n->bit_len, splat64(192)));
    } else {
        value =
            _mm512_div_round_pd(sixteen, by_scale(number_divisors[0], n->scale), QUIETLY_NEAREST);
    }

    /* As jt_double_word and jt_small_integer_word make them. -0 is a double. */
    const vec bits = _mm512_castpd_si512(value), zero = splat64(JT_TAPE_ZERO);
    const vec tags =
        _mm512_mask_blend_epi64(n->negative, splat64(JT_TAPE_DOUBLE), splat64(JT_TAPE_DOUBLE + 1));
    const vec magnitude = _mm512_cvtt_roundpd_epi64(value, _MM_FROUND_NO_EXC);
    missed |= may_mislead(n, bits, magnitude, some_long);
    const __mmask8 below_zero = _mm512_mask_test_epi64_mask(n->negative & n->integer, bits, bits);
    vec word = _mm512_add_epi64(_mm512_add_epi64(bits, bits), tags);
    word = _mm512_mask_add_epi64(word, (__mmask8)(n->integer & ~n->negative), zero, magnitude);
    store_vec(words, _mm512_mask_sub_epi64(word, below_zero, zero, magnitude));
    return missed;
}

#pragma GCC diagnostic pop

JT_ALWAYS_INLINE void gather_third_digits(const wide_window *w, const atom_pair *pairs,
                                          number_vector *batch, size_t vectors)
{
    for (size_t i = 0; i < vectors; i++)
        batch[i].digits[2] =
            digit_values(gather_text(w, pairs + 8 * i, 8).second, batch[i].bit_len, 128);
}

/* Writes whole vectors of words for up to BATCH numbers. Returns a bit for each miss. */
JT_ALWAYS_INLINE uint64_t convert_batch(const wide_window *w, const atom_pair *pairs, size_t count,
                                        uint64_t *words)
{
    number_vector batch[BATCH / 8];
    const size_t vectors = (count + 7) / 8;
    vec longest = no_bits();
    size_t not_digits = 0;
    for (size_t i = 0; i < vectors; i++) {
        number_vector *const n = batch + i;
        const gathered text = gather_text(w, pairs + 8 * i, 0);
        n->bit_len = bit_lengths(pairs + 8 * i);
        n->digits[0] = digit_values(text.first, n->bit_len, 0);
        n->digits[1] = digit_values(text.second, n->bit_len, 64);
        n->missed =
            (__mmask8)nonzero_elements(past_nine(_mm512_max_epu8(n->digits[0], n->digits[1])));
        not_digits += count_bits(n->missed);
        longest = _mm512_max_epu32(longest, n->bit_len);
    }

    uint64_t missed = 0;
    jt_builder *const b = w->pass->builder;
    const bool mostly_whole = 8 * not_digits <= count;
    if (!not_digits && !_mm512_cmpgt_epi64_mask(longest, splat64(64))) {
        for (size_t i = 0; i < vectors; i++)
            missed |= (uint64_t)finish_counts(batch + i, words + 8 * i) << 8 * i;
    } else if (mostly_whole && !_mm512_cmpgt_epi64_mask(longest, splat64(8 * LONGEST_INTEGER))) {
        for (size_t i = 0; i < vectors; i++)
            missed |= (uint64_t)finish_integers(batch + i, words + 8 * i, false, b) << 8 * i;
    } else if (mostly_whole && b->arena.left >= BATCH * sizeof(uint64_t)) {
        gather_third_digits(w, pairs, batch, vectors);
        for (size_t i = 0; i < vectors; i++)
            missed |= (uint64_t)finish_integers(batch + i, words + 8 * i, true, b) << 8 * i;
    } else {
        unsigned some_long = 0;
        for (size_t i = 0; i < vectors; i++)
            some_long |= align_digits(batch + i);
        if (some_long) {
            gather_third_digits(w, pairs, batch, vectors);
            for (size_t i = 0; i < vectors; i++)
                missed |= (uint64_t)finish_numbers(batch + i, words + 8 * i, true) << 8 * i;
        } else {
            for (size_t i = 0; i < vectors; i++)
                missed |= (uint64_t)finish_numbers(batch + i, words + 8 * i, false) << 8 * i;
        }
    }
    return missed;
}

JT_ALWAYS_INLINE uint64_t single_number_word(const wide_window *w, atom_pair pair)
{
    const uint8_t *const p = window_at(w, pair.start);
    const size_t len = (size_t)pair.end - pair.start;
    if (jt_unlikely((size_t)pair.start + JT_READ_AHEAD > w->readable))
        return any_number_word(w->pass, (jt_str){(const char *)p, len});
    uint64_t word = JT_NO_WORD;
    return jt_likely(common_number_word(w->pass, p, len, &word))
               ? word
               : rarer_number_word(w->pass, p, len);
}

/* Writes the slots of the window's numbers. False if one is none, or memory is lacking. */
JT_NOINLINE static bool take_numbers(wide_window *w)
{
    /*
     * After a batch that misses most of its numbers, the next ones are converted singly. So are
     * those of a very small batch.
     */
    enum { BACK_OFF_NUMBERS = 16 * BATCH, FEWEST = 3 };
    const size_t total = list_atoms(w, w->taken.numbers);
    for (size_t first = 0; first < total; first += BATCH) {
        const size_t count = jt_min(total - first, BATCH);
        const atom_pair *const pairs = w->list.pairs + first;
        const uint16_t *const atoms = w->list.atoms + first;
        uint64_t missed = first_bits(count);
        if (w->unbatched || count < FEWEST) {
            w->unbatched -= jt_min(w->unbatched, count);
        } else {
            uint64_t words[BATCH];
            const bool side_by_side = count == BATCH && atoms[BATCH - 1] - atoms[0] == BATCH - 1;
            missed &= convert_batch(w, pairs, count, side_by_side ? w->slots + atoms[0] : words);
            if (!side_by_side)
                for (size_t i = 0; i < count; i += 8)
                    scatter_words(w, atoms + i, words + i);
            if (3 * count_bits(missed) > 2 * count)
                w->unbatched = BACK_OFF_NUMBERS;
        }
        w->slow_atoms += count_bits(missed);
        for (; missed; missed &= missed - 1) {
            const size_t i = lowest_bit(missed);
            if ((w->slots[atoms[i]] = single_number_word(w, pairs[i])) == JT_NO_WORD)
                return false;
        }
    }
    return true;
}

#endif
