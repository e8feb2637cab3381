/*
 * The shape engine's state, and its view of the text.
 *
 * The engine reads up to JT_SHAPE_MARGIN bytes ahead without a check. So near the end it goes on in
 * a padded copy of the range's tail, where a NUL stops it: no token or gap holds one.
 */
#ifndef JT_ENGINE_SHAPE_STATE_H
#define JT_ENGINE_SHAPE_STATE_H

#include "engine/shape/table.h"
#include "engine/tokens/decimals.h"
#include "engine/tokens/probes.h"

/* The text itself, or its tail. */
typedef struct text_view {
    uintptr_t origin;     /* where offset 0 would lie */
    const uint8_t *limit; /* from a place below this, JT_SHAPE_MARGIN bytes may be read */
} text_view;

/*
 * The engine earns a point of credit for each byte that it takes, and more for each member. It pays
 * where it is slower than the two-pass engine, and gives up when it is in debt.
 */
enum {
    GAIN_OF_MEMBER = 12,
    PRICE_OF_SECOND_GUESS = 42,
    PRICE_OF_MISS = 64,        /* added to that, if neither guess matches */
    PRICE_OF_BARE_ELEMENT = 7, /* a number or literal, unless it is in a run */
    PRICE_OF_STRING_ELEMENT = 24,
    PRICE_OF_RUN = 32, /* of numbers, however few it takes */
    PRICE_OF_SLOW_STRING = 24,
    PRICE_OF_SLOW_NUMBER = 48
};

typedef struct shape_state {
    decimal_queue decimals;
    jt_pass *pass;
    jt_builder *builder;
    jt_shape_table *table;
    size_t begin; /* the offset at which the engine started */
    text_view view;
    const uint8_t *stretch_end; /* not past the view's limit */
    uint64_t string_bias;       /* turns an address into its offset, in a string's word */
    const jt_lane *deepest;     /* the builder's */
    jt_gap *gap;                /* between stretches: the last one that was taken */
    ptrdiff_t credit;
    bool queues_decimals; /* after the first stretch: on a short text, the queue costs too much */
} shape_state;

/* A key or value, and the byte after it. If it could not be taken, the word is JT_NO_WORD. */
typedef struct token {
    uint64_t word;
    const uint8_t *after;
} token;

JT_ALWAYS_INLINE size_t offset_in(text_view view, const uint8_t *p)
{
    return (uintptr_t)p - view.origin;
}

JT_ALWAYS_INLINE const uint8_t *address_in(text_view view, size_t offset)
{
    return (const uint8_t *)(view.origin + offset);
}

static inline text_view view_of_text(const jt_pass *pass)
{
    const uintptr_t end = (uintptr_t)pass->text + pass->end;
    return (text_view){(uintptr_t)pass->text, (const uint8_t *)(end - JT_SHAPE_MARGIN)};
}

/* Holds the range's last JT_SHAPE_MARGIN bytes, and so every place from the text's limit on. */
JT_ALWAYS_INLINE text_view view_of_tail(const shape_state *f)
{
    const jt_pass *const pass = f->pass;
    uint8_t *const end = f->table->tail + sizeof f->table->tail;
    const size_t len = pass->end - f->begin;
    if (jt_likely(len >= JT_SHAPE_MARGIN)) {
#pragma GCC unroll 12
        for (size_t back = JT_SHAPE_MARGIN; back > 0; back -= VEC_BYTES)
            vec_store(end - back, vec_load(pass->text + pass->end - back));
    } else {
        memcpy(end - len, pass->text + f->begin, len);
    }
    return (text_view){(uintptr_t)end - pass->end, end + 1};
}

/* Passes whitespace. Stops early at `bound`, or at most PROBE_BYTES past it. */
JT_ALWAYS_INLINE const uint8_t *pass_whitespace(const uint8_t *p, const uint8_t *bound)
{
    size_t count;
    do
        p += count = count_whitespace(p);
    while (jt_unlikely(count == PROBE_BYTES) && p < bound);
    return p;
}

#endif
