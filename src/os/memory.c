#include "os/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef JT_MALLOC_MAY_TAG
static void *map_untagged(void *context, size_t size)
{
    (void)context;
    void *const block =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block == MAP_FAILED ? NULL : block;
}

static void unmap_untagged(void *context, void *ptr, size_t size)
{
    (void)context;
    (void)munmap(ptr, size);
}

/* A malloc that tags keeps tag 0 for memory that is not in use, so one block tells. */
const jt_allocator *jt_untagged_allocator(void)
{
    static const jt_allocator pages = {.allocate = map_untagged, .release = unmap_untagged};
    enum { UNKNOWN, PLAIN, TAGGED };
    static atomic_int known;
    int pointers = atomic_load_explicit(&known, memory_order_relaxed);
    if (pointers == UNKNOWN) {
        void *const probe = malloc(1);
        if (!probe)
            return NULL;
        pointers = (uintptr_t)probe >> 56 ? TAGGED : PLAIN;
        free(probe);
        atomic_store_explicit(&known, pointers, memory_order_relaxed);
    }
    return pointers == TAGGED ? &pages : NULL;
}
#endif
