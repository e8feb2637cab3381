/* The steps that a job's worker takes a block through: see block.h. */
#include "stream/block.h"

#define NO_RUN SIZE_MAX

/* A record this long spans so many blocks that the other workers have nothing to do meanwhile. */
enum { LONG_ENOUGH_FOR_THREADS = 16 * JT_CHUNK_BYTES };

static jt_location extent_by_scalar(jt_str text)
{
    return jt_location_after((jt_location){1, 1}, text);
}

#define EXTENT_ENTRY(name) jt_extent_##name,

void jt_block_scan(jt_stream_block *b, jt_str text)
{
    static jt_extent_fn *const extents[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(EXTENT_ENTRY)
                                                               extent_by_scalar};
    const jt_stream *const reader = b->reader;
    jt_extent_fn *const extent_of = extents[reader->settings.kernel->id];
    jt_record_run run = {0};
    if (reader->elements) {
        run = jt_elements_scan(&reader->splitter, text);
        run.extent = extent_of((jt_str){text.ptr + run.begin, run.end - run.begin});
    } else if (reader->splitter.framing == JT_FRAMING_LINES) {
        run.extent = extent_of(text);
        run.end = run.extent.line > 1 ? text.len : 0;
        while (run.end > 0 && text.ptr[run.end - 1] != '\n')
            run.end--;
    }
    b->text = text;
    b->run = run;
}

/* The reader goes on from where the splitter stands, and stops at `end`. */
static void hand_over_splitter(jt_stream *reader, const jt_splitter *from, size_t end)
{
    jt_splitter *const to = &reader->splitter;
    const jt_buffer carry = {to->carry.bytes, 0, to->carry.capacity};
    *to = *from;
    to->carry = carry;
    to->carry_given = false;
    to->heap = &reader->heap;
    to->range_end = end;
}

/*
 * If the stream's splitter stands at the run, hands that to the reader and moves past it. `start`
 * is the splitter as it was at the block's first byte.
 */
static bool pass_run(jt_stream_block *b, jt_stream *s, const jt_splitter *start)
{
    jt_splitter *const splitter = &s->splitter;
    const size_t at = splitter->offset - start->offset, end = start->offset + b->run.end;
    if (at >= b->run.end || start->offset < splitter->skip_from || end > splitter->range_end ||
        !(s->elements ? jt_elements_is_at_run(s->elements, splitter, b->run.begin - at)
                      : splitter->at_line_start))
        return false;
    hand_over_splitter(b->reader, splitter, end);
    if (s->elements) {
        jt_elements_pass_run(s->elements, splitter, &b->run, b->reader->elements);
    } else {
        splitter->place.line = start->place.line + b->run.extent.line - 1;
        jt_splitter_advance(splitter, b->run.end - at);
    }
    s->bytes_in_runs += b->run.end - at;
    return true;
}

/* The splitter's carry is reused in the next block, so a finished one changes hands. */
static void take_carry(jt_stream_block *b, jt_stream *s)
{
    const size_t growth = s->splitter.carry.capacity - b->carry.capacity;
    s->heap.held -= growth;
    b->reader->heap.held += growth;
    jt_buffer_take(&b->carry, &s->splitter.carry);
    /* Under a limit, a parse on threads could refuse a record that one thread takes. */
    if (b->carry.len >= LONG_ENOUGH_FOR_THREADS && !s->settings.max_memory)
        b->reader->settings.threads = s->settings.threads;
}

bool jt_block_cut(jt_stream_block *b, jt_stream *s)
{
    const jt_splitter start = s->splitter;
    s->splitter.rest = b->text;
    b->frame_count = b->next_frame = b->carry.len = 0;
    b->run_at = NO_RUN;
    jt_group_end_values(&b->reader->group);
    for (;; b->frame_count++) {
        if (b->run_at == NO_RUN && pass_run(b, s, &start))
            b->run_at = b->frame_count;
        if (b->frame_count == b->frame_capacity) {
            jt_frame *const frames =
                jt_grow(&b->reader->heap, b->frames, NULL, sizeof *frames, &b->frame_capacity);
            if (!frames)
                return false;
            b->frames = frames;
        }
        if (jt_stream_cut(s, &b->frames[b->frame_count]) != JT_OK)
            return true;
        if (s->splitter.carry_given)
            take_carry(b, s);
    }
}

bool jt_block_next(jt_stream_block *b, jt_record *record, jt_error *err)
{
    jt_stream *const reader = b->reader;
    while (!reader->failed) {
        if (jt_likely(b->next_frame == b->run_at)) {
            const jt_splitter *const in = &reader->splitter;
            const size_t at = in->offset + (reader->elements ? jt_pass_space(in->rest, 0) : 0);
            if (jt_likely(at < in->range_end &&
                          jt_stream_next(reader, record, err) < JT_NEED_INPUT))
                return true;
            b->run_at = NO_RUN;
        }
        if (b->next_frame == b->frame_count)
            break;
        if (jt_stream_give_frame(reader, &b->frames[b->next_frame++], record, err))
            return true;
    }
    return false;
}

void jt_block_trim(jt_stream_block *b)
{
    jt_stream *const reader = b->reader;
    reader->settings.threads = 1;
    if (b->carry.capacity > LONG_ENOUGH_FOR_THREADS) {
        jt_buffer_release(&b->carry, &reader->heap);
        jt_doc_free(reader->entry.doc);
        reader->entry.doc = NULL;
    }
}

void jt_block_release(jt_stream_block *b)
{
    if (!b->reader)
        return;
    jt_heap *const heap = &b->reader->heap;
    jt_release_array(heap, b->frames, NULL, sizeof *b->frames, b->frame_capacity);
    jt_buffer_release(&b->carry, heap);
    jt_buffer_release(&b->file_text, heap);
    jt_stream_free(b->reader);
}
