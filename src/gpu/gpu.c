/* The public functions about the device itself. */
#include "base/error.h"
#include "device/device.h"
#include "os/heap.h"

jt_status jt_gpu_set_budget(uint64_t bytes, jt_error *err)
{
    if (bytes && bytes < JT_GPU_MIN_BUDGET)
        return jt_error_set(err, JT_ERR_ARGUMENT, "the GPU budget must be at least 1 MiB");
    if (!jt_device_configure(&(jt_plugin_config){.budget = bytes}))
        return jt_error_set(err, JT_ERR_ARGUMENT,
                            jt_device_is_forked() ? jt_device_probe(JT_GPU_ON).reason
                                                  : "set the GPU budget before the device starts");
    return jt_error_clear(err);
}

jt_status jt_gpu_start(const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    const jt_status status = jt_settings_read(&settings, opt, err);
    if (status != JT_OK)
        return status;
    const jt_device_answer answer = jt_device_acquire(settings.gpu);
    return answer.plugin ? jt_error_clear(err) : jt_error_set(err, JT_ERR_GPU, answer.reason);
}

const jt_gpu_device *jt_gpu_device_at(size_t i)
{
    jt_device_probe(JT_GPU_ON);
    return jt_device_listed(i);
}

jt_status jt_gpu_describe(jt_gpu_info *out, const jt_options *opt, jt_error *err)
{
    if (!out)
        return jt_error_set(err, JT_ERR_ARGUMENT, "jt_gpu_describe needs a jt_gpu_info to fill");
    jt_settings settings;
    const jt_status status = jt_settings_read(&settings, opt, err);
    if (status != JT_OK)
        return status;

    const jt_gpu_device *const device = jt_gpu_device_at(0);
    jt_device_answer answer = jt_policy_by_settings(&settings);
    if (answer.path == JT_PATH_GPU)
        answer = jt_device_probe(settings.gpu);
    const bool open_to_calibration =
        answer.plugin || (answer.path == JT_PATH_UNSUITABLE && device->kind != JT_DEVICE_SOFTWARE);
    *out = (jt_gpu_info){
        .plugin = jt_device_plugin_path(),
        .budget = jt_device_budget(),
        .memory = jt_device_memory(),
        .calibrated = open_to_calibration && settings.gpu == JT_GPU_AUTO &&
                      !settings.gpu_threshold && jt_calibration_for(device),
        .started = jt_device_started(),
    };
    if (!answer.plugin) {
        out->problem = answer.reason;
        out->thresholds = (jt_gpu_thresholds){JT_GPU_NEVER, JT_GPU_NEVER, JT_GPU_NEVER};
    } else if (settings.gpu == JT_GPU_AUTO) {
        out->thresholds = jt_policy_thresholds(&settings);
    }
    return jt_error_clear(err);
}

/* ---- Pinned input ---------------------------------------------------------------------------- */

struct jt_gpu_buffer {
    jt_heap heap; /* holds this struct, and after it the bytes if they are not pinned */
    const jt_plugin *plugin;
    jt_plugin_pin *pin;
    char *bytes;
};

static void unpin(const jt_gpu_buffer *buffer)
{
    if (buffer->pin && !jt_device_is_forked())
        buffer->plugin->unpin(buffer->pin);
}

jt_gpu_buffer *jt_gpu_buffer_new(size_t size, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    if (jt_settings_read(&settings, opt, err) != JT_OK)
        return NULL;
    if (size > PTRDIFF_MAX - sizeof(jt_gpu_buffer)) {
        jt_error_set(err, JT_ERR_NO_MEMORY, NULL);
        return NULL;
    }

    const jt_device_answer answer = jt_device_acquire(settings.gpu);
    jt_gpu_buffer made = {.plugin = answer.plugin};
    if (made.plugin)
        made.pin = made.plugin->pin(jt_max(size, 1), &made.bytes);
    if (!made.pin && settings.gpu == JT_GPU_ON) {
        jt_error_set(err, JT_ERR_GPU,
                     made.plugin ? "the OpenCL driver cannot pin that much memory" : answer.reason);
        return NULL;
    }

    jt_heap_init(&made.heap, settings.allocator, 0);
    jt_gpu_buffer *const buffer = jt_heap_allocate(&made.heap, sizeof made + (made.pin ? 0 : size));
    if (!buffer) {
        unpin(&made);
        jt_error_set(err, made.heap.failure, NULL);
        return NULL;
    }
    if (!made.pin)
        made.bytes = (char *)(buffer + 1);
    *buffer = made;
    jt_error_clear(err);
    return buffer;
}

char *jt_gpu_buffer_data(const jt_gpu_buffer *buffer)
{
    return buffer ? buffer->bytes : NULL;
}

bool jt_gpu_buffer_is_pinned(const jt_gpu_buffer *buffer)
{
    return buffer && buffer->pin;
}

void jt_gpu_buffer_free(jt_gpu_buffer *buffer)
{
    if (!buffer)
        return;
    unpin(buffer);
    jt_heap_release(&buffer->heap, buffer, buffer->heap.held);
}
