/*
 * Commands to the device. All of this calls OpenCL, and a false comes after jt_cl_fail. After a
 * launch or a download that fails, no command is still running, unless the device has hung.
 */
#ifndef JT_OPENCL_COMMANDS_H
#define JT_OPENCL_COMMANDS_H

#include "device.h"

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

#endif
