/* The slabs and free lists behind store.h, and the return to a mark after a failed change. */
#include "edit/store.h"

#include "base/assert.h"
#include "document/doc.h"

/* A piece of its own from the allocator, listed so that the document can free it. */
typedef struct jt_large_piece {
    _Alignas(8) struct jt_large_piece *next;
    struct jt_large_piece **link; /* what points to this one */
    size_t size;                  /* with this header */
} jt_large_piece;

static void release_large(jt_doc *doc, jt_large_piece *piece)
{
    *piece->link = piece->next;
    if (piece->next)
        piece->next->link = piece->link;
    jt_heap_release(&doc->pool.heap, piece, piece->size);
}

/* ---- Memory that no piece has had yet -------------------------------------------------------- */

typedef struct jt_slab {
    struct jt_slab *older;
    size_t size; /* with this header */
} jt_slab;

/*
 * Each slab is twice all before it, and later ones add an eighth: glibc then keeps their pages for
 * the next document. Near the limit one takes half of what is left.
 */
static bool add_slab(jt_doc *doc, jt_slabs *slabs, size_t piece)
{
    enum { LARGE_SLAB = 8 << 20 };
    const size_t usual =
        jt_max(JT_SMALLEST_SLAB, jt_max(jt_min(2 * slabs->bytes, LARGE_SLAB), slabs->bytes / 8));
    const size_t size =
        jt_max(sizeof(jt_slab) + piece, jt_min(usual, jt_heap_room(&doc->pool.heap) / 2));
    jt_slab *const slab = jt_pool_resize(&doc->pool, NULL, 0, size);
    if (!slab)
        return false;
    *slab = (jt_slab){slabs->newest, size};
    *slabs = (jt_slabs){(uint8_t *)(slab + 1), (uint8_t *)slab + size, slab, slabs->bytes + size};
    return true;
}

static void release_slabs(jt_doc *doc, jt_slab *newest, const jt_slab *first_to_stay)
{
    while (newest != first_to_stay) {
        jt_slab *const older = newest->older;
        jt_heap_release(&doc->pool.heap, newest, newest->size);
        newest = older;
    }
}

static void *take_fresh(jt_doc *doc, jt_slabs *slabs, size_t size)
{
    if (size > (size_t)(slabs->end - slabs->fresh) && !add_slab(doc, slabs, size))
        return NULL;
    slabs->fresh += size;
    return slabs->fresh - size;
}

/* ---- Opening and closing --------------------------------------------------------------------- */

/* doc->edits may lie in the oldest slab. */
static void close_store(jt_doc *doc)
{
    while (doc->edits->large_pieces)
        release_large(doc, doc->edits->large_pieces);
    release_slabs(doc, doc->edits->slabs.newest, NULL);
    doc->edits = NULL;
    doc->free_edits = NULL;
}

/*
 * The store takes over what is left of the arena, but never makes it grow, because it cannot shrink
 * again. Nor does it use one that holds thousands of a stream's records, and outlasts their edits.
 */
jt_status jt_store_open(jt_doc *doc, jt_store_mark *mark)
{
    if (doc->edits) {
        *mark = (jt_store_mark){true, doc->edits->slabs, doc->edits->pieces_freed};
        return JT_OK;
    }
    jt_arena *const arena = &doc->builder.arena;
    const size_t left = doc->shares_tape ? 0 : arena->left;
    jt_slabs slabs = {arena->next, arena->next + left, NULL, 0};
    *mark = (jt_store_mark){.slabs = slabs};
    size_t size = sizeof(jt_edits);
    jt_edits *const edits = take_fresh(doc, &slabs, size);
    if (!edits)
        return jt_store_failure(doc);
    arena->left -= left;
    jt_forget(size); /* or gcc calls on a string instruction that is slow to start */
    memset(edits, 0, size);
    edits->slabs = slabs;
    doc->edits = edits;
    doc->edited_parts = 0;
    doc->free_edits = close_store;
    if (!doc->root) { /* what a failed parse has left is not memory in use */
        doc->builder.lanes_ready = doc->builder.record_bytes = 0;
        doc->builder.sibling = NULL;
    }
    return JT_OK;
}

static bool lies_within(const void *piece, const void *start, size_t size)
{
    return (uintptr_t)piece - (uintptr_t)start < size;
}

/* Most pieces are in the newest slabs, which are the largest. */
static bool was_fresh_at(const jt_store_mark *mark, const jt_slab *newest, const void *piece)
{
    for (const jt_slab *slab = newest; slab != mark->slabs.newest; slab = slab->older)
        if (lies_within(piece, slab, slab->size))
            return true;
    return lies_within(piece, mark->slabs.fresh, (size_t)(mark->slabs.end - mark->slabs.fresh));
}

/* The lists are stacks, so what was freed since the mark lies no deeper than its count. */
static void unlist_fresh_pieces(jt_edits *edits, const jt_store_mark *mark)
{
    const size_t freed = edits->pieces_freed - mark->pieces_freed;
    for (size_t i = 0; freed > 0 && i < JT_COUNT_OF(edits->free_pieces); i++) {
        void *link = &edits->free_pieces[i];
        void *piece = edits->free_pieces[i];
        for (size_t depth = 0; piece && depth < freed; depth++) {
            void *next;
            memcpy(&next, piece, sizeof next);
            if (was_fresh_at(mark, edits->slabs.newest, piece))
                memcpy(link, &next, sizeof next);
            else
                link = piece;
            piece = next;
        }
    }
}

void jt_store_rewind(jt_doc *doc, const jt_store_mark *mark)
{
    jt_edits *const edits = doc->edits;
    if (mark->was_open) {
        unlist_fresh_pieces(edits, mark);
        release_slabs(doc, edits->slabs.newest, mark->slabs.newest);
        edits->slabs = mark->slabs;
    } else {
        jt_assert(!edits->large_pieces);
        close_store(doc);
        doc->builder.arena.left += (size_t)(mark->slabs.end - mark->slabs.fresh);
    }
}

jt_hash_seed jt_store_seed(jt_doc *doc)
{
    if (!doc->edits->seeded)
        doc->edits->seed = jt_hash_seed_new();
    doc->edits->seeded = true;
    return doc->edits->seed;
}

/* ---- Pieces ---------------------------------------------------------------------------------- */

static void *take_large(jt_doc *doc, size_t size)
{
    jt_large_piece *const piece = jt_pool_resize(&doc->pool, NULL, 0, sizeof *piece + size);
    if (!piece)
        return NULL;
    jt_large_piece **const first = &doc->edits->large_pieces;
    *piece = (jt_large_piece){*first, first, sizeof *piece + size};
    if (piece->next)
        piece->next->link = &piece->next;
    *first = piece;
    return piece + 1;
}

static void *take_small(jt_doc *doc, size_t size)
{
    void **const list = jt_store_free_list(doc, size);
    void *const piece = *list;
    if (!piece)
        return take_fresh(doc, &doc->edits->slabs, size);
    memcpy(list, piece, sizeof *list);
    return piece;
}

void *jt_store_take(jt_doc *doc, size_t size)
{
    if (jt_unlikely(doc->cstrings))
        jt_cstrings_count_memory(doc);
    size = jt_round_up(size, 8);
    void *const piece = size > JT_SMALL_PIECE ? take_large(doc, size) : take_small(doc, size);
    if (piece)
        doc->builder.record_bytes += size;
    return piece;
}

void jt_store_give_large(jt_doc *doc, void *piece)
{
    release_large(doc, (jt_large_piece *)piece - 1);
}
