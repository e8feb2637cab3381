/* Dividing a text among threads and the device, running them, and joining their segments. */
#include "parse/threads.h"

#include "engine/segment.h"
#include "os/thread.h"

#define MIB ((size_t)1 << 20)

static void count_stretch(void *context, size_t worker, size_t i)
{
    (void)worker;
    jt_ranges *const p = context;
    p->in_string[i + 1] =
        jt_quotes_are_odd(p->whole.text, jt_stretch_start(p, i), jt_stretch_start(p, i + 1));
}

static bool count_quotes(jt_ranges *p)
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
static size_t choose_range_bytes(const jt_ranges *p)
{
#ifdef JT_TINY
    return jt_max(JT_SMALLEST_RANGE, p->whole.end / (64 * p->threads));
#else
    return jt_min(jt_max(p->whole.end / (8 * p->threads), JT_SMALLEST_RANGE), 4 * MIB);
#endif
}

static bool add_builders(jt_ranges *p, size_t range_bytes)
{
    jt_builder *const first = p->producer->builder;
    p->builders[0] = first;
    for (size_t i = 1; i < p->threads; i++) {
        /* The padding keeps one thread's lanes away from another's. */
        uint8_t *const memory =
            jt_builder_record(first, sizeof(jt_builder) + 2 * (size_t)JT_CACHE_LINE_PAIR);
        if (!memory)
            return false;
        jt_builder *const b = (jt_builder *)(void *)(memory + JT_CACHE_LINE_PAIR);
        jt_builder_start_beside(b, first, range_bytes);
        p->builders[i] = p->builders[i - 1]->sibling = b;
    }
    return true;
}

/* The device's ranges are not the size of a thread's, so both are made of smaller stretches. */
static bool prepare_ranges(jt_ranges *p, const jt_offload *device, jt_string_method method)
{
    const size_t range_bytes = choose_range_bytes(p);
    p->stretch_bytes = device ? jt_device_stretch_bytes(device) : range_bytes;
    p->most_stretches = jt_max(range_bytes / p->stretch_bytes, 1);
    p->count = (p->whole.end - p->whole.begin + p->stretch_bytes - 1) / p->stretch_bytes;

    jt_builder *const b = p->producer->builder;
    p->shares = jt_builder_record(b, p->count * sizeof *p->shares);
    p->builders = jt_builder_record(b, p->threads * sizeof(jt_builder *));
    if (!p->shares || !p->builders)
        return false;
    memset(p->shares, 0, p->count * sizeof *p->shares);
    return add_builders(p, range_bytes) && (method == JT_GUESS_STRINGS || count_quotes(p));
}

/* One thread's whole work: it claims ranges until none is left. `task` picks its builder. */
static void claim_and_produce(void *context, size_t worker, size_t task)
{
    jt_device_ranges *const for_device = context;
    if (task == 0 && for_device->offload)
        jt_device_ranges_run(for_device, worker == 0);
    while (jt_ranges_produce_next(for_device->ranges, task)) {
    }
}

/* The CPU's engines make the copy as they parse. For the device's ranges all threads do it now. */
static void copy_devices_share(void *context, size_t worker, size_t i)
{
    (void)worker;
    const jt_ranges *const p = context;
    const jt_text_range range = p->shares[i].range;
    if (p->shares[i].by_device)
        jt_copy_ending_strings(p->producer->copy + range.begin, range.text + range.begin,
                               range.end - range.begin);
}

static void produce_shares(jt_ranges *p, jt_offload *device)
{
    jt_device_ranges for_device = {.ranges = p, .offload = device};
    if (device)
        jt_device_ranges_begin(&for_device);
    jt_run_tasks(p->threads, p->threads, claim_and_produce, &for_device);
    if (device && p->producer->copy)
        jt_run_tasks(p->threads, p->count, copy_devices_share, p);
    jt_builder *const first = p->producer->builder;
    for (const jt_builder *b = first->sibling; b; b = b->sibling)
        first->out_of_memory |= b->out_of_memory;
}

static jt_segment join_shares(const jt_ranges *p, jt_string_method method)
{
    if (!p->shares[0].range.cut_after)
        return p->shares[0].segment;
    jt_segment joined = {.state = JT_SEGMENT_REFUSED};
    jt_builder *const b = p->producer->builder;
    if (b->out_of_memory)
        return joined;
    const jt_share *const failed = jt_join_segments(b, p->shares, p->count, &joined.stop);
    if (!failed)
        joined.state = JT_SEGMENT_PARSED;
    else if (failed->range.cut_after && method == JT_GUESS_STRINGS &&
             failed->segment.state == JT_SEGMENT_ENDS_IN_STRING)
        joined.state = JT_SEGMENT_ENDS_IN_STRING;
    return joined;
}

jt_segment jt_produce_on_threads(const jt_producer *producer, jt_text_range whole, uint32_t threads,
                                 jt_offload *device, jt_string_method method)
{
    jt_segment joined = {.state = JT_SEGMENT_REFUSED};
    jt_ranges p = {.producer = producer, .whole = whole, .first_failure = SIZE_MAX};
    p.threads = jt_max(jt_min(jt_thread_count(threads), whole.end / JT_SMALLEST_RANGE), 1);
    /* The device stalls while its threads wait for a CPU, so one in eight is left to them. */
    if (device && device->answer.plugin && !(producer->flags & JT_KEEP_SPANS) && p.threads > 7)
        p.threads = jt_min(p.threads, jt_usable_cpus() - jt_usable_cpus() / 8);
    if ((p.threads == 1 && !device) || whole.begin == whole.end) {
        jt_produce(producer, whole, &joined);
        return joined;
    }
    if (!prepare_ranges(&p, device, method))
        return joined;

    /* A shared heap gives chunks of equal size, so it stays shared for the join's records too. */
    jt_pool *const pool = producer->builder->arena.pool;
    jt_heap_lock lock;
    jt_heap_share(&pool->heap, &lock);
    /*
     * Large chunks get huge pages, and are kept for the next document, which malloc's would not be.
     * A thread leaves part of its last one unused, so those that have little text share them.
     */
    enum { PORTIONS_A_CHUNK = 16 };
    const size_t small_chunk = pool->first_size;
    pool->portion = whole.end / p.threads < 8 * MIB ? jt_round_up(small_chunk, 64) : 0;
    pool->common_left = 0;
    pool->first_size = PORTIONS_A_CHUNK * small_chunk;
    produce_shares(&p, device);
    joined = join_shares(&p, method);
    jt_heap_unshare(&pool->heap);
    pool->portion = 0;
    pool->first_size = small_chunk;
    return joined;
}
