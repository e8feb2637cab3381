#include "stream/splitter.h"

#include "base/compressed.h"
#include "stream/elements.h"
#include "stream/sequence.h"

enum { SHORT_DOCUMENT = 256 };

void jt_splitter_init(jt_splitter *s, const jt_stream_options *opt, const jt_settings *settings,
                      jt_heap *heap, jt_elements *elements)
{
    const bool starts_late = opt->range_start > 0;
    *s = (jt_splitter){
        .rest = {"", 0},
        .place = {starts_late ? 0 : 1, 1},
        .carry = {s->carry.bytes, 0, s->carry.capacity},
        .heap = heap,
        .max_record =
            opt->max_record ? jt_min(opt->max_record, SIZE_MAX / 4) : JT_DEFAULT_MAX_RECORD,
        .framing = elements                              ? JT_FRAMING_ELEMENTS
                   : opt->flags & JT_STREAM_CONCATENATED ? JT_FRAMING_DOCUMENTS
                                                         : JT_FRAMING_LINES,
        .framing_settled = elements, /* their checker names other formats */
        .boundary = jt_boundary_new(settings->kernel, settings->flags & JT_ALLOW_COMMENTS),
        .elements = elements,
        /* A line begins at range_start only if the byte before it is a newline. */
        .skipping = starts_late,
        .skip_from = starts_late ? opt->range_start - 1 : 0,
        .range_end = opt->range_end ? opt->range_end : SIZE_MAX,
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
        frame->room_after = s->rest.len;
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
    frame->room_after = frame->uncounted = 0;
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

/* ---- The input's first bytes ----------------------------------------------------------------- */

static const char marked_separator[] = {'\xEF', '\xBB', '\xBF', JT_RECORD_SEPARATOR};

static bool starts_as_marked_sequence(jt_str start)
{
    return memcmp(start.ptr, marked_separator, jt_min(start.len, sizeof marked_separator)) == 0;
}

void jt_splitter_settle_framing(jt_splitter *s, jt_str start)
{
    s->framing_settled = true;
    if ((start.len > 0 && start.ptr[0] == JT_RECORD_SEPARATOR) ||
        (start.len >= sizeof marked_separator && starts_as_marked_sequence(start))) {
        s->framing = JT_FRAMING_SEQUENCE;
        s->skipping = true;
        s->place.line = 0;
    }
    if (s->skipping)
        s->carry.len = 0;
}

/*
 * JT_END once the framing is settled. Until then the bytes are carried, as the start of a record
 * that cannot have ended yet. JT_OK with a frame that ends the stream.
 */
static jt_status read_first_bytes(jt_splitter *s, jt_frame *frame)
{
    char bytes[JT_MAGIC_BYTES];
    const size_t most = jt_min(sizeof bytes, s->max_record), held = s->carry.len;
    const size_t fresh = jt_min(s->rest.len, most - held);
    if (held > 0)
        memcpy(bytes, s->carry.bytes, held);
    memcpy(bytes + held, s->rest.ptr, fresh);
    const jt_str start = {bytes, held + fresh};
    const bool too_few = start.len < most && !s->last_chunk &&
                         (jt_may_become_compressed(start) || starts_as_marked_sequence(start));
    if (!too_few && !jt_compressed_format(start)) {
        jt_splitter_settle_framing(s, start);
        return JT_END;
    }
    if (s->framing == JT_FRAMING_DOCUMENTS)
        (void)jt_boundary_find(&s->boundary, s->rest.ptr, fresh);
    *frame = (jt_frame){.place = {1, 1}, .kind = JT_FRAME_COMPRESSED};
    if (too_few ? !jt_splitter_carry(s, fresh) : !jt_splitter_take_text(s, fresh, frame))
        jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);
    else if (too_few)
        return JT_NEED_INPUT;
    s->ended = true;
    return JT_OK;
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

/* The frame's text is empty for an empty line. */
static jt_status next_line(jt_splitter *s, jt_frame *frame)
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
        return jt_splitter_carry(s, len) ? JT_NEED_INPUT
                                         : jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);
    else if (boundary != JT_NO_BOUNDARY && jt_boundary_is_bare(&s->boundary))
        frame->kind = JT_FRAME_BARE;
    if (!jt_splitter_take_text(s, jt_min(len, room), frame))
        return jt_splitter_refuse(s, JT_FRAME_NO_MEMORY, frame);

    s->ended = len > room || boundary == JT_NO_BOUNDARY;
    move_place_past(s, frame->text);
    jt_boundary_restart(&s->boundary);
    s->looked_at = 0;
    return JT_OK;
}

/* ---- Any framing ----------------------------------------------------------------------------- */

bool jt_splitter_unfinished(jt_splitter *s, size_t least, jt_frame *frame)
{
    const size_t len = s->carry.len;
    if (!jt_splitter_follows_brackets(s) || !s->framing_settled || len < least ||
        len == s->looked_at || (len > SHORT_DOCUMENT && len < 2 * s->looked_at))
        return false;
    s->looked_at = len;
    if (s->elements)
        return jt_elements_unfinished(s->elements, s, frame);
    *frame = (jt_frame){.text = {s->carry.bytes, len},
                        .offset = s->offset - len,
                        .place = s->place,
                        .kind = JT_FRAME_UNFINISHED};
    return true;
}

static jt_status next_frame(jt_splitter *s, jt_frame *frame)
{
    const jt_status status = s->framing_settled ? JT_END : read_first_bytes(s, frame);
    if (status != JT_END)
        return status;
    switch (s->framing) {
    case JT_FRAMING_LINES:
        return next_line(s, frame);
    case JT_FRAMING_SEQUENCE:
        return jt_sequence_next(s, frame);
    case JT_FRAMING_DOCUMENTS:
        return next_document(s, frame);
    default:
        return jt_elements_next(s->elements, s, frame);
    }
}

jt_status jt_splitter_next_slowly(jt_splitter *s, jt_frame *frame)
{
    while (!s->ended) {
        if (s->carry_given) {
            s->carry.len = 0;
            s->carry_given = false;
        }
        const jt_status status = next_frame(s, frame);
        s->at_line_start = s->framing == JT_FRAMING_LINES && s->framing_settled && !s->ended &&
                           !s->skipping && !s->nuls && !s->carry_given && s->carry.len == 0;
        if (status != JT_OK || frame->text.len > 0 || frame->kind != JT_FRAME_WHOLE)
            return status;
    }
    return JT_END;
}
