/*
 * Threads, locks and condition variables. None of these functions acts on a cancellation. Those
 * that are not inline are in thread_posix.c, thread_windows.c or thread_none.c, as the build has
 * it.
 */
#ifndef JT_OS_THREAD_H
#define JT_OS_THREAD_H

#include <stdatomic.h>

#include "os/platform.h"

/* The program's threads share the device, so that needs a mutex even under JT_NO_THREADS. */
#if (JT_HAS_THREADS || JT_HAS_GPU) && !defined(_WIN32)
#define JT_HAS_PTHREADS 1
#else
#define JT_HAS_PTHREADS 0
#endif

typedef void *jt_thread_fn(void *argument);

#if JT_HAS_PTHREADS

#include <pthread.h>

typedef pthread_t jt_thread;
typedef pthread_mutex_t jt_mutex;
typedef pthread_cond_t jt_cond;
#define JT_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define JT_COND_INIT PTHREAD_COND_INITIALIZER

#else

typedef struct jt_thread {
    void *handle;
    jt_thread_fn *run;
    void *argument;
} jt_thread;

/* On Windows an SRWLOCK and a CONDITION_VARIABLE. */
typedef void *jt_mutex;
typedef void *jt_cond;
#define JT_MUTEX_INIT NULL
#define JT_COND_INIT NULL

#endif

/*
 * Starts a thread that leaves to the program's threads all signals but its own: see signals.h.
 * `*thread` must stay where it is until the join. Always false under JT_NO_THREADS.
 */
bool jt_thread_start(jt_thread *thread, jt_thread_fn *run, void *argument);
void jt_thread_join(const jt_thread *thread);

/* How many CPUs the process may keep busy, by its affinity and its quota: at least 1. */
size_t jt_usable_cpus(void);

/*
 * On Linux with threads: the lowest CPU quota of the process's control group and of those above it,
 * rounded up, or SIZE_MAX. It reads versions 1 and 2. `process` is a folder like /proc/self.
 */
size_t jt_read_cpu_quota(const char *process);

/* The same for this process, as it was at most a second ago. */
size_t jt_cpu_quota(void);

/*
 * A number that is different in the child of a fork. Whoever keeps threads or locks from one call
 * to the next notes it: once it has changed, the threads are gone and may have left a lock held.
 */
unsigned jt_fork_count(void);

#if JT_HAS_THREADS || JT_HAS_PTHREADS

void jt_mutex_lock(jt_mutex *mutex);
void jt_mutex_unlock(jt_mutex *mutex);
void jt_mutex_destroy(jt_mutex *mutex);

/* May return without a signal. */
void jt_cond_wait(jt_cond *cond, jt_mutex *mutex);
void jt_cond_signal(jt_cond *cond);
void jt_cond_broadcast(jt_cond *cond);
void jt_cond_destroy(jt_cond *cond);

#else /* there is nobody to exclude or to wait for */

#define jt_mutex_lock(mutex) ((void)(mutex))
#define jt_mutex_unlock(mutex) ((void)(mutex))
#define jt_mutex_destroy(mutex) ((void)(mutex))
#define jt_cond_wait(cond, mutex) ((void)(cond), (void)(mutex))
#define jt_cond_signal(cond) ((void)(cond))
#define jt_cond_broadcast(cond) ((void)(cond))
#define jt_cond_destroy(cond) ((void)(cond))

#endif

/* ---- Cancellation ---------------------------------------------------------------------------- */

/*
 * Puts off pthread_cancel, and returns the state for jt_cancel_restore. A thread that is cancelled
 * while it waits for others would keep its locks, and leave them reading its stack or its text.
 * Inline, since the GPU plugin uses it too.
 */
static inline int jt_cancel_put_off(void)
{
    int before = 0;
#if JT_HAS_PTHREADS
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
#endif
    return before;
}

static inline void jt_cancel_restore(int state)
{
#if JT_HAS_PTHREADS
    int unused;
    pthread_setcancelstate(state, &unused);
#else
    (void)state;
#endif
}

/* ---- Latches --------------------------------------------------------------------------------- */

/*
 * A lock of one byte, for what is seldom locked and held briefly. Unlike a jt_mutex it costs one
 * store to set up, and it excludes the program's threads under JT_NO_THREADS too.
 */
typedef atomic_bool jt_latch; /* false when free */

/* Puts off a cancellation of the thread too. Returns the state for jt_latch_leave. */
static inline int jt_latch_enter(jt_latch *latch)
{
    const int cancel_state = jt_cancel_put_off();
    /* A waiting thread sleeps, so that the holder gets to run whatever its priority. */
    while (atomic_exchange_explicit(latch, true, memory_order_acquire)) {
#ifdef _WIN32
        Sleep(1);
#elif JT_HAS_OS
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
#endif
    }
    return cancel_state;
}

static inline void jt_latch_leave(jt_latch *latch, int cancel_state)
{
    atomic_store_explicit(latch, false, memory_order_release);
    jt_cancel_restore(cancel_state);
}

/* ---- workers.c: a parallel loop over numbered tasks ------------------------------------------ */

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
