#include "document/numbers.h"

#include "number/decimal.h"
#include "tape/word.h"

static jt_order order_of(int64_t a, int64_t b)
{
    return (jt_order)((a > b) - (a < b));
}

/* ---- Decimals -------------------------------------------------------------------------------- */

jt_spelling jt_read_spelling(jt_str text)
{
    jt_spelling d = {0};
    const bool negative = text.ptr[0] == '-';
    const char *const end = text.ptr + text.len;
    const char *p = text.ptr + negative;
    bool in_fraction = false;
    for (; p < end && *p != 'e' && *p != 'E'; p++) {
        if (*p == '.') {
            in_fraction = true;
            continue;
        }
        if (*p != '0') {
            d.first = d.sign ? d.first : p;
            d.last = p;
            d.sign = negative ? -1 : 1;
        }
        d.point += (d.sign && !in_fraction) - (!d.sign && in_fraction);
    }
    for (; p < end && (*p < '1' || *p > '9'); p++) /* the letter, a sign, and zeros */
        d.negative_exponent |= *p == '-';
    d.exponent = (jt_str){p, (size_t)(end - p)};
    return d;
}

static jt_order compare_digits(const jt_spelling *a, const jt_spelling *b)
{
    const char *p = a->first;
    const char *q = b->first;
    while (*p == *q && p < a->last && q < b->last) {
        p += p[1] == '.' ? 2 : 1;
        q += q[1] == '.' ? 2 : 1;
    }
    return *p != *q ? order_of(*p, *q) : order_of(p < a->last, q < b->last);
}

/* With the exponent's sign. The last digit is number 1. */
static int64_t exponent_digit(const jt_spelling *d, size_t from_end)
{
    const int digit =
        from_end > d->exponent.len ? 0 : d->exponent.ptr[d->exponent.len - from_end] - '0';
    return d->negative_exponent ? -digit : digit;
}

/*
 * Compares the powers of ten. The exponents may not fit in an integer, so their difference is
 * worked out only until it outweighs any difference between the places of the points.
 */
static jt_order compare_scales(const jt_spelling *a, const jt_spelling *b)
{
    const int64_t past_any_point = (int64_t)1 << 56;
    int64_t difference = 0;
    for (size_t i = jt_max(a->exponent.len, b->exponent.len); i > 0; i--) {
        difference = difference * 10 + exponent_digit(a, i) - exponent_digit(b, i);
        if (difference > past_any_point || difference < -past_any_point)
            break;
    }
    return order_of(difference, b->point - a->point);
}

static jt_order compare_spellings(const jt_spelling *a, const jt_spelling *b)
{
    if (a->sign != b->sign || a->sign == 0)
        return order_of(a->sign, b->sign);
    const jt_order scales = compare_scales(a, b);
    return (jt_order)(a->sign * (scales != JT_EQUAL ? scales : compare_digits(a, b)));
}

/* ---- Spelling out a number that has no text -------------------------------------------------- */

typedef struct digit_room {
    char bytes[312]; /* the largest double has 309 digits, and a tie between floats at most 113 */
} digit_room;

/* Writes from the end of `room`. To halve a number is to take it five times, and move its point. */
static jt_spelling spell_binary(digit_room *room, bool negative, jt_binary value)
{
    const int zeros = value.significand ? __builtin_ctzll(value.significand) : 0;
    const int64_t exponent = value.significand ? value.exponent + zeros : 0;
    char *const end = room->bytes + sizeof room->bytes;
    char *start = end;
    for (uint64_t rest = value.significand >> zeros; rest > 0 || start == end; rest /= 10)
        *--start = (char)('0' + rest % 10);

    /* A digit times 2^56 or 5^19, plus the carry, still fits in 64 bits. */
    for (size_t left = (size_t)(exponent < 0 ? -exponent : exponent), n; left > 0; left -= n) {
        n = jt_min(left, exponent < 0 ? JT_DIGITS_IN_WORD : 56);
        const uint64_t factor = exponent < 0 ? jt_small_powers_of_ten[n] >> n : (uint64_t)1 << n;
        uint64_t carry = 0;
        for (char *p = end; p > start || carry > 0; carry /= 10) {
            if (--p < start)
                *--start = '0';
            carry += (uint64_t)(*p - '0') * factor;
            *p = (char)('0' + carry % 10);
        }
    }
    if (negative)
        *--start = '-';
    jt_spelling spelling = jt_read_spelling((jt_str){start, (size_t)(end - start)});
    spelling.point += exponent < 0 ? exponent : 0;
    return spelling;
}

