/*
 * Parsing on a GPU, through the OpenCL plugin. None of this is needed to use a GPU:
 * jt_options.gpu and .gpu_threshold decide that. It is for starting the device ahead of time,
 * feeding it faster, and asking what happened.
 *
 * A process has one device: the first of jt_gpu_device_at. Once started it stays started, and once
 * it has failed it is not tried again. A child forked after the plugin was loaded has no device.
 * Any thread may call any of these at any time. Strings given out last as long as the process.
 * What belongs to the device, and not to a document or buffer, comes from malloc.
 */
#ifndef JTAPE_GPU_H
#define JTAPE_GPU_H

#include "../jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Starting -------------------------------------------------------------------------------- */

#define JT_GPU_DEFAULT_BUDGET ((uint64_t)3 << 30)
#define JT_GPU_MIN_BUDGET ((uint64_t)1 << 20)

/*
 * Limits the plugin's working memory, on the device and pinned together; 0 restores the default.
 * JT_ERR_ARGUMENT if it is below JT_GPU_MIN_BUDGET, or the device has been started or
 * belongs to a parent process.
 */
JT_API jt_status jt_gpu_set_budget(uint64_t bytes, jt_error *err);

/*
 * Starts the device now, if opt->gpu allows one of its kind. That takes up to a few seconds, and
 * lowers the size from which JT_GPU_AUTO uses it. JT_ERR_GPU says why there is none; parses in auto
 * mode work all the same.
 */
JT_API jt_status jt_gpu_start(const jt_options *opt, jt_error *err);

/* ---- Pinned input ---------------------------------------------------------------------------- */

/*
 * Memory that the device reads directly, at the speed of the bus. Parse any part of it as usual. It
 * is slow to get, so keep and reuse it. It does not count against the budget. A forked child may
 * free its parent's buffer, but must not touch the bytes.
 */
typedef struct jt_gpu_buffer jt_gpu_buffer;

/*
 * Starts the device as jt_gpu_start does. If nothing can be pinned, JT_GPU_ON fails, and the other
 * modes give ordinary memory from opt->allocator. NULL on failure.
 */
JT_API jt_gpu_buffer *jt_gpu_buffer_new(size_t size, const jt_options *opt, jt_error *err);

/* The bytes, not cleared, valid until the buffer is freed. NULL for NULL. */
JT_API char *jt_gpu_buffer_data(const jt_gpu_buffer *buffer);
JT_API bool jt_gpu_buffer_is_pinned(const jt_gpu_buffer *buffer);

/* Takes NULL too. No parse may be reading the buffer. */
JT_API void jt_gpu_buffer_free(jt_gpu_buffer *buffer);

/* ---- Which path a parse took ----------------------------------------------------------------- */

/* The numbers never change. All but JT_PATH_GPU mean that the CPU finished the work alone. */
typedef enum jt_gpu_path {
    JT_PATH_GPU = 1,
    JT_PATH_OFF = 2,        /* JT_GPU_OFF */
    JT_PATH_SMALL = 3,      /* below the threshold, or parsed before the device had started */
    JT_PATH_OPTIONS = 4,    /* JT_ONE_VALUE, comments, the scalar kernel, tight max_memory */
    JT_PATH_NO_PLUGIN = 5,  /* not found, not loadable, or of another version */
    JT_PATH_NO_DEVICE = 6,  /* OpenCL offers none */
    JT_PATH_UNSUITABLE = 7, /* auto mode leaves this kind of device alone */
    JT_PATH_FAILED = 8,     /* the device failed, now or earlier */
    JT_PATH_FORKED = 9      /* the device belongs to the parent process */
} jt_gpu_path;

typedef struct jt_gpu_report {
    jt_gpu_path path;
    const char *reason;   /* the same in words, with the particulars; never NULL */
    double start_seconds; /* of loading the plugin and starting the device, during this parse */
    double wait_seconds;  /* that the parse stood waiting for the device */
    uint64_t bytes;       /* of text that the device read */
    uint64_t tape_bytes;  /* of those, that it turned into tape; 0 if the parse failed */
} jt_gpu_report;

/* For the last parse into `doc`, even a failed one. NULL reads as JT_PATH_OFF. */
JT_API jt_gpu_report jt_doc_gpu_report(const jt_doc *doc);

/* ---- What there is --------------------------------------------------------------------------- */

typedef enum jt_gpu_kind {
    JT_DEVICE_DISCRETE = 1,   /* a GPU with memory of its own */
    JT_DEVICE_INTEGRATED = 2, /* one that shares the host's: auto mode needs a calibration */
    JT_DEVICE_SOFTWARE = 3    /* anything else: auto mode never uses it */
} jt_gpu_kind;

typedef struct jt_gpu_device {
    const char *name;
    const char *platform;
    const char *driver; /* its version */
    uint64_t memory;
    jt_gpu_kind kind;
} jt_gpu_device;

/* The usable devices, best first; then NULL. Loads the plugin and the drivers, but starts none. */
JT_API const jt_gpu_device *jt_gpu_device_at(size_t i);

#define JT_GPU_NEVER UINT64_MAX

/* The sizes from which auto mode uses the device, or JT_GPU_NEVER. */
typedef struct jt_gpu_thresholds {
    uint64_t cold;    /* if the parse has to start it */
    uint64_t started; /* if it is started */
    uint64_t pinned;  /* and the text lies in a jt_gpu_buffer */
} jt_gpu_thresholds;

typedef struct jt_gpu_info {
    const char *plugin;  /* the file that was loaded, or NULL */
    const char *problem; /* why a large text would not go to the device, or NULL */
    jt_gpu_thresholds thresholds;
    uint64_t budget;
    uint64_t memory; /* of the budget, in use now */
    bool calibrated; /* the thresholds come from jt_gpu_calibrate */
    bool started;
} jt_gpu_info;

/*
 * How things stand for parses with `opt`. Loads as jt_gpu_device_at does. Having no plugin or no
 * device is no error: see `problem`.
 */
JT_API jt_status jt_gpu_describe(jt_gpu_info *out, const jt_options *opt, jt_error *err);

/* ---- Calibration ----------------------------------------------------------------------------- */

/* The median times of whole parses of one text. */
typedef struct jt_gpu_trial {
    uint64_t bytes;
    uint32_t threads;
    double cpu_seconds;
    double gpu_seconds;
    double pinned_seconds;
} jt_gpu_trial;

/* Zero is every field's default, and NULL means all defaults. */
typedef struct jt_calibrate_options {
    uint32_t threads;   /* tries 1, 2, 4 and so on up to this many; JT_THREADS_ALL */
    uint64_t max_bytes; /* the largest text to try, from 1 MiB; 256 MiB */
    jt_str sample;      /* a typical JSON text, repeated to make the others; a built-in one */
    /* Called after each trial, on the caller's thread. `trial` lasts until it returns. */
    void (*progress)(void *context, const jt_gpu_trial *trial);
    void *context;
} jt_calibrate_options;

#define JT_CALIBRATE_OPTIONS_INIT JT_ZEROS_

/*
 * Times both paths, which takes some seconds and is best done on a quiet machine. The result
 * replaces the default thresholds, in this process and, through $XDG_CACHE_HOME/jtape, in later
 * ones; for more threads than were tried it is JT_GPU_NEVER. A sample that is not JSON gives its
 * parse error. JT_ERR_GPU without a device; JT_ERR_IO if the result holds here but was not saved.
 */
JT_API jt_status jt_gpu_calibrate(const jt_calibrate_options *opt, jt_error *err);

#ifdef __cplusplus
}
#endif

#endif
