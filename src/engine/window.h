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

/* Where a text stands between two blocks. */
typedef enum jt_string_state {
    JT_OUTSIDE_STRINGS,
    JT_IN_STRING,
    JT_AFTER_BACKSLASH, /* in a string that has had one */
    JT_AT_ESCAPED_BYTE
} jt_string_state;

/*
 * Stage 1 done elsewhere, for the whole blocks of a range but its last JT_READ_AHEAD bytes. The
 * range starts outside all strings, and stage 1 has found no fault.
 */
typedef struct jt_index_buffer {
    const uint32_t *ends; /* for each window, the positions up to its end. They follow these */
    size_t begin, bytes;  /* of the text */
    size_t window_bytes;
    jt_string_state state; /* at the end */
} jt_index_buffer;

static inline size_t jt_indexed_bytes(size_t range_len)
{
    return (range_len - jt_min(range_len, JT_READ_AHEAD)) & ~(size_t)(JT_BLOCK_BYTES - 1);
}

static inline size_t jt_index_windows(const jt_index_buffer *index)
{
    return (index->bytes + index->window_bytes - 1) / index->window_bytes;
}

static inline jt_window jt_index_window(const jt_index_buffer *index, size_t i)
{
    const uint16_t *const positions = (const uint16_t *)(index->ends + jt_index_windows(index));
    const size_t first = i ? index->ends[i - 1] : 0;
    return (jt_window){positions + first, index->ends[i] - first,
                       jt_min(index->window_bytes, index->bytes - i * index->window_bytes)};
}

/* What the CPU's stage 1 needs to go on from there. */
static inline jt_carry jt_index_carry(const jt_index_buffer *index, const uint8_t *json)
{
    const uint8_t *const end = json + index->begin + index->bytes;
    const bool outside = index->state == JT_OUTSIDE_STRINGS;
    return (jt_carry){
        .last_bytes = jt_load32(end - sizeof(uint32_t)),
        .in_string = !outside,
        .escaped = index->state == JT_AT_ESCAPED_BYTE,
        .backslash_found = index->state >= JT_AFTER_BACKSLASH,
        .in_scalar = outside && end[-1] > ' ' && !strchr("{}[]:,\"", end[-1]),
        .in_space = outside && end[-1] <= ' ',
    };
}

#endif
