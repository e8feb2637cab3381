/*
 * The automaton: the engine for a selection. It checks every byte, and writes only what is kept.
 *
 * A *stride* is all the text between two scalars, brackets included, as it was met in one state of
 * the grammar and the selection. The scalar after it is its *hole*. So the loop has no stack and no
 * grammar. It compares the text with a predicted stride, does that stride's ops, and passes one
 * scalar:
 *
 *     [{"x": 1, "o": {"k": true}}, {"x": 2, ...
 *     ^^^^^^^ ^^^^^^^^^^^^^    ^^^^^^^^^^
 *
 * A stride is stored only after it was parsed plainly, and is linked only from strides that leave
 * its state. So text that equals one is valid, and a wrong guess costs nothing but time.
 *
 * Each stride lists its *successors*: the strides that have come after its hole. Where the dropped
 * values keep one form, several strides and holes are joined into a *chain*, and compared at once.
 *
 * Read this file, automaton.simd.c (the loop), scalars.h, output.h, learn.c and chains.c in order.
 */
#ifndef JT_ENGINE_AUTOMATON_TABLE_H
#define JT_ENGINE_AUTOMATON_TABLE_H

#include "engine/picker.h"

enum {
    JT_STRIDE_BYTES = 63,
    JT_STRIDE_OPS = 5,
    JT_SUCCESSORS = 8,
    JT_CHAIN_BLOCKS = 7,
    JT_CHAIN_STRIDES = 16,

    /* The loop reads this far from a place without a check: a chain, and a look at a scalar. */
    JT_AUTOMATON_MARGIN = 64 * JT_CHAIN_BLOCKS + 192
};

/*
 * Credit is counted in cycles, roughly, that the automaton has saved against a whole parse. It
 * earns one for every two bytes and some for every text, and pays these prices.
 */
enum {
    JT_GAIN_OF_TEXT = 64,
    JT_PRICE_OF_STRIDE = 6,
    JT_PRICE_OF_WIDE_STRIDE = 13, /* where the wide engine would run, which takes a token sooner */
    JT_PRICE_OF_SECOND_GUESS = 35,
    JT_PRICE_OF_LATER_GUESS = 100,
    JT_PRICE_OF_LEARNING = 500,
    JT_PRICE_OF_LINK = 20,    /* in a hash table */
    JT_PRICE_OF_BRACKET = 12, /* where a hole was due */
    JT_PRICE_OF_ESCAPES = 24  /* in a string that is kept */
};

/* An open container, and through `parent` all those around it. Equal ones are made only once. */
typedef struct jt_context {
    struct jt_context *parent; /* NULL at depth 0, and where only the picker's frames go on */
    struct jt_context *same_hash;
    const jt_pick *pick;
    size_t parent_index;
    uint32_t key_hash; /* keeps the strides of "user" apart from those of "place" */
    uint32_t depth;
    uint32_t keys, children; /* learned so far: with too many of either, it is taken for a map */
    bool is_object;
} jt_context;

/* A state of the grammar and the selection. The fields mean what they do in jt_picker. */
typedef struct jt_state {
    jt_context *context;
    const jt_pick *pending;
    size_t index;
    uint32_t key_hash;
    uint8_t expect;
    bool may_close;
} jt_state;

typedef enum jt_stride_op_kind {
    JT_PUT_KEY,
    JT_PUT_ESCAPED_KEY,
    JT_PUT_NULL,
    JT_PUT_OPEN,
    JT_PUT_OPEN_WHOLE, /* of a container that is condensed as it stands */
    JT_PUT_CLOSE
} jt_stride_op_kind;

/* What a token of a stride does to the output. */
typedef struct jt_stride_op {
    uint64_t word;  /* of a plain key, if the stride were at offset 0; or a container's tag */
    uint32_t depth; /* of the container that it opens or closes, or else lies in */
    uint8_t kind;
    uint8_t offset, len; /* in the stride */
    bool is_object;
} jt_stride_op;

/* A stride's `act`. The commonest has no bit set: it writes nothing, and its hole is dropped. */
enum {
    JT_TAKES = 1,        /* its hole goes on the tape */
    JT_STARTS_CHILD = 2, /* and needs room in its lane */
    JT_HAS_KEY = 4,      /* and comes after `key`, which is not among the ops */
    JT_TAKES_SLOWLY = 8, /* its hole is condensed, or a null stands for it */
    JT_NO_HOLE = 16,     /* this bit and those above are rarer, and share one test */
    JT_ENDS_ROOT = 32,
    JT_HAS_OPS = 64,

