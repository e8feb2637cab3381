/* The started device: its context, building its kernels, and its first failure. */
#include "device.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_GROUP 256  /* as in the kernels */
#define MAX_KERNELS 16 /* of one program */

jt_cl_device jt_cl;

static _Atomic(const char *) failure;

bool jt_cl_fail(const char *format, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char reason[400];
    pthread_mutex_lock(&lock);
    if (!failure) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        failure = reason;
    }
    pthread_mutex_unlock(&lock);
    return false;
}

const char *jt_cl_failure(void)
{
    return failure;
}

bool jt_cl_check(cl_int status, const char *doing)
{
    return status == CL_SUCCESS ||
           jt_cl_fail("the OpenCL device failed while %s (error %d)", doing, (int)status);
}

static bool ask(cl_device_info what, void *answer, size_t size)
{
    return jt_cl_check(clGetDeviceInfo(jt_cl.id, what, size, answer, NULL), "describing itself");
}

bool jt_cl_open(cl_device_id id, uint64_t budget)
{
    jt_cl.id = id;
    jt_cl.budget = budget;

    cl_platform_id platform;
    size_t group, items[16];
    cl_bool unified;
    if (!ask(CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id)) ||
        !ask(CL_DEVICE_MAX_WORK_GROUP_SIZE, &group, sizeof group) ||
        !ask(CL_DEVICE_MAX_WORK_ITEM_SIZES, items, sizeof items) ||
        !ask(CL_DEVICE_MAX_MEM_ALLOC_SIZE, &jt_cl.max_buffer, sizeof jt_cl.max_buffer) ||
        !ask(CL_DEVICE_GLOBAL_MEM_SIZE, &jt_cl.memory, sizeof jt_cl.memory) ||
        !ask(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified, sizeof unified))
        return false;
    jt_cl.shares_memory = unified;
    jt_cl.max_group = jt_min(group, items[0]);

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int status;
    jt_cl.context = clCreateContext(properties, 1, &id, NULL, NULL, &status);
    if (!jt_cl_check(status, "creating a context"))
        return false;
    jt_cl.queue = clCreateCommandQueue(jt_cl.context, id, 0, &status);
    return jt_cl_check(status, "creating a queue");
}

void jt_cl_close(void)
{
    if (jt_cl.queue)
        clReleaseCommandQueue(jt_cl.queue);
    if (jt_cl.context)
        clReleaseContext(jt_cl.context);
    jt_cl.queue = NULL;
    jt_cl.context = NULL;
}

static void fail_with_log(cl_program program, cl_int status)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, jt_cl.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *const log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, jt_cl.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *const line = log ? log + strspn(log, "\r\n ") : "";
    jt_cl_fail("the OpenCL device failed while building the kernels (error %d)%s%.*s", (int)status,
               *line ? ": " : "", (int)strcspn(line, "\r\n"), line);
    free(log);
}

cl_program jt_cl_build(const char **sources, cl_uint count, const char *options)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(jt_cl.context, count, sources, NULL, &status);
    if (!jt_cl_check(status, "reading the kernels"))
        return NULL;

    /* Some compilers print their warnings to the program's stderr. */
    char all_options[256];
    snprintf(all_options, sizeof all_options, "-cl-std=CL1.2 -w %s", options);
    status = clBuildProgram(program, 1, &jt_cl.id, all_options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    fail_with_log(program, status);
    clReleaseProgram(program);
    return NULL;
}

bool jt_cl_kernel_new(cl_kernel *kernel, cl_program program, const char *name)
{
    cl_int status;
    *kernel = clCreateKernel(program, name, &status);
    return jt_cl_check(status, "creating a kernel");
}

/* The driver lists the kernels, so that none can be forgotten here. */
size_t jt_cl_largest_group(cl_program program, size_t wanted)
{
    cl_kernel kernels[MAX_KERNELS];
    cl_uint count = 0;
    if (!jt_cl_check(clCreateKernelsInProgram(program, MAX_KERNELS, kernels, &count),
                     "creating a kernel"))
        return 0;
    size_t least = jt_min(wanted, jt_cl.max_group);
    bool described = true;
    for (cl_uint i = 0; i < count; i++) {
        size_t limit = 0;
        const cl_int status = clGetKernelWorkGroupInfo(
            kernels[i], jt_cl.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
        described &= jt_cl_check(status, "describing a kernel");
        least = jt_min(least, limit);
        clReleaseKernel(kernels[i]);
    }
    size_t group = MAX_GROUP;
    while (group > jt_max(least, 1))
        group /= 2;
    return described ? group : 0;
}
