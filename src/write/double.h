/* Doubles as text, in integer arithmetic alone. */
#ifndef JT_WRITE_DOUBLE_H
#define JT_WRITE_DOUBLE_H

#include "base/compiler.h"

/*
 * Writes the fewest digits that read back as the finite double with these bits, and of those the
 * nearest. Returns the end of the text, and may store anything up to 32 bytes from `p`.
 */
uint8_t *jt_put_double(uint8_t *p, uint64_t bits);

#endif
