/*
 * Each thread may keep one block from malloc for its next use, which is quicker than to free it and
 * ask again. A later thread takes over the block of one that has ended, and all are freed when the
 * library is unloaded. All callers must want the same size.
 */
#ifndef JT_OS_SPARE_H
#define JT_OS_SPARE_H

#include <stddef.h>

/* This thread's block, or a new one. NULL if there is no memory. */
void *jt_spare_allocate(size_t size);

/* Any thread's. */
void jt_spare_release(void *block, size_t size);

#endif
