/* One record on its way from text to value. */
#ifndef JT_STREAM_ENTRY_H
#define JT_STREAM_ENTRY_H

#include "stream/group.h"

typedef struct jt_entry {
    jt_frame frame;
    jt_status status;      /* JT_ERR_EMPTY if there is nothing to give the caller */
    const jt_group *group; /* that has the record's values, or NULL if `doc` has */
    uint64_t root[2];      /* in the group */
    jt_doc *doc;           /* made at need, and reused */
    jt_error err;          /* if the status is an error; its place counts from the stream's start */
} jt_entry;

void jt_entry_parse_alone(jt_entry *entry, const jt_settings *settings);

static inline void jt_entry_parse(jt_entry *entry, jt_group *group, const jt_settings *settings)
{
    entry->status = JT_OK;
    entry->group = group;
    if (jt_unlikely(entry->frame.kind > JT_FRAME_BARE ||
                    !jt_group_parse(group, settings, &entry->frame, entry->root)))
        jt_entry_parse_alone(entry, settings);
}

/* Of an entry whose status is JT_OK. Ends the use of the other entries of its group. */
static inline jt_doc *jt_entry_document(jt_entry *entry)
{
    return jt_likely(entry->group) ? jt_group_show(entry->group, entry->frame.text, entry->root)
                                   : entry->doc;
}

#endif
