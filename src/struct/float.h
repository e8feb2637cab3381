/* Between float and double. A cast would round as the caller's rounding mode says. */
#ifndef JT_STRUCT_FLOAT_H
#define JT_STRUCT_FLOAT_H

#include "base/compiler.h"

/* The nearest float, ties to even. False, and *out left alone, if a finite `value` overflows. */
bool jt_float_narrow(double value, float *out);

/* The double of the shortest decimal that stands for a finite float: 0.1 for 0.1f. */
double jt_float_widen(float value);

#endif
