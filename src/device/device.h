/*
 * The core's side of the GPU: the process's one device, the test that it must pass, and the rules
 * that say which texts go to it. Its part in one parse is in offload.h.
 */
#ifndef JT_DEVICE_DEVICE_H
#define JT_DEVICE_DEVICE_H

#include "device/plugin.h"
#include "document/doc.h"
#include "engine/engine.h"

/* ---- loader.c -------------------------------------------------------------------------------- */

typedef struct jt_loaded_plugin {
    const jt_plugin *plugin; /* or NULL, with a problem */
    const char *path;
    const char *problem;
} jt_loaded_plugin;

/* Once for a process. The plugin is never unloaded, because its threads and the driver's go on. */
jt_loaded_plugin jt_plugin_load(void);

/* ---- device.c -------------------------------------------------------------------------------- */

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

/* ---- crosscheck.c, crosscheck_tape.c and start_up_test.c ------------------------------------- */

/* The device's index and tape against the CPU's: at start-up, and in tests and benchmarks. */

typedef enum jt_crosscheck_result {
    JT_CHECK_SAME_INDEX, /* every position, and the state at the end */
    JT_CHECK_SAME_FAULT, /* the device declines a range in which the CPU finds fault */
    JT_CHECK_SAME_TAPE,  /* every edge, and every value below it */
    JT_CHECK_DECLINED,   /* the device gave no answer for a range that the CPU takes */
    JT_CHECK_DIFFERENT,
    JT_CHECK_NOT_RUN /* no memory, no SIMD kernel, or the device failed */
} jt_crosscheck_result;

/* The index of one range. `len` is a multiple of JT_BLOCK_BYTES, and not 0. */
jt_crosscheck_result jt_crosscheck(const jt_plugin *plugin, const uint8_t *text, size_t len);

/* For a range that is not empty, with the default options. */
jt_crosscheck_result jt_crosscheck_tape(const jt_plugin *plugin, jt_text_range range);

/* Checks texts that reach every part of the kernels. NULL, or what is wrong. */
const char *jt_crosscheck_start_up(const jt_plugin *plugin);

/* ---- calibration.c --------------------------------------------------------------------------- */

/* No default or calibrated threshold is lower, so a smaller text need not look one up. */
#define JT_GPU_LEAST_THRESHOLD ((size_t)1 << 20)

/* The same before the device is started. Reading the file slows a smaller parse by a tenth. */
#define JT_GPU_LEAST_COLD_THRESHOLD ((size_t)16 << 20)

#define JT_CALIBRATION_MAX_ROWS 9 /* 1, 2, 4 ... 256 threads */

typedef struct jt_calibration_row {
    uint64_t threads;
    jt_gpu_thresholds thresholds;
} jt_calibration_row;

/* Rows in rising order of threads; those not in use are zero. */
typedef struct jt_calibration {
    uint64_t key; /* of the device, its driver and jtape's version */
    jt_calibration_row rows[JT_CALIBRATION_MAX_ROWS];
} jt_calibration;

uint64_t jt_calibration_key(const jt_gpu_device *device);

/*
 * The calibration of a device, or NULL. The file is read once. Listing devices loads the driver,
 * which is the cost that a threshold avoids. So until then, pass NULL to take the file on trust.
 */
const jt_calibration *jt_calibration_for(const jt_gpu_device *device);

/* Whether the device beat the CPU at any size and count of threads. Takes NULL too. */
bool jt_calibration_has_a_win(const jt_calibration *calibration);

/* From the first row with at least that many threads. Past the last row all are JT_GPU_NEVER. */
jt_gpu_thresholds jt_calibration_thresholds(const jt_calibration *calibration, size_t threads);

/* Makes it this process's calibration, and replaces the file. */
jt_status jt_calibration_adopt(const jt_calibration *calibration, jt_error *err);

/* Thresholds from one or more timings of one thread count, in rising order of size. */
jt_gpu_thresholds jt_calibration_from_trials(const jt_gpu_trial *trials, size_t count,
                                             double start_seconds);

/* ---- policy.c -------------------------------------------------------------------------------- */

/* The defaults for a parse on `threads` in a process that has `cpus`. */
jt_gpu_thresholds jt_policy_defaults(size_t threads, size_t cpus);

/* Auto mode's thresholds: the caller's, a calibration's or the defaults. Loads no plugin. */
jt_gpu_thresholds jt_policy_thresholds(const jt_settings *settings);

/* What the settings and the build say against the device, or JT_PATH_GPU and no plugin. */
jt_device_answer jt_policy_by_settings(const jt_settings *settings);

/* The answer for a text that is below the threshold. */
jt_device_answer jt_policy_too_small(void);

/* Whether the device would write the tape. If not, it only runs stage 1. */
static inline bool jt_policy_writes_tape(const jt_settings *settings)
{
    return !(settings->flags & JT_KEEP_SPANS);
}

/*
 * The started device, if the document's text is to go to it. Auto mode never waits for a start: it
 * leaves that to a thread of its own, and answers `is_starting`. Ask again when that has ended.
 */
jt_device_answer jt_policy_choose(const jt_doc *doc);
bool jt_policy_is_starting(void);

#endif
