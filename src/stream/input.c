/* A stream's input: chunks from the source or the caller, and the framing that cuts them. */
#include "base/error.h"
#include "stream/stream.h"

/* From this length, an unfinished record is checked even while its input keeps coming. */
#ifdef JT_TINY
enum { LONG_RECORD = 300 };
#else
enum { LONG_RECORD = 256 << 10 };
#endif

/* ---- Chunks ---------------------------------------------------------------------------------- */

/* Acts on the encoding and the framing that the source has found in the first bytes. */
static void settle_framing(jt_stream *s)
{
    jt_source *const source = &s->source;
    if (source->encoding > JT_ENCODING_UTF8 && (s->opt.range_start || s->opt.range_end))
        jt_error_set(&source->failure, JT_ERR_ENCODING,
                     "a byte range cannot split UTF-16 text: convert it to UTF-8");
    if (source->is_sequence && !s->elements)
        jt_sequence_start(&s->splitter);
}

static void seek_to_range(jt_stream *s)
{
    jt_source *const source = &s->source;
    const size_t distance = jt_min(s->splitter.skip_from, source->file.left);
    if (jt_source_peek(source) && jt_file_seek(source->fd, source->file.position + distance))
        s->splitter.offset = distance;
    settle_framing(s);
}

void jt_stream_start_input(jt_stream *s)
{
    jt_splitter_init(&s->splitter, &s->opt, &s->settings, &s->heap);
    if (s->elements)
        jt_elements_start(s->elements, &s->splitter);
    jt_group_end_values(&s->group);
    s->lent = (jt_str){"", 0};
    s->chunk_lent = s->fed_by_job = s->failed = s->checking = false;
    s->bytes_in_runs = 0;
    s->ahead_from = s->threaded
                        ? (size_t)jt_min64(s->opt.range_start, SIZE_MAX / 2) + JT_AHEAD_FROM_BYTES
                        : SIZE_MAX;
    jt_source_start(&s->source, s->source.fd, s->source.read, s->source.context);
    if (s->splitter.skip_from > 0)
        seek_to_range(s);
}

bool jt_stream_read(jt_stream *s, jt_buffer *buffer, jt_heap *heap, bool wait, jt_str *chunk)
{
    *chunk = (jt_str){"", 0};
    if (!jt_buffer_grow(buffer, heap, JT_CHUNK_BYTES + JT_READ_ALIGNMENT)) {
        jt_heap_error(heap, &s->source.failure);
        return true;
    }
    chunk->ptr = jt_buffer_aligned(buffer);
    return jt_source_read(&s->source, jt_buffer_aligned(buffer), JT_CHUNK_BYTES, wait, &chunk->len);
}

bool jt_stream_feed(jt_stream *s, bool wait)
{
    jt_source *const source = &s->source;
    const bool is_first = source->encoding == JT_ENCODING_UNKNOWN;
    jt_str chunk;
    if (jt_source_reads(source)) {
        if (!jt_stream_read(s, &s->chunk, &s->heap, wait, &chunk))
            return false;
    } else if (s->lent.len > 0 || source->ended) {
        chunk = jt_source_take_lent(source, &s->lent);
    } else {
        return false;
    }
    if (is_first)
        settle_framing(s);
    const jt_status failure = source->failure.status;
    if (failure == JT_ERR_ENCODING) /* no part of an input in another format is a record */
        chunk.len = 0;
    s->splitter.rest = chunk;
    s->splitter.last_chunk = source->ended && s->lent.len == 0 && failure == JT_OK;
    return true;
}

bool jt_stream_make_checker(jt_stream *s)
{
    if (!s->checker && (s->checker = jt_heap_allocate(&s->heap, sizeof *s->checker)))
        jt_checker_init(s->checker, &s->settings, &s->heap);
    return s->checker;
}

/*
 * A fault in an unfinished document or element should not have to wait for its end. So a checker
 * follows one that is long, or whose input has `paused`. At a fault the input is ended, and the
 * record's parse then finds and words it. True if so, or if there is a fault between elements.
 */
static bool finds_early_fault(jt_stream *s, bool paused)
{
    jt_splitter *const splitter = &s->splitter;
    const jt_str text = s->elements ? jt_elements_unfinished(s->elements, splitter)
                                    : (jt_str){splitter->carry.bytes, splitter->carry.len};
    if (text.len == 0)
        return paused && s->elements && jt_checker_pause(&s->elements->checker);
    if ((!paused && text.len < LONG_RECORD) || !jt_stream_make_checker(s))
        return false;
    jt_checker *const c = s->checker;
    if (splitter->checked == 0) {
        c->settings.flags &= ~JT_REJECT_DUPLICATES; /* it would make the checker slow */
        jt_checker_start(c, 0, (jt_location){1, 1}, s->elements);
    }
    jt_checker_feed(c, (jt_str){text.ptr + splitter->checked, text.len - splitter->checked});
    splitter->checked = text.len;
    if (paused)
        jt_checker_pause(c);
    const bool found = c->err.status != JT_OK && c->err.status < JT_ERR_ARGUMENT;
    splitter->last_chunk |= found;
    return found;
}

bool jt_stream_refill(jt_stream *s)
{
    const bool waits = jt_stream_waits(s);
    if (!jt_splitter_follows_brackets(&s->splitter))
        return jt_stream_feed(s, waits);
    return finds_early_fault(s, false) || jt_stream_feed(s, false) || finds_early_fault(s, true) ||
           (waits && jt_stream_feed(s, true));
}

jt_status jt_stream_push(jt_stream *stream, const char *chunk, size_t len, jt_error *err)
{
    if (!stream || (!chunk && len))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream or the chunk is NULL");
    if (jt_is_negative_size(len))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the chunk's length is negative");
    if (jt_source_reads(&stream->source))
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "the stream reads from a file descriptor or a function");
    if (stream->source.ended)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream's input is finished");
    if (stream->chunk_lent)
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "the last chunk is still in use: take records until JT_NEED_INPUT");
    if (len > 0) {
        stream->lent = (jt_str){chunk, len};
        stream->chunk_lent = true;
    }
    return jt_error_clear(err);
}

void jt_stream_finish(jt_stream *stream)
{
    if (stream && !jt_source_reads(&stream->source))
        stream->source.ended = true;
}

/* ---- Frames ---------------------------------------------------------------------------------- */

static jt_status next_frame(jt_stream *s, jt_frame *frame)
{
    switch (s->splitter.framing) {
    case JT_FRAMING_LINES:
        return jt_lines_next(&s->splitter, frame);
    case JT_FRAMING_SEQUENCE:
        return jt_sequence_next(&s->splitter, frame);
    case JT_FRAMING_DOCUMENTS:
        return jt_documents_next(&s->splitter, frame);
    default:
        return jt_elements_next(s->elements, &s->splitter, frame);
    }
}

jt_status jt_stream_cut_slowly(jt_stream *s, jt_frame *frame)
{
    jt_splitter *const splitter = &s->splitter;
    if (s->source.encoding == JT_ENCODING_UNKNOWN)
        return JT_NEED_INPUT;
    while (!splitter->ended) {
        if (splitter->carry_given) {
            splitter->carry.len = 0;
            splitter->carry_given = false;
        }
        const jt_status status = next_frame(s, frame);
        splitter->at_line_start = splitter->framing == JT_FRAMING_LINES && !splitter->ended &&
                                  !splitter->skipping && !splitter->nuls &&
                                  splitter->carry.len == 0;
        if (status != JT_OK || frame->text.len > 0 || frame->kind != JT_FRAME_WHOLE)
            return status;
    }
    return JT_END;
}
