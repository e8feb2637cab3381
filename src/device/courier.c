#include "device/courier.h"

#include "os/clock.h"
#include "tape/sweep.h"

/* Transfers are fastest to an address like this. The jt_block of the sweep lies just before it. */
#define TAPE_ALIGNMENT ((size_t)256)
#define LARGEST_SLAB ((size_t)64 << 20)

/* A range with more hard scalars than one for so many bytes is quicker parsed by the CPU. */
#define BYTES_PER_HARD_SCALAR 128
#define HARD_SCALARS_ALWAYS_TAKEN 32

bool jt_courier_open(jt_courier *c, const jt_plugin *plugin, const jt_producer *producer,
                     jt_text_range whole, bool pin_text)
{
    *c = (jt_courier){.plugin = plugin,
                      .job = plugin->tape->begin(whole.text, whole.end, pin_text),
                      .producer = producer,
                      .text = whole.text,
                      .range_limit = plugin->tape->range_limit(),
                      .errand_limit = plugin->tape->errand_limit()};
    return c->job;
}

void jt_courier_close(jt_courier *c)
{
    c->plugin->tape->end(c->job);
    c->job = NULL;
}

void jt_courier_send(jt_courier *c, jt_text_range range, void *tag)
{
    c->plugin->tape->send(c->job, range.begin, range.end, range.cut_before, range.cut_after, tag);
    c->errands_out++;
}

/* ---- A place for the tape -------------------------------------------------------------------- */

/* In the child of a fork there is nothing to do: the plugin's threads and pins stay behind. */
static void unpin_slab(const jt_tape_slab *slab)
{
    const jt_plugin *const plugin = slab->pinned_by;
    if (!plugin->is_inherited())
        plugin->tape->let_go(slab->pin);
}

/*
 * Pinning and unpinning cost more than one copy does, so a slab is pinned when it is used again. A
 * caller's allocator may take its memory away without a word, so that is never pinned.
 */
static bool take_slab(jt_courier *c, size_t needed)
{
    jt_pool *const pool = c->producer->builder->arena.pool;
    const size_t wanted = jt_min(jt_max(2 * needed, c->placed / 2), LARGEST_SLAB);
    jt_tape_slab *const slab = jt_pool_take_slab(pool, needed, wanted);
    if (!slab)
        return false;
    if (slab->reused && !pool->heap.allocator.allocate) {
        slab->pin = c->plugin->tape->hold(slab->pin, slab->bytes, slab->size);
        slab->pinned_by = c->plugin;
        slab->unpin = unpin_slab;
    }
    c->slab = slab;
    c->slab_used = 0;
    return true;
}

/* Leaves errand->tape NULL, which declines the range, if it is not worth having or has no room. */
static void choose_place(jt_courier *c, jt_errand *errand)
{
    const jt_tape_outline *const outline = &errand->outline;
    const size_t hard_limit =
        HARD_SCALARS_ALWAYS_TAKEN + (errand->end - errand->begin) / BYTES_PER_HARD_SCALAR;
    if (outline->depth > c->producer->builder->max_depth || outline->hard_scalars > hard_limit)
        return;
    const size_t size =
        TAPE_ALIGNMENT + jt_round_up(outline->words * sizeof(uint64_t), TAPE_ALIGNMENT);
    if ((!c->slab || size > c->slab->size - c->slab_used) && !take_slab(c, size))
        return;
    errand->tape = (uint64_t *)(void *)(c->slab->bytes + c->slab_used + TAPE_ALIGNMENT);
    errand->hold = c->slab->pin;
    c->slab_used += size;
    c->placed += size;
}

/* ---- From a tape to a segment ---------------------------------------------------------------- */

/* The CPU parses the scalar as a text of its own. JT_NO_WORD if it is none. */
static uint64_t hard_scalar_word(const jt_courier *c, size_t begin, size_t range_end)
{
    size_t end = begin;
    while (end < range_end && c->text[end] > ' ' && !strchr(",]}", c->text[end]))
        end++;
    jt_producer producer = *c->producer;
    producer.copy = NULL;
    jt_builder *const b = producer.builder;
    const uint8_t engines = b->engines;
    jt_segment segment;
    const jt_text_range scalar = {.text = c->text, .begin = begin, .end = end};
    const uint64_t word = jt_produce(&producer, scalar, &segment) ? b->root[0] : JT_NO_WORD;
    b->root[0] = JT_TAPE_NULL;
    b->engines = engines;
    return word;
}

