/* Copying between a caller's memory and the plugin's, which is all that the driver is given. */
#ifndef JT_OPENCL_COPY_H
#define JT_OPENCL_COPY_H

#include <stdbool.h>
#include <stddef.h>

/*
 * For bytes that are in no cache, and that this thread will not read again. False, with nothing
 * touched, once the device has failed: the caller may have stopped waiting, and freed its memory.
 */
bool jt_cl_copy(void *to, const void *from, size_t size);

/* After the device has failed: returns when no copy is under way. */
void jt_cl_await_copies(void);

#endif
