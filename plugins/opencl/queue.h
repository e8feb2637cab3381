/*
 * A queue takes one chunk at a time through the device, to its index (index.h) or to its tape
 * (tape.h). It has its own command queue, kernels and buffers, so the work of several overlaps.
 * All of this calls OpenCL, and a false comes after jt_cl_fail.
 */
#ifndef JT_OPENCL_QUEUE_H
#define JT_OPENCL_QUEUE_H

#include "commands.h"
#include "header.cl"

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
#define JT_CL_ITS(queue, id) jt_cl_pass(&(queue)->buffers[JT_CL_##id])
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

/* Enqueues the kernels of classify.cl, for the bytes of JT_CL_TEXT within `bounds`. */
bool jt_cl_queue_classify(jt_cl_queue *queue, cl_uint windows, cl_uint2 bounds);

#endif
