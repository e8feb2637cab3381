/* Memory for documents where the pointers of malloc will not do. */
#ifndef JT_OS_MEMORY_H
#define JT_OS_MEMORY_H

#include "jtape.h"

/*
 * On aarch64, malloc may put a tag in the top byte of each pointer, and the CPU may then refuse any
 * access without it. If so, this is an allocator of whole pages, which have no tags. Else NULL.
 */
#if defined(__aarch64__) && defined(__linux__)
#define JT_MALLOC_MAY_TAG
const jt_allocator *jt_untagged_allocator(void);
#else
static inline const jt_allocator *jt_untagged_allocator(void)
{
    return NULL;
}
#endif

#endif
