/*
 * A lock of one byte, for what is seldom locked and held briefly. Unlike a jt_mutex it costs one
 * store to set up, and it excludes the program's threads under JT_NO_THREADS too.
 */
#ifndef JT_OS_LATCH_H
#define JT_OS_LATCH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

#include "os/cancel.h"
#include "os/win32.h"

typedef atomic_bool jt_latch; /* false when free */

/* Puts off a cancellation of the thread too. Returns the state for jt_latch_leave. */
static inline int jt_latch_enter(jt_latch *latch)
{
    const int cancel_state = jt_cancel_put_off();
    /* A waiting thread sleeps, so that the holder gets to run whatever its priority. */
    while (atomic_exchange_explicit(latch, true, memory_order_acquire)) {
#ifdef _WIN32
        Sleep(1);
#elif JT_HAS_OS
        nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
#endif
    }
    return cancel_state;
}

static inline void jt_latch_leave(jt_latch *latch, int cancel_state)
{
    atomic_store_explicit(latch, false, memory_order_release);
    jt_cancel_restore(cancel_state);
}

#endif
