/*
 * Stage 1 as a service. Each job's text is cut into chunks; the fleet's queues
 * take them through the device; and their indexes wait in a ring of pinned slots for stage 2. All
 * jobs share the queues and the slots, so the memory is the same for any size and number of texts.
 */
#ifndef JT_OPENCL_RING_H
#define JT_OPENCL_RING_H

#include "index.h"

/* The bytes that the slots take of the budget. */
size_t jt_cl_ring_size(const jt_plugin_config *shape);

/* From a task of jt_cl_run; false after jt_cl_fail. Closing takes a half open ring too. */
bool jt_cl_ring_open(const jt_plugin_config *shape);
void jt_cl_ring_close(void);
bool jt_cl_ring_rehearse(jt_cl_queue *queue, bool largest);

/* Takes one chunk through the queue, if one is waiting. Called and left with the fleet's lock. */
bool jt_cl_ring_serve(jt_cl_queue *queue);

/* See jt_plugin. */
jt_plugin_job *jt_cl_job_begin(const uint8_t *text, size_t len);
bool jt_cl_job_next(jt_plugin_job *job, jt_window *window);
uint64_t jt_cl_job_end(jt_plugin_job *job, jt_carry *carry);

#endif