/* The links come from the device, so each is checked. */
static bool settle_hard_scalars(const jt_courier *c, const jt_errand *errand)
{
    uint32_t link = errand->outline.last_hard;
    for (size_t left = errand->outline.hard_scalars; left > 0; left--) {
        if (link == 0 || link > errand->outline.slots)
            return false;
        uint64_t *const slot = &errand->tape[link - 1];
        const size_t offset = (*slot ^ JT_HARD_SCALAR) >> 32;
        link = (uint32_t)*slot;
        if (offset >= errand->end - errand->begin)
            return false;
        *slot = hard_scalar_word(c, errand->begin + offset, errand->end);
        if (*slot == JT_NO_WORD)
            return false;
    }
    return link == 0;
}

static bool make_edges(jt_builder *b, const jt_errand *errand, jt_edge **link)
{
    for (size_t i = 0; i < errand->outline.edge_count; i++) {
        const jt_outline_edge *const e = &errand->outline.edges[i];
        const size_t count = (e->end - e->first) >> e->is_object;
        const jt_piece children = {NULL, {count, errand->tape + e->first}};
        jt_edge *const edge = jt_builder_record(b, sizeof *edge);
        if (!edge)
            return false;
        *edge = (jt_edge){.kind = e->kind,
                          .children = jt_builder_join(
                              b, e->is_object ? JT_TAPE_OBJECT : JT_TAPE_ARRAY, &children),
                          .nesting = e->nesting,
                          .slot = e->slot == JT_NO_SLOT ? NULL : errand->tape + e->slot};
        *link = edge;
        link = &edge->next;
    }
    return !b->out_of_memory;
}

/* Makes the tape the builder's, as if that had written it. */
static bool adopt_tape(jt_builder *b, const jt_errand *errand)
{
    const jt_tape_outline *const outline = &errand->outline;
    jt_block *const block = (jt_block *)(void *)errand->tape - 1;
    block->end = errand->tape + outline->slots;
    if (!jt_sweep_adopt(b, block))
        return false;
    b->record_bytes += (outline->words - outline->slots) * sizeof(uint64_t);
    b->engines |= JT_DEVICE_ENGINE_BIT;
    if (outline->last_far) {
        ((jt_far_string *)(void *)(errand->tape + outline->first_far))->previous = b->far_strings;
        b->far_strings = (jt_far_string *)(void *)(errand->tape + outline->last_far);
    }
    if (!errand->cut_before && !errand->cut_after)
        b->root[0] = errand->tape[0];
    return true;
}

static jt_segment finish_errand(jt_courier *c, const jt_errand *errand)
{
    const jt_producer *const producer = c->producer;
    const size_t len = errand->end - errand->begin;
    c->errands_out--;
    c->lost |= errand->news == JT_ERRAND_LOST;
    if (errand->news != JT_ERRAND_LOST && len <= c->range_limit)
        c->bytes += len;

    jt_segment segment = {JT_SEGMENT_PARSED, NULL, {errand->end, 0, JT_EXPECT_SEPARATOR}};
    if (errand->news != JT_ERRAND_WRITTEN || !settle_hard_scalars(c, errand) ||
        !make_edges(producer->builder, errand, &segment.edges) ||
        !adopt_tape(producer->builder, errand))
        return (jt_segment){.state = JT_SEGMENT_NONE};
    c->tape_bytes += len;
    return segment;
}

void *jt_courier_collect(jt_courier *c, bool wait, jt_segment *segment)
{
    for (;;) {
        const uint64_t began = jt_clock_ns();
        jt_errand *const errand = c->plugin->tape->next(c->job, wait);
        c->wait_ns += jt_clock_ns() - began;
        if (!errand)
            return NULL;
        if (errand->news != JT_ERRAND_OUTLINED) {
            *segment = finish_errand(c, errand);
            return errand->tag;
        }
        choose_place(c, errand);
        c->plugin->tape->place(errand);
    }
}
