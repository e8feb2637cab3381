#include "engine/kernel.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"

#define DECLARE(name)                                                                              \
    jt_index_fn jt_index_##name;                                                                   \
    jt_parse_fn jt_stage2_##name;                                                                  \
    jt_short_fn jt_short_##name;                                                                   \
    jt_short_fn jt_short_with_spans_##name;                                                        \
    jt_advance_fn jt_shape_advance_##name;
JT_EACH_SIMD_KERNEL(DECLARE)

#define DESCRIBE(name)                                                                             \
    {#name,                                                                                        \
     JT_KERNEL_##name,                                                                             \
     jt_index_##name,                                                                              \
     jt_stage2_##name,                                                                             \
     jt_shape_advance_##name,                                                                      \
     {jt_short_##name, jt_short_with_spans_##name}},
static const jt_kernel kernels[JT_KERNEL_COUNT] = {
    JT_EACH_SIMD_KERNEL(DESCRIBE){.name = "scalar", .id = JT_KERNEL_scalar}};

/* Threads that race to fill these in all store the same thing. */
static atomic_uint_least32_t usable_kernels;
static _Atomic(const jt_kernel *) default_kernel;

static bool is_usable(size_t id)
{
    uint32_t usable = atomic_load_explicit(&usable_kernels, memory_order_relaxed);
    if (!usable) {
        usable = jt_cpu_kernels();
        atomic_store_explicit(&usable_kernels, usable, memory_order_relaxed);
    }
    return usable >> id & 1;
}

jt_advance_fn *jt_kernel_wide(const jt_kernel *kernel)
{
#if defined(__x86_64__) && !JT_IS_CORE
    if (kernel->id == JT_KERNEL_avx512 && is_usable(JT_CPU_WIDE))
        return jt_wide_advance;
#endif
    (void)kernel;
    return NULL;
}

const jt_kernel *jt_kernel_by_id(size_t id)
{
    return &kernels[id];
}

const char *jt_kernel_name(size_t i)
{
    for (size_t id = 0; id < JT_KERNEL_COUNT; id++)
        if (is_usable(id) && i-- == 0)
            return kernels[id].name;
    return NULL;
}

static const jt_kernel *find(const char *name)
{
    for (size_t id = 0; id < JT_KERNEL_COUNT; id++)
        if (strcmp(name, kernels[id].name) == 0)
            return &kernels[id];
    return NULL;
}

static const jt_kernel *find_usable(const char *name, jt_error *err, const char *if_unknown,
                                    const char *if_lacking)
{
    const jt_kernel *const kernel = find(name);
    if (kernel && is_usable(kernel->id))
        return kernel;
    jt_error_set(err, JT_ERR_KERNEL, kernel ? if_lacking : if_unknown);
    return NULL;
}

#define LISTED(name) #name ", "
#define KERNEL_LIST "the kernels are " JT_EACH_SIMD_KERNEL(LISTED) "scalar"

const jt_kernel *jt_kernel_choose(const char *name, jt_error *err)
{
    if (name)
        return find_usable(name, err, "unknown kernel: " KERNEL_LIST,
                           "this CPU cannot run the kernel asked for");
    const jt_kernel *kernel = atomic_load_explicit(&default_kernel, memory_order_relaxed);
    if (kernel)
        return kernel;
    name = getenv("JTAPE_KERNEL");
    kernel = find_usable(name && *name ? name : jt_kernel_name(0), err,
                         "JTAPE_KERNEL names an unknown kernel: " KERNEL_LIST,
                         "this CPU cannot run the kernel that JTAPE_KERNEL names");
    atomic_store_explicit(&default_kernel, kernel, memory_order_relaxed);
    return kernel;
}
