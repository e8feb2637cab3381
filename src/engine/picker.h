/*
 * Applying a selection to a text. Two workers take turns at it, and this is all that they share:
 * the open containers, and the writing of what is kept.
 *
 *     automaton/  reads the text itself, and may stop between any two tokens
 *     prune.c     copies from what the other engines make of a stretch; it starts after a value
 *     pick.c      chooses between them
 *
 * prune_in_place.c does the same job on the tape of a text that was parsed whole.
 *
 * What is kept goes on the builder's tape. Or the picker *condenses*: it writes it as JSON text,
 * for a document that must own its text, and then parses that.
 */
#ifndef JT_ENGINE_PICKER_H
#define JT_ENGINE_PICKER_H

#include "base/str.h"
#include "engine/kernel.h"
#include "engine/lines.h"
#include "engine/pass.h"
#include "engine/selection.h"
#include "os/buffer.h"
#include "tape/word.h"

/* An open container. Those that are kept come first, so their depths are their lanes. */
typedef struct jt_pick_frame {
    const jt_pick *pick; /* NULL if it is not kept */
    size_t index;        /* for jt_pick_next_element */
    uint32_t key_hash;   /* of its key, if the automaton opened it */
    bool is_object;

    /* While the pruner copies it: its word, the children taken, and the offset after it. */
    uint64_t source;
    size_t taken, end;
} jt_pick_frame;

enum { JT_OWN_PICK_FRAMES = 12 };

typedef struct jt_picker {
    jt_pass pass; /* of which only `builder`, `text`, `end`, `flags` and `place` count */
    const jt_kernel *kernel;
    bool goes_on;         /* the text is a piece of a longer one */
    bool in_stream;       /* it is a record, or a batch of them */
    jt_line_batch *batch; /* or NULL. If set, the text is moved on to each line in turn */

    /* More of the place. */
    bool may_close;         /* a closing bracket may stand for the key or element expected */
    const jt_pick *pending; /* of the value that is due, or NULL */
    uint32_t key_hash;      /* of that value's key */

    jt_buffer *condensed; /* on the builder's heap; or NULL */
    size_t copy_from;     /* while it condenses a container that is kept whole; else SIZE_MAX */

    bool counts_quotes;    /* a guess at where the strings are has been wrong */
    jt_pick_frame *frames; /* by depth; frame 0 is unused */
    size_t frame_capacity;
    jt_pick_frame own_frames[JT_OWN_PICK_FRAMES];
} jt_picker;

/* At the first byte of a text, with a tape that is started. jt_picker_set_text must follow. */
static inline void jt_picker_start(jt_picker *p, const jt_kernel *kernel, jt_builder *b,
                                   uint32_t flags, const jt_pick *root)
{
    p->pass.builder = b;
    p->pass.flags = flags;
    p->pass.place = (jt_checkpoint){0, 0, JT_EXPECT_VALUE};
    p->kernel = kernel;
    p->goes_on = p->in_stream = p->may_close = p->counts_quotes = false;
    p->batch = NULL;
    p->pending = root;
    p->key_hash = 0;
    p->condensed = NULL;
    p->copy_from = SIZE_MAX;
    p->frames = p->own_frames;
    p->frame_capacity = JT_OWN_PICK_FRAMES;
    b->lanes->next = b->root;
}

static inline void jt_picker_set_text(jt_picker *p, const uint8_t *text, size_t offset, size_t end)
{
    p->pass.text = text;
    p->pass.place.offset = offset;
    p->pass.end = end;
}

static inline jt_heap *jt_picker_heap(const jt_picker *p)
{
    return &p->pass.builder->arena.pool->heap;
}

static inline void jt_picker_end(jt_picker *p)
{
    jt_release_array(jt_picker_heap(p), p->frames, p->own_frames, sizeof *p->frames,
                     p->frame_capacity);
}

static inline bool jt_picker_is_past_root(const jt_picker *p)
{
    return p->pass.place.depth == 0 && p->pass.place.expect == JT_EXPECT_SEPARATOR;
}

/* After the root. True if nothing else is left of the text. */
static inline bool jt_picker_pass_blanks(jt_picker *p)
{
    size_t at = p->pass.place.offset;
    while (at < p->pass.end && jt_is_json_space((char)p->pass.text[at]))
        at++;
    p->pass.place.offset = at;
    return at == p->pass.end;
}

/* The node to ask about a container's children. One that is condensed whole is copied as text. */
static inline const jt_pick *jt_picker_inside(const jt_picker *p, const jt_pick *pick)
{
    return pick && p->condensed && pick->kind == JT_PICK_ALL ? NULL : pick;
}

/* A tape that is parsed only to be pruned takes its chunks from the same pool, but apart. */
typedef struct jt_chunks {
    jt_chunk *first;
    size_t bytes;
} jt_chunks;

static inline void jt_pool_swap_in_use(jt_pool *pool, jt_chunks *aside)
{
    const jt_chunks in_use = {pool->in_use, pool->bytes_in_use};
    pool->in_use = aside->first;
    pool->bytes_in_use = aside->bytes;
    *aside = in_use;
}

