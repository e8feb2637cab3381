/*
 * An ordered pipeline. The caller queues numbered blocks, and each goes through these steps:
 *
 *     prepare   on any thread, beside other blocks
 *     cut       in the order of the numbers, one block at a time
 *     work      on the thread that prepared it, beside other blocks
 *     drain     in the order of the numbers, one block at a time
 *
 * Whichever thread makes the next block ready for an ordered step runs that step, for every block
 * that is ready. So no ordered step waits for a sleeping thread to wake.
 *
 * The user keeps the blocks in a ring, at their number modulo its size. A block is not begun until
 * the last one in its place has drained. The caller works too whenever it waits, so all the work
 * gets done even if no thread can start.
 *
 * No function here acts on a cancellation. The child of a fork has no workers, and goes on alone.
 */
#ifndef JT_OS_PIPELINE_H
#define JT_OS_PIPELINE_H

#include "os/thread.h"

enum { JT_PIPELINE_THREADS = 64, JT_PIPELINE_RING = 256 }; /* the most of each */

/*
 * Any step may be NULL, but `cut` needs `prepare`. The caller is worker 0. A worker begins no other
 * block until its own has been cut. An ordered step returns false to stop the pipeline.
 */
typedef struct jt_pipeline_steps {
    void (*prepare)(void *context, size_t worker, size_t number);
    bool (*cut)(void *context, size_t number);
    void (*work)(void *context, size_t worker, size_t number);
    bool (*drain)(void *context, size_t number);

    /* In the child of a fork, for a block that a thread of the parent was working on. */
    void (*abandon)(void *context, size_t number);
} jt_pipeline_steps;

typedef struct jt_pipeline {
    const jt_pipeline_steps *steps;
    void *context;
    size_t ring_size;
    size_t queued; /* only the caller changes it */

    /* Private. */
    jt_mutex lock;
    jt_cond work_ready, progress;
    size_t taken;
    struct jt_ordered_step {
        size_t done;
        bool busy;
    } cut, drain;
    bool stopped;
    uint8_t stages[JT_PIPELINE_RING];
    unsigned forks; /* as counted when the threads started */
    size_t workers_numbered, thread_count;
    jt_thread threads[JT_PIPELINE_THREADS];
} jt_pipeline;

/* `threads` counts the caller. The pipeline must not move until jt_pipeline_end. */
void jt_pipeline_start(jt_pipeline *p, const jt_pipeline_steps *steps, void *context,
                       size_t threads, size_t ring_size);

/* Queues the next `count` blocks, which may be more than the ring holds. */
void jt_pipeline_queue(jt_pipeline *p, size_t count);

/* Works or waits until the first `count` blocks have drained. False if a step has stopped it. */
bool jt_pipeline_await(jt_pipeline *p, size_t count);

/* The same, until the next block to be queued may be filled. */
static inline bool jt_pipeline_await_room(jt_pipeline *p)
{
    return jt_pipeline_await(p, p->queued < p->ring_size ? 0 : p->queued - p->ring_size + 1);
}

/*
 * For `work`: waits until all earlier blocks have drained. Nothing else drains until that work has
 * returned, so it may then pass its results on itself. False if a step has stopped the pipeline.
 */
bool jt_pipeline_await_turn(jt_pipeline *p, size_t number);

/* Waits for the steps that are running, and drops the blocks that are left. */
void jt_pipeline_end(jt_pipeline *p);

#endif
