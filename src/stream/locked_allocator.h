/*
 * The caller's allocator behind a lock, for documents that are filled side by side. It lasts as
 * long as any of its blocks, because an index or a search of a record may outlive the stream.
 */
#ifndef JT_STREAM_LOCKED_ALLOCATOR_H
#define JT_STREAM_LOCKED_ALLOCATOR_H

#include "os/heap.h"

/*
 * Puts the heap's allocator behind a lock, and takes a first block through it. NULL, with the
 * heap's `failure` set, if there is no memory.
 */
void *jt_heap_lock_and_allocate(jt_heap *heap, size_t size);

#endif
