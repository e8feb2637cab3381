/* Which signals reach the threads that jtape starts. */
#include <criterion/criterion.h>
#include <signal.h>

#include "os/thread.h"

static void *note_mask(void *mask)
{
    pthread_sigmask(SIG_BLOCK, NULL, mask);
    return NULL;
}

/* Also checks that the caller's mask is put back. */
static bool new_thread_blocks(int signal, bool caller_blocks)
{
    sigset_t callers, threads;
    sigemptyset(&callers);
    if (caller_blocks)
        sigaddset(&callers, signal);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    jt_thread thread;
    cr_assert(jt_thread_start(&thread, note_mask, &threads));
    jt_thread_join(&thread);
    note_mask(&callers);
    cr_assert_eq(sigismember(&callers, signal), caller_blocks);
    return sigismember(&threads, signal);
}

Test(signals, a_fault_is_never_blocked)
{
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        cr_assert(!new_thread_blocks(faults[i], false) && !new_thread_blocks(faults[i], true),
                  "signal %d", faults[i]);
}

Test(signals, one_that_a_call_raises_is_blocked_as_in_the_caller)
{
    static const int raised[] = {SIGABRT, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof raised / sizeof *raised; i++)
        cr_assert(!new_thread_blocks(raised[i], false) && new_thread_blocks(raised[i], true),
                  "signal %d", raised[i]);
}

Test(signals, those_sent_to_the_process_are_left_to_the_program)
{
    static const int sent[] = {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGUSR1, SIGWINCH};
    for (size_t i = 0; i < sizeof sent / sizeof *sent; i++)
        cr_assert(new_thread_blocks(sent[i], false), "signal %d", sent[i]);
}
