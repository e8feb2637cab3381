/* Under JT_NO_THREADS no thread starts, so the caller does all the work and waits for nobody. */
#include "os/thread.h"

#if !JT_HAS_THREADS

bool jt_thread_start(jt_thread *thread, jt_thread_fn *run, void *argument)
{
    (void)thread, (void)run, (void)argument;
    return false;
}

void jt_thread_join(const jt_thread *thread)
{
    (void)thread;
}

size_t jt_usable_cpus(void)
{
    return 1;
}

unsigned jt_fork_count(void)
{
    return 0;
}

#endif
