/* The public face of streams: their life and their input. records.c and check.c read them. */
#include "stream/stream.h"

#include "base/error.h"
#include "base/pointer.h"
#include "os/workers.h"
#include "stream/locked_allocator.h"

/* ---- Life ------------------------------------------------------------------------------------ */

static const char *read_stream_options(jt_stream_options *opt, const jt_stream_options *given)
{
    *opt = given ? *given : (jt_stream_options){0};
    if (opt->flags & ~(JT_STREAM_CONCATENATED | JT_STREAM_NO_WAIT))
        return "jt_stream_options.flags has a flag that this version of jtape lacks";
    if (opt->range_end && opt->range_end < opt->range_start)
        return "the range ends before it starts";
    if ((opt->range_start || opt->range_end) && opt->flags & JT_STREAM_CONCATENATED)
        return "a range needs lines: concatenated documents can be found only from the start";
    if (opt->elements &&
        (opt->range_start || opt->range_end || opt->flags & JT_STREAM_CONCATENATED))
        return "elements are those of one whole document: give no range, nor "
               "JT_STREAM_CONCATENATED";
    return NULL;
}

/* Of all that a stream has, only its options and its memory outlast this. */
static void start_input(jt_stream *s)
{
    jt_splitter_init(&s->splitter, &s->opt, &s->settings, &s->heap, s->elements);
    if (s->elements)
        jt_elements_start(s->elements);
    jt_group_end_values(&s->group);
    s->chunk_lent = s->failed = s->checking = false;
    s->ahead_from =
        s->threaded ? jt_min(s->opt.range_start, SIZE_MAX / 2) + JT_AHEAD_FROM_BYTES : SIZE_MAX;
}

static jt_status add_elements(jt_stream *s, const char *pointer, jt_error *err)
{
    const jt_str text = {pointer, strlen(pointer)};
    if (!jt_pointer_is_well_formed(text))
        return jt_error_set(err, JT_ERR_POINTER,
                            "elements (--each) needs a JSON Pointer, such as /data/items, or an "
                            "empty one for the root");
    s->elements = jt_elements_new(text, &s->settings, &s->heap);
    if (!s->elements)
        return jt_heap_error(&s->heap, err);
    s->settings.max_depth = jt_elements_depth_left(s->elements);
    return JT_OK;
}

jt_stream *jt_stream_new(const jt_stream_options *opt, jt_error *err)
{
    jt_stream_options own;
    const char *const fault = read_stream_options(&own, opt);
    opt = &own;
    if (fault) {
        jt_error_set(err, JT_ERR_ARGUMENT, fault);
        return NULL;
    }
    jt_settings settings;
    if (jt_settings_read(&settings, opt->parse, err) != JT_OK)
        return NULL;
    if (settings.flags & (JT_ONE_VALUE | JT_MAP_FILE)) {
        jt_error_set(err, JT_ERR_ARGUMENT, "a stream takes neither JT_ONE_VALUE nor JT_MAP_FILE");
        return NULL;
    }
    jt_heap heap;
    jt_heap_init(&heap, settings.allocator, 0);
    const bool threaded = jt_thread_count(settings.threads) > 1;
    jt_stream *const s = threaded && settings.allocator
                             ? jt_heap_lock_and_allocate(&heap, sizeof *s)
                             : jt_heap_allocate(&heap, sizeof *s);
    if (!s) {
        jt_heap_error(&heap, err);
        return NULL;
    }

    memset(s, 0, offsetof(jt_stream, group.lookahead.positions));
    s->settings = settings;
    s->descriptor.fd = -1;
    s->opt = own;
    s->opt.parse = NULL;
    s->opt.elements = NULL;
    s->threaded = threaded;
    s->entry.for_many = true;
    s->heap = heap;
    if (settings.allocator)
        s->settings.allocator = &s->heap.allocator;
    if (opt->elements && add_elements(s, opt->elements, err) != JT_OK) {
        jt_stream_free(s);
        return NULL;
    }
    start_input(s);
    jt_error_clear(err);
    return s;
}

jt_stream *jt_stream_new_memory(const char *json, size_t len, const jt_stream_options *opt,
                                jt_error *err)
{
    jt_stream *const s = jt_stream_new(opt, err);
    if (s && jt_stream_push(s, json, len, err) != JT_OK) {
        jt_stream_free(s);
        return NULL;
    }
    jt_stream_finish(s);
    return s;
}

jt_stream *jt_stream_new_fd(int fd, const jt_stream_options *opt, jt_error *err)
{
    if (fd < 0) {
        jt_error_set(err, JT_ERR_ARGUMENT, "the file descriptor is negative");
        return NULL;
    }
    jt_stream *const s = jt_stream_new(opt, err);
    if (s)
        jt_descriptor_init(&s->descriptor, fd, &s->splitter);
    return s;
}

void jt_stream_reset(jt_stream *stream)
{
    if (!stream)
        return;
    jt_ahead_free(stream->ahead);
    stream->ahead = NULL;
    start_input(stream);
    if (stream->descriptor.fd >= 0)
        jt_descriptor_init(&stream->descriptor, stream->descriptor.fd, &stream->splitter);
}

void jt_stream_free(jt_stream *stream)
{
    if (!stream)
        return;
    jt_ahead_free(stream->ahead);
    jt_elements_free(stream->elements);
    if (stream->checker)
        jt_checker_release(stream->checker);
    jt_heap_release(&stream->heap, stream->checker, sizeof *stream->checker);
    jt_doc_free(stream->entry.doc);
    jt_doc_free(stream->group.doc);
    jt_buffer_release(&stream->splitter.carry, &stream->heap);
    jt_buffer_release(&stream->descriptor.chunk, &stream->heap);
    jt_buffer_release(&stream->descriptor.utf16, &stream->heap);
    jt_heap_release(&stream->heap, stream, sizeof *stream);
}

/* ---- Input ----------------------------------------------------------------------------------- */

jt_status jt_stream_push(jt_stream *stream, const char *chunk, size_t len, jt_error *err)
{
    if (!stream || (!chunk && len))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream or the chunk is NULL");
    if (stream->descriptor.fd >= 0)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream reads from a file descriptor");
    if (stream->splitter.last_chunk)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream's input is finished");
    if (stream->chunk_lent)
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            "the last chunk is still in use: take records until JT_NEED_INPUT");
    if (len > 0) {
        stream->splitter.rest = (jt_str){chunk, len};
        stream->chunk_lent = true;
    }
    return jt_error_clear(err);
}

void jt_stream_finish(jt_stream *stream)
{
    if (stream && stream->descriptor.fd < 0)
        stream->splitter.last_chunk = true;
}
