/* The thread that claims ranges for the device. */
#include "parse/threads.h"

#define DEVICE_STRETCH_BYTES ((size_t)512 << 10)

/* A range costs the device a dozen launches, whatever its size. */
#define LEAST_DEVICE_STRETCHES 4

/* A text of which the device has declined this many more ranges than it wrote is not its kind. */
#define DECLINES_TO_GIVE_UP 8

/*
 * The plugin copies ordinary text at about 6 GB/s a core, on up to four. Pinning it in place gives
 * 10 to 20 with one core, but is so slow to begin and to end that a shorter text loses by it.
 */
#define MOST_CPUS_FOR_PINNING 2
#define LEAST_TEXT_FOR_PINNING ((size_t)128 << 20)

static const jt_plugin *ready_plugin(const jt_offload *offload)
{
    return offload->answered ? offload->answer.plugin : NULL;
}

size_t jt_feeder_stretch_bytes(const jt_offload *offload)
{
    /* Before the start only the budget is known. Of that, a range takes a part in some hundreds. */
    const jt_plugin *const plugin = ready_plugin(offload);
    const size_t longest = plugin ? plugin->tape->range_limit() : jt_device_budget() / 256;
    return jt_min(longest / 4, DEVICE_STRETCH_BYTES);
}

/*
 * A range reaches into the stretch after its claim, so one must be left to spare. Beside threads,
 * portions shrink towards the end, so that all finish together.
 */
static size_t device_portion(const jt_feeder *f)
{
    const jt_ranges *const p = f->ranges;
    const size_t most = jt_max(f->courier.range_limit / p->stretch_bytes, 2) - 1;
    const size_t parts = 2 * f->courier.errand_limit;
    const size_t least = jt_max(p->threads == 1 ? p->count / parts : 0, LEAST_DEVICE_STRETCHES);
    return jt_ranges_portion(p, parts, least, most);
}

static void send_ranges(jt_feeder *f)
{
    jt_courier *const c = &f->courier;
    while (c->errands_out < c->errand_limit && !c->lost &&
           f->declined < f->written + DECLINES_TO_GIVE_UP) {
        jt_share *const share = jt_ranges_claim(f->ranges, device_portion(f));
        if (!share)
            return;
        jt_courier_send(c, share->range, share);
    }
}

/* The pages of a mapped file cannot be pinned. */
static bool is_better_pinned(const jt_doc *doc)
{
    return doc->text.len >= LEAST_TEXT_FOR_PINNING && !doc->mapping.ptr &&
           jt_usable_cpus() <= MOST_CPUS_FOR_PINNING;
}

void jt_feeder_prime(jt_feeder *feeder)
{
    const jt_ranges *const p = feeder->ranges;
    const jt_plugin *const plugin = ready_plugin(feeder->offload);
    if (plugin && !feeder->courier.job &&
        jt_courier_open(&feeder->courier, plugin, p->producer, p->whole,
                        is_better_pinned(feeder->offload->doc)))
        send_ranges(feeder);
}

/*
 * Pinned text keeps the device at the speed of the bus, to which one more thread adds little, so
 * its core is left free. And JT_GPU_ON asks for the device to do the work.
 */
static bool parses_between_errands(const jt_feeder *f)
{
    const jt_doc *const doc = f->offload->doc;
    return doc->settings.gpu == JT_GPU_AUTO &&
           !f->offload->answer.plugin->is_pinned(doc->text.ptr, doc->text.len);
}

/* One stretch at a time, since a queue may be waiting for an answer. */
static bool parse_a_stretch(jt_ranges *p)
{
    jt_share *const share = jt_ranges_claim(p, 1);
    if (share)
        jt_ranges_produce(p, 0, share);
    return share;
}

static void collect_ranges(jt_feeder *f)
{
    bool has_other_work = parses_between_errands(f);
    while (f->courier.errands_out > 0) {
        jt_segment segment;
        jt_share *const share = jt_courier_collect(&f->courier, !has_other_work, &segment);
        if (!share) {
            has_other_work = parse_a_stretch(f->ranges);
            continue;
        }
        const bool written = segment.state == JT_SEGMENT_PARSED;
        ++*(written ? &f->written : &f->declined);
        send_ranges(f);
        share->by_device = written;
        if (written)
            share->segment = segment;
        else
            jt_ranges_produce(f->ranges, 0, share);
    }
}

void jt_feeder_run(jt_feeder *feeder)
{
    jt_offload *const offload = feeder->offload;
    while (!offload->answered) {
        if (!jt_ranges_produce_next(feeder->ranges, 0))
            return;
    }
    jt_feeder_prime(feeder);
    jt_courier *const c = &feeder->courier;
    if (!c->job)
        return;
    collect_ranges(feeder);
    jt_courier_close(c);

    /* If the text is parsed a second time, the first tape is dropped, and so are its counts. */
    offload->bytes = c->bytes;
    offload->tape_bytes = c->tape_bytes;
    offload->wait_ns += c->wait_ns;
    offload->lost = offload->lost || c->lost;
}
