/* The two events of a process that a driver does not survive: fork and exit. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "device.h"
#include "threads.h"

/* glibc's way to C++'s thread_local destructors, which exit() runs before all its handlers. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_thread_atexit_impl(void (*run)(void *), void *argument, void *library)
    __attribute__((weak));

static bool inherited; /* set in a child, while it has but one thread */
static atomic_bool exiting, has_started;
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

static void sleep_a_millisecond(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* A start stops at its next step, but the driver cannot be interrupted while it compiles. */
static void at_exit(void)
{
    if (inherited || atomic_exchange(&exiting, true))
        return;
    jt_cl_fail("the process is exiting");
    uint32_t left_ms = jt_cl_deadline_ms() * (has_started ? 1 : JT_CL_LONG_DEADLINES);
    for (; in_driver && left_ms > 0 && !jt_cl_has_hung(); left_ms--)
        sleep_a_millisecond();
}

void jt_cl_watch_exit(void)
{
    if (!exiting)
        atexit(at_exit);
}

/*
 * Any thread but the main one runs its destructors when it merely ends too. So it must not fail the
 * device, and lets the start finish: whichever thread exits after that finds at_exit in place.
 */
static void before_all_handlers(void *flag)
{
    const atomic_bool *const is_starting = flag;
    if (!has_started && gettid() == getpid())
        at_exit();
    while (*is_starting && !has_started && !exiting && !inherited)
        sleep_a_millisecond();
}

void jt_cl_watch_exit_of_this_thread(const atomic_bool *is_starting)
{
    static _Thread_local bool is_watched;
    if (!is_watched && __cxa_thread_atexit_impl)
        is_watched = __cxa_thread_atexit_impl(before_all_handlers, (void *)(uintptr_t)is_starting,
                                              &inherited) == 0;
}

void jt_cl_note_start(void)
{
    has_started = true;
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
