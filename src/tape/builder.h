/*
 * Writing the tape.
 *
 * Only one container is open at each depth. So each depth writes to a block of its own, its lane,
 * and siblings come to lie side by side without ever being copied:
 *
 *     {"a":[1,2],"b":[3]}      lane 0:  {}
 *                              lane 1:  "a" [] "b" []
 *                              lane 2:  1 2 3
 *
 * When a block fills, a short unfinished run of children moves to the next. A long one stays, and
 * its container becomes a rope of runs.
 */
#ifndef JT_TAPE_BUILDER_H
#define JT_TAPE_BUILDER_H

#include "tape/arena.h"
#include "tape/word.h"

/* What a lane's open container is. Lane 0 holds the root alone. */
typedef enum jt_lane_kind { JT_LANE_ROOT, JT_LANE_ARRAY, JT_LANE_OBJECT } jt_lane_kind;

typedef struct jt_block {
    struct jt_block *previous;
    uint64_t *end; /* of the words written; set once the lane has left the block */
    uint64_t words[];
} jt_block;

/* One finished run of an unfinished container, newest first. */
typedef struct jt_piece {
    struct jt_piece *previous;
    jt_tape_run run;
} jt_piece;

typedef struct jt_lane {
    uint64_t *next;  /* the next slot */
    uint64_t *limit; /* while `next` is below this, a key and a value fit */
    uint64_t *first; /* the open container's first child; NULL once it has `pieces` */
    jt_block *block;
    jt_piece *pieces;
    uint32_t kind; /* a jt_lane_kind */
    uint32_t block_words;

    /* The shape engine's guesses: see engine/shape/steps.h. */
    struct jt_gap *gap_before;
    uint32_t indent, closing_indent;
} jt_lane;

/* The record of a string that lies in the text, but is too long or too far in for its word. */
typedef struct jt_far_string {
    jt_str str;
    struct jt_far_string *previous;
} jt_far_string;

/*
 * What the engines keep from one text to the next, all zero at first. None of it is needed: without
 * it the two-pass engine writes the same values.
 */
typedef struct jt_scratch {
    void *shapes; /* room for the shape engine's table, aligned to 8; NULL until it is asked for */
    size_t shapes_size;
    struct jt_automaton *automaton; /* the table of a selection's automaton, or NULL */
    size_t automaton_size;
    int32_t automaton_credit; /* see engine/pick.c, as for the next */
    uint32_t bytes_pruned;
    size_t slow_bytes; /* in a row, that the wide engine has been slow on */
    size_t back_off;   /* bytes that the two-pass engine takes before another is tried again */
    uint8_t failures;  /* how often a faster engine has given up of late */
    bool knows_shapes; /* `shapes` holds a table */
    bool for_many;     /* it serves text after text, so learning pays even on a short one */
    bool in_arena;     /* it is a thread's, and goes with the tape */
} jt_scratch;

#define JT_OWN_LANES 6

typedef struct jt_builder {
    jt_arena arena;
    size_t slot_words;
    size_t max_depth;
    size_t first_block_words;
    jt_lane *lanes;
    jt_lane *deepest; /* the last lane that may be entered without jt_builder_deepen */
    size_t lanes_ready;
    size_t lanes_capacity;
    size_t record_bytes;
    bool out_of_memory;
    uint8_t engines; /* a bit for each jt_engine that has written to this tape */
    jt_far_string *far_strings;
    jt_scratch scratch;         /* outlives the tape */
    struct jt_builder *sibling; /* the document's next builder, after a parse on threads */
    _Alignas(8) uint64_t root[2];
    jt_lane own_lanes[JT_OWN_LANES]; /* last: see jt_builder_start_without_lanes */
} jt_builder;

/*
 * Every function below that can fail sets `out_of_memory`, and returns false, NULL or JT_NO_WORD.
 * No string starts at offset 0, so that word is free.
 */
#define JT_NO_WORD 0

/* Makes a builder for one more thread, on the pool and with the settings of `first`. */
void jt_builder_start_beside(jt_builder *b, const jt_builder *first, size_t text_len);

/* The next text is parsed as if it were the first. For benchmarks. */
static inline void jt_builder_forget_shapes(jt_builder *b)
{
    b->scratch.knows_shapes = false;
    b->scratch.back_off = b->scratch.slow_bytes = b->scratch.failures = 0;
}

/* Starts a tape, in the builder's arena, for a text of about `text_len` bytes. */
void jt_builder_start(jt_builder *b, size_t slot_words, size_t max_depth, size_t text_len);

/*
 * Enough for the short engine, which puts all children into records. The builder has no tape, and
 * `room` bytes follow it. Those and its own lanes become the arena.
 */
