/* Copying what a selection keeps out of values that the other engines have parsed. */
#include "engine/engine.h"
#include "engine/picker.h"
#include "jtape/select.h"
#include "tape/word.h"

/* A stretch and its tape stay in the second-level cache. A cut is found within the slack. */
#ifdef JT_TINY
enum { PRUNED_STRETCH = 48, SLACK_FOR_CUT = 16 };
#else
enum { PRUNED_STRETCH = 128 << 10, SLACK_FOR_CUT = 4096 };
#endif

/* ---- Into another tape ----------------------------------------------------------------------- */

/* Whether the word is all there is to its value. */
JT_ALWAYS_INLINE bool is_bare_word(uint64_t word)
{
    return word < JT_TAPE_STRING_RECORD || word >= JT_TAPE_DOUBLE ||
           (word >= JT_TAPE_NULL && word < JT_TAPE_INT64);
}

/* For a word with a record. */
JT_NOINLINE static uint64_t copy_of_record(const jt_pass *pass, uint64_t word)
{
    jt_builder *const b = pass->builder;
    const void *const record = jt_tape_record(word);
    if (jt_tape_is_string(word)) {
        const jt_str s = *(const jt_str *)record;
        const size_t offset = (uintptr_t)s.ptr - (uintptr_t)pass->text;
        if (offset < pass->end)
            return jt_builder_string(b, pass->text, offset, s.len);
        uint8_t *const bytes = jt_builder_begin_string(b, s.len);
        return bytes ? jt_builder_end_string(b, memcpy(bytes, s.ptr, s.len), s.len) : JT_NO_WORD;
    }
    if (jt_is_wide_integer(word)) {
        void *const copy = jt_builder_record(b, sizeof(uint64_t));
        return copy ? jt_record_word(jt_record_tag(word), memcpy(copy, record, sizeof(uint64_t)))
                    : JT_NO_WORD;
    }
    const jt_tape_number *const number = record;
    uint64_t bits;
    memcpy(&bits, &number->nearest, sizeof bits);
    return jt_builder_big_number(b, jt_record_tag(word), number->text, bits, number->in_range);
}

/* For a span with a record. */
JT_COLD static uint64_t copy_of_span(jt_builder *b, uint64_t span)
{
    const jt_range range = jt_span_range(span);
    if (!jt_span_is_respelled(span))
        return jt_builder_span(b, range.offset, range.len);
    const jt_str json = ((const jt_respelled_span *)jt_tape_record(span))->json;
    jt_respelled_span *const copy = jt_builder_record(b, sizeof *copy + json.len + 1);
    if (!copy)
        return JT_NO_SPAN;
    char *const digits = memcpy(copy + 1, json.ptr, json.len);
    digits[json.len] = 0;
    *copy = (jt_respelled_span){range, {digits, json.len}};
    return jt_record_word(JT_SPAN_RECORD | JT_SPAN_RESPELLED, copy);
}

/* Keeps a key or a scalar; or, if the picker condenses, any value that is kept whole. */
JT_ALWAYS_INLINE bool copy_slot(jt_picker *p, const uint64_t *slot, bool is_key)
{
    if (p->condensed)
        return jt_picker_condense(p, jt_span_range(slot[1]), is_key);
    jt_builder *const b = p->pass.builder;
    jt_lane *const lane = &b->lanes[p->pass.place.depth];
    if (!(is_key ? jt_lane_make_room(b, lane) : jt_lane_make_room_for_value(b, lane)))
        return false;
    const uint64_t word = *slot;
    lane->next[0] = jt_likely(is_bare_word(word)) ? word : copy_of_record(&p->pass, word);
    if (b->slot_words == 2)
        lane->next[1] = jt_unlikely(slot[1] & JT_SPAN_RECORD) ? copy_of_span(b, slot[1]) : slot[1];
    lane->next += b->slot_words;
    return !b->out_of_memory;
}

