#include "stream/ahead.h"

#include "os/cancel.h"
#include "os/workers.h"
#include "tape/parts.h"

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
    size_t used_entries; /* the most that it has had */
    size_t memory;       /* that its entries' documents held after the parse */
    bool parsed;         /* under the lock */

    /* Text that the splitter and the descriptor are done with, but these records are not. */
    jt_buffer carry;
    jt_buffer chunk;
    bool holds_chunk;

    jt_entry entries[BATCH_RECORDS];
    jt_group group;
} batch;

struct jt_ahead {
    const jt_settings *settings;
    jt_splitter *splitter;
    jt_descriptor *descriptor;
    jt_thread workers[MOST_THREADS];
    size_t worker_count;
    unsigned forks; /* as counted when they started */

    /* The caller's alone. Batches are numbered from 0, and lie in the ring modulo its size. */
    size_t oldest;
    jt_entry *next, *end; /* of the oldest, once it is being delivered */
    size_t bytes;

    jt_mutex lock;
    jt_cond work_queued;
    jt_cond work_done;
    size_t queued;
    size_t taken;
    bool closing;

    size_t ring_size;
    batch ring[];
};

static batch *batch_at(jt_ahead *a, size_t number)
{
    return &a->ring[number % a->ring_size];
}

/* ---- Any thread ------------------------------------------------------------------------------ */

static size_t memory_of(const jt_entry *entry)
{
    return entry->doc ? entry->doc->pool.heap.held : 0;
}

static size_t memory_of_batch(const batch *b)
{
    size_t memory = 0;
    for (size_t i = 0; i < b->used_entries; i++)
        memory += memory_of(&b->entries[i]);
    return memory;
}

/*
 * What a batch's documents may hold. Under max_memory the whole ring gets that once, and no parse
 * may pass what is left. Without it, only the next parse is not begun.
 */
static size_t memory_for_batch(const jt_ahead *a)
{
    const size_t limit = a->settings->max_memory;
    return limit ? BATCH_MEMORY + limit / a->ring_size : 8 * (size_t)BATCH_MEMORY;
}

/* The records for which there is no room are left to the caller, who parses one at a time. */
static void parse_batch(const jt_ahead *a, batch *b)
{
    jt_settings settings = *a->settings;
    /* A batch that fills the ring has the threads to itself. */
    if (b->bytes < RING_BYTES)
        settings.threads = 1;
    b->group.keeps_values = true;
    jt_group_end_values(&b->group);
    b->used_entries = jt_max(b->used_entries, b->count);
    const size_t limit = a->settings->max_memory, most = memory_for_batch(a);
    size_t memory = memory_of_batch(b);
    for (jt_entry *entry = b->entries; entry < b->entries + b->count; entry++) {
        entry->status = JT_UNPARSED;
        if (jt_unlikely(memory >= most))
            continue;
        memory -= memory_of(entry);
        settings.max_memory = jt_min(limit, most - memory);
        jt_entry_parse(entry, &b->group, &settings);
        memory += memory_of(entry);
        if (jt_unlikely(limit) && entry->doc)
            jt_entry_set_limits(entry, a->settings); /* for the caller's edits */
        if (jt_unlikely(settings.max_memory < limit && entry->status == JT_ERR_MEMORY_LIMIT))
            entry->status = JT_UNPARSED;
    }
    b->memory = memory;
}

/* With the lock held. False if no batch is waiting. */
static bool parse_one_batch(jt_ahead *a)
{
    if (a->taken == a->queued)
        return false;
    batch *const b = batch_at(a, a->taken++);
    jt_mutex_unlock(&a->lock);
    parse_batch(a, b);
    jt_mutex_lock(&a->lock);
    b->parsed = true;
    jt_cond_signal(&a->work_done);
    return true;
}

static void *work_ahead(void *argument)
{
    jt_ahead *const a = argument;
    jt_mutex_lock(&a->lock);
    while (!a->closing)
        if (!parse_one_batch(a))
            jt_cond_wait(&a->work_queued, &a->lock);
    jt_mutex_unlock(&a->lock);
    return NULL;
}

/* ---- The caller's thread --------------------------------------------------------------------- */

