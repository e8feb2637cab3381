/* One record on its way from text to value. */
#ifndef JT_STREAM_SLOT_H
#define JT_STREAM_SLOT_H

#include "stream/run.h"

typedef struct jt_slot {
    jt_frame frame;
    jt_status status;  /* JT_ERR_EMPTY if there is nothing to give the caller */
    const jt_run *run; /* that has the record's values, or NULL if `doc` has */
    uint64_t root[2];  /* in the run */
    jt_doc *doc;       /* made at need, and reused */
    jt_error err;      /* if the status is an error; its place counts from the stream's start */
} jt_slot;

void jt_slot_parse_alone(jt_slot *slot, const jt_settings *settings);

static inline void jt_slot_parse(jt_slot *slot, jt_run *run, const jt_settings *settings)
{
    slot->status = JT_OK;
    slot->run = run;
    if (jt_unlikely(slot->frame.kind > JT_FRAME_BARE ||
                    !jt_run_parse(run, settings, &slot->frame, slot->root)))
        jt_slot_parse_alone(slot, settings);
}

/* Of a slot whose status is JT_OK. Ends the use of the other slots of its run. */
static inline jt_doc *jt_slot_document(jt_slot *slot)
{
    return jt_likely(slot->run) ? jt_run_show(slot->run, slot->frame.text, slot->root) : slot->doc;
}

#endif
