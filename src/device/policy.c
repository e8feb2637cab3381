/* When a parse goes to the device, and starting that in the background for auto mode. */
#include <stdatomic.h>

#include "device/device.h"
#include "os/process.h"
#include "os/thread.h"

#define IN_MIB(count) ((uint64_t)(count) << 20)

/* The sizes from which the device keeps up in a new document, on the CPU's best texts. */
static const jt_calibration default_table = {
    .rows = {{.threads = 1, .thresholds = {IN_MIB(3072), IN_MIB(8), IN_MIB(4)}},
             {.threads = 2, .thresholds = {IN_MIB(6144), IN_MIB(16), IN_MIB(8)}},
             {.threads = 4, .thresholds = {JT_GPU_NEVER, IN_MIB(64), IN_MIB(64)}},
             {.threads = 8, .thresholds = {JT_GPU_NEVER, IN_MIB(512), IN_MIB(256)}},
             {.threads = 16, .thresholds = {JT_GPU_NEVER, JT_GPU_NEVER, IN_MIB(512)}}},
};

/* Without CPUs to spare, the plugin's copies of ordinary text cost about as much as parsing it. */
jt_gpu_thresholds jt_policy_defaults(size_t threads, size_t cpus)
{
    const jt_gpu_thresholds from = jt_calibration_thresholds(&default_table, threads);
    return threads <= cpus / 2 ? from
                               : (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, from.pinned};
}

jt_gpu_thresholds jt_policy_thresholds(const jt_settings *settings)
{
    const uint64_t given = settings->gpu_threshold;
    if (given)
        return (jt_gpu_thresholds){given, given, given};
    /* With spans the device runs only stage 1, which gains a tenth at best, and mostly loses. */
    if (!jt_policy_writes_tape(settings))
        return (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, JT_GPU_NEVER};
    const size_t threads = jt_thread_count(settings->threads);
    const jt_calibration *const calibration = jt_calibration_for(jt_device_listed(0));
    return calibration ? jt_calibration_thresholds(calibration, threads)
                       : jt_policy_defaults(threads, jt_usable_cpus());
}

jt_device_answer jt_policy_by_settings(const jt_settings *settings)
{
    if (settings->gpu == JT_GPU_OFF)
        return (jt_device_answer){.path = JT_PATH_OFF, .reason = JT_GPU_IS_OFF};
    const char *const objection =
        settings->flags & JT_ONE_VALUE        ? "a parse of one value stays on the CPU"
        : settings->flags & JT_ALLOW_COMMENTS ? "a text that may have comments stays on the CPU"
        : !settings->kernel->parse            ? "the scalar kernel has no stage 1 to hand over"
                                              : NULL;
    if (objection)
        return (jt_device_answer){.path = JT_PATH_OPTIONS, .reason = objection};
    return JT_HAS_GPU ? (jt_device_answer){.path = JT_PATH_GPU} : jt_device_probe(settings->gpu);
}

jt_device_answer jt_policy_too_small(void)
{
    return (jt_device_answer){.path = JT_PATH_SMALL,
                              .reason = "the text is below the GPU threshold"};
}

static bool is_large_enough(const jt_settings *settings, jt_str text)
{
    const jt_plugin *const plugin = jt_device_started();
    if (!plugin && !settings->gpu_threshold && text.len < JT_GPU_LEAST_COLD_THRESHOLD)
        return false;
    const jt_gpu_thresholds from = jt_policy_thresholds(settings);
    return text.len >= from.cold ||
           (plugin && (text.len >= from.started ||
                       (text.len >= from.pinned && plugin->is_pinned(text.ptr, text.len))));
}

/* ---- Starting beside a parse ----------------------------------------------------------------- */

/* The thread may outlive the parse, so it has a copy of the settings and the text's length. */
static struct {
    atomic_bool is_running;
    jt_settings settings;
    size_t len;
} starter;

/* The size is tested again, since a calibration may turn out to be of another device. */
static void *start_if_wanted(void *unused)
{
    if (jt_device_probe(JT_GPU_AUTO).plugin &&
        is_large_enough(&starter.settings, (jt_str){NULL, starter.len}))
        jt_device_acquire(JT_GPU_AUTO);
    starter.is_running = false;
    return unused;
}

static jt_device_answer start_beside(const jt_doc *doc, const jt_plugin *plugin)
{
    if (!atomic_exchange(&starter.is_running, true)) {
        starter.settings = doc->settings;
        starter.len = doc->text.len;
        if (!jt_run_in_background(start_if_wanted)) {
            start_if_wanted(NULL);
            return jt_device_started() ? jt_device_probe(JT_GPU_AUTO) : jt_policy_too_small();
        }
    }
    plugin->watch_exit(&starter.is_running);
    return (jt_device_answer){.path = JT_PATH_SMALL,
                              .reason = "the CPU had parsed the text before the GPU was started",
                              .is_starting = true};
}

bool jt_policy_is_starting(void)
{
    return starter.is_running;
}

jt_device_answer jt_policy_choose(const jt_doc *doc)
{
    const jt_settings *const settings = &doc->settings;
    jt_device_answer answer = jt_policy_by_settings(settings);
    if (answer.path != JT_PATH_GPU)
        return answer;
    if (settings->gpu == JT_GPU_ON)
        return jt_device_acquire(JT_GPU_ON);

    const bool is_wanted = is_large_enough(settings, doc->text);
    if (!jt_device_was_probed()) {
        if (!is_wanted)
            return jt_policy_too_small();
        const jt_plugin *const plugin = jt_device_load_plugin();
        if (plugin)
            return start_beside(doc, plugin);
    }
    /* What is wrong with the device is free to know by now, and is the better reason. */
    answer = jt_device_probe(JT_GPU_AUTO);
    if (answer.path != JT_PATH_GPU)
        return answer;
    if (!is_wanted)
        return jt_policy_too_small();
    return jt_device_started() ? answer : start_beside(doc, answer.plugin);
}
