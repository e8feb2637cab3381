/* Fixed pieces of text. */
#ifndef JT_WRITE_LITERAL_H
#define JT_WRITE_LITERAL_H

#include "base/compiler.h"

/* Compiles to a store or two. Returns the end of the text, where it leaves a NUL. */
JT_ALWAYS_INLINE uint8_t *jt_put_literal(uint8_t *p, const char *literal)
{
    memcpy(p, literal, strlen(literal) + 1);
    return p + strlen(literal);
}

#endif
