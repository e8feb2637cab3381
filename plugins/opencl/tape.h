/* A range's way through a queue to its tape, in two steps that each wait for their result. */
#ifndef JT_OPENCL_TAPE_H
#define JT_OPENCL_TAPE_H

#include "region.h"

/* Step 1 writes the tape on the device, and outlines it. The text is not read after it. */
jt_request_result jt_cl_queue_outline(jt_cl_queue *queue, const jt_cl_source *source,
                                      jt_request *request);

/* Step 2 brings it to request->tape. Only a hung device may write there later, if it is pinned. */
bool jt_cl_queue_deliver(jt_cl_queue *queue, const jt_request *request);

/* Runs each kernel on a tiny text; if `largest`, with as many groups as any range takes. */
bool jt_cl_queue_warm_up_tape(jt_cl_queue *queue, bool largest);

#endif
