/*
 * Tables, compiled for reading a text. Each table becomes a layout, and each field a step that has
 * all that the loop over the text needs in one place.
 */
#ifndef JT_STRUCT_PLAN_H
#define JT_STRUCT_PLAN_H

#include "struct/names.h"
#include "struct/table.h"
#include "tape/arena.h"

enum {
    JT_LABEL_BYTES = 32,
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
    JT_READ_NOTHING  /* leaves it to a parse, as where a range is empty */
} jt_action;

typedef struct jt_layout jt_layout;

/* How to read one value into the struct or item that starts at some base. */
typedef struct jt_plan_step {
    /* A field's key as a text spells it, with quotes and colon: "id": */
    uint8_t label[JT_LABEL_BYTES];
    uint64_t past_label; /* the bits from label_len up; 0, and a label of 0xFF, if it has none */
    struct jt_plan_step *next; /* a guess: the field that came after this one last time */
    uint64_t bit;              /* the field's, in word `word` of a mask */
    uint8_t word, label_len;

    uint8_t action; /* a jt_action */
    uint8_t form;   /* a jt_form */
    bool skips_null;
    bool has_chores;       /* it has a flag, or its struct is journaled piece by piece */
    bool journals;         /* its struct is, and so its flag and count must be kept */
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
    jt_plan_step *first; /* a guess, as `next` is */
    jt_plan_step *whole; /* the only step of a table that stands for a whole value; else NULL */
    jt_names keys;
    uint64_t required[JT_MASK_WORDS], flagged[JT_MASK_WORDS];
    size_t words; /* of those masks that are in use */
    bool strict;

    jt_layout **cases; /* by the value of the union's tag; NULL without one, or once it is known */
    size_t case_count;

    size_t height;    /* the most structs inside one another from here, this included; 0 at first */
    jt_layout *later; /* in the plan's list */
};

typedef struct jt_plan {
    jt_plan_step root;
    jt_range kept; /* the part of the struct that its tables describe; none if that is large */
    bool has_values, has_maps;
} jt_plan;

/* All its memory is the arena's. JT_ERR_ARGUMENT for a faulty table, or the heap's failure. */
jt_status jt_plan_compile(jt_plan *plan, const jt_field *fields, jt_arena *arena);

#endif
