/* Between float and double. A cast would round as the caller's rounding mode says. */
#ifndef JT_STRUCT_FLOAT_H
#define JT_STRUCT_FLOAT_H

#include "base/compiler.h"
#include "jtape.h"

/* Whether `value` lies exactly halfway between two floats. */
bool jt_float_is_tie(double value);

/*
 * The nearest float. False, and *out left alone, if a finite `value` overflows. `digits` is the
 * JSON number that was rounded to `value`, and decides a tie; with {NULL, 0} that goes to even.
 */
bool jt_float_narrow(double value, jt_str digits, float *out);

/* The double of the shortest decimal that stands for a finite float: 0.1 for 0.1f. */
double jt_float_widen(float value);

#endif
