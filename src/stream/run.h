/*
 * Parsing a run of neighbouring records as one job.
 *
 * Alone, a short record pays to start stage 1, to copy and pad its tail, and to start a tape. Here
 * stage 1 indexes many records at once, and stage 2 adds each to the same tape, reading on in the
 * positions that the last one left. Whatever is not plainly valid is left to be parsed on its own,
 * so the results are the same.
 */
#ifndef JT_STREAM_RUN_H
#define JT_STREAM_RUN_H

#include "engine/stage2/pass.h"
#include "stream/splitter.h"

#ifdef JT_TINY
enum { JT_RUN_BYTES = 256 };
#else
enum { JT_RUN_BYTES = 16384 };
#endif

/* All zero at first. Give it the records in their order, and free its document at the end. */
typedef struct jt_run {
    jt_doc *doc;
    bool keeps_values; /* until jt_run_end_values, and not just until the next record */
    bool has_tape;
    bool usable;
    size_t start, end; /* of what is indexed, as offsets in the stream */
    jt_pass pass;
    uint16_t positions[JT_RUN_BYTES + JT_POSITIONS_SLACK];
} jt_run;

/* Indexes from the frame's start. False if the frame or the settings do not suit a run. */
bool jt_run_start(jt_run *run, const jt_settings *settings, const jt_frame *frame);

static inline void jt_run_end_values(jt_run *run)
{
    run->has_tape = false;
    run->end = 0;
}

/* For a record that ends before the run does. True if it is valid, and the builder's root. */
JT_ALWAYS_INLINE bool jt_run_parse_indexed(jt_run *run, const jt_settings *settings, jt_str text,
                                           size_t offset)
{
    if (jt_unlikely(!run->usable))
        return false;

        /* The next run's text arrives while this one is in stage 2. A prefetch never faults. */
#pragma GCC unroll 6
    for (size_t block = 0; block < 6; block++)
        __builtin_prefetch(text.ptr + JT_RUN_BYTES + block * JT_BLOCK_BYTES, 0, 2);

    jt_pass *const pass = &run->pass;
    jt_indexed *const indexed = &pass->indexed;
    indexed->start = offset - run->start;
    while (indexed->next != indexed->last && *indexed->next <= indexed->start)
        indexed->next++;
    pass->text = (const uint8_t *)text.ptr;
    pass->end = run->end - offset;
    pass->place = (jt_checkpoint){0, 0, JT_EXPECT_VALUE};
    const bool accepted = settings->kernel->parse(pass);
    size_t end = pass->place.offset;
    while (jt_unlikely(end < text.len) && jt_is_json_space(text.ptr[end]))
        end++;
    /* A bad record may lead stage 2 through all the rest, which must happen only once a run. */
    run->usable = accepted && end == text.len;
    return run->usable;
}

/* True if the record is valid: `root` then gets its slot. */
static inline bool jt_run_parse(jt_run *run, const jt_settings *settings, const jt_frame *frame,
                                uint64_t root[2])
{
    const jt_str text = frame->text;
    if (jt_unlikely(frame->offset + text.len >= run->end) && !jt_run_start(run, settings, frame))
        return false;
    if (jt_unlikely(!jt_run_parse_indexed(run, settings, text, frame->offset)))
        return false;
    root[0] = run->pass.builder->root[0];
    root[1] = run->pass.builder->root[1];
    return true;
}

/* Makes the run's document that of one of its records. */
static inline jt_doc *jt_run_show(const jt_run *run, jt_str text, uint64_t root[2])
{
    jt_doc *const doc = run->doc;
    if (jt_unlikely(doc->edits)) {
        doc->free_edits(doc);
        doc->edits = NULL;
    }
    doc->root = root;
    doc->text = text;
    doc->head.strings = text.ptr;
    doc->consumed = text.len;
    return doc;
}

#endif
