/* Finds the tokens at rising offsets, each from where the last one was and not from the root. */
#ifndef JT_SEARCH_CURSOR_H
#define JT_SEARCH_CURSOR_H

#include "search/slots.h"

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
