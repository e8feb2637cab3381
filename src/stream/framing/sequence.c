/*
 * JSON text sequences (RFC 7464): a record separator, a value on any number of lines, and a
 * newline. No value can hold the separator, so a bad record never swallows the next.
 */
#include "source/source.h"
#include "stream/framing/framing.h"

void jt_sequence_start(jt_splitter *s)
{
    s->framing = JT_FRAMING_SEQUENCE;
    s->skipping = true;
    s->place.line = 0;
}

/* Lines are not counted before the first record of a range, where the line is 0. */
static void pass_over(jt_splitter *s, size_t len)
{
    if (s->place.line > 0)
        s->place = jt_location_after(s->place, (jt_str){s->rest.ptr, len});
    jt_splitter_advance(s, len);
}

/*
 * How far to search the next `len` bytes for a separator. Among lines that have none, the next may
 * be far away, and to search up to it for each line would take quadratic time.
 */
static size_t separator_search_len(const jt_splitter *s, size_t len)
{
    const char *const newline = s->among_lines ? memchr(s->rest.ptr, '\n', len) : NULL;
    return newline ? (size_t)(newline - s->rest.ptr) : len;
}

/* False if the chunk ends first. Among lines without a separator, a newline ends the skip too. */
static bool skip_to_separator(jt_splitter *s)
{
    if (s->offset < s->skip_from)
        pass_over(s, jt_min(s->skip_from - s->offset, s->rest.len));
    const size_t len = separator_search_len(s, s->rest.len);
    const char *const separator = memchr(s->rest.ptr, JT_RECORD_SEPARATOR, len);
    pass_over(s, separator ? (size_t)(separator - s->rest.ptr) : len);
    s->skipping = s->rest.len == 0;
    if (separator && s->place.line == 0)
        s->place = (jt_location){1, 1};
    return !s->skipping;
}

/* JT_OK at a record's first byte. For a range, a record begins just after its separator. */
static jt_status find_record(jt_splitter *s)
{
    if (s->skipping && !skip_to_separator(s)) {
        /* Lines without a separator belong to the range of the last one, wherever they lie. */
        const bool is_past_range = s->offset >= s->range_end && !s->among_lines;
        return s->last_chunk || is_past_range ? jt_splitter_end(s) : JT_NEED_INPUT;
    }
    for (; s->rest.len > 0; pass_over(s, 1)) {
        if (s->rest.ptr[0] == JT_RECORD_SEPARATOR) {
            if (s->offset + 1 >= s->range_end)
                return jt_splitter_end(s);
            s->separated = true;
            s->among_lines = false;
        } else if (!jt_is_json_space(s->rest.ptr[0])) {
            return JT_OK;
        }
    }
    return s->last_chunk ? jt_splitter_end(s) : JT_NEED_INPUT;
}

/* Moves the place past `taken`, the part of the record that was cut, and awaits a separator. */
static void leave_record(jt_splitter *s, jt_str taken)
{
    s->place = jt_location_after(s->place, taken);
    jt_boundary_restart(&s->boundary);
    s->separated = s->value_ended = false;
}

static jt_status refuse_in_sequence(jt_splitter *s, jt_frame_kind kind, jt_frame *frame)
{
    leave_record(s, (jt_str){s->carry.bytes, s->carry.len});
    return jt_splitter_refuse(s, kind, frame);
}

/* Any other line without a separator may be the tail of a bad record, and is an error. */
static bool is_line_of_json_lines(const jt_frame *frame, char first)
{
    return frame->place.column == 1 && (first == '{' || first == '[');
}

/* A record ends at the first newline after its value, so that it need not wait for the next. */
jt_status jt_sequence_next(jt_splitter *s, jt_frame *frame)
{
    const jt_status found = s->carry.len == 0 ? find_record(s) : JT_OK;
    if (found != JT_OK)
        return found;
    *frame = (jt_frame){.offset = s->offset - s->carry.len, .place = s->place};
    /*
     * Text without a separator is taken a line at a time, since the input may be JSON Lines after a
     * stray 0x1E. The lack of the separator is an error once, and costs no record.
     */
    if (!s->separated && !s->among_lines) {
        s->among_lines = true;
        if (is_line_of_json_lines(frame, s->rest.ptr[0])) {
            frame->kind = JT_FRAME_UNSEPARATED;
            frame->text = (jt_str){"", 0};
            return JT_OK;
        }
    }
    s->value_ended |= s->among_lines;

    const char *const start = s->rest.ptr;
    const size_t room = s->max_record - s->carry.len, seen = jt_min(s->rest.len, room + 1);
    const char *const separator = memchr(start, JT_RECORD_SEPARATOR, separator_search_len(s, seen));
    size_t len = separator ? (size_t)(separator - start) : seen;
    const size_t value_end = s->value_ended ? 0 : jt_boundary_find(&s->boundary, start, len);
    s->value_ended = value_end != JT_NO_BOUNDARY;
    const char *const newline =
        s->value_ended ? memchr(start + value_end, '\n', len - value_end) : NULL;
    len = newline ? (size_t)(newline - start) : len;
    if (len > room)
        return refuse_in_sequence(s, JT_FRAME_TOO_LARGE, frame);
    if (!newline && !separator && !s->last_chunk)
        return jt_splitter_carry(s, len) ? JT_NEED_INPUT
                                         : refuse_in_sequence(s, JT_FRAME_NO_MEMORY, frame);
    if (!jt_splitter_take_text(s, len, frame))
        return refuse_in_sequence(s, JT_FRAME_NO_MEMORY, frame);

    if (s->among_lines && !is_line_of_json_lines(frame, frame->text.ptr[0]))
        frame->kind = JT_FRAME_UNSEPARATED;
    else if (!s->value_ended && jt_boundary_is_bare(&s->boundary))
        frame->kind = JT_FRAME_CUT_OFF;
    leave_record(s, frame->text);
    frame->text.len -= newline && frame->text.ptr[frame->text.len - 1] == '\r';
    return JT_OK;
}
