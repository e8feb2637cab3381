/* Parsing a frame on its own, and turning what goes wrong into an error of the stream. */
#include "stream/entry.h"

#include "base/error.h"

/* Whether the status is a fault in the text that no further text could mend. */
static bool is_fault(jt_status status)
{
    return status != JT_OK && status < JT_ERR_NOT_FOUND && status != JT_ERR_TRUNCATED &&
           status != JT_ERR_EMPTY;
}

/* The parser saw the end of its text, but the stream goes on. */
static void refuse_unfinished_scalar(const jt_frame *frame, jt_error *err)
{
    const char last = frame->text.ptr[frame->text.len - 1];
    const bool number = strchr("-+.eE", last);
    err->status = number ? JT_ERR_NUMBER : JT_ERR_SYNTAX;
    err->message = number ? "expected a digit" : "expected a value: this word is not complete";
}

static void refuse_cut_off_scalar(const jt_frame *frame, jt_error *err)
{
    const jt_location end = jt_locate(frame->text.ptr, frame->text.len, frame->text.len);
    jt_error_set(err, JT_ERR_TRUNCATED,
                 "unexpected end: without a newline after it, this value may be cut short");
    err->offset = frame->text.len;
    err->line = end.line;
    err->column = end.column;
}

static void refuse_without_parse(const jt_frame *frame, jt_error *err)
{
    if (frame->kind == JT_FRAME_NULS)
        jt_error_set(err, JT_ERR_SYNTAX,
                     "NUL bytes start this line, as after log rotation or a crash, or in UTF-16 "
                     "text: remove them");
    else if (frame->kind == JT_FRAME_UNSEPARATED)
        jt_error_set(err, JT_ERR_SYNTAX,
                     "no record separator (0x1E) comes before this line, though the input starts "
                     "with one: remove that, or start each record with one");
    else
        jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
}

/* Settles a frame that gave no record: a fault with its place in the stream, or only a blank. */
static void explain(jt_entry *entry)
{
    const jt_frame *const frame = &entry->frame;
    jt_error *const err = &entry->err;
    entry->state = JT_ENTRY_FAULT;
    if (frame->kind == JT_FRAME_TOO_LARGE && !is_fault(err->status))
        jt_error_set(err, JT_ERR_TOO_LARGE, JT_TOO_LARGE_MESSAGE);
    else if (err->status == JT_ERR_EMPTY)
        entry->state = JT_ENTRY_NOTHING;
    else if (frame->kind == JT_FRAME_BARE && err->status == JT_ERR_TRUNCATED)
        refuse_unfinished_scalar(frame, err);
    else if (frame->kind == JT_FRAME_CUT_OFF && err->status == JT_OK)
        refuse_cut_off_scalar(frame, err);

    /* An error with no place of its own, such as a lack of memory, gets the record's. */
    const jt_location start = jt_frame_place(frame);
    const jt_location place =
        err->line ? jt_location_within(start, (jt_location){err->line, err->column}) : start;
    err->offset += frame->offset;
    err->line = place.line;
    err->column = place.column;
}

static void parse_frame(jt_entry *entry, const jt_settings *settings)
{
    const jt_str text = entry->frame.text;
    if (!entry->doc && !(entry->doc = jt_doc_create(settings, text.len, &entry->err)))
        return;
    jt_entry_set_limits(entry, settings);
    jt_doc_set_for_many(entry->doc, entry->for_many);
    jt_parse_into(entry->doc, text.ptr, text.len, &entry->err);
}

void jt_entry_parse_alone(jt_entry *entry, const jt_settings *settings)
{
    entry->group = NULL;
    if (entry->frame.kind == JT_FRAME_FAULT) {
        entry->err = *entry->frame.fault;
        entry->state = JT_ENTRY_FAULT;
        return;
    }
    if (entry->frame.kind < JT_FRAME_NO_MEMORY)
        parse_frame(entry, settings);
    else
        refuse_without_parse(&entry->frame, &entry->err);
    if (entry->err.status != JT_OK || entry->frame.kind > JT_FRAME_BARE)
        explain(entry);
}

void jt_entry_reword_advice(jt_entry *entry, jt_framing framing)
{
    jt_error *const err = &entry->err;
    if (framing == JT_FRAMING_ELEMENTS ||
        (err->message != jt_second_document_message && err->message != jt_sequence_message))
        return;
    const char *const fault = entry->frame.text.ptr + (err->offset - entry->frame.offset);
    if (err->status != JT_ERR_TRAILING)
        err->message = "a record separator (0x1E), in an input that did not start with one";
    else if (framing == JT_FRAMING_SEQUENCE)
        err->message = "a second value in one record: start each with the byte 0x1E";
    else if (framing == JT_FRAMING_DOCUMENTS ||
             !(strchr("{[\"", *fault) || jt_is_json_space(fault[-1])))
        err->message = "unexpected text after the value";
    else if (fault[-1] == '\r')
        err->message = "this line ends with a CR alone: end lines with LF or CRLF, or use "
                       "JT_STREAM_CONCATENATED (--concatenated)";
    else
        err->message = "a second record on one line: part them with a newline, or use "
                       "JT_STREAM_CONCATENATED (--concatenated)";
}
