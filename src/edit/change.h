/*
 * What the files of this folder call in each other. An edit or a patch is a change, which is made
 * of steps. Each step goes into the log of its change. Below this header are list.h and store.h.
 */
#ifndef JT_EDIT_CHANGE_H
#define JT_EDIT_CHANGE_H

#include "edit/list.h"
#include "jtape/edit.h"

/* ---- Items ----------------------------------------------------------------------------------- */

/* The low bits of an item's kind_. 0 is left out, so that a zeroed item is refused. */
enum {
    JT_ITEM_WORD = 1,  /* bits_ is the value's word, which needs no record */
    JT_ITEM_CONTAINER, /* bits_ is JT_TAPE_ARRAY or JT_TAPE_OBJECT */
    JT_ITEM_INT64,
    JT_ITEM_UINT64,
    JT_ITEM_NOT_FINITE,
    JT_ITEM_STRING, /* bits_ is its address, and the rest of kind_ its length */
    JT_ITEM_COPY,   /* bits_ is a value's slot, and the rest of kind_ its document */
    JT_ITEM_MOVE    /* the same */
};

enum { JT_ITEM_KIND_BITS = 8 };

static inline uint8_t jt_item_kind(jt_item item)
{
    return (uint8_t)item.kind_;
}

static inline bool jt_item_is_value(jt_item item)
{
    return jt_item_kind(item) >= JT_ITEM_COPY;
}

static inline jt_str jt_item_string(jt_item item)
{
    return (jt_str){(const char *)(uintptr_t)item.bits_, (size_t)(item.kind_ >> JT_ITEM_KIND_BITS)};
}

static inline jt_value jt_item_value(jt_item item)
{
    return jt_value_at((const jt_doc *)(uintptr_t)(item.kind_ >> JT_ITEM_KIND_BITS),
                       (const uint64_t *)(uintptr_t)item.bits_);
}

/* ---- scalar.c: the words of strings and numbers that edits make, and their records ----------- */

bool jt_is_utf8(jt_str text);

/* Each leaves *word alone on failure. */

/* A `text` that is not UTF-8 is mended under JT_REPLACE_BAD_UNICODE, or else JT_ERR_ENCODING. */
jt_status jt_scalar_string(jt_doc *doc, jt_str text, uint64_t *word);
jt_status jt_scalar_wide_integer(jt_doc *doc, uint64_t tag, uint64_t bits, uint64_t *word);
jt_status jt_scalar_not_finite(jt_doc *doc, uint64_t bits, uint64_t *word);

/* The double whose word is `original`, with a copy of the text that it was read from. */
jt_status jt_scalar_typed_double(jt_doc *doc, uint64_t original, jt_str text, uint64_t *word);

/* `original` is a word of `from` that is not a container. */
jt_status jt_scalar_copy(jt_doc *doc, const jt_doc *from, uint64_t original, uint64_t *word);

/* Frees the record of any word but a container's, if an edit made it. */
void jt_scalar_free(jt_doc *doc, uint64_t word);

/* ---- tree.c: making and freeing whole values, without recursion ------------------------------ */

/* An item other than a move, as a value in no container. On failure nothing is left to free. */
jt_status jt_tree_make(jt_doc *doc, jt_item item, jt_content *content);

/* Frees a value that nothing leads to any more, parsed or made, and all in it. Needs no memory. */
void jt_tree_free(jt_doc *doc, uint64_t word);

/* The same for a child that was in `container`: its slots, its key and its value. */
void jt_tree_free_child(jt_doc *doc, uint64_t container, uint64_t *child);

/*
 * A new child for `container`, whose value is null. A member is one piece: its two slots, and the
 * record of `key`, which is not checked.
 */
uint64_t *jt_tree_new_child(jt_doc *doc, uint64_t container, jt_str key);

/* ---- detached.c: the slots of values that are in no container -------------------------------- */

/* A slot that holds null, or NULL. A change that it is taken in must not be undone. */
uint64_t *jt_detached_new(jt_doc *doc);

/* For any slot of a document whose store is open. */
bool jt_is_detached(const jt_doc *doc, const uint64_t *slot);

/* Frees the slot and its value. */
void jt_detached_end(jt_doc *doc, uint64_t *slot);

