#include "stream/splitter.h"

enum { SHORT_DOCUMENT = 256 };

void jt_splitter_init(jt_splitter *s, const jt_stream_options *opt, bool comments, jt_heap *heap)
{
    const bool starts_late = opt->range_start > 0;
    *s = (jt_splitter){
        .rest = {"", 0},
        .place = {starts_late ? 0 : 1, 1},
        .heap = heap,
        .max_record =
            opt->max_record ? jt_min(opt->max_record, SIZE_MAX / 4) : JT_DEFAULT_MAX_RECORD,
        .concatenated = opt->flags & JT_STREAM_CONCATENATED,
        .boundary = {.comments = comments},
        /* A line begins at range_start only if the byte before it is a newline. */
        .skipping = starts_late,
        .skip_from = starts_late ? opt->range_start - 1 : 0,
        .range_end = opt->range_end ? opt->range_end : SIZE_MAX,
    };
}

/* Moves bytes of the chunk to the carry, which never passes max_record by more than a byte. */
static bool carry_over(jt_splitter *s, size_t len)
{
    jt_buffer *const carry = &s->carry;
    const size_t needed = carry->len + len;
    if (needed > carry->capacity &&
        !jt_buffer_grow(carry, s->heap, jt_min(jt_max(2 * needed, 256), s->max_record + 1)))
        return false;
    if (len > 0)
        memcpy(carry->bytes + carry->len, s->rest.ptr, len);
    carry->len = needed;
    jt_splitter_advance(s, len);
    return true;
}

/* Ends the frame's text with `len` bytes of the chunk. */
static bool take_text(jt_splitter *s, size_t len, jt_frame *frame)
{
    if (s->carry.len == 0) {
        frame->text = (jt_str){s->rest.ptr, len};
        jt_splitter_advance(s, len);
        frame->room_after = s->rest.len;
        return true;
    }
    s->carry_given = carry_over(s, len);
    frame->text = (jt_str){s->carry.bytes, s->carry.len};
    return s->carry_given;
}

static jt_status refuse_record(jt_splitter *s, jt_frame_kind kind, jt_frame *frame)
{
    frame->kind = kind;
    frame->text = (jt_str){"", 0};
    frame->room_after = 0;
    s->carry.len = 0;
    s->skipping = true;
    s->ended = s->concatenated;
    return JT_OK;
}

static jt_status end_of_stream(jt_splitter *s)
{
    s->ended = true;
    return JT_END;
}

/* ---- Lines ----------------------------------------------------------------------------------- */

/* False if the chunk ends first. */
static bool skip_line(jt_splitter *s)
{
    if (s->offset < s->skip_from)
        jt_splitter_advance(s, jt_min(s->skip_from - s->offset, s->rest.len));
    const char *const newline = memchr(s->rest.ptr, '\n', s->rest.len);
    jt_splitter_advance(s, newline ? (size_t)(newline - s->rest.ptr) + 1 : s->rest.len);
    s->skipping = !newline;
    s->place.line += !s->skipping;
    return !s->skipping;
}

/* The frame's text is empty for an empty line. */
static jt_status next_line(jt_splitter *s, jt_frame *frame)
{
    if (s->skipping && !skip_line(s))
        return s->last_chunk || s->offset >= s->range_end ? end_of_stream(s) : JT_NEED_INPUT;
    *frame = (jt_frame){.offset = s->offset - s->carry.len, .place = s->place};
    if (frame->offset >= s->range_end)
        return end_of_stream(s);

    const char *const newline = memchr(s->rest.ptr, '\n', s->rest.len);
    const size_t len = newline ? (size_t)(newline - s->rest.ptr) : s->rest.len;
    /* One byte past the limit may yet prove to be the CR of a CRLF. */
    if (s->carry.len + len > s->max_record + 1)
        return refuse_record(s, JT_FRAME_TOO_LARGE, frame);
    if (!newline && !s->last_chunk)
        return carry_over(s, len) ? JT_NEED_INPUT : refuse_record(s, JT_FRAME_NO_MEMORY, frame);
    if (!take_text(s, len, frame))
        return refuse_record(s, JT_FRAME_NO_MEMORY, frame);

    frame->text.len -= frame->text.len > 0 && frame->text.ptr[frame->text.len - 1] == '\r';
    if (frame->text.len > s->max_record)
        return refuse_record(s, JT_FRAME_TOO_LARGE, frame);
    if (newline)
        jt_splitter_advance(s, 1);
    else
        s->ended = true;
    s->place.line++;
    return JT_OK;
}

/* ---- Concatenated documents ------------------------------------------------------------------ */

static void skip_gap(jt_splitter *s)
{
    for (; s->rest.len > 0 && jt_is_json_space(*s->rest.ptr); jt_splitter_advance(s, 1))
        s->place = *s->rest.ptr == '\n' ? (jt_location){s->place.line + 1, 1}
                                        : (jt_location){s->place.line, s->place.column + 1};
}

static void move_place_past(jt_splitter *s, jt_str text)
{
    /* Counting characters is slow, and of no use just before a newline. */
    if (s->rest.len > 0 && s->rest.ptr[0] == '\n' && !memchr(text.ptr, '\n', text.len))
        return;
    s->place = jt_location_within(s->place, jt_locate(text.ptr, text.len, text.len));
}

static jt_status next_document(jt_splitter *s, jt_frame *frame)
{
    if (s->carry.len == 0)
        skip_gap(s);
    *frame = (jt_frame){.offset = s->offset - s->carry.len, .place = s->place};

    /* The end of a number shows only in the byte after it. */
    const size_t room = s->max_record - s->carry.len;
    const size_t seen = jt_min(s->rest.len, room + 1);
    const size_t boundary = jt_boundary_find(&s->boundary, s->rest.ptr, seen);
    const size_t len = jt_min(boundary, seen);
    if (len > room)
        frame->kind = JT_FRAME_TOO_LARGE;
    else if (boundary == JT_NO_BOUNDARY && !s->last_chunk)
        return carry_over(s, len) ? JT_NEED_INPUT : refuse_record(s, JT_FRAME_NO_MEMORY, frame);
    else if (boundary != JT_NO_BOUNDARY && jt_boundary_is_bare(&s->boundary))
        frame->kind = JT_FRAME_BARE;
    if (!take_text(s, jt_min(len, room), frame))
        return refuse_record(s, JT_FRAME_NO_MEMORY, frame);

    s->ended = len > room || boundary == JT_NO_BOUNDARY;
    move_place_past(s, frame->text);
    s->boundary = (jt_boundary){.comments = s->boundary.comments};
    s->looked_at = 0;
    return JT_OK;
}

bool jt_splitter_unfinished(jt_splitter *s, jt_frame *frame)
{
    const size_t len = s->carry.len;
    if (!s->concatenated || len == s->looked_at || (len > SHORT_DOCUMENT && len < 2 * s->looked_at))
        return false;
    s->looked_at = len;
    *frame = (jt_frame){{s->carry.bytes, len}, 0, s->offset - len, s->place, JT_FRAME_UNFINISHED};
    return true;
}

jt_status jt_splitter_next_slowly(jt_splitter *s, jt_frame *frame)
{
    while (!s->ended) {
        if (s->carry_given) {
            s->carry.len = 0;
            s->carry_given = false;
        }
        const jt_status status = s->concatenated ? next_document(s, frame) : next_line(s, frame);
        s->at_line_start =
            !s->concatenated && !s->ended && !s->skipping && !s->carry_given && s->carry.len == 0;
        if (status != JT_OK || frame->text.len > 0 || frame->kind != JT_FRAME_WHOLE)
            return status;
    }
    return JT_END;
}
