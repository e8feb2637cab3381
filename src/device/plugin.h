/*
 * What the core and the GPU plugin know of each other. The plugin exports one function, and never
 * calls the core. Any thread may call it, on a small stack: it calls the driver from its own.
 * No call waits for a device that hangs longer than a deadline, and then the device has failed.
 * Messages are never freed. Several copies of the core may share it, as when two libraries of a
 * program each have jtape linked in, or libjtape.so is unloaded and loaded again.
 */
#ifndef JT_DEVICE_PLUGIN_H
#define JT_DEVICE_PLUGIN_H

#include <stdatomic.h>

#include "engine/window.h"
#include "jtape/gpu.h"

/* Raise it with any change here, in request.h or search_plugin.h, to the index or the tape. */
#define JT_PLUGIN_VERSION 5u
#define JT_PLUGIN_FILE "libjtape-opencl.so"
#define JT_PLUGIN_ENTRY "jt_plugin_entry"

/* Whether a reused tape is pinned where it lies, or copied through the plugin's own. */
typedef enum jt_pinning { JT_PIN_IF_FASTER, JT_PIN_ALWAYS, JT_PIN_NEVER } jt_pinning;

/* After the first two, zero leaves the choice to the plugin: those are for tests and tuning. */
typedef struct jt_plugin_config {
    uint64_t budget;
    size_t cpus;         /* that the process may use */
    size_t window_bytes; /* a power of two from 64 to 16,384 */
    size_t chunk_bytes;  /* a power of two */
    size_t queues;       /* chunks that are on their way through the device at once */
    jt_pinning pinning;
    uint32_t deadline_ms; /* after which the device counts as hung; only `list` takes it */
} jt_plugin_config;

typedef struct jt_plugin_pin jt_plugin_pin;

typedef struct jt_plugin {
    /* Whether a fork has copied it from another process. If so, nothing else may be called. */
    bool (*is_inherited)(void);

    /*
     * For a thread that goes on while another starts the device. If it calls exit() or ends before
     * `*is_starting` is cleared, it first waits for the driver. That flag must never be unloaded.
     */
    void (*watch_exit)(const atomic_bool *is_starting);

    /* The usable devices, best first. Called before all that follows. */
    size_t (*list)(const jt_gpu_device **devices, uint32_t deadline_ms);

    /* Starts the first device. Called before all that follows; the first `config` holds. */
    bool (*start)(const jt_plugin_config *config);

    /* Why the device is of no more use, or NULL. A failure is for good. */
    const char *(*failure)(void);

    /* The bytes of the budget that are in use. */
    uint64_t (*memory)(void);

    /* Host memory that the device reads directly. NULL if there is none to be had. */
    jt_plugin_pin *(*pin)(size_t size, char **bytes);
    void (*unpin)(jt_plugin_pin *pin);
    bool (*is_pinned)(const void *bytes, size_t len);

    /* Ranges in, and their tapes or indexes out. */
    const struct jt_plugin_requests *requests;

    /* Search in a text that stays on the device. */
    const struct jt_plugin_search *search;
} jt_plugin;

/* NULL unless the plugin was built for `version`. */
typedef const jt_plugin *jt_plugin_entry_fn(uint32_t version);

#endif