/*
 * JT_ERR_ARGUMENT if `slot` is `top`, or lies inside its value. Passes over that value, unless
 * `slot` is the root's or a detached one, which lie inside nothing.
 */
jt_status jt_check_outside(jt_doc *doc, const uint64_t *top, const uint64_t *slot);

/* ---- edit.c ---------------------------------------------------------------------------------- */

/* jt_new_detached and jt_setn, for all that add.c leaves. */
jt_value jt_new_with_log(jt_doc *doc, jt_item item);
jt_value jt_set_with_log(jt_doc *doc, jt_value object, jt_str key, jt_item item);

/* Counts an edit that has ended, for jt_edit_status. */
static inline void jt_count_edit(jt_doc *doc, jt_status status)
{
    if (jt_unlikely(doc->edit_failure))
        return;
    if (status)
        doc->edit_failure = status;
    else
        doc->edits_before_failure++;
}

/* ---- log.c ----------------------------------------------------------------------------------- */

/*
 * The steps of a change, which take effect together or not at all. Each is done at once and logged,
 * and nothing is freed until the end: so undoing them needs no memory, and cannot fail. What a step
 * builds for its own use is logged too. Otherwise refused patches, which may grow any list or table
 * up to max_memory, would leave the document full.
 */

typedef struct jt_change {
    jt_doc *doc;
    jt_stack log;
    jt_stack key;    /* the bytes of a pointer's token, unescaped */
    bool begun;      /* the store is open, and `before` is set */
    bool visible;    /* a reader could tell that some step was taken */
    bool holes_due;  /* some list that it changed should lose its holes */
    bool met_repeat; /* the last pointer that was resolved leads through a repeated key */
    jt_store_mark before;
} jt_change;

typedef enum jt_step_kind {
    JT_STEP_REPLACED,
    JT_STEP_INSERTED,
    JT_STEP_REMOVED,
    JT_STEP_DROPPED,   /* removed, but left intact until the next parse */
    JT_STEP_SWAPPED,   /* the last that a reader can see */
    JT_STEP_TEMPORARY, /* a value was made that is freed when the change ends */
    JT_STEP_CONVERTED, /* a parsed container became a list */
    JT_STEP_GREW,      /* a list moved to a larger room */
    JT_STEP_HOLED,     /* a list got holes */
    JT_STEP_PACKED,    /* a list with holes moved to a room without */
    JT_STEP_HASHED     /* a list got a table of keys */
} jt_step_kind;

typedef struct jt_step {
    jt_step_kind kind;
    union {
        uint64_t *slot;       /* a child, for INSERTED, REMOVED and DROPPED */
        uint64_t **room;      /* GREW: the old one */
        jt_tape_holes *holes; /* PACKED: the old ones */
    };
    union {
        jt_content old;  /* REPLACED, CONVERTED */
        uint64_t *other; /* SWAPPED */
        struct {
            uint64_t container; /* a list's word, which never changes */
            union {
                size_t position; /* of the child, or of the hole that an insertion filled */
                size_t capacity; /* GREW: of the old room */
            };
        };
    };
} jt_step;

/* Checks that `target` is a value of `doc`. Whatever it returns, jt_change_end must follow. */
jt_status jt_change_begin(jt_change *change, jt_doc *doc, jt_value target);

/* Keeps the steps if `status` is JT_OK, or else undoes them and notes it. Returns `status`. */
jt_status jt_change_end(jt_change *change, jt_status status);

/* The log has room. */
static inline void jt_change_record(jt_change *change, jt_step step)
{
    change->visible |= step.kind <= JT_STEP_SWAPPED;
    *(jt_step *)jt_stack_push(&change->log) = step;
}

/* ---- change.c: the steps --------------------------------------------------------------------- */

typedef enum jt_place_kind {
    JT_PLACE_SELF,  /* the value in `slot` */
    JT_PLACE_KEY,   /* its member with `key`, which need not exist */
    JT_PLACE_INDEX, /* its child `index` */
    JT_PLACE_BEFORE /* between its elements, before `index` */
} jt_place_kind;

/* Where a step works. The step checks that the type and the index are right. */
typedef struct jt_place {
    jt_place_kind kind;
    bool may_be_absent; /* finding or removing a key that is not there gives NULL, and no error */
    uint64_t *slot;
    jt_str key;
    size_t index;
} jt_place;

