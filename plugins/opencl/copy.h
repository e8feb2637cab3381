/* Copying between a caller's memory and the plugin's, which is all that the driver is given. */
#ifndef JT_OPENCL_COPY_H
#define JT_OPENCL_COPY_H

#include <stdbool.h>
#include <stddef.h>

/* One core copies at a small part of the speed of the bus, so up to half of the CPUs share a copy.
 */
void jt_cl_start_copy_threads(size_t cpus);

/*
 * The pieces in which threads share a copy, aligned in the destination. A tape may be new memory,
 * so its pieces are huge pages: two threads that faulted one in would both clear it.
 */
#define JT_CL_STAGING_PIECE ((size_t)256 << 10)
#define JT_CL_TAPE_PIECE ((size_t)2 << 20)

/*
 * For bytes that are in no cache, and that this thread will not read again. False, with nothing
 * touched, once the device has failed: the caller may have stopped waiting, and freed its memory.
 */
bool jt_cl_copy(void *to, const void *from, size_t size, size_t piece_bytes);

/* After the device has failed: returns when no copy is under way. */
void jt_cl_await_copies(void);

#endif
