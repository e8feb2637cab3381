#include "shapes.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG > DBL_MANT_DIG, "a long double must hold a midpoint exactly");

static long double midpoint(uint64_t bits)
{
    const int field = (int)(bits >> 52);
    const uint64_t significand = (bits & ((1ull << 52) - 1)) | (uint64_t)(field > 0) << 52;
    return ldexpl((long double)(2 * significand + 1), (field > 0 ? field : 1) - 1076);
}

void add_midpoint(text *out, uint64_t bits, int digits)
{
    text_printf(out, "%.*Le", digits - 1, midpoint(bits));
}

/* A double from 2^low up to 2^high. */
static uint64_t bits_between(rng *r, int low, int high)
{
    return ((uint64_t)(1023 + low) + rng_below(r, (size_t)(high - low))) << 52 | rng_next(r) >> 12;
}

/* Runs of zeros and nines are likelier than by chance. */
static void add_digits(rng *r, text *out, size_t count)
{
    const size_t run_from = rng_one_in(r, 4) ? rng_below(r, count) : count;
    const unsigned run = rng_one_in(r, 2) ? '0' : '9';
    for (size_t i = 0; i < count; i++)
        text_add_byte(out, i >= run_from && i + 1 < count ? run : '0' + (unsigned)rng_below(r, 10));
}

/* The point stands anywhere among `count` digits, or is left out. */
static void add_plain(rng *r, text *out, size_t count)
{
    const size_t whole = rng_below(r, count + 1);
    if (whole == 0) {
        text_add(out, "0.");
        text_repeat(out, "0", rng_one_in(r, 3) ? rng_below(r, 25) : 0);
    } else {
        text_add_byte(out, '1' + (unsigned)rng_below(r, 9));
        add_digits(r, out, whole - 1);
        text_add(out, whole < count ? "." : "");
    }
    add_digits(r, out, count - whole);
}

static void add_exponent(rng *r, text *out, size_t bound)
{
    static const char *const marks[] = {"e", "E", "e+", "E+", "e-", "e-", "E-", "e-00", "e0"};
    text_printf(out, "%s%zu", RNG_PICK(r, marks), rng_below(r, bound));
}

/* Moves the digit before `end` by one, or leaves it. */
static void nudge(rng *r, char *end)
{
    const int digit = end[-1] + (int)rng_below(r, 3) - 1;
    if (digit >= '0' && digit <= '9')
        end[-1] = (char)digit;
}

static void add_plain_midpoint(rng *r, text *out, int low, int high, int digits)
{
    const long double value = midpoint(bits_between(r, low, high));
    const int whole = value < 1 ? 1 : 1 + (int)log10l(value);
    text_printf(out, "%.*Lf", digits > whole ? digits - whole : 0, value);
    nudge(r, out->bytes + out->len);
}

static void add_scientific_midpoint(rng *r, text *out, uint64_t bits, int digits)
{
    const size_t start = out->len;
    add_midpoint(out, bits, digits);
    nudge(r, strchr(out->bytes + start, 'e'));
}

static uint64_t any_bits(rng *r)
{
    const uint64_t finite = rng_next(r) % (0x7FFull << 52);
    return rng_one_in(r, 8) ? finite >> (11 + rng_below(r, 52)) : finite;
}

void add_hard_number(rng *r, text *out)
{
    text_add(out, rng_one_in(r, 4) ? "-" : "");
    const size_t shape = rng_below(r, 100);
    if (shape < 25) {
        add_plain(r, out, 1 + rng_below(r, 19));
    } else if (shape < 35) {
        add_plain(r, out, 20 + rng_below(r, shape < 32 ? 6 : 40));
    } else if (shape < 50) {
        add_plain(r, out, 1 + rng_below(r, 26));
        add_exponent(r, out, shape < 42 ? 30 : 360);
    } else if (shape < 65) {
        add_plain_midpoint(r, out, -10, 50, 16 + (int)rng_below(r, 4));
    } else if (shape < 73) { /* these midpoints are short enough to be exact ties */
        add_plain_midpoint(r, out, 49, 66, 17 + (int)rng_below(r, 4));
    } else if (shape < 83) {
        add_plain_midpoint(r, out, -10, 80, 20 + (int)rng_below(r, shape < 80 ? 6 : 60));
    } else if (shape < 99 || !rng_one_in(r, 4)) {
        add_scientific_midpoint(r, out, any_bits(r), 16 + (int)rng_below(r, shape < 95 ? 6 : 40));
    } else {
        add_scientific_midpoint(r, out, any_bits(r), 700 + (int)rng_below(r, 200));
    }
}
