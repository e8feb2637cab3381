/* thread.h on POSIX threads. */
#include "os/thread.h"

#include "base/compiler.h"
#include "os/signals.h"

#if JT_HAS_PTHREADS

#include <sched.h>
#include <unistd.h>

#if JT_HAS_THREADS

bool jt_thread_start(jt_thread *thread, jt_thread_fn *run, void *argument)
{
    return jt_create_masked_thread(thread, NULL, run, argument) == 0;
}

void jt_thread_join(const jt_thread *thread)
{
    const int cancel_state = jt_cancel_put_off();
    pthread_join(*thread, NULL);
    jt_cancel_restore(cancel_state);
}

static size_t cpus_in_reach(void)
{
#if defined(__linux__) && defined(CPU_COUNT)
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return (size_t)CPU_COUNT(&set);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t jt_usable_cpus(void)
{
    const size_t cpus = cpus_in_reach();
#ifdef __linux__
    if (cpus > 1)
        return jt_min(cpus, jt_cpu_quota());
#endif
    return cpus;
}

/* Written only in a new child, which has one thread. */
static unsigned forks_so_far;

static void count_fork(void)
{
    forks_so_far++;
}

static void start_counting_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

unsigned jt_fork_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_counting_forks);
    return forks_so_far;
}

#endif

void jt_mutex_lock(jt_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void jt_mutex_unlock(jt_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void jt_mutex_destroy(jt_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void jt_cond_wait(jt_cond *cond, jt_mutex *mutex)
{
    const int cancel_state = jt_cancel_put_off();
    pthread_cond_wait(cond, mutex);
    jt_cancel_restore(cancel_state);
}

void jt_cond_signal(jt_cond *cond)
{
    pthread_cond_signal(cond);
}

void jt_cond_broadcast(jt_cond *cond)
{
    pthread_cond_broadcast(cond);
}

void jt_cond_destroy(jt_cond *cond)
{
    pthread_cond_destroy(cond);
}

#endif
