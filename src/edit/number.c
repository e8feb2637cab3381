#include "edit/number.h"

#include "tape/parts.h"

/* ---- Numbers that are held as text ----------------------------------------------------------- */

/* A JSON number other than zero, as 0.DIGITS times ten to the power of `point` + `exponent`. */
typedef struct spelled_decimal {
    bool negative;
    const char *first, *last; /* the outermost digits that are not 0; a '.' may lie between */
    int64_t point;
    bool negative_exponent;
    jt_str exponent; /* digits alone, and any number of them */
} spelled_decimal;

static spelled_decimal read_decimal(jt_str text)
{
    spelled_decimal d = {.negative = text.ptr[0] == '-'};
    const char *const end = text.ptr + text.len;
    const char *p = text.ptr + d.negative;
    d.first = d.last = p;
    bool begun = false;
    bool in_fraction = false;
    for (; p < end && *p != 'e' && *p != 'E'; p++) {
        if (*p == '.') {
            in_fraction = true;
            continue;
        }
        if (*p != '0') {
            d.first = begun ? d.first : p;
            d.last = p;
            begun = true;
        }
        d.point += (begun && !in_fraction) - (!begun && in_fraction);
    }
    if (p < end) {
        d.negative_exponent = p[1] == '-';
        p += p[1] == '-' || p[1] == '+' ? 2 : 1;
    }
    d.exponent = (jt_str){p, (size_t)(end - p)};
    return d;
}

static bool same_digits(const spelled_decimal *a, const spelled_decimal *b)
{
    const char *p = a->first;
    const char *q = b->first;
    while (*p == *q && p < a->last && q < b->last) {
        p += p[1] == '.' ? 2 : 1;
        q += q[1] == '.' ? 2 : 1;
    }
    return *p == *q && p == a->last && q == b->last;
}

/* With the exponent's sign. The last digit is number 1. */
static int64_t exponent_digit(const spelled_decimal *d, size_t from_end)
{
    const int digit =
        from_end > d->exponent.len ? 0 : d->exponent.ptr[d->exponent.len - from_end] - '0';
    return d->negative_exponent ? -digit : digit;
}

/* The exponents may not fit in an integer, but their difference does if the points make it up. */
static bool same_scale(const spelled_decimal *a, const spelled_decimal *b)
{
    const int64_t past_any_point = (int64_t)1 << 56;
    int64_t difference = 0;
    for (size_t i = jt_max(a->exponent.len, b->exponent.len); i > 0; i--) {
        difference = difference * 10 + exponent_digit(a, i) - exponent_digit(b, i);
        if (difference > past_any_point || difference < -past_any_point)
            return false;
    }
    return difference == b->point - a->point;
}

static bool texts_equal(jt_str a, jt_str b)
{
    const spelled_decimal x = read_decimal(a);
    const spelled_decimal y = read_decimal(b);
    return x.negative == y.negative && same_digits(&x, &y) && same_scale(&x, &y);
}

/* Whether the integer `text` is exactly the finite double nearest to it, which is 2^63 or more. */
static bool is_exactly(jt_str text, double nearest)
{
    /* 1024 bits hold any integer whose nearest double is finite. */
    uint64_t limbs[16] = {0};
    for (size_t i = text.ptr[0] == '-'; i < text.len; i++) {
        jt_uint128 carry = (uint8_t)text.ptr[i] & 0xFu;
        for (size_t k = 0; k < JT_COUNT_OF(limbs); k++) {
            carry += (jt_uint128)limbs[k] * 10;
            limbs[k] = (uint64_t)carry;
            carry >>= 64;
        }
    }
    const uint64_t bits = jt_load64(&nearest);
    const uint64_t unit = (uint64_t)1 << 52;
    const size_t shift = (bits >> 52 & 0x7FF) - 1075;
    const jt_uint128 shifted = (jt_uint128)(unit | (bits & (unit - 1))) << shift % 64;
    uint64_t expected[JT_COUNT_OF(limbs) + 1] = {0};
    expected[shift / 64] = (uint64_t)shifted;
    expected[shift / 64 + 1] = (uint64_t)(shifted >> 64);
    return memcmp(limbs, expected, sizeof limbs) == 0;
}

/* ---- All forms ------------------------------------------------------------------------------- */

static bool big_numbers_equal(const jt_tape_number *a, const jt_tape_number *b)
{
    if (jt_is_nan_or_infinity(a) != jt_is_nan_or_infinity(b))
        return false;
    if (jt_is_nan_or_infinity(a))
        return jt_bits_of(a->nearest) == jt_bits_of(b->nearest) ||
               (jt_is_nan(a->nearest) && jt_is_nan(b->nearest));
    return texts_equal(a->text, b->text);
}

__extension__ typedef __int128 int128;

static int128 integer_of(uint64_t word)
{
    if (jt_tape_is_small_integer(word))
        return jt_small_integer_of(word);
    const uint64_t bits = jt_load64(jt_tape_record(word));
    return word >= JT_TAPE_UINT64 ? (int128)bits : (int128)(int64_t)bits;
}

/* Every conversion here is exact or truncates, so the rounding mode has no say. */
static bool integer_equals_double(int128 integer, double value)
{
    if (!jt_is_whole(value) || value >= 0x1p64 || value < -0x1p63)
        return false;
    if (value >= 0x1p63)
        return integer == (uint64_t)value;
    return integer == (int64_t)value;
}

/* A double that was copied with its text is the same number without it. */
static uint64_t without_spelling(uint64_t word)
{
    if (word < JT_TAPE_BIG_DOUBLE || word >= JT_TAPE_DOUBLE)
        return word;
    const double value = ((const jt_tape_number *)jt_tape_record(word))->nearest;
    const uint64_t bits = jt_bits_of(value);
    return jt_is_finite(value) ? jt_double_word(bits & INT64_MAX, bits >> 63) : word;
}

bool jt_numbers_equal(uint64_t a, uint64_t b)
{
    a = without_spelling(a);
    b = without_spelling(b);
    /* In the order of their words: integers of 64 bits, big numbers, finite doubles. */
    const uint64_t low = a < b ? a : b;
    const uint64_t high = a < b ? b : a;
    if (low >= JT_TAPE_DOUBLE)
        return low == high || high <= jt_double_word(0, true);
    if (low >= JT_TAPE_BIG_INTEGER) {
        const jt_tape_number *const big = jt_tape_record(low);
        if (high < JT_TAPE_DOUBLE)
            return big_numbers_equal(big, jt_tape_record(high));
        return jt_bits_of(big->nearest) == jt_bits_of(jt_tape_double(high)) &&
               is_exactly(big->text, big->nearest);
    }
    if (high >= JT_TAPE_DOUBLE)
        return integer_equals_double(integer_of(low), jt_tape_double(high));
    return high < JT_TAPE_BIG_INTEGER && integer_of(low) == integer_of(high);
}
