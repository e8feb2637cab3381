/*
 * Comparing numbers, whatever form the tape has them in.
 *
 * An integer always keeps its digits, and any other number does where jt_as_number_text finds them.
 * Two numbers with digits compare as decimals, exactly. Of a double without them only its value is
 * known: it is that exact value beside an integer, and equals any double that rounds to it. Digits
 * that are kept only because the double misleads do not count, so that a number still equals what
 * it is printed as.
 */
#ifndef JT_DOCUMENT_NUMBERS_H
#define JT_DOCUMENT_NUMBERS_H

#include "number/binary.h"
#include "tape/word.h"

/* NaN equals NaN, and has no order beside any other number. */
typedef enum jt_order { JT_LESS = -1, JT_EQUAL = 0, JT_GREATER = 1, JT_UNORDERED = 2 } jt_order;

/* The text of a JSON number, read as sign * 0.DIGITS * 10^(point + exponent). */
typedef struct jt_spelling {
    int sign;                 /* 0 for zero, whose other fields mean nothing */
    const char *first, *last; /* the outermost digits that are not 0; a '.' may lie between */
    int64_t point;
    bool negative_exponent;
    jt_str exponent; /* any number of digits, of which the first is not 0 */
} jt_spelling;

jt_spelling jt_read_spelling(jt_str text);

/*
 * Both values are numbers. `b_spelling` is NULL, or was read from b's jt_as_number_text: the time
 * is then bounded by the length of `a`, for a caller that compares one long number many times.
 */
jt_order jt_compare_numbers(jt_value a, jt_value b, const jt_spelling *b_spelling);

/* The size of a JSON number, whatever its sign, beside that of a double halfway between floats. */
jt_order jt_compare_with_float_tie(jt_str number, uint64_t tie_bits);

/* As opposed to a number that is only too large for a double. */
static inline bool jt_is_nan_or_infinity(const jt_tape_number *number)
{
    return number->in_range && !jt_is_finite(number->nearest);
}

#endif
