/* Random numbers whose doubles may mislead. */
#ifndef SUPPORT_ROUND_NUMBERS_H
#define SUPPORT_ROUND_NUMBERS_H

#include "support/rng.h"
#include "support/text.h"

/* Appends a JSON number at or very near a whole number, a float, or the midpoint of two floats. */
void add_nearly_round_number(rng *r, text *out);

#endif
