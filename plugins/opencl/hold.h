/*
 * Pinning ordinary memory where it lies. NVIDIA's driver does that for a CL_MEM_USE_HOST_PTR buffer
 * that no command names, and transfers within it then run at the speed of the bus. OpenCL promises
 * nothing of the kind, so it is tried at the start. It has three traps:
 *
 *   - A pin keeps its pages. If the memory is unmapped under it, transfers silently use the old.
 *   - A fork may give the parent new pages too, on kernels before 5.12.
 *   - Pins are not counted, so two on one page end together.
 *
 * So a hold is the sole right to pin the whole pages of some memory, and lapses at a fork.
 */
#ifndef JT_OPENCL_HOLD_H
#define JT_OPENCL_HOLD_H

#include "device/tape_plugin.h"
#include "queue.h"

/* From a task of jt_cl_run, before all else here. False only after jt_cl_fail. */
bool jt_cl_try_holds(jt_cl_queue *queue, jt_pinning pinning);

/* With nothing pinned yet. NULL if it is not `wanted`, overlaps another, or pins do not work. */
jt_plugin_hold *jt_cl_hold_text(const uint8_t *text, size_t len, bool wanted);

/*
 * Pins the whole pages of a range of the text, and enqueues their upload to where the range would
 * start at `offset`. Returns those bytes of the range: none, if it is better copied. Calls OpenCL.
 */
jt_range jt_cl_hold_upload(jt_plugin_hold *hold, jt_cl_queue *queue, size_t offset,
                           const uint8_t *range, size_t len);

/* See jt_plugin_tape. Letting go takes NULL too. Neither is for the plugin's own threads. */
jt_plugin_hold *jt_cl_hold(jt_plugin_hold *earlier, void *bytes, size_t size);
void jt_cl_let_go(jt_plugin_hold *hold);

/* For a hold from jt_cl_hold, or NULL: whether these bytes are pinned, and have been all along. */
bool jt_cl_hold_covers(const jt_plugin_hold *hold, const void *bytes, size_t size);

#endif
