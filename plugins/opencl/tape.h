/* A range's way through a queue to its tape, in two steps that each wait for their result. */
#ifndef JT_OPENCL_TAPE_H
#define JT_OPENCL_TAPE_H

#include "hold.h"

typedef struct jt_cl_source {
    const uint8_t *text;
    bool pinned;          /* all of it, as a caller's buffer */
    jt_plugin_hold *hold; /* or NULL */
} jt_cl_source;

/* Step 1 writes the tape on the device, and outlines it. The text is not read after it. */
jt_errand_news jt_cl_queue_outline(jt_cl_queue *queue, const jt_cl_source *source,
                                   jt_errand *errand);

/* Step 2 brings it to errand->tape. Even after a failure nothing is written there later. */
bool jt_cl_queue_deliver(jt_cl_queue *queue, const jt_errand *errand);

/* Runs each kernel on a tiny text; if `largest`, with as many groups as any range takes. */
bool jt_cl_queue_rehearse_tape(jt_cl_queue *queue, bool largest);

#endif
