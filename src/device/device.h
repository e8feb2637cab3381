/* The process's one device: loading the plugin, starting it, and remembering that it failed. */
#ifndef JT_DEVICE_DEVICE_H
#define JT_DEVICE_DEVICE_H

#include "device/plugin.h"

#define JT_GPU_IS_OFF "the GPU is turned off"

/* JT_PATH_GPU and the device's name, or why not. */
typedef struct jt_device_answer {
    jt_gpu_path path;
    const char *reason;
    const jt_plugin *plugin; /* with JT_PATH_GPU */
    bool is_starting;        /* see jt_policy_choose */
} jt_device_answer;

/* Starts the device if need be, and if `mode`, a jt_options.gpu, allows one of its kind. */
jt_device_answer jt_device_acquire(uint32_t mode);

/* As jt_device_acquire, but only loads the plugin and lists the devices. */
jt_device_answer jt_device_probe(uint32_t mode);
bool jt_device_was_probed(void);

/* Loads the plugin, which is quick, but no driver. NULL if there is none to use. */
const jt_plugin *jt_device_load_plugin(void);

/* The plugin, if its device is started, has not failed, and is this process's. Loads nothing. */
const jt_plugin *jt_device_started(void);

/* The devices, best first, as far as they have been listed. Loads nothing. */
const jt_gpu_device *jt_device_listed(size_t i);

/* Whether this is a forked child, which must not call the plugin at all, not even to free. */
bool jt_device_is_forked(void);

/* The plugin's file or NULL, its memory, and the time spent on loading and starting it so far. */
const char *jt_device_plugin_path(void);
uint64_t jt_device_memory(void);
uint64_t jt_device_start_ns(void);

/* What the device will be started with; a budget of 0 is the default. False if it is too late. */
bool jt_device_configure(const jt_plugin_config *config);
uint64_t jt_device_budget(void);

#endif
