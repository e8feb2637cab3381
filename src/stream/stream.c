/* Making, resetting and freeing a stream. stream.h says how its input is read. */
#include "stream/stream.h"

#include "base/error.h"
#include "base/pointer.h"
#include "os/thread.h"

static const char *read_stream_options(jt_stream_options *opt, const jt_stream_options *given)
{
    *opt = given ? *given : (jt_stream_options){0};
    if (opt->flags & ~(JT_STREAM_CONCATENATED | JT_STREAM_NO_WAIT))
        return "jt_stream_options.flags has a flag that this version of jtape lacks";
    if (opt->range_end && opt->range_end < opt->range_start)
        return "the range ends before it starts";
    if ((opt->range_start || opt->range_end) && opt->flags & JT_STREAM_CONCATENATED)
        return "a range needs lines: concatenated documents can be found only from the start";
    if (opt->elements && (opt->range_start || opt->range_end))
        return "a range needs lines: elements can be found only from the start";
    return NULL;
}

static jt_status add_elements(jt_stream *s, const char *pointer, jt_error *err)
{
    const jt_str text = {pointer, strlen(pointer)};
    if (!jt_pointer_is_well_formed(text))
        return jt_error_set(err, JT_ERR_POINTER,
                            "elements (--each) needs a JSON Pointer, such as /data/items, or an "
                            "empty one for the root");
    s->elements =
        jt_elements_new(text, s->opt.flags & JT_STREAM_CONCATENATED, &s->settings, &s->heap);
    if (!s->elements)
        return jt_heap_error(&s->heap, err);
    s->settings.max_depth = jt_elements_depth_left(s->elements);
    return JT_OK;
}

/* `s` was allocated from `heap`, which it takes over. */
static void init_stream(jt_stream *s, const jt_heap *heap, const jt_stream_options *opt,
                        const jt_settings *settings)
{
    memset(s, 0, offsetof(jt_stream, lines));
    s->settings = *settings;
    s->source.fd = -1;
    s->opt = *opt;
    s->opt.parse = NULL;
    s->opt.elements = NULL;
    s->entry.for_many = true;
    s->heap = *heap;
    if (settings->allocator)
        s->settings.allocator = &s->heap.allocator;
}

static jt_stream *new_stream(int fd, jt_read_fn *read, void *context, const jt_stream_options *opt,
                             jt_error *err)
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
    if (settings.flags & JT_ALLOW_JSON5) {
        jt_error_set(
            err, JT_ERR_ARGUMENT,
            "JSON5 (JT_ALLOW_JSON5, --json5) is read as one whole document, not as records");
        return NULL;
    }
    jt_heap heap;
    jt_heap_init(&heap, settings.allocator, 0);
    const bool threaded = jt_thread_count(settings.threads) > 1;
    jt_stream *const s = threaded && settings.allocator
                             ? jt_heap_allocate_for_threads(&heap, sizeof *s)
                             : jt_heap_allocate(&heap, sizeof *s);
    if (!s) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    init_stream(s, &heap, opt, &settings);
    s->threaded = threaded;
    s->source = (jt_source){.fd = fd, .read = read, .context = context};
    if (opt->elements && add_elements(s, opt->elements, err) != JT_OK) {
        jt_stream_free(s);
        return NULL;
    }
    jt_stream_start_input(s);
    jt_error_clear(err);
    return s;
}

jt_stream *jt_stream_new_reader(const jt_stream *s)
{
    jt_heap heap = jt_heap_beside(&s->heap);
    jt_stream *const reader = jt_heap_allocate(&heap, sizeof *reader);
    if (!reader)
        return NULL;
    init_stream(reader, &heap, &s->opt, &s->settings);
    reader->settings.threads = 1;
    if (s->elements && !(reader->elements = jt_elements_new_like(s->elements, &reader->heap))) {
        jt_stream_free(reader);
        return NULL;
    }
    jt_stream_start_input(reader);
    reader->splitter.framing = s->splitter.framing;
    reader->source.encoding = s->source.encoding;
    reader->fed_by_job = true;
    return reader;
}

jt_stream *jt_stream_new(const jt_stream_options *opt, jt_error *err)
{
    return new_stream(-1, NULL, NULL, opt, err);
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
    if (fd >= 0)
        return new_stream(fd, NULL, NULL, opt, err);
    jt_error_set(err, JT_ERR_ARGUMENT, "the file descriptor is negative");
    return NULL;
}

jt_stream *jt_stream_new_callback(jt_read_fn *read, void *context, const jt_stream_options *opt,
                                  jt_error *err)
{
    if (read)
        return new_stream(-1, read, context, opt, err);
    jt_error_set(err, JT_ERR_ARGUMENT, "the read function is NULL");
    return NULL;
}

static void end_threads(jt_stream *s)
{
    if (s->end_job)
        s->end_job(s);
    jt_ahead_end(s);
}

void jt_stream_reset(jt_stream *stream)
{
    if (!stream)
        return;
    end_threads(stream);
    jt_stream_start_input(stream);
}

void jt_stream_free(jt_stream *stream)
{
    if (!stream)
        return;
    end_threads(stream);
    jt_elements_free(stream->elements);
    if (stream->checker)
        jt_checker_release(stream->checker);
    jt_heap_release(&stream->heap, stream->checker, sizeof *stream->checker);
    jt_doc_free(stream->entry.doc);
    jt_doc_free(stream->group.doc);
    jt_buffer_release(&stream->splitter.carry, &stream->heap);
    jt_buffer_release(&stream->chunk, &stream->heap);
    jt_heap_release(&stream->heap, stream, sizeof *stream);
}
