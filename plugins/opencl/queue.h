/*
 * A queue takes one chunk at a time through the device, in two steps that each wait for their
 * result. It has its own command queue and buffers, so the steps of several queues overlap.
 * All of this calls OpenCL, and a false comes after jt_cl_fail.
 */
#ifndef JT_OPENCL_QUEUE_H
#define JT_OPENCL_QUEUE_H

#include "device.h"
#include "tray.h"

/* Where a text stands between two blocks. As in index.cl. */
typedef enum jt_cl_state {
    JT_CL_OUTSIDE,
    JT_CL_IN_STRING,
    JT_CL_BACKSLASH_FOUND,
    JT_CL_ESCAPED
} jt_cl_state;

typedef struct jt_cl_chunk {
    const uint8_t *text;
    size_t bytes;    /* a multiple of JT_BLOCK_BYTES */
    uint64_t before; /* the eight bytes before it, or 0 */
    bool pinned;
} jt_cl_chunk;

typedef struct jt_cl_queue {
    cl_command_queue commands;
    cl_kernel summarize, scan, emit;
    jt_cl_buffer text, summaries, index; /* on the device */
    jt_cl_buffer staging;                /* pinned: a chunk on its way up, then its summary */
    size_t window_bytes;
    size_t chunk_bytes;
} jt_cl_queue;

/* The program that queues run, or NULL. */
cl_program jt_cl_queue_program(void);

/* The bytes that a chunk's index may take, and that a queue takes of the budget. */
size_t jt_cl_index_size(size_t chunk_bytes, size_t window_bytes);
size_t jt_cl_queue_size(size_t chunk_bytes, size_t window_bytes);

/* The largest window, up to `wanted`, that the device runs the program's kernels with; or 0. */
size_t jt_cl_largest_window(cl_program program, size_t wanted);

/* Closing takes a queue that is zeroed or half open too. Both from a task of jt_cl_run. */
bool jt_cl_queue_open(jt_cl_queue *queue, cl_program program, size_t chunk_bytes,
                      size_t window_bytes);
void jt_cl_queue_close(jt_cl_queue *queue);

/* Step 1, which needs nothing from the chunks before. The text is not read after it. */
bool jt_cl_queue_summarize(jt_cl_queue *queue, const jt_cl_chunk *chunk);

/* Between the steps, and from any thread: the state at the chunk's end, by that at its start. */
jt_cl_state jt_cl_queue_state_after(const jt_cl_queue *queue, jt_cl_state state);

/* Step 2: fills and checks a tray, whose `words` is pinned memory of jt_cl_index_size. */
bool jt_cl_queue_emit(jt_cl_queue *queue, const jt_cl_chunk *chunk, jt_cl_state state,
                      jt_cl_tray *tray);

/* The kernels of each step alone, on the text that the queue holds. They are only enqueued. */
bool jt_cl_queue_launch_summarize(jt_cl_queue *queue, const jt_cl_chunk *chunk);
bool jt_cl_queue_launch_emit(jt_cl_queue *queue, const jt_cl_chunk *chunk, jt_cl_state state);

#endif
