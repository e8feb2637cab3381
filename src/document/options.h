/* A caller's options, checked and with the defaults filled in. */
#ifndef JT_DOCUMENT_OPTIONS_H
#define JT_DOCUMENT_OPTIONS_H

#include "engine/kernel.h"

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

#endif