static inline void jt_builder_start_without_lanes(jt_builder *b, size_t max_depth, size_t room)
{
    b->arena.next = (uint8_t *)b + offsetof(jt_builder, own_lanes);
    b->arena.left = sizeof b->own_lanes + room;
    b->max_depth = max_depth;
    b->record_bytes = 0;
    b->out_of_memory = false;
    b->engines = 0;
}

/* Readies the lane after `deepest`, which is below max_depth. May move all the lanes. */
bool jt_builder_deepen(jt_builder *b);

/* Gives a full lane a new block. */
bool jt_builder_extend(jt_builder *b, jt_lane *lane);

/* The word for a lane's open container. */
uint64_t jt_builder_close(jt_builder *b, jt_lane *lane);

/* The word for a container whose children are these runs, newest first. */
uint64_t jt_builder_join(jt_builder *b, uint64_t tag, const jt_piece *pieces);

/* Memory for what does not fit in a word. */
static inline void *jt_builder_record(jt_builder *b, size_t size)
{
    void *const record = jt_arena_allocate(&b->arena, size);
    if (jt_unlikely(!record))
        b->out_of_memory = true;
    b->record_bytes += size;
    return record;
}

/* Words for values, with a record where the word alone is too small. */
uint64_t jt_builder_integer(jt_builder *b, uint64_t magnitude, bool negative);
uint64_t jt_builder_big_number(jt_builder *b, uint64_t tag, jt_str text, uint64_t bits,
                               bool in_range);
uint64_t jt_builder_misleading(jt_builder *b, jt_str text, uint64_t bits);
uint64_t jt_builder_span(jt_builder *b, size_t offset, size_t len);

/* A string that lies in the text at `offset`. `text` is the text's start. */
uint64_t jt_builder_string(jt_builder *b, const uint8_t *text, size_t offset, size_t len);

/* Makes those of them that have records lie in `copy`, at the same offsets. */
void jt_builder_move_strings(const jt_builder *b, const char *text, const char *copy);

/* Room for a string of up to `capacity` bytes, which jt_builder_end_string makes a word of. */
static inline uint8_t *jt_builder_begin_string(jt_builder *b, size_t capacity)
{
    jt_str *const record = jt_arena_allocate(&b->arena, sizeof *record + capacity + 1);
    if (jt_unlikely(!record)) {
        b->out_of_memory = true;
        return NULL;
    }
    return (uint8_t *)(record + 1);
}

/* No other allocation may come between the two. */
static inline uint64_t jt_builder_end_string(jt_builder *b, uint8_t *bytes, size_t len)
{
    jt_str *const record = (jt_str *)(void *)bytes - 1;
    *record = (jt_str){(const char *)bytes, len};
    bytes[len] = 0;
    uint8_t *const end = bytes + jt_round_up(len + 1, 8);
    b->arena.left += (size_t)(b->arena.next - end);
    b->arena.next = end;
    b->record_bytes += (size_t)(end - (uint8_t *)record);
    return jt_record_word(JT_TAPE_STRING_RECORD, record);
}

/* The arena that jt_builder_start wants at hand, to ready the first lanes in one go. */
size_t jt_builder_starting_room(size_t slot_words, size_t text_len);

/* ---- Where a parse stands: what one engine tells another, so that it can go on from there ---- */

typedef enum jt_expect {
    JT_EXPECT_VALUE,
    JT_EXPECT_KEY,
    JT_EXPECT_COLON,
    JT_EXPECT_SEPARATOR /* a comma or a closing bracket; after the root, the end */
} jt_expect;

/* A place between tokens, before which all is well. The builder's lanes hold the open brackets. */
typedef struct jt_checkpoint {
    size_t offset;
    size_t depth;
    jt_expect expect;
} jt_checkpoint;

/* Notes one more open bracket, within max_depth, and writes no tape. False if out of memory. */
static inline bool jt_checkpoint_enter(jt_checkpoint *place, jt_builder *b, jt_lane_kind kind)
{
    if (b->lanes + place->depth == b->deepest && !jt_builder_deepen(b))
        return false;
    b->lanes[++place->depth].kind = kind;
    return true;
}

/* ---- Passes over every slot of a finished tape, with no walk of the tree and no stack -------- */

/* Gets some slots that lie side by side. False ends the sweep. */
typedef bool jt_sweep_fn(void *context, const uint64_t *first, const uint64_t *end);

/*
 * Visits one builder's slots, in no set order, and is false if `visit` was. A builder without lanes
 * has only its root.
 */
bool jt_sweep(const jt_builder *b, jt_sweep_fn *visit, void *context);

/* Makes slots that were written elsewhere part of the builder's sweep. Sets block->previous. */
bool jt_sweep_adopt(jt_builder *b, jt_block *block);

/* Of one builder's tape and records. */
size_t jt_sweep_bytes_used(const jt_builder *b);

#endif
