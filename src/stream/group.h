/*
 * Neighbouring records that share a tape. None of them pays to start one, and a thread can parse a
 * batch of them into one document. Whatever is not plainly valid is left to be parsed on its own,
 * so the results are the same.
 */
#ifndef JT_STREAM_GROUP_H
#define JT_STREAM_GROUP_H

#include "document/room.h"
#include "engine/lines.h"
#include "stream/framing/framing.h"

/* The records that start within this many bytes are a group. A longer record joins none. */
#ifdef JT_TINY
enum { JT_GROUP_BYTES = 256 };
#else
enum { JT_GROUP_BYTES = 16384 };
#endif

/* The most text in a batch of lines. Even under JT_TINY it has room for the automaton's margin. */
enum { JT_LINE_BATCH_BYTES = 2 * JT_GROUP_BYTES + 1024 };

/* When the next batch of lines (engine/lines.h) is to be tried. */
typedef enum jt_batch_due {
    JT_BATCH_IN_NEXT_GROUP, /* the last one was too short to save time, or none can start here */
    JT_BATCH_NOW,
    JT_BATCH_AFTER_ONE_LINE /* the next line may be the one that stopped the last batch */
} jt_batch_due;

/* All zero at first. Give it the records in their order, and free its document at the end. */
typedef struct jt_group {
    jt_doc *doc;
    bool keeps_values; /* until jt_group_end_values, and not just until the next record */
    bool has_tape;     /* with kept values, so the next group adds to it */
    size_t end;        /* as an offset in the stream */

    /* For the short engine. 0 once that has declined a record, since it may decline them all. */
    size_t longest_short;
    jt_producer producer;

    /* The lines that come next in the stream, and are parsed already. */
    jt_parsed_line *next_line, *lines_end;
    jt_batch_due batch_due;
    size_t offset_at_last_try, lines_at_last_try; /* for the mean length of the lines since */
} jt_group;

/* Begins a new group at this offset in the stream. False if the settings do not suit one. */
bool jt_group_start(jt_group *group, const jt_settings *settings, size_t offset);

/* Gives up the values so far, so that the next record starts a new group on an empty tape. */
static inline void jt_group_end_values(jt_group *group)
{
    group->has_tape = false;
    group->end = 0;
    group->next_line = group->lines_end = NULL;
}

/* Later records arrive in the cache while this one is parsed. A prefetch never faults. */
JT_ALWAYS_INLINE void jt_group_prefetch(const char *record, size_t len)
{
    enum { ROUND = 6 * JT_BLOCK_BYTES };
    size_t done = 0;
    do {
#pragma GCC unroll 6
        for (size_t at = 0; at < ROUND; at += JT_BLOCK_BYTES)
            __builtin_prefetch(record + JT_GROUP_BYTES + done + at, 0, 2);
    } while ((done += ROUND) + ROUND < len);
}

/* jt_group_parse_within for a record that the short engine has not taken. */
bool jt_group_parse_by_any_engine(jt_group *group, jt_str text);

/* For a record that starts before the group ends. True if it is valid, and the builder's root. */
JT_ALWAYS_INLINE bool jt_group_parse_within(jt_group *group, jt_str text)
{
    const jt_producer *const p = &group->producer;
    jt_group_prefetch(text.ptr, text.len);
    return (text.len - 1 < group->longest_short &&
            jt_likely(jt_produce_short(p->kernel, p->flags, p->builder, text))) ||
           jt_group_parse_by_any_engine(group, text);
}

/* True if the record is valid: `root` then gets its slot. */
static inline bool jt_group_parse(jt_group *group, const jt_settings *settings,
                                  const jt_frame *frame, uint64_t root[2])
{
    if (jt_unlikely(frame->text.len > JT_GROUP_BYTES) ||
        (jt_unlikely(frame->offset >= group->end) &&
         !jt_group_start(group, settings, frame->offset)) ||
        jt_unlikely(!jt_group_parse_within(group, frame->text)))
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

/* Returns the group's document, with the root and the text of one of its records. */
static inline jt_doc *jt_group_document(const jt_group *group, jt_str text, uint64_t root[2])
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
