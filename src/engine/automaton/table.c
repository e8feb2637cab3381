/* The automaton's memory, and conversion between its states and the picker's frames. */
#include "engine/automaton/table.h"

/* Under a memory limit, the table may take this part of it at most. */
enum { AUTOMATON_SHARE = 8 };

/* jt_automaton_enter makes contexts for only the innermost containers, to take constant time. */
#ifdef JT_TINY
enum { ENTERED_FRAMES = 3 };
#else
enum { ENTERED_FRAMES = 24 };
#endif

static size_t automaton_bytes(size_t capacity)
{
    return _Alignof(jt_automaton) + sizeof(jt_automaton) +
           capacity * (sizeof(jt_stride) + sizeof(jt_stride *)) +
           capacity / 2 * (sizeof(jt_chain) + sizeof(jt_context) + sizeof(jt_context *));
}

static void reset_stride(jt_automaton *a, jt_stride *stride)
{
    for (size_t i = 0; i < JT_SUCCESSORS; i++) {
        stride->next[i] = &a->none;
        stride->hits[i] = 0;
    }
    stride->inner = NULL;
    stride->shared_in = 0;
    stride->chain = NULL;
    stride->hole_size = JT_SHORT_HOLE;
    stride->usual_len = stride->steady_len = stride->last_len = 0;
    stride->votes = stride->passed = 0;
    stride->len_votes = 0;
    stride->variable = 0;
}

bool jt_automaton_start(const jt_picker *p, size_t capacity)
{
    jt_builder *const b = p->pass.builder;
    jt_scratch *const scratch = &b->scratch;
    jt_heap *const heap = jt_picker_heap(p);
    const size_t had = scratch->automaton ? jt_automaton_of(b)->capacity : 0;
    const size_t least = jt_min(capacity, (size_t)4 * ENTERED_FRAMES);
    while (capacity / 2 >= least && automaton_bytes(capacity) > heap->limit / AUTOMATON_SHARE)
        capacity /= 2;
    const size_t size = automaton_bytes(capacity);
    void *const memory =
        capacity > had && !b->arena.pool->frugal && size <= heap->limit / AUTOMATON_SHARE
            ? jt_heap_allocate(heap, size)
            : NULL;
    if (memory) {
        jt_heap_release(heap, scratch->automaton, scratch->automaton_size);
        scratch->automaton = memory;
        scratch->automaton_size = size;
    } else if (!(capacity = had)) {
        return false;
    }

    jt_automaton *const a = jt_automaton_of(b);
    memset(a, 0, sizeof *a);
    a->capacity = capacity;
    a->condenses = p->condensed;
    a->strides = (jt_stride *)(a + 1);
    a->chains = (jt_chain *)(a->strides + capacity);
    a->contexts = (jt_context *)(a->chains + capacity / 2);
    a->context_slots = (jt_context **)(a->contexts + capacity / 2);
    a->stride_slots = (jt_stride **)(a->context_slots + capacity / 2);
    memset(a->context_slots, 0,
           capacity / 2 * sizeof(jt_context *) + capacity * sizeof(jt_stride *));
    /* Only 64 bytes that are all 0xFF equal it, and its act ends the loop. */
    memset(a->none.text, 0xFF, sizeof a->none.text);
    a->none.mask = UINT64_MAX;
    a->none.act = JT_NO_HOLE | JT_ENDS_ROOT;
    return true;
}

/* ---- Finding and adding ---------------------------------------------------------------------- */

/* It needs no seed: a text that makes a list long pays for each link, and ends in debt. */
static size_t hash_slot(uint64_t a, uint64_t b, size_t slots)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    return (size_t)((a * odd + b) * odd >> 40) & (slots - 1);
}

