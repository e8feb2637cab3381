/* The two events of a process that a driver does not survive: fork and exit. */
#ifndef JT_OPENCL_PROCESS_H
#define JT_OPENCL_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* See jt_plugin. Forks are watched from the first call on. */
bool jt_cl_is_inherited(void);

/* A number that changes whenever this process forks. */
size_t jt_cl_fork_count(void);

/*
 * exit() runs the driver's destructors under the feet of the plugin's threads. This makes it fail
 * the device first, and wait for them to leave the driver. Call it once the device is started:
 * handlers run last to first, and until then the driver keeps adding its own.
 */
void jt_cl_watch_exit(void);

/* Around calls of OpenCL. False, with the device failed, once the process is exiting. */
bool jt_cl_enter_driver(void);
void jt_cl_leave_driver(void);

#endif
