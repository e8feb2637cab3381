/* Sifting on the GPU. */
#include "device/device.h"
#include "os/thread.h"
#include "search/search.h"

/*
 * The sizes from which auto mode uploads. One CPU thread answers in about 0.1 ms a megabyte, and an
 * upload costs about as much as one such query; starting the device costs a second or so more.
 */
#define STARTED_THRESHOLD ((size_t)64 << 20)
#define COLD_THRESHOLD ((size_t)512 << 20)

/* Those sizes are for each thread, up to the few that use most of the memory's bandwidth. */
#define THREADS_THAT_COUNT 4

#define DOES_NOT_FIT "the text does not fit in the GPU's memory or budget: see jt_gpu_set_budget"

#define MAX_STRIDE ((size_t)1 << 30)
#define MIN_BATCH_HITS 64
#define MAX_BATCH_HITS ((size_t)256 << 10)

static void give_up_search(jt_resident *resident, jt_gpu_path path, const char *reason)
{
    resident->report.path = path;
    resident->report.reason = reason;
    resident->report.bytes = 0;
}

static bool is_worth_the_device(const jt_settings *settings, size_t len)
{
    if (settings->gpu_threshold)
        return len >= settings->gpu_threshold;
    if (len < STARTED_THRESHOLD)
        return false;
    const size_t share = len / jt_min(jt_thread_count(settings->threads), THREADS_THAT_COUNT);
    return share >= (jt_device_started() ? STARTED_THRESHOLD : COLD_THRESHOLD);
}

static jt_device_answer choose_device(const jt_settings *settings, size_t len)
{
    if (settings->gpu == JT_GPU_OFF)
        return (jt_device_answer){.path = JT_PATH_OFF, .reason = JT_GPU_IS_OFF};
    if (settings->gpu == JT_GPU_AUTO && !is_worth_the_device(settings, len))
        return jt_policy_too_small();
    /* Known without the second that starting the device takes. */
    if (len > jt_device_budget())
        return (jt_device_answer){.path = JT_PATH_UNSUITABLE, .reason = DOES_NOT_FIT};
    return jt_device_acquire(settings->gpu);
}

static bool upload_part(jt_resident *resident, size_t part, jt_str bytes, jt_heap *heap)
{
    const size_t batch_hits = jt_min(jt_max(bytes.len / 64, MIN_BATCH_HITS), MAX_BATCH_HITS);
    resident->parts[part].batch_hits = batch_hits;
    resident->parts[part].offsets = jt_heap_allocate(heap, batch_hits * sizeof(uint32_t));
    if (!resident->parts[part].offsets)
        return false;
    resident->parts[part].text =
        resident->plugin->search->upload((const uint8_t *)bytes.ptr, bytes.len, batch_hits);
    const char *const failure = resident->plugin->failure();
    if (failure)
        give_up_search(resident, JT_PATH_FAILED, failure);
    else if (!resident->parts[part].text)
        give_up_search(resident, JT_PATH_UNSUITABLE, DOES_NOT_FIT);
    else
        resident->report.bytes += bytes.len;
    return true;
}

bool jt_resident_upload(jt_resident *resident, const jt_str parts[JT_RESIDENT_PARTS],
                        const jt_settings *settings, jt_heap *heap)
{
    const jt_device_answer answer = choose_device(settings, parts[JT_RESIDENT_TEXT].len);
    if (answer.path != JT_PATH_GPU) {
        give_up_search(resident, answer.path, answer.reason);
        return true;
    }
    resident->plugin = answer.plugin;
    resident->report = (jt_gpu_report){.path = JT_PATH_GPU, .reason = answer.reason};
    for (size_t part = 0; part < JT_RESIDENT_PARTS && resident->plugin; part++) {
        if (parts[part].len > 0 && !upload_part(resident, part, parts[part], heap))
            return false;
        if (resident->report.path != JT_PATH_GPU)
            jt_resident_release(resident, heap);
    }
    return true;
}

void jt_resident_release(jt_resident *resident, jt_heap *heap)
{
    if (!resident->plugin)
        return;
    for (size_t part = 0; part < JT_RESIDENT_PARTS; part++) {
        if (resident->parts[part].text && !jt_device_is_forked())
            resident->plugin->search->release(resident->parts[part].text);
        jt_heap_release(heap, resident->parts[part].offsets,
                        resident->parts[part].batch_hits * sizeof(uint32_t));
    }
    *resident = (jt_resident){.report = resident->report};
}

/* Of a long query the device gets the part around its rarest byte. The scanner checks the rest. */
jt_resident_scan jt_resident_scan_start(jt_resident *resident, jt_resident_part part,
                                        const jt_pattern *pattern)
{
    const size_t reach = jt_pattern_reach(pattern), len = jt_min(reach, JT_NEEDLE_BYTES);
    const size_t rarest = pattern->probes[0].offset;
    const size_t shift = jt_min(rarest - jt_min(rarest, len / 2), reach - len);
    const size_t second = pattern->probes[1].offset - shift;
    jt_resident_scan scan = {
        .resident = resident,
        .part = part,
        .needle = {.len = (uint32_t)len,
                   .rare = {(uint32_t)(rarest - shift), second < len ? (uint32_t)second : 0}},
        .shift = shift,
        .stride = MAX_STRIDE,
        .batch = {.offsets = resident->parts[part].offsets}};
    memcpy(scan.needle.bytes, pattern->bytes + shift, len);
    memcpy(scan.needle.folds, pattern->folds + shift, len);
    return scan;
}

static bool fetch_batch(jt_resident_scan *scan, size_t from, size_t to)
{
    jt_resident *const resident = scan->resident;
    if (jt_device_is_forked()) {
        give_up_search(resident, JT_PATH_FORKED, jt_device_probe(JT_GPU_ON).reason);
        return false;
    }
    if (!resident->plugin->search->find(resident->parts[scan->part].text, &scan->needle, from,
                                        jt_min(to, from + scan->stride), &scan->batch)) {
        const char *const failure = resident->plugin->failure();
        give_up_search(resident, JT_PATH_FAILED, failure ? failure : "the GPU did not answer");
        return false;
    }
    /* What the device tests past a full batch is wasted, so dense hits shorten the stride. */
    const bool full = scan->batch.count == resident->parts[scan->part].batch_hits;
    scan->stride = jt_min(full ? 2 * (scan->batch.end - from) : 4 * scan->stride, MAX_STRIDE);
    scan->taken = 0;
    return true;
}

jt_candidates jt_resident_sift(void *context, const uint8_t *text, size_t from, size_t end)
{
    enum { HITS_AHEAD = 16 };
    jt_resident_scan *const scan = context;
    const jt_hit_batch *const batch = &scan->batch;
    from += scan->shift;
    end += scan->shift;
    for (;;) {
        for (; scan->taken < batch->count; scan->taken++) {
            const size_t hit = batch->base + batch->offsets[scan->taken];
            if (hit < from)
                continue;
            /* The CPU has not been through the text, so none of it is in the cache. */
            const size_t ahead = jt_min(scan->taken + HITS_AHEAD, batch->count - 1);
            __builtin_prefetch(text + batch->base + batch->offsets[ahead]);
            return (jt_candidates){hit - scan->shift, 1};
        }
        from = jt_max(from, batch->end);
        if (from >= end || !fetch_batch(scan, from, end))
            return (jt_candidates){0, 0};
    }
}
