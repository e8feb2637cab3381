/*
 * Checking one document that comes in pieces, in bounded memory.
 *
 * The engines and the oracle see only whole texts. So once a piece has been found free of faults,
 * it is replaced by a stand-in: a short text that leaves a parser in the same state. The next piece
 * is put after that, and the two are parsed as a text that is cut short:
 *
 *     {"a":[1,2,{"b":true},"some te        what has come so far
 *     {"":[0,"                             its stand-in
 *
 * Any fault then lies in the new piece, and gets the words that it would in the whole text. Under
 * JT_REJECT_DUPLICATES nothing can stand in for the keys, so all the text is kept.
 */
#ifndef JT_STREAM_CHECKER_H
#define JT_STREAM_CHECKER_H

#include "document/doc.h"
#include "engine/segment.h"
#include "os/buffer.h"

/* On each side of a fault: more than a line of a terminal, in any script. */
enum { JT_EXCERPT_BYTES = 320 };

typedef struct jt_checker {
    jt_settings settings;
    jt_heap *heap;
    jt_doc *doc; /* for its builder; made at the first look, and idle between looks */

    jt_buffer text;    /* the stand-in, and then the input that it does not stand for */
    size_t stand_in;   /* its length */
    size_t looked_at;  /* the length of `text` after the last look */
    size_t offset;     /* in the input, of the byte after the stand-in */
    jt_location place; /* of the same */

    /* What the stand-in says. */
    jt_buffer open; /* the brackets, outermost first */
    jt_expect expect;
    bool may_close;
    bool in_token; /* or in a comment */

    bool faulty;  /* the text has a fault, though its words may wait for a few more bytes */
    jt_error err; /* JT_OK until they are settled */

    /* The input just before `offset`. With an error, the input around it. */
    size_t excerpt_len, excerpt_offset;
    char excerpt[2 * JT_EXCERPT_BYTES];
} jt_checker;

/* The settings' allocator and the heap outlive it. */
void jt_checker_init(jt_checker *c, const jt_settings *settings, jt_heap *heap);
void jt_checker_release(jt_checker *c);

/*
 * Begins to check the input from `offset` on, as if `stand_in` came before it. That is "" at the
 * start of the input. A fault in the first four bytes of a text may be taken for a sign of another
 * format, so any stand-in that is not the input's true start has at least four.
 */
void jt_checker_start(jt_checker *c, const char *stand_in, size_t offset, jt_location place);

/* Says that the next input stands at `offset`: what lies between was checked elsewhere. */
void jt_checker_skip_to(jt_checker *c, size_t offset, jt_location place);

/* Takes more input, and looks at it whenever it has a full piece. Does nothing after an error. */
void jt_checker_feed(jt_checker *c, jt_str bytes);

/* Looks at all that it has. False if there is a fault. */
bool jt_checker_look(jt_checker *c);

/* Looks if that is cheap beside what is new, so that a call for each byte takes linear time. */
void jt_checker_glance(jt_checker *c);

/* The input has ended: `err` then has the verdict. */
void jt_checker_finish(jt_checker *c);

/* What is left of a segment without its tape: the text after one comma, up to and with another. */
typedef struct jt_outline {
    size_t len;
    jt_location extent; /* the place after it, were it a text of its own */
    size_t count;
    struct {
        uint32_t nesting;
        uint8_t kind; /* a jt_edge_kind */
        char bracket; /* the opening one */
    } edges[32];
} jt_outline;

/*
 * The last byte fed was the comma that the outline's text follows. Passes over that text, unless
 * the comma was in a string or the edges do not fit: the text must then be fed, to find the fault.
 */
bool jt_checker_leap(jt_checker *c, const jt_outline *outline);

/* After a leap: gives it the end of the text that it passed over, for the excerpt of an error. */
void jt_checker_recall(jt_checker *c, jt_str before);

/* The offset after all that it was fed. */
static inline size_t jt_checker_end(const jt_checker *c)
{
    return c->offset + c->text.len - c->stand_in;
}

#endif
