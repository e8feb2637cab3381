/* The splitter's carry, and the framings of lines and of concatenated documents. */
#include "stream/framing/framing.h"

void jt_splitter_init(jt_splitter *s, const jt_stream_options *opt, const jt_settings *settings,
                      jt_heap *heap)
{
    const bool starts_late = opt->range_start > 0;
    *s = (jt_splitter){
        .rest = {"", 0},
        .place = {starts_late ? 0 : 1, 1},
        .carry = {s->carry.bytes, 0, s->carry.capacity},
        .heap = heap,
        .max_record = opt->max_record ? (size_t)jt_min64(opt->max_record, SIZE_MAX / 4)
                                      : JT_DEFAULT_MAX_RECORD,
        .framing = opt->flags & JT_STREAM_CONCATENATED ? JT_FRAMING_DOCUMENTS : JT_FRAMING_LINES,
        .boundary = jt_boundary_new(settings->kernel, settings->flags & JT_ALLOW_COMMENTS),
        /* A line begins at range_start only if the byte before it is a newline. */
        .skipping = starts_late,
        .skip_from = starts_late ? jt_clamp_size(opt->range_start - 1) : 0,
        .range_end = opt->range_end ? jt_clamp_size(opt->range_end) : SIZE_MAX,
    };
}

/* A record's carry never passes max_record by more than a byte. */
bool jt_splitter_carry(jt_splitter *s, size_t len)
{
    if (!jt_buffer_append(&s->carry, s->heap, (jt_str){s->rest.ptr, len}, s->max_record + 1))
        return false;
    jt_splitter_advance(s, len);
    return true;
}

bool jt_splitter_take_text(jt_splitter *s, size_t len, jt_frame *frame)
{
    if (s->carry.len == 0) {
        frame->text = (jt_str){s->rest.ptr, len};
        jt_splitter_advance(s, len);
        return true;
    }
    s->carry_given = jt_splitter_carry(s, len);
    frame->text = (jt_str){s->carry.bytes, s->carry.len};
    return s->carry_given;
}

jt_status jt_splitter_refuse(jt_splitter *s, jt_frame_kind kind, jt_frame *frame)
{
    frame->kind = kind;
    frame->text = (jt_str){"", 0};
    frame->uncounted = 0;
    s->carry.len = 0;
    s->skipping = true;
    s->ended = jt_splitter_follows_brackets(s);
    return JT_OK;
}

jt_status jt_splitter_end(jt_splitter *s)
{
    s->ended = true;
    return JT_END;
}

/* ---- Lines ----------------------------------------------------------------------------------- */

static void start_next_line(jt_splitter *s)
{
    s->place = (jt_location){s->place.line + 1, 1};
    s->nuls = 0;
    s->nuls_given = false;
}

/* False if the chunk ends first. */
static bool skip_line(jt_splitter *s)
{
    if (s->offset < s->skip_from)
        jt_splitter_advance(s, jt_min(s->skip_from - s->offset, s->rest.len));
    const char *const newline = memchr(s->rest.ptr, '\n', s->rest.len);
    jt_splitter_advance(s, newline ? (size_t)(newline - s->rest.ptr) + 1 : s->rest.len);
    s->skipping = !newline;
    if (newline)
        start_next_line(s);
    return !s->skipping;
}

/*
 * A log that is emptied under its writer then starts with as many NULs as it had bytes. They are an
 * error of their own, of any length, and the record after them is not lost.
 */
static jt_status pass_nuls(jt_splitter *s, jt_frame *frame)
{
    size_t len = 0;
    while (s->rest.len - len >= 8 && jt_load64(s->rest.ptr + len) == 0)
        len += 8;
    while (len < s->rest.len && s->rest.ptr[len] == 0)
        len++;
    jt_splitter_advance(s, len);
    s->nuls += len;
    if (s->rest.len == 0 && !s->last_chunk)
        return JT_NEED_INPUT;
    *frame = (jt_frame){
        .text = {"", 0}, .offset = s->offset - s->nuls, .place = s->place, .kind = JT_FRAME_NULS};
    s->place.column += s->nuls;
    s->nuls_given = true;
    return JT_OK;
}

jt_status jt_lines_next(jt_splitter *s, jt_frame *frame)
{
    if (s->skipping && !skip_line(s))
        return s->last_chunk || s->offset >= s->range_end ? jt_splitter_end(s) : JT_NEED_INPUT;
    *frame = (jt_frame){.offset = s->offset - s->carry.len, .place = s->place};
    if (frame->offset - s->nuls >= s->range_end)
        return jt_splitter_end(s);
    if (s->carry.len == 0 && !s->nuls_given && (s->nuls || (s->rest.len && s->rest.ptr[0] == 0)))
        return pass_nuls(s, frame);

    const char *const newline = memchr(s->rest.ptr, '\n', s->rest.len);
    const size_t len = newline ? (size_t)(newline - s->rest.ptr) : s->rest.len;
    /* One byte past the limit may yet prove to be the CR of a CRLF. */
    if (s->carry.len + len > s->max_record + 1)
        return jt_splitter_refuse(s, JT_FRAME_TOO_LARGE, frame);
    if (!newline && !s->last_chunk)
        return jt_splitter_carry(s, len) ? JT_NEED_INPUT
                                         : jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);
    if (!jt_splitter_take_text(s, len, frame))
        return jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);

    frame->text.len -= frame->text.len > 0 && frame->text.ptr[frame->text.len - 1] == '\r';
    if (frame->text.len > s->max_record)
        return jt_splitter_refuse(s, JT_FRAME_TOO_LARGE, frame);
    if (newline)
        jt_splitter_advance(s, 1);
    else
        s->ended = true;
    start_next_line(s);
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

jt_status jt_documents_next(jt_splitter *s, jt_frame *frame)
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
        return jt_splitter_carry(s, len) ? JT_NEED_INPUT
                                         : jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);
    else if (boundary != JT_NO_BOUNDARY && jt_boundary_is_bare(&s->boundary))
        frame->kind = JT_FRAME_BARE;
    if (!jt_splitter_take_text(s, jt_min(len, room), frame))
        return jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);

    s->ended = len > room || boundary == JT_NO_BOUNDARY;
    move_place_past(s, frame->text);
    jt_boundary_restart(&s->boundary);
    s->checked = 0;
    return JT_OK;
}