static inline void jt_pool_recycle_aside(jt_pool *pool, jt_chunks *aside)
{
    jt_pool_swap_in_use(pool, aside);
    jt_pool_recycle(pool);
    jt_pool_swap_in_use(pool, aside);
}

/* ---- picker.c. Each of these fails by setting the builder's `out_of_memory` ------------------ */

/* Makes room for frames up to this depth. */
bool jt_picker_reserve_frames(jt_picker *p, size_t depth);

/* Adds a key and its colon, or a value, to the condensed text, after a comma if one is due. */
bool jt_picker_condense(jt_picker *p, jt_range token, bool is_key);

/* Adds what has been passed of a container that is condensed whole, up to `offset`. */
bool jt_picker_copy_up_to(jt_picker *p, size_t offset);

/* A null that keeps an element's place, in the array at `depth`. Its span is empty, at `offset`. */
bool jt_picker_put_null(jt_picker *p, size_t depth, size_t offset);

/* A container that is kept, and has this depth. `offset` is that of its bracket, or after it. */
bool jt_picker_open(jt_picker *p, size_t depth, bool is_whole, bool is_object, size_t offset);
bool jt_picker_close(jt_picker *p, size_t depth, bool is_object, size_t offset);

/* Makes room for a child: before a key, or a value that has none. */
static inline bool jt_lane_make_room(jt_builder *b, jt_lane *lane)
{
    return jt_likely(lane->next < lane->limit) || jt_builder_extend(b, lane);
}

/* The same before any value. */
static inline bool jt_lane_make_room_for_value(jt_builder *b, jt_lane *lane)
{
    return lane->kind != JT_LANE_ARRAY || jt_lane_make_room(b, lane);
}

/* ---- Keys on a tape -------------------------------------------------------------------------- */

/* The node of the member whose key has this word. */
JT_ALWAYS_INLINE const jt_pick *jt_pick_of_key(const jt_pick *pick, const char *text, uint64_t key)
{
    const jt_range range = jt_string_range(key);
    const jt_branch *const branch = jt_pick_name(
        pick, jt_likely(key < JT_TAPE_STRING_RECORD) ? (jt_str){text + range.offset, range.len}
                                                     : *(const jt_str *)jt_tape_record(key));
    return branch ? branch->pick : pick->any;
}

/* The first of these keys that has a node, which `*found` then gets; or `end`. */
JT_ALWAYS_INLINE const uint64_t *jt_find_picked_key(const jt_pick *pick, const char *text,
                                                    const uint64_t *key, const uint64_t *end,
                                                    size_t step, const jt_pick **found)
{
    const uint64_t lengths = pick->any ? UINT64_MAX : pick->name_lengths;
    for (; key < end; key += step) /* a word in the text ends in its length */
        if (jt_unlikely((lengths & jt_length_bit((size_t)*key)) || *key >= JT_TAPE_STRING_RECORD) &&
            (*found = jt_pick_of_key(pick, text, *key)))
            break;
    return key;
}

/* ---- prune_in_place.c ------------------------------------------------------------------------ */

/* Drops from a parsed value what `pick` does not keep. It takes no memory, and frees none. */
void jt_prune_in_place(const jt_pick *pick, uint64_t *slot, const jt_tape_head *head);

/* The same for a value of about `bytes` of text. Threads share the children of wide containers. */
void jt_prune_on_threads(const jt_pick *pick, uint64_t *slot, const jt_tape_head *head,
                         size_t bytes, size_t threads);

/* ---- prune.c --------------------------------------------------------------------------------- */

/*
 * Takes the whole text from its parsed root, which may then be freed. Its slots have `slot_words`,
 * and have spans if the picker needs them.
 */
bool jt_prune_root(jt_picker *p, const uint64_t *slot, size_t slot_words);

/*
 * From the start of the text, or from after a value, takes one stretch. False, and not moved, if
 * that has a fault or needs more of the text; or if there is no memory.
 */
bool jt_prune_stretch(jt_picker *p);

/*
 * For a picker that condenses: takes the next range of its text, which was parsed elsewhere with
 * spans, and has a cut. False if the edges do not fit, or there is no memory.
 */
struct jt_edge;
struct jt_text_range;
bool jt_prune_segment(jt_picker *p, const struct jt_text_range *range, const struct jt_edge *edges);

/* ---- pick.c ---------------------------------------------------------------------------------- */

/*
 * Takes all it can of a text whose root is a container. True if that was all of it. Otherwise the
 * place is at or before a fault, or before what the end of a piece cuts.
 */
bool jt_pick_text(jt_picker *p);

/* Lends the automaton credit for `len` bytes: of a text to come, or of one that was pruned. */
void jt_automaton_expect(jt_builder *b, size_t len);

bool jt_automaton_may_start(const jt_builder *b);

/* Has the automaton alone take the whole root. If it does not, the tape's root is still due. */
bool jt_pick_root(jt_picker *p);

/* Has the automaton take what it can of the picker's batch. */
void jt_pick_lines(jt_picker *p);

#endif
