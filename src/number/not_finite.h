/* The words for NaN and the infinities that JT_ALLOW_NAN_INF accepts. */
#ifndef JT_NUMBER_NOT_FINITE_H
#define JT_NUMBER_NOT_FINITE_H

#include "base/compiler.h"
#include "jtape.h"

enum { JT_LONGEST_NOT_FINITE = sizeof "-nan(snan)" - 1 };

typedef struct jt_not_finite {
    size_t len;    /* of the longest start of the text that is also the start of such a word */
    jt_str name;   /* NaN, Infinity or -Infinity; {NULL, 0} unless those bytes are a whole word */
    uint64_t bits; /* of the double. A NaN has no sign */
} jt_not_finite;

/* Reads a sign or none, and then nan, inf, infinity, nan(ind) or nan(snan), in any case. */
jt_not_finite jt_read_not_finite(jt_str text);

#endif
