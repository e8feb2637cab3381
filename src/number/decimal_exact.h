/* Rounding by exact comparison, for a decimal too near the midpoint of two doubles to estimate. */
#ifndef JT_NUMBER_DECIMAL_EXACT_H
#define JT_NUMBER_DECIMAL_EXACT_H

#include "number/decimal_digits.h"

/* Both give `below` or `below + 1`. The decimal must lie between the doubles with those bits. */
uint64_t jt_decimal_settle(uint64_t below, uint64_t digits, int64_t exponent);
uint64_t jt_decimal_settle_digits(uint64_t below, jt_digit_reader digits);

#endif
