/*
 * The seam between the stages: a window of positions. The CPU kernels and the GPU plugin fill it,
 * and one stage 2 reads it.
 *
 * The index holds only what stage 2 cannot tell from the byte before. A token that directly follows
 * punctuation, or a string, is left out. Indexed are, in the order of the text:
 *
 *   q  the closing quote of each string;
 *   b  the first backslash of each string that has one;
 *   e  the byte after each bare scalar: a run of bytes outside strings that are not whitespace,
 *      one of {}[]:, or a quote;
 *   w  the first byte after each run of whitespace outside strings.
 *
 *       {"id":12,"tags":["a\n\t",  true]}
 *           q   e     q    b   q   w   e
 *
 * Stage 1 finds fault with: text that is not UTF-8; a byte below 0x20 in a string; one outside
 * that is not whitespace; and a backslash outside a string. All else is for stage 2 to check.
 */
#ifndef JT_ENGINE_WINDOW_H
#define JT_ENGINE_WINDOW_H

#include "base/compiler.h"

#define JT_BLOCK_BYTES 64

/* Stage 1 may write this many entries past the last true position. */
#define JT_POSITIONS_SLACK 64

/* Stage 2 reads up to this far past a window. */
#define JT_READ_AHEAD 64

/* What stage 1 must know of the text before a block. All zero at the start of a text. */
typedef struct jt_carry {
    uint32_t last_bytes; /* the four bytes before, in the text's order, for the UTF-8 check */
    bool in_string;
    bool escaped;         /* the next byte follows a backslash that is not itself escaped */
    bool backslash_found; /* the open string has had its first backslash */
    bool in_scalar;       /* the last byte is of a bare scalar */
    bool in_space;        /* the last byte is whitespace outside a string */
} jt_carry;

/*
 * Stage 1 over `bytes` bytes, a multiple of JT_BLOCK_BYTES up to 65,536. `positions` has room for
 * bytes + JT_POSITIONS_SLACK. Returns their count, or JT_INDEX_FAULT.
 */
typedef size_t jt_index_fn(const uint8_t *text, size_t bytes, jt_carry *carry, uint16_t *positions);
#define JT_INDEX_FAULT SIZE_MAX

typedef struct jt_window {
    const uint16_t *positions; /* rising, from the window's first byte, each below `bytes` */
    size_t count;
    size_t bytes; /* a multiple of JT_BLOCK_BYTES, from 64 to 65,536 */
} jt_window;

/*
 * Stage 1 done elsewhere. For each stretch of text that it parses, stage 2 calls `begin`, then
 * `next` until the windows cover the stretch or it has seen enough, then `end`. A stretch starts
 * with an all-zero carry and is a multiple of JT_BLOCK_BYTES long; the CPU indexes the last few
 * bytes of a text itself. Threads run stretches of one text at the same time.
 */
typedef struct jt_index_source jt_index_source;
struct jt_index_source {
    /* A job, or NULL to leave this stretch to the CPU. */
    void *(*begin)(jt_index_source *source, const uint8_t *text, size_t len);

    /*
     * The next window, valid until the next call. False if the text has a fault there or soon
     * after, or the device failed: the parse then stops, and the source knows which it was.
     */
    bool (*next)(void *job, jt_window *window);

    /* Ends the job. If all its windows were taken, `carry` gets the state after the stretch. */
    void (*end)(void *job, jt_carry *carry);
};

#endif
