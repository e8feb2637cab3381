#include "os/workers.h"

#include <stdatomic.h>

#include "base/compiler.h"
#include "os/cancel.h"

size_t jt_thread_count(uint32_t threads)
{
    if (!JT_HAS_THREADS)
        return 1;
    const size_t wanted = threads == JT_THREADS_ALL ? jt_usable_cpus() : jt_max(threads, 1);
    return jt_min(wanted, JT_MAX_THREADS);
}

typedef struct crew {
    jt_task_fn *run;
    void *context;
    size_t tasks;
    atomic_size_t next_task;
    atomic_size_t next_worker;
} crew;

static void take_tasks(crew *c, size_t worker)
{
    for (size_t task; (task = atomic_fetch_add(&c->next_task, 1)) < c->tasks;)
        c->run(c->context, worker, task);
}

static void *join_crew(void *argument)
{
    crew *const c = argument;
    take_tasks(c, atomic_fetch_add(&c->next_worker, 1));
    return NULL;
}

void jt_run_tasks(size_t threads, size_t tasks, jt_task_fn *run, void *context)
{
    crew c = {.run = run, .context = context, .tasks = tasks, .next_worker = 1};
    const size_t wanted = jt_min(jt_min(threads, tasks), JT_MAX_THREADS);
    if (wanted < 2) {
        take_tasks(&c, 0);
        return;
    }
    const int cancel_state = jt_cancel_put_off();
    jt_thread others[JT_MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && jt_thread_start(&others[started], join_crew, &c))
        started++;
    take_tasks(&c, 0);
    while (started > 0)
        jt_thread_join(&others[--started]);
    jt_cancel_restore(cancel_state);
}
