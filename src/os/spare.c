/* The blocks that each thread keeps for its next document. See heap.h. */
#include "os/heap.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "os/thread.h"

#if JT_HAS_THREADS && JT_HAS_PTHREADS

/* A block that is kept must still count as freed, or a use after free would go unseen. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#endif

/*
 * The blocks are in one table, where unloading the library can find them all. Nothing runs when a
 * thread ends, since the library's code may be gone by then: its slot passes to the next thread
 * that is given the same id. So a slot has at most one living owner, and only that one fills it.
 */
enum { SPARE_SLOT_BITS = 9, SPARE_SLOTS = 1 << SPARE_SLOT_BITS, SPARE_PROBES = 8 };

typedef struct spare_slot {
    _Alignas(64) _Atomic(void *) blocks[JT_SPARE_KINDS]; /* in a cache line of its own */
} spare_slot;

static spare_slot spare_slots[SPARE_SLOTS];
static atomic_uintptr_t spare_owners[SPARE_SLOTS]; /* each is set once */
static atomic_bool spares_are_closed;

/* Finds or claims a slot from `first` on. NULL if all that are near belong to other threads. */
JT_COLD static spare_slot *probe_spare_slots(size_t first, uintptr_t self)
{
    for (size_t step = 0; step < SPARE_PROBES; step++) {
        const size_t i = (first + step) % SPARE_SLOTS;
        uintptr_t owner = atomic_load_explicit(&spare_owners[i], memory_order_relaxed);
        if (owner == self ||
            (!owner && atomic_compare_exchange_strong(&spare_owners[i], &owner, self)))
            return &spare_slots[i];
    }
    return NULL;
}

static inline spare_slot *own_spare_slot(void)
{
    const uintptr_t self = (uintptr_t)pthread_self();
    const size_t i = (size_t)(self * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SPARE_SLOT_BITS));
    if (jt_likely(atomic_load_explicit(&spare_owners[i], memory_order_relaxed) == self))
        return &spare_slots[i];
    return probe_spare_slots(i, self);
}

/* Whoever empties a slot does so by an exchange, since at exit its owner may still be parsing. */
static void *empty_spare_slot(spare_slot *slot, size_t kind)
{
    return atomic_exchange_explicit(&slot->blocks[kind], NULL, memory_order_acquire);
}

/* A plugin's other destructors may run later, and free documents. Those blocks are not kept. */
__attribute__((destructor)) static void free_spare_blocks(void)
{
    spares_are_closed = true;
    for (size_t i = 0; i < SPARE_SLOTS; i++) {
        if (atomic_load_explicit(&spare_owners[i], memory_order_relaxed))
            for (size_t kind = 0; kind < JT_SPARE_KINDS; kind++)
                free(empty_spare_slot(&spare_slots[i], kind));
    }
}

void *jt_spare_take(size_t kind, size_t size)
{
    spare_slot *const slot = own_spare_slot();
    void *const block = slot ? empty_spare_slot(slot, kind) : NULL;
    if (block)
        ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void jt_spare_release(size_t kind, void *block, size_t size)
{
    spare_slot *const slot = own_spare_slot();
    if (!slot || atomic_load_explicit(&slot->blocks[kind], memory_order_relaxed) ||
        atomic_load_explicit(&spares_are_closed, memory_order_relaxed)) {
        free(block);
        return;
    }
    ASAN_POISON_MEMORY_REGION(block, size);
    atomic_store_explicit(&slot->blocks[kind], block, memory_order_release);
}

#else

void *jt_spare_take(size_t kind, size_t size)
{
    (void)kind;
    (void)size;
    return NULL;
}

void jt_spare_release(size_t kind, void *block, size_t size)
{
    (void)kind;
    (void)size;
    free(block);
}

#endif
