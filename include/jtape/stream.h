/*
 * Streams of records: JSON Lines, documents that simply follow one another, or the elements of one
 * large document. The input comes from memory, a file descriptor or a read function, or in chunks
 * split at any byte. Memory follows the largest record, not the stream. An input that starts with
 * the byte 0x1E is read as a JSON text sequence (RFC 7464), unless `elements` is set.
 *
 * A stream is for one thread at a time. Streams share nothing. That thread may be cancelled while
 * it waits for a descriptor, and the stream freed then. The child of a fork may read on or free it.
 */
#ifndef JTAPE_STREAM_H
#define JTAPE_STREAM_H

#include "../jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Records may span lines, or share one. Nothing then tells where the next one starts after a bad
 * one, so the first error ends the stream.
 */
#define JT_STREAM_CONCATENATED 0x1u
/* Give JT_NEED_INPUT rather than wait for a descriptor, as if it had O_NONBLOCK. */
#define JT_STREAM_NO_WAIT 0x2u

#define JT_DEFAULT_MAX_RECORD (256u << 20)

/* Zero is every field's default, and NULL means all defaults. Calls copy it. */
typedef struct jt_stream_options {
    uint32_t flags; /* unknown ones are refused */

    /*
     * For each record. `threads` parse records side by side, which are still given in order.
     * `max_memory` limits each record's document. JT_ONE_VALUE and JT_MAP_FILE are refused.
     */
    const jt_options *parse;

    uint64_t max_record; /* a longer record is JT_ERR_TOO_LARGE; JT_DEFAULT_MAX_RECORD */

    /*
     * Give only the lines whose first byte is at or after range_start and before range_end, so that
     * ranges that meet share a file out exactly. A range_end of 0 is the end of the input. Offsets
     * still count from the start of the input, but lines count from the range's first.
     */
    uint64_t range_start;
    uint64_t range_end;

    /*
     * A JSON Pointer, such as "" or "/data". The input is then one document, and the records are
     * the children of the array or object there. All the text is checked, and the first error ends
     * the stream. If no container is there, the text's end gives JT_ERR_NOT_FOUND or JT_ERR_TYPE.
     * The first member with a key of the pointer is entered; a second is JT_ERR_DUPLICATE_KEY.
     *
     * With JT_STREAM_CONCATENATED, they are those of one document after another. One with nothing
     * or null at the pointer has none, and JT_ERR_NOT_FOUND comes only if no document had the
     * container. Any other type is JT_ERR_TYPE at that document's end.
     */
    const char *elements;
} jt_stream_options;

#define JT_STREAM_OPTIONS_INIT JT_ZEROS_

/*
 * Valid until the next call that reads, resets or frees its stream. With a fault that lies in no
 * record, such as between two elements, `text` is the input around it.
 */
typedef struct jt_record {
    jt_value root; /* missing if the record is bad */
    jt_doc *doc;   /* to read or edit, but not to free or parse into; NULL if bad */
    jt_str text;   /* what spans count from; no line ending. Empty if too large to keep */
    size_t offset; /* of the text, in the stream */
    size_t line;   /* on which the text starts, from 1 */
    jt_str key;    /* under `elements`, of an object's member; otherwise {NULL, 0} */
    size_t index;  /* under `elements`, its place in its container, from 0; otherwise 0 */
    size_t column_, uncounted_; /* private */
} jt_record;

/* The line and column at which the text of a good record starts. */
JT_API jt_location jt_record_start(const jt_record *record);

typedef struct jt_stream jt_stream;

/* All four give a stream for jt_stream_free, or NULL on failure. */

/* Reads `len` bytes, which must stay unchanged until the stream is freed. */
JT_API jt_stream *jt_stream_new_memory(const char *json, size_t len, const jt_stream_options *opt,
                                       jt_error *err);

/*
 * Reads what is left of `fd`, and leaves it open. It seeks to a range if it can. UTF-16 with a byte
 * order mark is converted, and offsets then count the UTF-8.
 */
JT_API jt_stream *jt_stream_new_fd(int fd, const jt_stream_options *opt, jt_error *err);

/* The same for what `read` gives. If that returns EAGAIN, the stream gives JT_NEED_INPUT. */
JT_API jt_stream *jt_stream_new_callback(jt_read_fn *read, void *context,
                                         const jt_stream_options *opt, jt_error *err);

/* Reads what jt_stream_push gives it. */
JT_API jt_stream *jt_stream_new(const jt_stream_options *opt, jt_error *err);

