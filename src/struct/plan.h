/*
 * Tables, compiled for reading a text. Each table becomes a layout, and each field a step that has
 * all that the loop over the text needs in one place.
 */
#ifndef JT_STRUCT_PLAN_H
#define JT_STRUCT_PLAN_H

#include "base/compiler.h"
#include "jtape.h"
#include "struct/table.h"
#include "tape/arena.h"

/* ---- Names ----------------------------------------------------------------------------------- */

/*
 * A hash table of a table's keys or of an enum's names. Input only looks things up, so it cannot
 * lengthen a chain, and a plain hash will do.
 */

/* A name's length and its first and last eight bytes: all of it, up to sixteen. */
typedef struct jt_name_print {
    uint64_t head, tail;
    size_t len;
} jt_name_print;

typedef struct jt_name_cell {
    jt_name_print print;
    const char *text; /* NULL if the cell is free */
    size_t value;
} jt_name_cell;

/* At most a quarter of the cells are taken. */
typedef struct jt_names {
    jt_name_cell *cells;
    size_t mask;
} jt_names;

/* Reads eight bytes even of a shorter name. It has no branch, since lengths are hard to predict. */
JT_ALWAYS_INLINE jt_name_print jt_name_print_of(jt_str name)
{
    const size_t first_part = jt_min(name.len, 8);
    const uint64_t kept = ~(UINT64_MAX << 4 * first_part << 4 * first_part);
    return (jt_name_print){jt_load64(name.ptr) & kept,
                           jt_load64(name.ptr + name.len - first_part) & kept, name.len};
}

JT_ALWAYS_INLINE uint64_t jt_name_hash(jt_name_print print)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    const uint64_t mixed = (print.head + print.len) * odd ^ print.tail;
    return (mixed ^ mixed >> 32) * odd;
}

/* The cell with this name, or the free one where it belongs. */
JT_ALWAYS_INLINE jt_name_cell *jt_names_probe(const jt_names *names, jt_name_print print,
                                              const char *text)
{
    for (size_t i = jt_name_hash(print) >> 40;; i++) {
        jt_name_cell *const cell = &names->cells[i & names->mask];
        const uint64_t difference = (cell->print.head ^ print.head) |
                                    (cell->print.tail ^ print.tail) | (cell->print.len ^ print.len);
        if (!cell->text ||
            (!difference && (print.len <= 16 || memcmp(cell->text, text, print.len) == 0)))
            return cell;
    }
}

/* ---- The plan -------------------------------------------------------------------------------- */

enum {
    JT_LABEL_BYTES = 32,
    JT_SHORTCUTS = 64,
    JT_MASK_WORDS = 4, /* with a bit for each field of a table */

    /* Up to this size, a struct or an array goes into the journal whole, and else piece by piece.
     */
    JT_KEPT_WHOLE = 4096
};

typedef enum jt_action {
    JT_READ_STR,
    JT_READ_UNSIGNED,
    JT_READ_SIGNED,
    JT_READ_QUOTED,
    JT_READ_DOUBLE,
    JT_READ_FLOAT,
    JT_READ_BOOL,
    JT_READ_CHARS,
    JT_READ_ENUM,
    JT_READ_TAG,     /* an enum that chooses the object's layout */
    JT_READ_VALUE,   /* for a jt_value or a custom member */
    JT_READ_STRUCT,  /* an object by `layout`, or a value by its only step */
    JT_READ_ITEMS,   /* an array, a list or a map, each value by `element` */
    JT_READ_POINTER, /* one value by `element` */
    JT_READ_NOTHING  /* leaves it to a parse, where the order of the stores matters */
} jt_action;

typedef struct jt_layout jt_layout;

/* Bytes that a text may have at some place, for one masked comparison. */
typedef struct jt_label {
    uint8_t bytes[JT_LABEL_BYTES]; /* all 0xFF, which no UTF-8 has, for one that matches nothing */
    uint32_t ignored;              /* a bit for each byte that need not be equal */
    uint32_t len;
} jt_label;

/*
 * Which member comes next, as the text spelled it from the end of one value to the start of the
 * next: `,"id":`, or with a line break and an indent. It is learned from the texts, and is only
 * ever bytes that were checked to lead to that step.
 */
typedef struct jt_guess {
    jt_label gap;
    struct jt_plan_step *step;
} jt_guess;

/* How to read one value into the struct or item that starts at some base. */
typedef struct jt_plan_step {
    jt_label key;    /* a field's, with its quotes and colon: "id": */
    jt_guess next;   /* at the field after this one */
    uint64_t bit;    /* the field's, in the first word of a mask; 0 if it is in a later one */
    uint16_t number; /* among its layout's steps */

    uint8_t action; /* a jt_action */
    uint8_t form;   /* a jt_form_ */
    bool skips_null;
    /* It has a presence flag, is past the 64th, chooses a union's case, or is saved for undo. */
    bool is_slow;
    bool journals;         /* its struct is journaled piece by piece, flags and counts too */
    size_t offset, size;   /* of the member; for items and pointers, `size` is an item's */
    size_t kept;           /* the bytes at `offset` to keep in the journal first; mostly 0 */
    uint64_t min, span;    /* an integer or a count is in range if `it - min <= span` */
    size_t first_capacity; /* the items that a list or a map starts with room for */

    union {
        jt_layout *layout;
        struct jt_plan_step *element;
        jt_names names;
    } by;
    const jt_field *field;
} jt_plan_step;

struct jt_layout {
    jt_table table; /* for a union's case, `count` takes in its steps, which follow the others */
    jt_plan_step *steps;
    jt_guess first;      /* from the opening brace */
    jt_guess stray;      /* after unknown keys that came first */
    jt_plan_step *whole; /* the only step of a table that stands for a whole value; else NULL */
    jt_names keys;
    jt_plan_step *shortcuts[JT_SHORTCUTS]; /* by jt_shortcut_of; a step whose key may be it */
    uint64_t required[JT_MASK_WORDS], flagged[JT_MASK_WORDS];
    bool has_more_to_close; /* a flag, or a required field past the first word */
    bool strict;
    bool suits_text; /* if not, every object for it is declined */
    uint32_t shortcut_factor;

    jt_layout **cases; /* by the value of the union's tag; NULL without one, or once it is known */
    size_t case_count;

    size_t height;    /* the most structs inside one another from here, this included; 0 at first */
    jt_layout *later; /* in the plan's list */
};

/* Hashes four bytes from a key's opening quote on, before it is known where the key ends. */
JT_ALWAYS_INLINE size_t jt_shortcut_of(const uint8_t *quote, uint32_t factor)
{
    return jt_load32(quote) * factor / (UINT32_MAX / JT_SHORTCUTS + 1);
}

typedef struct jt_plan {
    jt_plan_step root;
    jt_range kept; /* the part of the struct that its tables describe; none if that is large */
    bool has_values, has_maps;
} jt_plan;

/* All its memory is the arena's. JT_ERR_ARGUMENT for a faulty table, or the heap's failure. */
jt_status jt_plan_compile(jt_plan *plan, const jt_field *fields, jt_arena *arena, jt_error *err);

/* Puts every guess back to what it was in the new plan. */
void jt_plan_forget_guesses(const jt_plan *plan);

#endif
