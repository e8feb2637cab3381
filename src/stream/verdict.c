/* jt_stream_check: a stream's input goes to a checker, and large stretches of it to threads. */
#include <errno.h>

#include "base/error.h"
#include "stream/stream.h"

/* The checker reads the first bytes alone, so that a text in another format is refused at once. */
static void check_chunk(jt_stream *s)
{
    jt_splitter *const in = &s->splitter;
    const jt_str rest = in->rest;
    size_t done = jt_min(rest.len, JT_STRETCH_BYTES);
    jt_checker_feed(s->checker, (jt_str){rest.ptr, done});
    if (s->threaded)
        done += jt_check_in_parallel(
            s->checker, &(jt_check_text){.bytes = rest.ptr + done, .len = rest.len - done});
    jt_checker_feed(s->checker, (jt_str){rest.ptr + done, rest.len - done});
    jt_splitter_advance(in, rest.len);
}

/*
 * Gives the rest of a regular file to threads, once. The source reads on from where they stopped,
 * and so meets any read error itself.
 */
static void check_file_on_threads(jt_stream *s)
{
    jt_source *const source = &s->source;
    if (!s->threaded || s->checked_in_parallel || source->encoding != JT_ENCODING_UTF8 ||
        source->file.left <= s->splitter.offset)
        return;
    s->checked_in_parallel = true;
    const jt_check_text rest = {.fd = source->fd,
                                .position = source->file.position + s->splitter.offset,
                                .len = source->file.left - s->splitter.offset};
    if (!jt_file_seek(source->fd, rest.position + jt_check_in_parallel(s->checker, &rest)))
        jt_source_fail(source, errno);
}

/* False if there is no input yet. Else the checker has its result, or the source has failed. */
static bool check_input(jt_stream *s)
{
    jt_checker *const c = s->checker;
    for (check_chunk(s); c->err.status == JT_OK && !s->splitter.last_chunk; check_chunk(s)) {
        if (s->source.failure.status != JT_OK)
            return true;
        check_file_on_threads(s);
        if (c->err.status == JT_OK && !jt_stream_feed(s, false) && !jt_checker_pause(c) &&
            !(jt_stream_waits(s) && jt_stream_feed(s, true)))
            return false;
    }
    jt_checker_finish(c);
    jt_source_explain(&s->source, &c->err);
    return true;
}

static jt_status begin_check(jt_stream *s, jt_error *err)
{
    if (s->elements || s->opt.flags & JT_STREAM_CONCATENATED || s->opt.range_start ||
        s->opt.range_end || s->splitter.offset > 0 || s->splitter.ended)
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "a check is of one whole document: use a new or reset stream, without "
                            "a range, elements or JT_STREAM_CONCATENATED");
    if (!jt_stream_make_checker(s))
        return jt_heap_error(&s->heap, err);
    jt_checker_start(s->checker, 0, (jt_location){1, 1}, false);
    s->checking = s->failed = true;
    s->check_ended = s->checked_in_parallel = false;
    return JT_OK;
}

jt_status jt_stream_check(jt_stream *stream, jt_record *around, jt_error *err)
{
    if (around)
        *around = (jt_record){.text = {"", 0}};
    if (!stream)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream is NULL");
    const jt_status status = stream->checking ? JT_OK : begin_check(stream, err);
    if (status != JT_OK)
        return status;
    stream->check_ended = stream->check_ended || check_input(stream);
    stream->chunk_lent = false;
    if (!stream->check_ended)
        return jt_error_set(err, JT_NEED_INPUT, NULL);

    const jt_checker *const c = stream->checker;
    const jt_error *const failure = &stream->source.failure;
    const jt_error *const verdict =
        c->err.status == JT_OK && failure->status != JT_OK ? failure : &c->err;
    if (around)
        *around = verdict->line ? (jt_record){.text = c->excerpt,
                                              .offset = c->excerpt_offset,
                                              .line = verdict->line}
                                : (jt_record){.text = {"", 0}, .offset = jt_checker_end(c)};
    if (err)
        *err = *verdict;
    return verdict->status;
}
