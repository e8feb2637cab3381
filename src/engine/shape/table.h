/*
 * What the shape engine learns: the gaps between the values of objects, and which follows which.
 *
 *     {"id": 12, "tags": [] }
 *      ^^^^^^  ^^^^^^^^^^  ^^      a first gap, a later gap, and a closing one
 *
 * A gap is stored only after it was parsed plainly. So text that equals one is valid, wherever a
 * gap of its sort is due, and that is all that a result rests on. Whatever else is here is a guess.
 */
#ifndef JT_ENGINE_SHAPE_TABLE_H
#define JT_ENGINE_SHAPE_TABLE_H

#include "tape/builder.h"

#ifdef JT_TINY
enum { JT_FEW_GAPS = 8, JT_MANY_GAPS = 32 };
#else
enum { JT_FEW_GAPS = 96, JT_MANY_GAPS = 960 }; /* tables of 17 and 125 KiB */
#endif

enum {
    JT_LONGEST_GAP = 63,
    JT_GAP_HASH_BITS = 11,

    /* How far the engine may read past a place that it has checked: see loop.h. */
    JT_SHAPE_MARGIN = 192
};

/* No comparison gives this bit, so a gap that has it in its mask matches nothing. */
#define JT_NEVER_MATCHES ((uint64_t)1 << JT_LONGEST_GAP)

/*
 * A placeholder is a gap without text, which never matches. It stands for all the gaps that cannot
 * be learned in its place, such as the keys of a map, so that those after them can still be
 * predicted. The links that are numbers index jt_shape_table.gaps, and 0 is none.
 */
typedef struct jt_gap {
    _Alignas(64) uint8_t text[JT_LONGEST_GAP + 1];
    uint64_t mask; /* a bit for each byte of the text */
    uint64_t key;  /* its word, for a gap at offset 0; JT_NO_WORD if the gap closes its object */

    struct jt_gap *next[2];  /* the gaps that came after this one's value, the latest first */
    struct jt_gap *inner[2]; /* the first gaps of the objects in that value, likewise */
    uint32_t len;

    /* Objects that begin with the same gap share their later ones. That gap is their scope. */
    uint16_t scope;
    uint16_t same_hash; /* the next gap in its bucket */

    /*
     * How many gaps were learned in this one's scope (later), and as first gaps in its value
     * (inner); and the placeholder for those that were not.
     */
    uint16_t later_placeholder, inner_placeholder;
    uint8_t later_learned, inner_learned;

    bool had_long_string; /* one of its values was a string of more than a probe */
    bool had_long_number; /* one was a number of more than a digit */
} jt_gap;

typedef struct jt_shape_table {
    size_t count, capacity;
    ptrdiff_t spent; /* how far the credit is below a new table's: see state.h */
    uint16_t by_hash[1 << JT_GAP_HASH_BITS];

    /* A range's last bytes are copied to just before `padding`, which is all NULs. */
    _Alignas(64) uint8_t tail[64 + JT_SHAPE_MARGIN];
    uint8_t padding[JT_SHAPE_MARGIN];

    jt_gap gaps[]; /* the first is a placeholder: for the gap before the root, and for no link */
} jt_shape_table;

_Static_assert(sizeof(jt_gap) == 128, "a gap fills two cache lines");

/* The table that the builder has. */
static inline jt_shape_table *jt_shape_table_of(const jt_builder *b)
{
    return (jt_shape_table *)jt_round_up((uintptr_t)b->scratch.shapes, _Alignof(jt_shape_table));
}

/* Gives the builder an empty table for at least that many gaps. False if there is no memory. */
bool jt_shape_table_start(jt_builder *b, size_t gaps);

/* True if the table is a small one, and full. */
static inline bool jt_shape_table_is_outgrown(const jt_shape_table *table)
{
    return table->count == JT_FEW_GAPS && table->capacity == JT_FEW_GAPS;
}

/* Adds a placeholder that is its own scope. The table is not full. */
static inline jt_gap *jt_shape_table_add(jt_shape_table *table)
{
    jt_gap *const gap = &table->gaps[table->count], *const none = table->gaps;
    /* Field by field: gcc would clear a whole struct with `rep stos`, which is slow to start. */
    memset(gap->text, 0, sizeof gap->text);
    gap->mask = JT_NEVER_MATCHES;
    gap->key = JT_NO_WORD;
    gap->next[0] = gap->next[1] = gap->inner[0] = gap->inner[1] = none;
    gap->len = 0;
    gap->scope = (uint16_t)table->count++;
    gap->same_hash = gap->later_placeholder = gap->inner_placeholder = 0;
    gap->later_learned = gap->inner_learned = 0;
    gap->had_long_string = gap->had_long_number = false;
    return gap;
}

#endif
