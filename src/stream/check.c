/* jt_stream_check: a stream's input goes to a checker, and large stretches of it to threads. */
#include <errno.h>

#include "base/error.h"
#include "base/utf16.h"
#include "os/file.h"
#include "stream/stream.h"
#include "stream/survey.h"

/* The checker reads the first bytes alone, so that a text in another format is refused at once. */
static void check_chunk(jt_stream *s)
{
    jt_splitter *const in = &s->splitter;
    const jt_str rest = in->rest;
    size_t done = jt_min(rest.len, JT_SURVEY_STRETCH);
    jt_survey_alone(s->checker, (jt_str){rest.ptr, done});
    if (s->threaded)
        done += jt_survey_on_threads(
            s->checker, &(jt_survey_text){.bytes = rest.ptr + done, .len = rest.len - done});
    jt_survey_alone(s->checker, (jt_str){rest.ptr + done, rest.len - done});
    jt_splitter_advance(in, rest.len);
}

/* If that fails, the descriptor reads the same bytes, and meets the trouble itself. */
static void check_file_on_threads(jt_stream *s)
{
    jt_descriptor *const d = &s->descriptor;
    jt_file_facts file;
    if (!s->threaded || s->surveyed || !d->regular || d->encoding != JT_ENCODING_UTF8 ||
        !jt_file_examine(d->fd, &file))
        return;
    s->surveyed = true;
    const size_t done = jt_survey_on_threads(
        s->checker, &(jt_survey_text){.fd = d->fd, .position = file.position, .len = file.left});
    if (!jt_file_seek(d->fd, file.position + done))
        jt_error_set_io(&d->failure, errno, "cannot read the input");
}

/* JT_OK once the checker has its verdict. */
static jt_status check_input(jt_stream *s)
{
    jt_checker *const c = s->checker;
    jt_descriptor *const d = &s->descriptor;
    for (check_chunk(s); c->err.status == JT_OK && !s->splitter.last_chunk; check_chunk(s)) {
        check_file_on_threads(s);
        if (c->err.status != JT_OK)
            break;
        jt_status status = d->fd < 0 ? JT_NEED_INPUT : jt_descriptor_feed(d, &s->splitter, false);
        if (status == JT_NEED_INPUT) {
            jt_checker_glance(c);
            if (c->err.status != JT_OK)
                break;
            if (d->fd >= 0 && !(s->opt.flags & JT_STREAM_NO_WAIT))
                status = jt_descriptor_feed(d, &s->splitter, true);
        }
        if (status != JT_OK)
            return status;
    }
    jt_checker_finish(c);
    if (d->encoding >= JT_ENCODING_UTF16_LE && c->err.status == JT_ERR_ENCODING)
        c->err.message = JT_BAD_UTF16_MESSAGE;
    return JT_OK;
}

static jt_status begin_check(jt_stream *s, jt_error *err)
{
    if (s->elements || s->opt.flags & JT_STREAM_CONCATENATED || s->opt.range_start ||
        s->opt.range_end || s->splitter.offset > 0 || s->splitter.ended)
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "a check is of one whole document: use a new or reset stream, without "
                            "a range, elements or JT_STREAM_CONCATENATED");
    if (!s->checker) {
        if (!(s->checker = jt_heap_allocate(&s->heap, sizeof *s->checker)))
            return jt_heap_error(&s->heap, err);
        jt_checker_init(s->checker, &s->settings, &s->heap);
    }
    jt_checker_start(s->checker, "", 0, (jt_location){1, 1});
    s->checking = s->failed = true;
    s->check_ended = s->surveyed = false;
    return JT_OK;
}

jt_status jt_stream_check(jt_stream *stream, jt_record *around, jt_error *err)
{
    if (around)
        *around = (jt_record){.text = {"", 0}};
    if (!stream)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream is NULL");
    jt_status status = stream->checking ? JT_OK : begin_check(stream, err);
    if (status != JT_OK)
        return status;
    status = stream->check_ended ? JT_OK : check_input(stream);
    stream->check_ended = status == JT_OK;
    stream->chunk_lent = false;
    if (status == JT_NEED_INPUT)
        return jt_error_set(err, status, NULL);

    const jt_checker *const c = stream->checker;
    const jt_error *const verdict = status == JT_OK ? &c->err : &stream->descriptor.failure;
    if (around)
        *around = verdict->line ? (jt_record){.text = {c->excerpt, c->excerpt_len},
                                              .offset = c->excerpt_offset,
                                              .line = verdict->line}
                                : (jt_record){.text = {"", 0}, .offset = jt_checker_end(c)};
    if (err)
        *err = *verdict;
    return verdict->status;
}
