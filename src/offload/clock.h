/* Elapsed time. */
#ifndef JT_OFFLOAD_CLOCK_H
#define JT_OFFLOAD_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t jt_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static inline double jt_seconds(uint64_t ns)
{
    return (double)ns * 1e-9;
}

#endif
