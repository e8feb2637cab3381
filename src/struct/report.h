/* What the walker and the general encoder share: the path to the value at hand, and errors. */
#ifndef JT_STRUCT_REPORT_H
#define JT_STRUCT_REPORT_H

#include "struct/table.h"
#include "tape/arena.h"

/* ---- The containers that are open while a struct is decoded or encoded ----------------------- */

/* An object and an array for each struct: only a pointer leads deeper. */
enum { JT_INLINE_LEVELS = 2 * JT_MAX_TABLE_DEPTH };

/* What holds for a struct because of where it lies. */
typedef struct jt_struct_scope {
    uint16_t nesting; /* the structs around it, up to the nearest pointer */
    bool journals;    /* decoding: it is the caller's, and the journal does not hold all of it */
    bool is_scratch;  /* decoding: it stands in for an item that is only checked */
} jt_struct_scope;

typedef struct jt_struct_level {
    const jt_field *field;       /* a struct's field at hand; or the array, list or map itself */
    const jt_field *next;        /* the struct's next field; NULL for an array, a list or a map */
    const jt_field *case_fields; /* the table that a union chose, until its turn comes */
    char *base;                  /* the struct, or the first item. Encoding only reads it */
    size_t taken, count;         /* items, the one at hand included; and all of them */
    jt_str key;                  /* of a map's item at hand, or an unknown one; else NULL */
    jt_struct_scope scope;       /* of `base` */

    /* For encoding alone: a struct's table, and its union's case or NULL. */
    const jt_table *table, *case_table;

    /* For decoding alone. */
    jt_value container;
    const uint64_t **slots; /* the values of the fields to come, or a map's; else NULL */
} jt_struct_level;

typedef struct jt_struct_path {
    jt_struct_level *levels;
    size_t depth, capacity;
} jt_struct_path;

/* Opens a level, in the arena once the first ones are taken. NULL if that refuses. */
JT_ALWAYS_INLINE jt_struct_level *jt_path_push(jt_struct_path *path, jt_arena *arena, char *base,
                                               jt_struct_scope scope)
{
    if (jt_unlikely(path->depth == path->capacity)) {
        const size_t size = path->capacity * sizeof *path->levels;
        jt_struct_level *const levels = jt_arena_allocate(arena, 2 * size);
        if (!levels)
            return NULL;
        path->levels = memcpy(levels, path->levels, size);
        path->capacity *= 2;
    }
    jt_struct_level *const level = &path->levels[path->depth++];
    level->next = level->case_fields = NULL;
    level->base = base;
    level->taken = 0;
    level->key.ptr = NULL;
    level->scope = scope;
    return level;
}

/* Moves a struct's level on to its next field, and returns that. NULL after the last. */
static inline const jt_field *jt_level_next_field(jt_struct_level *level)
{
    if (jt_field_is_end(level->next) && level->case_fields) {
        level->next = level->case_fields;
        level->case_fields = NULL;
    }
    if (jt_field_is_end(level->next))
        return NULL;
    level->field = level->next++;
    return level->field;
}

/* The key that leads on from a level, or {NULL, 0} if the index `taken - 1` does. */
static inline jt_str jt_level_key(const jt_struct_level *level)
{
    if (level->key.ptr || !level->next)
        return level->key;
    return (jt_str){level->field->key_, strlen(level->field->key_)};
}

/* ---- Reports: each takes a NULL `err`, and returns the status -------------------------------- */

typedef struct jt_fault {
    jt_status status;
    const jt_struct_path *path; /* NULL for the whole value */
    jt_value value;             /* what decoding found, or the object that lacks it */
    bool is_absent;
    const jt_int65 *number; /* what encoding found in an integer or a count, or NULL */
} jt_fault;

static inline jt_status jt_report_success(jt_struct_error *err)
{
    if (err) {
        err->status = JT_OK;
        err->place_len = 0;
        err->value = (jt_value){NULL, NULL};
        memcpy(err->message, "ok", sizeof "ok");
        err->line = err->column = 0;
        err->pointer = (jt_str){NULL, 0};
    }
    return JT_OK;
}

jt_status jt_report_cause(jt_struct_error *err, jt_fault fault, const char *cause);

/* The cause says what is expected of a whole field, or of one of its values, and what was found. */
jt_status jt_report_field(jt_struct_error *err, jt_fault fault, const jt_field *field);
jt_status jt_report_element(jt_struct_error *err, jt_fault fault, const jt_storage *storage);

/* Names the field that has the fault, unless `faulty_field` is NULL. */
jt_status jt_report_faulty_table(jt_struct_error *err, const jt_struct_path *path,
                                 const char *fault, const jt_field *faulty_field);

/* Says why jt_tables_find gave NULL. */
jt_status jt_report_tables(jt_struct_error *err, const jt_struct_path *path,
                           const jt_tables *tables);

/* A failed parse. */
jt_status jt_report_parse(jt_struct_error *err, const jt_error *cause);

/* Adds the whole pointer to a report, if the arena has room for it. */
void jt_report_pointer(jt_struct_error *err, const jt_struct_path *path, jt_arena *arena);

#endif
