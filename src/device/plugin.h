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

/* Raise it with any change here or in request.h, or to the layout of the index or the tape. */
#define JT_PLUGIN_VERSION 6u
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

/* ---- Search ---------------------------------------------------------------------------------- */

#define JT_NEEDLE_BYTES 64

/* What the device looks for: byte i matches c if (c | folds[i]) == bytes[i]. As in search.cl. */
typedef struct jt_needle {
    uint32_t len;     /* from 1 */
    uint32_t rare[2]; /* the bytes to test first */
    uint8_t bytes[JT_NEEDLE_BYTES];
    uint8_t folds[JT_NEEDLE_BYTES];
} jt_needle;

/* The hits that one call found, rising. */
typedef struct jt_hit_batch {
    uint32_t *offsets; /* the caller's, with room for the text's `batch_hits` */
    size_t count;
    size_t base; /* what the offsets count from */
    size_t end;  /* these are all the hits before here */
} jt_hit_batch;

typedef struct jt_plugin_text jt_plugin_text;

struct jt_plugin_search {
    /*
     * Copies at least one byte to the device. NULL if they do not fit, or if the device fails,
     * which jt_plugin.failure tells.
     */
    jt_plugin_text *(*upload)(const uint8_t *bytes, size_t len, size_t batch_hits);
    void (*release)(jt_plugin_text *text);

    /*
     * Tests the places from `from` towards `to`, at each of which the needle fits in the text. May
     * stop early, but not at `from`. False if the device has failed.
     */
    bool (*find)(jt_plugin_text *text, const jt_needle *needle, size_t from, size_t to,
                 jt_hit_batch *batch);
};

/* ---- The whole table ------------------------------------------------------------------------- */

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

    /* Ranges in, and their tapes or indexes out: see request.h. */
    const struct jt_plugin_requests *requests;

    /* Search in a text that stays on the device. */
    const struct jt_plugin_search *search;
} jt_plugin;

/* NULL unless the plugin was built for `version`. */
typedef const jt_plugin *jt_plugin_entry_fn(uint32_t version);

#endif