jt_context *jt_automaton_context(jt_automaton *a, const jt_context *like)
{
    jt_context **const slot =
        &a->context_slots[hash_slot((uintptr_t)like->parent + like->parent_index,
                                    (uint64_t)like->key_hash + like->depth, a->capacity / 2)];
    for (jt_context *c = *slot; c; c = c->same_hash, a->credit -= JT_PRICE_OF_LINK)
        if (c->parent == like->parent && c->pick == like->pick && c->depth == like->depth &&
            c->parent_index == like->parent_index && c->key_hash == like->key_hash &&
            c->is_object == like->is_object)
            return c;
    if (a->context_count == a->capacity / 2)
        return NULL;
    jt_context *const c = &a->contexts[a->context_count++];
    *c = *like;
    c->same_hash = *slot;
    if (c->parent)
        c->parent->children++;
    return *slot = c;
}

static bool is_same_state(const jt_state *a, const jt_state *b)
{
    return a->context == b->context && a->pending == b->pending && a->index == b->index &&
           a->key_hash == b->key_hash && a->expect == b->expect && a->may_close == b->may_close;
}

jt_stride *jt_automaton_stride(jt_automaton *a, const jt_stride *like, const uint8_t *text)
{
    const jt_state *const from = &like->from, *const to = &like->at_hole;
    jt_stride **const slot = &a->stride_slots[hash_slot(
        (uintptr_t)from->context + from->index + from->key_hash + like->mask,
        (uintptr_t)to->context + to->key_hash, a->capacity)];
    const size_t compared = like->mask ? 64 - (size_t)__builtin_clzll(like->mask) : 0;
    for (jt_stride *s = *slot; s; s = s->same_hash, a->credit -= JT_PRICE_OF_LINK)
        if (s->mask == like->mask && s->len == like->len && s->act == like->act &&
            is_same_state(&s->from, from) && memcmp(s->text, text, compared) == 0)
            return s;
    if (a->stride_count == a->capacity)
        return NULL;
    jt_stride *const s = &a->strides[a->stride_count++];
    memcpy(s, like, offsetof(jt_stride, hits));
    memcpy(s->text, text, sizeof s->text);
    memset(s->usual, 0, sizeof s->usual);
    reset_stride(a, s);
    s->same_hash = *slot;
    return *slot = s;
}

jt_stride *jt_automaton_stride_for(jt_automaton *a, const jt_state *state)
{
    const jt_stride like = {.act = JT_NO_HOLE, .from = *state, .at_hole = *state};
    return jt_automaton_stride(a, &like, like.text);
}

/* ---- States and frames ----------------------------------------------------------------------- */

jt_stride *jt_automaton_enter(jt_automaton *a)
{
    const jt_picker *const p = a->picker;
    const size_t depth = p->pass.place.depth;
    const size_t first = depth > ENTERED_FRAMES ? depth - ENTERED_FRAMES + 1 : 1;
    jt_context *context = first == 1 ? &a->top : NULL;
    for (size_t d = first; d <= depth; d++) {
        const jt_pick_frame *const f = &p->frames[d];
        context = jt_automaton_context(a, &(jt_context){.parent = context,
                                                        .pick = f->pick,
                                                        .parent_index = d > first ? f[-1].index : 0,
                                                        .key_hash = f->key_hash,
                                                        .depth = (uint32_t)d,
                                                        .is_object = f->is_object});
        if (!context)
            return NULL;
    }
    const jt_state state = {context,
                            p->pending,
                            depth ? p->frames[depth].index : 0,
                            p->key_hash,
                            (uint8_t)p->pass.place.expect,
                            p->may_close};
    return jt_automaton_stride_for(a, &state);
}

void jt_automaton_leave(jt_automaton *a, const jt_state *state, size_t offset)
{
    jt_picker *const p = a->picker;
    if (!jt_picker_reserve_frames(p, state->context->depth))
        return;
    p->pass.place = (jt_checkpoint){offset, state->context->depth, (jt_expect)state->expect};
    p->pending = state->pending;
    p->key_hash = state->key_hash;
    p->may_close = state->may_close;
    size_t index = state->index;
    for (const jt_context *c = state->context; c && c->depth > 0; c = c->parent) {
        p->frames[c->depth] = (jt_pick_frame){
            .pick = c->pick, .index = index, .key_hash = c->key_hash, .is_object = c->is_object};
        index = c->parent_index;
    }
}
