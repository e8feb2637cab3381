/* Buffers of bytes that grow, and are kept for reuse. */
#ifndef JT_OS_BUFFER_H
#define JT_OS_BUFFER_H

#include "os/grow.h"

typedef struct jt_buffer {
    char *bytes;
    size_t len;
    size_t capacity;
} jt_buffer;

/* Keeps the bytes. False, and nothing changed, if there is no memory. */
static inline bool jt_buffer_grow(jt_buffer *buffer, jt_heap *heap, size_t capacity)
{
    if (capacity <= buffer->capacity)
        return true;
    char *const bytes = jt_grow_exactly(heap, buffer->bytes, NULL, 1, &buffer->capacity, capacity);
    if (bytes)
        buffer->bytes = bytes;
    return bytes != NULL;
}

/* The same for `more` bytes at the end. The room doubles, but stops at `most` if that fits. */
static inline bool jt_buffer_make_room(jt_buffer *buffer, jt_heap *heap, size_t more, size_t most)
{
    const size_t needed = buffer->len + more;
    return needed <= buffer->capacity ||
           jt_buffer_grow(buffer, heap, jt_max(needed, jt_min(jt_max(2 * needed, 256), most)));
}

static inline bool jt_buffer_append(jt_buffer *buffer, jt_heap *heap, jt_str bytes, size_t most)
{
    if (!jt_buffer_make_room(buffer, heap, bytes.len, most))
        return false;
    if (bytes.len > 0)
        memcpy(buffer->bytes + buffer->len, bytes.ptr, bytes.len);
    buffer->len += bytes.len;
    return true;
}

/*
 * Where to read a file into a buffer that has JT_READ_ALIGNMENT to spare. On AMD's Zen 3, a read to
 * an address that starts no cache line can take several times as long.
 */
#ifdef JT_TINY
#define JT_READ_ALIGNMENT 1
#else
#define JT_READ_ALIGNMENT 64
#endif

static inline char *jt_buffer_aligned(const jt_buffer *buffer)
{
    return buffer->bytes + (0 - (uintptr_t)buffer->bytes) % JT_READ_ALIGNMENT;
}

static inline void jt_buffer_release(jt_buffer *buffer, jt_heap *heap)
{
    jt_heap_release(heap, buffer->bytes, buffer->capacity);
    *buffer = (jt_buffer){0};
}

/* Takes the bytes of `from` away, and leaves it the room that `to` had. */
static inline void jt_buffer_take(jt_buffer *to, jt_buffer *from)
{
    const jt_buffer room = {to->bytes, 0, to->capacity};
    *to = *from;
    *from = room;
}

#endif
