/*
 * The signal mask of each thread that jtape starts. Inline, since the GPU plugin uses it too, and
 * apart from thread.h, which would bring the names of <signal.h> into every file.
 */
#ifndef JT_OS_SIGNALS_H
#define JT_OS_SIGNALS_H

#include "os/thread.h"

#if JT_HAS_PTHREADS

#include <pthread.h>
#include <signal.h>

/*
 * As pthread_create. The thread blocks the signals that are sent to the process, so that the
 * program's own threads get them. It does not block those that a thread brings on itself, since no
 * other thread could take them: a blocked fault kills the process without running its handler.
 */
static inline int jt_create_masked_thread(pthread_t *thread, const pthread_attr_t *attributes,
                                          void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    /* A program may block these with good reason, so the thread does as its creator does. */
    static const int inherited[] = {SIGABRT, SIGPIPE, SIGXFSZ};

    sigset_t blocked, before;
    pthread_sigmask(SIG_BLOCK, NULL, &before);
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    for (size_t i = 0; i < sizeof inherited / sizeof *inherited; i++) {
        if (!sigismember(&before, inherited[i]))
            sigdelset(&blocked, inherited[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    const int error = pthread_create(thread, attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

#endif
#endif
