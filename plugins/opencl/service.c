/*
 * Starting the plugin's threads, and the service thread, which makes all calls of the driver that
 * are not a queue's. Drivers need far more stack than a caller is bound to have.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "device.h"
#include "os/signals.h"
#include "os/thread.h"
#include "threads.h"

#define STACK_BYTES ((size_t)8 << 20)

/* The kernel's struct sched_attr, which older C libraries do not declare. */
typedef struct scheduling {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline, period;
} scheduling;

void jt_cl_ask_for_quick_wakes(void)
{
    enum { SHORTEST_SLICE_NS = 100000 };
    scheduling s = {0};
    if (syscall(SYS_sched_getattr, 0, &s, sizeof s, 0) != 0 || s.policy != SCHED_OTHER)
        return;
    s.slice_ns = SHORTEST_SLICE_NS;
    syscall(SYS_sched_setattr, 0, &s, 0);
}

bool jt_cl_spawn(void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);

    /* The driver's threads inherit the mask, and a software device handles its own faults. */
    pthread_t thread;
    const bool started = jt_create_masked_thread(&thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* A driver that is loading may add a handler for exit at any moment. */
#define LOADING_SLICE_MS 2
#define SLICE_MS 100

static struct {
    pthread_mutex_t turn; /* held by the caller whose task is next or running */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool running;
    bool (*task)(void *context); /* NULL once it is done */
    void *context;
    bool result;
} service = {.turn = PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};

static void *serve(void *unused)
{
    pthread_mutex_lock(&service.lock);
    for (;;) {
        while (!service.task)
            pthread_cond_wait(&service.changed, &service.lock);
        pthread_mutex_unlock(&service.lock);
        bool result = false;
        if (jt_cl_enter_driver()) {
            result = service.task(service.context);
            jt_cl_leave_driver();
        }
        pthread_mutex_lock(&service.lock);
        service.result = result;
        service.task = NULL;
        pthread_cond_signal(&service.changed);
    }
    return unused;
}

static bool run_in_turn(jt_cl_task_kind kind, bool (*task)(void *context), void *context)
{
    const bool loads = kind == JT_CL_LOADING_TASK;
    uint32_t left_ms = jt_cl_deadline_ms() * (kind == JT_CL_SHORT_TASK ? 1 : JT_CL_LONG_DEADLINES);
    pthread_mutex_lock(&service.lock);
    service.task = task;
    service.context = context;
    pthread_cond_signal(&service.changed);
    for (;;) {
        if (loads)
            jt_cl_watch_exit();
        if (!service.task || jt_cl_has_hung())
            break;
        jt_cl_wait(&service.changed, &service.lock, loads ? LOADING_SLICE_MS : SLICE_MS, &left_ms);
    }
    const bool result = !service.task && service.result;
    pthread_mutex_unlock(&service.lock);
    return result;
}

bool jt_cl_run(jt_cl_task_kind kind, bool (*task)(void *context), void *context)
{
    const int cancel_state = jt_cancel_put_off();
    pthread_mutex_lock(&service.turn);
    if (!service.running) {
        jt_cl_cond_init(&service.changed);
        service.running =
            jt_cl_spawn(serve, NULL) || jt_cl_fail("the GPU plugin could not start a thread");
    }
    const bool result = service.running && !jt_cl_has_hung() && run_in_turn(kind, task, context);
    pthread_mutex_unlock(&service.turn);
    jt_cancel_restore(cancel_state);
    return result;
}

void jt_cl_free_context(void *context)
{
    if (jt_cl_has_hung())
        jt_cl_keep_for_ever(context);
    else
        free(context);
}
