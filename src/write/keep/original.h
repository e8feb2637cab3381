/*
 * Reading the text that a document was parsed from: what lies between its values, and how it is
 * laid out. The text is known to be valid, so nothing here checks it. Places are offsets in it.
 */
#ifndef JT_WRITE_KEEP_ORIGINAL_H
#define JT_WRITE_KEEP_ORIGINAL_H

#include "engine/kernel.h"

typedef struct jt_original {
    const char *text;
    size_t len;
    uint32_t flags; /* of the parse */
    const jt_kernel *kernel;
    size_t scanned; /* the bytes that jt_skip_value has passed so far */
} jt_original;

/* 0 past the end. */
static inline char jt_byte_at(const jt_original *o, size_t at)
{
    return (char)(at < o->len ? o->text[at] : 0);
}

static inline bool jt_is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

/* Each returns the place after what it names. */
size_t jt_skip_blanks(const jt_original *o, size_t at); /* spaces and tabs */
size_t jt_skip_old_comment(const jt_original *o, size_t at);
size_t jt_skip_any_gap(const jt_original *o, size_t at); /* white space and comments */
size_t jt_skip_value(jt_original *o, size_t at);         /* or a key */

/* Whether a token surely starts here: no white space, of JSON5 either, and no comment. */
static inline bool jt_is_at_token(const jt_original *o, size_t at)
{
    const int8_t c = (int8_t)jt_byte_at(o, at);
    return c > ' ' && c != '/';
}

/* The same as jt_skip_any_gap, without a call where there is no gap. */
static inline size_t jt_skip_gap(const jt_original *o, size_t at)
{
    return jt_is_at_token(o, at) ? at : jt_skip_any_gap(o, at);
}

/* From the end of a key, a value or an opening bracket to the start of the next key or value. */
size_t jt_skip_separator(const jt_original *o, size_t at);

/* What belongs to a child after its last byte: its comma, and the comments that end its line. */
typedef struct jt_tail {
    size_t comma;         /* 0 if there is none */
    size_t comment_lines; /* a line break before the comma, with comments between the two; or 0 */
    size_t end;
    size_t next;    /* the next child, or the closing bracket */
    bool ends_line; /* a line break stands at `end` */
    bool has_comment;
} jt_tail;

jt_tail jt_read_tail(const jt_original *o, size_t at);

/* The blanks just before a token, with the line break before them if there is one. */
jt_str jt_lead_of(const jt_original *o, size_t token);

/*
 * The separators whose spacing is wanted or known. Where each child has a line of its own, that of
 * commas is not needed, and a comma in the middle of a line could take long to find.
 */
typedef enum jt_separators { JT_NO_SEPARATORS, JT_COLONS, JT_COLONS_AND_COMMAS } jt_separators;

/* Whether a space follows each separator. */
typedef struct jt_spacing {
    jt_separators known;
    bool after_colon, after_comma;
} jt_spacing;

/* As the first separators from `opener` on have it. If there are none, it knows none. */
jt_spacing jt_spacing_in(const jt_original *o, size_t opener, size_t closer, jt_separators wanted);

/* How the whole text breaks and indents its lines. */
typedef struct jt_text_style {
    jt_str line_break;
    char blank;
    size_t indent;  /* blanks a level */
    bool is_spread; /* over lines */
} jt_text_style;

/* `root` is where the root starts. */
jt_text_style jt_text_style_of(const jt_original *o, size_t root);

#endif
