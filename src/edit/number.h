/* Comparing numbers exactly, whatever form the tape has them in. */
#ifndef JT_EDIT_NUMBER_H
#define JT_EDIT_NUMBER_H

#include "number/binary.h"
#include "tape/word.h"

/* As opposed to a number that is only too large for a double. */
static inline bool jt_is_nan_or_infinity(const jt_tape_number *number)
{
    return number->in_range && !jt_is_finite(number->nearest);
}

/* Both are the words of numbers. */
bool jt_numbers_equal(uint64_t a, uint64_t b);

#endif