jt_order jt_compare_with_float_tie(jt_str number, uint64_t tie_bits)
{
    digit_room room;
    const jt_spelling own = jt_read_spelling(number);
    const jt_spelling tie = spell_binary(&room, own.sign < 0, jt_binary_of(tie_bits));
    return (jt_order)(own.sign * compare_spellings(&own, &tie));
}

/* ---- All forms ------------------------------------------------------------------------------- */

typedef struct comparand {
    jt_value value;
    double nearest;
    jt_str text; /* {NULL, 0} if it was not kept */
    bool is_nan_or_infinity;
} comparand;

static comparand comparand_of(jt_value v)
{
    comparand n = {.value = v};
    if (jt_is_big_number(*v.slot_)) {
        const jt_tape_number *const record = jt_tape_record(*v.slot_);
        n.nearest = record->nearest;
        n.is_nan_or_infinity = jt_is_nan_or_infinity(record);
    } else {
        jt_as_double(v, &n.nearest);
    }
    if (jt_record_tag(*v.slot_) != JT_TAPE_MISLEADING)
        jt_as_number_text(v, &n.text);
    return n;
}

/*
 * An integer that has the order of the doubles, and is 0 for both zeros. Unlike a comparison of
 * doubles, it does not depend on the floating-point modes.
 */
static int64_t rank_of(double value)
{
    const uint64_t bits = jt_bits_of(value);
    const int64_t magnitude = (int64_t)(bits & INT64_MAX);
    return bits >> 63 ? -magnitude : magnitude;
}

/* A number without a text is whole here. */
static jt_spelling spelling_of(const comparand *n, digit_room *room)
{
    if (n->text.ptr)
        return jt_read_spelling(n->text);
    const bool negative = rank_of(n->nearest) < 0;
    jt_binary value = jt_binary_of(jt_bits_of(n->nearest) & INT64_MAX);
    if (jt_is_wide_integer(*n->value.slot_)) {
        const uint64_t bits = jt_load_native64(jt_tape_record(*n->value.slot_));
        value = (jt_binary){negative ? 0 - bits : bits, 0};
    }
    return spell_binary(room, negative, value);
}

jt_order jt_compare_numbers(jt_value a, jt_value b, const jt_spelling *b_spelling)
{
    if (jt_tape_is_small_integer(*a.slot_) && jt_tape_is_small_integer(*b.slot_))
        return order_of(jt_small_integer_of(*a.slot_), jt_small_integer_of(*b.slot_));
    const comparand x = comparand_of(a);
    const comparand y = comparand_of(b);
    if (jt_is_nan(x.nearest) || jt_is_nan(y.nearest))
        return jt_is_nan(x.nearest) == jt_is_nan(y.nearest) ? JT_EQUAL : JT_UNORDERED;

    /* Rounding keeps the order, so only numbers that round alike need their digits. */
    const int64_t rank = rank_of(x.nearest);
    if (rank != rank_of(y.nearest))
        return order_of(rank, rank_of(y.nearest));
    if (x.is_nan_or_infinity || y.is_nan_or_infinity)
        return order_of(x.is_nan_or_infinity ? rank : 0, y.is_nan_or_infinity ? rank : 0);
    const bool has_integer =
        jt_tape_type(*a.slot_) == JT_INTEGER || jt_tape_type(*b.slot_) == JT_INTEGER;
    if (!has_integer && !(x.text.ptr && y.text.ptr))
        return JT_EQUAL;

    digit_room rooms[2];
    const jt_spelling p = spelling_of(&x, &rooms[0]);
    const jt_spelling q = b_spelling && y.text.ptr ? *b_spelling : spelling_of(&y, &rooms[1]);
    return compare_spellings(&p, &q);
}
