/*
 * The streaming writer. A piece is what one call writes: a bracket, a key or a value. Most take a
 * fast path, which tests only what is due and the room. It changes nothing until it is sure to
 * succeed, and otherwise hands the whole call to the slow path in pieces.c: at the top level, at
 * the buffer's end, and for every error.
 */
#ifndef JT_WRITE_WRITER_H
#define JT_WRITE_WRITER_H

#include "write/output.h"

/* The bits of jt_output.due. With none set, the text is complete or the writer has failed. */
enum {
    JT_DUE_COMMA = JT_DUE_COMMA_, /* before the next key or element */
    JT_DUE_LINE = JT_DUE_LINE_,   /* a line break, there too */
    JT_DUE_VALUE = JT_DUE_VALUE_, /* inside a container */
    JT_DUE_KEY = JT_DUE_KEY_,     /* or the object's end */
    JT_DUE_ELEMENT = 16,          /* that value is an element, so the array may end instead */
    JT_DUE_RECORD = 32            /* a value at the top level */
};

/* The pieces that each kernel writes with its own vectors. The writer is not NULL. */
typedef jt_status jt_text_piece_fn(jt_writer *w, const char *text, size_t len);
typedef jt_status jt_double_piece_fn(jt_writer *w, double value);

typedef struct jt_piece_functions {
    jt_text_piece_fn *key, *string;
    jt_double_piece_fn *real;
} jt_piece_functions;

struct jt_writer {
    jt_output out;
    uint32_t after_value; /* what is due once a value at this depth is complete */
    uint32_t line_due;    /* JT_DUE_LINE if it indents, or else 0 */
    size_t key_end_len;   /* the closing quote, the colon, and a space if it indents */
    jt_piece_functions pieces;
    bool finished;
    jt_doc *checker;                /* for jt_write_json_text; NULL until then */
    void (*free_checker)(jt_doc *); /* set with it, so that other writers do not link the parser */
};

_Static_assert(offsetof(jt_writer, out.cursor) == offsetof(jt_writer_head_, cursor) &&
                   offsetof(jt_writer, out.limit) == offsetof(jt_writer_head_, limit) &&
                   offsetof(jt_writer, out.due) == offsetof(jt_writer_head_, due),
               "a writer begins as <jtape/write.h> says");

static inline jt_status jt_status_of_writer(const jt_writer *w)
{
    return w ? w->out.error.status : JT_ERR_ARGUMENT;
}

/* ---- The fast path --------------------------------------------------------------------------- */

/*
 * Where a piece of the kind `wanted` goes, after its comma and line break; or NULL. All but
 * JT_OUTPUT_LINE + 1 bytes of JT_OUTPUT_ROOM are left.
 */
JT_ALWAYS_INLINE uint8_t *jt_begin_quickly(const jt_writer *w, uint32_t wanted)
{
    const jt_output *const out = &w->out;
    const uint32_t due = out->due;
    uint8_t *const comma = out->cursor, *const p = comma + (due & JT_DUE_COMMA);
    if (jt_unlikely(comma > out->limit))
        return NULL;
    if (jt_likely((due & (wanted | JT_DUE_LINE)) == wanted)) {
        *comma = ',';
        return jt_not_null(p);
    }
    const size_t spaces = out->depth * out->indent;
    if (!(due & wanted) || spaces >= JT_OUTPUT_LINE)
        return NULL;
    *comma = ',';
    memcpy(p, out->line, JT_OUTPUT_LINE);
    return jt_not_null(p + 1 + spaces);
}

/* A value inside a container ends at `p`. */
JT_ALWAYS_INLINE jt_status jt_end_quickly(jt_writer *w, uint8_t *p)
{
    w->out.cursor = p;
    w->out.due = w->after_value;
    return JT_OK;
}

/* A key's closing quote goes at `p`. */
JT_ALWAYS_INLINE jt_status jt_end_key(jt_writer *w, uint8_t *p)
{
    w->out.cursor = p + w->key_end_len;
    w->out.due = JT_DUE_VALUE;
    jt_put_literal(p, "\": ");
    return JT_OK;
}

/* Opens a container at `p`, in which `child` is due. There is room for one more level. */
JT_ALWAYS_INLINE jt_status jt_open_at(jt_writer *w, uint8_t *p, uint8_t bracket, uint32_t child)
{
    w->out.levels[w->out.depth++].word = w->after_value;
    w->out.cursor = p + 1;
    w->out.due = child | w->line_due;
    w->after_value = child | w->line_due | JT_DUE_COMMA;
    *p = bracket;
    return JT_OK;
}

#define JT_DECLARE_PIECES(name)                                                                    \
    jt_text_piece_fn jt_key_##name;                                                                \
    jt_text_piece_fn jt_string_##name;                                                             \
    jt_double_piece_fn jt_double_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_PIECES)

/* ---- pieces.c: the slow path ----------------------------------------------------------------- */

jt_text_piece_fn jt_key_slowly;
jt_text_piece_fn jt_string_slowly;
jt_double_piece_fn jt_double_slowly;

/* These take a NULL writer too. */
jt_status jt_write_checked_text(jt_writer *w, jt_str text);
JT_COLD jt_status jt_refuse_text(jt_writer *w,
                                 const char *text); /* NULL, or of a negative length */
jt_status jt_open_slowly(jt_writer *w, uint8_t bracket, uint32_t child);
jt_status jt_close_slowly(jt_writer *w, uint8_t bracket, uint32_t child);
jt_status jt_literal_slowly(jt_writer *w, size_t literal);
jt_status jt_integer_slowly(jt_writer *w, uint64_t magnitude, bool negative);

/* Refuses a call by saying what should have come, unless there is an error already. */
JT_COLD jt_status jt_refuse_order(jt_writer *w);

#endif
