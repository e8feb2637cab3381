/* Random numbers of every shape that takes a path of its own. */
#ifndef NUMBER_SHAPES_H
#define NUMBER_SHAPES_H

#include "support/rng.h"
#include "support/text.h"

/* Appends a JSON number. About half are at or very near the midpoint of two doubles. */
void add_hard_number(rng *r, text *out);

/* Appends the midpoint of the double with these bits and the next, to so many digits. */
void add_midpoint(text *out, uint64_t bits, int digits);

#endif
