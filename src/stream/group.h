/*
 * Neighbouring records that share a tape, and the engines' lookahead, so that a short one does not
 * pay to start either. Whatever is not plainly valid is left to be parsed on its own, so the
 * results are the same.
 */
#ifndef JT_STREAM_GROUP_H
#define JT_STREAM_GROUP_H

#include "document/producer.h"
#include "stream/framing/framing.h"

/* All zero at first. Give it the records in their order, and free its document at the end. */
typedef struct jt_group {
    jt_doc *doc;
    bool keeps_values; /* until jt_group_end_values, and not just until the next record */
    bool has_tape;
    bool usable;
    size_t end; /* as an offset in the stream */
    jt_producer producer;
    jt_lookahead lookahead;
} jt_group;

/* Begins a new group at the frame. False if the frame or the settings do not suit one. */
bool jt_group_start(jt_group *group, const jt_settings *settings, const jt_frame *frame);

static inline void jt_group_end_values(jt_group *group)
{
    group->has_tape = false;
    group->end = 0;
}

/* The next group's text arrives while this one is parsed. A prefetch never faults. */
JT_ALWAYS_INLINE void jt_group_prefetch(const char *record)
{
#pragma GCC unroll 6
    for (size_t line = 0; line < 6; line++)
        __builtin_prefetch(record + JT_LOOKAHEAD_BYTES + line * JT_BLOCK_BYTES, 0, 2);
}

/* For a record that ends before the group does. True if it is valid, and the builder's root. */
JT_ALWAYS_INLINE bool jt_group_parse_within(jt_group *group, jt_str text)
{
    if (jt_unlikely(!group->usable))
        return false;
    jt_group_prefetch(text.ptr);

    /* A bad record may lead an engine through all the rest, which must happen only once a group. */
    jt_segment segment;
    const jt_text_range range = {.text = (const uint8_t *)text.ptr, .end = text.len};
    group->usable = jt_produce(&group->producer, range, &segment);
    return group->usable;
}

/* True if the record is valid: `root` then gets its slot. */
static inline bool jt_group_parse(jt_group *group, const jt_settings *settings,
                                  const jt_frame *frame, uint64_t root[2])
{
    const jt_str text = frame->text;
    if (jt_unlikely(frame->offset + text.len >= group->end) &&
        !jt_group_start(group, settings, frame))
        return false;
    if (jt_unlikely(!jt_group_parse_within(group, text)))
        return false;
    root[0] = jt_doc_produced_root(group->doc)[0];
    root[1] = jt_doc_produced_root(group->doc)[1];
    return true;
}

/*
 * For a record at the start of `rest` whose end is not known, but is likely within `guess` bytes.
 * If it is valid, and ends before `rest` does, returns its length, and it is the builder's root.
 * Otherwise 0. The group does not keep values.
 */
size_t jt_group_parse_first(jt_group *group, const jt_settings *settings, jt_str rest,
                            size_t offset, size_t guess);

/* Makes the group's document that of one of its records. */
static inline jt_doc *jt_group_show(const jt_group *group, jt_str text, uint64_t root[2])
{
    jt_doc *const doc = group->doc;
    jt_doc_drop_extras(doc);
    doc->root = root;
    doc->text = text;
    doc->head.strings = text.ptr;
    doc->consumed = text.len;
    return doc;
}

#endif