    /* In place of JT_HAS_OPS, if the ops are some of these three, in this order. */
    JT_CLOSES_OBJECT = 128,
    JT_PUTS_KEY = 256,
    JT_OPENS_OBJECT = 512,
    JT_ANY_OPS = JT_HAS_OPS | JT_CLOSES_OBJECT | JT_PUTS_KEY | JT_OPENS_OBJECT
};

/* How far a hole's scalars have gone so far, which says how many bytes to look at in one go. */
enum {
    JT_SHORT_HOLE, /* strings within 32 bytes, and numbers of one digit */
    JT_MEDIUM_HOLE,
    JT_LONG_HOLE /* a string past 64 bytes */
};

typedef struct jt_stride {
    _Alignas(64) uint8_t text[64];
    uint64_t mask; /* a bit for each byte that is compared: `len` of them, or one more */
    uint16_t act;
    uint8_t len;
    uint8_t hole_size;             /* JT_SHORT_HOLE, and so on */
    uint32_t depth;                /* of its hole */
    struct jt_chain *chain;        /* that starts after its hole, or NULL */
    uint64_t key;                  /* with JT_HAS_KEY: that word, if the hole were at offset 0 */
    uint8_t steady_len;            /* of its hole, if that seldom has another; else 0 */
    uint8_t key_distance, key_len; /* the key's token, which starts so far before the hole */
    uint8_t op_count;
    struct jt_stride *next[JT_SUCCESSORS]; /* the likeliest first */
    uint64_t shared_key, shared_in;        /* see key_word; the second is a value of `calls` */
    struct jt_stride *inner; /* to go on from, if a bracket or whitespace stands at the hole */
    struct jt_stride *same_hash;
    jt_stride_op ops[JT_STRIDE_OPS];
    jt_state from, at_hole; /* before its text, and after it */

    /* Counted while the text is profiled. The usual length and form are found by majority vote. */
    uint16_t hits[JT_SUCCESSORS]; /* of each successor */
    int8_t len_votes;
    uint8_t last_len;  /* the length that those votes are for */
    uint16_t passed;   /* the holes that were dropped */
    uint16_t votes;    /* for their usual form: that of `usual`, but for its `variable` bytes */
    uint8_t usual_len; /* 0 if it is usually no scalar */
    uint64_t variable; /* digits of a number, or plain bytes of a string without escapes */
    uint8_t usual[64];
} jt_stride;

/*
 * The loop reads the first two cache lines of each stride. If the size were a power of two, those
 * would all fall into a few sets of the cache.
 */
_Static_assert(sizeof(jt_stride) != 512, "strides would push each other out of the cache");

/*
 * A pattern gives each byte a range. Both rows are offset by 0x80, for a signed comparison: the
 * byte fits if `byte - lowest` is at most `width`, and is not JT_NEVER_FITS. So one pattern takes
 * every id, time or hash of one length:
 *
 *     text      ,"id":1207,"at":"09:30"
 *     lowest    ,"id":1000,"at":"#####"
 *     highest   ,"id":9999,"at":"~~~~~"       but for the backslash
 */
enum { JT_LOWEST_PLAIN = '#', JT_HIGHEST_PLAIN = '~', JT_NEVER_FITS = '\\' - JT_LOWEST_PLAIN };

/*
 * Strides that write nothing, joined with the forms of their usual values and then one stride of
 * any kind. Each part was checked in the state that the one before leaves, and whatever fits a
 * value's pattern is a scalar too. So text that fits is valid. Bytes of earlier texts are only ever
 * compared.
 */
typedef struct jt_chain {
    _Alignas(64) uint8_t lowest[64 * JT_CHAIN_BLOCKS];
    uint8_t width[64 * JT_CHAIN_BLOCKS];
    uint64_t last_mask;  /* the bytes of the last block that count */
    uint32_t last_block; /* its offset */
    uint32_t skip;       /* the offset of the last stride */
    jt_stride *last;

    /* Where the chain fails, the loop goes on after the last value that was right. */
    uint64_t value_ends[JT_CHAIN_BLOCKS];   /* a bit for the byte after each */
    uint8_t values_before[JT_CHAIN_BLOCKS]; /* that end before each block */
    uint16_t ends[JT_CHAIN_STRIDES];
    jt_stride *after[JT_CHAIN_STRIDES]; /* to go on from, at each of the `ends` */
} jt_chain;

/* The end of a string, and whether it has an escape. `after` is NULL if it is not valid. */
typedef struct jt_passed_string {
    const uint8_t *after;
    uint64_t escaped;
} jt_passed_string;