/* Enters a container, whether it is kept or not, with `source` as its children so far. */
static bool push_frame(jt_picker *p, const jt_pick *pick, uint64_t source, jt_range span)
{
    const size_t depth = p->pass.place.depth + 1;
    if (pick && pick->kind == JT_PICK_NULL) {
        pick = NULL;
        if (!jt_picker_put_null(p, depth - 1, span.offset))
            return false;
    }
    const bool is_object = jt_tape_is_object(source);
    if (!jt_picker_reserve_frames(p, depth) ||
        (pick && !jt_picker_open(p, depth, pick->kind == JT_PICK_ALL, is_object, span.offset)))
        return false;
    p->frames[depth] = (jt_pick_frame){pick, 0, 0, is_object, source, 0, span.offset + span.len};
    p->pass.place.depth = depth;
    return true;
}

static bool pop_frame(jt_picker *p)
{
    const size_t depth = p->pass.place.depth--;
    const jt_pick_frame *const f = &p->frames[depth];
    return !f->pick || jt_picker_close(p, depth, f->is_object, f->end);
}

/* Keeps a value that has a node. A container may only be entered. */
JT_ALWAYS_INLINE bool take_parsed(jt_picker *p, const jt_pick *pick, const uint64_t *slot,
                                  size_t slot_words)
{
    if (pick->kind != JT_PICK_NULL && !(jt_tape_is_container(*slot) && jt_picker_inside(p, pick)))
        return copy_slot(p, slot, false);
    const jt_range span = slot_words == 2 ? jt_span_range(slot[1]) : (jt_range){0, 0};
    return pick->kind == JT_PICK_NULL ? jt_picker_put_null(p, p->pass.place.depth, span.offset)
                                      : push_frame(p, pick, *slot, span);
}

/*
 * The commonest work, without a frame: a short object of which only plain scalars are kept, on a
 * tape without spans that has room. False, and nothing done, for any other value.
 */
JT_ALWAYS_INLINE bool copy_flat_object(const jt_picker *p, const jt_pick *pick, uint64_t word)
{
    const jt_builder *const b = p->pass.builder;
    jt_lane *const outer = &b->lanes[p->pass.place.depth];
    if (!jt_tape_is_object(word) || !jt_is_one_run(word) || outer >= b->deepest ||
        outer->next >= outer->limit)
        return false;
    if (jt_tape_count(word) == 0) {
        *outer->next++ = JT_TAPE_OBJECT;
        return true;
    }
    const uint64_t *key = jt_tape_child(word, 0, 2), *const end = key + 2 * jt_tape_count(word);
    uint64_t *const first = outer[1].next, *to = first;
    const jt_pick *found;
    for (; (key = jt_find_picked_key(pick, (const char *)p->pass.text, key, end, 2, &found)) < end;
         key += 2, to += 2) {
        if (to >= outer[1].limit || key[0] >= JT_TAPE_STRING_RECORD || !is_bare_word(key[1]))
            return false;
        memcpy(to, key, 2 * sizeof *to);
    }
    const size_t count = (size_t)(to - first) / 2;
    if (count >= JT_TAPE_RUN)
        return false;
    outer[1].next = to;
    *outer->next++ = jt_container_word(JT_TAPE_OBJECT, first, count);
    return true;
}

/* The same for the elements of an array that all have one node. Returns how many it took. */
JT_NOINLINE static size_t copy_flat_elements(const jt_picker *p, const jt_pick *pick,
                                             jt_tape_run run)
{
    jt_lane *const lane = &p->pass.builder->lanes[p->pass.place.depth];
    size_t i = 0;
    for (; i < run.count; i++) {
        if (is_bare_word(run.first[i]) && lane->next < lane->limit)
            *lane->next++ = run.first[i];
        else if (!copy_flat_object(p, pick, run.first[i]))
            break;
    }
    return i;
}

