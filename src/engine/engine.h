/*
 * The one seam of the core: a range of text goes in, and a segment comes out. Whole texts, the
 * shares of threads, and the records of streams all reach the tape through jt_produce. A short
 * whole text may go through jt_produce_short instead.
 */
#ifndef JT_ENGINE_ENGINE_H
#define JT_ENGINE_ENGINE_H

#include "base/str.h"
#include "engine/dispatch.h"
#include "engine/pass.h"
#include "engine/segment.h"
#include "engine/selection.h"

/* What one thread writes tape with, range after range. */
typedef struct jt_producer {
    const jt_kernel *kernel; /* not the scalar one */
    uint32_t flags;          /* of jt_options */
    jt_builder *builder;
    const jt_index_buffer *index; /* of the next range, from a device; or NULL */

    /*
     * NULL, or gets each range that is parsed, at its own offsets, by jt_copy_ending_strings. It
     * may be the text itself, if no other thread reads that.
     */
    uint8_t *copy;

    const jt_selection *select; /* or NULL. If set, no range is cut, and `copy` is NULL */
} jt_producer;

/*
 * Bytes `begin` to `end - 1` of a text. The offsets in its tape count from `text`. A range is cut
 * from its neighbours just before a comma that is outside all strings.
 */
typedef struct jt_text_range {
    const uint8_t *text;
    size_t begin, end;
    bool cut_before, cut_after; /* with neither, it is a whole text, and its segment has no edges */
} jt_text_range;

/* The steps of jt_produce for a range that is cut, around the work of the engines. */
void jt_produce_between_cuts(const jt_kernel *kernel, jt_pass *pass, bool cut_before,
                             jt_segment *segment);

/*
 * Adds the range's values to the producer's builder. The root of a whole text is then the
 * builder's. True if the segment's state is JT_SEGMENT_PARSED.
 */
JT_ALWAYS_INLINE bool jt_produce(const jt_producer *producer, jt_text_range range,
                                 jt_segment *segment)
{
    if (jt_unlikely(producer->select)) {
        const jt_text_range whole = range; /* a copy, so that `range` may stay in registers */
        return producer->select->produce(producer, &whole, segment);
    }
    jt_builder *const b = producer->builder;
    b->lanes->next = b->root;
    /* Every field is named, or gcc clears the whole with a `rep stos`, which is slow to start. */
    jt_pass pass = {
        .builder = b,
        .text = range.text,
        .end = range.end,
        .flags = producer->flags,
        .unclosed_string = false,
        .index = producer->index,
        .edges = NULL,
        .pause = 0,
        .paused = false,
        .sparse_from = 0,
        .copy = producer->copy,
        .copied = range.begin,
        .place = {range.begin, 0, JT_EXPECT_VALUE},
    };
    segment->edges = NULL;
    if (range.cut_before || range.cut_after)
        jt_produce_between_cuts(producer->kernel, &pass, range.cut_before, segment);
    else
        segment->state =
            jt_dispatch(producer->kernel, &pass) ? JT_SEGMENT_PARSED : JT_SEGMENT_REFUSED;
    jt_pass_copy(&pass);
    /* One wide load of these narrow stores would have to wait until they are all done. */
    size_t offset = pass.place.offset;
    jt_forget(offset);
    segment->stop = (jt_checkpoint){offset, pass.place.depth, pass.place.expect};
    return segment->state == JT_SEGMENT_PARSED;
}

/* As jt_produce_short, for the first value of a text, whatever follows. Returns its end. */
JT_ALWAYS_INLINE size_t jt_produce_short_value(const jt_kernel *kernel, uint32_t flags,
                                               jt_builder *b, jt_str text)
{
    b->engines |= 1u << JT_ENGINE_SHORT;
    return kernel->short_text[(flags & JT_KEEP_SPANS) != 0](b, (const uint8_t *)text.ptr, text.len);
}

/*
 * Adds the values of a whole text that jt_short_suits to a builder, whose lanes need not be
 * started. Returns the bytes consumed. Or 0, with no word of why: the text is then for jt_produce.
 */
JT_ALWAYS_INLINE size_t jt_produce_short(const jt_kernel *kernel, uint32_t flags, jt_builder *b,
                                         jt_str text)
{
    size_t end = jt_produce_short_value(kernel, flags, b, text);
    if (jt_likely(end == text.len) || !end)
        return end;
    if (flags & JT_ONE_VALUE) /* only the scalar engine says where a root scalar ends */
        return jt_tape_is_container(b->root[0]) ? end : 0;
    while (end < text.len && jt_is_json_space(text.ptr[end]))
        end++;
    return end == text.len ? end : 0;
}

#endif
