/* device.h for a build that cannot load the plugin. */
#include "device/device.h"

#include <stdatomic.h>

#include "os/platform.h"

#if !JT_HAS_GPU

static _Atomic uint64_t unused_budget = JT_GPU_DEFAULT_BUDGET;

jt_device_answer jt_device_probe(uint32_t mode)
{
    return mode == JT_GPU_OFF ? (jt_device_answer){JT_PATH_OFF, JT_GPU_IS_OFF, NULL}
                              : (jt_device_answer){JT_PATH_NO_PLUGIN, JT_WHY_NO_GPU, NULL};
}

jt_device_answer jt_device_acquire(uint32_t mode)
{
    return jt_device_probe(mode);
}

bool jt_device_has_plugin(void)
{
    return false;
}

bool jt_device_was_probed(void)
{
    return true;
}

const jt_plugin *jt_device_started(void)
{
    return NULL;
}

const jt_gpu_device *jt_device_listed(size_t i)
{
    (void)i;
    return NULL;
}

bool jt_device_is_forked(void)
{
    return false;
}

const char *jt_device_plugin_path(void)
{
    return NULL;
}

uint64_t jt_device_memory(void)
{
    return 0;
}

uint64_t jt_device_start_ns(void)
{
    return 0;
}

bool jt_device_configure(const jt_plugin_config *config)
{
    unused_budget = config->budget ? config->budget : JT_GPU_DEFAULT_BUDGET;
    return true;
}

uint64_t jt_device_budget(void)
{
    return unused_budget;
}

#endif
