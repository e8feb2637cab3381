/* A heap's blocks, from the caller's allocator or the system, and its sharing among threads. */
#include "os/heap.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "base/error.h"

/* Tape words have room for 48 bits of address. */
#define ADDRESS_LIMIT ((uint64_t)1 << 48)

#if JT_HAS_OS && defined(__aarch64__) && defined(__linux__)
#include <sys/mman.h>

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

/*
 * On aarch64, malloc may put a tag in the top byte of each pointer, and the CPU may then refuse any
 * access without it. If so, this is an allocator of whole pages, which have no tags. Else NULL.
 * Such a malloc keeps tag 0 for memory that is not in use, so one block tells.
 */
static const jt_allocator *default_allocator(void)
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
#else
#define default_allocator() NULL
#endif

void jt_heap_init(jt_heap *heap, const jt_allocator *allocator, size_t limit)
{
    *heap = (jt_heap){.limit = limit ? limit : SIZE_MAX};
    if (!allocator)
        allocator = default_allocator();
    if (allocator)
        heap->allocator = *allocator;
}

void jt_heap_init_for_output(jt_heap *heap, const jt_allocator *allocator)
{
    *heap = (jt_heap){.limit = SIZE_MAX, .for_output = true};
    if (allocator)
        heap->allocator = *allocator;
}

jt_status jt_heap_error(const jt_heap *heap, jt_error *err)
{
    return jt_error_set(err, heap->failure,
                        heap->too_high
                            ? "the allocator gave an address past 2^48, such as a tagged "
                              "pointer: give it untagged memory, or leave it unset"
                            : NULL);
}

static void *refuse(jt_heap *heap, jt_status why)
{
    heap->failure = why;
    heap->too_high = false;
    return NULL;
}

static void *refuse_size(jt_heap *heap, size_t more)
{
    const bool meets_limit = heap->limit != SIZE_MAX && more > jt_heap_room(heap);
    return refuse(heap, meets_limit ? JT_ERR_MEMORY_LIMIT : JT_ERR_NO_MEMORY);
}

/* With 32 bits an allocator might grant half the addresses, and twice that size would wrap. */
static bool is_past_any_block(size_t size)
{
    return sizeof size == 4 && jt_is_negative_size(size);
}

/* Without an allocator, whether a block of this size is from large_blocks.c and not malloc. */
static bool is_large_block(const jt_heap *heap, size_t size)
{
    return size >= JT_LARGE_BLOCK && !heap->for_output;
}

void *jt_heap_allocate(jt_heap *heap, size_t size)
{
    size = jt_max(size, 1);
    if (size > jt_heap_room(heap) || is_past_any_block(size))
        return refuse_size(heap, size);
    const jt_allocator *const a = &heap->allocator;
    void *const block = a->allocate                  ? a->allocate(a->context, size)
                        : is_large_block(heap, size) ? jt_large_allocate(size)
                                                     : malloc(size);
    if (!block)
        return refuse(heap, JT_ERR_NO_MEMORY);
    heap->held += size;
    if ((uint64_t)(uintptr_t)block + size > ADDRESS_LIMIT && !heap->for_output) {
        jt_heap_release(heap, block, size);
        heap->failure = JT_ERR_NO_MEMORY;
        heap->too_high = true;
        return NULL;
    }
    return block;
}

static void release_system_block(const jt_heap *heap, void *ptr, size_t size)
{
    if (is_large_block(heap, size))
        jt_large_release(ptr, size);
    else
        free(ptr);
}

static void *resize_system_block(const jt_heap *heap, void *ptr, size_t old_size, size_t size)
{
    const bool large = is_large_block(heap, size);
    if (large == is_large_block(heap, old_size))
        return large ? jt_large_resize(ptr, old_size, size) : realloc(ptr, size);
    void *const block = large ? jt_large_allocate(size) : malloc(size);
    if (block) {
        memcpy(block, ptr, jt_min(old_size, size));
        release_system_block(heap, ptr, old_size);
    }
    return block;
}

