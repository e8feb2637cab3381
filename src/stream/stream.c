/* The public face of streams: a descriptor or the caller feeds the splitter, and an entry parses.
 */
#include "jtape/stream.h"

#include "base/error.h"
#include "base/sized.h"
#include "os/workers.h"
#include "stream/ahead.h"
#include "stream/locked_allocator.h"

struct jt_stream {
    jt_splitter splitter;
    jt_entry entry;
    jt_settings settings;
    jt_descriptor descriptor;
    bool waits;
    bool chunk_lent;
    bool failed; /* nothing can follow the error that was given */

    size_t ahead_from; /* the offset at which threads start; SIZE_MAX for never */
    jt_ahead *ahead;

    jt_heap heap;
    jt_group group;
};

/* ---- Life ------------------------------------------------------------------------------------ */

static const char *read_stream_options(jt_stream_options *opt, const jt_stream_options *given)
{
    const char *const wrong_size =
        jt_read_sized(opt, sizeof *opt, given, JT_FIRST_STREAM_OPTIONS_SIZE);
    if (wrong_size)
        return wrong_size;
    if (opt->flags & ~(JT_STREAM_CONCATENATED | JT_STREAM_NO_WAIT))
        return "jt_stream_options.flags has a flag that this version of jtape lacks";
    if (opt->range_end && opt->range_end < opt->range_start)
        return "the range ends before it starts";
    if ((opt->range_start || opt->range_end) && opt->flags & JT_STREAM_CONCATENATED)
        return "a range needs lines: concatenated documents can be found only from the start";
    return NULL;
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
    s->waits = !(opt->flags & JT_STREAM_NO_WAIT);
    s->ahead_from =
        threaded ? jt_min(opt->range_start, SIZE_MAX / 2) + JT_AHEAD_FROM_BYTES : SIZE_MAX;
    s->heap = heap;
    if (settings.allocator)
        s->settings.allocator = &s->heap.allocator;
    jt_splitter_init(&s->splitter, opt, settings.flags & JT_ALLOW_COMMENTS, &s->heap);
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

void jt_stream_free(jt_stream *stream)
{
    if (!stream)
        return;
    jt_ahead_free(stream->ahead);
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

/* ---- Records --------------------------------------------------------------------------------- */

/* Finds a frame for the stream's own entry, when the splitter has used up its chunk. */
static jt_status read_until_frame(jt_stream *s)
{
    jt_splitter *const splitter = &s->splitter;
    const bool reads = s->descriptor.fd >= 0;
    jt_status status;
    do {
        /* A fault in an unfinished document should not have to wait for its end. */
        const bool waits = reads && s->waits;
        status =
            reads ? jt_descriptor_feed(&s->descriptor, splitter, waits && !splitter->concatenated)
                  : JT_NEED_INPUT;
        if (status == JT_NEED_INPUT && jt_splitter_unfinished(splitter, &s->entry.frame))
            return JT_OK;
        if (status == JT_NEED_INPUT && waits && splitter->concatenated)
            status = jt_descriptor_feed(&s->descriptor, splitter, true);
        if (status != JT_OK)
            return status;
        status = jt_splitter_next(splitter, &s->entry.frame);
    } while (status == JT_NEED_INPUT);
    return status;
}

/* Without memory for the threads' work, the stream goes on alone. */
JT_NOINLINE static jt_entry *take_from_threads(jt_stream *s)
{
    if (!s->ahead)
        s->ahead = jt_ahead_new(&s->settings, &s->splitter, &s->descriptor);
    if (s->ahead)
        return jt_ahead_next(s->ahead);
    s->ahead_from = SIZE_MAX;
    return NULL;
}

static inline jt_status next_entry(jt_stream *s, jt_entry **entry)
{
    if (s->splitter.offset >= s->ahead_from && (*entry = take_from_threads(s)))
        return JT_OK;
    jt_status status = jt_splitter_next(&s->splitter, &s->entry.frame);
    if (jt_unlikely(status == JT_NEED_INPUT))
        status = read_until_frame(s);
    if (jt_likely(status == JT_OK))
        jt_entry_parse(&s->entry, &s->group, &s->settings);
    *entry = &s->entry;
    return status;
}

JT_NOINLINE static jt_status give_no_record(jt_stream *s, jt_status status, jt_record *record,
                                            jt_error *err)
{
    *record = (jt_record){.text = {"", 0}};
    s->chunk_lent = false;
    if (status == JT_END) {
        jt_ahead_free(s->ahead);
        s->ahead = NULL;
        s->ahead_from = SIZE_MAX;
    }
    if (status == JT_END || status == JT_NEED_INPUT)
        return jt_error_set(err, status, NULL);
    s->failed = true;
    if (err)
        *err = s->descriptor.failure;
    return status;
}

static inline jt_status give_record(const jt_frame *frame, jt_doc *doc, jt_record *record,
                                    jt_error *err)
{
    *record = (jt_record){jt_value_at(doc, doc->root), doc, frame->text, frame->offset,
                          frame->place.line,           {0}};
    return jt_error_clear(err);
}

JT_NOINLINE static jt_status next_of_any_kind(jt_stream *stream, jt_record *record, jt_error *err)
{
    jt_entry *entry;
    do {
        const jt_status status = jt_unlikely(stream->failed) ? JT_END : next_entry(stream, &entry);
        if (jt_unlikely(status != JT_OK))
            return give_no_record(stream, status, record, err);
    } while (jt_unlikely(entry->status == JT_ERR_EMPTY));

    const jt_frame *const frame = &entry->frame;
    if (jt_likely(entry->status == JT_OK))
        return give_record(frame, jt_entry_document(entry), record, err);
    *record = (jt_record){.text = frame->text, .offset = frame->offset, .line = frame->place.line};
    if (entry->status == JT_ERR_TOO_LARGE)
        record->text.len = 0;
    stream->failed = stream->splitter.concatenated;
    if (err)
        *err = entry->err;
    return entry->status;
}

jt_status jt_stream_next(jt_stream *stream, jt_record *record, jt_error *err)
{
    if (jt_unlikely(!stream || !record))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream or the record is NULL");

    /* Most records are valid lines within the present group. Their frame stays in registers. */
    jt_splitter *const splitter = &stream->splitter;
    jt_group *const group = &stream->group;
    jt_frame frame;
    if (jt_unlikely(splitter->offset >= jt_min(group->end, stream->ahead_from) ||
                    !jt_splitter_peek_line(splitter, group->end - splitter->offset, &frame) ||
                    !jt_group_parse_within(group, frame.text)))
        return next_of_any_kind(stream, record, err);
    jt_splitter_pass_line(splitter, &frame);
    return give_record(&frame, jt_group_show(group, frame.text, group->doc->builder.root), record,
                       err);
}
