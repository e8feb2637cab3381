#include "document/options.h"

#include "base/error.h"
#include "engine/dispatch.h"

_Atomic(const jt_kernel *) jt_settled_kernel;

static const char *fault_in_options(const jt_options *opt)
{
    if (opt->flags & ~JT_KNOWN_FLAGS)
        return "jt_options.flags has a flag that this version of jtape lacks";
    if (opt->gpu > JT_GPU_ON)
        return "jt_options.gpu is not JT_GPU_AUTO, JT_GPU_OFF or JT_GPU_ON";
    if (opt->allocator && !opt->allocator->allocate)
        return "jt_options.allocator has no allocate function";
    return NULL;
}

jt_status jt_settings_read(jt_settings *settings, const jt_options *given, jt_error *err)
{
    const jt_options *const opt = jt_options_or_defaults(given);
    const char *const fault = fault_in_options(opt);
    if (fault)
        return jt_error_set(err, JT_ERR_ARGUMENT, fault);
    *settings = jt_settings_of(opt, jt_kernel_choose(opt->kernel, err));
    if (!settings->kernel || jt_engine_read_preference(err) != JT_OK)
        return JT_ERR_KERNEL;
    if (!opt->kernel && !atomic_load_explicit(&jt_settled_kernel, memory_order_relaxed))
        atomic_store_explicit(&jt_settled_kernel, settings->kernel, memory_order_release);
    return JT_OK;
}
