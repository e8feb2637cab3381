/* The containers that are open while a struct is decoded or encoded: the way to the value at hand.
 */
#ifndef JT_STRUCT_PATH_H
#define JT_STRUCT_PATH_H

#include "struct/field.h"

/* An object and an array for each struct: only a pointer leads deeper. */
enum { JT_INLINE_LEVELS = 2 * JT_MAX_TABLE_DEPTH };

typedef struct jt_struct_level {
    const jt_field *field; /* a struct's field at hand; or the array, list or map itself */
    const jt_field *next;  /* the struct's next field; NULL for an array, a list or a map */
    const jt_field *more;  /* the table that a union chose, until its turn comes */
    char *base;            /* the struct, or the first item. Encoding only reads it */
    size_t taken, count;   /* items, the one at hand included; and all of them */
    jt_str key;            /* of a map's item at hand, or an unknown one; else NULL */
    size_t nesting;        /* the structs around the children, up to the nearest pointer */

    /* For decoding alone. */
    jt_value container;
    size_t stride;          /* from one item to the next; 0 where they are only checked */
    const uint64_t **slots; /* the values of the fields to come, or a map's; NULL to search */
} jt_struct_level;

typedef struct jt_struct_path {
    jt_struct_level *levels;
    size_t depth, capacity;
} jt_struct_path;

/* Moves a struct's level on to its next field, and returns that. NULL after the last. */
static inline const jt_field *jt_level_next_field(jt_struct_level *level)
{
    if (jt_field_is_end(level->next) && level->more) {
        level->next = level->more;
        level->more = NULL;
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

#endif
