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

typedef struct termination {
    jt_str text;
    char *copy;
    size_t slot_words;
} termination;

static void terminate_record(const termination *t, uint64_t word)
{
    jt_str *const record = (jt_str *)(uintptr_t)(word & JT_TAPE_ADDRESS_MASK);
    const size_t offset = (uintptr_t)record->ptr - (uintptr_t)t->text.ptr;
    if (offset < t->text.len) { /* if not, it was unescaped, and has its NUL */
        record->ptr = t->copy + offset;
        t->copy[offset + record->len] = 0;
    }
}

static bool terminate_slots(void *context, const uint64_t *slot, const uint64_t *end)
{
    const termination t = *(const termination *)context;
    for (; slot < end; slot += t.slot_words) {
        const uint64_t word = *slot;
        if (word < JT_TAPE_STRING_RECORD)
            t.copy[(word >> JT_TAPE_LENGTH_BITS) + word % JT_STRING_LENGTH_LIMIT] = 0;
        else if (jt_unlikely(jt_tape_is_string(word)))
            terminate_record(&t, word);
    }
    return true;
}

void jt_sweep_terminate_strings(const jt_builder *b, jt_str text, char *copy)
{
    termination t = {.text = text, .slot_words = b->slot_words};
    t.copy = copy;
    jt_sweep(b, terminate_slots, &t);
}
