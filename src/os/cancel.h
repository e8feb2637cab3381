/*
 * Putting off pthread_cancel. A thread that is cancelled while it waits for others would keep its
 * locks, and leave them reading its stack or its text. Inline, since the GPU plugin uses it too.
 */
#ifndef JT_OS_CANCEL_H
#define JT_OS_CANCEL_H

#include "os/platform.h"

/* Windows has no cancellation. */
#if (JT_HAS_THREADS || JT_HAS_GPU) && !defined(_WIN32)

#include <pthread.h>

/* Returns the state for jt_cancel_restore. */
static inline int jt_cancel_put_off(void)
{
    int before;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    return before;
}

static inline void jt_cancel_restore(int state)
{
    int unused;
    pthread_setcancelstate(state, &unused);
}

#else

static inline int jt_cancel_put_off(void)
{
    return 0;
}

static inline void jt_cancel_restore(int state)
{
    (void)state;
}

#endif
#endif
