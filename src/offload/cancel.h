/*
 * A thread that is cancelled while it waits for the plugin would keep a lock that all parses need,
 * and leave the lanes reading its text. So cancellation is put off until the call is over.
 */
#ifndef JT_OFFLOAD_CANCEL_H
#define JT_OFFLOAD_CANCEL_H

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

#endif