/* Moves a frame on to its next child that has a node, and gives that. NULL if there is none. */
JT_ALWAYS_INLINE const jt_pick *find_picked_child(const jt_picker *p, jt_pick_frame *f, size_t step)
{
    const jt_pick *const inside = jt_picker_inside(p, f->pick);
    const size_t count = jt_tape_count(f->source);
    if (!inside || f->taken == count)
        return NULL;
    if (!f->is_object)
        return jt_pick_next_element(inside, &f->index);
    while (f->taken < count && (inside->any || inside->name_count)) {
        const jt_tape_run run = jt_tape_run_from(f->source, f->taken, step);
        const uint64_t *const end = run.first + run.count * step;
        const jt_pick *found = NULL;
        const uint64_t *const key =
            jt_find_picked_key(inside, (const char *)p->pass.text, run.first, end, step, &found);
        f->taken += (size_t)(key - run.first) >> __builtin_ctzll(step);
        if (key < end)
            return found;
    }
    return NULL;
}

/*
 * Goes on with the innermost frame's children, until it has entered one or none is left. If the
 * last one is open, it is left to the next edge, and `pending` is its node.
 */
JT_ALWAYS_INLINE bool take_some_children(jt_picker *p, size_t slot_words, bool last_is_open)
{
    const size_t depth = p->pass.place.depth;
    jt_pick_frame *const f = &p->frames[depth];
    const size_t step = jt_child_words(f->source, slot_words), count = jt_tape_count(f->source);
    p->pending = NULL;
    for (const jt_pick *pick; (pick = find_picked_child(p, f, step));) {
        if (step == 1 && f->pick->length == 0) {
            /* The last is left to the general way, since it may be open. */
            jt_tape_run run = jt_tape_run_from(f->source, f->taken, 1);
            run.count--;
            f->taken += copy_flat_elements(p, pick, run);
        }
        const uint64_t *const child = jt_tape_child(f->source, f->taken++, step);
        if (f->is_object && !copy_slot(p, child, true))
            return false;
        if (jt_unlikely(last_is_open && f->taken == count))
            p->pending = pick;
        else if (!take_parsed(p, pick, child + step - slot_words, slot_words))
            return false;
        if (p->pass.place.depth != depth)
            break;
    }
    return true;
}

/* Takes all children of the innermost frame's `source`, and leaves that frame open. */
static bool take_children(jt_picker *p, size_t slot_words, bool last_is_open)
{
    for (const size_t base = p->pass.place.depth;;) {
        const size_t depth = p->pass.place.depth;
        if (!take_some_children(p, slot_words, last_is_open && depth == base))
            return false;
        if (p->pass.place.depth != depth)
            continue;
        if (depth == base)
            return true;
        if (!pop_frame(p))
            return false;
    }
}

bool jt_prune_root(jt_picker *p, const uint64_t *slot, size_t slot_words)
{
    p->pass.place.expect = JT_EXPECT_SEPARATOR;
    return take_parsed(p, p->pending, slot, slot_words) &&
           (p->pass.place.depth == 0 || (take_children(p, slot_words, false) && pop_frame(p)));
}

/* ---- A stretch at a time --------------------------------------------------------------------- */

/* As jt_edges_match, but against the frames, and without a change. */
static bool edges_fit(const jt_picker *p, const jt_edge *edge, bool is_last)
{
    size_t depth = p->pass.place.depth;
    if (depth == 0 && !edge) /* a comma follows the root */
        return false;
    for (; edge && edge->kind != JT_EDGE_OPENS; edge = edge->next) {
        if (depth == 0 || p->frames[depth].is_object != jt_tape_is_object(edge->children) ||
            depth + edge->nesting > p->pass.builder->max_depth)
            return false;
        depth -= edge->kind == JT_EDGE_CLOSES;
    }
    return !is_last || (!edge && depth == 0);
}

