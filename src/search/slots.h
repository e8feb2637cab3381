/* Finding the token at an offset of the text. Only for tapes with spans. */
#ifndef JT_SEARCH_SLOTS_H
#define JT_SEARCH_SLOTS_H

#include "document/doc.h"
#include "jtape/search.h"
#include "tape/word.h"

/* ---- A container's keys and values as one row of slots, whose spans rise --------------------- */

#define JT_SPANNED_SLOT_WORDS 2

typedef struct jt_row {
    uint64_t container;
    const uint64_t *first; /* NULL if there is none, or the slots do not all lie side by side */
    size_t count;          /* twice the members of an object */
} jt_row;

static inline jt_row jt_row_of(uint64_t container)
{
    const size_t count = jt_tape_count(container);
    const bool side_by_side = count > 0 && jt_is_one_run(container);
    return (jt_row){container, side_by_side ? jt_tape_child(container, 0, 0) : NULL,
                    count << jt_tape_is_object(container)};
}

static inline const uint64_t *jt_row_slot(const jt_row *row, size_t i)
{
    if (jt_likely(row->first))
        return row->first + i * JT_SPANNED_SLOT_WORDS;
    const size_t pairs = jt_tape_is_object(row->container);
    return jt_tape_child(row->container, i >> pairs, (size_t)JT_SPANNED_SLOT_WORDS << pairs) +
           (i & pairs) * JT_SPANNED_SLOT_WORDS;
}

static inline bool jt_row_is_key(const jt_row *row, size_t i)
{
    return jt_tape_is_object(row->container) && i % 2 == 0;
}

static inline jt_range jt_slot_span(const uint64_t *slot)
{
    return jt_span_range(slot[1]);
}

static inline size_t jt_slot_end(const uint64_t *slot)
{
    const jt_range span = jt_slot_span(slot);
    return span.offset + span.len;
}

/* The first slot from `low` that ends after `offset`; `high` if none before it does. */
static inline size_t jt_row_bisect(const jt_row *row, size_t low, size_t high, size_t offset)
{
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (jt_slot_end(jt_row_slot(row, middle)) > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* As jt_row_bisect to the row's end, in time that grows only with the distance from `low`. */
static inline size_t jt_row_gallop(const jt_row *row, size_t low, size_t offset)
{
    /* One mispredicted branch ends a short walk, where bisecting would take several. */
    enum { NEAR = 16 };
    for (const size_t near_end = jt_min(low + NEAR, row->count); low < near_end; low++)
        if (jt_slot_end(jt_row_slot(row, low)) > offset)
            return low;
    size_t step = NEAR;
    for (; low + step < row->count && jt_slot_end(jt_row_slot(row, low + step)) <= offset;
         step *= 2)
        low += step + 1;
    return jt_row_bisect(row, low, jt_min(low + step, row->count), offset);
}

/* JT_OK if the document has values whose spans lead to its text. */
jt_status jt_spans_check(const jt_doc *doc, jt_error *err);

jt_node jt_node_of(const jt_doc *doc, const uint64_t *slot, bool is_key);

/* ---- A cursor: finds tokens at rising offsets, each from where the last one was -------------- */

/* An open container. */
typedef struct jt_cursor_level {
    jt_row row;
    size_t at;  /* the slots before this one are passed */
    size_t end; /* of its span */
} jt_cursor_level;

/*
 * Starts a walk in `levels`, which has room for the document's depth plus one, and returns the
 * cursor. The first level is a row of the root alone, and never ends.
 */
static inline jt_cursor_level *jt_cursor_start(jt_cursor_level *levels, const jt_doc *doc)
{
    levels[0] = (jt_cursor_level){.row = {JT_TAPE_ARRAY, doc->root, 1}, .end = SIZE_MAX};
    return levels;
}

static inline jt_cursor_level *jt_cursor_enter(jt_cursor_level *cursor, const uint64_t *container)
{
    cursor[1] = (jt_cursor_level){.row = jt_row_of(*container), .end = jt_slot_end(container)};
    return cursor + 1;
}

/*
 * Moves to the key or scalar that holds `offset`, and returns its slot. Between tokens it returns
 * NULL, and sets *gap_end to a later offset before which no token starts.
 */
JT_ALWAYS_INLINE const uint64_t *jt_cursor_seek(jt_cursor_level **cursor, size_t offset,
                                                size_t *gap_end)
{
    jt_cursor_level *level = *cursor;
    while (offset >= level->end)
        level--;
    for (;;) {
        *cursor = level;
        level->at = jt_row_gallop(&level->row, level->at, offset);
        if (level->at == level->row.count) {
            *gap_end = level->end;
            return NULL;
        }
        const uint64_t *const slot = jt_row_slot(&level->row, level->at);
        *gap_end = jt_slot_span(slot).offset;
        if (offset < *gap_end)
            return NULL;
        if (!jt_tape_is_container(*slot))
            return slot;
        level = jt_cursor_enter(level, slot);
    }
}

static inline bool jt_cursor_on_key(const jt_cursor_level *cursor)
{
    return jt_row_is_key(&cursor->row, cursor->at);
}

#endif
