/*
 * A worker's output, which is kept until its block is the oldest and then delivered in pieces.
 * <jtape/stream.h> has the calls that fill a sink.
 *
 * A sink never fails for lack of memory. When it can keep no more, the worker waits for its block's
 * turn and delivers what it has.
 */
#ifndef JT_OS_SINK_H
#define JT_OS_SINK_H

#include "jtape/stream.h"
#include "os/buffer.h"
#include "os/pipeline.h"

/* The output of one block. Set the heap, and leave the rest zero. */
typedef struct jt_pieces {
    jt_heap heap;
    jt_buffer bytes;
    jt_buffer marks; /* for each finished piece, where it ends in `bytes`, and its totals */
    bool stops;      /* nothing may be delivered after these */
} jt_pieces;

struct jt_sink {
    jt_deliver_fn *deliver;
    void *context;
    void *totals; /* of the piece that is being written */
    size_t totals_size;

    jt_pieces *pieces;     /* may be NULL if `most` is 0 */
    size_t most;           /* bytes to keep */
    jt_pipeline *pipeline; /* NULL if there are no other blocks to wait for */
    size_t number;         /* of the block */
    bool stopped;          /* all further output is dropped */
};

/* Delivers all that the sink has, once it is its block's turn. False if the job has stopped. */
bool jt_sink_flush(jt_sink *sink);

/* Ends the sink's block. With `stops`, no later block is to be delivered. */
void jt_sink_end_block(jt_sink *sink, bool stops);

/*
 * A pipeline's drain: delivers a block's pieces as any of its sinks would. Keeps their memory, up
 * to `kept` bytes. False if the job is to stop.
 */
bool jt_pieces_deliver(jt_pieces *pieces, const jt_sink *sink, size_t kept);

void jt_pieces_release(jt_pieces *pieces);

#endif
