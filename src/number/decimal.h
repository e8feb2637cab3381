/*
 * Decimal to double, rounded to nearest even, in integer arithmetic alone: neither the locale nor
 * the rounding mode has a say. Results are IEEE 754 bits without a sign. Overflow gives infinity.
 */
#ifndef JT_NUMBER_DECIMAL_H
#define JT_NUMBER_DECIMAL_H

#include "base/compiler.h"

#define JT_INFINITY_BITS ((uint64_t)0x7FF << 52)
#define JT_NAN_BITS ((uint64_t)0xFFF << 51)

/* digits * 10^exponent, for any arguments. */
uint64_t jt_decimal_to_bits(uint64_t digits, int64_t exponent);

/* A valid JSON number of any length, without its sign. Linear time; reads only these bytes. */
uint64_t jt_decimal_text_to_bits(const uint8_t *text, size_t len);

#endif