/*
 * Lends the stream its next chunk, which must stay unchanged until jt_stream_next gives
 * JT_NEED_INPUT or JT_END, or the stream is freed. Only a record that crosses chunks is copied.
 * JT_ERR_ARGUMENT, and nothing taken, if the last chunk is still lent or the input is finished.
 */
JT_API jt_status jt_stream_push(jt_stream *stream, const char *chunk, size_t len, jt_error *err);

/* Says that no more chunks will come, so that the last record is given, or found to be cut off. */
JT_API void jt_stream_finish(jt_stream *stream);

/*
 * Takes the next record. Blank lines are passed over. Returns:
 *
 *   JT_OK          with the record.
 *   JT_NEED_INPUT  when no record is complete: push a chunk, or wait for the descriptor.
 *   JT_END         when there are no more, and from then on.
 *   an error       for one record, which `record` describes. The place in `err` counts from the
 *                  start of the stream. The next call goes on with the next line; after JT_ERR_IO,
 *                  for compressed data, and with JT_STREAM_CONCATENATED or `elements`, it gives
 *                  JT_END.
 *
 * JT_ERR_ARGUMENT if `stream` or `record` is NULL.
 */
JT_API jt_status jt_stream_next(jt_stream *stream, jt_record *record, jt_error *err);

/*
 * In place of jt_stream_next: checks that the input is one valid document, of any size and shape,
 * in a few megabytes. Returns JT_NEED_INPUT as above, and at last JT_OK or what jt_parse would.
 * `around` may be NULL. It gets the text around a fault, or else no text and the offset reached.
 * JT_REJECT_DUPLICATES keeps a copy of every key.
 * JT_ERR_ARGUMENT if the stream has a range or `elements`, is concatenated, or has given records.
 */
JT_API jt_status jt_stream_check(jt_stream *stream, jt_record *around, jt_error *err);

/*
 * Forgets the input so far, and keeps the options and the memory for another. A descriptor or a
 * function is read from where it then stands. Any other stream takes chunks, as one from
 * jt_stream_new does.
 */
JT_API void jt_stream_reset(jt_stream *stream);

/* Takes NULL too. With threads, call it before the input goes away: they may be reading ahead. */
JT_API void jt_stream_free(jt_stream *stream);

/* ---- Records on all cores -------------------------------------------------------------------- */

/*
 * A worker's output. What is written to it is delivered in the order of the records, in pieces. One
 * write is never split between two pieces. Each piece comes with totals, a struct of yours that
 * starts as zeros: counts that are added up on delivery are exact even if the job is stopped.
 */
typedef struct jt_sink jt_sink;

/* A jt_write_fn, whose context is a jt_sink. Returns 0, or ECANCELED if the job has stopped. */
JT_API int jt_sink_write(void *sink, const char *bytes, size_t len);

/* Those of the present piece, which a write may end. The address stays the same. */
JT_API void *jt_sink_totals(jt_sink *sink);

/* Ends the present piece now, so that its totals say nothing of what is written next. */
JT_API void jt_sink_end_piece(jt_sink *sink);

/* Takes a piece of output, which may be empty. Returns false to stop the job. */
typedef bool jt_deliver_fn(void *context, jt_str output, const void *totals);

#define JT_MAX_TOTALS_SIZE 65536u

typedef struct jt_stream_job {
    /*
     * Gets a record, or a fault if err->status is not JT_OK, as from jt_stream_next. Many workers
     * run it at once, each with its own state. Returns false to stop the job after this record.
     * Other workers may have gone ahead by then: their output and totals are dropped.
     */
    bool (*visit)(void *state, const jt_record *record, const jt_error *err, jt_sink *sink);

    /* On any of the job's threads, but never on two at once. */
    jt_deliver_fn *deliver;
    size_t totals_size;

    /*
     * Make and free a worker's state, on the calling thread. Either may be NULL: the state is then
     * `context`. If `open` returns NULL, the job has fewer workers. A worker keeps its sink.
     */
    void *(*open)(void *context, jt_sink *sink);
    void (*close)(void *context, void *state);

    void *context;
} jt_stream_job;

/*
 * Visits the rest of the stream's records, on up to `threads` of its parse options. All output is
 * delivered before the call waits for input. Returns:
 *
 *   JT_OK             when the input is over, or the job was stopped. The stream has then ended.
 *   JT_NEED_INPUT     as jt_stream_next does. Call it again, and the same job goes on. Until it is
 *                     over, only that, a push, a finish, a reset or a free may follow.
 *   JT_ERR_NO_MEMORY  if the job could not start or go on. No record is passed over in silence.
 */
JT_API jt_status jt_stream_run(jt_stream *stream, const jt_stream_job *job, jt_error *err);

#ifdef __cplusplus
}
#endif

#endif
