#include "driver.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "os/platform.h"
#include "support/must.h"

#define FAILURE CL_OUT_OF_RESOURCES

driver_state driver;

static const char *_Atomic failing;
static atomic_long calls_until_failure;

void driver_fail(const char *function, size_t nth)
{
    failing = NULL;
    calls_until_failure = (long)nth;
    failing = function;
}

static atomic_bool only_hangs;

void driver_hang(const char *function, size_t nth)
{
    only_hangs = driver.hangs = true;
    driver_fail(function, nth);
}

/* Counts a call, and says whether it is to fail. */
static bool fails(const char *function)
{
    driver.calls++;
    const char *const chosen = failing;
    const bool now = chosen && strcmp(function, chosen) == 0 && --calls_until_failure <= 0;
    driver.failed_calls += now;
    if (now && only_hangs) {
        driver.hung_calls++;
        while (driver.hangs)
            usleep(1000);
        driver.hung_calls--;
        return false;
    }
    return now;
}

static void *no_object(cl_int *status)
{
    if (status)
        *status = FAILURE;
    return NULL;
}

static void *find_real(const char *function)
{
    void *const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    MUST(loader);
    return dlsym(loader, function);
}

/* Each use looks its function up once. */
#define REAL(function)                                                                             \
    __extension__({                                                                                \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = find_real(#function);                                                          \
        (__typeof__(function) *)atomic_load(&found);                                               \
    })

/* For a function that returns a status, and for one that returns an object. */
#define PASS_ON(function, ...) (fails(#function) ? FAILURE : REAL(function)(__VA_ARGS__))
#define CREATE(function, ...)                                                                      \
    (fails(#function) ? no_object(status) : REAL(function)(__VA_ARGS__, status))

typedef struct pin {
    cl_mem buffer;
    const char *bytes;
    size_t size;
    struct pin *next;
} pin;

static pthread_mutex_t pins_lock = PTHREAD_MUTEX_INITIALIZER;
static pin *pins;

static const pin *pin_over(const char *bytes, size_t size)
{
    pthread_mutex_lock(&pins_lock);
    const pin *p = pins;
    while (p && (p->bytes >= bytes + size || p->bytes + p->size <= bytes))
        p = p->next;
    pthread_mutex_unlock(&pins_lock);
    return p;
}

/* Pins are not counted, so no two may share a page. */
static void add_pin(cl_mem buffer, const char *bytes, size_t size)
{
    pin *const p = malloc(sizeof *p);
    MUST(p && !pin_over(bytes, size));
    pthread_mutex_lock(&pins_lock);
    *p = (pin){buffer, bytes, size, pins};
    pins = p;
    pthread_mutex_unlock(&pins_lock);
    driver.pins_made++;
    driver.pins_held++;
}

static bool remove_pin(cl_mem buffer)
{
    pthread_mutex_lock(&pins_lock);
    pin **link = &pins;
    while (*link && (*link)->buffer != buffer)
        link = &(*link)->next;
    pin *const p = *link;
    if (p)
        *link = p->next;
    pthread_mutex_unlock(&pins_lock);
    if (!p)
        return false;
    driver.pins_held--;
    free(p);
    return true;
}

/* The drivers keep much until the process ends. */
JT_API const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libhwloc\nleak:libOpenCL\n";
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

JT_API cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return PASS_ON(clGetPlatformIDs, room, platforms, count);
}

JT_API cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count)
{
    const cl_int status = PASS_ON(clGetDeviceIDs, platform, type, room, devices, count);
    if (status == CL_SUCCESS && driver.gpu_comes_last) {
        devices[1] = devices[0];
        *count = 2;
    }
    return status;
}

JT_API cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *answer,
                              size_t *size)
{
    const cl_int status = PASS_ON(clGetDeviceInfo, device, what, room, answer, size);
    if (status != CL_SUCCESS || !answer)
        return status;
    if (what == CL_DEVICE_TYPE && driver.gpu_comes_last)
        driver.kind = driver.kind == JT_DEVICE_SOFTWARE ? JT_DEVICE_DISCRETE : JT_DEVICE_SOFTWARE;
    if (what == CL_DEVICE_TYPE && driver.kind)
        *(cl_device_type *)answer =
            driver.kind == JT_DEVICE_SOFTWARE ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_HOST_UNIFIED_MEMORY && driver.kind)
        *(cl_bool *)answer = driver.kind != JT_DEVICE_DISCRETE;
    if (what == CL_DEVICE_MAX_MEM_ALLOC_SIZE && driver.max_buffer)
        *(cl_ulong *)answer = driver.max_buffer;
    if (what == CL_DEVICE_GLOBAL_MEM_SIZE && driver.memory)
        *(cl_ulong *)answer = driver.memory;
    if (what == CL_DRIVER_VERSION && driver.version)
        snprintf(answer, room, "%s", driver.version);
    return status;
}

JT_API cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                                  const cl_device_id *devices,
                                  void (*notify)(const char *, const void *, size_t, void *),
                                  void *context, cl_int *status)
{
    return CREATE(clCreateContext, properties, count, devices, notify, context);
}

