/*
 * jt_stream_next: from a stream's frames to its records and faults. It has four paths, fastest
 * first, and each leaves to the next whatever it does not take:
 *
 *     give_batched_line   a line that next_by_new_batch has parsed together with its neighbours
 *     next_record         a short line in the present group
 *     next_element        an element that lies in the chunk
 *     next_of_any_kind    anything, with the reads, the records that threads parsed, and all errors
 */
#include "base/error.h"
#include "stream/stream.h"

/* JT_OK with a parsed entry, JT_END, or JT_NEED_INPUT, which a failed source gives too. */
static inline jt_status next_entry(jt_stream *s, jt_entry **entry)
{
    for (;;) {
        if (s->splitter.offset >= s->ahead_from && (*entry = jt_ahead_next(s))) {
            if (jt_likely((*entry)->state != JT_ENTRY_UNPARSED))
                return JT_OK;
            s->entry.frame = (*entry)->frame;
            break;
        }
        const jt_status status = jt_stream_cut(s, &s->entry.frame);
        if (jt_likely(status == JT_OK))
            break;
        if (status == JT_END || s->fed_by_job || s->source.failure.status != JT_OK ||
            !jt_stream_refill(s))
            return status;
    }
    jt_entry_parse(&s->entry, &s->group, &s->settings);
    *entry = &s->entry;
    return JT_OK;
}

JT_NOINLINE static jt_status give_no_record(jt_stream *s, jt_status status, jt_record *record,
                                            jt_error *err)
{
    const jt_error *const failure = &s->source.failure;
    *record = (jt_record){.text = {"", 0}};
    s->chunk_lent = s->fed_by_job && s->lent.len > 0;
    if (status == JT_END)
        jt_ahead_end(s);
    if (status == JT_END || failure->status == JT_OK)
        return jt_error_set(err, status, NULL);
    s->failed = true;
    record->line = failure->line;
    if (err)
        *err = *failure;
    return failure->status;
}

static inline jt_status give_record(const jt_frame *frame, jt_doc *doc, jt_record *record,
                                    jt_error *err)
{
    /* Every field is named, or gcc clears the whole with a `rep stos`, which is slow to start. */
    *record = (jt_record){.root = jt_value_at(doc, doc->root),
                          .doc = doc,
                          .text = frame->text,
                          .offset = frame->offset,
                          .line = frame->place.line,
                          .key = {NULL, 0},
                          .index = frame->index,
                          .column_ = frame->place.column,
                          .uncounted_ = frame->uncounted};
    return jt_error_clear(err);
}

jt_location jt_record_start(const jt_record *record)
{
    return jt_frame_place(&(jt_frame){record->text, .place = {record->line, record->column_},
                                      .uncounted = (uint32_t)record->uncounted_});
}

/* The splitter has found the key valid, so only memory can fail. */
static inline jt_status give_key(jt_stream *s, const jt_frame *frame, jt_record *record,
                                 jt_error *err)
{
    const jt_status status = s->elements && frame->key.ptr
                                 ? jt_elements_read_key(s->elements, frame->key, &record->key)
                                 : JT_OK;
    if (jt_likely(status == JT_OK))
        return JT_OK;
    *record = (jt_record){.text = frame->text, .offset = frame->offset, .line = frame->place.line};
    s->failed = true;
    return jt_error_set(err, status, NULL);
}

JT_NOINLINE static jt_status give_error(jt_stream *s, jt_entry *entry, jt_record *record,
                                        jt_error *err)
{
    const jt_frame *const frame = &entry->frame;
    *record = (jt_record){.text = frame->text, .offset = frame->offset, .line = frame->place.line};
    if (entry->err.status == JT_ERR_TOO_LARGE)
        record->text.len = 0;
    s->failed = jt_splitter_follows_brackets(&s->splitter);
    jt_entry_reword_advice(entry, s->splitter.framing);
    jt_source_explain(&s->source, &entry->err);
    if (err)
        *err = entry->err;
    return entry->err.status;
}

/* False if the entry holds neither a record nor a fault. */
static inline bool give_entry(jt_stream *s, jt_entry *entry, jt_record *record, jt_error *err,
                              jt_status *status)
{
    if (jt_likely(entry->state == JT_ENTRY_RECORD)) {
        give_record(&entry->frame, jt_entry_document(entry), record, err);
        *status = give_key(s, &entry->frame, record, err);
        return true;
    }
    if (entry->state == JT_ENTRY_NOTHING)
        return false;
    if (s->elements)
        jt_elements_explain(s->elements, &entry->frame, &entry->err);
    *status = give_error(s, entry, record, err);
    return true;
}

bool jt_stream_give_frame(jt_stream *s, const jt_frame *frame, jt_record *record, jt_error *err)
{
    jt_status status;
    s->entry.frame = *frame;
    jt_entry_parse(&s->entry, &s->group, &s->settings);
    return give_entry(s, &s->entry, record, err, &status);
}

