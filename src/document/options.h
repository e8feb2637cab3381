/* A caller's options, checked and with the defaults filled in. */
#ifndef JT_DOCUMENT_OPTIONS_H
#define JT_DOCUMENT_OPTIONS_H

#include <stdatomic.h>

#include "engine/kernel.h"

#define JT_KNOWN_FLAGS (2 * JT_ALLOW_JSON5 - 1)

typedef struct jt_settings {
    uint32_t flags;
    uint32_t max_depth;
    uint32_t threads; /* as given: see jt_thread_count */
    uint32_t gpu;
    uint64_t gpu_threshold;        /* 0 if not given */
    size_t max_memory;             /* 0 if not given */
    const jt_allocator *allocator; /* the caller's own struct, or NULL: do not keep it */
    const jt_kernel *kernel;
    const jt_selection *select; /* or NULL */
} jt_settings;

/* Leaves `err` alone on success. */
jt_status jt_settings_read(jt_settings *settings, const jt_options *given, jt_error *err);

/* ---- Its parts, for jt_parse, which cannot afford the call ----------------------------------- */

static inline const jt_options *jt_options_or_defaults(const jt_options *given)
{
    static const jt_options defaults = JT_OPTIONS_INIT;
    return given ? given : &defaults;
}

JT_ALWAYS_INLINE jt_settings jt_settings_of(const jt_options *opt, const jt_kernel *kernel)
{
    return (jt_settings){
        .flags = opt->flags & JT_ALLOW_JSON5
                     ? opt->flags | JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS
                     : opt->flags,
        .max_depth = opt->max_depth ? opt->max_depth : JT_DEFAULT_MAX_DEPTH,
        .threads = opt->threads,
        .gpu = opt->gpu,
        .gpu_threshold = opt->gpu_threshold,
        .max_memory = jt_clamp_size(opt->max_memory),
        .allocator = opt->allocator,
        .select = opt->select,
        .kernel = kernel,
    };
}

/* The default kernel, once jt_settings_read has found the environment sound. */
extern _Atomic(const jt_kernel *) jt_settled_kernel __attribute__((visibility("hidden")));

/* For options that are plainly valid. False if only jt_settings_read can tell. */
JT_ALWAYS_INLINE bool jt_settings_read_quickly(jt_settings *settings, const jt_options *opt)
{
    const jt_kernel *const kernel = atomic_load_explicit(&jt_settled_kernel, memory_order_acquire);
    if (!opt) {
        *settings = jt_settings_of(jt_options_or_defaults(NULL), kernel);
        return kernel;
    }
    *settings = jt_settings_of(opt, kernel);
    return kernel && !opt->kernel && opt->flags <= JT_KNOWN_FLAGS && opt->gpu <= JT_GPU_ON &&
           (!opt->allocator || opt->allocator->allocate);
}

#endif
