#include "offload/policy.h"

#include "offload/calibration.h"
#include "os/workers.h"

#define IN_MIB(count) ((uint64_t)(count) << 20)

/* From `make bench-gpu` on an H100, with a margin: see docs/gpu.md. */
static const jt_calibration default_calibration = {
    .rows = {{.threads = 1, .thresholds = {IN_MIB(3072), IN_MIB(6), IN_MIB(3)}},
             {.threads = 2, .thresholds = {IN_MIB(6144), IN_MIB(16), IN_MIB(8)}},
             {.threads = 4, .thresholds = {IN_MIB(16384), IN_MIB(48), IN_MIB(12)}},
             {.threads = 8, .thresholds = {JT_GPU_NEVER, IN_MIB(128), IN_MIB(64)}},
             {.threads = 16, .thresholds = {JT_GPU_NEVER, JT_GPU_NEVER, IN_MIB(256)}}},
};

jt_gpu_thresholds jt_policy_thresholds(const jt_settings *settings)
{
    const uint64_t given = settings->gpu_threshold;
    if (given)
        return (jt_gpu_thresholds){given, given, given};
    /* Stage 1 alone wins on some texts and loses on others, whatever their size. */
    if (!jt_policy_writes_tape(settings))
        return (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, JT_GPU_NEVER};
    const jt_calibration *const calibration = jt_calibration_for(jt_device_listed(0));
    return jt_calibration_thresholds(calibration ? calibration : &default_calibration,
                                     jt_thread_count(settings->threads));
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
 * the page faults for all of the device's tape, so it must be this many times as large.
 */
static size_t handicap(const jt_doc *doc)
{
    if (doc->pool.spare || doc->settings.gpu_threshold)
        return 1;
    return jt_thread_count(doc->settings.threads) > 4 ? 4 : 2;
}

static bool is_large_enough(const jt_doc *doc)
{
    const jt_str text = doc->text;
    const jt_plugin *const plugin = jt_device_started();
    if (!plugin && !doc->settings.gpu_threshold && text.len < JT_GPU_LEAST_COLD_THRESHOLD)
        return false;
    const jt_gpu_thresholds from = jt_policy_thresholds(&doc->settings);
    if (!plugin)
        return text.len >= from.cold;
    const size_t len = text.len >= from.cold ? text.len : text.len / handicap(doc);
    return len >= from.started || (len >= from.pinned && plugin->is_pinned(text.ptr, text.len));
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
