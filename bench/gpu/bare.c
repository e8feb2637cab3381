/* What bounds the plugin: the bus alone, and the kernels alone. */
#include <stdlib.h>

#include "gpu_bench.h"
#include "plugins/opencl/device.h"
#include "plugins/opencl/queue.h"

#define CHUNK_BYTES ((size_t)32 << 20)

static jt_cl_queue queue;

static void need(bool ok)
{
    if (!ok)
        bench_fail("%s", jt_cl_failure());
}

void bare_open(void)
{
    static jt_cl_listing listing;
    jt_cl_list_devices(&listing);
    need(jt_cl_open(listing.ids[0], JT_GPU_DEFAULT_BUDGET));
    cl_program program = jt_cl_queue_program();
    need(program);
    const size_t window_bytes = jt_cl_largest_window(program, CHUNK_BYTES);
    need((window_bytes && jt_cl_queue_open(&queue, program, CHUNK_BYTES, window_bytes)) ||
         jt_cl_fail("the device is out of memory"));
    clReleaseProgram(program);
}

static void upload(void *from)
{
    need(jt_cl_check(clEnqueueWriteBuffer(queue.commands, queue.buffers[JT_CL_TEXT].memory,
                                          CL_FALSE, 0, CHUNK_BYTES, from, 0, NULL, NULL),
                     "uploading") &&
         jt_cl_check(clFinish(queue.commands), "uploading"));
}

static void download(void *to)
{
    need(jt_cl_check(clEnqueueReadBuffer(queue.commands, queue.buffers[JT_CL_TEXT].memory, CL_TRUE,
                                         0, CHUNK_BYTES, to, 0, NULL, NULL),
                     "downloading"));
}

void bare_compare_bus(bench *b)
{
    const corpus_text ordinary = corpus_generate("dense", CORPUS_MINIFIED, CHUNK_BYTES, 1);
    void *const pinned = memcpy(queue.buffers[JT_CL_STAGING].host, ordinary.data, CHUNK_BYTES);
    bench_contender list[] = {
        {.name = "jtape up, pinned", .run = upload, .context = pinned},
        {.name = "jtape down, pinned", .run = download, .context = pinned},
        {.name = "jtape up, ordinary", .run = upload, .context = ordinary.data},
    };
    bench_compare(b, "bus", "32 MiB", CHUNK_BYTES, list, BENCH_COUNT(list));
    free(ordinary.data);
}

static struct {
    const corpus_text *text;
    double seconds;
} kernels;

/* Each chunk is uploaded off the clock. What is timed runs from the first launch to the end. */
static void run_kernels(void *unused)
{
    (void)unused;
    const size_t len = kernels.text->len / JT_BLOCK_BYTES * JT_BLOCK_BYTES;
    const jt_cl_source source = {(const uint8_t *)kernels.text->data, false};
    kernels.seconds = 0;
    for (size_t at = 0; at < len; at += CHUNK_BYTES) {
        const size_t bytes = jt_min(CHUNK_BYTES, len - at);
        need(jt_cl_queue_upload(&queue, &source, 0, at, bytes) &&
             jt_cl_check(clFinish(queue.commands), "uploading"));
        const double start = bench_now();
        need(jt_cl_queue_launch_index(&queue, bytes) &&
             jt_cl_check(clFinish(queue.commands), "running the kernels"));
        kernels.seconds += bench_now() - start;
    }
}

static double kernel_seconds(void *unused)
{
    (void)unused;
    return kernels.seconds;
}

bench_contender bare_kernels(const corpus_text *text)
{
    kernels.text = text;
    return (bench_contender){
        .name = "jtape device only", .run = run_kernels, .own_clock = kernel_seconds};
}
