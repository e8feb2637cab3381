/* A range's way through a queue to its index: stage 1 alone. */
#include "queue.h"
#include "results.h"

static bool launch_on(jt_cl_queue *queue, cl_uint windows, size_t bytes)
{
    const cl_uint2 bounds = {{0, (cl_uint)bytes}};
    return jt_cl_queue_classify(queue, windows, bounds) &&
           JT_CL_RUN(queue, EMIT, windows, JT_CL_BUFFER(queue, TEXT),
                     JT_CL_BUFFER(queue, SUMMARIES), JT_CL_VALUE(bounds),
                     JT_CL_BUFFER(queue, OUTPUT));
}

bool jt_cl_queue_launch_index(jt_cl_queue *queue, size_t bytes)
{
    return launch_on(queue, jt_cl_windows(queue, bytes), bytes);
}

static jt_request_result refuse_index(void)
{
    jt_cl_fail("the OpenCL device returned an impossible index");
    return JT_RESULT_LOST;
}

jt_request_result jt_cl_queue_index(jt_cl_queue *queue, const jt_cl_source *source,
                                    jt_request *request)
{
    const size_t bytes = request->index_bytes, windows = jt_cl_windows(queue, bytes);
    if (!jt_cl_queue_upload(queue, source, 0, request->begin, bytes) ||
        !jt_cl_queue_launch_index(queue, bytes))
        return JT_RESULT_LOST;

    /* From outside a string: (count of positions << 2 | state after), as in classify.cl. */
    uint32_t *const outcome = queue->buffers[JT_CL_ANSWER].host;
    if (!jt_cl_download(queue->commands, &queue->buffers[JT_CL_SUMMARIES],
                        windows * sizeof(cl_uint4), outcome, sizeof(cl_uint4), bytes))
        return JT_RESULT_LOST;
    const size_t count = *outcome >> 2,
                 size = windows * sizeof(uint32_t) + count * sizeof(uint16_t);
    const jt_cl_buffer *const staging = &queue->buffers[JT_CL_STAGING];
    if (count > bytes)
        return refuse_index();
    if (size > staging->size)
        return JT_RESULT_DECLINED;

    if (!jt_cl_download(queue->commands, &queue->buffers[JT_CL_OUTPUT], 0, staging->host, size, 0))
        return JT_RESULT_LOST;
    request->index = (jt_index_buffer){.ends = staging->host,
                                       .begin = request->begin,
                                       .bytes = bytes,
                                       .window_bytes = queue->window_bytes,
                                       .state = (jt_string_state)(*outcome & 3)};
    const jt_request_result result = jt_cl_check_index(&request->index, count);
    return result == JT_RESULT_LOST ? refuse_index() : result;
}

bool jt_cl_queue_warm_up_index(jt_cl_queue *queue, bool largest)
{
    return launch_on(queue, largest ? jt_cl_windows(queue, queue->chunk_bytes) : 1,
                     JT_BLOCK_BYTES) &&
           jt_cl_download(queue->commands, &queue->buffers[JT_CL_OUTPUT], 0,
                          queue->buffers[JT_CL_ANSWER].host, sizeof(uint32_t), 0);
}
