/*
 * Checking one document that comes in pieces, in bounded memory.
 *
 * The checker is the oracle's state: the open brackets, and what is expected next. The oracle reads
 * only up to a piece's first comma, and on from its last. The engines make a segment of what lies
 * between, and if its edges match the open brackets, the checker leaps over it:
 *
 *     e text",1,{"b":true}],"c":[2,"so
 *     ^^^^^^^^                    ^^^^       the oracle
 *             ^^^^^^^^^^^^^^^^^^^^           a leap, which closes an array and opens another
 *
 * Wherever no leap is found, the oracle reads on. So a wrong guess costs only time, and every error
 * is the one that a whole parse gives.
 */
#ifndef JT_STREAM_CHECK_CHECK_H
#define JT_STREAM_CHECK_CHECK_H

#include "document/room.h"
#include "engine/scalar/scalar.h"

/*
 * An excerpt has this much text on each side of a fault: more than a line of a terminal, in any
 * script. The engines take one stretch at a time, which fits the second-level cache with its tape.
 */
#ifdef JT_TINY
enum { JT_EXCERPT_BYTES = 16, JT_STRETCH_BYTES = 80 };
#else
enum { JT_EXCERPT_BYTES = 320, JT_STRETCH_BYTES = 128 << 10 };
#endif

/* What jt_find_leap keeps between calls. All zero at first. Free its document at the end. */
typedef struct jt_leap_finder {
    jt_doc *doc;
    size_t seen;        /* bytes, of all texts */
    bool counts_quotes; /* a guess at where the strings are has been wrong in this text */
} jt_leap_finder;

typedef struct jt_checker {
    jt_settings settings;
    jt_heap *heap;
    jt_leap_finder finder;
    jt_doc *stack_doc;    /* gets no tape */
    jt_builder *brackets; /* of `stack_doc`: its lanes hold the open brackets */
    jt_scalar_state state;

    /* The latest input, in which the state's place lies, with an excerpt's worth before that. */
    jt_buffer window;
    size_t window_offset; /* in the input */
    size_t counted;       /* the offset in the window at which `place` is */
    jt_location place;

    bool faulty;  /* the text has a fault, whose words and excerpt may wait for more bytes */
    size_t fault; /* in the window */
    jt_error err; /* JT_OK until the fault is worded. No input is taken after that */
    jt_str excerpt;
    size_t excerpt_offset;

    size_t leapt, leapt_in_parallel; /* bytes, for the tests */
} jt_checker;

/* ---- checker.c ------------------------------------------------------------------------------- */

/* The settings' allocator and the heap outlive it. */
void jt_checker_init(jt_checker *c, const jt_settings *settings, jt_heap *heap);
void jt_checker_release(jt_checker *c);

/* Begins a text at this place in the input. For `lacks_start`, see jt_scalar_state. */
void jt_checker_start(jt_checker *c, size_t offset, jt_location place, bool lacks_start);

/* After that: the text is a child's value, in a container of this kind and depth. */
void jt_checker_enter(jt_checker *c, jt_lane_kind kind, size_t depth);

void jt_checker_feed(jt_checker *c, jt_str bytes);

/*
 * Passes over text that was checked elsewhere, up to `offset` and `place`, where a separator is
 * due. `tail` is all of that text, or at least its last JT_EXCERPT_BYTES.
 */
void jt_checker_skip(jt_checker *c, size_t offset, jt_location place, jt_str tail);

/* No more input is at hand: a fault waits no longer for its excerpt. True if `err` is set. */
bool jt_checker_pause(jt_checker *c);

/* The input has ended: `err` then has the verdict. */
void jt_checker_finish(jt_checker *c);

/* Ends the check with an error that is not the oracle's, and has no excerpt. */
void jt_checker_refuse(jt_checker *c, jt_status status, const char *message);

/* The offset after all that it was fed. */
static inline size_t jt_checker_end(const jt_checker *c)
{
    return c->window_offset + c->window.len;
}

/* Text that the engines have parsed, from just after one comma to just before another. */
typedef struct jt_leap {
    size_t len;
    jt_location extent; /* the place after it, were it a text of its own */
    const jt_edge *edges;
    jt_str tail; /* as for jt_checker_skip */
} jt_leap;

/*
 * The last byte fed was the comma before the leap. False if that was in a string, or the edges do
 * not match: the text must then be fed.
 */
bool jt_checker_leap(jt_checker *c, const jt_leap *leap);

/* ---- leap.c ---------------------------------------------------------------------------------- */

static inline bool jt_settings_allow_leaps(const jt_settings *settings)
{
    return !jt_needs_scalar_engine(settings->kernel, settings->flags, (jt_str){"", 0}) &&
           !(settings->flags & JT_REJECT_DUPLICATES);
}

/* Parses from the comma that starts `text` to its last. The edges live until the next call. */
bool jt_find_leap(jt_leap_finder *f, const jt_settings *settings, jt_str text, jt_leap *leap);

/* ---- parallel.c ------------------------------------------------------------------------------ */

/* What follows all that the checker was fed. */
typedef struct jt_check_text {
    const char *bytes; /* NULL for a regular file, which is then read from `position` on */
    int fd;
    size_t position;
    size_t len;
} jt_check_text;

/*
 * Takes the checker through a first part of the text, and returns its length. That is 0 where
 * threads do not pay. The allocator of the checker's settings is safe for threads.
 */
size_t jt_check_in_parallel(jt_checker *c, const jt_check_text *text);

#endif
