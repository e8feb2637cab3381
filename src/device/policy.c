#include "device/policy.h"

#include "device/calibration.h"
#include "device/first_start.h"
#include "engine/cuts.h"
#include "os/workers.h"

#define IN_MIB(count) ((uint64_t)(count) << 20)

/* Where the device draws level on the texts that the CPU is fastest at. See docs/gpu.md. */
static const jt_calibration with_cpus_to_spare = {
    .rows = {{.threads = 1, .thresholds = {IN_MIB(3072), IN_MIB(3), IN_MIB(2)}},
             {.threads = 2, .thresholds = {IN_MIB(6144), IN_MIB(4), IN_MIB(3)}},
             {.threads = 4, .thresholds = {IN_MIB(16384), IN_MIB(16), IN_MIB(10)}},
             {.threads = 8, .thresholds = {JT_GPU_NEVER, IN_MIB(128), IN_MIB(32)}},
             {.threads = 16, .thresholds = {JT_GPU_NEVER, JT_GPU_NEVER, IN_MIB(256)}}},
};

/* Here the plugin's copies take their time from the parse, and cost about as much as parsing. */
static const jt_calibration without_cpus_to_spare = {
    .rows = {{.threads = 1, .thresholds = {IN_MIB(6144), IN_MIB(128), IN_MIB(2)}},
             {.threads = 2, .thresholds = {JT_GPU_NEVER, IN_MIB(256), IN_MIB(4)}},
             {.threads = 4, .thresholds = {JT_GPU_NEVER, JT_GPU_NEVER, IN_MIB(96)}},
             {.threads = 8, .thresholds = {JT_GPU_NEVER, JT_GPU_NEVER, IN_MIB(192)}},
             {.threads = 16, .thresholds = {JT_GPU_NEVER, JT_GPU_NEVER, IN_MIB(256)}}},
};

jt_gpu_thresholds jt_policy_defaults(size_t threads, size_t cpus, bool dense)
{
    const bool cpus_to_spare = threads <= cpus / 2;
    if (!dense || threads > 16) /* more have not been measured */
        return jt_calibration_thresholds(
            cpus_to_spare ? &with_cpus_to_spare : &without_cpus_to_spare, threads);

    /* A dense text halves the CPU's speed, and hardly changes the device's. */
    const jt_gpu_thresholds from = jt_calibration_thresholds(
        &with_cpus_to_spare, cpus_to_spare ? (threads + 1) / 2 : jt_min(threads, 8));
    if (cpus_to_spare && threads == 1)
        return (jt_gpu_thresholds){from.cold / 2, from.started / 2, from.pinned / 2};
    return from;
}

static jt_gpu_thresholds default_thresholds(size_t threads, bool dense)
{
    /* A start that compiles the kernels takes about this many times as long as a later one. */
    enum { FIRST_START_FACTOR = 8 };
    jt_gpu_thresholds from = jt_policy_defaults(threads, jt_usable_cpus(), dense);
    if (from.cold != JT_GPU_NEVER && !jt_device_started() &&
        !jt_was_started_before(jt_device_listed(0)))
        from.cold *= FIRST_START_FACTOR;
    return from;
}

static jt_gpu_thresholds thresholds_for(const jt_settings *settings, bool dense)
{
    const uint64_t given = settings->gpu_threshold;
    if (given)
        return (jt_gpu_thresholds){given, given, given};
    /* Stage 1 alone gains a tenth at best, and mostly loses. */
    if (!jt_policy_writes_tape(settings))
        return (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, JT_GPU_NEVER};
    const size_t threads = jt_thread_count(settings->threads);
    /* A calibration has timed a start, and the user's own kind of text. */
    const jt_calibration *const calibration = jt_calibration_for(jt_device_listed(0));
    return calibration ? jt_calibration_thresholds(calibration, threads)
                       : default_thresholds(threads, dense);
}

jt_gpu_thresholds jt_policy_thresholds(const jt_settings *settings)
{
    return thresholds_for(settings, false);
}

