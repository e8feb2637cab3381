/*
 * The text is divided into equal ranges. A range's segment starts at its first comma, and ends at
 * that of the next range that has one. A guess about strings needs no check of its own: the first
 * segment starts right, and one that starts right and ends outside a string proves the next start.
 */
#include "parse/threads.h"

#include <stdatomic.h>

#include "os/workers.h"
#include "parse/cuts.h"
#include "parse/join.h"

#define MIB ((size_t)1 << 20)

typedef struct plan {
    const jt_pass *whole;
    const jt_kernel *kernel;
    size_t threads;
    size_t range_bytes;
    size_t count;
    jt_segment *segments;
    jt_builder **builders; /* one for each thread */
    bool *in_string;       /* at the start of each range; NULL to guess */
    atomic_size_t first_failure;
} plan;

static size_t range_start(const plan *p, size_t i)
{
    return jt_min(p->whole->place.offset + i * p->range_bytes, p->whole->end);
}

/* False if the range has no comma. */
static bool find_start(const plan *p, size_t i, size_t *start)
{
    const uint8_t *const text = p->whole->text;
    const size_t from = range_start(p, i), to = range_start(p, i + 1);
    *start = from;
    if (i > 0)
        *start = jt_find_cut(text, from, to,
                             p->in_string ? p->in_string[i]
                                          : jt_guess_in_string(text, from, p->whole->end));
    return *start < to;
}

static void parse_range(void *context, size_t worker, size_t i)
{
    plan *const p = context;
    jt_segment *const segment = &p->segments[i];
    if (i > atomic_load(&p->first_failure) || !find_start(p, i, &segment->begin))
        return;
    size_t next = i + 1;
    while (next < p->count && !find_start(p, next, &segment->end))
        next++;
    if (next == p->count)
        segment->end = p->whole->end;
    if (i == 0 && next == p->count) {
        segment->state = JT_SEGMENT_SKIPPED; /* nowhere to cut */
        return;
    }
    jt_segment_parse(segment, p->whole, p->kernel, p->builders[worker]);
    /* Whichever failure is stored, only segments after a failed one are skipped. */
    if (segment->state != JT_SEGMENT_PARSED && i < atomic_load(&p->first_failure))
        atomic_store(&p->first_failure, i);
}

static void count_range(void *context, size_t worker, size_t i)
{
    (void)worker;
    plan *const p = context;
    p->in_string[i + 1] =
        jt_quotes_are_odd(p->whole->text, range_start(p, i), range_start(p, i + 1));
}

static bool count_quotes(plan *p)
{
    p->in_string = jt_builder_record(p->whole->builder, p->count * sizeof *p->in_string);
    if (!p->in_string)
        return false;
    jt_run_tasks(p->threads, p->count - 1, count_range, p);
    p->in_string[0] = false;
    for (size_t i = 1; i < p->count; i++)
        p->in_string[i] = p->in_string[i] != p->in_string[i - 1];
    return true;
}

/* Small ranges even out the threads' work, and keep the search for an error short. */
static size_t choose_range_bytes(const jt_pass *whole, size_t threads)
{
#ifdef JT_TINY
    return jt_max(JT_SMALLEST_SEGMENT, whole->end / (64 * threads));
#else
    /* Under a device each segment is a job, and waits for its first window. */
    const size_t each = whole->source ? 2 : 8, largest = whole->source ? 64 * MIB : 4 * MIB;
    return jt_min(jt_max(whole->end / (each * threads), JT_SMALLEST_SEGMENT), largest);
#endif
}

static bool add_builders(plan *p)
{
    enum { CACHE_LINES = 128 }; /* keeps one thread's lanes away from another's */
    jt_builder *const first = p->whole->builder;
    p->builders[0] = first;
    for (size_t i = 1; i < p->threads; i++) {
        uint8_t *const memory = jt_builder_record(first, sizeof(jt_builder) + 2 * CACHE_LINES);
        if (!memory)
            return false;
        jt_builder *const b = (jt_builder *)(void *)(memory + CACHE_LINES);
        b->arena = (jt_arena){.pool = first->arena.pool};
        jt_builder_start(b, first->slot_words, first->max_depth, p->range_bytes);
        p->builders[i] = p->builders[i - 1]->sibling = b;
    }
    return true;
}

static bool prepare(plan *p, jt_string_method method)
{
    jt_builder *const b = p->whole->builder;
    p->segments = jt_builder_record(b, p->count * sizeof *p->segments);
    p->builders = jt_builder_record(b, p->threads * sizeof(jt_builder *));
    if (!p->segments || !p->builders)
        return false;
    memset(p->segments, 0, p->count * sizeof *p->segments);
    return add_builders(p) && (method == JT_GUESS_STRINGS || count_quotes(p));
}

static void parse_segments(plan *p)
{
    jt_builder *const first = p->whole->builder;
    jt_pool *const pool = first->arena.pool;
    jt_mutex lock = JT_MUTEX_INIT;
    pool->lock = &lock;
    /* Large chunks get huge pages, but each thread leaves part of one unused. */
    if (p->whole->end / p->threads >= 8 * MIB)
        pool->first_size = 4 * MIB;
    jt_run_tasks(p->threads, p->count, parse_range, p);
    pool->lock = NULL;
    jt_mutex_destroy(&lock);
    for (const jt_builder *b = first->sibling; b; b = b->sibling)
        first->out_of_memory |= b->out_of_memory;
}

static jt_parallel_outcome parse_alone(jt_pass *whole, const jt_kernel *kernel)
{
    return kernel->parse(whole) ? JT_PARALLEL_ACCEPTED : JT_PARALLEL_REFUSED;
}

jt_parallel_outcome jt_parallel_parse(jt_pass *whole, const jt_kernel *kernel, uint32_t threads,
                                      jt_string_method method)
{
    plan p = {.whole = whole, .kernel = kernel, .first_failure = SIZE_MAX};
    p.threads = jt_min(jt_thread_count(threads), whole->end / JT_SMALLEST_SEGMENT);
    if (p.threads == 1)
        return parse_alone(whole, kernel);
    p.range_bytes = choose_range_bytes(whole, p.threads);
    p.count = (whole->end - whole->place.offset + p.range_bytes - 1) / p.range_bytes;
    if (!prepare(&p, method))
        return JT_PARALLEL_REFUSED;

    parse_segments(&p);
    if (p.segments[0].state == JT_SEGMENT_SKIPPED)
        return parse_alone(whole, kernel);
    const jt_segment *failed = NULL;
    if (whole->builder->out_of_memory)
        return JT_PARALLEL_REFUSED;
    if (jt_join_segments(whole, p.segments, p.count, &failed))
        return JT_PARALLEL_ACCEPTED;
    const bool cut_a_string =
        failed->state == JT_SEGMENT_ENDS_IN_STRING && failed->end < whole->end;
    return cut_a_string && method == JT_GUESS_STRINGS ? JT_PARALLEL_GUESSED_WRONG
                                                      : JT_PARALLEL_REFUSED;
}
