/*
 * A compiled schema. It is made, and then used, by these files in this order:
 *
 *     places.c, uri.c   where each subschema stands, and what a reference leads to
 *     keywords.h        a subschema's keywords become its rules
 *     plan.c            its rules become a program for each kind of value
 *     run.c             runs programs, and only says yes or no
 *     explain.c         after a no, walks the rules to find the causes
 *
 * A program holds only what can still fail for its kind. So {"type": "string"} costs one load, and
 * a oneOf of a string and an object is no choice at all.
 */
#ifndef JT_SCHEMA_PROGRAM_H
#define JT_SCHEMA_PROGRAM_H

#include "base/uint128.h"
#include "document/doc.h"
#include "document/members.h"
#include "jtape/inline.h"
#include "jtape/schema.h"
#include "regexp/regexp.h"

/* ---- Kinds of value -------------------------------------------------------------------------- */

typedef enum jt_value_kind {
    JT_IS_NULL, /* the three literals have the numbers that their words end in */
    JT_IS_STRING,
    JT_IS_FALSE,
    JT_IS_TRUE,
    JT_IS_INTEGER,
    JT_IS_DOUBLE,
    JT_IS_ARRAY,
    JT_IS_OBJECT,
    /* For unevaluatedItems and -Properties: these programs also mark the children they evaluate. */
    JT_IS_MARKED_ARRAY,
    JT_IS_MARKED_OBJECT,
    JT_VALUE_KINDS
} jt_value_kind;

/* Sets of the first eight kinds. */
enum {
    JT_STRINGS = 1 << JT_IS_STRING,
    JT_BOOLEANS = 1 << JT_IS_FALSE | 1 << JT_IS_TRUE,
    JT_NUMBERS = 1 << JT_IS_INTEGER | 1 << JT_IS_DOUBLE,
    JT_ARRAYS = 1 << JT_IS_ARRAY,
    JT_OBJECTS = 1 << JT_IS_OBJECT,
    JT_ALL_KINDS = 0xFF
};

JT_ALWAYS_INLINE jt_value_kind jt_kind_of(uint64_t word)
{
    enum { S = JT_IS_STRING, I = JT_IS_INTEGER, D = JT_IS_DOUBLE, A = JT_IS_ARRAY, O = A + 1 };
    static const uint8_t by_tag[] = {S, S, S, JT_IS_NULL, I, I, I, I, I, D, D, D, A, A, O, O, D};
    if (word < JT_TAPE_NULL)
        return JT_IS_STRING;
    const size_t kind = by_tag[jt_min64(word / JT_TAPE_TAG(1), JT_COUNT_OF(by_tag) - 1)];
    return (jt_value_kind)(kind == JT_IS_NULL ? word % 4 : kind);
}

static inline jt_value_kind jt_marked_kind(jt_value_kind container)
{
    return container == JT_IS_ARRAY ? JT_IS_MARKED_ARRAY : JT_IS_MARKED_OBJECT;
}

/* ---- Tables of names ------------------------------------------------------------------------- */

typedef struct jt_subschema jt_subschema;
typedef struct jt_alternative jt_alternative;

/* A key, or a string of an enum. */
typedef struct jt_listed_name {
    uint64_t head, tail; /* with the length, all of a text of up to 16 bytes */
    jt_str text;
    union {
        const jt_subschema *schema;     /* of "properties"; NULL for a key that is only required */
        const jt_alternative *branches; /* in the table of a tag */
    };
    uint32_t number; /* its place in the table's `names` */
    bool is_required;
    bool is_plain; /* it has a schema, and matches none of the "patternProperties" */
} jt_listed_name;

/* Open addressing, at most a quarter full. */
typedef struct jt_name_table {
    jt_listed_name **cells;
    size_t mask;
    jt_listed_name *names;
    size_t count;
} jt_name_table;

typedef struct jt_hashed_text {
    uint64_t head, tail, hash;
} jt_hashed_text;

JT_ALWAYS_INLINE uint64_t jt_fold_product(uint64_t a, uint64_t b)
{
    const jt_uint128 product = jt_multiply(a, b);
    return product.low ^ product.high;
}

/*
 * Several times as fast as jt_hash on short keys, and seeded too. Nothing rests on its strength:
 * tables do not grow with a value's keys, and other searches pay for each probe with work.
 */
