/*
 * A queue takes one chunk at a time through the device, to its index or to its tape. It has its own
 * thread, command queue, kernels and buffers, so the work of several overlaps. A chunk is a range
 * of the core's, as the device holds it. A false comes after jt_cl_fail.
 */
#ifndef JT_OPENCL_QUEUE_H
#define JT_OPENCL_QUEUE_H

#include "device.h"
#include "device/request.h"
#include "header.cl"

/* ---- queue.c --------------------------------------------------------------------------------- */

/* A range starts up to this far into its buffer, so that it is aligned there as in the text. */
#define JT_CL_ALIGNMENT 256

typedef enum jt_cl_kernel_id {
    JT_CL_SUMMARIZE,
    JT_CL_SCAN,
    JT_CL_EMIT,
    JT_CL_MARK,
    JT_CL_SCAN_ROWS,
    JT_CL_LIST_TOKENS,
    JT_CL_PLACE_SLOTS,
    JT_CL_WRITE_WORDS,
    JT_CL_UNESCAPE,
    JT_CL_RELOCATE,
    JT_CL_KERNELS
} jt_cl_kernel_id;

/* Named as the kernels' arguments are. */
typedef enum jt_cl_buffer_id {
    JT_CL_TEXT,
    JT_CL_SUMMARIES,
    JT_CL_OUTPUT, /* the index; or the tokens, and then the tape in their place */
    JT_CL_BLOCKS,
    JT_CL_TABLE,
    JT_CL_DRAFTS,
    JT_CL_CLOSERS,
    JT_CL_ESCAPED_STRINGS,
    JT_CL_POWERS,
    JT_CL_HEADER,
    JT_CL_STAGING, /* pinned: text on its way up, or tape or index on its way down */
    JT_CL_ANSWER,  /* pinned: the chunk's summary, or its header */
    JT_CL_BUFFERS
} jt_cl_buffer_id;

typedef struct jt_cl_queue {
    cl_command_queue commands;
    cl_kernel kernels[JT_CL_KERNELS];
    jt_cl_buffer buffers[JT_CL_BUFFERS];
    size_t window_bytes;
    size_t chunk_bytes;
} jt_cl_queue;

/* The program that queues run, or NULL. */
cl_program jt_cl_queue_program(void);

/* The largest window, up to `wanted`, that the device runs the program's kernels with; or 0. */
size_t jt_cl_largest_window(cl_program program, size_t wanted);

/* The bytes that a queue takes of the budget; more than any budget if a buffer is too large. */
uint64_t jt_cl_queue_size(size_t chunk_bytes, size_t window_bytes);

/*
 * Both from a task of jt_cl_run. Want of memory alone does not fail the device. Closing takes a
 * queue that is zeroed or half open too.
 */
bool jt_cl_queue_open(jt_cl_queue *queue, cl_program program, size_t chunk_bytes,
                      size_t window_bytes);
void jt_cl_queue_close(jt_cl_queue *queue);

static inline cl_uint jt_cl_windows(const jt_cl_queue *queue, size_t bytes)
{
    return (cl_uint)((bytes + queue->window_bytes - 1) / queue->window_bytes);
}

/* One of the queue's buffers as an argument, and a launch of one of its kernels. */
#define JT_CL_BUFFER(queue, id) jt_cl_pass(&(queue)->buffers[JT_CL_##id])
#define JT_CL_RUN(queue, id, groups, ...)                                                          \
    JT_CL_LAUNCH((queue)->commands, (queue)->kernels[JT_CL_##id], groups,                          \
                 (queue)->window_bytes / JT_BLOCK_BYTES, __VA_ARGS__)

typedef struct jt_cl_source {
    const uint8_t *text;
    bool pinned; /* all of it, as a caller's buffer */
} jt_cl_source;

/* Enqueues the upload of `len` bytes from `begin` on, to `offset` in JT_CL_TEXT. */
bool jt_cl_queue_upload(jt_cl_queue *queue, const jt_cl_source *source, size_t offset, size_t begin,
                        size_t len);

/* Enqueues `summarize` and `scan`, for the bytes of JT_CL_TEXT within `bounds`. */
bool jt_cl_queue_classify(jt_cl_queue *queue, cl_uint windows, cl_uint2 bounds);

/* ---- index.c --------------------------------------------------------------------------------- */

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

/* ---- tape.c ---------------------------------------------------------------------------------- */

/* Step 1 writes the tape on the device, and outlines it. The text is not read after it. */
jt_request_result jt_cl_queue_outline(jt_cl_queue *queue, const jt_cl_source *source,
                                      jt_request *request);

/* Step 2 brings it to request->tape. Only a hung device may write there later, if it is pinned. */
bool jt_cl_queue_deliver(jt_cl_queue *queue, const jt_request *request);

/* Runs each kernel on a tiny text; if `largest`, with as many groups as any range takes. */
bool jt_cl_queue_warm_up_tape(jt_cl_queue *queue, bool largest);

/* ---- region.c -------------------------------------------------------------------------------- */

/* Finds out whether pinning in place is faster. From a task of jt_cl_run, before the first pin. */
bool jt_cl_try_regions(jt_cl_queue *queue, jt_pinning pinning);

/* See jt_plugin_requests. The memory is whole pages. Neither is for the plugin's own threads. */
jt_pinned_region *jt_cl_pin_region(jt_pinned_region *earlier, void *bytes, size_t size);
bool jt_cl_unpin_region(jt_pinned_region *region);

/* Whether these bytes are pinned, and have been all along. Takes NULL too. */
bool jt_cl_region_covers(const jt_pinned_region *region, const void *bytes, size_t size);

/* ---- start.c --------------------------------------------------------------------------------- */

/* The sizes that were chosen for the queues. Constant after the start. */
extern jt_plugin_config jt_cl_config;

/*
 * Takes at most half of the budget, and of the device's memory. Runs `serve`, which never returns,
 * on a new thread for each jt_cl_queue. From a task of jt_cl_run; false after jt_cl_fail.
 */
bool jt_cl_open_queues(const jt_plugin_config *asked, void *(*serve)(void *queue));

/* ---- requests.c ------------------------------------------------------------------------------ */

extern const struct jt_plugin_requests jt_cl_requests;

/* The thread of a jt_cl_queue. */
void *jt_cl_serve_requests(void *queue);

#endif
