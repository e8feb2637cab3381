#include "os/memory.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

/* First touching a large block costs more than parsing into it, unless its pages are huge. */
void *jt_system_allocate(size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    if (size >= 2 * huge_page) {
        void *block;
        if (posix_memalign(&block, huge_page, size) != 0)
            return NULL;
        (void)madvise(block, size & ~(huge_page - 1), MADV_HUGEPAGE);
        return block;
    }
#endif
    return malloc(size);
}