jt_device_answer jt_policy_by_settings(const jt_settings *settings)
{
    if (settings->gpu == JT_GPU_OFF)
        return (jt_device_answer){JT_PATH_OFF, JT_GPU_IS_OFF, NULL};
    const char *const objection =
        settings->flags & JT_ONE_VALUE        ? "a parse of one value stays on the CPU"
        : settings->flags & JT_ALLOW_COMMENTS ? "a text that may have comments stays on the CPU"
        : !settings->kernel->parse            ? "the scalar kernel has no stage 1 to hand over"
                                              : NULL;
    if (objection)
        return (jt_device_answer){JT_PATH_OPTIONS, objection, NULL};
    return JT_HAS_GPU ? (jt_device_answer){JT_PATH_GPU, NULL, NULL}
                      : jt_device_probe(settings->gpu);
}

jt_device_answer jt_policy_too_small(void)
{
    return (jt_device_answer){JT_PATH_SMALL, "the text is below the GPU threshold", NULL};
}

/*
 * Thresholds are measured on documents that are reused. In a new one the plugin's few threads take
 * the page faults for all of the device's tape, so the text counts for less, or for nothing.
 */
static size_t counted_length(const jt_doc *doc)
{
    if (doc->pool.spare || doc->settings.gpu_threshold)
        return doc->text.len;
    const size_t threads = jt_thread_count(doc->settings.threads);
    return threads <= 4 ? doc->text.len / 3 * 2 : threads <= 8 ? doc->text.len / 4 : 0;
}

static bool reaches(const jt_doc *doc, jt_gpu_thresholds from)
{
    const jt_str text = doc->text;
    const jt_plugin *const plugin = jt_device_started();
    if (text.len >= from.cold || !plugin)
        return text.len >= from.cold;
    const size_t len = counted_length(doc);
    return len >= from.started || (len >= from.pinned && plugin->is_pinned(text.ptr, text.len));
}

/* The CPU's time goes with the number of values, for which the commas of a few samples stand. */
static bool is_dense(jt_str text)
{
    enum { SAMPLES = 16, SAMPLE_BYTES = 256, BYTES_PER_COMMA = 24 };
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    size_t commas = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        /* Steps of the golden ratio do not fall in with the period of equal records. */
        const size_t from = text.len / 1597 * (i * 987 % 1597);
        const size_t to = jt_min(from + SAMPLE_BYTES, text.len);
        commas += jt_count_cuts(bytes, from, to, jt_guess_in_string(bytes, from, text.len));
    }
    return commas >= SAMPLES * SAMPLE_BYTES / BYTES_PER_COMMA;
}

static bool is_large_enough(const jt_doc *doc)
{
    const jt_settings *const settings = &doc->settings;
    if (!jt_device_started() && !settings->gpu_threshold &&
        doc->text.len < JT_GPU_LEAST_COLD_THRESHOLD)
        return false;
    return reaches(doc, thresholds_for(settings, false)) ||
           (reaches(doc, thresholds_for(settings, true)) && is_dense(doc->text));
}

bool jt_policy_starts_aside(const jt_doc *doc)
{
    const jt_settings *const settings = &doc->settings;
    if (settings->gpu != JT_GPU_AUTO || !jt_policy_writes_tape(settings) || jt_device_started() ||
        jt_policy_by_settings(settings).path != JT_PATH_GPU || !is_large_enough(doc))
        return false;
    return jt_device_was_probed() ? jt_device_probe(JT_GPU_AUTO).path == JT_PATH_GPU
                                  : jt_device_has_plugin();
}

jt_device_answer jt_policy_choose(const jt_doc *doc)
{
    const jt_settings *const settings = &doc->settings;
    jt_device_answer answer = jt_policy_by_settings(settings);
    if (answer.path != JT_PATH_GPU)
        return answer;
    if (settings->gpu == JT_GPU_ON)
        return jt_device_acquire(JT_GPU_ON);

    /* Once the plugin is loaded, what is wrong with it is free to know, and the better reason. */
    if (!jt_device_was_probed() && !is_large_enough(doc))
        return jt_policy_too_small();
    answer = jt_device_probe(JT_GPU_AUTO);
    if (answer.path != JT_PATH_GPU)
        return answer;
    /* Again, since the calibration may have turned out to be of another device. */
    return is_large_enough(doc) ? jt_device_acquire(JT_GPU_AUTO) : jt_policy_too_small();
}
