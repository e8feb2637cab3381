/* Timed waits, and the state of a device that has hung. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "device.h"
#include "threads.h"

static _Atomic uint32_t deadline_ms = JT_CL_DEADLINE_MS;
static atomic_bool has_hung;

void jt_cl_set_deadline(uint32_t ms)
{
    if (ms)
        deadline_ms = ms;
}

uint32_t jt_cl_deadline_ms(void)
{
    return deadline_ms;
}

void jt_cl_cond_init(pthread_cond_t *cond)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(cond, &attributes);
    pthread_condattr_destroy(&attributes);
}

void jt_cl_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint32_t slice_ms, uint32_t *left_ms)
{
    enum { NS_A_MS = 1000000, NS_A_SECOND = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const long ns = until.tv_nsec + (long)slice_ms * NS_A_MS;
    until = (struct timespec){until.tv_sec + ns / NS_A_SECOND, ns % NS_A_SECOND};
    if (pthread_cond_timedwait(cond, mutex, &until) != ETIMEDOUT)
        return;
    *left_ms -= (uint32_t)jt_min(*left_ms, slice_ms);
    if (*left_ms == 0) {
        jt_cl_fail("the OpenCL device has stopped answering");
        has_hung = true;
    }
}

bool jt_cl_has_hung(void)
{
    return has_hung;
}

void jt_cl_keep_for_ever(void *block)
{
    static _Atomic(void **) all;
    void **const link = malloc(2 * sizeof *link);
    if (link) {
        link[0] = block;
        link[1] = atomic_exchange(&all, link);
    }
}
