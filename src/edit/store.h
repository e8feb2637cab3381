/*
 * The memory of edits, which unlike a parse's is given back piece by piece.
 *
 * Small pieces come from the document's arena and return to a free list for their size. The lists
 * take the slots of parsed values too, so that nothing need record who made a slot.
 */
#ifndef JT_EDIT_STORE_H
#define JT_EDIT_STORE_H

#include "base/hash.h"
#include "document/doc.h"
#include "edit/stack.h"

#define JT_SMALL_PIECE 256

typedef struct jt_edits {
    void *free_pieces[JT_SMALL_PIECE / 8]; /* by size; each holds the address of the next */
    struct jt_large_piece *large_pieces;
    jt_arena slab;     /* what is left of the newest, for a record that shares its tape */
    size_t long_scans; /* of large objects, for a key */
    bool seeded;
    jt_hash_seed seed;
} jt_edits;

/* Readies doc->edits, which all else in this folder relies on. */
jt_status jt_store_open(jt_doc *doc);

/* Aligned to 8 bytes. `size` is not 0. If NULL, see jt_store_failure. */
void *jt_store_take(jt_doc *doc, size_t size);

/* `piece` may be NULL. */
void jt_store_give(jt_doc *doc, void *piece, size_t size);

static inline jt_status jt_store_failure(const jt_doc *doc)
{
    return jt_pool_failure(&doc->pool);
}

#endif
