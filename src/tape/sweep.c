#include "tape/sweep.h"

bool jt_sweep(const jt_builder *b, jt_sweep_fn *visit, void *context)
{
    for (size_t depth = 1; depth < b->lanes_ready; depth++) {
        const jt_lane *const lane = &b->lanes[depth];
        for (const jt_block *block = lane->block; block; block = block->previous)
            if (!visit(context, block->words, block == lane->block ? lane->next : block->end))
                return false;
    }
    return visit(context, b->root, b->root + b->slot_words);
}

/* A lane never looks back at its earlier blocks, so one more among them does it no harm. */
bool jt_sweep_adopt(jt_builder *b, jt_block *block)
{
    if (b->lanes_ready == 1 && !jt_builder_deepen(b))
        return false;
    jt_block *const newest = b->lanes[1].block;
    block->previous = newest->previous;
    newest->previous = block;
    return true;
}

static bool add_bytes(void *context, const uint64_t *first, const uint64_t *end)
{
    *(size_t *)context += (size_t)(end - first) * sizeof *first;
    return true;
}

size_t jt_sweep_bytes_used(const jt_builder *b)
{
    size_t bytes = b->record_bytes;
    jt_sweep(b, add_bytes, &bytes);
    return bytes;
}
