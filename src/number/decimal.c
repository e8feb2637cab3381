/*
 * The method of Eisel and Lemire, as in fast_float: multiply the first 19 digits by 128 bits of the
 * power of ten, and round the product.
 *
 * Here every approximation errs downwards: the table, the low bits dropped from the product, and
 * the digits past the 19th. So the true value lies in [product, product + slack), and rounds as the
 * product does unless the midpoint of two doubles lies in that range too. If one does, which takes
 * in every tie, an exact comparison decides.
 */
#include "number/decimal.h"

#include "base/uint128.h"
#include "number/binary.h"
#include "number/misleading.h"

enum { LARGEST_EXPONENT = 308 };

/* No text is long enough for its digits to make up for an exponent this large. */
#define EXPONENT_CAP INT64_C(100000000000000000)

const uint64_t jt_small_powers_of_ten[JT_DIGITS_IN_WORD + 1] = {
    1u,
    10u,
    100u,
    1000u,
    10000u,
    100000u,
    1000000u,
    10000000u,
    100000000u,
    1000000000u,
    10000000000u,
    100000000000u,
    1000000000000u,
    10000000000000u,
    100000000000000u,
    1000000000000000u,
    10000000000000000u,
    100000000000000000u,
    1000000000000000000u,
    10000000000000000000u,
};

/* ---- Rounding by exact comparison ------------------------------------------------------------ */

/* The decimal lies between the doubles with the bits `below` and `below + 1`, and gets one. */

/*
 * No midpoint of two doubles has more than 768 significant digits, so of later digits it only
 * matters whether any is not zero. The two sides of a comparison are nearly equal, and the larger
 * of 10^779 and 2^54 * 5^(343 + 779 - 19) has 2,616 bits.
 */
enum { MAX_DIGITS = 41 * JT_DIGITS_IN_WORD, MAX_LIMBS = 44, FIVES_IN_WORD = 19 };

typedef struct big {
    size_t count;              /* at least 1; the last limb is not zero */
    uint64_t limbs[MAX_LIMBS]; /* the least significant first */
} big;

static void big_set(big *n, uint64_t value)
{
    n->count = 1;
    n->limbs[0] = value;
}

static void big_multiply_add(big *n, uint64_t factor, uint64_t addend)
{
    uint64_t carry = addend;
    for (size_t i = 0; i < n->count; i++) {
        const jt_uint128 product = jt_multiply_add(n->limbs[i], factor, carry);
        n->limbs[i] = product.low;
        carry = product.high;
    }
    if (carry)
        n->limbs[n->count++] = carry;
}

static void big_multiply_by_fives(big *n, size_t count)
{
    while (count) {
        const size_t step = jt_min(count, FIVES_IN_WORD);
        big_multiply_add(n, jt_small_powers_of_ten[step] >> step, 0);
        count -= step;
    }
}

static void big_multiply_by_twos(big *n, size_t count)
{
    big_multiply_add(n, (uint64_t)1 << count % 64, 0);
    const size_t limbs = count / 64;
    if (limbs) {
        memmove(n->limbs + limbs, n->limbs, n->count * sizeof *n->limbs);
        memset(n->limbs, 0, limbs * sizeof *n->limbs);
        n->count += limbs;
    }
}

static int big_compare(const big *a, const big *b)
{
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    for (size_t i = a->count; i--;)
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] < b->limbs[i] ? -1 : 1;
    return 0;
}

/* Rounds decimal * 10^exponent, or with `more` a value a hair above that. */
static uint64_t settle(uint64_t below, big *decimal, int64_t exponent, bool more)
{
    const jt_binary lower = jt_binary_of(below);
    big midpoint;
    big_set(&midpoint, 2 * lower.significand + 1);

    /* Each negative power moves to the other side, so that both sides are integers. */
    if (exponent >= 0)
        big_multiply_by_fives(decimal, (size_t)exponent);
    else
        big_multiply_by_fives(&midpoint, (size_t)-exponent);
    const int64_t twos = exponent - (lower.exponent - 1);
    if (twos >= 0)
        big_multiply_by_twos(decimal, (size_t)twos);
    else
        big_multiply_by_twos(&midpoint, (size_t)-twos);

    const int order = big_compare(decimal, &midpoint);
    return below + (order > 0 || (order == 0 && (more || below & 1)));
}

