/*
 * Picking from a large file on threads, in bounded memory. Each worker reads a block, guesses a cut
 * near either end, and parses what lies between. The pipeline's ordered step then gives the picker
 * one segment after another. Where a guess was wrong, that step parses the block again itself.
 */
#include "base/unicode.h"
#include "document/room.h"
#include "engine/segment.h"
#include "os/pipeline.h"
#include "parse/selected.h"

#ifdef JT_TINY
enum { PICKED_BLOCK = 96, PICKED_SLACK = 32 };
#else
enum { PICKED_BLOCK = 256 << 10, PICKED_SLACK = 4096 };
#endif

/* More threads would only wait for the reads. A longer value than this is left to one thread. */
enum { MOST_PICKING_THREADS = 16, MOST_BLOCKS_OF_A_VALUE = 64 };

typedef struct block_parser {
    jt_heap heap;
    jt_buffer text;
    jt_doc *doc;
    size_t offset; /* of `range.text`, in the file's text */
    jt_text_range range;
    jt_segment segment;
    bool is_parsed;
} block_parser;

typedef struct file_picking {
    jt_picker *picker;
    const jt_source *source;
    jt_settings settings; /* for the parsers' documents */
    size_t blocks;        /* the last takes the rest of the file too */
    size_t done;          /* the offset of the picker's place, which is a cut */
    bool holds_much;
    block_parser in_order, workers[MOST_PICKING_THREADS];
    block_parser *ring[MOST_PICKING_THREADS];
    jt_pipeline pipeline;
} file_picking;

/* Reads `len` bytes from b->offset, or the rest. False if the file fails, or has another size. */
static bool read_picked_block(const file_picking *f, block_parser *b, size_t len)
{
    const size_t left = f->source->file.left - b->offset, expected = jt_min(len, left);
    /* At the file's end it asks for one more byte, to find out whether the file has grown. */
    const jt_str text = jt_file_read_block(f->source->fd, f->source->file.position + b->offset,
                                           expected + (len >= left), &b->text, &b->heap);
    b->range = (jt_text_range){(const uint8_t *)text.ptr, 0, expected, b->offset > 0, len < left};
    return text.ptr && text.len == expected;
}

static bool parse_picked_block(const file_picking *f, block_parser *b)
{
    if (!b->doc && !(b->doc = jt_doc_create(&f->settings, PICKED_BLOCK, NULL)))
        return false;
    if (!b->range.cut_before)
        b->range.begin = jt_bom_length(b->range.text, b->range.end);
    const jt_producer producer =
        jt_doc_start_producer(b->doc, (jt_str){(const char *)b->range.text, b->range.end});
    return (b->range.cut_before || b->range.cut_after) &&
           jt_produce(&producer, b->range, &b->segment);
}

/* False if there is none within the slack. */
static bool guess_cut(const uint8_t *text, size_t from, size_t *cut)
{
    const size_t to = from + PICKED_SLACK;
    return (*cut = jt_find_cut(text, from, to, jt_guess_in_string(text, from, to))) < to;
}

static void parse_between_guesses(void *context, size_t worker, size_t number)
{
    file_picking *const f = context;
    block_parser *const b = f->ring[number % f->pipeline.ring_size] = &f->workers[worker];
    jt_text_range *const r = &b->range;
    b->offset = number * PICKED_BLOCK;
    b->is_parsed =
        read_picked_block(f, b, number + 1 < f->blocks ? PICKED_BLOCK + PICKED_SLACK : SIZE_MAX) &&
        (!r->cut_before || guess_cut(r->text, 0, &r->begin)) &&
        (!r->cut_after || guess_cut(r->text, PICKED_BLOCK, &r->end)) && parse_picked_block(f, b);
}

/* From the picker's place to the first cut after `len` more bytes, found by counting quotes. */
static bool parse_from_place(file_picking *f, size_t len)
{
    block_parser *const b = &f->in_order;
    jt_text_range *const r = &b->range;
    b->offset = f->done;
    for (size_t slack = PICKED_SLACK; slack <= (size_t)MOST_BLOCKS_OF_A_VALUE * PICKED_BLOCK;
         slack *= 4) {
        const size_t value_at_least = slack / 4; /* the slack that has just failed */
        f->holds_much = value_at_least >= PICKED_BLOCK &&
                        jt_picking_holds_much(value_at_least, f->done, f->source->file.left);
        if (f->holds_much || !read_picked_block(f, b, len + slack))
            return false;
        const size_t read = r->end;
        if (r->cut_after)
            r->end = jt_find_cut(r->text, len, read, jt_quotes_are_odd(r->text, 0, len));
        if (!r->cut_after || r->end < read)
            return parse_picked_block(f, b);
    }
    return false;
}

static bool pick_from_block(void *context, size_t number)
{
    file_picking *const f = context;
    const size_t end = number + 1 < f->blocks ? (number + 1) * PICKED_BLOCK : f->source->file.left;
    if (f->done >= end)
        return true;
    const block_parser *b = f->ring[number % f->pipeline.ring_size];
    if (!b->is_parsed || (number > 0 && b->offset + b->range.begin != f->done)) {
        if (!parse_from_place(f, end - f->done))
            return false;
        b = &f->in_order;
    }
    f->done = b->offset + b->range.end;
    if (!jt_prune_segment(f->picker, &b->range, b->segment.edges))
        return false;
    f->holds_much = jt_picking_holds_much(f->picker->condensed->len, f->done, f->source->file.left);
    return !f->holds_much;
}

static void release_block_parser(block_parser *b)
{
    jt_doc_free(b->doc);
    jt_buffer_release(&b->text, &b->heap);
}

jt_picking_outcome jt_pick_on_threads(jt_picker *p, const jt_doc *doc, const jt_source *source,
                                      size_t threads)
{
    static const jt_pipeline_steps steps = {.prepare = parse_between_guesses,
                                            .cut = pick_from_block};
    jt_heap *const heap = jt_picker_heap(p);
    file_picking *const f = jt_heap_allocate(heap, sizeof *f);
    if (!f)
        return JT_PICKING_FAILED;
    *f = (file_picking){p, source, doc->settings, source->file.left / PICKED_BLOCK,
                        .in_order.heap = jt_doc_heap_beside(doc)};
    f->settings.select = NULL;
    f->settings.flags |= JT_KEEP_SPANS;
    threads = jt_min(threads, MOST_PICKING_THREADS);
    for (size_t i = 0; i < threads; i++)
        f->workers[i] = f->in_order;

    jt_pipeline_start(&f->pipeline, &steps, f, threads, MOST_PICKING_THREADS);
    jt_pipeline_queue(&f->pipeline, f->blocks);
    const bool picked = jt_pipeline_await(&f->pipeline, f->blocks) && f->done == source->file.left;
    jt_pipeline_end(&f->pipeline);
    const jt_picking_outcome outcome = picked          ? JT_PICKED_ALL
                                       : f->holds_much ? JT_PICKING_HOLDS_MUCH
                                                       : JT_PICKING_FAILED;

    for (block_parser *b = f->workers; b < f->workers + threads; b++) {
        p->pass.builder->engines |= b->doc ? b->doc->builder.engines : 0;
        release_block_parser(b);
    }
    release_block_parser(&f->in_order);
    jt_heap_release(heap, f, sizeof *f);
    return outcome;
}
