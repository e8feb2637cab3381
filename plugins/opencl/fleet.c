#include "fleet.h"

#include "errands.h"
#include "ring.h"
#include "tape.h"
#include "thread.h"

#ifdef JT_TINY
#define WINDOW_BYTES 128
#define CHUNK_BYTES 512
#else
#define WINDOW_BYTES 16384
#define CHUNK_BYTES MOST_CHUNK_BYTES /* the default budget halves it */
#endif
#define QUEUES 4

/* The core's start-up test needs the least. A slot's draft has 26 bits for a place. */
#define LEAST_CHUNK_BYTES 512
#define MOST_CHUNK_BYTES ((size_t)32 << 20)

jt_cl_fleet_state jt_cl_fleet = {.lock = PTHREAD_MUTEX_INITIALIZER,
                                 .work = PTHREAD_COND_INITIALIZER};

static jt_cl_queue queues[JT_CL_MAX_QUEUES];

/* Both services get a turn each time round, so neither can starve the other. */
static void *drive_queue(void *queue)
{
    pthread_mutex_lock(&jt_cl_fleet.lock);
    for (;;) {
        const bool indexed = jt_cl_ring_serve(queue);
        if (!jt_cl_errands_serve(queue) && !indexed)
            pthread_cond_wait(&jt_cl_fleet.work, &jt_cl_fleet.lock);
    }
    return NULL;
}

static bool fits(const jt_plugin_config *shape)
{
    const uint64_t share = jt_cl.budget / 2, ring = jt_cl_ring_size(shape);
    return ring <= share && jt_cl_queue_size(shape->chunk_bytes, shape->window_bytes) <=
                                (share - ring) / shape->queues;
}

/* Halves the chunks until all fits. */
static jt_plugin_config fit_shape(const jt_plugin_config *config, size_t window_bytes)
{
    jt_plugin_config shape = *config;
    const size_t wanted = config->chunk_bytes ? config->chunk_bytes : CHUNK_BYTES;
    shape.chunk_bytes = jt_min(jt_max(wanted, LEAST_CHUNK_BYTES), MOST_CHUNK_BYTES);
    shape.queues = config->queues ? jt_min(config->queues, JT_CL_MAX_QUEUES) : QUEUES;
    for (;; shape.chunk_bytes /= 2) {
        shape.window_bytes = jt_min(window_bytes, shape.chunk_bytes);
        if (shape.chunk_bytes == LEAST_CHUNK_BYTES || fits(&shape))
            return shape;
    }
}

/*
 * Drivers set much up at first use, which no parse should wait for. And PoCL 3.1 aborts if a kernel
 * is launched on a larger grid than ever before while it is running, so the largest comes first.
 */
static bool open_queues(cl_program program, const jt_plugin_config *shape)
{
    for (size_t i = 0; i < shape->queues; i++) {
        if (!jt_cl_queue_open(&queues[i], program, shape->chunk_bytes, shape->window_bytes) ||
            !jt_cl_queue_rehearse_tape(&queues[i], i == 0) ||
            !jt_cl_ring_rehearse(&queues[i], i == 0))
            return false;
    }
    return true;
}

static bool start_queues(size_t count)
{
    size_t started = 0;
    while (started < count && jt_cl_spawn(drive_queue, &queues[started]))
        started++;
    return started > 0 || jt_cl_fail("the GPU plugin could not start a thread");
}

bool jt_cl_fleet_open(const jt_plugin_config *config)
{
    cl_program program = jt_cl_queue_program();
    if (!program)
        return false;
    const size_t window_bytes =
        jt_cl_largest_window(program, config->window_bytes ? config->window_bytes : WINDOW_BYTES);
    bool ok = window_bytes > 0;
    if (ok) {
        jt_cl_fleet.shape = fit_shape(config, window_bytes);
        const jt_plugin_config *const shape = &jt_cl_fleet.shape;
        ok = jt_cl_ring_open(shape) && open_queues(program, shape) &&
             jt_cl_try_holds(&queues[0], shape->pinning) && start_queues(shape->queues);
    }
    clReleaseProgram(program);
    if (!ok) {
        for (size_t i = 0; i < JT_COUNT_OF(queues); i++)
            jt_cl_queue_close(&queues[i]);
        jt_cl_ring_close();
    }
    return ok;
}
