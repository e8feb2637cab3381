#include "document/options.h"

#include "base/error.h"

#define KNOWN_FLAGS (2 * JT_MAP_FILE - 1)

void jt_options_init(jt_options *opt, size_t size)
{
    if (!opt || size < sizeof opt->size || size > UINT32_MAX)
        return;
    memset(opt, 0, size);
    opt->size = (uint32_t)size;
}

/* A caller built against a later header is welcome, as long as it sets nothing that is new. */
static bool sets_later_fields(const jt_options *opt)
{
    for (size_t i = sizeof *opt; i < opt->size; i++)
        if (((const uint8_t *)opt)[i])
            return true;
    return opt->reserved != 0;
}

static const char *find_fault(const jt_options *opt)
{
    enum { MOST_EVER = 4096 };
    if (opt->size != 0 && (opt->size < sizeof *opt || opt->size > MOST_EVER))
        return "jt_options.size is wrong: start from JT_OPTIONS_INIT";
    if (sets_later_fields(opt))
        return "jt_options sets a field that this version of jtape lacks";
    if (opt->flags & ~KNOWN_FLAGS)
        return "jt_options.flags has a flag that this version of jtape lacks";
    if (opt->gpu > JT_GPU_ON)
        return "jt_options.gpu is not JT_GPU_AUTO, JT_GPU_OFF or JT_GPU_ON";
    if (opt->allocator && !opt->allocator->allocate)
        return "jt_options.allocator has no allocate function";
    return NULL;
}

jt_status jt_settings_read(jt_settings *settings, const jt_options *opt, jt_error *err)
{
    static const jt_options defaults = JT_OPTIONS_INIT;
    const char *const fault = opt ? find_fault(opt) : NULL;
    if (fault)
        return jt_error_set(err, JT_ERR_ARGUMENT, fault);
    if (!opt)
        opt = &defaults;
    *settings = (jt_settings){
        .flags = opt->flags,
        .max_depth = opt->max_depth ? opt->max_depth : JT_DEFAULT_MAX_DEPTH,
        .threads = opt->threads,
        .gpu = opt->gpu,
        .gpu_threshold = opt->gpu_threshold,
        .max_memory = opt->max_memory,
        .allocator = opt->allocator,
        .kernel = jt_kernel_choose(opt->kernel, err),
    };
    return settings->kernel ? JT_OK : JT_ERR_KERNEL;
}
