#include "process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "device.h"

/* A device that hangs must not hold the process for ever. */
#define EXIT_PATIENCE_MS 5000

static bool inherited; /* set in a child, while it has but one thread */
static atomic_bool exiting;
static atomic_size_t in_driver;
static atomic_size_t forks;

static void in_child(void)
{
    inherited = true;
}

static void count_fork(void)
{
    forks++;
}

/* A fork counts both before and after, so that one that is under way is seen too. */
static void watch_forks(void)
{
    pthread_atfork(count_fork, count_fork, in_child);
}

size_t jt_cl_fork_count(void)
{
    return forks;
}

bool jt_cl_is_inherited(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return inherited;
}

static void at_exit(void)
{
    if (inherited)
        return;
    jt_cl_fail("the process is exiting");
    exiting = true;
    for (size_t ms = 0; in_driver && ms < EXIT_PATIENCE_MS; ms++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

void jt_cl_watch_exit(void)
{
    atexit(at_exit);
}

bool jt_cl_enter_driver(void)
{
    in_driver++;
    if (!exiting)
        return true;
    jt_cl_leave_driver();
    return false;
}

void jt_cl_leave_driver(void)
{
    in_driver--;
}
