/*
 * Parsing records ahead of jt_stream_next, on threads.
 *
 * The caller's thread cuts the input into batches of records, which a pipeline parses. It never
 * waits for input: when no batch is ahead, the stream goes on by itself.
 */
#include "os/pipeline.h"
#include "os/thread.h"
#include "stream/stream.h"
#include "tape/word.h"

/* One thread cuts and delivers every record, so it could not keep more than these busy. */
enum { MOST_THREADS = 16, MOST_BATCHES = 24 };

/*
 * A batch is full at BATCH_RECORDS or BATCH_BYTES, and keeps up to BATCH_MEMORY for reuse. The ring
 * is full at RING_BYTES. So only a record or two of any greater size is in memory at once.
 * docs/streams.md adds these up to a bound on the stream's memory.
 */
#ifdef JT_TINY
enum { BATCH_RECORDS = 3, BATCH_BYTES = 200, BATCH_MEMORY = 12 << 10, RING_BYTES = 2000 };
#else
enum { BATCH_RECORDS = 512, BATCH_BYTES = 128 << 10, BATCH_MEMORY = 1 << 20, RING_BYTES = 8 << 20 };
#endif
enum { KEPT_CARRY = BATCH_MEMORY / 4 };

typedef struct batch {
    size_t count;
    size_t bytes;        /* of text, or of the carry that holds it */
    size_t used_entries; /* the highest `count` so far: later entries have no document */
    size_t memory;       /* that its entries' documents held after the parse */

    /* Text that the stream is done with, but these records are not. */
    jt_buffer carry;
    jt_buffer chunk;
    bool holds_chunk;

    jt_entry entries[BATCH_RECORDS];
    jt_group group;
} batch;

typedef struct jt_ahead {
    jt_stream *stream;

    /* Only the calling thread uses these. */
    size_t oldest;        /* the number of the first batch that is not retired */
    jt_entry *next, *end; /* of the oldest, once it is being delivered */
    size_t bytes;         /* the sum over the batches in the ring */

    jt_pipeline pipeline;
    batch ring[];
} jt_ahead;

static batch *batch_at(jt_ahead *a, size_t number)
{
    return &a->ring[number % a->pipeline.ring_size];
}

/* ---- Any thread ------------------------------------------------------------------------------ */

static size_t memory_of(const jt_entry *entry)
{
    return entry->doc ? jt_doc_held(entry->doc) : 0;
}

static size_t memory_of_batch(const batch *b)
{
    size_t memory = 0;
    for (size_t i = 0; i < b->used_entries; i++)
        memory += memory_of(&b->entries[i]);
    return memory;
}

/*
 * The memory that a batch's documents may hold. Under max_memory the batches share that much, and
 * a parse fails rather than pass it. Otherwise a parse may pass it, but no further one is begun.
 */
static size_t memory_for_batch(const jt_ahead *a)
{
    const size_t limit = a->stream->settings.max_memory;
    return limit ? BATCH_MEMORY + limit / a->pipeline.ring_size : 8 * (size_t)BATCH_MEMORY;
}

/* The records for which there is no room are left to the caller, who parses one at a time. */
static void parse_batch(void *context, size_t worker, size_t number)
{
    (void)worker;
    jt_ahead *const a = context;
    batch *const b = batch_at(a, number);
    jt_settings settings = a->stream->settings;
    /* A batch that fills the ring has the threads to itself. */
    if (b->bytes < RING_BYTES)
        settings.threads = 1;
    b->group.keeps_values = true;
    jt_group_end_values(&b->group);
    b->used_entries = jt_max(b->used_entries, b->count);
    const size_t limit = a->stream->settings.max_memory, most = memory_for_batch(a);
    size_t memory = memory_of_batch(b);
    for (jt_entry *entry = b->entries; entry < b->entries + b->count; entry++) {
        entry->state = JT_ENTRY_UNPARSED;
        if (jt_unlikely(memory >= most))
            continue;
        memory -= memory_of(entry);
        settings.max_memory = jt_min(limit, most - memory);
        jt_entry_parse(entry, &b->group, &settings);
        memory += memory_of(entry);
        if (jt_unlikely(limit) && entry->doc)
            jt_entry_set_limits(entry, &a->stream->settings); /* for the caller's edits */
        if (jt_unlikely(settings.max_memory < limit && entry->state == JT_ENTRY_FAULT &&
                        entry->err.status == JT_ERR_MEMORY_LIMIT))
            entry->state = JT_ENTRY_UNPARSED;
    }
    b->memory = memory;
}

