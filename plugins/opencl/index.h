/* A range's way through a queue to its index: stage 1 alone. */
#ifndef JT_OPENCL_INDEX_H
#define JT_OPENCL_INDEX_H

#include "device/request.h"
#include "queue.h"

/*
 * Leaves the index in the queue's staging buffer. Declines a range in which stage 1 finds fault,
 * and one with so many positions that they do not fit there.
 */
jt_request_result jt_cl_queue_index(jt_cl_queue *queue, const jt_cl_source *source,
                                    jt_request *request);

/* Only enqueues the kernels, for the first `bytes` of the text that the queue holds. */
bool jt_cl_queue_launch_index(jt_cl_queue *queue, size_t bytes);

/* Runs them on one block; if `largest`, with as many groups as any range takes. */
bool jt_cl_queue_warm_up_index(jt_cl_queue *queue, bool largest);

#endif
