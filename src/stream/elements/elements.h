/*
 * Cutting a document into the children of the container at a JSON Pointer.
 *
 * The walk follows only brackets, commas and the keys on the path, which is the chain of containers
 * from the root to that one. It validates nothing. An element is parsed as a record. All other text
 * goes to a checker, which skips the elements, and with them any plain gaps between them, such as a
 * comma and some spaces:
 *
 *     {"meta":1,"data":[ {"id":1}, {"id":2} ],"more":[]}
 *     {"meta":1,"data":[                    ],"more":[]}      what the checker reads
 *
 * The checker may lag behind the walk. It catches up before an element is given, so none is given
 * after a fault; and at the end of each chunk, so all that it has yet to get lies in the chunk.
 */
#ifndef JT_STREAM_ELEMENTS_H
#define JT_STREAM_ELEMENTS_H

#include "base/pointer.h"
#include "stream/check/check.h"
#include "stream/framing/framing.h"

typedef enum jt_walk_state {
    JT_WALK_AFTER_ELEMENT, /* straight after one, which the checker is yet to skip */
    JT_WALK_AT_ELEMENT,
    JT_WALK_IN_ELEMENT, /* whose start is in the carry */
    JT_WALK_BETWEEN_DOCUMENTS,
    JT_WALK_IN_GAP,
    JT_WALK_IN_KEY,
    JT_WALK_IN_OTHER_VALUE, /* one that is neither an element nor a container on the path */
    JT_WALK_FAILING /* the text has a fault, and the checker gets all until it has worded it */
} jt_walk_state;

/* An open container on the path, with the pointer's token for it. The last is the one sought. */
typedef struct jt_pointer_step {
    jt_pointer_token token;
    size_t commas_left; /* in an array, before the element that the token names; or SIZE_MAX */
    bool in_object;
    bool key_met; /* in an object, the key that the token names has come */
} jt_pointer_step;

typedef struct jt_elements {
    jt_walk_state state;
    bool in_object;  /* the container sought is an object */
    size_t last_len; /* of the last element */
    size_t count;    /* of the container's elements so far */

    /* The splitter's place is as a frame's: see jt_frame_place. */
    size_t uncounted;
    size_t same_line_until; /* no newline lies between the splitter's offset and this one */

    size_t depth;    /* how many of the steps are open */
    bool wants_key;  /* the next token is a key */
    bool on_path;    /* the next value is on the path */
    bool wrong_type; /* a value on the path is one that the pointer cannot enter */
    bool found;      /* the container, in any document so far */
    bool had_document;
    bool is_sequence; /* the input starts with a record separator */

    size_t document_offset;
    jt_location document_place;
    size_t mark_len; /* of the document's byte order mark, so far */

    /* The key or the element that is being cut. */
    size_t token_offset;
    jt_location token_place;
    jt_str key; /* as written. In the chunk, or with a NULL pointer at the start of the carry */

    /* Of the last frame. A worker may read it while the checker words an earlier element's. */
    jt_error fault;

    /* From here on, a new input changes nothing but the checker's state. */
    jt_heap *heap;
    size_t size;   /* of this allocation, which ends with the pointer's text */
    size_t tokens; /* one fewer than the steps */
    bool concatenated;
    jt_doc *key_doc; /* decodes keys; made at need */
    jt_checker checker;
    jt_pointer_step steps[];
} jt_elements;

/* The pointer is well formed. NULL if out of memory. */
jt_elements *jt_elements_new(jt_str pointer, bool concatenated, const jt_settings *settings,
                             jt_heap *heap);

/* A new walk with the same pointer and settings. */
jt_elements *jt_elements_new_like(const jt_elements *e, jt_heap *heap);

/* Takes NULL too. */
void jt_elements_free(jt_elements *e);

/* Starts a new input, and gives the splitter this framing. */
void jt_elements_start(jt_elements *e, jt_splitter *s);

/* The max_depth of an element. */
uint32_t jt_elements_depth_left(const jt_elements *e);

/* As jt_stream_cut. */
jt_status jt_elements_next(jt_elements *e, jt_splitter *s, jt_frame *frame);

/* The part of an element that is in the carry, or no text if the walk is not in one. */
static inline jt_str jt_elements_unfinished(const jt_elements *e, const jt_splitter *s)
{
    return e->state == JT_WALK_IN_ELEMENT
               ? (jt_str){s->carry.bytes + e->key.len, s->carry.len - e->key.len}
               : (jt_str){"", 0};
}

