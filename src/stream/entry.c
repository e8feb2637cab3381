#include "stream/entry.h"

#include "base/error.h"

/* One that no further text could mend. */
static bool is_fault(jt_status status)
{
    return status != JT_OK && status < JT_ERR_NOT_FOUND && status != JT_ERR_TRUNCATED &&
           status != JT_ERR_EMPTY;
}

/* Only the next few bytes tell a stray character from text in another encoding. */
static bool is_settled(jt_str text, const jt_error *err)
{
    enum { LOOKAHEAD = 8 };
    if (!is_fault(err->status) || err->offset >= text.len)
        return false;
    const char fault = text.ptr[err->offset];
    return text.len - err->offset >= LOOKAHEAD || (err->offset > 0 && fault >= ' ' && fault <= '~');
}

/* The parser would advise reading the text as lines, which is what is being done. */
static bool is_second_record(const jt_entry *entry)
{
    const char *const fault = entry->frame.text.ptr + entry->err.offset;
    return entry->err.status == JT_ERR_TRAILING && *fault &&
           (strchr("{[\"", *fault) ||
            (jt_is_json_space(fault[-1]) && strchr("-0123456789tfn", *fault)));
}

/* The parser saw the end of its text, but the stream goes on. */
static void refuse_unfinished_scalar(const jt_frame *frame, jt_error *err)
{
    const char last = frame->text.ptr[frame->text.len - 1];
    const bool number = strchr("-+.eE", last);
    err->status = number ? JT_ERR_NUMBER : JT_ERR_SYNTAX;
    err->message = number ? "expected a digit" : "expected a value: this word is not complete";
}

/* Makes an error of what the parser found, if it is one. */
static void explain(jt_entry *entry)
{
    const jt_frame *const frame = &entry->frame;
    jt_error *const err = &entry->err;
    if (frame->kind == JT_FRAME_NO_MEMORY)
        jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
    else if (frame->kind == JT_FRAME_TOO_LARGE && !is_fault(err->status))
        jt_error_set(err, JT_ERR_TOO_LARGE,
                     "the record is past the size limit: raise max_record (--max-record)");
    else if (frame->kind == JT_FRAME_UNFINISHED && !is_settled(frame->text, err))
        jt_error_set(err, JT_ERR_EMPTY, NULL);
    else if (frame->kind == JT_FRAME_BARE && err->status == JT_ERR_TRUNCATED)
        refuse_unfinished_scalar(frame, err);
    else if (is_second_record(entry) && frame->text.ptr[err->offset - 1] == '\r')
        err->message = "this line ends with a CR alone: end lines with LF or CRLF, or use "
                       "JT_STREAM_CONCATENATED (--concatenated)";
    else if (is_second_record(entry))
        err->message = "a second record on one line: part them with a newline, or use "
                       "JT_STREAM_CONCATENATED (--concatenated)";

    /* An error with no place of its own, such as a lack of memory, gets the record's. */
    const jt_location place =
        err->line ? jt_location_within(frame->place, (jt_location){err->line, err->column})
                  : frame->place;
    err->offset += frame->offset;
    err->line = place.line;
    err->column = place.column;
    entry->status = err->status;
}

void jt_entry_parse_alone(jt_entry *entry, const jt_settings *settings)
{
    const jt_str text = entry->frame.text;
    entry->group = NULL;
    if (!entry->doc)
        entry->doc = jt_doc_create(settings, text.len, &entry->err);
    if (entry->doc) {
        entry->doc->settings.threads = settings->threads;
        jt_parse_into(entry->doc, text.ptr, text.len, &entry->err);
    }
    if (entry->err.status != JT_OK || entry->frame.kind > JT_FRAME_BARE)
        explain(entry);
}
