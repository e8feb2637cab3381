/*
 * Stage 1 as a service. Each job's text is cut into chunks; a few queues, each on its own thread,
 * take them through the device; and their indexes wait in a ring of pinned slots for stage 2. All
 * jobs share the queues and the slots, so the memory is the same for any size and number of texts.
 */
#ifndef JT_OPENCL_RING_H
#define JT_OPENCL_RING_H

#include "offload/plugin.h"

/* Takes at most half of the budget. From a task of jt_cl_run; false after jt_cl_fail. */
bool jt_cl_ring_open(const jt_plugin_config *config);

/* See jt_plugin. */
jt_plugin_job *jt_cl_job_begin(const uint8_t *text, size_t len);
bool jt_cl_job_next(jt_plugin_job *job, jt_window *window);
uint64_t jt_cl_job_end(jt_plugin_job *job, jt_carry *carry);

#endif
