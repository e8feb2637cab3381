/* Decoding a value: the route that takes every table and value, and words every error. */
#ifndef JT_STRUCT_WALKER_H
#define JT_STRUCT_WALKER_H

#include "base/hash.h"
#include "jtape/struct.h"
#include "struct/memory.h"
#include "struct/report.h"
#include "struct/table.h"
#include "tape/arena.h"

enum { JT_WALKER_SLOTS = 256, JT_SLOTS_A_STORE = 8 };

typedef struct jt_walker {
    jt_struct_path path;
    jt_struct_error *err;
    jt_arena *arena;   /* a decoder's; or room on the stack, which has no pool */
    jt_hash_seed seed; /* for the keys of maps */

    /*
     * The caller's struct while its members go into the journal, and else NULL. If the stack has no
     * more room for that, or a decoder's allowance for items is spent, `storing` ends: the rest is
     * only checked, and a second walk stores.
     */
    char *journaled;
    const jt_journal *journal;
    bool storing;
    size_t allowance;
    char *blank; /* zeros, which stand in for each item behind a pointer that is only checked */
    size_t blank_size;

    size_t slots_taken; /* by the structs that are open */
    const uint64_t *slots[JT_WALKER_SLOTS + JT_SLOTS_A_STORE];
    jt_table_cache tables;
    jt_struct_level first_levels[JT_INLINE_LEVELS];
} jt_walker;

/* As jt_decode. A walker is large, so the caller sets only its `arena` and its `seed`. */
jt_status jt_decode_with(jt_walker *w, jt_value v, const jt_field *fields, void *out,
                         jt_struct_error *err);

static inline jt_fault jt_walker_fault(const jt_walker *w, jt_status status, jt_value v)
{
    return (jt_fault){.status = status, .path = &w->path, .value = v};
}

/* Reports that the arena has refused. */
jt_status jt_walker_starved(jt_walker *w, jt_value v);

/* Each opens a level for a container, once it has checked all that comes before its children. */
jt_status jt_walker_open_struct(jt_walker *w, jt_value v, const jt_indexed_table *t, char *base,
                                size_t nesting);
jt_status jt_walker_open_items(jt_walker *w, jt_value v, const jt_field *field, char *base,
                               size_t nesting);

/*
 * Zeroed items, to which the field's pointer is set; or the blank, if `storing` is false
 * afterwards. NULL once a failure is reported in *status.
 */
char *jt_walker_allocate(jt_walker *w, jt_value v, const jt_field *field, char *base, size_t count,
                         jt_status *status);

/*
 * Call it before storing `size` bytes in the struct at `base`. Only the outermost struct's members
 * are kept, since those hold all the others. False if a decoder's memory is spent.
 */
static inline bool jt_walker_keep(jt_walker *w, char *base, size_t offset, size_t size)
{
    if (!w->journaled || base != w->journaled || w->path.depth > 1 ||
        jt_journal_keep(&w->journal, w->arena, base + offset, size))
        return true;
    w->journaled = NULL;
    w->storing = false;
    return !w->arena->pool;
}

#endif
