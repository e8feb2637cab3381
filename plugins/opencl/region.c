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
#include <stdlib.h>
#include <unistd.h>

#include "os/platform.h"
#include "queue.h"
#include "threads.h"

#define TRIAL_BYTES ((size_t)4 << 20)
#define TRIAL_ROUNDS 3

struct jt_pinned_region {
    uintptr_t first, end;
    size_t fork_count;
    cl_mem memory; /* or NULL */
};

static bool regions_work;

/* Two pins on one page would end together, and the system's pages may be larger than a slab's. */
static jt_pinned_region whole_pages(void *bytes, size_t size)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (jt_pinned_region){jt_round_up((uintptr_t)bytes, page),
                              ((uintptr_t)bytes + size) / page * page, jt_cl_fork_count(), NULL};
}

/* A refusal is no failure of the device. */
static bool pin_task(void *context)
{
    jt_pinned_region *const r = context;
    if (!jt_cl_failure() && r->first < r->end)
        r->memory = clCreateBuffer(jt_cl.context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_WRITE,
                                   r->end - r->first, (void *)r->first, NULL);
    return r->memory;
}

/* A pin that may have stayed would spoil later transfers, so that does fail the device. */
static bool unpin_task(void *context)
{
    const jt_pinned_region *const r = context;
    if (r->memory)
        jt_cl_check(clReleaseMemObject(r->memory), "unpinning memory");
    return true;
}

bool jt_cl_unpin_region(jt_pinned_region *region)
{
    if (!jt_cl_run(JT_CL_SHORT_TASK, unpin_task, region)) {
        jt_cl_keep_for_ever(region);
        return false;
    }
    free(region);
    return true;
}

/* After a hang the answer is a region all the same, so that its memory is never freed. */
jt_pinned_region *jt_cl_pin_region(jt_pinned_region *earlier, void *bytes, size_t size)
{
    if (earlier && (earlier->fork_count == jt_cl_fork_count() ||
                    !jt_cl_run(JT_CL_SHORT_TASK, unpin_task, earlier)))
        return earlier;
    free(earlier);
    jt_pinned_region *const region = regions_work ? malloc(sizeof *region) : NULL;
    if (!region)
        return NULL;
    *region = whole_pages(bytes, size);
    if (jt_cl_run(JT_CL_SHORT_TASK, pin_task, region) || jt_cl_has_hung())
        return region;
    free(region);
    return NULL;
}

bool jt_cl_region_covers(const jt_pinned_region *region, const void *bytes, size_t size)
{
    return region && region->fork_count == jt_cl_fork_count() &&
           (uintptr_t)bytes >= region->first && (uintptr_t)bytes + size <= region->end;
}

/* ---- Whether pinning in place is faster ------------------------------------------------------ */

static uint64_t upload_ns(jt_cl_queue *queue, const void *from)
{
    const jt_cl_buffer *const text = &queue->buffers[JT_CL_TEXT];
    uint64_t least = UINT64_MAX;
    for (size_t round = 0; round < TRIAL_ROUNDS; round++) {
        const uint64_t began = jt_clock_ns();
        if (jt_cl_upload(queue->commands, text, 0, from, TRIAL_BYTES))
            jt_cl_download(queue->commands, text, 0, queue->buffers[JT_CL_ANSWER].host, 1, 0);
        least = jt_min(least, jt_clock_ns() - began);
    }
    return least;
}

bool jt_cl_try_regions(jt_cl_queue *queue, jt_pinning pinning)
{
    regions_work = pinning == JT_PIN_ALWAYS;
    if (pinning != JT_PIN_IF_FASTER || jt_cl.shares_memory || queue->chunk_bytes < TRIAL_BYTES)
        return true;
    void *const memory = aligned_alloc(TRIAL_BYTES, TRIAL_BYTES);
    if (!memory)
        return true;
    jt_pinned_region trial = whole_pages(memset(memory, ' ', TRIAL_BYTES), TRIAL_BYTES);
    const uint64_t ordinary_ns = upload_ns(queue, memory);
    regions_work = pin_task(&trial) && upload_ns(queue, memory) < ordinary_ns / 3 * 2;
    unpin_task(&trial);
    free(memory);
    return !jt_cl_failure();
}
