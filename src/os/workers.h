/* A parallel loop over numbered tasks. */
#ifndef JT_OS_WORKERS_H
#define JT_OS_WORKERS_H

#include "os/thread.h"

#define JT_MAX_THREADS 256

/* A jt_options.threads value as a count from 1 to JT_MAX_THREADS. Under JT_NO_THREADS it is 1. */
size_t jt_thread_count(uint32_t threads);

/* `worker` is below the thread count, and no two calls at one time have the same. */
typedef void jt_task_fn(void *context, size_t worker, size_t task);

/*
 * Runs every task, handing them out in order, and returns when all are done. The caller is worker
 * 0. If a thread cannot start, the others take its share. The threads work from the caller's stack,
 * so its cancellation is put off until they have ended.
 */
void jt_run_tasks(size_t threads, size_t tasks, jt_task_fn *run, void *context);

#endif
