/* The two events of a process that a driver does not survive: fork and exit. */
#ifndef JT_OPENCL_PROCESS_H
#define JT_OPENCL_PROCESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* See jt_plugin. Forks are watched from the first call on. */
bool jt_cl_is_inherited(void);

/* A number that changes whenever this process forks. */
size_t jt_cl_fork_count(void);

/*
 * exit() runs the driver's destructors under the feet of the plugin's threads. This adds a handler
 * that fails the device first, and waits for them to leave the driver. Handlers run last to first,
 * and a driver adds its own as it loads. So call it again and again until that is over.
 */
void jt_cl_watch_exit(void);

/* See jt_plugin. */
void jt_cl_watch_exit_of_this_thread(const atomic_bool *is_starting);

/* Around calls of OpenCL. False, with the device failed, once the process is exiting. */
bool jt_cl_enter_driver(void);
void jt_cl_leave_driver(void);

/* The start has ended, and a handler of jt_cl_watch_exit has been added since. */
void jt_cl_note_start(void);

#endif