JT_NOINLINE static uint64_t settle_word(uint64_t below, uint64_t digits, int64_t exponent)
{
    big decimal;
    big_set(&decimal, digits);
    return settle(below, &decimal, exponent, false);
}

JT_NOINLINE static uint64_t settle_digits(uint64_t below, jt_digit_reader digits)
{
    big decimal;
    big_set(&decimal, 0);
    for (size_t wanted = jt_min(jt_digits_left(&digits), MAX_DIGITS); wanted;) {
        const size_t step = jt_min(wanted, JT_DIGITS_IN_WORD);
        big_multiply_add(&decimal, jt_small_powers_of_ten[step], jt_digits_take(&digits, step));
        wanted -= step;
    }
    const bool more = !jt_only_zeros_left(&digits);
    return settle(below, &decimal, digits.exponent + (int64_t)jt_digits_left(&digits), more);
}

/* ---- Rounding by an estimate ----------------------------------------------------------------- */

typedef struct estimate {
    uint64_t bits; /* if not `certain`, the lower of the two candidates */
    bool certain;
} estimate;

/* digits * 10^exponent, or if `cut` anything from there up to (digits + 1) * 10^exponent. */
JT_ALWAYS_INLINE estimate estimate_bits(uint64_t digits, int64_t exponent, bool cut)
{
    if (jt_unlikely(digits == 0 || exponent < JT_POWER_MIN))
        return (estimate){0, true};
    if (jt_unlikely(exponent > LARGEST_EXPONENT))
        return (estimate){JT_INFINITY_BITS, true};

    const jt_power *const power = &jt_powers_of_ten[exponent - JT_POWER_MIN];
    const int zeros = __builtin_clzll(digits);
    digits <<= zeros;
    jt_uint128 product = jt_multiply_add(digits, power->high, jt_multiply(digits, power->low).high);

    /* The product has 127 or 128 bits, and the first 53 are kept. */
    const unsigned longer = (unsigned)(product.high >> 63);
    const unsigned dropped = 10 + longer; /* of the high word */
    int64_t field = jt_power_exponent(exponent) + 63 + longer - zeros + JT_EXPONENT_BIAS;
    if (jt_unlikely(field < 1 || field > JT_EXPONENT_FIELD_MAX)) {
        if (field > 0)
            return (estimate){JT_INFINITY_BITS, true};
        /* It is subnormal. The table's range keeps the shift under 128. */
        product = jt_shift_right(product, (unsigned)(1 - field));
        field = 1;
    }

    /* The hidden bit adds one to the field, and a carry from rounding may add another. */
    const uint64_t high = product.high, half = (uint64_t)1 << (dropped - 1);
    const uint64_t below = ((uint64_t)(field - 1) << JT_FRACTION_BITS) + (high >> dropped);
    const uint64_t rest = high & (2 * half - 1);

    /* The table and the dropped bits each lose under 1. Cut digits have at most 4 `zeros`. */
    if (jt_unlikely(half - rest <= (cut ? 17 : 1))) {
        const uint64_t unit = cut ? (uint64_t)1 << zeros : 0;
        const jt_uint128 slack = jt_multiply_add(power->high, unit, unit + 2);
        const jt_uint128 gap = {0 - product.low, half - rest - (product.low != 0)};
        if (gap.high < slack.high || (gap.high == slack.high && gap.low < slack.low))
            return (estimate){below, false};
    }
    return (estimate){below + (rest >= half), true};
}

uint64_t jt_decimal_to_bits(uint64_t digits, int64_t exponent)
{
    const estimate e = estimate_bits(digits, exponent, false);
    return jt_likely(e.certain) ? e.bits : settle_word(e.bits, digits, exponent);
}

/* Of the bytes that a number may hold, only digits have bit 4 set. */
JT_ALWAYS_INLINE const uint8_t *skip_digits(const uint8_t *p, const uint8_t *text,
                                            const uint8_t *end)
{
    const uint64_t digit_bits = 0x1010101010101010;
    for (; end - p >= 8; p += 8) {
        const uint64_t others = ~jt_load64(p) & digit_bits;
        if (others)
            return p + __builtin_ctzll(others) / 8;
    }
    if (end - text >= 8 && p < end) {
        const uint64_t others = (~jt_load64(end - 8) & digit_bits) >> (64 - 8 * (end - p));
        return others ? p + __builtin_ctzll(others) / 8 : end;
    }
    while (p < end && *p & 0x10)
        p++;
    return p;
}

