/* Cutting chunks of input into the texts of records. Only one that crosses chunks is copied. */
#ifndef JT_STREAM_FRAMING_FRAMING_H
#define JT_STREAM_FRAMING_FRAMING_H

#include "base/str.h"
#include "document/options.h"
#include "engine/boundary.h"
#include "jtape/stream.h"
#include "os/buffer.h"

/* ---- splitter.c and sequence.c --------------------------------------------------------------- */

typedef enum jt_framing {
    JT_FRAMING_LINES,
    JT_FRAMING_SEQUENCE,  /* RFC 7464 */
    JT_FRAMING_DOCUMENTS, /* from here on, the first error ends the stream */
    JT_FRAMING_ELEMENTS
} jt_framing;

typedef enum jt_frame_kind {
    JT_FRAME_WHOLE,
    JT_FRAME_BARE,      /* a number or word, which the byte after it has ended */
    JT_FRAME_CUT_OFF,   /* a value that nothing has ended: even if it parses, it may lack digits */
    JT_FRAME_TOO_LARGE, /* of a document or an element, the part within the limit; else no text */

    /* These are errors that need no parse. */
    JT_FRAME_NO_MEMORY,
    JT_FRAME_NULS,        /* a run of them at the start of a line */
    JT_FRAME_UNSEPARATED, /* text of a sequence that follows no record separator */
    JT_FRAME_FAULT        /* outside the elements: see `fault` */
} jt_frame_kind;

#define JT_TOO_LARGE_MESSAGE "the record is past the size limit: raise max_record (--max-record)"

/* A record's text and place. */
typedef struct jt_frame {
    jt_str text;
    size_t offset;
    jt_location place; /* see jt_frame_place */
    uint32_t uncounted;
    jt_frame_kind kind;
    jt_str key;   /* of a member, as written with its quotes; else {NULL, 0} */
    size_t index; /* of an element */
    const jt_error *fault;
} jt_frame;

/*
 * Only errors have a column, and counting characters for each short element would be slow. So the
 * column of `place` is that of the byte `uncounted` before the text, on the same line.
 */
static inline jt_location jt_frame_place(const jt_frame *frame)
{
    return jt_location_after(frame->place,
                             (jt_str){frame->text.ptr - frame->uncounted, frame->uncounted});
}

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

    jt_framing framing;
    jt_boundary boundary;
    size_t checked;   /* bytes of the unfinished record that the stream's checker has had */
    size_t nuls;      /* the number of NUL bytes that start this line */
    bool nuls_given;  /* they were reported already */
    bool separated;   /* in a sequence, a record separator has come since the last record */
    bool among_lines; /* in a sequence, text has come since then that has none */
    bool value_ended; /* in a sequence, the record needs only its newline */

    bool skipping;    /* to the end of a line, or to a record separator */
    size_t skip_from; /* newlines and separators before this offset do not end the skip */
    size_t range_end;
} jt_splitter;

/* Whole records that lie side by side in a block of input: see stream/block.h. */
typedef struct jt_record_run {
    size_t begin, end;
    size_t count;       /* of elements */
    jt_location extent; /* the place after the run, were it a text of its own */
} jt_record_run;

/* Starts a new input. The carry keeps its memory, so it must be zero the first time. */
void jt_splitter_init(jt_splitter *s, const jt_stream_options *opt, const jt_settings *settings,
                      jt_heap *heap);

/* Before the first chunk, for an input that starts with a record separator. */
void jt_sequence_start(jt_splitter *s);

/* Whether a record's end shows only in its own brackets, so that none can follow a bad one. */
static inline bool jt_splitter_follows_brackets(const jt_splitter *s)
{
    return s->framing >= JT_FRAMING_DOCUMENTS;
}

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
    if (jt_unlikely(len < 2 || len > s->max_record || s->rest.ptr[0] == 0))
        return false;
    const jt_str text = {s->rest.ptr, len - (newline[-1] == '\r')};
    *frame = (jt_frame){.text = text, .offset = s->offset, .place = {s->place.line, 1}};
    return true;
}

/* Moves past the line that was peeked at. */
static inline void jt_splitter_pass_line(jt_splitter *s, const jt_frame *frame)
{
    const jt_str text = frame->text;
    jt_splitter_advance(s, text.len + 1 + (text.ptr[text.len] == '\r'));
    s->place.line++;
}

/* Each framing's next frame, as from jt_stream_cut. Its text is empty for an empty line. */
jt_status jt_lines_next(jt_splitter *s, jt_frame *frame);
jt_status jt_sequence_next(jt_splitter *s, jt_frame *frame);
jt_status jt_documents_next(jt_splitter *s, jt_frame *frame);

/* ---- For the framings in other files --------------------------------------------------------- */

/* Moves bytes of the chunk to the carry. False if there is no memory. */
bool jt_splitter_carry(jt_splitter *s, size_t len);

/* Ends the frame's text with `len` bytes of the chunk. False if there is no memory. */
bool jt_splitter_take_text(jt_splitter *s, size_t len, jt_frame *frame);

/* Makes the frame an error without a text, and drops the record. Returns JT_OK. */
jt_status jt_splitter_refuse(jt_splitter *s, jt_frame_kind kind, jt_frame *frame);

/* Returns JT_END. */
jt_status jt_splitter_end(jt_splitter *s);

#endif
