#include "offload/policy.h"

#include "offload/verdict.h"
#include "os/workers.h"

#define MIB ((uint64_t)1 << 20)

/* From `make bench-gpu` on an H100, with a margin: see docs/gpu.md. */
static const jt_verdict defaults = {
    .rows = {{.threads = 1, .thresholds = {4096 * MIB, 12 * MIB, 12 * MIB}},
             {.threads = 2, .thresholds = {16384 * MIB, 384 * MIB, 384 * MIB}},
             {.threads = 4, .thresholds = {JT_GPU_NEVER, 640 * MIB, 640 * MIB}}},
};

jt_gpu_thresholds jt_policy_thresholds(const jt_settings *settings)
{
    const uint64_t given = settings->gpu_threshold;
    if (given)
        return (jt_gpu_thresholds){given, given, given};
    const jt_verdict *const verdict = jt_verdict_for(jt_device_listed(0));
    return jt_verdict_thresholds(verdict ? verdict : &defaults, jt_thread_count(settings->threads));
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
    return (jt_device_answer){objection ? JT_PATH_OPTIONS : JT_PATH_GPU, objection, NULL};
}

jt_device_answer jt_policy_too_small(void)
{
    return (jt_device_answer){JT_PATH_SMALL, "the text is below the GPU threshold", NULL};
}

static bool is_large_enough(const jt_settings *settings, jt_str text)
{
    const jt_plugin *const plugin = jt_device_started();
    if (!plugin && !settings->gpu_threshold && text.len < JT_GPU_LEAST_COLD_THRESHOLD)
        return false;
    const jt_gpu_thresholds from = jt_policy_thresholds(settings);
    if (!plugin)
        return text.len >= from.cold;
    return text.len >= from.started ||
           (text.len >= from.pinned && plugin->is_pinned(text.ptr, text.len));
}

jt_device_answer jt_policy_choose(const jt_settings *settings, jt_str text)
{
    jt_device_answer answer = jt_policy_by_settings(settings);
    if (answer.path != JT_PATH_GPU)
        return answer;
    if (settings->gpu == JT_GPU_ON)
        return jt_device_acquire(JT_GPU_ON);

    /* Once the plugin is loaded, what is wrong with it is free to know, and the better reason. */
    if (!jt_device_was_probed() && !is_large_enough(settings, text))
        return jt_policy_too_small();
    answer = jt_device_probe(JT_GPU_AUTO);
    if (answer.path != JT_PATH_GPU)
        return answer;
    /* Again, since the calibration may have turned out to be of another device. */
    return is_large_enough(settings, text) ? jt_device_acquire(JT_GPU_AUTO) : jt_policy_too_small();
}
