/* A queue's buffers and kernels, and the first steps that the index and the tape share. */
#include "queue.h"
#include "number/binary.h"

#include <stdio.h>

#include "base/assert.h"
#include "threads.h"

#define MARKS_BYTES 32 /* of a block, as in tokens.cl */

/*
 * A chunk of one-digit numbers has four bytes of tape for each of text, and so has the list of its
 * tokens. The fifth is for records; a chunk that needs more is declined.
 */
#define OUTPUT_PER_BYTE 5

extern const char jt_cl_source_common[], jt_cl_source_classify[], jt_cl_source_header[],
    jt_cl_source_tokens[], jt_cl_source_scalars[], jt_cl_source_words[];

static const char *const kernel_names[JT_CL_KERNELS] = {
    [JT_CL_SUMMARIZE] = "summarize",
    [JT_CL_SCAN] = "scan",
    [JT_CL_EMIT] = "emit",
    [JT_CL_MARK] = "mark",
    [JT_CL_SCAN_ROWS] = "scan_rows",
    [JT_CL_LIST_TOKENS] = "list_tokens",
    [JT_CL_PLACE_SLOTS] = "place_slots",
    [JT_CL_WRITE_WORDS] = "write_words",
    [JT_CL_UNESCAPE] = "unescape",
    [JT_CL_RELOCATE] = "relocate",
};

cl_program jt_cl_queue_program(void)
{
    const char *sources[] = {jt_cl_source_common, jt_cl_source_classify, jt_cl_source_header,
                             jt_cl_source_tokens, jt_cl_source_scalars,  jt_cl_source_words};
    char options[40];
    snprintf(options, sizeof options, "-DLEAST_POWER=%d", JT_POWER_MIN);
    return jt_cl_build(sources, JT_COUNT_OF(sources), options);
}

size_t jt_cl_largest_window(cl_program program, size_t wanted)
{
    return jt_cl_largest_group(program, wanted / JT_BLOCK_BYTES) * JT_BLOCK_BYTES;
}

typedef struct sizes {
    size_t of[JT_CL_BUFFERS];
} sizes;

static sizes sizes_for(size_t chunk_bytes, size_t window_bytes)
{
    const size_t bytes = jt_round_up(JT_CL_ALIGNMENT + chunk_bytes, window_bytes);
    const size_t columns = bytes / window_bytes + 1;
    /* In valid text, all slots but those of open brackets take two bytes or more. */
    const size_t slots = chunk_bytes / 2 + JT_CL_LANES;
    const size_t output = OUTPUT_PER_BYTE * bytes;
    jt_assert(output >= 8 * slots);
    return (sizes){{
        [JT_CL_TEXT] = bytes + 2 * sizeof(cl_ulong),
        [JT_CL_SUMMARIES] = columns * sizeof(cl_uint4),
        [JT_CL_OUTPUT] = output,
        [JT_CL_BLOCKS] = bytes / JT_BLOCK_BYTES * MARKS_BYTES,
        [JT_CL_TABLE] = JT_CL_ROWS * columns * sizeof(cl_uint),
        [JT_CL_DRAFTS] = slots * sizeof(cl_uint),
        [JT_CL_CLOSERS] = slots * sizeof(cl_uint),
        [JT_CL_ESCAPED_STRINGS] = output / sizeof(cl_ulong) / 3 * sizeof(cl_uint),
        [JT_CL_POWERS] = sizeof jt_powers_of_ten,
        [JT_CL_HEADER] = sizeof(jt_cl_header),
        [JT_CL_STAGING] = JT_CL_ALIGNMENT + chunk_bytes,
        [JT_CL_ANSWER] = sizeof(jt_cl_header),
    }};
}

uint64_t jt_cl_queue_size(size_t chunk_bytes, size_t window_bytes)
{
    const sizes size = sizes_for(chunk_bytes, window_bytes);
    uint64_t sum = 0;
    for (size_t i = 0; i < JT_CL_BUFFERS; i++) {
        if (size.of[i] > jt_cl.max_buffer)
            return UINT64_MAX;
        sum += size.of[i];
    }
    return sum;
}

bool jt_cl_queue_open(jt_cl_queue *queue, cl_program program, size_t chunk_bytes,
                      size_t window_bytes)
{
    *queue = (jt_cl_queue){.window_bytes = window_bytes, .chunk_bytes = chunk_bytes};
    const sizes size = sizes_for(chunk_bytes, window_bytes);
    for (size_t i = 0; i < JT_CL_BUFFERS; i++) {
        if (!jt_cl_buffer_new(&queue->buffers[i], size.of[i], i >= JT_CL_STAGING))
            return false;
    }
    for (size_t i = 0; i < JT_CL_KERNELS; i++) {
        if (!jt_cl_kernel_new(&queue->kernels[i], program, kernel_names[i]))
            return false;
    }
    cl_int status;
    queue->commands = clCreateCommandQueue(jt_cl.context, jt_cl.id, 0, &status);
    return jt_cl_check(status, "creating a queue") &&
           jt_cl_upload(queue->commands, &queue->buffers[JT_CL_POWERS], 0, jt_powers_of_ten,
                        sizeof jt_powers_of_ten);
}

void jt_cl_queue_close(jt_cl_queue *queue)
{
    if (queue->commands) {
        clFinish(queue->commands);
        clReleaseCommandQueue(queue->commands);
    }
    for (size_t i = 0; i < JT_CL_KERNELS; i++) {
        if (queue->kernels[i])
            clReleaseKernel(queue->kernels[i]);
    }
    for (size_t i = 0; i < JT_CL_BUFFERS; i++)
        jt_cl_buffer_free(&queue->buffers[i]);
    *queue = (jt_cl_queue){0};
}

/* Drivers stage ordinary memory on one thread. jt_cl_copy does it on several. */
bool jt_cl_queue_upload(jt_cl_queue *queue, const jt_cl_source *source, size_t offset, size_t begin,
                        size_t len)
{
    const uint8_t *const range = source->text + begin;
    uint8_t *const staged = (uint8_t *)queue->buffers[JT_CL_STAGING].host + offset;
    return (source->pinned || jt_cl_copy(staged, range, len, JT_CL_STAGING_PIECE)) &&
           jt_cl_upload(queue->commands, &queue->buffers[JT_CL_TEXT], offset,
                        source->pinned ? range : staged, len);
}

bool jt_cl_queue_classify(jt_cl_queue *queue, cl_uint windows, cl_uint2 bounds)
{
    return JT_CL_RUN(queue, SUMMARIZE, windows, JT_CL_BUFFER(queue, TEXT),
                     JT_CL_BUFFER(queue, SUMMARIES), JT_CL_VALUE(bounds)) &&
           JT_CL_RUN(queue, SCAN, 1, JT_CL_BUFFER(queue, SUMMARIES), JT_CL_VALUE(windows));
}
