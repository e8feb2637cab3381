#include "support/round_numbers.h"

#include <math.h>
#include <string.h>

static double round_value(rng *r)
{
    const double float_digits = (double)((1 << 23) + rng_below(r, 1 << 23));
    const int exponent =
        rng_one_in(r, 4) ? (int)rng_below(r, 254) - 149 : (int)rng_below(r, 70) - 34;
    switch (rng_below(r, 8)) {
    case 0:
        return ldexp(float_digits, exponent);
    case 1: /* between subnormal floats */
        return ldexp((double)rng_below(r, (size_t)1 << rng_below(r, 24)) + 0.5, -149);
    case 2:
    case 3:
    case 4:
        return ldexp(float_digits + 0.5, exponent);
    case 5:
        return pow(rng_one_in(r, 2) ? 2 : 10, (double)rng_below(r, 17));
    default:
        return (double)(rng_next(r) >> (9 + rng_below(r, 55)));
    }
}

void add_nearly_round_number(rng *r, text *out)
{
    /* Up to 1,024 of these steps is half the way to the next double. */
    const int steps = rng_one_in(r, 2) ? 0 : (int)rng_below(r, 3000) - 1500;
    const long double value = round_value(r) * (1 + ldexpl(steps, -63));
    const int digits = rng_one_in(r, 20) ? 1 + (int)rng_below(r, 130) : 13 + (int)rng_below(r, 12);
    const int whole = value < 1 ? 1 : 1 + (int)log10l(value);
    text_add(out, rng_one_in(r, 4) ? "-" : "");
    const size_t start = out->len;
    if (rng_one_in(r, 4))
        text_printf(out, "%.*Le", digits - 1, value);
    else
        text_printf(out, "%.*Lf", digits > whole ? digits - whole : (int)rng_below(r, 2), value);
    if (rng_one_in(r, 6) && strchr(out->bytes + start, '.'))
        out->bytes[start + strcspn(out->bytes + start, "e") - 1] ^= 1; /* the last digit */
}
