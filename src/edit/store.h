/*
 * The memory of edits, which unlike a parse's is given back piece by piece.
 *
 * Small pieces come from what the parse left of its last chunk, and then from slabs. They return to
 * a free list for their size. The lists take the slots of parsed values too, so that nothing need
 * record who made a slot.
 */
#ifndef JT_EDIT_STORE_H
#define JT_EDIT_STORE_H

#include "base/hash.h"
#include "document/doc.h"
#include "edit/stack.h"

enum { JT_SMALL_PIECE = 256, JT_SMALLEST_SLAB = 4000 };

typedef struct jt_slabs {
    struct jt_slab *newest;
    jt_arena rest; /* what is left of that one */
    size_t bytes;  /* of all */
} jt_slabs;

typedef struct jt_edits {
    void *free_pieces[JT_SMALL_PIECE / 8]; /* by size; each holds the address of the next */
    size_t pieces_freed;                   /* how many have ever gone onto those lists */
    struct jt_large_piece *large_pieces;
    jt_slabs slabs;
    size_t long_scans; /* of large objects, for a key */
    bool seeded;
    jt_hash_seed seed;
} jt_edits;

/* How the store stood at some moment. */
typedef struct jt_store_mark {
    bool was_open;
    jt_arena arena;
    jt_slabs slabs;
    size_t pieces_freed;
    size_t long_scans;
} jt_store_mark;

/* Readies doc->edits, which all else in this folder relies on, and marks the moment before. */
jt_status jt_store_open(jt_doc *doc, jt_store_mark *mark);

/*
 * Every piece that was taken since the mark has been given back. Returns their memory to where it
 * came from, since on a free list it would serve only one size. Closes a store that was not open.
 */
void jt_store_rewind(jt_doc *doc, const jt_store_mark *mark);

/* For hash tables. Only the first call costs one to the system. */
jt_hash_seed jt_store_seed(jt_doc *doc);

/* Aligned to 8 bytes. `size` is not 0. If NULL, see jt_store_failure. */
void *jt_store_take(jt_doc *doc, size_t size);

/* `piece` may be NULL. */
void jt_store_give(jt_doc *doc, void *piece, size_t size);

static inline jt_status jt_store_failure(const jt_doc *doc)
{
    return jt_pool_failure(&doc->pool);
}

#endif
