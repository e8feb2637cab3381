/* An entry: a frame, and the record or the fault that its parse gives. */
#ifndef JT_STREAM_ENTRY_H
#define JT_STREAM_ENTRY_H

#include "stream/group.h"

typedef enum jt_entry_state {
    JT_ENTRY_UNPARSED, /* the threads have left it to the caller */
    JT_ENTRY_RECORD,
    JT_ENTRY_FAULT,
    JT_ENTRY_NOTHING /* white space or comments */
} jt_entry_state;

typedef struct jt_entry {
    jt_frame frame;
    jt_entry_state state;
    const jt_group *group; /* that has the record's values, or NULL if `doc` has */
    uint64_t root[2];      /* in the group */
    jt_doc *doc;           /* made at need, and reused */
    bool for_many;         /* `doc` is reused often enough for its engines to learn shapes */
    jt_error err;          /* of a fault; its place counts from the stream's start */
} jt_entry;

/* These two settings may change between parses. The document must be within the new limit. */
static inline void jt_entry_set_limits(jt_entry *entry, const jt_settings *settings)
{
    entry->doc->settings.threads = settings->threads;
    jt_doc_set_max_memory(entry->doc, settings->max_memory);
}

/* Parses the frame into the entry's own document, and words any fault. */
void jt_entry_parse_alone(jt_entry *entry, const jt_settings *settings);

static inline void jt_entry_parse(jt_entry *entry, jt_group *group, const jt_settings *settings)
{
    entry->state = JT_ENTRY_RECORD;
    entry->group = group;
    if (jt_unlikely(entry->frame.kind > JT_FRAME_BARE ||
                    !jt_group_parse(group, settings, &entry->frame, entry->root)))
        jt_entry_parse_alone(entry, settings);
}

/* The parser advises reading a text of several values as a stream. This fits that to a stream. */
void jt_entry_reword_advice(jt_entry *entry, jt_framing framing);

/* A record's document. A group has only one, so the last record's is then no longer valid. */
static inline jt_doc *jt_entry_document(jt_entry *entry)
{
    return jt_likely(entry->group) ? jt_group_document(entry->group, entry->frame.text, entry->root)
                                   : entry->doc;
}

#endif