JT_ALWAYS_INLINE jt_hashed_text jt_hash_text(jt_hash_seed seed, jt_str text)
{
    jt_hashed_text h = {0, 0, seed.k1 + text.len};
    if (text.len < 8) {
        h.head = jt_key_ends(text);
    } else {
        h.head = jt_load64(text.ptr);
        h.tail = jt_load64(text.ptr + text.len - 8);
        for (size_t at = 8; jt_unlikely(at + 8 < text.len); at += 8)
            h.hash += jt_fold_product(jt_load64(text.ptr + at) ^ seed.k0, h.hash);
    }
    h.hash = jt_fold_product(h.head ^ seed.k0, h.tail ^ h.hash) * 0x9E3779B97F4A7C15 >> 32;
    return h;
}

/* The cell that holds the name, or the free one where it belongs. */
JT_ALWAYS_INLINE jt_listed_name **jt_cell_of_name(const jt_name_table *table, jt_str text,
                                                  jt_hashed_text h)
{
    for (size_t i = (size_t)h.hash;; i++) {
        jt_listed_name **const cell = &table->cells[i & table->mask];
        const jt_listed_name *const name = *cell;
        if (!name ||
            (jt_likely(name->head == h.head && name->tail == h.tail &&
                       name->text.len == text.len) &&
             (text.len <= 16 || memcmp(name->text.ptr + 8, text.ptr + 8, text.len - 16) == 0)))
            return cell;
    }
}

JT_ALWAYS_INLINE jt_listed_name *jt_find_name(const jt_name_table *table, jt_hash_seed seed,
                                              jt_str text)
{
    return *jt_cell_of_name(table, text, jt_hash_text(seed, text));
}

/* ---- Rules ----------------------------------------------------------------------------------- */

/* A step of a JSON Pointer into a schema's document. At the root, `key` is the document's URI. */
typedef struct jt_schema_location {
    const struct jt_schema_location *parent;
    jt_str key;
} jt_schema_location;

typedef struct jt_schema_pattern {
    jt_dfa dfa;
    jt_regexp regexp;
    jt_str text;
    struct jt_schema_pattern *next; /* in the list of all that the schema must release */
} jt_schema_pattern;

typedef struct jt_format {
    const char *name;
    bool (*accepts)(jt_str text);
} jt_format;

/* digits * 10^exponent, where `digits` does not end in a zero. */
typedef struct jt_divisor {
    uint64_t digits;
    int64_t exponent;
} jt_divisor;

/* What a rule asks, with the fields that it uses; and what an instruction does. */
typedef enum jt_schema_op {
    /* These look at the value alone. */
    JT_DO_TYPE,     /* `types`. As an instruction: the double is whole */
    JT_DO_ENUM,     /* `constant` is the array, `types` its kinds, and `names` its strings */
    JT_DO_BOUND,    /* `constant`, and the `orders` that the value may have beside it */
    JT_DO_MULTIPLE, /* `constant`, which is also `divisor` */
    JT_DO_LENGTH,   /* `least` to `most` characters */
    JT_DO_COUNT,    /* `least` to `most` children */
    JT_DO_PATTERN,  /* `pattern` */
    JT_DO_FORMAT,   /* `format` */
    JT_DO_UNIQUE,
    /* These apply subschemas to its children. */
    JT_DO_MEMBERS,  /* `names`, `least` of them required; `parts` by `patterns`; else `other` */
    JT_DO_NAMES,    /* `other`, to each key */
    JT_DO_ITEMS,    /* `parts` to the first elements, and `other` to the rest */
    JT_DO_CONTAINS, /* `other` holds for `least` to `most` elements */
    /* These apply `parts` to the value itself. */
    JT_DO_ALL,         /* allOf, $ref. As an instruction: runs `then` */
    JT_DO_DEPENDENT,   /* if the object has `key` */
    JT_DO_NOT,         /* one part */
    JT_DO_IF,          /* if, then and else; the last two may be NULL */
    JT_DO_CHOICE,      /* anyOf; or oneOf, if `most` is 1 */
    JT_DO_UNEVALUATED, /* one part, and then `other` to the children that it left unmarked */
    /* Only instructions. */
    JT_DO_REJECT,
    JT_DO_MARK, /* the children that a rule for members or items evaluates */
    /* Each of these follows the instruction that it is named for, which comes back to it. */
    JT_RESUME_ITEMS,
    JT_RESUME_CONTAINS,
    JT_RESUME_NOT,
    JT_RESUME_IF,
    JT_RESUME_CHOICE,
    JT_RESUME_UNEVALUATED
} jt_schema_op;

/* A bound's `orders`: a bit for each jt_order, from JT_LESS up. */
enum { JT_IF_LESS = 1, JT_IF_EQUAL = 2, JT_IF_GREATER = 4 };