/* Returns what the splitter said last. */
static jt_status cut_batch(const jt_ahead *a, batch *b)
{
    /* Under max_memory each record has a document of its own, and fewer fit BATCH_MEMORY. */
    const size_t share = a->settings->max_memory ? 3 : 1;
    jt_splitter *const splitter = a->splitter;
    b->count = b->bytes = 0;
    b->holds_chunk = false;
    while (b->count < BATCH_RECORDS / share && b->bytes < BATCH_BYTES / share) {
        jt_frame *const frame = &b->entries[b->count].frame;
        const jt_status status = jt_splitter_next(splitter, frame);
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

/* The chunk goes to the last batch that has records in it, so that the next read leaves it alone.
 */
static bool read_on(jt_ahead *a)
{
    if (a->descriptor->fd < 0)
        return false;
    if (a->queued > a->oldest) {
        batch *const newest = batch_at(a, a->queued - 1);
        if (!newest->holds_chunk)
            jt_buffer_take(&newest->chunk, &a->descriptor->chunk);
        newest->holds_chunk = true;
    }
    return jt_descriptor_feed(a->descriptor, a->splitter, false) == JT_OK;
}

static void fill_ring(jt_ahead *a)
{
    /* A line that never ends must not hold up the records before it. */
    const size_t far_enough = a->splitter->offset + RING_BYTES;
    while (a->queued - a->oldest < a->ring_size && a->bytes < RING_BYTES &&
           a->splitter->offset < far_enough) {
        batch *const b = batch_at(a, a->queued);
        const jt_status status = cut_batch(a, b);
        if (b->count > 0) {
            a->bytes += b->bytes;
            jt_mutex_lock(&a->lock);
            b->parsed = false;
            /* The caller takes a lone batch sooner than a worker can wake. */
            const bool shares = ++a->queued - a->oldest > 1;
            jt_mutex_unlock(&a->lock);
            if (shares)
                jt_cond_signal(&a->work_queued);
        }
        if (status == JT_END || (status == JT_NEED_INPUT && !read_on(a)))
            return;
    }
}

/* Frees whatever is larger than its share of `memory`. */
static void shed_memory(batch *b, size_t memory)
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
        shed_memory(b, BATCH_MEMORY);
    if (b->carry.capacity > KEPT_CARRY)
        jt_buffer_release(&b->carry, a->splitter->heap);
}

/* Or every entry of the ring would keep the memory of the caller's edits until its next turn. */
static void drop_edits(jt_entry *entry)
{
    if (jt_unlikely(!entry->group && entry->doc && entry->doc->edits)) {
        jt_doc_reset(entry->doc);
        jt_doc_trim(entry->doc);
    }
}

/* What a worker wrote lies in its core's cache, which may be as far away as memory. */
JT_ALWAYS_INLINE void fetch_ahead(const jt_ahead *a)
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

/*
 * The child of a fork has no workers, and goes on alone. A batch that one was parsing may be in any
 * state, so its documents are never touched again, not even to free them.
 */
static void notice_fork(jt_ahead *a)
{
    if (a->forks == jt_fork_count())
        return;
    a->forks = jt_fork_count();
    a->worker_count = 0;
    a->lock = (jt_mutex)JT_MUTEX_INIT;
    a->work_queued = a->work_done = (jt_cond)JT_COND_INIT;
    for (size_t number = a->oldest; number < a->taken; number++) {
        batch *const b = batch_at(a, number);
        if (b->parsed)
            continue;
        for (jt_entry *entry = b->entries; entry < b->entries + BATCH_RECORDS; entry++)
            *entry = (jt_entry){.frame = entry->frame, .status = JT_UNPARSED};
        b->group.doc = NULL;
        b->memory = 0;
        b->parsed = true;
    }
}

JT_NOINLINE static jt_entry *begin_next_batch(jt_ahead *a)
{
    notice_fork(a);
    if (a->next)
        retire_oldest(a);
    fill_ring(a);
    if (a->queued == a->oldest)
        return NULL;

    batch *const b = batch_at(a, a->oldest);
    jt_mutex_lock(&a->lock);
    while (!b->parsed)
        if (!parse_one_batch(a))
            jt_cond_wait(&a->work_done, &a->lock);
    jt_mutex_unlock(&a->lock);
    a->next = b->entries + 1;
    a->end = b->entries + b->count;
    return b->entries;
}

jt_entry *jt_ahead_next(jt_ahead *a)
{
    if (a->next) {
        drop_edits(a->next - 1);
        fetch_ahead(a);
    }
    if (a->next != a->end)
        return a->next++;
    /* Nothing here waits for input, and a batch that was taken must be finished. */
    const int cancel_state = jt_cancel_put_off();
    jt_entry *const first = begin_next_batch(a);
    jt_cancel_restore(cancel_state);
    return first;
}

static size_t size_with(size_t ring_size)
{
    return sizeof(jt_ahead) + ring_size * sizeof(batch);
}

jt_ahead *jt_ahead_new(const jt_settings *settings, jt_splitter *splitter,
                       jt_descriptor *descriptor)
{
    const size_t threads = jt_min(jt_thread_count(settings->threads), MOST_THREADS);
    const size_t ring_size = jt_min(3 * threads, MOST_BATCHES);
    jt_ahead *const a = jt_heap_allocate(splitter->heap, size_with(ring_size));
    if (!a)
        return NULL;
    *a = (jt_ahead){.settings = settings,
                    .splitter = splitter,
                    .descriptor = descriptor,
                    .forks = jt_fork_count(),
                    .lock = JT_MUTEX_INIT,
                    .work_queued = JT_COND_INIT,
                    .work_done = JT_COND_INIT,
                    .ring_size = ring_size};
    memset(a->ring, 0, ring_size * sizeof(batch));
    while (a->worker_count + 1 < threads &&
           jt_thread_start(&a->workers[a->worker_count], work_ahead, a))
        a->worker_count++;
    return a;
}

void jt_ahead_free(jt_ahead *a)
{
    if (!a)
        return;
    notice_fork(a);
    jt_mutex_lock(&a->lock);
    a->closing = true;
    jt_cond_broadcast(&a->work_queued);
    jt_mutex_unlock(&a->lock);
    for (size_t i = 0; i < a->worker_count; i++)
        jt_thread_join(&a->workers[i]);

    jt_heap *const heap = a->splitter->heap;
    for (batch *b = a->ring; b < a->ring + a->ring_size; b++) {
        shed_memory(b, 0);
        jt_buffer_release(&b->carry, heap);
        jt_doc_free(b->group.doc);
        jt_buffer_release(&b->chunk, heap);
    }
    jt_cond_destroy(&a->work_done);
    jt_cond_destroy(&a->work_queued);
    jt_mutex_destroy(&a->lock);
    jt_heap_release(heap, a, size_with(a->ring_size));
}
