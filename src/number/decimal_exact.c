#include "number/decimal_exact.h"

#include "number/binary.h"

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
        const jt_uint128 product = (jt_uint128)n->limbs[i] * factor + carry;
        n->limbs[i] = (uint64_t)product;
        carry = (uint64_t)(product >> 64);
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

uint64_t jt_decimal_settle(uint64_t below, uint64_t digits, int64_t exponent)
{
    big decimal;
    big_set(&decimal, digits);
    return settle(below, &decimal, exponent, false);
}

uint64_t jt_decimal_settle_digits(uint64_t below, jt_digit_reader digits)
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