JT_NOINLINE static jt_status next_of_any_kind(jt_stream *stream, jt_record *record, jt_error *err)
{
    jt_entry *entry;
    jt_status status;
    do {
        status = jt_unlikely(stream->failed) ? JT_END : next_entry(stream, &entry);
        if (jt_unlikely(status != JT_OK))
            return give_no_record(stream, status, record, err);
    } while (jt_unlikely(!give_entry(stream, entry, record, err, &status)));
    return status;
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
    if (jt_unlikely(len == 0 || !jt_ends_bare_value(rest.ptr[len])))
        return next_of_any_kind(stream, record, err);
    jt_elements_take(elements, splitter, start, len, &frame);
    give_record(&frame, jt_group_document(group, frame.text, jt_doc_produced_root(group->doc)),
                record, err);
    return give_key(stream, &frame, record, err);
}

/* The usual record is a valid line within the present group. Its frame stays in registers. */
JT_NOINLINE static jt_status next_record(jt_stream *stream, jt_record *record, jt_error *err)
{
    jt_splitter *const splitter = &stream->splitter;
    jt_group *const group = &stream->group;
    jt_frame frame;
    if (jt_unlikely(
            splitter->offset >= jt_min(group->end, stream->ahead_from) ||
            !jt_splitter_peek_line(splitter, jt_min(splitter->rest.len, JT_GROUP_BYTES), &frame) ||
            !jt_group_parse_within(group, frame.text)))
        return stream->elements ? next_element(stream, record, err)
                                : next_of_any_kind(stream, record, err);
    jt_splitter_pass_line(splitter, &frame);
    return give_record(&frame,
                       jt_group_document(group, frame.text, jt_doc_produced_root(group->doc)),
                       record, err);
}

/* ---- Lines that are parsed a batch at a time ------------------------------------------------- */

JT_ALWAYS_INLINE jt_status give_batched_line(jt_stream *stream, jt_record *record, jt_error *err)
{
    jt_splitter *const splitter = &stream->splitter;
    jt_parsed_line *const line = stream->group.next_line++;
    const jt_frame frame = {.text = {splitter->rest.ptr, line->len},
                            .offset = splitter->offset,
                            .place = {splitter->place.line++, 1}};
    jt_splitter_advance(splitter, line->len_with_ending);
    return give_record(&frame, jt_group_document(&stream->group, frame.text, line->root), record,
                       err);
}

/*
 * A batch lies within the present group, which only a short line starts. So none is tried among
 * long lines, where the batch's text would end within a line and its work be lost.
 */
JT_NOINLINE static jt_status next_by_new_batch(jt_stream *stream, jt_record *record, jt_error *err)
{
    enum { FEWEST_USEFUL_LINES = 4 };
    const jt_splitter *const splitter = &stream->splitter;
    jt_group *const group = &stream->group;
    const size_t end = jt_min(jt_min(stream->ahead_from, splitter->range_end), group->end);
    const size_t len =
        jt_min(jt_min(splitter->rest.len, splitter->max_record), JT_LINE_BATCH_BYTES);
    const bool can_start = splitter->at_line_start && splitter->offset < end && len > 0;
    if (!can_start || group->batch_due == JT_BATCH_AFTER_ONE_LINE) {
        group->batch_due = can_start ? JT_BATCH_NOW : JT_BATCH_IN_NEXT_GROUP;
        return next_record(stream, record, err);
    }
    const size_t bytes = splitter->offset - group->offset_at_last_try;
    const size_t lines = splitter->place.line - 1 - group->lines_at_last_try;
    group->offset_at_last_try = splitter->offset;
    group->lines_at_last_try = splitter->place.line - 1;
    jt_line_batch batch = {{splitter->rest.ptr, len},
                           bytes / jt_max(lines, 1),
                           jt_min(end - splitter->offset, len),
                           stream->lines,
                           stream->lines + JT_LINE_BATCH_COUNT};
    if (stream->settings.select)
        stream->settings.select->produce_lines(&group->producer, &batch);
    else
        (void)jt_produce_short_lines(&group->producer, &batch);
    group->next_line = stream->lines;
    group->lines_end = batch.next;
    group->batch_due = batch.next - stream->lines >= FEWEST_USEFUL_LINES ? JT_BATCH_AFTER_ONE_LINE
                                                                         : JT_BATCH_IN_NEXT_GROUP;
    return batch.next > stream->lines ? give_batched_line(stream, record, err)
                                      : next_record(stream, record, err);
}

jt_status jt_stream_next(jt_stream *stream, jt_record *record, jt_error *err)
{
    if (jt_unlikely(!stream || !record))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the stream or the record is NULL");
    if (stream->group.next_line != stream->group.lines_end)
        return give_batched_line(stream, record, err);
    return stream->group.batch_due != JT_BATCH_IN_NEXT_GROUP
               ? next_by_new_batch(stream, record, err)
               : next_record(stream, record, err);
}