typedef struct jt_schema_rule {
    jt_schema_op op;
    uint8_t kinds; /* that it applies to; it holds for all others */
    uint8_t types;
    uint8_t orders;
    uint64_t least, most;
    jt_name_table names;
    const jt_subschema *other; /* may be NULL */
    jt_subschema **parts;
    size_t part_count;
    jt_value constant;
    union {
        double nearest; /* to a bound's constant */
        jt_divisor divisor;
        const uint64_t *integers; /* an enum's `most` numbers as words, if all are small integers */
        const jt_schema_pattern *pattern, **patterns;
        const jt_format *format;
        jt_str key;
    };
    const char *keyword;
    const jt_schema_location *location; /* of the keyword; for members, of what requires keys */
    struct jt_schema_rule *next;
} jt_schema_rule;

/* ---- Programs -------------------------------------------------------------------------------- */

typedef struct jt_instruction jt_instruction;

/* A list of the branches of a choice that are worth trying. */
struct jt_alternative {
    const jt_instruction *program;
    const jt_subschema *schema;
    const jt_alternative *next;
};

typedef struct jt_choice {
    const jt_alternative *branches; /* those that take this kind */
    /* A tag is a member whose string rules out most branches. NULL if there is none. */
    jt_str tag;
    jt_name_table by_tag;
    const jt_alternative *untagged; /* those left for a string that is not in the table */
    struct jt_choice *next_to_tag;  /* for plan.c */
} jt_choice;

/* A program is an array of these, which must all hold. NULL is the program that always holds. */
struct jt_instruction {
    uint8_t op;
    bool is_last;
    bool is_simple; /* it and all after it look at a scalar alone, so they need no task */
    bool marks;     /* it is for a marked kind */
    const jt_schema_rule *rule;
    union {
        const jt_instruction *then; /* a program for the same value, such as that of "not" */
        jt_choice *choice;
    };
    const jt_instruction *otherwise;
};

/* The program that never holds. */
extern const jt_instruction jt_rejection;

struct jt_subschema {
    const jt_instruction *programs[JT_VALUE_KINDS];
    jt_schema_rule *rules;
};

struct jt_schema {
    const jt_subschema *root;
    jt_hash_seed seed;
    size_t most_names; /* in one rule for members */
    uint64_t max_work;
    jt_doc *constants; /* copies of the values that rules compare with */
    jt_schema_pattern *patterns;
    jt_pool memory; /* for all else. The two above take theirs from its heap too */
};

/* ---- Work ------------------------------------------------------------------------------------ */

/* Every job starts with these. Without max_work, it gets more for each document that it reads. */
static inline int64_t jt_first_schema_steps(uint64_t max_work)
{
    return max_work ? (int64_t)jt_min64(max_work, INT64_MAX) : 10000000;
}

static inline int64_t jt_schema_steps_for(const jt_doc *doc)
{
    return 100 * (int64_t)(doc->text.len + jt_doc_memory(doc).used);
}

/* ---- numbers.c and formats.c ----------------------------------------------------------------- */

typedef struct jt_number_room {
    uint8_t bytes[40];
} jt_number_room;

/* The text that was typed, if it was kept, and else the shortest for its double. */
jt_str jt_text_of_number(jt_value number, jt_number_room *room);

/* Infinite for a number that is too large. */
double jt_nearest_double(jt_value number);

bool jt_is_whole_number(jt_value number);
bool jt_is_multiple(jt_value number, jt_divisor divisor);
bool jt_is_within_bound(jt_value number, const jt_schema_rule *bound);

/* False unless it is above 0, and has at most 19 significant digits. */
bool jt_read_divisor(jt_value number, jt_divisor *divisor);

/* Numbers of one document that are equal hash alike. */
uint64_t jt_hash_number(jt_hash_seed seed, jt_value number);

/* NULL for a format that is not checked. */
const jt_format *jt_format_named(jt_str name);

/* ---- phrase.c -------------------------------------------------------------------------------- */

/* A part of a message. Start from {0}. It has a NUL, and ends in "..." once it is full. */
typedef struct jt_phrase {
    char text[256];
    size_t len;
    bool is_full;
} jt_phrase;

void jt_say(jt_phrase *phrase, const char *text);
void jt_say_bytes(jt_phrase *phrase, jt_str bytes);
void jt_say_count(jt_phrase *phrase, uint64_t count, const char *noun);

/* In quotes and with JSON's escapes, and cut short if it is long. */
void jt_say_string(jt_phrase *phrase, jt_str string);

/* A scalar as JSON, or "an array" or "an object". */
void jt_say_value(jt_phrase *phrase, jt_value value);

/* Writes a slash and the key as a token of a JSON Pointer, if `out` is set. Gives the length. */
size_t jt_put_pointer_step(char *out, jt_str key);

/* The same for the whole pointer to a location. *uri gets that of its document. */
size_t jt_put_location(char *out, const jt_schema_location *location, jt_str *uri);

#endif
