/* Elapsed time. Inline, since the GPU plugin uses it too and cannot call the library. */
#ifndef JT_OS_CLOCK_H
#define JT_OS_CLOCK_H

#include <stdint.h>
#include <time.h>

#include "os/platform.h"
#include "os/win32.h"

/* From some moment in the past. It never goes back, and without a system it stands still. */
static inline uint64_t jt_clock_ns(void)
{
#ifdef _WIN32
    const uint64_t second = 1000000000;
    uint64_t ticks, rate;
    QueryPerformanceCounter((union _LARGE_INTEGER *)&ticks);
    QueryPerformanceFrequency((union _LARGE_INTEGER *)&rate);
    return ticks / rate * second + ticks % rate * second / rate;
#elif !JT_HAS_OS
    return 0;
#else
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#endif
}

static inline double jt_seconds(uint64_t ns)
{
    return (double)ns * 1e-9;
}

#endif
