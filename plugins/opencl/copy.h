/* Copying to and from the queues' pinned memory. */
#ifndef JT_OPENCL_COPY_H
#define JT_OPENCL_COPY_H

#include <stddef.h>

/* As memcpy, for bytes that are in no cache, and that this thread will not read again. */
void *jt_cl_copy(void *to, const void *from, size_t size);

#endif
