/* One record on its way from text to value. */
#ifndef JT_STREAM_SLOT_H
#define JT_STREAM_SLOT_H

#include "stream/splitter.h"

typedef struct jt_slot {
    jt_frame frame;
    jt_status status; /* JT_ERR_EMPTY if there is nothing to give the caller */
    jt_doc *doc;      /* made at need, and reused */
    jt_error err;     /* if the status is another error; its place counts from the stream's start */
} jt_slot;

/* Makes an error of what jt_slot_parse found, if it is one. */
void jt_slot_explain(jt_slot *slot);

static inline void jt_slot_parse(jt_slot *slot, const jt_settings *settings, size_t usual_len)
{
    const jt_str text = slot->frame.text;
    if (jt_unlikely(!slot->doc))
        slot->doc = jt_doc_create(settings, usual_len, &slot->err);
    slot->status =
        slot->doc ? jt_parse_into(slot->doc, text.ptr, text.len, &slot->err) : slot->err.status;
    if (jt_unlikely(slot->status != JT_OK || slot->frame.kind != JT_FRAME_WHOLE))
        jt_slot_explain(slot);
}

#endif
