/* A chunk's way through a queue to its index, in two steps that each wait for their result. */
#ifndef JT_OPENCL_INDEX_H
#define JT_OPENCL_INDEX_H

#include "queue.h"
#include "tray.h"

/* Where a text stands between two blocks. As in classify.cl. */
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

/* The bytes that a chunk's index may take. */
size_t jt_cl_index_size(size_t chunk_bytes, size_t window_bytes);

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
