/*
 * The started device, as the plugin's parts share it: its context, the budget, and the first
 * failure. Only the plugin's own threads may call OpenCL, or the functions below that do.
 */
#ifndef JT_OPENCL_DEVICE_H
#define JT_OPENCL_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "device/plugin.h"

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

#endif
