/* The plugin's threads. Drivers need far more stack than a caller is bound to have. */
#ifndef JT_OPENCL_SERVICE_H
#define JT_OPENCL_SERVICE_H

#include <stdbool.h>

/* Starts a thread that nobody joins, with a large stack and the mask of os/signals.h. */
bool jt_cl_spawn(void *(*run)(void *), void *argument);

/*
 * For a thread that works briefly between naps, while the device waits for it. With a short time
 * slice, Linux from 6.12 lets it in ahead of busy threads. It gets no larger share of the CPU.
 */
void jt_cl_ask_for_quick_wakes(void);

typedef enum jt_cl_task_kind {
    JT_CL_SHORT_TASK,
    JT_CL_LONG_TASK,
    JT_CL_LOADING_TASK /* long, and the driver may load more of itself: see jt_cl_watch_exit */
} jt_cl_task_kind;

/*
 * Runs `task` on the plugin's service thread, one at a time, and returns its result; false if that
 * thread cannot start, the process is exiting, or the device has hung. In that last case the task
 * may still be running, so `context` is never on a stack, and is then never freed. A task must not
 * call this.
 */
bool jt_cl_run(jt_cl_task_kind kind, bool (*task)(void *context), void *context);

/* Frees a task's context, unless the device has hung. */
void jt_cl_free_context(void *context);

#endif
