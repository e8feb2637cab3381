/*
 * The caller's allocator, with a count of what is held, a limit on it, and a lock for threads.
 * Without one, memory comes from malloc, but for the two kinds of block at the end of this file.
 */
#ifndef JT_OS_HEAP_H
#define JT_OS_HEAP_H

#include "os/thread.h"

typedef struct jt_heap_lock {
    jt_mutex mutex;
    unsigned forks;   /* jt_fork_count, when the mutex was made */
    int cancel_state; /* of the thread that holds it */
} jt_heap_lock;

typedef struct jt_heap {
    jt_allocator allocator;
    size_t held;
    size_t limit;
    jt_heap_lock *lock; /* NULL unless threads share the heap */
    jt_status failure;  /* of the last refusal: JT_ERR_NO_MEMORY or JT_ERR_MEMORY_LIMIT */
    bool for_output;    /* no tape word will point into it, and the caller may free() it */
    bool too_high;      /* the last refusal was of an address that a tape word cannot hold */
} jt_heap;

/*
 * NULL stands for malloc and, for large blocks, mappings; or for untagged pages where malloc tags.
 * So only the heap can release its blocks. A limit of 0 is none.
 */
void jt_heap_init(jt_heap *heap, const jt_allocator *allocator, size_t limit);

/* For text that goes to the caller: NULL always stands for malloc, and any address will do. */
void jt_heap_init_for_output(jt_heap *heap, const jt_allocator *allocator);

/* Fills `err` with the cause of the last refusal, and returns its status. */
jt_status jt_heap_error(const jt_heap *heap, jt_error *err);

/*
 * Both return NULL and set `failure` when refused. A refused resize leaves the old block alone.
 * Only a new block is sure to lie below 2^48: by the time that a resized one shows its address, the
 * old one is gone and it is too late to refuse. So no tape word may point into a resized block.
 */
void *jt_heap_allocate(jt_heap *heap, size_t size);
void *jt_heap_resize(jt_heap *heap, void *ptr, size_t old_size, size_t size);

/* `ptr` may be NULL, and may be the block that holds `heap` itself. */
void jt_heap_release(jt_heap *heap, void *ptr, size_t size);

static inline size_t jt_heap_room(const jt_heap *heap)
{
    return heap->limit - heap->held;
}

/* For memory that lives beside `parent`, within the room that it leaves, and may outlive it. */
static inline jt_heap jt_heap_beside(const jt_heap *parent)
{
    const size_t limit = parent->limit == SIZE_MAX ? SIZE_MAX : jt_heap_room(parent);
    return (jt_heap){.allocator = parent->allocator, .limit = limit};
}

/* ---- Threads --------------------------------------------------------------------------------- */

/* Between these two calls threads may use the heap, each within jt_heap_enter and jt_heap_leave. */
void jt_heap_share(jt_heap *heap, jt_heap_lock *lock);
void jt_heap_unshare(jt_heap *heap);

/*
 * Takes the lock of a shared heap, and does nothing for any other. The caller's allocator may have
 * cancellation points, so a cancellation is put off meanwhile. The child of a fork finds it free.
 */
void jt_heap_enter(jt_heap *heap);
void jt_heap_leave(jt_heap *heap);

/*
 * For threads that each have a heap of their own on one allocator. Takes a first block, and puts
 * the allocator behind a shared heap, for `heap` and for all that copy its allocator. That lasts
 * until the last block is released, since an index or a search of a record may outlive its stream.
 * NULL, with the heap's `failure` set, if there is no memory.
 */
void *jt_heap_allocate_for_threads(jt_heap *heap, size_t size);

/* ---- large_blocks.c -------------------------------------------------------------------------- */

/*
 * Large blocks in huge pages. First touching such a block in small pages costs more than parsing
 * into it. The request for huge pages cannot be taken back, so it is never made for malloc's
 * memory, which the program will use next: each block is a mapping of its own.
 */

#define JT_LARGE_BLOCK ((size_t)4 << 20)

/* Released blocks are kept for the next documents, as malloc would keep them, up to this total. */
#define JT_LARGE_BYTES_KEPT ((size_t)32 << 20)

/*
 * As malloc, realloc and free, for sizes from JT_LARGE_BLOCK on. Where huge pages cannot be asked
 * for, that is what they are. A block must be given back with the size that it has.
 */
void *jt_large_allocate(size_t size);
void *jt_large_resize(void *block, size_t old_size, size_t size);
void jt_large_release(void *block, size_t size);

/* ---- spare.c --------------------------------------------------------------------------------- */

/*
 * Each thread may keep one block of each kind from malloc for its next use, which is quicker than
 * to free it and ask again. A later thread takes over the blocks of one that has ended, and all are
 * freed when the library is unloaded. All blocks of one kind must have the same size.
 */
enum { JT_SPARE_KINDS = 3 };

/* This thread's block, or NULL. */
void *jt_spare_take(size_t kind, size_t size);

/* Keeps or frees a block from malloc, which any thread may have got. */
void jt_spare_release(size_t kind, void *block, size_t size);

#endif
