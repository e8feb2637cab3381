/* The decoded copy of the strings that do not read as they were typed. */
#include "os/grow.h"
#include "search/search.h"

static bool append(jt_decoded *decoded, jt_heap *heap, const uint64_t *slot, size_t len)
{
    if (decoded->count == decoded->capacity) {
        jt_decoded_string *const grown =
            jt_grow(heap, decoded->strings, NULL, sizeof *grown, &decoded->capacity);
        if (!grown)
            return false;
        decoded->strings = grown;
    }
    decoded->strings[decoded->count++] = (jt_decoded_string){slot, decoded->len};
    decoded->len += len;
    return true;
}

static bool note_string(jt_decoded *decoded, const jt_doc *doc, jt_heap *heap, const uint64_t *slot)
{
    const jt_range span = jt_slot_span(slot);
    const jt_str text = jt_tape_string(doc, *slot);
    /* Every escape is longer than what it stands for, so the length tells, but for replacements. */
    if (jt_likely(text.len == span.len - 2)) {
        const char *const typed = doc->text.ptr + span.offset + 1;
        if (!(doc->settings.flags & JT_REPLACE_BAD_UNICODE) || text.ptr == typed ||
            memcmp(text.ptr, typed, text.len) == 0)
            return true;
        decoded->any_of_typed_length = true;
    }
    return append(decoded, heap, slot, text.len);
}

typedef struct level_stack {
    jt_cursor_level *levels;
    size_t capacity;
} level_stack;

static bool reserve_level(level_stack *stack, jt_heap *heap, size_t depth)
{
    if (depth < stack->capacity)
        return true;
    jt_cursor_level *const grown =
        jt_grow(heap, stack->levels, NULL, sizeof *grown, &stack->capacity);
    if (grown)
        stack->levels = grown;
    return grown != NULL;
}

static bool list_strings(jt_decoded *decoded, const jt_doc *doc, jt_heap *heap, level_stack *stack)
{
    if (!reserve_level(stack, heap, 0))
        return false;
    jt_cursor_start(stack->levels, doc);
    for (size_t depth = 0;;) {
        const jt_row row = stack->levels[depth].row;
        const uint64_t *container = NULL;
        size_t at = stack->levels[depth].at;
        while (at < row.count && !container) {
            const uint64_t *const slot = jt_row_slot(&row, at++);
            if (jt_tape_is_container(*slot))
                container = slot;
            else if (jt_tape_is_string(*slot) && !note_string(decoded, doc, heap, slot))
                return false;
        }
        if (container) {
            stack->levels[depth].at = at;
            if (!reserve_level(stack, heap, depth + 1))
                return false;
            jt_cursor_enter(&stack->levels[depth++], container);
            decoded->depth = jt_max(decoded->depth, depth);
        } else if (depth-- == 0) {
            return true;
        }
    }
}

bool jt_decoded_gather(jt_decoded *decoded, const jt_doc *doc, jt_heap *heap)
{
    level_stack stack = {0};
    const bool listed = list_strings(decoded, doc, heap, &stack);
    jt_heap_release(heap, stack.levels, stack.capacity * sizeof *stack.levels);
    if (!listed || !append(decoded, heap, NULL, 0))
        return false;
    if (--decoded->count == 0)
        return true;
    decoded->bytes = jt_heap_allocate(heap, decoded->len);
    if (!decoded->bytes)
        return false;
    for (size_t i = 0; i < decoded->count; i++) {
        const jt_str text = jt_tape_string(doc, *decoded->strings[i].slot);
        memcpy(decoded->bytes + decoded->strings[i].start, text.ptr, text.len);
    }
    return true;
}

void jt_decoded_release(jt_decoded *decoded, jt_heap *heap)
{
    jt_heap_release(heap, decoded->bytes, decoded->len);
    jt_heap_release(heap, decoded->strings, decoded->capacity * sizeof *decoded->strings);
}

size_t jt_decoded_from_offset(const jt_decoded *decoded, size_t offset)
{
    size_t low = 0, high = decoded->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (jt_slot_span(decoded->strings[middle].slot).offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t jt_decoded_holding(const jt_decoded *decoded, size_t low, size_t position)
{
    /* Steps that double and then halve: dense hits are near, and rare ones can afford the rest. */
    size_t step = 1;
    for (; low + step < decoded->count && decoded->strings[low + step].start <= position; step *= 2)
        low += step;
    while ((step /= 2) > 0)
        if (low + step < decoded->count && decoded->strings[low + step].start <= position)
            low += step;
    return low;
}
