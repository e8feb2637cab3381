#include "offload/device.h"

#include <pthread.h>
#include <stdatomic.h>

#include "offload/cancel.h"
#include "offload/clock.h"
#include "offload/crosscheck.h"
#include "offload/loader.h"
#include "offload/verdict.h"

/* Each step is taken once, under the lock, and what it found is constant from then on. */
typedef enum stage { UNTOUCHED, LISTED, START_TRIED } stage;

static struct {
    pthread_mutex_t lock;
    _Atomic stage stage;
    atomic_bool forked;
    _Atomic uint64_t start_ns;
    _Atomic uint64_t budget;
    jt_plugin_config config;

    jt_loaded_plugin loaded;
    const jt_gpu_device *devices;
    size_t count;

    const char *start_problem;
} device = {.lock = PTHREAD_MUTEX_INITIALIZER, .budget = JT_GPU_DEFAULT_BUDGET};

static atomic_bool loading_began;

/* A child has none of the plugin's threads, and may have inherited any lock in a held state. */
static void in_child(void)
{
    if (device.stage >= LISTED ? device.loaded.plugin != NULL : loading_began)
        device.forked = true;
    else
        device.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_child);
}

static bool lock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return !device.forked && pthread_mutex_lock(&device.lock) == 0;
}

static void load(void)
{
    loading_began = true;
    device.loaded = jt_plugin_load();
    const jt_plugin *const plugin = device.loaded.plugin;
    if (plugin && plugin->is_inherited())
        device.forked = true;
    else if (plugin)
        device.count = plugin->list(&device.devices);
}

static void start(void)
{
    const jt_plugin *const plugin = device.loaded.plugin;
    device.config.budget = device.budget;
    if (plugin->start(&device.config))
        device.start_problem = jt_crosscheck_start_up(plugin);
    else
        device.start_problem = plugin->failure();
}

static void reach(stage goal, void (*step)(void))
{
    if (device.stage >= goal || !lock())
        return;
    if (device.stage < goal) {
        const uint64_t began = jt_clock_ns();
        const int cancel_state = jt_cancel_put_off();
        step();
        jt_cancel_restore(cancel_state);
        device.start_ns += jt_clock_ns() - began;
        device.stage = goal;
    }
    pthread_mutex_unlock(&device.lock);
}

static jt_device_answer refuse(jt_gpu_path path, const char *reason)
{
    return (jt_device_answer){.path = path, .reason = reason};
}

static const char *failure(void)
{
    if (device.stage == START_TRIED && device.start_problem)
        return device.start_problem;
    return device.loaded.plugin->failure();
}

static const char *objection_of_auto_mode(const jt_gpu_device *best)
{
    if (best->kind == JT_DEVICE_SOFTWARE)
        return "the only OpenCL device is a software one, which auto mode never uses";
    if (best->kind == JT_DEVICE_INTEGRATED && !jt_verdict_has_a_win(jt_verdict_for(best)))
        return "the GPU shares the host's memory, and no calibration has shown it to win";
    return NULL;
}

jt_device_answer jt_device_probe(uint32_t mode)
{
    if (mode == JT_GPU_OFF)
        return refuse(JT_PATH_OFF, JT_GPU_IS_OFF);
    reach(LISTED, load);
    if (device.forked)
        return refuse(JT_PATH_FORKED, "a forked process cannot use its parent's GPU");
    if (!device.loaded.plugin)
        return refuse(JT_PATH_NO_PLUGIN, device.loaded.problem);
    if (failure())
        return refuse(JT_PATH_FAILED, failure());
    if (device.count == 0)
        return refuse(JT_PATH_NO_DEVICE,
                      "there is no OpenCL 1.2 device: install the GPU's OpenCL driver");
    const char *const objection = mode == JT_GPU_ON ? NULL : objection_of_auto_mode(device.devices);
    if (objection)
        return refuse(JT_PATH_UNSUITABLE, objection);
    return (jt_device_answer){JT_PATH_GPU, device.devices->name, device.loaded.plugin};
}

bool jt_device_was_probed(void)
{
    return device.stage >= LISTED || device.forked;
}

jt_device_answer jt_device_acquire(uint32_t mode)
{
    const jt_device_answer answer = jt_device_probe(mode);
    if (!answer.plugin)
        return answer;
    reach(START_TRIED, start);
    return jt_device_probe(mode);
}

const jt_plugin *jt_device_started(void)
{
    return device.stage == START_TRIED && !device.forked && !failure() ? device.loaded.plugin
                                                                       : NULL;
}

const jt_gpu_device *jt_device_listed(size_t i)
{
    return device.stage >= LISTED && !device.forked && i < device.count ? &device.devices[i] : NULL;
}

bool jt_device_is_forked(void)
{
    return device.forked;
}

const char *jt_device_plugin_path(void)
{
    return device.stage >= LISTED ? device.loaded.path : NULL;
}

uint64_t jt_device_memory(void)
{
    return device.stage == START_TRIED && !device.forked ? device.loaded.plugin->memory() : 0;
}

uint64_t jt_device_start_ns(void)
{
    return device.start_ns;
}

uint64_t jt_device_budget(void)
{
    return device.budget;
}

bool jt_device_configure(const jt_plugin_config *config)
{
    if (!lock())
        return false;
    const bool in_time = device.stage < START_TRIED;
    if (in_time) {
        device.config = *config;
        device.budget = config->budget ? config->budget : JT_GPU_DEFAULT_BUDGET;
    }
    pthread_mutex_unlock(&device.lock);
    return in_time;
}
