#include "os/workers.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/compiler.h"

static size_t usable_cpus(void)
{
#ifdef CPU_COUNT
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return (size_t)CPU_COUNT(&set);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t jt_thread_count(uint32_t threads)
{
    return jt_min(threads == JT_THREADS_ALL ? usable_cpus() : jt_max(threads, 1), JT_MAX_THREADS);
}

bool jt_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    /* A fault belongs to the thread that made it; blocked, it would skip the program's handler. */
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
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

static void *work(void *argument)
{
    crew *const c = argument;
    take_tasks(c, atomic_fetch_add(&c->next_worker, 1));
    return NULL;
}

void jt_run_tasks(size_t threads, size_t tasks, jt_task_fn *run, void *context)
{
    crew c = {.run = run, .context = context, .tasks = tasks, .next_worker = 1};
    pthread_t others[JT_MAX_THREADS];
    const size_t wanted = jt_min(jt_min(threads, tasks), JT_MAX_THREADS);
    size_t started = 0;
    while (started + 1 < wanted && jt_thread_start(&others[started], work, &c))
        started++;
    take_tasks(&c, 0);
    while (started > 0)
        pthread_join(others[--started], NULL);
}