/* `p` is just past the 'e'. */
static inline int64_t read_exponent(const uint8_t *p, const uint8_t *end)
{
    const bool negative = *p == '-';
    int64_t value = 0;
    for (p += *p < '0'; p < end && value < EXPONENT_CAP; p++)
        value = value * 10 + (*p & 15);
    return negative ? -value : value;
}

JT_ALWAYS_INLINE jt_digit_reader find_digits(const uint8_t *text, const uint8_t *end)
{
    const uint8_t *p = skip_digits(text, text, end);
    jt_digit_reader digits = {text, p, (size_t)(p - text), 0, end, 0};
    if (p < end && *p == '.') {
        digits.fraction = p + 1;
        p = skip_digits(p + 1, text, end);
        digits.exponent = digits.fraction - p;
    }
    if (p < end)
        digits.exponent += read_exponent(p + 1, end);
    if (*text == '0') {
        digits.whole_len = 0;
        while (digits.fraction < p && *digits.fraction == '0')
            digits.fraction++;
    }
    digits.fraction_len = (size_t)(p - digits.fraction);
    return digits;
}

/* Finds the digits again, which spares the common path from keeping them. */
static JT_NOINLINE uint64_t settle_text(uint64_t below, const uint8_t *text, const uint8_t *end)
{
    return settle_digits(below, find_digits(text, end));
}

uint64_t jt_decimal_text_to_bits(const uint8_t *text, size_t len)
{
    jt_digit_reader digits = find_digits(text, text + len);
    const size_t count = jt_digits_left(&digits);
    if (count <= JT_DIGITS_IN_WORD)
        return jt_decimal_to_bits(jt_digits_take(&digits, count), digits.exponent);

    const int64_t exponent = digits.exponent + (int64_t)(count - JT_DIGITS_IN_WORD);
    const estimate e = estimate_bits(jt_digits_take(&digits, JT_DIGITS_IN_WORD), exponent, true);
    return jt_likely(e.certain) ? e.bits : settle_text(e.bits, text, text + len);
}

bool jt_decimal_text_misleads(uint64_t bits, const uint8_t *text, size_t len)
{
    if (jt_likely(!jt_may_mislead(bits)))
        return false;
    jt_digit_reader digits = find_digits(text, text + len);
    const uint64_t first =
        jt_digits_take(&digits, jt_min(jt_digits_left(&digits), JT_DIGITS_IN_WORD));
    return !jt_only_zeros_left(&digits) ||
           jt_decimal_misleads(bits, first, digits.exponent + (int64_t)jt_digits_left(&digits));
}

/* ---- NaN and the infinities ------------------------------------------------------------------ */

/* `word` is in lower case. */
static size_t common_start_in_any_case(jt_str text, const char *word)
{
    size_t len = 0;
    for (; len < text.len && word[len]; len++) {
        const char c = text.ptr[len];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[len])
            break;
    }
    return len;
}

jt_not_finite jt_read_not_finite(jt_str text)
{
    /* The first three letters of each are a word too. Microsoft's printf writes the last two. */
    static const char *const words[] = {"infinity", "nan(ind)", "nan(snan)"};
    enum { SHORT_WORD = 3 };
    const bool negative = text.len > 0 && text.ptr[0] == '-';
    const size_t sign = negative || (text.len > 0 && text.ptr[0] == '+');
    const jt_str letters = {text.ptr + sign, text.len - sign};

    size_t longest = 0, which = 0;
    for (size_t i = 0; i < JT_COUNT_OF(words); i++) {
        const size_t len = common_start_in_any_case(letters, words[i]);
        which = len > longest ? i : which;
        longest = jt_max(longest, len);
    }
    const size_t len = sign + longest;
    if (longest != SHORT_WORD && words[which][longest])
        return (jt_not_finite){len, {NULL, 0}, 0};
    if (words[which][0] == 'n')
        return (jt_not_finite){len, {"NaN", 3}, JT_NAN_BITS};
    return negative ? (jt_not_finite){len, {"-Infinity", 9}, JT_INFINITY_BITS | (uint64_t)1 << 63}
                    : (jt_not_finite){len, {"Infinity", 8}, JT_INFINITY_BITS};
}
