#include "thread.h"

#include <pthread.h>

#include "os/cancel.h"
#include "os/signals.h"
#include "process.h"

#define STACK_BYTES ((size_t)8 << 20)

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

static struct {
    pthread_mutex_t turn; /* held by the caller whose task is next or running */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool running;
    bool (*task)(void *context); /* NULL once it is done */
    void *context;
    bool result;
} service = {.turn = PTHREAD_MUTEX_INITIALIZER,
             .lock = PTHREAD_MUTEX_INITIALIZER,
             .changed = PTHREAD_COND_INITIALIZER};

static void *serve(void *unused)
{
    pthread_mutex_lock(&service.lock);
    for (;;) {
        while (!service.task)
            pthread_cond_wait(&service.changed, &service.lock);
        service.result = false;
        if (jt_cl_enter_driver()) {
            service.result = service.task(service.context);
            jt_cl_leave_driver();
        }
        service.task = NULL;
        pthread_cond_signal(&service.changed);
    }
    return unused;
}

bool jt_cl_run(bool (*task)(void *context), void *context)
{
    const int cancel_state = jt_cancel_put_off();
    pthread_mutex_lock(&service.turn);
    if (!service.running)
        service.running = jt_cl_spawn(serve, NULL);
    bool result = false;
    if (service.running) {
        pthread_mutex_lock(&service.lock);
        service.task = task;
        service.context = context;
        pthread_cond_signal(&service.changed);
        while (service.task)
            pthread_cond_wait(&service.changed, &service.lock);
        result = service.result;
        pthread_mutex_unlock(&service.lock);
    }
    pthread_mutex_unlock(&service.turn);
    jt_cancel_restore(cancel_state);
    return result;
}
