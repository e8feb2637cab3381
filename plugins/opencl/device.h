/*
 * The plugin's layer over OpenCL: the device, its memory, and commands to it. Only the plugin's own
 * threads may call OpenCL, or the functions below that do.
 */
#ifndef JT_OPENCL_DEVICE_H
#define JT_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "device/plugin.h"

/* ---- listing.c ------------------------------------------------------------------------------- */

#define JT_CL_MAX_DEVICES 32

/* Best first: by kind, then by memory. */
typedef struct jt_cl_listing {
    size_t count;
    jt_gpu_device devices[JT_CL_MAX_DEVICES];
    cl_device_id ids[JT_CL_MAX_DEVICES];
} jt_cl_listing;

/* Once for a process. Calls OpenCL. */
void jt_cl_list_devices(jt_cl_listing *listing);

/* ---- device.c -------------------------------------------------------------------------------- */

/* Constant once the device is started. */
typedef struct jt_cl_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; /* in order; for tasks of jt_cl_run alone */
    size_t max_group;       /* the device's limit; launches go by jt_cl_largest_group */
    uint64_t max_buffer;    /* the largest that the device allows */
    uint64_t memory;        /* of the device */
    uint64_t budget;
    bool shares_memory; /* with the host */
} jt_cl_device;

extern jt_cl_device jt_cl;

/* Fills in jt_cl, or gives back what it holds after a failed start. Both call OpenCL. */
bool jt_cl_open(cl_device_id id, uint64_t budget);
void jt_cl_close(void);

/* Ends the use of the device for good. The first reason is kept. Returns false. */
bool jt_cl_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *jt_cl_failure(void);

/* True for CL_SUCCESS; else jt_cl_fail. `doing` is such as "uploading". */
bool jt_cl_check(cl_int status, const char *doing);

/*
 * Builds sources as one program of OpenCL C 1.2; NULL after jt_cl_fail. Each FILE.cl in this folder
 * is embedded as `const char jt_cl_source_FILE[]`. Calls OpenCL.
 */
cl_program jt_cl_build(const char **sources, cl_uint count, const char *options);

bool jt_cl_kernel_new(cl_kernel *kernel, cl_program program, const char *name);

/*
 * The largest work-group, up to `wanted`, that every kernel of the program can run with: a power of
 * two, or 0 after jt_cl_fail. A kernel that needs many registers allows fewer than the device does.
 */
size_t jt_cl_largest_group(cl_program program, size_t wanted);

/* ---- memory.c -------------------------------------------------------------------------------- */

/* Memory on the device, or pinned on the host, that counts against the budget. */
typedef struct jt_cl_buffer {
    cl_mem memory;
    void *host; /* if pinned */
    size_t size;
} jt_cl_buffer;

/*
 * False, with the buffer zeroed, if the budget or the driver refuses; that alone does not fail the
 * device. Freeing takes a zeroed buffer too. These call OpenCL, from a task of jt_cl_run.
 */
bool jt_cl_buffer_new(jt_cl_buffer *buffer, size_t size, bool pinned);
void jt_cl_buffer_free(jt_cl_buffer *buffer);

/* The bytes of the budget that are in use, and that are left. */
uint64_t jt_cl_memory(void);
uint64_t jt_cl_room(void);

/* The callers' pinned memory, outside the budget: see jt_plugin. For any thread. */
jt_plugin_pin *jt_cl_pin(size_t size, char **bytes);
void jt_cl_unpin(jt_plugin_pin *pin);
bool jt_cl_is_pinned(const void *bytes, size_t len);

/* ---- commands.c ------------------------------------------------------------------------------ */

/*
 * All of these call OpenCL, and a false comes after jt_cl_fail. After a launch or a download that
 * fails, no command is still running, unless the device has hung.
 */

typedef struct jt_cl_argument {
    size_t size;
    const void *value;
} jt_cl_argument;

#define JT_CL_VALUE(variable) ((jt_cl_argument){sizeof(variable), &(variable)})

static inline jt_cl_argument jt_cl_pass(const jt_cl_buffer *buffer)
{
    return (jt_cl_argument){sizeof(cl_mem), &buffer->memory};
}

/* Only enqueues. `group` is from jt_cl_largest_group, and the arguments end with one of size 0. */
bool jt_cl_launch(cl_command_queue commands, cl_kernel kernel, size_t groups, size_t group,
                  const jt_cl_argument *arguments);

#define JT_CL_LAUNCH(commands, kernel, groups, group, ...)                                         \
    jt_cl_launch(commands, kernel, groups, group, (const jt_cl_argument[]){__VA_ARGS__, {0, NULL}})

/* Only enqueues: `from` must stay as it is until a later download has returned. */
bool jt_cl_upload(cl_command_queue commands, const jt_cl_buffer *to, size_t offset,
                  const void *from, size_t size);

/*
 * Sleeps until the bytes have arrived, and so until all earlier commands are done. Those upload
 * `bytes_ahead`, which tells how long that will be.
 */
bool jt_cl_download(cl_command_queue commands, const jt_cl_buffer *from, size_t offset, void *to,
                    size_t size, size_t bytes_ahead);

/* ---- search.c -------------------------------------------------------------------------------- */

extern const struct jt_plugin_search jt_cl_search;

#endif