JT_API cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties, cl_int *status)
{
    return CREATE(clCreateCommandQueue, context, device, properties);
}

JT_API cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                            const size_t *lengths, cl_int *status)
{
    return CREATE(clCreateProgramWithSource, context, count, sources, lengths);
}

JT_API cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                             const char *options, void (*notify)(cl_program, void *), void *context)
{
    while (jt_clock_ns() < driver.busy_until)
        usleep(1000);
    return PASS_ON(clBuildProgram, program, count, devices, options, notify, context);
}

JT_API cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *status)
{
    return CREATE(clCreateKernel, program, name);
}

static size_t group_limit_of(cl_kernel kernel)
{
    char name[64] = "";
    if (driver.limited_kernel)
        REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    const bool limited = !driver.limited_kernel || strcmp(name, driver.limited_kernel) == 0;
    return driver.group_limit && limited ? driver.group_limit : SIZE_MAX;
}

JT_API cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                       cl_kernel_work_group_info what, size_t room, void *answer,
                                       size_t *size)
{
    const cl_int status =
        PASS_ON(clGetKernelWorkGroupInfo, kernel, device, what, room, answer, size);
    if (status == CL_SUCCESS && what == CL_KERNEL_WORK_GROUP_SIZE &&
        *(size_t *)answer > group_limit_of(kernel))
        *(size_t *)answer = group_limit_of(kernel);
    return status;
}

JT_API cl_int clSetKernelArg(cl_kernel kernel, cl_uint number, size_t size, const void *value)
{
    return PASS_ON(clSetKernelArg, kernel, number, size, value);
}

JT_API cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                             cl_int *status)
{
    if (host ? driver.refuses_pins : driver.free_memory && driver.held + size > driver.free_memory)
        return no_object(status);
    cl_mem buffer = CREATE(clCreateBuffer, context, flags, size, host);
    if (buffer && host) {
        add_pin(buffer, host, size);
        return buffer;
    }
    const size_t held = buffer ? atomic_fetch_add(&driver.held, size) + size : 0;
    if (held > driver.peak)
        driver.peak = held;
    return buffer;
}

JT_API cl_int clReleaseMemObject(cl_mem buffer)
{
    size_t size = 0;
    REAL(clGetMemObjectInfo)(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    driver.held -= remove_pin(buffer) ? 0 : size;
    return PASS_ON(clReleaseMemObject, buffer);
}

JT_API void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                                const cl_event *wait_for, cl_event *event, cl_int *status)
{
    return CREATE(clEnqueueMapBuffer, queue, buffer, blocking, flags, offset, size, waits, wait_for,
                  event);
}

JT_API cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *host,
                                      cl_uint waits, const cl_event *wait_for, cl_event *event)
{
    return PASS_ON(clEnqueueUnmapMemObject, queue, buffer, host, waits, wait_for, event);
}

JT_API cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   size_t offset, size_t size, const void *from, cl_uint waits,
                                   const cl_event *wait_for, cl_event *event)
{
    driver.uploaded += size;
    driver.last_upload = from;
    return PASS_ON(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, from, waits,
                   wait_for, event);
}

JT_API cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                  size_t offset, size_t size, void *to, cl_uint waits,
                                  const cl_event *wait_for, cl_event *event)
{
    driver.spinning_waits += blocking;
    driver.downloaded_in_place += pin_over(to, size) ? size : 0;
    if (driver.hangs_in_place && !pin_over(to, size))
        return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, waits, wait_for,
                                         event);
    void (*const spoil)(void *, size_t) = driver.spoil;
    const cl_int status = PASS_ON(clEnqueueReadBuffer, queue, buffer, blocking || spoil, offset,
                                  size, to, waits, wait_for, event);
    if (status == CL_SUCCESS && spoil)
        spoil(to, size);
    return status;
}

JT_API cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     cl_uint waits, const cl_event *wait_for, cl_event *event)
{
    driver.launches++;
    if (*group > group_limit_of(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    return PASS_ON(clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, items, group, waits,
                   wait_for, event);
}

JT_API cl_int clFlush(cl_command_queue queue)
{
    return PASS_ON(clFlush, queue);
}

/* Failing here is how a driver tells that a command was accepted, and then went wrong. */
JT_API cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *answer,
                             size_t *size)
{
    driver.polls++;
    const cl_int status = REAL(clGetEventInfo)(event, what, room, answer, size);
    cl_int *const progress = answer;
    if (jt_clock_ns() < driver.busy_until)
        *progress = CL_RUNNING;
    else if (*progress == CL_COMPLETE && fails("clGetEventInfo"))
        *progress = FAILURE;
    return status;
}

JT_API cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    driver.spinning_waits++;
    return PASS_ON(clWaitForEvents, count, events);
}

JT_API cl_int clFinish(cl_command_queue queue)
{
    driver.spinning_waits++;
    return PASS_ON(clFinish, queue);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
