/*
 * Parsing records ahead of the caller, on threads.
 *
 * The caller's thread cuts the input into batches of records, and puts them in a ring. Workers take
 * the batches in order, and so does the caller when the one that it needs is not ready. It never
 * waits for input: when the ring is empty, the stream goes on by itself.
 */
#ifndef JT_STREAM_AHEAD_H
#define JT_STREAM_AHEAD_H

#include "stream/descriptor.h"
#include "stream/entry.h"

typedef struct jt_ahead jt_ahead;

/* A stream shorter than this is done before a thread has started. */
#ifdef JT_TINY
#define JT_AHEAD_FROM_BYTES 0u
#else
#define JT_AHEAD_FROM_BYTES (256u << 10)
#endif

/* The arguments outlive it, and the settings' allocator is safe for threads. NULL if out of memory.
 */
jt_ahead *jt_ahead_new(const jt_settings *settings, jt_splitter *splitter,
                       jt_descriptor *descriptor);

/* The next record, valid until the next call. It may be JT_UNPARSED. NULL if none is ahead. */
jt_entry *jt_ahead_next(jt_ahead *ahead);

/* Takes NULL too. */
void jt_ahead_free(jt_ahead *ahead);

#endif
