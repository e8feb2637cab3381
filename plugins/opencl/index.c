#include "index.h"

#include "copy.h"

size_t jt_cl_index_size(size_t chunk_bytes, size_t window_bytes)
{
    const jt_cl_tray fullest = {NULL, chunk_bytes, window_bytes, chunk_bytes + JT_POSITIONS_SLACK};
    return jt_cl_tray_size(&fullest);
}

static cl_uint2 bounds_of(const jt_cl_chunk *chunk)
{
    return (cl_uint2){{0, (cl_uint)chunk->bytes}};
}

bool jt_cl_queue_launch_summarize(jt_cl_queue *queue, const jt_cl_chunk *chunk)
{
    return jt_cl_queue_classify(queue, jt_cl_windows(queue, chunk->bytes), bounds_of(chunk),
                                chunk->before);
}

bool jt_cl_queue_launch_emit(jt_cl_queue *queue, const jt_cl_chunk *chunk, jt_cl_state state)
{
    const cl_uint2 bounds = bounds_of(chunk);
    const cl_uint first_state = state;
    return JT_CL_RUN(queue, EMIT, jt_cl_windows(queue, chunk->bytes), JT_CL_ITS(queue, TEXT),
                     JT_CL_ITS(queue, SUMMARIES), JT_CL_VALUE(bounds), JT_CL_VALUE(chunk->before),
                     JT_CL_ITS(queue, OUTPUT), JT_CL_VALUE(first_state));
}

/* For each state at the chunk's start: (count of positions << 2 | state after). */
static uint32_t *summary_of(const jt_cl_queue *queue)
{
    return queue->buffers[JT_CL_ANSWER].host;
}

bool jt_cl_queue_summarize(jt_cl_queue *queue, const jt_cl_chunk *chunk)
{
    /* Drivers stage ordinary memory on one thread. The queues do it on several. */
    const void *from = chunk->text;
    if (!chunk->pinned && !jt_cl.shares_memory)
        from = jt_cl_copy(queue->buffers[JT_CL_STAGING].host, chunk->text, chunk->bytes);

    if (jt_cl_upload(queue->commands, &queue->buffers[JT_CL_TEXT], 0, from, chunk->bytes) &&
        jt_cl_queue_launch_summarize(queue, chunk))
        return jt_cl_download(queue->commands, &queue->buffers[JT_CL_SUMMARIES],
                              jt_cl_windows(queue, chunk->bytes) * sizeof(cl_uint4),
                              summary_of(queue), sizeof(cl_uint4), chunk->bytes);
    clFinish(queue->commands); /* the upload may still be reading the caller's text */
    return false;
}

jt_cl_state jt_cl_queue_state_after(const jt_cl_queue *queue, jt_cl_state state)
{
    return (jt_cl_state)(summary_of(queue)[state] & 3);
}

bool jt_cl_queue_emit(jt_cl_queue *queue, const jt_cl_chunk *chunk, jt_cl_state state,
                      jt_cl_tray *tray)
{
    tray->bytes = chunk->bytes;
    tray->window_bytes = queue->window_bytes;
    tray->count = summary_of(queue)[state] >> 2;
    const bool sound = tray->count <= chunk->bytes &&
                       jt_cl_queue_launch_emit(queue, chunk, state) &&
                       jt_cl_download(queue->commands, &queue->buffers[JT_CL_OUTPUT], 0,
                                      tray->words, jt_cl_tray_size(tray), 0) &&
                       jt_cl_tray_is_sound(tray);
    return sound || jt_cl_fail("the OpenCL device returned an impossible index");
}
