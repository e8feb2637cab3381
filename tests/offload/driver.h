/*
 * A layer between the plugin and the real OpenCL driver, to watch it and to make it fail. The
 * product has no hooks for this: a program that links driver.c with -rdynamic defines the cl*
 * functions itself, and the plugin finds those first.
 */
#ifndef OFFLOAD_DRIVER_H
#define OFFLOAD_DRIVER_H

#include <stdatomic.h>

#include "jtape/gpu.h"

/* From its call number `nth` on, counted from now, the function of this name fails. */
void driver_fail(const char *function, size_t nth);

/* Likewise, but the calls do not return until `hangs` is cleared, and then go on as usual. */
void driver_hang(const char *function, size_t nth);

typedef struct driver_state {
    /* Set these before the plugin is loaded. */
    jt_gpu_kind kind;     /* that all devices claim to be; 0 for the truth */
    bool gpu_comes_last;  /* each device is listed twice: as software, and then as a GPU */
    const char *version;  /* that the driver claims */
    uint64_t max_buffer;  /* the largest that devices claim to allow */
    uint64_t memory;      /* that they claim to have */
    uint64_t free_memory; /* no buffer is made that would take `held` past this */

    /* If not 0, the kernel of this name, or each one if that is NULL, takes no larger group. */
    size_t group_limit;
    const char *limited_kernel;

    atomic_bool refuses_pins;
    atomic_bool hangs;
    atomic_bool hangs_in_place; /* only a download into memory that is pinned in place */
    atomic_size_t hung_calls;   /* at the moment */

    /* No command is seen to end before this time of jt_clock_ns, and no build does. */
    _Atomic uint64_t busy_until;

    /* Called on what each download has brought. */
    void (*_Atomic spoil)(void *bytes, size_t size);

    atomic_size_t calls; /* of any function */
    atomic_size_t failed_calls;
    atomic_size_t launches;
    atomic_size_t uploaded; /* bytes */
    const void *_Atomic last_upload;
    atomic_size_t held; /* bytes in buffers */
    atomic_size_t peak;
    atomic_size_t polls;          /* of an event */
    atomic_size_t spinning_waits; /* calls in which a driver may keep a core busy */

    /* Of memory that is pinned in place. */
    atomic_size_t pins_made, pins_held;
    atomic_size_t downloaded_in_place; /* bytes */
} driver_state;

extern driver_state driver;

#endif
