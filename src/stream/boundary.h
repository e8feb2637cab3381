/*
 * Finding where a concatenated document ends, in a text that comes in pieces. It only follows
 * brackets, strings and comments: whether the document is valid is for the parser to say.
 */
#ifndef JT_STREAM_BOUNDARY_H
#define JT_STREAM_BOUNDARY_H

#include "base/compiler.h"
#include "base/str.h"

/* All zero, but for `comments`, at the start of a document. */
typedef struct jt_boundary {
    size_t depth;
    uint8_t state;
    bool comments;
} jt_boundary;

#define JT_NO_BOUNDARY SIZE_MAX

/* How many of these bytes finish the document, which may be 0; or JT_NO_BOUNDARY. */
size_t jt_boundary_find(jt_boundary *b, const char *text, size_t len);

/*
 * How many of these bytes are whitespace and comments, before a token that stands inside a
 * document; or JT_NO_BOUNDARY if all are. `b` is then ready to find the end of that token's value.
 */
size_t jt_boundary_pass_gap(jt_boundary *b, const char *text, size_t len);

/* Whether a number or a word ends before this byte. */
static inline bool jt_ends_bare_value(char c)
{
    return c == ',' || jt_is_json_space(c) || (c && strchr("\"[]{}/", c));
}

/* Whether the document that was found is a number or a word. */
bool jt_boundary_is_bare(const jt_boundary *b);

#endif
