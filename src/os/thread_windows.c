/* thread.h on Windows. */
#include "os/thread.h"

#include "os/win32.h"

#if defined(_WIN32) && JT_HAS_THREADS

#include <process.h>

static unsigned __stdcall enter_thread(void *argument)
{
    const jt_thread *const thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool jt_thread_start(jt_thread *thread, jt_thread_fn *run, void *argument)
{
    *thread = (jt_thread){.run = run, .argument = argument};
    thread->handle = (void *)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return thread->handle;
}

void jt_thread_join(const jt_thread *thread)
{
    WaitForSingleObject(thread->handle, JT_WIN32_FOREVER);
    CloseHandle(thread->handle);
}

/* The mask is empty if the process spans several groups of 64 CPUs. */
size_t jt_usable_cpus(void)
{
    jt_win32_size allowed, present;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed)
        return (size_t)__builtin_popcountll(allowed);
    const size_t active = GetActiveProcessorCount(JT_WIN32_ALL_PROCESSOR_GROUPS);
    return active ? active : 1;
}

unsigned jt_fork_count(void)
{
    return 0;
}

void jt_mutex_lock(jt_mutex *mutex)
{
    AcquireSRWLockExclusive((struct _RTL_SRWLOCK *)mutex);
}

void jt_mutex_unlock(jt_mutex *mutex)
{
    ReleaseSRWLockExclusive((struct _RTL_SRWLOCK *)mutex);
}

void jt_mutex_destroy(jt_mutex *mutex)
{
    (void)mutex;
}

void jt_cond_wait(jt_cond *cond, jt_mutex *mutex)
{
    SleepConditionVariableSRW((struct _RTL_CONDITION_VARIABLE *)cond, (struct _RTL_SRWLOCK *)mutex,
                              JT_WIN32_FOREVER, 0);
}

void jt_cond_signal(jt_cond *cond)
{
    WakeConditionVariable((struct _RTL_CONDITION_VARIABLE *)cond);
}

void jt_cond_broadcast(jt_cond *cond)
{
    WakeAllConditionVariable((struct _RTL_CONDITION_VARIABLE *)cond);
}

void jt_cond_destroy(jt_cond *cond)
{
    (void)cond;
}

#endif