/* What the learner needs of an instruction set. */
typedef struct jt_automaton_kernel {
    jt_passed_string (*pass_string)(const uint8_t *first, const uint8_t *readable_end);
    uint64_t (*unescape)(const jt_pass *pass, size_t opening, size_t quote);
} jt_automaton_kernel;

typedef enum jt_automaton_halt {
    JT_AUTOMATON_GOES_ON,
    JT_AUTOMATON_STOPPED, /* after the root; or at a fault, the end, or a lack of memory */
    JT_AUTOMATON_IN_DEBT, /* after a value */
    JT_AUTOMATON_FULL,
    JT_AUTOMATON_NO_PARENT /* the next bracket closes a context without a parent */
} jt_automaton_halt;

/* It is the same for every instruction set, and serves one selection under one set of options. */
typedef struct jt_automaton {
    /* During a call. */
    jt_picker *picker;
    const jt_automaton_kernel *kernel;
    uintptr_t origin;            /* where offset 0 would lie: in the text, or before `tail` */
    const uint8_t *readable_end; /* of either */
    ptrdiff_t credit;
    jt_automaton_halt halt;

    bool condenses;
    bool has_newline; /* some stride has one, so the table cannot serve a batch of lines */
    bool is_profiling;
    uint64_t calls;
    size_t bytes, next_profile; /* of all texts; the second is when profiling starts or ends */

    jt_stride *start; /* of a text; NULL until it is asked for */
    size_t stride_count, context_count, chain_count;
    size_t capacity; /* in strides, a power of 2. There is room for half as many of the others */
    jt_stride *strides, **stride_slots;
    jt_context *contexts, **context_slots;
    jt_chain *chains;
    jt_context top;
    jt_stride none; /* fills the unused places among successors. No valid text matches it */

    /* A copy of the text's end, and a NUL, which no stride or scalar holds. */
    uint8_t tail[64 + 2 * JT_AUTOMATON_MARGIN];
} jt_automaton;

static inline jt_automaton *jt_automaton_of(const jt_builder *b)
{
    return (jt_automaton *)jt_round_up((uintptr_t)b->scratch.automaton, _Alignof(jt_automaton));
}

/* The state after a stride and its hole, which is a key where one is expected. */
static inline jt_state jt_state_after(const jt_stride *stride)
{
    jt_state state = stride->at_hole;
    if (stride->act & JT_NO_HOLE)
        return state;
    state.may_close = false;
    state.key_hash = 0;
    if (state.expect == JT_EXPECT_KEY) {
        state.expect = JT_EXPECT_COLON;
    } else {
        state.expect = JT_EXPECT_SEPARATOR;
        state.pending = NULL;
    }
    return state;
}

/* ---- table.c --------------------------------------------------------------------------------- */

/*
 * Gives the builder an empty table, which grows to `capacity` strides if the memory allows. False
 * if it has no table at all, which is no fault.
 */
bool jt_automaton_start(const jt_picker *p, size_t capacity);

/* The next three give NULL if the table is full. */
jt_context *jt_automaton_context(jt_automaton *a, const jt_context *like);

/* The stored stride that has this one's text and states. */
jt_stride *jt_automaton_stride(jt_automaton *a, const jt_stride *like, const uint8_t *text);

/* A stride without text or hole that ends in this state. It only holds that state's successors. */
jt_stride *jt_automaton_stride_for(jt_automaton *a, const jt_state *state);

/* Such a stride for the picker's place; and from a state back to the picker's place. */
jt_stride *jt_automaton_enter(jt_automaton *a);
void jt_automaton_leave(jt_automaton *a, const jt_state *state, size_t offset);

/* ---- learn.c --------------------------------------------------------------------------------- */

/*
 * Parses the stride at `*at`, which follows `from`. NULL, with `halt` set, if there is none. A key
 * that is too long for any stride is written at once: `*at` then moves past it, and the result is a
 * stride without text.
 */
jt_stride *jt_automaton_learn(jt_automaton *a, jt_stride *from, const uint8_t **at);

/* Does a stride's ops from `first` on. `offset` is the stride's. False if there was no memory. */
bool jt_automaton_do_ops(jt_automaton *a, const jt_stride *stride, size_t first, size_t offset);

/* ---- chains.c -------------------------------------------------------------------------------- */

/* Starts profiling, or ends it and makes the chains. Due when `bytes` reach `next_profile`. */
void jt_automaton_profile(jt_automaton *a);

/* ---- automaton.simd.c ------------------------------------------------------------------------ */

/* From the picker's place, which it moves. With `insist`, it is never in debt. */
typedef jt_automaton_halt jt_automaton_fn(jt_picker *p, bool insist);

#endif
