/*
 * No caller waits for the device for ever. A wait that passes its deadline declares the device
 * hung, and leaves the plugin's thread where it is. That thread may come back at any time, so
 * whatever it was given is never freed, and it touches a caller's memory only through copy.h.
 */
#ifndef JT_OPENCL_DEADLINE_H
#define JT_OPENCL_DEADLINE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* For a step that takes milliseconds. Starting, and moving gigabytes, get this many times more. */
#define JT_CL_DEADLINE_MS 20000
#define JT_CL_LONG_DEADLINES 6

/* 0 leaves it as it is. */
void jt_cl_set_deadline(uint32_t ms);
uint32_t jt_cl_deadline_ms(void);

/* A condition that jt_cl_wait can time. */
void jt_cl_cond_init(pthread_cond_t *cond);

/*
 * Waits for a signal, for at most `slice_ms`. A slice that runs out comes off `*left_ms`, and the
 * last declares the device hung. Counting slices, and not reading a clock, spares a process that
 * was stopped for a while.
 */
void jt_cl_wait(pthread_cond_t *cond, pthread_mutex_t *mutex, uint32_t slice_ms, uint32_t *left_ms);

/* If so, the device has failed too. */
bool jt_cl_has_hung(void);

/* For a block from malloc that cannot be freed. It stays reachable, so no tool reports a leak. */
void jt_cl_keep_for_ever(void *block);

#endif
