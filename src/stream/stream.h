/*
 * What a stream holds. Its input passes through these files:
 *
 *     input.c    takes chunks from the source, and has a framing cut them into frames
 *     entry.c    parses a frame, alone or in its group
 *     records.c  gives the records to jt_stream_next; on threads, ahead.c parses them first
 *     job.c      or gives them to jt_stream_run's visitors, on threads a block (block.c) at a time
 *     verdict.c  gives the chunks to a checker instead, for jt_stream_check
 */
#ifndef JT_STREAM_STREAM_H
#define JT_STREAM_STREAM_H

#include "source/source.h"
#include "stream/elements/elements.h"
#include "stream/entry.h"

/*
 * A chunk is what one read asks for, and a job's block: large enough to hide the system call, and
 * small enough to stay in the cache. Threads parse ahead only after JT_AHEAD_FROM_BYTES of input.
 */
#ifdef JT_TINY
enum { JT_CHUNK_BYTES = 211, JT_AHEAD_FROM_BYTES = 0, JT_LINE_BATCH_COUNT = 5 };
#else
enum { JT_CHUNK_BYTES = 256 << 10, JT_AHEAD_FROM_BYTES = 256 << 10, JT_LINE_BATCH_COUNT = 96 };
#endif

struct jt_stream {
    jt_splitter splitter;
    jt_entry entry;
    jt_settings settings;  /* for a record */
    jt_stream_options opt; /* without its pointers */
    jt_elements *elements; /* NULL unless the options ask for them */

    jt_source source;
    jt_buffer chunk; /* what was read last, from jt_buffer_aligned on */
    jt_str lent;     /* what was pushed, and not yet given to the splitter */
    bool chunk_lent; /* the last chunk pushed is still in use */
    bool fed_by_job; /* jt_stream_next stops at the chunk's end */
    bool failed;     /* no record can follow */

    jt_checker *checker; /* for jt_stream_check, or for an unfinished record; made at need */
    bool checking;
    bool checked_in_parallel; /* the file was given to threads already */
    bool check_ended;

    bool threaded;
    size_t ahead_from; /* the offset at which threads start to parse ahead; SIZE_MAX for never */
    struct jt_ahead *ahead;
    struct jt_job *job;
    void (*end_job)(jt_stream *stream); /* a pointer, so that job.c is linked only if it is used */
    size_t bytes_in_runs; /* for the tests: how much of this input a job's workers framed alone */

    jt_heap heap;
    jt_group group;
    jt_parsed_line lines[JT_LINE_BATCH_COUNT]; /* for the group. Last, since it is never cleared */
};

/* ---- stream.c -------------------------------------------------------------------------------- */

/* A stream without input, to read parts of `s` on another thread. NULL if there is no memory. */
jt_stream *jt_stream_new_reader(const jt_stream *s);

/* ---- input.c --------------------------------------------------------------------------------- */

/* Starts a new input. The stream keeps only its options, its descriptor or function, and memory. */
void jt_stream_start_input(jt_stream *s);

/* Whether a call may wait for input. A read function decides that for itself. */
static inline bool jt_stream_waits(const jt_stream *s)
{
    return s->source.read || !(s->opt.flags & JT_STREAM_NO_WAIT);
}

/* Fills `buffer` from the source, as jt_source_read does. */
bool jt_stream_read(jt_stream *s, jt_buffer *buffer, jt_heap *heap, bool wait, jt_str *chunk);

/* Gives the splitter its next chunk, which may be empty. False if there is no input yet. */
bool jt_stream_feed(jt_stream *s, bool wait);

/* The same, but waits as the options say. At a fault in an unfinished record it ends the input. */
bool jt_stream_refill(jt_stream *s);

/* False if there is no memory for `checker`. */
bool jt_stream_make_checker(jt_stream *s);

/* jt_stream_cut for anything but an ordinary line that lies in the chunk. */
jt_status jt_stream_cut_slowly(jt_stream *s, jt_frame *frame);

/*
 * JT_OK with a frame, whose text lies in the chunk or, until the next call, in the carry.
 * JT_NEED_INPUT once the chunk is used up. Or JT_END.
 */
static inline jt_status jt_stream_cut(jt_stream *s, jt_frame *frame)
{
    if (jt_unlikely(!jt_splitter_peek_line(&s->splitter, s->splitter.rest.len, frame)))
        return jt_stream_cut_slowly(s, frame);
    jt_splitter_pass_line(&s->splitter, frame);
    return JT_OK;
}

/* ---- records.c ------------------------------------------------------------------------------- */

/* Parses a frame that another stream has cut. False if it holds neither a record nor a fault. */
bool jt_stream_give_frame(jt_stream *s, const jt_frame *frame, jt_record *record, jt_error *err);

/* ---- ahead.c --------------------------------------------------------------------------------- */

/* The next record, valid until the next call. It may be unparsed. NULL if none is ahead. */
jt_entry *jt_ahead_next(jt_stream *s);

/* Stops the threads and frees their batches. They do not start again for this input. */
void jt_ahead_end(jt_stream *s);

#endif
