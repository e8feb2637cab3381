/*
 * A block: one chunk of a stream's input, which a worker of a job reads.
 *
 * Only the stream's own splitter knows where records begin, and it has to see the blocks in order.
 * To keep its share small, the worker first scans its block for a run of whole records. The
 * splitter then frames only what lies around the run, and passes the run unread:
 *
 *     3}\n{"id":4}\n{"id":5}\n{"id":6}\n{"i
 *     ^^^^                              ^^^     the stream's splitter, with its carry
 *         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^        the worker's reader, from the splitter's state
 *
 * The splitter passes the run only if it arrives at its start between two records. Otherwise it
 * frames the whole block. So a wrong scan costs only time, and every record has its true place.
 */
#ifndef JT_STREAM_BLOCK_H
#define JT_STREAM_BLOCK_H

#include "stream/stream.h"

typedef struct jt_stream_block {
    jt_stream *reader; /* parses the frames and the run; its heap has the block's memory */
    jt_str text;
    jt_record_run run;

    /* What the stream's splitter has cut. The run comes before frame `run_at`, if that is set. */
    jt_frame *frames;
    size_t frame_count, frame_capacity, next_frame;
    size_t run_at;
    jt_buffer carry;     /* the text of a record that began in an earlier block */
    jt_buffer file_text; /* holds `text`, if the worker has read that itself */
} jt_stream_block;

/* The place after a text that starts at line 1, column 1. */
typedef jt_location jt_extent_fn(jt_str text);
#define JT_DECLARE_EXTENT(name) jt_extent_fn jt_extent_##name;
JT_EACH_SIMD_KERNEL(JT_DECLARE_EXTENT)

/* Finds the run in `text`. Any number of threads may do this at once. */
void jt_block_scan(jt_stream_block *b, jt_str text);

/* Takes the stream's splitter through the block. False if there is no memory for the frames. */
bool jt_block_cut(jt_stream_block *b, jt_stream *s);

/* Gives the next record or fault. False at the end of the block. */
bool jt_block_next(jt_stream_block *b, jt_record *record, jt_error *err);

/* Gives back the memory that a long record took. */
void jt_block_trim(jt_stream_block *b);

/* Frees the block's memory and its reader. */
void jt_block_release(jt_stream_block *b);

#endif
