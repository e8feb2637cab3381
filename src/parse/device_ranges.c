/* The thread that claims ranges for the device. */
#include "parse/threads.h"

#define DEVICE_STRETCH_BYTES ((size_t)512 << 10)

/* A range costs the device a dozen launches, whatever its size. */
#define LEAST_DEVICE_STRETCHES 4

/* Stage 2 must wait for a whole index, and then gains nothing from a larger one. */
#define MOST_INDEXED_STRETCHES 8

/* Once the device has declined this many more ranges than it took, it is sent no more. */
#define DECLINES_TO_GIVE_UP 8

size_t jt_device_stretch_bytes(const jt_offload *offload)
{
    /* Until the device has started only its budget is known, which gives a lower bound. */
    const jt_plugin *const plugin = offload->answer.plugin;
    const size_t longest =
        plugin ? plugin->requests->range_limit() : (size_t)(jt_device_budget() / 256);
    return jt_min(longest / 4, DEVICE_STRETCH_BYTES);
}

/*
 * With one thread, each queue gets two ranges, or more if those would be too long. A last round
 * with idle queues would waste their time, so a text that is too short to fill two rounds gets one.
 */
static size_t tape_portion_of_one_thread(const jt_device_ranges *d)
{
    const size_t count = d->ranges->count, queues = d->producer.plugin->requests->queue_count();
    const bool fills_two = count > (2 * queues - 1) * LEAST_DEVICE_STRETCHES;
    const size_t parts = fills_two ? 2 * queues : queues;
    return jt_max((count + parts - 1) / parts, LEAST_DEVICE_STRETCHES);
}

/*
 * A range reaches into the stretch after its claim, so one must be left to spare. Beside threads,
 * portions shrink towards the end, so that all finish together. The fewer the threads, the less
 * they lose by waiting for the device, and the larger its last portions stay.
 */
static size_t device_portion(const jt_device_ranges *d)
{
    const jt_ranges *const p = d->ranges;
    const size_t most = jt_max(d->producer.range_limit / p->stretch_bytes, 2) - 1;
    const size_t parts = d->producer.request_limit + 1;
    if (jt_device_producer_writes_tape(&d->producer)) {
        if (p->threads == 1)
            return jt_min(tape_portion_of_one_thread(d), most);
        const size_t least = jt_max(p->count / (parts * p->threads), LEAST_DEVICE_STRETCHES);
        return jt_ranges_portion(p, parts, least, most);
    }
    const size_t most_indexed = jt_min(most, MOST_INDEXED_STRETCHES);
    /* A lone thread is idle until the first index is back, so portions start small and double. */
    if (p->threads == 1)
        return jt_min(jt_max(atomic_load(&p->claimed), 1), most_indexed);
    /* This thread runs stage 2 on all that is out, so that must not be more than its share. */
    return jt_ranges_portion(p, parts * p->threads, 1, most_indexed);
}

static void send_ranges(jt_device_ranges *d)
{
    jt_device_producer *const c = &d->producer;
    while (c->requests_out < c->request_limit && !c->lost &&
           d->declined < d->taken + DECLINES_TO_GIVE_UP) {
        jt_share *const share = jt_ranges_claim(d->ranges, device_portion(d));
        if (!share)
            return;
        if (!jt_device_producer_send(c, share->range, share))
            jt_ranges_produce(d->ranges, 0, share);
    }
}

void jt_device_ranges_begin(jt_device_ranges *d)
{
    const jt_plugin *const plugin = d->offload->lost ? NULL : d->offload->answer.plugin;
    if (plugin && !d->producer.job &&
        jt_device_producer_open(&d->producer, plugin, d->ranges->producer, d->ranges->whole))
        send_ranges(d);
}

/*
 * Pinned text keeps the device at the speed of the bus, to which one more thread adds little, so
 * its core is left free. And JT_GPU_ON asks for the device to do the work.
 */
static bool parses_between_results(const jt_device_ranges *d)
{
    const jt_doc *const doc = d->offload->doc;
    return doc->settings.gpu == JT_GPU_AUTO &&
           !d->offload->answer.plugin->is_pinned(doc->text.ptr, doc->text.len);
}

/* One stretch at a time, since a queue may be waiting for an answer. */
static bool parse_a_stretch(jt_ranges *p)
{
    jt_share *const share = jt_ranges_claim(p, 1);
    if (share)
        jt_ranges_produce(p, 0, share);
    return share;
}

static void collect_ranges(jt_device_ranges *d)
{
    bool has_other_work = parses_between_results(d);
    while (d->producer.requests_out > 0) {
        jt_segment segment;
        jt_share *const share = jt_device_producer_collect(&d->producer, !has_other_work, &segment);
        if (!share) {
            has_other_work = parse_a_stretch(d->ranges);
            continue;
        }
        const bool is_parsed = segment.state == JT_SEGMENT_PARSED;
        ++*(is_parsed ? &d->taken : &d->declined);
        send_ranges(d);
        share->by_device = is_parsed && jt_device_producer_writes_tape(&d->producer);
        if (is_parsed)
            share->segment = segment;
        else
            jt_ranges_produce(d->ranges, 0, share);
    }
}

void jt_device_ranges_run(jt_device_ranges *d, bool is_callers_thread)
{
    jt_offload *const offload = d->offload;
    while (jt_offload_is_starting(offload)) {
        if (!jt_ranges_produce_next(d->ranges, 0))
            return;
    }
    jt_device_ranges_begin(d);
    jt_device_producer *const c = &d->producer;
    if (!c->job)
        return;
    /* The device idles while this thread waits for a CPU. The caller's keeps its settings. */
    if (!is_callers_thread)
        c->plugin->requests->ask_for_quick_wakes();
    collect_ranges(d);
    jt_device_producer_close(c);

    /* If the text is parsed a second time, the first tape is dropped, and so are its counts. */
    offload->bytes = c->bytes;
    offload->tape_bytes = c->tape_bytes;
    offload->wait_ns += c->wait_ns;
    offload->lost = c->lost;
}
