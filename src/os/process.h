/* What the GPU path needs to know of the process. */
#ifndef JT_OS_PROCESS_H
#define JT_OS_PROCESS_H

#include "os/platform.h"

#if JT_HAS_GPU

#include <pthread.h>
#include <stdlib.h>

typedef pthread_once_t jt_once;
#define JT_ONCE_INIT PTHREAD_ONCE_INIT

/* The first call runs the function, and all others wait until it has returned. */
static inline void jt_run_once(jt_once *once, void (*run)(void))
{
    pthread_once(once, run);
}

/* From now on, each child of a fork begins by running this. */
static inline void jt_watch_forks(void (*in_child)(void))
{
    pthread_atfork(NULL, NULL, in_child);
}

/* As getenv, but NULL in a setuid program: whoever runs one is to choose nothing. */
static inline const char *jt_trusted_getenv(const char *name)
{
    return secure_getenv(name);
}

#endif
#endif
