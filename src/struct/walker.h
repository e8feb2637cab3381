/*
 * The walker decodes a parsed value: it is the general route, which takes every table and value,
 * and words every error. decode.c has its loop, and walker.c opens its containers.
 */
#ifndef JT_STRUCT_WALKER_H
#define JT_STRUCT_WALKER_H

#include "base/str.h"
#include "struct/memory.h"
#include "struct/report.h"

/* The slots that a walker holds itself, and how many it clears at a time. */
enum { JT_FIRST_SLOTS = 256, JT_SLOTS_CLEARED = 8 };

typedef struct jt_walker {
    /* A walker is large, so its caller sets only these. */
    jt_tables tables;  /* whose arena serves the whole walk */
    jt_doc *region;    /* a decoder's, which has that arena; NULL for jt_decode */
    jt_hash_seed seed; /* for the keys of maps */

    jt_struct_path path;
    jt_struct_error *err;
    const jt_journal *journal;

    /*
     * Once the allowance for items is spent, each further one is decoded into `scratch`, only to
     * check it. If the whole value is then good, it is decoded again without an allowance.
     */
    size_t allowance;
    char *scratch;
    size_t scratch_size; /* 0 until then */

    const uint64_t **slots; /* a stack, of the values of the open structs' fields */
    size_t slots_taken, slots_room;
    const uint64_t *first_slots[JT_FIRST_SLOTS + JT_SLOTS_CLEARED];
    jt_struct_level first_levels[JT_INLINE_LEVELS];
} jt_walker;

/* As jt_decode, for a value that may be missing. */
jt_status jt_decode_with(jt_walker *w, jt_value v, const jt_field *fields, void *out,
                         jt_struct_error *err);

static inline jt_fault jt_walker_fault(const jt_walker *w, jt_status status, jt_value v)
{
    return (jt_fault){.status = status, .path = &w->path, .value = v};
}

/* Each reports a failure: the arena has refused, or it is not a decoder's. */
jt_status jt_walker_no_memory(jt_walker *w, jt_value v);
jt_status jt_walker_lacks_region(jt_walker *w, jt_value v);

/* Each opens a level for a container, once it has checked all that comes before its children. */
jt_status jt_walker_open_struct(jt_walker *w, jt_value v, const jt_table *t, char *base,
                                jt_struct_scope scope);
jt_status jt_walker_open_items(jt_walker *w, jt_value v, const jt_field *field, char *base,
                               jt_struct_scope scope);

/*
 * Zeroed items, to which the field's pointer is set; or the scratch item. Changes *scope from that
 * of `base` to theirs. NULL if the arena refuses.
 */
char *jt_walker_allocate(jt_walker *w, const jt_field *field, char *base, size_t count,
                         jt_struct_scope *scope);

/* Call it before storing `size` bytes at `place`. False if the arena refuses. */
static inline bool jt_walker_save(jt_walker *w, jt_struct_scope scope, char *place, size_t size)
{
    return !scope.journals || jt_journal_save(&w->journal, w->tables.arena, place, size);
}

#endif
