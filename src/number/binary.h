/* The parts of an IEEE 754 double. */
#ifndef JT_NUMBER_BINARY_H
#define JT_NUMBER_BINARY_H

#include "base/compiler.h"

enum { JT_FRACTION_BITS = 52, JT_EXPONENT_BIAS = 1023, JT_EXPONENT_FIELD_MAX = 2046 };

#define JT_HIDDEN_BIT ((uint64_t)1 << JT_FRACTION_BITS)

/* significand * 2^exponent */
typedef struct jt_binary {
    uint64_t significand;
    int64_t exponent;
} jt_binary;

/* `bits` is finite and has no sign. */
static inline jt_binary jt_binary_of(uint64_t bits)
{
    const int64_t field = (int64_t)(bits >> JT_FRACTION_BITS);
    if (jt_unlikely(field == 0))
        return (jt_binary){bits, 1 - JT_EXPONENT_BIAS - JT_FRACTION_BITS};
    return (jt_binary){(bits & (JT_HIDDEN_BIT - 1)) | JT_HIDDEN_BIT,
                       field - JT_EXPONENT_BIAS - JT_FRACTION_BITS};
}

#endif
