/* Cutting chunks of input into the texts of records. Only one that crosses chunks is copied. */
#ifndef JT_STREAM_SPLITTER_H
#define JT_STREAM_SPLITTER_H

#include "jtape/stream.h"
#include "stream/boundary.h"
#include "stream/buffer.h"

typedef enum jt_frame_kind {
    JT_FRAME_WHOLE,
    JT_FRAME_BARE,       /* a concatenated number or word, which the byte after it has ended */
    JT_FRAME_UNFINISHED, /* what has come so far of a concatenated document */
    JT_FRAME_TOO_LARGE,  /* of a concatenated document, the part within the limit; else no text */
    JT_FRAME_NO_MEMORY   /* no text */
} jt_frame_kind;

/* A record's text and place. */
typedef struct jt_frame {
    jt_str text;
    size_t room_after; /* bytes of the stream that lie after the text, and last as long */
    size_t offset;
    jt_location place;
    jt_frame_kind kind;
} jt_frame;

typedef struct jt_splitter {
    jt_str rest;       /* of the chunk */
    size_t offset;     /* of `rest` in the stream */
    jt_location place; /* of the record that is being cut, or comes next */
    bool last_chunk;
    bool ended;
    bool at_line_start; /* and nothing is carried over */

    jt_buffer carry;  /* the record that began in an earlier chunk */
    bool carry_given; /* it is whole, and the last frame's text */
    jt_heap *heap;
    size_t max_record;

    bool concatenated;
    jt_boundary boundary;
    size_t looked_at; /* how long the carry was when last given as JT_FRAME_UNFINISHED */

    bool skipping;    /* to the end of a line that is not wanted */
    size_t skip_from; /* newlines before this offset do not end the skip */
    size_t range_end;
} jt_splitter;

void jt_splitter_init(jt_splitter *s, const jt_stream_options *opt, bool comments, jt_heap *heap);

jt_status jt_splitter_next_slowly(jt_splitter *s, jt_frame *frame);

static inline void jt_splitter_advance(jt_splitter *s, size_t len)
{
    s->rest.ptr += len;
    s->rest.len -= len;
    s->offset += len;
}

/* Whether an ordinary line comes next, and ends in the first `most` bytes of the chunk's rest. */
static inline bool jt_splitter_peek_line(const jt_splitter *s, size_t most, jt_frame *frame)
{
    if (jt_unlikely(!s->at_line_start || s->offset >= s->range_end))
        return false;
    const char *const newline = memchr(s->rest.ptr, '\n', most);
    const size_t len = newline ? (size_t)(newline - s->rest.ptr) : 0;
    if (jt_unlikely(len < 2 || len > s->max_record))
        return false;
    const jt_str text = {s->rest.ptr, len - (newline[-1] == '\r')};
    *frame =
        (jt_frame){text, s->rest.len - text.len, s->offset, {s->place.line, 1}, JT_FRAME_WHOLE};
    return true;
}

/* Moves past the line that was peeked at. */
static inline void jt_splitter_pass_line(jt_splitter *s, const jt_frame *frame)
{
    const jt_str text = frame->text;
    jt_splitter_advance(s, text.len + 1 + (text.ptr[text.len] == '\r'));
    s->place.line++;
}

/*
 * JT_OK with a frame, whose text lies in the chunk or, until the next call, in the carry.
 * JT_NEED_INPUT once the chunk is used up: set `rest` or `last_chunk` then. Or JT_END.
 */
static inline jt_status jt_splitter_next(jt_splitter *s, jt_frame *frame)
{
    if (jt_unlikely(!jt_splitter_peek_line(s, s->rest.len, frame)))
        return jt_splitter_next_slowly(s, frame);
    jt_splitter_pass_line(s, frame);
    return JT_OK;
}

/*
 * After JT_NEED_INPUT: the unfinished document, if it is time to look at it for a fault. That is
 * whenever a short one has grown or a long one has doubled, so that the looks take linear time.
 */
bool jt_splitter_unfinished(jt_splitter *s, jt_frame *frame);

/* The place of what stands at `inner` in a text that starts at `outer`. */
static inline jt_location jt_location_within(jt_location outer, jt_location inner)
{
    return (jt_location){outer.line + inner.line - 1,
                         inner.line == 1 ? outer.column + inner.column - 1 : inner.column};
}

#endif
