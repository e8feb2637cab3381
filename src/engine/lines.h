/*
 * A stream's lines, parsed a batch at a time. An engine takes valid lines for as long as that is
 * quick, and may take none. Each has the values that jt_produce would give for it alone, with
 * offsets from its own start. The stream parses alone whatever stops a batch.
 */
#ifndef JT_ENGINE_LINES_H
#define JT_ENGINE_LINES_H

#include "tape/builder.h"

typedef struct jt_parsed_line {
    uint64_t root[2];
    uint32_t len, len_with_ending;
} jt_parsed_line;

typedef struct jt_line_batch {
    jt_str text;                /* from the start of a line; not empty */
    size_t usual_len;           /* of the lines before it */
    size_t starts_before;       /* no line that starts later is taken */
    jt_parsed_line *next, *end; /* the room for them; `next` moves past those that are taken */
} jt_line_batch;

/* For a line of `taken` bytes, the last of which is at `newline`. */
JT_ALWAYS_INLINE void jt_line_batch_add(jt_line_batch *batch, const uint64_t root[2], bool spans,
                                        const uint8_t *newline, size_t taken)
{
    jt_parsed_line *const line = batch->next++;
    /* Word by word, since a wider load would have to wait until the stores of both are done. */
    line->root[0] = *(const volatile uint64_t *)root;
    if (spans)
        line->root[1] = root[1];
    line->len = (uint32_t)taken - 1 - (newline[-1] == '\r');
    line->len_with_ending = (uint32_t)taken;
}

/* Takes lines from offset `from`, as far as one sweep reaches. Returns their bytes. */
typedef size_t jt_short_lines_fn(jt_builder *b, jt_line_batch *batch, size_t from);

struct jt_producer;

/* By the short engine, whatever the producer selects. Returns the bytes taken. */
size_t jt_produce_short_lines(const struct jt_producer *producer, jt_line_batch *batch);

#endif
