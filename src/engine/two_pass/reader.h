/*
 * Stage 2's view of the text: one window of positions at a time.
 *
 * Stage 2 reads up to JT_READ_AHEAD bytes past its window without a check. So the last window is a
 * padded copy of the text's tail, with END_MARK after it, and no other comes that near the end.
 */
#ifndef JT_ENGINE_TWO_PASS_READER_H
#define JT_ENGINE_TWO_PASS_READER_H

#include "base/assert.h"
#include "engine/pass.h"
#include "engine/two_pass/positions.h"

#ifdef JT_TINY
enum { WINDOW_BYTES = 256, TAIL_BYTES = 128, FIRST_WINDOW_OF_ONE_VALUE = 64 };
#else
enum { WINDOW_BYTES = 8192, TAIL_BYTES = 512, FIRST_WINDOW_OF_ONE_VALUE = 256 };
#endif

enum {
    END_MARK = 0x7F,     /* not whitespace, and the start of no token */
    MEMBER_POSITIONS = 7 /* the most that one member takes: see has_positions */
};

typedef struct reader {
    const uint8_t *bytes; /* the window's first */
    const uint8_t *bytes_end;
    size_t base;          /* its offset in the text */
    size_t window_end;    /* the offset after the window */
    const uint16_t *next; /* the positions not yet taken */
    const uint16_t *last;
    const uint16_t *nearly_last; /* below this, MEMBER_POSITIONS are left */
    uint64_t string_bias; /* turns an opening quote's address into its string's offset, in a word */

    jt_pass *pass;
    jt_builder *builder;
    jt_lane *lane;
    const jt_lane *deepest; /* the builder's */

    size_t window_bytes;
    const jt_index_buffer *index; /* the pass's, while it has a window left */
    jt_carry carry;
    bool exhausted; /* no window follows this one */
    _Alignas(64) uint8_t tail[TAIL_BYTES + JT_READ_AHEAD];
    uint16_t positions[WINDOW_BYTES + JT_POSITIONS_SLACK];
} reader;

/* The window starts where the last one ended. */
static inline void show_window(reader *r, const uint8_t *bytes, jt_window window)
{
    r->bytes = bytes;
    r->bytes_end = bytes + window.bytes;
    r->base = r->window_end;
    r->window_end += window.bytes;
    r->next = window.positions;
    r->last = window.positions + window.count;
    r->nearly_last = r->last - jt_min(window.count, MEMBER_POSITIONS - 1);
    r->string_bias = jt_string_bias(bytes, r->base + 1);
}

/* The most of `remaining` bytes that can be indexed where they lie. */
static inline size_t bytes_in_place(size_t remaining)
{
    return remaining < TAIL_BYTES ? 0 : (remaining - JT_READ_AHEAD) & ~(size_t)(JT_BLOCK_BYTES - 1);
}

/* The window of a device's index that has the byte at `window_end`, from the first position on. */
static inline void show_indexed_window(reader *r)
{
    const jt_index_buffer *const index = r->index;
    const size_t i = (r->window_end - index->begin) / index->window_bytes;
    r->window_end = index->begin + i * index->window_bytes;
    show_window(r, r->pass->text + r->window_end, jt_index_window(index, i));
    if (i + 1 == jt_index_windows(index)) {
        r->carry = jt_index_carry(index, r->pass->text);
        r->index = NULL;
    }
}

/* The pass may begin anywhere in the range, as after an edge. */
JT_NOINLINE static void open_index(reader *r)
{
    const jt_pass *const pass = r->pass;
    if (pass->place.offset - pass->index->begin >= pass->index->bytes)
        return;
    r->index = pass->index;
    show_indexed_window(r);
    while (r->next != r->last && r->base + *r->next <= pass->place.offset)
        r->next++;
}

/* Shows no window yet, unless the pass has an index. */
static inline void reader_open(reader *r, jt_pass *pass)
{
    r->pass = pass;
    r->builder = pass->builder;
    r->lane = pass->builder->lanes + pass->place.depth;
    r->deepest = pass->builder->deepest;
    r->carry = (jt_carry){0};
    r->index = NULL;
    r->exhausted = false;
    r->window_end = pass->place.offset;
    r->window_bytes = pass->flags & JT_ONE_VALUE ? FIRST_WINDOW_OF_ONE_VALUE : WINDOW_BYTES;
    if (jt_unlikely(pass->index))
        open_index(r);
}

JT_ALWAYS_INLINE bool index_window(reader *r, const uint8_t *bytes, jt_window *window)
{
    jt_carry before = r->carry;
    window->positions = r->positions;
    window->count = JT_SIMD_NAME(jt_index)(bytes, window->bytes, &r->carry, r->positions);
    if (jt_likely(window->count != JT_INDEX_FAULT))
        return true;
    if (!(r->pass->flags & JT_ONE_VALUE))
        return false;
    /* The value may end before the fault. */
    window->count = JT_SIMD_NAME(jt_index_to_fault)(bytes, &window->bytes, &before, r->positions);
    r->exhausted = true;
    return true;
}

JT_ALWAYS_INLINE bool read_tail(reader *r)
{
    const size_t len = r->pass->end - r->window_end;
    jt_assert(len < TAIL_BYTES);
    const size_t whole = len & ~(size_t)(JT_BLOCK_BYTES - 1);
    for (size_t i = 0; i < JT_BLOCK_BYTES + JT_READ_AHEAD; i += VEC_BYTES)
        vec_store(r->tail + whole + i, vec_splat(' '));
    memcpy(r->tail, r->pass->text + r->window_end, len);

    jt_window window = {.bytes = whole + JT_BLOCK_BYTES};
    if (!index_window(r, r->tail, &window))
        return false;
    r->tail[len] = END_MARK;
    if (!r->exhausted && !r->carry.in_string) /* several times, to let the fast loop reach it */
        for (size_t i = 0; i < MEMBER_POSITIONS; i++)
            r->positions[window.count++] = (uint16_t)len;
    r->exhausted = true;
    show_window(r, r->tail, window);
    return true;
}

/* Moves to the next window, which may have no positions. False at a fault, or if there is none. */
JT_NOINLINE static bool next_window(reader *r)
{
    jt_pass *const pass = r->pass;
    if (jt_unlikely(r->exhausted)) {
        pass->unclosed_string = r->carry.in_string;
        return false;
    }
    jt_pass_copy(pass);
    if (jt_unlikely(r->index)) {
        show_indexed_window(r);
        return true;
    }

    const uint8_t *const bytes = pass->text + r->window_end;
    jt_window window = {.bytes =
                            jt_min(bytes_in_place(pass->end - r->window_end), r->window_bytes)};
    if (window.bytes == 0)
        return read_tail(r);
    r->window_bytes = jt_min(2 * r->window_bytes, WINDOW_BYTES);
    if (!index_window(r, bytes, &window))
        return false;
    show_window(r, bytes, window);
    return true;
}

static inline bool next_position(reader *r, size_t *position)
{
    while (jt_unlikely(r->next == r->last))
        if (!next_window(r))
            return false;
    *position = r->base + *r->next++;
    return true;
}

#endif
