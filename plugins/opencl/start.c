/*
 * Starting the queues, as large as the budget allows. They serve the requests of all texts, so the
 * plugin's memory is the same for any size and number of those.
 */
#include "queue.h"
#include "threads.h"

#ifdef JT_TINY
#define WINDOW_BYTES 128
#define CHUNK_BYTES 512
#else
#define WINDOW_BYTES 16384
#define CHUNK_BYTES MOST_CHUNK_BYTES
#endif

/*
 * One uploads, one computes and one downloads. A chunk costs the CPU the same calls of the driver
 * whatever its size, so memory is better spent on larger chunks than on more queues.
 */
#define QUEUES 3
#define MOST_QUEUES 16

/* The core's start-up test must fit in a chunk, and a place in a chunk in a draft's 26 bits. */
#define LEAST_CHUNK_BYTES 512
#define MOST_CHUNK_BYTES ((size_t)40 << 20)

jt_plugin_config jt_cl_config;

static jt_cl_queue queues[MOST_QUEUES];

static void close_queues(void)
{
    for (size_t i = 0; i < JT_COUNT_OF(queues); i++)
        jt_cl_queue_close(&queues[i]);
}

/* False, with none left open, if the memory is not to be had or the device has failed. */
static bool try_config(cl_program program, const jt_plugin_config *config)
{
    const uint64_t share = jt_min(jt_cl.budget, jt_cl.memory) / 2;
    if (jt_cl_queue_size(config->chunk_bytes, config->window_bytes) > share / config->queues)
        return false;
    for (size_t i = 0; i < config->queues; i++) {
        if (jt_cl_failure() ||
            !jt_cl_queue_open(&queues[i], program, config->chunk_bytes, config->window_bytes)) {
            close_queues();
            return false;
        }
    }
    return true;
}

/* About three quarters, in whole windows. A single window is halved. */
static size_t next_smaller(size_t chunk_bytes, size_t window_bytes)
{
    const size_t windows = chunk_bytes / window_bytes;
    return windows > 1 ? windows * 3 / 4 * window_bytes : window_bytes / 2;
}

/* Shrinks the chunks until all fits. Other programs may have taken much of the device's memory. */
static bool fit_config(cl_program program, const jt_plugin_config *asked, jt_plugin_config *config)
{
    const size_t window_bytes =
        jt_cl_largest_window(program, asked->window_bytes ? asked->window_bytes : WINDOW_BYTES);
    const size_t wanted = asked->chunk_bytes ? asked->chunk_bytes : CHUNK_BYTES;
    *config = *asked;
    config->queues = asked->queues ? jt_min(asked->queues, MOST_QUEUES) : QUEUES;
    for (config->chunk_bytes = jt_min(jt_max(wanted, LEAST_CHUNK_BYTES), MOST_CHUNK_BYTES);
         config->chunk_bytes >= LEAST_CHUNK_BYTES && !jt_cl_failure();
         config->chunk_bytes = next_smaller(config->chunk_bytes, config->window_bytes)) {
        config->window_bytes = jt_min(window_bytes, config->chunk_bytes);
        if (try_config(program, config))
            return true;
    }
    return jt_cl_fail("the OpenCL device is out of memory");
}

/*
 * Drivers set much up at first use, which no parse should wait for. And PoCL 3.1 aborts if a kernel
 * is launched on a larger grid than ever before while it is running, so the largest comes first.
 */
static bool warm_queues_up(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!jt_cl_queue_warm_up_tape(&queues[i], i == 0) ||
            !jt_cl_queue_warm_up_index(&queues[i], i == 0))
            return false;
    }
    return true;
}

static bool start_threads(size_t count, void *(*serve)(void *queue))
{
    size_t started = 0;
    while (started < count && jt_cl_spawn(serve, &queues[started]))
        started++;
    return started > 0 || jt_cl_fail("the GPU plugin could not start a thread");
}

bool jt_cl_open_queues(const jt_plugin_config *asked, void *(*serve)(void *queue))
{
    cl_program program = jt_cl_failure() ? NULL : jt_cl_queue_program();
    if (!program)
        return false;
    jt_plugin_config *const config = &jt_cl_config;
    const bool ok = fit_config(program, asked, config) && warm_queues_up(config->queues) &&
                    jt_cl_try_regions(&queues[0], config->pinning) &&
                    start_threads(config->queues, serve);
    clReleaseProgram(program);
    if (ok)
        jt_cl_start_copy_threads(config->cpus);
    else
        close_queues();
    return ok;
}
