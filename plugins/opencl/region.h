/*
 * Pinning a reused document's tape where it lies. NVIDIA's driver does that for a
 * CL_MEM_USE_HOST_PTR buffer that no command names, and transfers within it then run at the speed
 * of the bus. OpenCL promises nothing of the kind, so it is tried at the start. It has two traps:
 *
 *   - A pin keeps its pages. If the memory is unmapped under it, transfers silently use the old.
 *   - A fork may give the parent new pages too, on kernels before 5.12.
 *
 * So a region is unpinned before its memory is freed, and lapses at a fork.
 */
#ifndef JT_OPENCL_REGION_H
#define JT_OPENCL_REGION_H

#include "device/request.h"
#include "queue.h"

/* From a task of jt_cl_run, before all else here. False only after jt_cl_fail. */
bool jt_cl_try_regions(jt_cl_queue *queue, jt_pinning pinning);

/* See jt_plugin_requests. The memory is whole pages. Neither is for the plugin's own threads. */
jt_pinned_region *jt_cl_pin_region(jt_pinned_region *earlier, void *bytes, size_t size);
bool jt_cl_unpin_region(jt_pinned_region *region);

/* Whether these bytes are pinned, and have been all along. Takes NULL too. */
bool jt_cl_region_covers(const jt_pinned_region *region, const void *bytes, size_t size);

#endif
