/* The plugin's threads. Drivers need far more stack than a caller is bound to have. */
#ifndef JT_OPENCL_THREAD_H
#define JT_OPENCL_THREAD_H

#include <stdbool.h>

/* Starts a thread that nobody joins, with a large stack and the mask of os/signals.h. */
bool jt_cl_spawn(void *(*run)(void *), void *argument);

/*
 * Runs `task` on the plugin's service thread, one at a time, and returns its result; false if that
 * thread cannot start, or the process is exiting. A task must not call this.
 */
bool jt_cl_run(bool (*task)(void *context), void *context);

#endif
