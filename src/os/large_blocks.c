/* A heap's large blocks: mappings in huge pages, a few of which are kept. See heap.h. */
#include "os/heap.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "os/platform.h"

#if JT_HAS_OS && defined(__linux__)

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_BYTES ((size_t)2 << 20)

/*
 * Defined in a program that has LeakSanitizer. That follows no pointer through a mapping, and would
 * take the rest of a live document for a leak, so there every block comes from malloc.
 */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern void __lsan_ignore_object(const void *object) __attribute__((weak));

typedef struct large_block {
    void *bytes;
    size_t size;
} large_block;

/*
 * A thread that finds `busy` set goes without a kept block, and does not wait. So it does no harm
 * if it stays set, as in the child of a fork.
 */
static struct {
    atomic_bool busy;
    size_t count, total_size;
    large_block blocks[JT_LARGE_BYTES_KEPT / JT_LARGE_BLOCK];
} kept_large;

static size_t size_difference(size_t a, size_t b)
{
    return a > b ? a - b : b - a;
}

/* The kept block that is nearest in size, or none. */
static large_block take_kept_block(size_t size)
{
    large_block taken = {NULL, 0};
    if (atomic_exchange(&kept_large.busy, true))
        return taken;
    if (kept_large.count) {
        large_block *nearest = kept_large.blocks;
        for (large_block *b = nearest + 1; b < kept_large.blocks + kept_large.count; b++) {
            if (size_difference(b->size, size) < size_difference(nearest->size, size))
                nearest = b;
        }
        taken = *nearest;
        *nearest = kept_large.blocks[--kept_large.count];
        kept_large.total_size -= taken.size;
    }
    kept_large.busy = false;
    return taken;
}

static bool keep_block(large_block block)
{
    if (atomic_exchange(&kept_large.busy, true))
        return false;
    const bool fits = block.size <= JT_LARGE_BYTES_KEPT - kept_large.total_size;
    if (fits) {
        /* Without this, the kernel would in time fill the untouched parts of the idle block. */
        (void)madvise(block.bytes, block.size, MADV_NOHUGEPAGE);
        kept_large.blocks[kept_large.count++] = block;
        kept_large.total_size += block.size;
    }
    kept_large.busy = false;
    return fits;
}

/* Leaves `busy` set, so that nothing is kept after this. */
__attribute__((destructor)) static void unmap_kept_blocks(void)
{
    if (atomic_exchange(&kept_large.busy, true))
        return;
    for (size_t i = 0; i < kept_large.count; i++)
        (void)munmap(kept_large.blocks[i].bytes, kept_large.blocks[i].size);
}

/* Maps a huge page more than is wanted, and cuts off both ends. */
static void *map_at_huge_page(size_t size)
{
    if (size > PTRDIFF_MAX)
        return NULL;
    size = jt_round_up(size, (size_t)sysconf(_SC_PAGESIZE));
    char *const wide = mmap(NULL, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    const size_t lead = -(uintptr_t)wide % HUGE_PAGE_BYTES;
    if (lead)
        (void)munmap(wide, lead);
    (void)munmap(wide + lead + size, HUGE_PAGE_BYTES - lead);
    return wide + lead;
}

void *jt_large_allocate(size_t size)
{
    if (__lsan_ignore_object)
        return malloc(size);
    const large_block kept = take_kept_block(size);
    void *block = kept.bytes ? jt_large_resize(kept.bytes, kept.size, size) : NULL;
    if (kept.bytes && !block)
        (void)munmap(kept.bytes, kept.size);
    if (!block)
        block = map_at_huge_page(size);
    if (block)
        (void)madvise(block, size, MADV_HUGEPAGE);
    return block;
}

void *jt_large_resize(void *block, size_t old_size, size_t size)
{
    if (__lsan_ignore_object)
        return realloc(block, size);
    void *const resized = mremap(block, old_size, size, MREMAP_MAYMOVE);
    return resized == MAP_FAILED ? NULL : resized;
}

void jt_large_release(void *block, size_t size)
{
    if (__lsan_ignore_object)
        free(block);
    else if (!keep_block((large_block){block, size}))
        (void)munmap(block, size);
}

#else

void *jt_large_allocate(size_t size)
{
    return malloc(size);
}

void *jt_large_resize(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    return realloc(block, size);
}

void jt_large_release(void *block, size_t size)
{
    (void)size;
    free(block);
}

#endif
