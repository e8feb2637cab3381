/* Cancelling a thread that has others working from its stack. */
#include <criterion/criterion.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "os/thread.h"

enum { WORKERS = 4 };

static atomic_size_t tasks_begun;
static bool tasks_returned;

/* Each worker takes one task, since none ends before all have begun. */
static void meet_a_cancellation_point(void *context, size_t worker, size_t task)
{
    (void)context, (void)worker, (void)task;
    tasks_begun++;
    while (tasks_begun < WORKERS)
        sched_yield();
    pthread_testcancel();
}

static void *run_tasks_while_cancelled(void *argument)
{
    pthread_cancel(pthread_self());
    jt_run_tasks(WORKERS, WORKERS, meet_a_cancellation_point, NULL);
    tasks_returned = true;
    pthread_testcancel();
    return argument;
}

Test(cancel, takes_effect_only_after_the_workers_have_ended)
{
    pthread_t thread;
    void *result;
    cr_assert_eq(pthread_create(&thread, NULL, run_tasks_while_cancelled, NULL), 0);
    cr_assert_eq(pthread_join(thread, &result), 0);
    cr_assert(tasks_returned && result == PTHREAD_CANCELED);
}
