/* How many threads an option stands for, and a parallel loop over numbered tasks. */
#include "os/thread.h"

#include <stdatomic.h>

#include "base/compiler.h"

size_t jt_thread_count(uint32_t threads)
{
    if (!JT_HAS_THREADS)
        return 1;
    const size_t wanted = threads == JT_THREADS_ALL ? jt_usable_cpus() : jt_max(threads, 1);
    return jt_min(wanted, JT_MAX_THREADS);
}

typedef struct task_loop {
    jt_task_fn *run;
    void *context;
    size_t tasks;
    atomic_size_t next_task;
    atomic_size_t next_worker;
} task_loop;

static void take_tasks(task_loop *loop, size_t worker)
{
    for (size_t task; (task = atomic_fetch_add(&loop->next_task, 1)) < loop->tasks;)
        loop->run(loop->context, worker, task);
}

static void *start_worker(void *argument)
{
    task_loop *const loop = argument;
    take_tasks(loop, atomic_fetch_add(&loop->next_worker, 1));
    return NULL;
}

void jt_run_tasks(size_t threads, size_t tasks, jt_task_fn *run, void *context)
{
    task_loop loop = {.run = run, .context = context, .tasks = tasks, .next_worker = 1};
    const size_t wanted = jt_min(jt_min(threads, tasks), JT_MAX_THREADS);
    if (wanted < 2) {
        take_tasks(&loop, 0);
        return;
    }
    const int cancel_state = jt_cancel_put_off();
    jt_thread others[JT_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && jt_thread_start(&others[started], start_worker, &loop))
        started++;
    take_tasks(&loop, 0);
    while (started > 0)
        jt_thread_join(&others[--started]);
    jt_cancel_restore(cancel_state);
}
