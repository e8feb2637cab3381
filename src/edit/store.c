#include "edit/store.h"

/* A piece of its own from the allocator, listed so that the document can free it. */
typedef struct jt_large_piece {
    struct jt_large_piece *next;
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

/* All else goes with the arena. */
static void close_store(jt_doc *doc)
{
    while (doc->edits->large_pieces)
        release_large(doc, doc->edits->large_pieces);
    doc->edits = NULL;
    doc->free_edits = NULL;
}

jt_status jt_store_open(jt_doc *doc)
{
    if (doc->edits)
        return JT_OK;
    jt_edits *const edits = jt_arena_allocate(&doc->builder.arena, sizeof *edits);
    if (!edits)
        return jt_store_failure(doc);
    *edits = (jt_edits){0};
    doc->edits = edits;
    doc->free_edits = close_store;
    return JT_OK;
}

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

static void **free_list(const jt_doc *doc, size_t size)
{
    return &doc->edits->free_pieces[size / 8 - 1];
}

/*
 * Thousands of a stream's records may lie on one tape, whose arena outlasts them. Their edits take
 * slabs instead, which end with the record.
 */
static void *take_fresh(jt_doc *doc, size_t size)
{
    enum { SLAB = 4096 };
    if (!doc->shares_tape)
        return jt_arena_allocate(&doc->builder.arena, size);
    jt_arena *const slab = &doc->edits->slab;
    if (size > slab->left) {
        uint8_t *const memory = take_large(doc, SLAB);
        if (!memory)
            return NULL;
        *slab = (jt_arena){.next = memory, .left = SLAB};
    }
    return jt_arena_take(slab, size);
}

static void *take_small(jt_doc *doc, size_t size)
{
    void **const list = free_list(doc, size);
    void *const piece = *list;
    if (!piece)
        return take_fresh(doc, size);
    memcpy(list, piece, sizeof *list);
    return piece;
}

void *jt_store_take(jt_doc *doc, size_t size)
{
    size = jt_round_up(size, 8);
    void *const piece = size > JT_SMALL_PIECE ? take_large(doc, size) : take_small(doc, size);
    if (piece)
        doc->builder.record_bytes += size;
    return piece;
}

void jt_store_give(jt_doc *doc, void *piece, size_t size)
{
    if (!piece)
        return;
    size = jt_round_up(size, 8);
    /* Parsed slots may wrap this below zero. Its sum with the tape's size is still right. */
    doc->builder.record_bytes -= size;
    if (size > JT_SMALL_PIECE) {
        release_large(doc, (jt_large_piece *)piece - 1);
        return;
    }
    void **const list = free_list(doc, size);
    memcpy(piece, list, sizeof *list);
    *list = piece;
}