/* Each of these gives the slot of the value at `place`. */

/* Changes nothing. Sets change->met_repeat if the value may hide others. */
jt_status jt_change_find(jt_change *change, jt_place place, uint64_t **slot);

/* Puts a null there if there is no value yet, and removes the members that the value hides. */
jt_status jt_change_open(jt_change *change, jt_place place, uint64_t **slot);

jt_status jt_change_put(jt_change *change, jt_place place, jt_item item, uint64_t **slot);

/*
 * Puts the value in the slot `from` there, and leaves a null in its stead, unless the two are the
 * same. `place` does not lie inside that value.
 */
jt_status jt_change_move(jt_change *change, jt_place place, uint64_t *from, uint64_t **slot);

/* The slot lasts until the change ends. */
jt_status jt_change_remove(jt_change *change, jt_place place, uint64_t **slot);

/* How many distinct keys the object in `slot` has. O(1), amortised. */
jt_status jt_change_count_keys(jt_change *change, uint64_t *slot, size_t *count);

/* Makes a value that is in no container, and lasts until the change ends. */
jt_status jt_change_make(jt_change *change, jt_item item, jt_value *v);

/* If `*v` is in the document, makes it a copy that later steps leave alone, until the end. */
jt_status jt_change_snapshot(jt_change *change, jt_value *v);

/* For JT_REPLACE_BAD_UNICODE: makes a key or a pointer UTF-8, in a copy that lasts as long. */
jt_status jt_change_mend(jt_change *change, jt_str *text);

static inline jt_place jt_place_self(uint64_t *slot)
{
    return (jt_place){.kind = JT_PLACE_SELF, .slot = slot};
}

static inline jt_place jt_place_key(uint64_t *slot, jt_str key)
{
    return (jt_place){.kind = JT_PLACE_KEY, .slot = slot, .key = key};
}

/* ---- path.c ---------------------------------------------------------------------------------- */

/* From a JSON Pointer to a place. Unlike jt_pointer, it finds keys through the tables of edits. */

/*
 * Follows all of `pointer` but its last token, from the value in `slot`. `in_array` is what a last
 * token that is an index stands for; "-" is always the place at the end. The place's key lasts
 * until the next call.
 */
jt_status jt_path_resolve(jt_change *change, uint64_t *slot, jt_str pointer, jt_place_kind in_array,
                          jt_place *place);

jt_status jt_path_drop_hidden_slowly(jt_change *change, uint64_t *slot, jt_str pointer);

/*
 * After an edit at the place that jt_path_resolve last gave, with the same arguments: removes the
 * members that a key on the way hides, in which the old value would otherwise live on.
 */
static inline jt_status jt_path_drop_hidden(jt_change *change, uint64_t *slot, jt_str pointer)
{
    return change->met_repeat ? jt_path_drop_hidden_slowly(change, slot, pointer) : JT_OK;
}

/* ---- align.c: matching the elements of two sequences in order, for diff.c -------------------- */

/* A hash table from words to numbers that are not 0. */
typedef struct jt_word_table {
    jt_stack cells;
    uint64_t multiplier; /* odd; random once the table is large enough to be worth an attack */
    unsigned shift;
} jt_word_table;

/* Empties it, and makes room for `count` words. */
jt_status jt_word_table_clear(jt_word_table *table, size_t count);

/* The word's number. If that is 0, setting it adds the word. */
size_t *jt_word_table_at(jt_word_table *table, uint64_t word);

/* Hashes that lie `stride` words apart. */
typedef struct jt_sequence {
    const uint64_t *first;
    size_t stride, count;
} jt_sequence;

typedef struct jt_index_pair {
    size_t a, b;
} jt_index_pair;

/* It keeps its memory from one alignment to the next, and must not move. */
typedef struct jt_aligner {
    jt_stack matches; /* the result: jt_index_pairs of equal hashes, in which both indices rise */
    jt_word_table table;
    jt_stack shared, trace;
} jt_aligner;

void jt_aligner_init(jt_aligner *aligner, jt_pool *pool);
void jt_aligner_free(jt_aligner *aligner);
jt_status jt_align(jt_aligner *aligner, jt_sequence a, jt_sequence b);

#endif
