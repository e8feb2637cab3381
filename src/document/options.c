#include "document/options.h"

#include "base/error.h"
#include "engine/dispatch.h"

#define KNOWN_FLAGS (2 * JT_ALLOW_JSON5 - 1)

static const char *fault_in_options(const jt_options *opt)
{
    if (opt->flags & ~KNOWN_FLAGS)
        return "jt_options.flags has a flag that this version of jtape lacks";
    if (opt->gpu > JT_GPU_ON)
        return "jt_options.gpu is not JT_GPU_AUTO, JT_GPU_OFF or JT_GPU_ON";
    if (opt->allocator && !opt->allocator->allocate)
        return "jt_options.allocator has no allocate function";
    return NULL;
}

jt_status jt_settings_read(jt_settings *settings, const jt_options *given, jt_error *err)
{
    static const jt_options defaults = JT_OPTIONS_INIT;
    const jt_options *const opt = given ? given : &defaults;
    const char *const fault = fault_in_options(opt);
    if (fault)
        return jt_error_set(err, JT_ERR_ARGUMENT, fault);
    *settings = (jt_settings){
        .flags = opt->flags & JT_ALLOW_JSON5
                     ? opt->flags | JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS
                     : opt->flags,
        .max_depth = opt->max_depth ? opt->max_depth : JT_DEFAULT_MAX_DEPTH,
        .threads = opt->threads,
        .gpu = opt->gpu,
        .gpu_threshold = opt->gpu_threshold,
        .max_memory = opt->max_memory,
        .allocator = opt->allocator,
        .select = opt->select,
        .kernel = jt_kernel_choose(opt->kernel, err),
    };
    return settings->kernel ? jt_engine_read_preference(err) : JT_ERR_KERNEL;
}
