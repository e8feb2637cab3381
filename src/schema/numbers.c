/* Numbers as exact decimals: 19.99 is a multiple of 0.01, though their doubles are not. */
#include "document/numbers.h"

#include <stdlib.h>

#include "number/print.h"
#include "schema/program.h"

/* Exponents stop here. No two numbers that differ only beyond it get different answers. */
#define FARTHEST_EXPONENT INT64_C(100000000000000000)

/* The digits from `first` to `last`, which may have a point among them, times 10^exponent. */
typedef struct exact_decimal {
    bool is_finite;
    int sign; /* 0 for zero, whose other fields are all 0 */
    const char *first, *last;
    int64_t digit_count, exponent;
    jt_number_room room;
} exact_decimal;

jt_str jt_text_of_number(jt_value number, jt_number_room *room)
{
    const uint64_t word = *number.slot_;
    jt_str text;
    if (jt_as_number_text(number, &text) == JT_OK)
        return text;
    const uint8_t *end;
    if (word >= JT_TAPE_DOUBLE)
        end = jt_put_double(room->bytes, jt_bits_of(jt_tape_double(word)));
    else if (jt_record_tag(word) == JT_TAPE_UINT64)
        end = jt_put_uint64(room->bytes, jt_uint64_or(number, 0));
    else
        end = jt_put_int64(room->bytes, jt_int64_or(number, 0));
    return (jt_str){(const char *)room->bytes, (size_t)(end - room->bytes)};
}

double jt_nearest_double(jt_value number)
{
    return jt_is_big_number(*number.slot_)
               ? ((const jt_tape_number *)jt_tape_record(*number.slot_))->nearest
               : jt_double_or(number, 0);
}

static void read_exact_decimal(jt_value number, exact_decimal *d)
{
    const uint64_t word = *number.slot_;
    *d = (exact_decimal){.is_finite = !jt_is_big_number(word) ||
                                      !jt_is_nan_or_infinity(jt_tape_record(word))};
    if (!d->is_finite)
        return;
    const jt_spelling s = jt_read_spelling(jt_text_of_number(number, &d->room));
    if (s.sign == 0)
        return;
    d->sign = s.sign;
    d->first = s.first;
    d->last = s.last;
    d->digit_count = s.last - s.first + !memchr(s.first, '.', (size_t)(s.last - s.first));
    int64_t power = 0;
    for (size_t i = 0; i < s.exponent.len; i++)
        power = power < 2 * FARTHEST_EXPONENT ? power * 10 + (s.exponent.ptr[i] - '0') : power;
    power = (s.negative_exponent ? -power : power) + s.point - d->digit_count;
    d->exponent = power > FARTHEST_EXPONENT    ? FARTHEST_EXPONENT
                  : power < -FARTHEST_EXPONENT ? -FARTHEST_EXPONENT
                                               : power;
}

static uint64_t digits_modulo(const exact_decimal *d, uint64_t modulus)
{
    uint64_t rest = 0;
    for (const char *p = d->first; p && p <= d->last; p++)
        if (*p != '.')
            rest = jt_remainder(jt_multiply_add(rest, 10, (uint8_t)(*p - '0')), modulus);
    return rest;
}

/* factor * base^exponent, modulo `modulus`. */
static uint64_t times_power_modulo(uint64_t factor, uint64_t base, int64_t exponent,
                                   uint64_t modulus)
{
    for (factor %= modulus; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            factor = jt_remainder(jt_multiply(factor, base), modulus);
        base = jt_remainder(jt_multiply(base, base), modulus);
    }
    return factor;
}

bool jt_is_whole_number(jt_value number)
{
    if (*number.slot_ >= JT_TAPE_DOUBLE && number.doc_->head.slot_words == 1)
        return jt_is_whole(jt_tape_double(*number.slot_));
    exact_decimal d;
    read_exact_decimal(number, &d);
    return d.is_finite && d.exponent >= 0;
}

bool jt_read_divisor(jt_value number, jt_divisor *divisor)
{
    exact_decimal d;
    read_exact_decimal(number, &d);
    if (d.sign <= 0 || d.digit_count > JT_DIGITS_IN_WORD || d.exponent > INT32_MAX ||
        d.exponent < INT32_MIN)
        return false;
    *divisor = (jt_divisor){digits_modulo(&d, UINT64_MAX), d.exponent};
    return true;
}

/* The number's digits do not end in a zero, so with a lower exponent it is no multiple. */
bool jt_is_multiple(jt_value number, jt_divisor divisor)
{
    if (jt_tape_is_small_integer(*number.slot_) && divisor.exponent == 0)
        return (uint64_t)llabs(jt_small_integer_of(*number.slot_)) % divisor.digits == 0;
    exact_decimal d;
    read_exact_decimal(number, &d);
    if (d.sign == 0)
        return d.is_finite;
    return d.exponent >= divisor.exponent &&
           times_power_modulo(digits_modulo(&d, divisor.digits), 10, d.exponent - divisor.exponent,
                              divisor.digits) == 0;
}

/* jt_compare_numbers takes 0.99999999999999999 for its double, unless it is marked as typed. */
static jt_value with_its_digits(jt_value number, uint64_t *room)
{
    if (jt_record_tag(*number.slot_) != JT_TAPE_MISLEADING)
        return number;
    *room = *number.slot_ - JT_TAPE_MISLEADING + JT_TAPE_MISLEADING_TYPED;
    return jt_value_at(number.doc_, room);
}

bool jt_is_within_bound(jt_value number, const jt_schema_rule *bound)
{
    uint64_t rooms[2];
    const jt_order order = jt_compare_numbers(with_its_digits(number, &rooms[0]),
                                              with_its_digits(bound->constant, &rooms[1]), NULL);
    return bound->orders >> (order - JT_LESS) & 1;
}

/*
 * Many long integers share one double, so a whole number hashes by its exact value, modulo a
 * secret. Only after an edit can one document have the same double both with its digits and
 * without, and such a pair is equal whatever those digits are.
 */
uint64_t jt_hash_number(jt_hash_seed seed, jt_value number)
{
    const uint64_t word = *number.slot_, modulus = seed.k0 | (uint64_t)1 << 63 | 1;
    const bool has_digits = jt_tape_type(word) == JT_INTEGER || number.doc_->head.slot_words > 1 ||
                            jt_record_tag(word) == JT_TAPE_BIG_DOUBLE;
    if (jt_tape_is_small_integer(word) && !number.doc_->edits)
        return (uint64_t)jt_small_integer_of(word);
    if (has_digits && !number.doc_->edits) {
        exact_decimal d;
        read_exact_decimal(number, &d);
        const uint64_t rest =
            times_power_modulo(digits_modulo(&d, modulus), 10, d.exponent, modulus);
        return (uint64_t)d.sign * rest + (d.exponent < 0 ? (uint64_t)d.exponent * seed.k1 : 0);
    }
    const double nearest = jt_nearest_double(number);
    const uint64_t bits = jt_bits_of(nearest);
    if (!jt_is_whole(nearest))
        return jt_is_nan(nearest) ? 0 : bits;
    const jt_binary b = jt_binary_of(bits & INT64_MAX);
    const uint64_t rest = b.significand == 0 ? 0
                          : b.exponent < 0
                              ? b.significand >> -b.exponent
                              : times_power_modulo(b.significand, 2, b.exponent, modulus);
    return bits >> 63 ? 0 - rest : rest;
}
