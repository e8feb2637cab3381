/*
 * Running a document out of memory at any point. Small pieces come from its arena and seldom reach
 * the allocator, so failing the allocator's calls in turn would leave most paths untried.
 */
#ifndef SUPPORT_STARVE_H
#define SUPPORT_STARVE_H

#include "edit/store.h"
#include "support/allocator.h"

/* Leaves arena and slab at most `bytes`, a multiple of 8, and grants only `calls` more allocations.
 */
static inline void starve(jt_doc *doc, counter *c, size_t bytes, size_t calls)
{
    jt_doc_trim(doc);
    doc->builder.arena.left = jt_min(doc->builder.arena.left, bytes);
    if (doc->edits) {
        jt_slabs *const slabs = &doc->edits->slabs;
        slabs->end = slabs->fresh + jt_min((size_t)(slabs->end - slabs->fresh), bytes);
    }
    c->fail_at = c->calls + calls + 1;
    c->keep_failing = true;
}

static inline void stop_starving(counter *c)
{
    c->fail_at = 0;
    c->keep_failing = false;
}

#endif