void *jt_heap_resize(jt_heap *heap, void *ptr, size_t old_size, size_t size)
{
    if (!ptr)
        return jt_heap_allocate(heap, size);
    old_size = jt_max(old_size, 1);
    size = jt_max(size, 1);
    const jt_allocator *const a = &heap->allocator;
    void *block;
    if (a->allocate && !a->reallocate) {
        block = jt_heap_allocate(heap, size);
        if (block) {
            memcpy(block, ptr, jt_min(old_size, size));
            jt_heap_release(heap, ptr, old_size);
        }
        return block;
    }
    if ((size > old_size && size - old_size > jt_heap_room(heap)) || is_past_any_block(size))
        return refuse_size(heap, size - old_size);
    block = a->allocate ? a->reallocate(a->context, ptr, old_size, size)
                        : resize_system_block(heap, ptr, old_size, size);
    if (!block)
        return refuse(heap, JT_ERR_NO_MEMORY);
    heap->held += size - old_size;
    return block;
}

void jt_heap_release(jt_heap *heap, void *ptr, size_t size)
{
    if (!ptr)
        return;
    size = jt_max(size, 1);
    heap->held -= size;
    if (!heap->allocator.allocate)
        release_system_block(heap, ptr, size);
    else if (heap->allocator.release)
        heap->allocator.release(heap->allocator.context, ptr, size);
}

/* ---- Threads --------------------------------------------------------------------------------- */

void jt_heap_share(jt_heap *heap, jt_heap_lock *lock)
{
    *lock = (jt_heap_lock){.mutex = JT_MUTEX_INIT, .forks = jt_fork_count()};
    heap->lock = lock;
}

void jt_heap_unshare(jt_heap *heap)
{
    jt_mutex_destroy(&heap->lock->mutex);
    heap->lock = NULL;
}

void jt_heap_enter(jt_heap *heap)
{
    jt_heap_lock *const lock = heap->lock;
    if (!lock)
        return;
    if (lock->forks != jt_fork_count()) /* a thread of the parent may have held it */
        jt_heap_share(heap, lock);
    jt_mutex_lock(&lock->mutex);
    lock->cancel_state = jt_cancel_put_off();
}

void jt_heap_leave(jt_heap *heap)
{
    if (!heap->lock)
        return;
    const int cancel_state = heap->lock->cancel_state;
    jt_mutex_unlock(&heap->lock->mutex);
    jt_cancel_restore(cancel_state);
}

/* The context of an allocator that passes each call to a shared heap, which holds this too. */
typedef struct shared_allocator {
    jt_heap heap;
    jt_heap_lock lock;
} shared_allocator;

static void *shared_reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    jt_heap *const heap = &((shared_allocator *)context)->heap;
    jt_heap_enter(heap);
    void *const block = jt_heap_resize(heap, ptr, old_size, size);
    jt_heap_leave(heap);
    return block;
}

static void *shared_allocate(void *context, size_t size)
{
    return shared_reallocate(context, NULL, 0, size);
}

static void shared_release(void *context, void *ptr, size_t size)
{
    shared_allocator *const a = context;
    jt_heap_enter(&a->heap);
    jt_heap_release(&a->heap, ptr, size);
    const bool was_last = a->heap.held == sizeof *a;
    jt_heap_leave(&a->heap);
    if (was_last) {
        jt_heap_unshare(&a->heap);
        jt_heap_release(&a->heap, a, sizeof *a);
    }
}

void *jt_heap_allocate_for_threads(jt_heap *heap, size_t size)
{
    shared_allocator *const a = jt_heap_allocate(heap, sizeof *a);
    if (!a)
        return NULL;
    a->heap = (jt_heap){.allocator = heap->allocator, .held = sizeof *a, .limit = SIZE_MAX};
    jt_heap_share(&a->heap, &a->lock);
    heap->allocator = (jt_allocator){shared_allocate, shared_reallocate, shared_release, a};
    void *const block = jt_heap_allocate(heap, size);
    if (!block)
        shared_release(a, NULL, 0);
    return block;
}
