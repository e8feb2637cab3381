/* The buffers of device.h: the plugin's own, under the budget, and the callers' pinned ones. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "device.h"
#include "threads.h"

static void release(jt_cl_buffer *buffer)
{
    if (buffer->host) {
        clEnqueueUnmapMemObject(jt_cl.queue, buffer->memory, buffer->host, 0, NULL, NULL);
        clFinish(jt_cl.queue);
    }
    if (buffer->memory)
        clReleaseMemObject(buffer->memory);
    *buffer = (jt_cl_buffer){0};
}

/* OpenCL has no word for pinned memory, but this is how the vendors' drivers hand it out. */
static bool allocate(jt_cl_buffer *buffer, size_t size, bool pinned)
{
    *buffer = (jt_cl_buffer){.size = size};
    cl_int status = CL_INVALID_BUFFER_SIZE;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0);
    if (size <= jt_cl.max_buffer)
        buffer->memory = clCreateBuffer(jt_cl.context, flags, size, NULL, &status);
    if (status == CL_SUCCESS && pinned) {
        buffer->host =
            clEnqueueMapBuffer(jt_cl.queue, buffer->memory, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                               0, size, 0, NULL, NULL, &status);
    } else if (status == CL_SUCCESS) {
        /* Drivers allocate at first use. Better to be refused now than half way through a text. */
        status = clEnqueueMigrateMemObjects(jt_cl.queue, 1, &buffer->memory,
                                            CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
        if (status == CL_SUCCESS)
            status = clFinish(jt_cl.queue);
    }
    if (status != CL_SUCCESS)
        release(buffer);
    return status == CL_SUCCESS;
}

/* Only the service thread changes it. */
static _Atomic uint64_t in_use;

uint64_t jt_cl_memory(void)
{
    return in_use;
}

uint64_t jt_cl_room(void)
{
    return jt_cl.budget - in_use;
}

bool jt_cl_buffer_new(jt_cl_buffer *buffer, size_t size, bool pinned)
{
    *buffer = (jt_cl_buffer){0};
    if (size > jt_cl_room() || !allocate(buffer, size, pinned))
        return false;
    in_use += size;
    return true;
}

void jt_cl_buffer_free(jt_cl_buffer *buffer)
{
    in_use -= buffer->size;
    release(buffer);
}

struct jt_plugin_pin {
    jt_cl_buffer buffer;
    jt_plugin_pin *next;
};

static pthread_mutex_t pins_lock = PTHREAD_MUTEX_INITIALIZER;
static jt_plugin_pin *pins;

static bool pin_task(void *context)
{
    jt_cl_buffer *const buffer = context;
    return allocate(buffer, buffer->size, true);
}

static bool unpin_task(void *buffer)
{
    release(buffer);
    return true;
}

jt_plugin_pin *jt_cl_pin(size_t size, char **bytes)
{
    jt_plugin_pin *const pin = malloc(sizeof *pin);
    if (!pin)
        return NULL;
    pin->buffer.size = size;
    if (!jt_cl_run(JT_CL_LONG_TASK, pin_task, &pin->buffer)) {
        jt_cl_free_context(pin);
        return NULL;
    }
    pthread_mutex_lock(&pins_lock);
    pin->next = pins;
    pins = pin;
    pthread_mutex_unlock(&pins_lock);
    *bytes = pin->buffer.host;
    return pin;
}

void jt_cl_unpin(jt_plugin_pin *pin)
{
    pthread_mutex_lock(&pins_lock);
    jt_plugin_pin **link = &pins;
    while (*link != pin)
        link = &(*link)->next;
    *link = pin->next;
    pthread_mutex_unlock(&pins_lock);
    jt_cl_run(JT_CL_LONG_TASK, unpin_task, &pin->buffer);
    jt_cl_free_context(pin);
}

bool jt_cl_is_pinned(const void *bytes, size_t len)
{
    bool found = false;
    pthread_mutex_lock(&pins_lock);
    for (const jt_plugin_pin *pin = pins; pin && !found; pin = pin->next) {
        const size_t offset = (uintptr_t)bytes - (uintptr_t)pin->buffer.host;
        found = offset <= pin->buffer.size && len <= pin->buffer.size - offset;
    }
    pthread_mutex_unlock(&pins_lock);
    return found;
}