/*
 * For a frame that has failed with `err`: gives the error as it is in the whole text. The frame may
 * be of another walk of the same input. This walk cannot go on afterwards.
 */
void jt_elements_explain(jt_elements *e, const jt_frame *frame, jt_error *err);

/* The value of a key as written, which lasts until the next call. */
jt_status jt_elements_read_key(jt_elements *e, jt_str written, jt_str *key);

/* Brings the splitter's place up to date, as must be done before the chunk is given back. */
jt_location jt_elements_exact_place(jt_elements *e, jt_splitter *s);

/* Brings the checker up to the walk, which has passed only elements and plain gaps since. */
void jt_elements_skip_checker(jt_elements *e, jt_splitter *s);

/* ---- Passing a run of elements: see stream/block.h ------------------------------------------- */

/* The likely run in a block: from a comma between elements to just before another. */
jt_record_run jt_elements_scan(const jt_splitter *s, jt_str text);

/* Whether the walk is after an element, and the next token stands `distance` bytes ahead. */
bool jt_elements_is_at_run(const jt_elements *e, const jt_splitter *s, size_t distance);

/* Moves the walk past the run. `other`, with a copy of the splitter, is to take its elements. */
void jt_elements_pass_run(jt_elements *e, jt_splitter *s, const jt_record_run *run,
                          jt_elements *other);

/* ---- The fast path from one element to the next ---------------------------------------------- */

/* Passes a valid key, a colon and whitespace, from `at` in the chunk's rest. Else returns 0. */
size_t jt_elements_peek_key(jt_elements *e, const jt_splitter *s, size_t at, jt_str *key);

/* The slow path of jt_elements_pass: finds the newlines in the next `len` bytes, and the next. */
void jt_elements_count_lines(jt_elements *e, jt_splitter *s, size_t len);

static inline size_t jt_pass_space(jt_str text, size_t at)
{
    while (at < text.len && (uint8_t)text.ptr[at] <= ' ' && jt_is_json_space(text.ptr[at]))
        at++;
    return at;
}

/* Above all this keeps out a byte order mark, which the parse of a record would pass over. */
static inline bool jt_may_start_element(char c)
{
    return c == '{' || c == '[' || c == '"' || (c >= '0' && c <= '9') || c == '-' || c == 't' ||
           c == 'f' || c == 'n' || c == 'N' || c == 'I' || c == 'i' || c == '+';
}

/* Where the next element starts in the chunk's rest, if a plain gap leads to it; else 0. */
static inline size_t jt_elements_peek(jt_elements *e, const jt_splitter *s, jt_str *key)
{
    const jt_str rest = s->rest;
    if (jt_unlikely(e->state != JT_WALK_AFTER_ELEMENT))
        return 0;
    size_t at = jt_pass_space(rest, 0);
    if (jt_unlikely(at == rest.len || rest.ptr[at] != ','))
        return 0;
    at = jt_pass_space(rest, at + 1);
    if (e->in_object && !(at = jt_elements_peek_key(e, s, at, key)))
        return 0;
    return jt_likely(at < rest.len && jt_may_start_element(rest.ptr[at])) ? at : 0;
}

/* Moves the splitter, and its place, on by `len` bytes. */
static inline void jt_elements_pass(jt_elements *e, jt_splitter *s, size_t len)
{
    if (jt_likely(s->offset + len <= e->same_line_until))
        e->uncounted += len;
    else
        jt_elements_count_lines(e, s, len);
    jt_splitter_advance(s, len);
}

/* Takes the whole element that lies `start` bytes into the chunk's rest. Sets all but the key. */
static inline void jt_elements_take(jt_elements *e, jt_splitter *s, size_t start, size_t len,
                                    jt_frame *frame)
{
    jt_elements_pass(e, s, start);
    frame->text = (jt_str){s->rest.ptr, len};
    frame->offset = s->offset;
    frame->place = s->place;
    frame->uncounted = (uint32_t)e->uncounted;
    frame->index = e->count++;
    e->state = JT_WALK_AFTER_ELEMENT;
    e->last_len = len;
    jt_elements_pass(e, s, len);
}

#endif