static bool take_edges(jt_picker *p, const jt_edge *edge, size_t slot_words)
{
    for (; edge; edge = edge->next) {
        if (edge->kind == JT_EDGE_OPENS &&
            !push_frame(p, p->pending, edge->children, (jt_range){edge->offset, 0}))
            return false;
        jt_pick_frame *const f = &p->frames[p->pass.place.depth];
        f->source = edge->children;
        f->taken = 0;
        f->end = edge->offset;
        const bool closes = edge->kind == JT_EDGE_CLOSES;
        if (!take_children(p, slot_words, !closes && edge->next) || (closes && !pop_frame(p)))
            return false;
    }
    return true;
}

bool jt_prune_segment(jt_picker *p, const jt_text_range *range, const jt_edge *edges)
{
    jt_picker_set_text(p, range->text, range->begin, range->end);
    if (p->copy_from != SIZE_MAX)
        p->copy_from = range->begin;
    return edges_fit(p, edges, !range->cut_after) && take_edges(p, edges, 2) &&
           jt_picker_copy_up_to(p, range->end);
}

static bool prune_up_to(jt_picker *p, size_t cut)
{
    jt_builder *const kept = p->pass.builder;
    jt_pool *const pool = kept->arena.pool;
    jt_chunks aside = {0};
    const size_t slot_words = p->condensed ? 2 : kept->slot_words, begin = p->pass.place.offset;
    const jt_text_range range = {p->pass.text, begin, cut, p->pass.place.depth > 0,
                                 cut < p->pass.end};
    jt_pool_swap_in_use(pool, &aside);
    jt_builder b = {.arena.pool = pool, .scratch = kept->scratch};
    b.scratch.for_many = true;
    jt_builder_start(&b, slot_words, kept->max_depth, cut - begin);
    const jt_producer producer = {.kernel = p->kernel,
                                  .flags = p->pass.flags | (slot_words == 2 ? JT_KEEP_SPANS : 0),
                                  .builder = &b};
    jt_segment segment;
    bool taken = jt_produce(&producer, range, &segment);
    jt_pool_swap_in_use(pool, &aside);
    b.scratch.for_many = kept->scratch.for_many;
    kept->scratch = b.scratch;
    kept->out_of_memory |= b.out_of_memory;
    kept->engines |= b.engines;

    if (taken && !range.cut_before && !range.cut_after)
        taken = jt_prune_root(p, b.root, slot_words);
    else if (taken)
        taken = edges_fit(p, segment.edges, !range.cut_after) &&
                take_edges(p, segment.edges, slot_words);
    jt_pool_recycle_aside(pool, &aside);
    if (taken) {
        p->pass.place.offset = cut;
        p->pass.place.expect = JT_EXPECT_SEPARATOR;
        p->pending = NULL;
        p->may_close = false;
        p->key_hash = 0;
    }
    return taken;
}

bool jt_prune_stretch(jt_picker *p)
{
    const uint8_t *const text = p->pass.text;
    const size_t begin = p->pass.place.offset, end = p->pass.end;
    /* A byte of text may take twenty of tape. */
    const size_t stretch = jt_min(PRUNED_STRETCH, jt_heap_room(jt_picker_heap(p)) / 64 + 1);
    size_t from = begin + stretch;
    if (from + SLACK_FOR_CUT > end) {
        if (!p->goes_on)
            return begin < end && prune_up_to(p, end);
        if (end - begin <= SLACK_FOR_CUT)
            return false;
        from = end - SLACK_FOR_CUT;
    }
    const size_t near = from + SLACK_FOR_CUT;
    const size_t guess = p->counts_quotes
                             ? near
                             : jt_find_cut(text, from, near, jt_guess_in_string(text, from, end));
    if (guess < near && prune_up_to(p, guess))
        return true;
    const size_t cut = jt_find_cut(text, from, end, jt_quotes_are_odd(text, begin, from));
    p->counts_quotes |= guess < near && cut != guess;
    return !p->pass.builder->out_of_memory && (cut != guess || guess == near) &&
           (cut < end || !p->goes_on) && prune_up_to(p, cut);
}
