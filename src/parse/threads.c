/*
 * The text is divided into equal stretches. Each one's range starts at its first comma, and ends at
 * that of the next stretch that has one. A guess about strings needs no check of its own: the first
 * range starts right, and one that starts right and ends outside a string proves the next start.
 */
#include "parse/threads.h"

#include <stdatomic.h>

#include "engine/cuts.h"
#include "os/workers.h"
#include "parse/join.h"

#define MIB ((size_t)1 << 20)

typedef struct plan {
    const jt_producer *producer; /* each thread's is the same, but for its builder */
    jt_text_range whole;
    size_t threads;
    size_t stretch_bytes;
    size_t count;
    jt_share *shares;      /* one for each stretch */
    jt_builder **builders; /* one for each thread */
    bool *in_string;       /* at the start of each stretch; NULL to guess */
    atomic_size_t first_failure;
} plan;

static size_t stretch_start(const plan *p, size_t i)
{
    return jt_min(p->whole.begin + i * p->stretch_bytes, p->whole.end);
}

/* False if the stretch has no comma. */
static bool find_start(const plan *p, size_t i, size_t *start)
{
    const uint8_t *const text = p->whole.text;
    const size_t from = stretch_start(p, i), to = stretch_start(p, i + 1);
    *start = from;
    if (i > 0)
        *start = jt_find_cut(text, from, to,
                             p->in_string ? p->in_string[i]
                                          : jt_guess_in_string(text, from, p->whole.end));
    return *start < to;
}

/* False if stretch `i` has no range: for want of a comma it is part of an earlier one. */
static bool find_range(const plan *p, size_t i, jt_text_range *range)
{
    *range = (jt_text_range){.text = p->whole.text, .cut_before = i > 0};
    if (!find_start(p, i, &range->begin))
        return false;
    while (++i < p->count && !range->cut_after)
        range->cut_after = find_start(p, i, &range->end);
    if (!range->cut_after)
        range->end = p->whole.end;
    return range->cut_before || range->cut_after; /* with nowhere to cut, no thread takes it */
}

static void produce_share(void *context, size_t worker, size_t i)
{
    plan *const p = context;
    jt_share *const share = &p->shares[i];
    if (i > atomic_load(&p->first_failure) || !find_range(p, i, &share->range))
        return;
    jt_producer producer = *p->producer;
    producer.builder = p->builders[worker];
    /* Whichever failure is stored, only ranges after a failed one are skipped. */
    if (!jt_produce(&producer, share->range, &share->segment) && i < atomic_load(&p->first_failure))
        atomic_store(&p->first_failure, i);
}

static void count_stretch(void *context, size_t worker, size_t i)
{
    (void)worker;
    plan *const p = context;
    p->in_string[i + 1] =
        jt_quotes_are_odd(p->whole.text, stretch_start(p, i), stretch_start(p, i + 1));
}

static bool count_quotes(plan *p)
{
    p->in_string = jt_builder_record(p->producer->builder, p->count * sizeof *p->in_string);
    if (!p->in_string)
        return false;
    jt_run_tasks(p->threads, p->count - 1, count_stretch, p);
    p->in_string[0] = false;
    for (size_t i = 1; i < p->count; i++)
        p->in_string[i] = p->in_string[i] != p->in_string[i - 1];
    return true;
}

/* Small ranges even out the threads' work, and keep the search for an error short. */
static size_t choose_stretch_bytes(const plan *p)
{
#ifdef JT_TINY
    return jt_max(JT_SMALLEST_RANGE, p->whole.end / (64 * p->threads));
#else
    /* Under a device each range is a job, and waits for its first window. */
    const size_t each = p->producer->source ? 2 : 8,
                 largest = p->producer->source ? 64 * MIB : 4 * MIB;
    return jt_min(jt_max(p->whole.end / (each * p->threads), JT_SMALLEST_RANGE), largest);
#endif
}

static bool add_builders(plan *p)
{
    enum { CACHE_LINES = 128 }; /* keeps one thread's lanes away from another's */
    jt_builder *const first = p->producer->builder;
    p->builders[0] = first;
    for (size_t i = 1; i < p->threads; i++) {
        uint8_t *const memory = jt_builder_record(first, sizeof(jt_builder) + 2 * CACHE_LINES);
        if (!memory)
            return false;
        jt_builder *const b = (jt_builder *)(void *)(memory + CACHE_LINES);
        jt_builder_start_beside(b, first, p->stretch_bytes);
        p->builders[i] = p->builders[i - 1]->sibling = b;
    }
    return true;
}

static bool prepare(plan *p, jt_string_method method)
{
    jt_builder *const b = p->producer->builder;
    p->shares = jt_builder_record(b, p->count * sizeof *p->shares);
    p->builders = jt_builder_record(b, p->threads * sizeof(jt_builder *));
    if (!p->shares || !p->builders)
        return false;
    memset(p->shares, 0, p->count * sizeof *p->shares);
    return add_builders(p) && (method == JT_GUESS_STRINGS || count_quotes(p));
}

static void produce_shares(plan *p)
{
    jt_builder *const first = p->producer->builder;
    jt_pool *const pool = first->arena.pool;
    jt_mutex lock = JT_MUTEX_INIT;
    pool->lock = &lock;
    /* Large chunks get huge pages, but each thread leaves part of one unused. */
    if (p->whole.end / p->threads >= 8 * MIB)
        pool->first_size = 4 * MIB;
    jt_run_tasks(p->threads, p->count, produce_share, p);
    pool->lock = NULL;
    jt_mutex_destroy(&lock);
    for (const jt_builder *b = first->sibling; b; b = b->sibling)
        first->out_of_memory |= b->out_of_memory;
}

jt_segment jt_produce_on_threads(const jt_producer *producer, jt_text_range whole, uint32_t threads,
                                 jt_string_method method)
{
    jt_segment joined = {.state = JT_SEGMENT_REFUSED};
    plan p = {.producer = producer, .whole = whole, .first_failure = SIZE_MAX};
    p.threads = jt_min(jt_thread_count(threads), whole.end / JT_SMALLEST_RANGE);
    if (p.threads > 1) {
        p.stretch_bytes = choose_stretch_bytes(&p);
        p.count = (whole.end - whole.begin + p.stretch_bytes - 1) / p.stretch_bytes;
        if (!prepare(&p, method))
            return joined;
        produce_shares(&p);
    }
    if (p.threads == 1 || p.shares[0].segment.state == JT_SEGMENT_NONE) {
        jt_produce(producer, whole, &joined);
        return joined;
    }
    if (producer->builder->out_of_memory)
        return joined;

    const jt_share *const failed =
        jt_join_segments(producer->builder, p.shares, p.count, &joined.stop);
    if (!failed)
        joined.state = JT_SEGMENT_PARSED;
    else if (failed->range.cut_after && method == JT_GUESS_STRINGS &&
             failed->segment.state == JT_SEGMENT_ENDS_IN_STRING)
        joined.state = JT_SEGMENT_ENDS_IN_STRING;
    return joined;
}
