/* Sending ranges to the plugin, and making segments of the tapes and indexes that come back. */
#include "device/offload.h"
#include "os/platform.h"
#include "tape/builder.h"

/* Transfers are fastest to an address like this. The jt_block of the sweep lies just before it. */
#define TAPE_ALIGNMENT ((size_t)256)
#define LARGEST_SLAB ((size_t)64 << 20)

/* A range with more hard scalars than one for so many bytes is quicker parsed by the CPU. */
#define BYTES_PER_HARD_SCALAR 128
#define HARD_SCALARS_ALWAYS_TAKEN 32

bool jt_device_producer_open(jt_device_producer *p, const jt_plugin *plugin,
                             const jt_producer *producer, jt_text_range whole)
{
    *p = (jt_device_producer){.plugin = plugin,
                              .job = plugin->requests->begin(whole.text, whole.end),
                              .producer = producer,
                              .text = whole.text,
                              .range_limit = plugin->requests->range_limit(),
                              .request_limit = plugin->requests->request_limit()};
    return p->job;
}

void jt_device_producer_close(jt_device_producer *p)
{
    p->plugin->requests->end(p->job);
    p->job = NULL;
}

bool jt_device_producer_send(jt_device_producer *p, jt_text_range range, void *tag)
{
    const bool wants_tape = jt_device_producer_writes_tape(p);
    const jt_request request = {.begin = range.begin,
                                .end = range.end,
                                .cut_before = range.cut_before,
                                .cut_after = range.cut_after,
                                .index_bytes =
                                    wants_tape ? 0 : jt_indexed_bytes(range.end - range.begin),
                                .tag = tag};
    if (!wants_tape && request.index_bytes == 0)
        return false;
    p->plugin->requests->send(p->job, &request);
    p->requests_out++;
    return true;
}

/* ---- A place for the tape -------------------------------------------------------------------- */

/* In the child of a fork there is nothing to do: the plugin's threads and pins stay behind. */
static bool unpin_slab(const jt_tape_slab *slab)
{
    const jt_plugin *const plugin = slab->pinned_by;
    return plugin->is_inherited() || plugin->requests->unpin_region(slab->pin);
}

/*
 * Pinning and unpinning cost more than one copy does, so a slab is pinned when it is used again. A
 * caller's allocator may take its memory away without a word, so that is never pinned.
 */
static bool take_slab(jt_device_producer *p, size_t needed)
{
    jt_pool *const pool = p->producer->builder->arena.pool;
    const size_t wanted = jt_min(jt_max(2 * needed, p->placed / 2), LARGEST_SLAB);
    jt_tape_slab *const slab = jt_pool_take_slab(pool, needed, wanted);
    if (!slab)
        return false;
    if (slab->reused && !pool->heap.allocator.allocate) {
        slab->pin = p->plugin->requests->pin_region(slab->pin, slab->bytes, slab->size);
        slab->pinned_by = p->plugin;
        slab->unpin = unpin_slab;
    }
    p->slab = slab;
    p->slab_used = 0;
    return true;
}

/* Leaves request->tape NULL, which declines the range, if it is not worth having or has no room. */
static void choose_place(jt_device_producer *p, jt_request *request)
{
    const jt_tape_outline *const outline = &request->outline;
    const size_t hard_limit =
        HARD_SCALARS_ALWAYS_TAKEN + (request->end - request->begin) / BYTES_PER_HARD_SCALAR;
    if (outline->depth > p->producer->builder->max_depth || outline->hard_scalars > hard_limit)
        return;
    const size_t size =
        TAPE_ALIGNMENT + jt_round_up(outline->words * sizeof(uint64_t), TAPE_ALIGNMENT);
    if ((!p->slab || size > p->slab->size - p->slab_used) && !take_slab(p, size))
        return;
    request->tape = (uint64_t *)(void *)(p->slab->bytes + p->slab_used + TAPE_ALIGNMENT);
    request->region = p->slab->pin;
    p->slab_used += size;
    p->placed += size;
}

/* ---- From a tape to a segment ---------------------------------------------------------------- */

/* The CPU parses the scalar as a text of its own. JT_NO_WORD if it is not valid. */
static uint64_t hard_scalar_word(const jt_device_producer *p, size_t begin, size_t range_end)
{
    size_t end = begin;
    while (end < range_end && p->text[end] > ' ' && !strchr(",]}", p->text[end]))
        end++;
    jt_producer producer = *p->producer;
    producer.copy = NULL;
    jt_builder *const b = producer.builder;
    const uint8_t engines = b->engines;
    jt_segment segment;
    const jt_text_range scalar = {.text = p->text, .begin = begin, .end = end};
    const uint64_t word = jt_produce(&producer, scalar, &segment) ? b->root[0] : JT_NO_WORD;
    b->root[0] = JT_TAPE_NULL;
    b->engines = engines;
    return word;
}

