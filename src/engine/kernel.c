/* Each kernel's engines. */
#include "engine/kernel.h"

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

jt_advance_fn *jt_kernel_wide(const jt_kernel *kernel)
{
#if defined(__x86_64__) && !JT_IS_CORE
    if (kernel->id == JT_KERNEL_avx512 && jt_cpu_runs(JT_CPU_WIDE))
        return jt_wide_advance;
#endif
    (void)kernel;
    return NULL;
}

const jt_kernel *jt_kernel_by_id(size_t id)
{
    return &kernels[id];
}

const jt_kernel *jt_kernel_choose(const char *name, jt_error *err)
{
    const jt_kernel_id id = jt_kernel_choose_id(name, err);
    return id == JT_NO_KERNEL ? NULL : &kernels[id];
}
