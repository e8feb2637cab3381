/*
 * The choice of a kernel, by name or by what the CPU runs. This file names no engine, so that a
 * program which only writes does not link the parser.
 */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "engine/kernel.h"

#define NAMED(name) #name,
static const char *const kernel_names[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(NAMED) "scalar"};

/* Threads that race to fill these in all store the same thing. */
atomic_uint_least32_t jt_known_cpu_kernels;
static atomic_int default_kernel = JT_NO_KERNEL;

const char *jt_kernel_name(size_t i)
{
    for (size_t id = 0; id < JT_KERNEL_COUNT; id++)
        if (jt_cpu_runs(id) && i-- == 0)
            return kernel_names[id];
    return NULL;
}

static jt_kernel_id find_usable(const char *name, jt_error *err, const char *if_unknown,
                                const char *if_lacking)
{
    size_t id = 0;
    while (id < JT_KERNEL_COUNT && strcmp(name, kernel_names[id]) != 0)
        id++;
    if (id < JT_KERNEL_COUNT && jt_cpu_runs(id))
        return (jt_kernel_id)id;
    jt_error_set(err, JT_ERR_KERNEL, id < JT_KERNEL_COUNT ? if_lacking : if_unknown);
    return JT_NO_KERNEL;
}

#define LISTED(name) #name ", "
#define KERNEL_LIST "the kernels are " JT_EACH_SIMD_KERNEL(LISTED) "scalar"

jt_kernel_id jt_kernel_choose_id(const char *name, jt_error *err)
{
    if (name)
        return find_usable(name, err, "unknown kernel: " KERNEL_LIST,
                           "this CPU cannot run the kernel asked for");
    jt_kernel_id id = (jt_kernel_id)atomic_load_explicit(&default_kernel, memory_order_relaxed);
    if (id != JT_NO_KERNEL)
        return id;
    name = getenv("JTAPE_KERNEL");
    id = find_usable(name && *name ? name : jt_kernel_name(0), err,
                     "JTAPE_KERNEL names an unknown kernel: " KERNEL_LIST,
                     "this CPU cannot run the kernel that JTAPE_KERNEL names");
    atomic_store_explicit(&default_kernel, (int)id, memory_order_relaxed);
    return id;
}
