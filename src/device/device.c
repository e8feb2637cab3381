/* The process's one device: loading the plugin, starting it, and remembering that it failed. */
#include "device/device.h"

#include <stdatomic.h>

#include "os/process.h"
#include "os/thread.h"

/* Each step is taken once, under the lock, and what it found is constant from then on. */
typedef enum device_stage {
    DEVICE_UNTOUCHED,
    DEVICE_LOADED,
    DEVICE_LISTED,
    DEVICE_START_TRIED
} device_stage;

static struct {
    jt_mutex lock;
    _Atomic device_stage stage;
    atomic_bool forked;
    atomic_size_t start_ns; /* only a 64-bit program starts a device */
    atomic_size_t budget;
    jt_plugin_config config;

    jt_loaded_plugin loaded;
    const jt_gpu_device *devices;
    size_t count;

    const char *start_problem;
} the_device = {.lock = JT_MUTEX_INIT,
#if !JT_HAS_GPU
                .stage = DEVICE_LISTED,
                .loaded = {.problem = JT_WHY_NO_GPU},
#endif
                .budget = JT_GPU_DEFAULT_BUDGET};

static atomic_bool loading_began;

/* A child has none of the plugin's threads, and may have inherited any lock in a held state. */
static void in_child(void)
{
    if (the_device.stage >= DEVICE_LOADED ? the_device.loaded.plugin != NULL : loading_began)
        the_device.forked = true;
    else
        the_device.lock = (jt_mutex)JT_MUTEX_INIT;
}

static void watch_forks(void)
{
    jt_watch_forks(in_child);
}

static bool lock_device(void)
{
    static jt_once once = JT_ONCE_INIT;
    jt_run_once(&once, watch_forks);
    if (the_device.forked)
        return false;
    jt_mutex_lock(&the_device.lock);
    return true;
}

static void load_plugin(void)
{
    loading_began = true;
    the_device.loaded = jt_plugin_load();
    const jt_plugin *const plugin = the_device.loaded.plugin;
    if (plugin && plugin->is_inherited())
        the_device.forked = true;
}

static void list_devices(void)
{
    if (the_device.loaded.plugin)
        the_device.count =
            the_device.loaded.plugin->list(&the_device.devices, the_device.config.deadline_ms);
}

static void start_device(void)
{
    const jt_plugin *const plugin = the_device.loaded.plugin;
    the_device.config.budget = the_device.budget;
    if (!the_device.config.cpus)
        the_device.config.cpus = jt_usable_cpus();
    if (plugin->start(&the_device.config))
        the_device.start_problem = jt_crosscheck_start_up(plugin);
    else
        the_device.start_problem = plugin->failure();
}

static void reach_stage(device_stage goal, void (*step)(void))
{
    if (!JT_HAS_GPU || the_device.stage >= goal || !lock_device())
        return;
    if (the_device.stage < goal) {
        const uint64_t began = jt_clock_ns();
        const int cancel_state = jt_cancel_put_off();
        step();
        jt_cancel_restore(cancel_state);
        the_device.start_ns += (size_t)(jt_clock_ns() - began);
        the_device.stage = goal;
    }
    jt_mutex_unlock(&the_device.lock);
}

static jt_device_answer no_device(jt_gpu_path path, const char *reason)
{
    return (jt_device_answer){.path = path, .reason = reason};
}

static const char *device_failure(void)
{
    if (the_device.stage == DEVICE_START_TRIED && the_device.start_problem)
        return the_device.start_problem;
    return the_device.loaded.plugin->failure();
}

static const char *objection_of_auto_mode(const jt_gpu_device *best)
{
    if (best->kind == JT_DEVICE_SOFTWARE)
        return "the only OpenCL device is a software one, which auto mode never uses";
    if (best->kind == JT_DEVICE_INTEGRATED && !jt_calibration_has_a_win(jt_calibration_for(best)))
        return "the GPU shares the host's memory, and no calibration has shown it to win";
    return NULL;
}

jt_device_answer jt_device_probe(uint32_t mode)
{
    if (mode == JT_GPU_OFF)
        return no_device(JT_PATH_OFF, JT_GPU_IS_OFF);
    reach_stage(DEVICE_LOADED, load_plugin);
    reach_stage(DEVICE_LISTED, list_devices);
    if (the_device.forked)
        return no_device(JT_PATH_FORKED, "a forked process cannot use its parent's GPU");
    if (!the_device.loaded.plugin)
        return no_device(JT_PATH_NO_PLUGIN, the_device.loaded.problem);
    if (device_failure())
        return no_device(JT_PATH_FAILED, device_failure());
    if (the_device.count == 0)
        return no_device(JT_PATH_NO_DEVICE,
                         "there is no OpenCL 1.2 device: install the GPU's OpenCL driver");
    const char *const objection =
        mode == JT_GPU_ON ? NULL : objection_of_auto_mode(the_device.devices);
    if (objection)
        return no_device(JT_PATH_UNSUITABLE, objection);
    return (jt_device_answer){JT_PATH_GPU, the_device.devices->name, the_device.loaded.plugin,
                              false};
}

const jt_plugin *jt_device_load_plugin(void)
{
    reach_stage(DEVICE_LOADED, load_plugin);
    return the_device.forked ? NULL : the_device.loaded.plugin;
}

bool jt_device_was_probed(void)
{
    return the_device.stage >= DEVICE_LISTED || the_device.forked;
}

jt_device_answer jt_device_acquire(uint32_t mode)
{
    const jt_device_answer answer = jt_device_probe(mode);
    if (!answer.plugin)
        return answer;
    reach_stage(DEVICE_START_TRIED, start_device);
    return jt_device_probe(mode);
}

static bool start_was_tried(void)
{
    return the_device.stage == DEVICE_START_TRIED && !the_device.forked && the_device.loaded.plugin;
}

const jt_plugin *jt_device_started(void)
{
    return start_was_tried() && !device_failure() ? the_device.loaded.plugin : NULL;
}

const jt_gpu_device *jt_device_listed(size_t i)
{
    return the_device.stage >= DEVICE_LISTED && !the_device.forked && i < the_device.count
               ? &the_device.devices[i]
               : NULL;
}

bool jt_device_is_forked(void)
{
    return the_device.forked;
}

const char *jt_device_plugin_path(void)
{
    return the_device.stage >= DEVICE_LOADED ? the_device.loaded.path : NULL;
}

uint64_t jt_device_memory(void)
{
    return start_was_tried() ? the_device.loaded.plugin->memory() : 0;
}

uint64_t jt_device_start_ns(void)
{
    return the_device.start_ns;
}

uint64_t jt_device_budget(void)
{
    return the_device.budget;
}

bool jt_device_configure(const jt_plugin_config *config)
{
    if (!lock_device())
        return false;
    const bool in_time = the_device.stage < DEVICE_START_TRIED;
    if (in_time) {
        the_device.config = *config;
        the_device.budget = config->budget ? jt_clamp_size(config->budget) : JT_GPU_DEFAULT_BUDGET;
    }
    jt_mutex_unlock(&the_device.lock);
    return in_time;
}
