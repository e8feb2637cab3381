/* Powers of ten as 128-bit binary fractions. */
#ifndef JT_NUMBER_POWERS_H
#define JT_NUMBER_POWERS_H

#include "base/compiler.h"

enum { JT_POWER_MIN = -343, JT_POWER_MAX = 324 };

/* The first 128 bits of 10^q, rounded down: the top bit of `high` is set. */
typedef struct jt_power {
    uint64_t high, low;
} jt_power;

/* Entry q - JT_POWER_MIN is for 10^q. */
extern const jt_power jt_powers_of_ten[JT_POWER_MAX - JT_POWER_MIN + 1]
    __attribute__((visibility("hidden")));

/* floor(log2(10^q)) for q in the table's range. 217706 / 2^16 is log2(10), closely enough. */
static inline int64_t jt_power_exponent(int64_t q)
{
    return (q * 217706) >> 16;
}

#endif
