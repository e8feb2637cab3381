/*
 * The part of a codec that reads a text. Each table has a layout, and each field a step with all
 * that the loop over the text needs in one place. None of it changes: what is learned from texts
 * goes into a decoder's copy of the guesses.
 */
#ifndef JT_STRUCT_PLAN_H
#define JT_STRUCT_PLAN_H

#include "struct/table.h"

enum {
    JT_LABEL_BYTES = 32,
    JT_SHORTCUTS = 64,
    JT_MASK_WORDS = 4 /* with a bit for each field of a table */
};

/* How a step takes any value. */
typedef enum jt_action {
    JT_READ_TEXT,
    JT_READ_INTEGER,
    JT_READ_REAL,
    JT_READ_BOOL,
    JT_READ_ENUM,
    JT_READ_VALUE,   /* for a jt_value or a custom member */
    JT_READ_STRUCT,  /* an object by `layout`, or a value by one of its steps */
    JT_READ_ITEMS,   /* an array, a list or a map, each value by `element` */
    JT_READ_POINTER, /* one value by `element` */
    JT_READ_NOTHING  /* leaves it to a parse, where the order of the stores matters */
} jt_action;

/* The handlers of the direct route's loop. Most take only a value's usual form. */
typedef enum jt_handler {
    JT_HANDLER_ANY,  /* by the step's action */
    JT_HANDLER_FLAG, /* sets the field's flag, and goes on at `value_handler` */
    JT_HANDLER_STR,
    JT_HANDLER_CHARS,
    JT_HANDLER_ENUM,
    JT_HANDLER_UINT32,
    JT_HANDLER_UINT64,
    JT_HANDLER_INT32,
    JT_HANDLER_INT64,
    JT_HANDLER_SMALL_INTEGER,
    JT_HANDLER_DOUBLE,
    JT_HANDLER_BOOL,
    JT_HANDLER_STRUCT,
    JT_HANDLER_ITEMS,
    JT_HANDLER_AFTER_ITEM, /* this and the next two read no value */
    JT_HANDLER_AFTER_BRACE,
    JT_HANDLER_AFTER_ROOT
} jt_handler;

typedef struct jt_layout jt_layout;

/* Bytes that a text may have at some place, for one masked comparison. */
typedef struct jt_label {
    uint8_t bytes[JT_LABEL_BYTES];
    uint64_t needed; /* a bit for each byte that must be equal; all 64 to match nothing */
    size_t len;
} jt_label;

/* How to read one value into the struct or item that starts at some base. */
typedef struct jt_plan_step {
    jt_label key; /* a field's, with its quotes and colon: "id": */
    uint64_t bit; /* the field's, in the first word of a mask; else 0 */
    size_t next;  /* where the guess at what follows its value lies, in bytes from the first */
    size_t offset, size; /* of the member; for items and pointers, `size` is an item's */
    uint64_t min, span;  /* an integer or a count is in range if `it - min <= span` */
    union {
        const jt_layout *layout;
        const struct jt_plan_step *element;
        const jt_names *names;
    } by;
    uint8_t handler, value_handler; /* each a jt_handler */
    uint8_t action;                 /* a jt_action */
    uint8_t form;                   /* a jt_form_; JT_FORM_SINGLE_ for an element */
    uint16_t number;                /* among its layout's steps */
    bool skips_null, has_flag;
    bool repeats_struct; /* it is an array or a list, whose element has JT_HANDLER_STRUCT */

    size_t flag_offset;
    bool journals;         /* its struct is saved member by member, flags and counts too */
    uint8_t types;         /* jt_field_types, for JT_ONE_OF_THESE */
    size_t saved;          /* the bytes at `offset` to save in the journal first; mostly 0 */
    size_t first_capacity; /* the items that a list or a map starts with room for */
    const jt_field *field;
} jt_plan_step;

/*
 * What comes next in an object, as a text spelled it from the end of one value to the start of the
 * next: `,"id":`, perhaps with a line break and an indent; or the closing brace. A gap is only ever
 * bytes that were checked to lead to that step, and has none of a value.
 */
typedef struct jt_guess {
    jt_label gap;
    const jt_plan_step *step;
    uint32_t hits;        /* since its last review */
    uint16_t misses_left; /* until its next review */
    uint8_t failures;     /* reviews in a row that found too few hits */
    bool opens;           /* its gap starts with the opening brace */
} jt_guess;

/* The guesses with these numbers have an empty gap, and so are always right. */
enum { JT_GUESS_AFTER_ITEM, JT_GUESS_AFTER_ROOT, JT_FIXED_GUESSES };

struct jt_layout {
    const jt_plan_step *shortcuts[JT_SHORTCUTS]; /* by jt_shortcut_of: a step whose key may be it */
    const jt_plan_step *none; /* stands in `shortcuts` where there is no such step */
    uint64_t needs_lookup; /* the shortcuts where a key that is not the step's may not be skipped */
    uint32_t shortcut_factor;
    bool needs_finish; /* for a flag, kept keys, or fields past the 64th */
    bool strict;
    bool is_whole; /* its table stands for a whole value */
    bool journals;
    bool allows_direct;   /* if not, every object for it is declined */
    size_t first;         /* as a step's `next`, for the guess at the opening brace */
    size_t after_unknown; /* and for the guess after unknown keys that came first */
    uint64_t required[JT_MASK_WORDS], flagged[JT_MASK_WORDS];

    const jt_table *table;
    const jt_table *case_table;   /* a union's case, whose steps follow the table's; or NULL */
    const jt_field *others_field; /* as jt_table_others_field */
    jt_plan_step *steps;
    size_t count;
    jt_layout **cases; /* by the value of the union's tag; NULL without one, or once it is known */
    jt_layout *next;   /* in the plan's list */
};

/* Hashes four bytes from a key's opening quote on, before it is known where the key ends. */
JT_ALWAYS_INLINE size_t jt_shortcut_of(const uint8_t *quote, uint32_t factor)
{
    return jt_load32(quote) * factor / (UINT32_MAX / JT_SHORTCUTS + 1);
}

typedef struct jt_plan {
    jt_plan_step root;
    jt_plan_step after_item, after_brace, after_root; /* only their `handler` counts */
    jt_range saved; /* the part of the struct that its tables describe; none if that is large */
    bool has_values, has_maps;

    /* What a decoder starts with: compact text, with all keys in their tables' order. */
    jt_guess *guesses;
    size_t guess_count;
} jt_plan;

/* `plan` is zeroed, and `tables` has all that `root` leads to. If false, see their `fault`. */
bool jt_plan_compile(jt_plan *plan, jt_tables *tables, jt_table *root);

#endif
