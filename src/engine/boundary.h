/*
 * Finding where a value ends, in a text that may come in pieces. It only follows brackets, strings
 * and comments: whether the value is valid is for the parser to say.
 */
#ifndef JT_ENGINE_BOUNDARY_H
#define JT_ENGINE_BOUNDARY_H

#include "base/str.h"
#include "engine/kernel.h"

#define JT_NO_BOUNDARY SIZE_MAX

/* Where a text stands inside a container. The last two are 1 or 0. */
typedef struct jt_nesting {
    size_t depth;
    uint64_t in_string, escaped;
} jt_nesting;

/*
 * How many of `len` bytes, a multiple of 64, close the container; or JT_NO_BOUNDARY, with the state
 * updated. It knows no comments. A backslash escapes a quote or a backslash outside strings too.
 * Single bytes must be followed in the same way, since a sequence goes on after a bad record.
 */
typedef size_t jt_follow_fn(jt_nesting *state, const uint8_t *text, size_t len);

/* The commas that stand least deep in a text. */
typedef struct jt_outer_commas {
    size_t first, last, count;
} jt_outer_commas;

/* In `len` bytes, a multiple of 64, that start outside a string. It knows no comments. */
typedef jt_outer_commas jt_commas_fn(const uint8_t *text, size_t len);

#define JT_DECLARE_FOLLOW(name)                                                                    \
    jt_follow_fn jt_follow_brackets_##name;                                                        \
    jt_commas_fn jt_find_outer_commas_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_FOLLOW)

typedef struct jt_boundary {
    size_t depth;
    uint8_t state;
    bool comments;
    jt_follow_fn *follow;            /* NULL to take every byte alone */
    jt_commas_fn *find_outer_commas; /* NULL if `follow` is */
} jt_boundary;

/* For the start of a document. */
jt_boundary jt_boundary_new(const jt_kernel *kernel, bool comments);

static inline void jt_boundary_restart(jt_boundary *b)
{
    b->depth = b->state = 0;
}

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
