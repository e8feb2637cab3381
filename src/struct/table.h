/* A table that is checked, with an index of its keys; and the set of those that a codec has. */
#ifndef JT_STRUCT_TABLE_H
#define JT_STRUCT_TABLE_H

#include "document/members.h"
#include "struct/field.h"

/* ---- Names ----------------------------------------------------------------------------------- */

typedef struct jt_name {
    uint64_t ends; /* jt_key_ends */
    const char *text;
    size_t len;
    uint32_t next; /* in its bucket: a number plus 1, or 0 for none */
} jt_name;

/*
 * A hash table of a table's keys or an enum's names, by their numbers there. Input only looks
 * things up, so it cannot lengthen a chain, and a plain hash will do.
 */
typedef struct jt_names {
    jt_name *all;
    uint32_t *buckets;
    size_t shift;
} jt_names;

JT_ALWAYS_INLINE uint32_t *jt_names_bucket(const jt_names *names, uint64_t ends)
{
    return &names->buckets[ends * 0x9E3779B97F4A7C15 >> names->shift];
}

JT_ALWAYS_INLINE bool jt_name_is(const jt_name *name, jt_str key, uint64_t ends)
{
    return name->ends == ends && name->len == key.len &&
           (key.len <= 8 || jt_same_key((jt_str){name->text, key.len}, key));
}

/* The number of the last name that equals `key`, plus 1; or 0. */
JT_ALWAYS_INLINE size_t jt_names_find(const jt_names *names, jt_str key)
{
    const uint64_t ends = jt_key_ends(key);
    size_t n = *jt_names_bucket(names, ends);
    while (n && !jt_name_is(&names->all[n - 1], key, ends))
        n = names->all[n - 1].next;
    return n;
}

/* Makes room for the numbers below `count`. False if the arena refuses. */
bool jt_names_start(jt_names *names, jt_arena *arena, size_t count);

/* False if an equal name was there already. Both are then in the chain. */
bool jt_names_add(const jt_names *names, size_t number, const char *text);

/* ---- One table ------------------------------------------------------------------------------- */

typedef struct jt_table {
    const jt_field *fields, *end;
    size_t struct_size;
    size_t extent; /* the bytes of the struct up to the last that it describes, but for its cases */
    size_t count;
    const jt_field *tag; /* its union field, or NULL */
    bool is_plain;       /* each field has a key, and jt_field_is_plain */

    /* For decoding. */
    jt_names keys;
    bool has_equal_keys;
    bool is_flat; /* it is plain, its keys differ, and it stores no struct or other keys */

    const char *fault;            /* set once a check has failed: a static message */
    const jt_field *faulty_field; /* and the field that has the fault, or NULL */

    struct jt_table *same_bucket, *next; /* in its set: the next of its bucket, and of all */

    /* In a jt_codec. */
    size_t height; /* the most structs inside one another from here, this included */
    struct jt_layout *layout;
    const struct jt_op *routine; /* that encodes it, or NULL */
    bool leads_to_custom;
} jt_table;

#define JT_FAULTY(cause) "faulty table: " cause
#define JT_TABLES_TOO_DEEP JT_FAULTY("structs contain themselves, or nest more than 32 deep")
#define JT_CUSTOM_CANNOT_DECODE JT_FAULTY("a jt_custom has no decode function")

static inline bool jt_table_is_strict(const jt_table *table)
{
    return table->end->value_.kind_ == JT_KIND_STRICT_END_;
}

static inline bool jt_table_keeps_others(const jt_table *table)
{
    return table->end->value_.kind_ == JT_KIND_KEEPING_END_;
}

static inline bool jt_table_is_one_of(const jt_table *table)
{
    return table->end->value_.kind_ == JT_KIND_ONE_OF_END_;
}

/* The JT_KEEP_OTHER_KEYS that ends either table, or NULL. `case_table` may be NULL. */
static inline const jt_field *jt_table_others_field(const jt_table *table,
                                                    const jt_table *case_table)
{
    return jt_table_keeps_others(table)                      ? table->end
           : case_table && jt_table_keeps_others(case_table) ? case_table->end
                                                             : NULL;
}

