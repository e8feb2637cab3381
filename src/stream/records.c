/* Taking a stream's records: a descriptor or the caller feeds the splitter, and an entry parses. */
#include "base/error.h"
#include "stream/stream.h"

/* From this length, an unfinished record is looked at even while its input keeps coming. */
#ifdef JT_TINY
enum { LONG_RECORD = 300 };
#else
enum { LONG_RECORD = 256 << 10 };
#endif

/* Finds a frame for the stream's own entry, when the splitter has used up its chunk. */
static jt_status read_until_frame(jt_stream *s)
{
    jt_splitter *const splitter = &s->splitter;
    const bool reads = s->descriptor.fd >= 0;
    const bool waits = reads && !(s->opt.flags & JT_STREAM_NO_WAIT);
    jt_status status;
    do {
        /* A fault in an unfinished record should not have to wait for its end. */
        if (jt_splitter_unfinished(splitter, LONG_RECORD, &s->entry.frame))
            return JT_OK;
        const bool looks = jt_splitter_follows_brackets(splitter);
        status =
            reads ? jt_descriptor_feed(&s->descriptor, splitter, waits && !looks) : JT_NEED_INPUT;
        if (status == JT_NEED_INPUT && jt_splitter_unfinished(splitter, 0, &s->entry.frame))
            return JT_OK;
        if (status == JT_NEED_INPUT && waits && looks)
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
    jt_status status = JT_OK;
    if (s->splitter.offset >= s->ahead_from && (*entry = take_from_threads(s))) {
        if (jt_likely((*entry)->status != JT_UNPARSED))
            return JT_OK;
        s->entry.frame = (*entry)->frame;
    } else {
        status = jt_splitter_next(&s->splitter, &s->entry.frame);
    }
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
    *record = (jt_record){.root = jt_value_at(doc, doc->root),
                          .doc = doc,
                          .text = frame->text,
                          .offset = frame->offset,
                          .line = frame->place.line};
    return jt_error_clear(err);
}

/* The splitter has found the key valid, so only memory can fail. */
static inline jt_status give_key(jt_stream *s, const jt_frame *frame, jt_record *record,
                                 jt_error *err)
{
    if (!s->elements || !frame->key.ptr ||
        jt_elements_read_key(s->elements, frame->key, &record->key, err))
        return JT_OK;
    *record = (jt_record){.text = frame->text, .offset = frame->offset, .line = frame->place.line};
    s->failed = true;
    return s->elements->key_failure;
}

JT_NOINLINE static jt_status give_error(jt_stream *s, jt_entry *entry, jt_record *record,
                                        jt_error *err)
{
    const jt_frame *const frame = &entry->frame;
    *record = (jt_record){.text = frame->text, .offset = frame->offset, .line = frame->place.line};
    if (entry->status == JT_ERR_TOO_LARGE || frame->kind == JT_FRAME_COMPRESSED)
        record->text.len = 0;
    s->failed = jt_splitter_follows_brackets(&s->splitter);
    jt_entry_reword_advice(entry, s->splitter.framing);
    if (err)
        *err = entry->err;
    return entry->status;
}

JT_NOINLINE static jt_status next_of_any_kind(jt_stream *stream, jt_record *record, jt_error *err)
{
    jt_entry *entry;
    do {
        const jt_status status = jt_unlikely(stream->failed) ? JT_END : next_entry(stream, &entry);
        if (jt_unlikely(status != JT_OK))
            return give_no_record(stream, status, record, err);
        if (jt_unlikely(entry->status != JT_OK) && stream->elements)
            entry->status = jt_elements_explain(stream->elements, &entry->frame, &entry->err);
        /* A document that is empty is a fault, but a line is not. */
    } while (jt_unlikely(entry->status == JT_ERR_EMPTY) && entry->frame.kind != JT_FRAME_FAULT);

    if (jt_unlikely(entry->status != JT_OK))
        return give_error(stream, entry, record, err);
    give_record(&entry->frame, jt_entry_document(entry), record, err);
    return give_key(stream, &entry->frame, record, err);
}

/* Most elements need no search for their end: the engines find it as they parse. */
JT_NOINLINE static jt_status next_element(jt_stream *stream, jt_record *record, jt_error *err)
{
    jt_splitter *const splitter = &stream->splitter;
    jt_elements *const elements = stream->elements;
    jt_group *const group = &stream->group;
    jt_frame frame = {0};
    size_t start;
    if (jt_unlikely(stream->failed || splitter->offset >= stream->ahead_from ||
                    !(start = jt_elements_peek(elements, splitter, &frame.key))))
        return next_of_any_kind(stream, record, err);

    const jt_str rest = {splitter->rest.ptr + start,
                         jt_min(splitter->rest.len - start, splitter->max_record - frame.key.len)};
    const size_t guess = elements->last_len + elements->last_len / 4;
    const size_t len =
        jt_group_parse_first(group, &stream->settings, rest, splitter->offset + start, guess);
    /* A number that runs on, as in 12:30, is no element. */
    if (jt_unlikely(len == 0 || !jt_ends_bare_value(rest.ptr[len]))) {
        group->usable = false;
        return next_of_any_kind(stream, record, err);
    }
    jt_elements_take(elements, splitter, start, len, &frame);
    give_record(&frame, jt_group_show(group, frame.text, group->doc->builder.root), record, err);
    return give_key(stream, &frame, record, err);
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
        return stream->elements ? next_element(stream, record, err)
                                : next_of_any_kind(stream, record, err);
    jt_splitter_pass_line(splitter, &frame);
    return give_record(&frame, jt_group_show(group, frame.text, group->doc->builder.root), record,
                       err);
}