/*
 * In the child of a fork, for a batch that a thread of the parent was parsing. Its documents may be
 * in any state, so they are never touched again, not even to free them.
 */
static void abandon_batch(void *context, size_t number)
{
    batch *const b = batch_at(context, number);
    for (jt_entry *entry = b->entries; entry < b->entries + BATCH_RECORDS; entry++)
        *entry = (jt_entry){.frame = entry->frame, .state = JT_ENTRY_UNPARSED};
    b->group.doc = NULL;
    b->memory = 0;
}

/* ---- The caller's thread --------------------------------------------------------------------- */

/* Fills the batch with frames. JT_OK if it is full, else what jt_stream_cut returned. */
static jt_status cut_batch(const jt_ahead *a, batch *b)
{
    /* Under max_memory each record has a document of its own, and fewer fit BATCH_MEMORY. */
    const size_t share = a->stream->settings.max_memory ? 3 : 1;
    jt_splitter *const splitter = &a->stream->splitter;
    b->count = b->bytes = 0;
    b->holds_chunk = false;
    while (b->count < BATCH_RECORDS / share && b->bytes < BATCH_BYTES / share) {
        jt_frame *const frame = &b->entries[b->count].frame;
        const jt_status status = jt_stream_cut(a->stream, frame);
        if (status != JT_OK)
            return status;
        /* At most once, since a batch ends with its chunk. */
        if (splitter->carry_given)
            jt_buffer_take(&b->carry, &splitter->carry);
        const bool large_carry = splitter->carry_given && b->carry.capacity > KEPT_CARRY;
        b->bytes += large_carry ? b->carry.capacity : frame->text.len;
        b->count++;
    }
    return JT_OK;
}

/* The last batch with records in the chunk takes it over, so that the next read leaves it alone. */
static bool read_next_chunk(jt_ahead *a)
{
    jt_stream *const s = a->stream;
    if (s->source.fd < 0 || s->source.failure.status != JT_OK)
        return false;
    if (a->pipeline.queued > a->oldest) {
        batch *const newest = batch_at(a, a->pipeline.queued - 1);
        if (!newest->holds_chunk)
            jt_buffer_take(&newest->chunk, &s->chunk);
        newest->holds_chunk = true;
    }
    return jt_stream_feed(s, false);
}

static void fill_ring(jt_ahead *a)
{
    jt_pipeline *const p = &a->pipeline;
    const jt_splitter *const splitter = &a->stream->splitter;
    /* A line that never ends must not hold up the records before it. */
    const size_t read_limit = splitter->offset + RING_BYTES;
    while (p->queued - a->oldest < p->ring_size && a->bytes < RING_BYTES &&
           splitter->offset < read_limit) {
        batch *const b = batch_at(a, p->queued);
        const jt_status status = cut_batch(a, b);
        if (b->count > 0) {
            a->bytes += b->bytes;
            jt_pipeline_queue(p, 1);
        }
        if (status == JT_END || (status == JT_NEED_INPUT && !read_next_chunk(a)))
            return;
    }
}

/* Frees each document that holds more than its share of `memory`. */
static void free_large_documents(batch *b, size_t memory)
{
    for (jt_entry *entry = b->entries; entry < b->entries + b->used_entries; entry++) {
        if (memory_of(entry) > memory / BATCH_RECORDS) {
            jt_doc_free(entry->doc);
            entry->doc = NULL;
        }
    }
}