/* Whether a field of either has this key. `case_table` may be NULL. Needs no index. */
bool jt_table_has_key(const jt_table *table, const jt_table *case_table, jt_str key);

/* Describes `fields`, and returns false if it has a fault that the macros cannot rule out. */
bool jt_table_check(jt_table *table, const jt_field *fields, size_t struct_size);

/*
 * The fault of a field that has a count or a flag, if that is also a count or a flag of one of
 * `others`, or its count is their value; else NULL. Decoding would overwrite one with the other.
 * Encoding only reads them, so it allows this.
 */
const char *jt_field_clash(const jt_field *field, const jt_field *others);

/* False if any of its fields has such a clash with the others. */
bool jt_table_check_clashes(jt_table *table);

/* The fault of a sound table if it is a case of the union in `outer`, or NULL. */
const char *jt_case_fault(const jt_table *outer, const jt_table *table);

/* ---- A set of tables ------------------------------------------------------------------------- */

/*
 * A table is added when it is first looked for. jt_codec_new looks for all, so that its set never
 * changes again. jt_decode and jt_encode start one on the stack, and add only what they reach.
 */
typedef struct jt_tables {
    jt_table **buckets;
    size_t mask;
    jt_table **end; /* the `next` of the last table, where a new one is linked */
    jt_arena *arena;
    bool indexes, refuses_clashes; /* what is done to a new table */

    const char *fault; /* why the last was not added; NULL if the arena refused */
    const jt_field *faulty_field;
} jt_tables;

JT_ALWAYS_INLINE jt_table **jt_tables_bucket(const jt_tables *tables, const jt_field *fields)
{
    return &tables->buckets[(uintptr_t)fields / 128 & tables->mask];
}

jt_table *jt_tables_add(jt_tables *tables, const jt_field *fields, size_t struct_size);

/* NULL if it cannot be added. */
JT_ALWAYS_INLINE jt_table *jt_tables_find(jt_tables *tables, const jt_field *fields,
                                          size_t struct_size)
{
    for (jt_table *t = *jt_tables_bucket(tables, fields); t; t = t->same_bucket)
        if (t->fields == fields && t->struct_size == struct_size)
            return t;
    return jt_tables_add(tables, fields, struct_size);
}

/*
 * Sets *case_table to the table that this value of the tag chooses, or to NULL.
 * False if it cannot be added, or is no valid case.
 */
bool jt_tables_find_case(jt_tables *tables, const jt_table *outer, size_t tag,
                         jt_table **case_table);

/* All that one call needs to start a set, and an arena that begins on its stack. */
typedef struct jt_call_room {
    jt_arena arena;
    jt_pool pool;
    jt_table *first, *buckets[16];
    _Alignas(8) uint64_t words[3072];
} jt_call_room;

/* The caller has set the pool's heap, where the arena goes on. jt_call_room_close must follow. */
static inline jt_tables jt_call_room_open(jt_call_room *room, bool decodes)
{
    jt_pool_init(&room->pool);
    room->pool.first_size = sizeof room->words;
    room->arena = (jt_arena){&room->pool, (uint8_t *)room->words, sizeof room->words};
    /* To clear them all at once, gcc would use `rep stos`, which is slow to start. */
    for (size_t i = 0; i < JT_COUNT_OF(room->buckets); i += 8)
        memset((void *)(room->buckets + i), 0, 8 * sizeof(jt_table *));
    return (jt_tables){.buckets = room->buckets,
                       .mask = JT_COUNT_OF(room->buckets) - 1,
                       .end = &room->first,
                       .arena = &room->arena,
                       .indexes = decodes,
                       .refuses_clashes = decodes,
                       .fault = NULL,
                       .faulty_field = NULL};
}

static inline void jt_call_room_close(jt_call_room *room)
{
    if (room->pool.in_use)
        jt_pool_release(&room->pool);
}

#endif