/* The links come from the device, so each is checked. */
static bool parse_hard_scalars(const jt_device_producer *p, const jt_request *request)
{
    uint32_t link = request->outline.last_hard;
    for (size_t left = request->outline.hard_scalars; left > 0; left--) {
        if (link == 0 || link > request->outline.slots)
            return false;
        uint64_t *const slot = &request->tape[link - 1];
        const size_t offset = (size_t)((*slot ^ JT_HARD_SCALAR) >> 32);
        link = (uint32_t)*slot;
        if (offset >= request->end - request->begin)
            return false;
        *slot = hard_scalar_word(p, request->begin + offset, request->end);
        if (*slot == JT_NO_WORD)
            return false;
    }
    return link == 0;
}

static bool make_edges(jt_builder *b, const jt_request *request, jt_edge **link)
{
    for (size_t i = 0; i < request->outline.edge_count; i++) {
        const jt_outline_edge *const e = &request->outline.edges[i];
        const size_t count = (e->end - e->first) >> e->is_object;
        const jt_piece children = {NULL, {count, request->tape + e->first}};
        jt_edge *const edge = jt_builder_record(b, sizeof *edge);
        if (!edge)
            return false;
        *edge = (jt_edge){.kind = e->kind,
                          .children = jt_builder_join(
                              b, e->is_object ? JT_TAPE_OBJECT : JT_TAPE_ARRAY, &children),
                          .nesting = e->nesting,
                          .slot = e->slot == JT_NO_SLOT ? NULL : request->tape + e->slot};
        *link = edge;
        link = &edge->next;
    }
    return !b->out_of_memory;
}

/* Makes the tape the builder's, as if that had written it. */
static bool adopt_tape(jt_builder *b, const jt_request *request)
{
    const jt_tape_outline *const outline = &request->outline;
    jt_block *const block = (jt_block *)(void *)request->tape - 1;
    block->end = request->tape + outline->slots;
    if (!jt_sweep_adopt(b, block))
        return false;
    b->record_bytes += (outline->words - outline->slots) * sizeof(uint64_t);
    b->engines |= JT_DEVICE_ENGINE_BIT;
    if (outline->last_far) {
        ((jt_far_string *)(void *)(request->tape + outline->first_far))->previous = b->far_strings;
        b->far_strings = (jt_far_string *)(void *)(request->tape + outline->last_far);
    }
    if (!request->cut_before && !request->cut_after)
        b->root[0] = request->tape[0];
    return true;
}

/* Whatever stage 2 refuses, the CPU parses again with an index of its own. */
static jt_segment run_stage_2(const jt_device_producer *p, const jt_request *request)
{
    jt_producer producer = *p->producer;
    producer.index = &request->index;
    const jt_text_range range = {p->text, request->begin, request->end, request->cut_before,
                                 request->cut_after};
    jt_segment segment;
    return jt_produce(&producer, range, &segment) ? segment
                                                  : (jt_segment){.state = JT_SEGMENT_NONE};
}

static jt_segment finish_request(jt_device_producer *p, const jt_request *request)
{
    const jt_producer *const producer = p->producer;
    const size_t len = request->end - request->begin;
    p->requests_out--;
    p->lost |= request->result == JT_RESULT_LOST;
    if (request->result != JT_RESULT_LOST && len <= p->range_limit)
        p->bytes += len;
    if (request->result == JT_RESULT_INDEXED)
        return run_stage_2(p, request);

    jt_segment segment = {JT_SEGMENT_PARSED, NULL, {request->end, 0, JT_EXPECT_SEPARATOR}};
    if (request->result != JT_RESULT_WRITTEN || !parse_hard_scalars(p, request) ||
        !make_edges(producer->builder, request, &segment.edges) ||
        !adopt_tape(producer->builder, request))
        return (jt_segment){.state = JT_SEGMENT_NONE};
    p->tape_bytes += len;
    return segment;
}

void *jt_device_producer_collect(jt_device_producer *p, bool wait, jt_segment *segment)
{
    for (;;) {
        const uint64_t began = jt_clock_ns();
        jt_request *const request = p->plugin->requests->next(p->job, wait);
        p->wait_ns += jt_clock_ns() - began;
        if (!request)
            return NULL;
        if (request->result == JT_RESULT_OUTLINED) {
            choose_place(p, request);
            p->plugin->requests->resume(request);
            continue;
        }
        void *const tag = request->tag;
        *segment = finish_request(p, request);
        if (request->result == JT_RESULT_INDEXED)
            p->plugin->requests->resume(request);
        return tag;
    }
}