static void retire_oldest(jt_ahead *a)
{
    batch *const b = batch_at(a, a->oldest++);
    a->bytes -= b->bytes;
    a->next = a->end = NULL;
    if (b->memory > BATCH_MEMORY)
        free_large_documents(b, BATCH_MEMORY);
    if (b->carry.capacity > KEPT_CARRY)
        jt_buffer_release(&b->carry, &a->stream->heap);
}

/* Frees the caller's edits of a record now. Otherwise they would stay until its place is reused. */
static void drop_edits(jt_entry *entry)
{
    if (jt_unlikely(!entry->group && entry->doc && entry->doc->edits)) {
        jt_doc_reset(entry->doc);
        jt_doc_trim(entry->doc);
    }
}

/* What a worker wrote lies in its core's cache, which may be as far away as memory. */
JT_ALWAYS_INLINE void prefetch_entries(const jt_ahead *a)
{
    enum { RECORDS = 6 };
    if (a->end - a->next <= 2 * RECORDS)
        return;
    __builtin_prefetch(&a->next[2 * RECORDS].frame);
    __builtin_prefetch(&a->next[2 * RECORDS].root);
    const jt_entry *const entry = a->next + RECORDS;
    __builtin_prefetch(entry->frame.text.ptr);
    const uint64_t root = entry->root[0];
    if (!jt_tape_is_container(root) || !jt_is_short_container(root))
        return;
    const char *const children = jt_tape_body(root);
    for (size_t at = 0; at < 256; at += 64)
        __builtin_prefetch(children + at);
}

JT_NOINLINE static jt_entry *begin_next_batch(jt_ahead *a)
{
    if (a->next)
        retire_oldest(a);
    /* Nothing here waits for input, and a batch that was cut must be queued. */
    const int cancel_state = jt_cancel_put_off();
    fill_ring(a);
    jt_cancel_restore(cancel_state);
    if (a->pipeline.queued == a->oldest)
        return NULL;
    jt_pipeline_await(&a->pipeline, a->oldest + 1);
    batch *const b = batch_at(a, a->oldest);
    a->next = b->entries + 1;
    a->end = b->entries + b->count;
    return b->entries;
}

static size_t ahead_size(size_t ring_size)
{
    return sizeof(jt_ahead) + ring_size * sizeof(batch);
}

/* Without memory for the threads' work, the stream goes on alone. */
JT_COLD static bool start_ahead(jt_stream *s)
{
    static const jt_pipeline_steps steps = {.work = parse_batch, .abandon = abandon_batch};
    const size_t threads = jt_min(jt_thread_count(s->settings.threads), MOST_THREADS);
    const size_t ring_size = jt_min(3 * threads, MOST_BATCHES);
    s->ahead = jt_heap_allocate(&s->heap, ahead_size(ring_size));
    if (!s->ahead) {
        s->ahead_from = SIZE_MAX;
        return false;
    }
    memset(s->ahead, 0, ahead_size(ring_size));
    s->ahead->stream = s;
    jt_pipeline_start(&s->ahead->pipeline, &steps, s->ahead, threads, ring_size);
    return true;
}

jt_entry *jt_ahead_next(jt_stream *s)
{
    if (jt_unlikely(!s->ahead) && !start_ahead(s))
        return NULL;
    jt_ahead *const a = s->ahead;
    if (a->next) {
        drop_edits(a->next - 1);
        prefetch_entries(a);
    }
    return a->next != a->end ? a->next++ : begin_next_batch(a);
}

void jt_ahead_end(jt_stream *s)
{
    jt_ahead *const a = s->ahead;
    s->ahead = NULL;
    s->ahead_from = SIZE_MAX;
    if (!a)
        return;
    jt_pipeline_end(&a->pipeline);
    for (batch *b = a->ring; b < a->ring + a->pipeline.ring_size; b++) {
        free_large_documents(b, 0);
        jt_buffer_release(&b->carry, &s->heap);
        jt_doc_free(b->group.doc);
        jt_buffer_release(&b->chunk, &s->heap);
    }
    jt_heap_release(&s->heap, a, ahead_size(a->pipeline.ring_size));
}
