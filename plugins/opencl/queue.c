#include "queue.h"

#define SUMMARY_BYTES sizeof(cl_uint4)

extern const char jt_cl_source_index[];

static const char *const kernel_names[] = {"summarize", "scan", "emit"};

cl_program jt_cl_queue_program(void)
{
    const char *source = jt_cl_source_index;
    return jt_cl_build(&source, 1, NULL);
}

size_t jt_cl_index_size(size_t chunk_bytes, size_t window_bytes)
{
    const jt_cl_tray fullest = {NULL, chunk_bytes, window_bytes, chunk_bytes + JT_POSITIONS_SLACK};
    return jt_cl_tray_size(&fullest);
}

static size_t summaries_size(size_t chunk_bytes, size_t window_bytes)
{
    return (chunk_bytes / window_bytes + 1) * SUMMARY_BYTES;
}

size_t jt_cl_queue_size(size_t chunk_bytes, size_t window_bytes)
{
    return 2 * chunk_bytes + SUMMARY_BYTES + summaries_size(chunk_bytes, window_bytes) +
           jt_cl_index_size(chunk_bytes, window_bytes);
}

size_t jt_cl_largest_window(cl_program program, size_t wanted)
{
    return jt_cl_largest_group(program, wanted / JT_BLOCK_BYTES) * JT_BLOCK_BYTES;
}

static bool set_argument(cl_kernel kernel, cl_uint number, const void *value, size_t size)
{
    return jt_cl_check(clSetKernelArg(kernel, number, size, value), "taking a kernel's arguments");
}

static bool set_buffer(cl_kernel kernel, cl_uint number, const jt_cl_buffer *buffer)
{
    return set_argument(kernel, number, &buffer->memory, sizeof(cl_mem));
}

bool jt_cl_queue_open(jt_cl_queue *queue, cl_program program, size_t chunk_bytes,
                      size_t window_bytes)
{
    *queue = (jt_cl_queue){.window_bytes = window_bytes, .chunk_bytes = chunk_bytes};
    if (!jt_cl_buffer_new(&queue->text, chunk_bytes, false) ||
        !jt_cl_buffer_new(&queue->summaries, summaries_size(chunk_bytes, window_bytes), false) ||
        !jt_cl_buffer_new(&queue->index, jt_cl_index_size(chunk_bytes, window_bytes), false) ||
        !jt_cl_buffer_new(&queue->staging, chunk_bytes + SUMMARY_BYTES, true))
        return jt_cl_fail("the OpenCL device is out of memory");

    cl_int status;
    queue->commands = clCreateCommandQueue(jt_cl.context, jt_cl.id, 0, &status);
    return jt_cl_check(status, "creating a queue") &&
           jt_cl_kernel_new(&queue->summarize, program, kernel_names[0]) &&
           jt_cl_kernel_new(&queue->scan, program, kernel_names[1]) &&
           jt_cl_kernel_new(&queue->emit, program, kernel_names[2]) &&
           set_buffer(queue->summarize, 0, &queue->text) &&
           set_buffer(queue->summarize, 1, &queue->summaries) &&
           set_buffer(queue->scan, 0, &queue->summaries) &&
           set_buffer(queue->emit, 0, &queue->text) &&
           set_buffer(queue->emit, 1, &queue->summaries) &&
           set_buffer(queue->emit, 4, &queue->index);
}

void jt_cl_queue_close(jt_cl_queue *queue)
{
    const cl_kernel kernels[] = {queue->summarize, queue->scan, queue->emit};
    for (size_t i = 0; i < JT_COUNT_OF(kernel_names); i++) {
        if (kernels[i])
            clReleaseKernel(kernels[i]);
    }
    if (queue->commands)
        clReleaseCommandQueue(queue->commands);
    jt_cl_buffer_free(&queue->text);
    jt_cl_buffer_free(&queue->summaries);
    jt_cl_buffer_free(&queue->index);
    jt_cl_buffer_free(&queue->staging);
    *queue = (jt_cl_queue){0};
}

static cl_uint windows_of(const jt_cl_queue *queue, const jt_cl_chunk *chunk)
{
    return (cl_uint)(jt_round_up(chunk->bytes, queue->window_bytes) / queue->window_bytes);
}

static bool launch(jt_cl_queue *queue, cl_kernel kernel, size_t groups)
{
    const size_t group = queue->window_bytes / JT_BLOCK_BYTES;
    const size_t items = groups * group;
    return jt_cl_check(
        clEnqueueNDRangeKernel(queue->commands, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
        "launching a kernel");
}

static bool launch_over(jt_cl_queue *queue, cl_kernel kernel, const jt_cl_chunk *chunk)
{
    const cl_uint blocks = (cl_uint)(chunk->bytes / JT_BLOCK_BYTES);
    return set_argument(kernel, 2, &blocks, sizeof blocks) &&
           set_argument(kernel, 3, &chunk->before, sizeof chunk->before) &&
           launch(queue, kernel, windows_of(queue, chunk));
}

bool jt_cl_queue_launch_summarize(jt_cl_queue *queue, const jt_cl_chunk *chunk)
{
    const cl_uint windows = windows_of(queue, chunk);
    return launch_over(queue, queue->summarize, chunk) &&
           set_argument(queue->scan, 1, &windows, sizeof windows) && launch(queue, queue->scan, 1);
}

bool jt_cl_queue_launch_emit(jt_cl_queue *queue, const jt_cl_chunk *chunk, jt_cl_state state)
{
    const cl_uint value = state;
    return set_argument(queue->emit, 5, &value, sizeof value) &&
           launch_over(queue, queue->emit, chunk);
}

/* A blocking read would keep all other queues out of NVIDIA's driver, and halve the rate. */
static bool download(jt_cl_queue *queue, const jt_cl_buffer *from, size_t offset, void *to,
                     size_t size)
{
    cl_event done;
    cl_int status = clEnqueueReadBuffer(queue->commands, from->memory, CL_FALSE, offset, size, to,
                                        0, NULL, &done);
    if (status == CL_SUCCESS) {
        status = clWaitForEvents(1, &done);
        clReleaseEvent(done);
    }
    return jt_cl_check(status, "downloading");
}

/* For each state at the chunk's start: (count of positions << 2 | state after). */
static uint32_t *summary_of(const jt_cl_queue *queue)
{
    return (uint32_t *)queue->staging.host + queue->chunk_bytes / sizeof(uint32_t);
}

bool jt_cl_queue_summarize(jt_cl_queue *queue, const jt_cl_chunk *chunk)
{
    /* Drivers stage ordinary memory on one thread. The queues do it on several. */
    const void *from = chunk->text;
    if (!chunk->pinned && !jt_cl.shares_memory)
        from = memcpy(queue->staging.host, chunk->text, chunk->bytes);

    if (jt_cl_check(clEnqueueWriteBuffer(queue->commands, queue->text.memory, CL_FALSE, 0,
                                         chunk->bytes, from, 0, NULL, NULL),
                    "uploading") &&
        jt_cl_queue_launch_summarize(queue, chunk) &&
        download(queue, &queue->summaries, windows_of(queue, chunk) * SUMMARY_BYTES,
                 summary_of(queue), SUMMARY_BYTES))
        return true;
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
                       download(queue, &queue->index, 0, tray->words, jt_cl_tray_size(tray)) &&
                       jt_cl_tray_is_sound(tray);
    return sound || jt_cl_fail("the OpenCL device returned an impossible index");
}
