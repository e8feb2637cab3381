/* The kernels, which of them this machine can run, and the choice among them. */
#ifndef JT_ENGINE_KERNEL_H
#define JT_ENGINE_KERNEL_H

#include <stdatomic.h>

#include "engine/window.h"
#include "jtape.h"
#include "os/platform.h"
#include "simd/cpus.h"

/*
 * The SIMD kernels of this architecture, fastest first. A file named *.simd.c is compiled once for
 * each, and names its functions with JT_SIMD_NAME. To dispatch to them, expand this list into a
 * table, add the scalar version last, and index it with jt_kernel.id.
 */
#if defined(__x86_64__) && JT_IS_CORE
#define JT_EACH_SIMD_KERNEL(X) X(avx2)
#elif defined(__x86_64__)
#define JT_EACH_SIMD_KERNEL(X) X(avx512) X(avx2) X(sse42)
#elif defined(JT_ON_x86)
#define JT_EACH_SIMD_KERNEL(X) X(sse42)
#elif defined(JT_ON_aarch64)
#define JT_EACH_SIMD_KERNEL(X) X(neon)
#elif defined(JT_ON_other)
#define JT_EACH_SIMD_KERNEL(X) X(simd128)
#else
#define JT_EACH_SIMD_KERNEL(X)
#endif

#define JT_KERNEL_ID(name) JT_KERNEL_##name,
typedef enum jt_kernel_id {
    JT_EACH_SIMD_KERNEL(JT_KERNEL_ID) JT_KERNEL_scalar,
    JT_KERNEL_COUNT,
    JT_NO_KERNEL = JT_KERNEL_COUNT
} jt_kernel_id;

struct jt_pass;

/* The two-pass engine, from pass->place. True if it reached the end of the root. */
typedef bool jt_parse_fn(struct jt_pass *pass);

/* What a faster engine reports when it stops. dispatch.c decides what follows. */
typedef enum jt_halt {
    JT_HALT_AT_TOKEN, /* it does not take what comes next: a fault, a rare form, or the end */
    JT_HALT_SPARSE,   /* the text has as few tokens as pass->sparse_from asks about */
    JT_HALT_TOO_SLOW  /* on this text it loses to the two-pass engine */
} jt_halt;

/* With `insist`, it goes on even where it is slow. The place may be on whitespace. */
typedef jt_halt jt_advance_fn(struct jt_pass *pass, bool insist);

/* Only on x86-64. It keeps nothing between calls, and its working memory is on the stack. */
jt_advance_fn jt_wide_advance;

/* The most that the short engine takes. With spans, it is half the bytes. */
enum { JT_SHORT_BYTES = 4096, JT_SHORT_DEPTH = 64 };

/*
 * The short engine, on 1 to JT_SHORT_BYTES bytes. It uses the builder's arena and none of its
 * lanes. Returns the end of the first value, which is then the builder's root; or 0 if it declines.
 */
struct jt_builder;
typedef size_t jt_short_fn(struct jt_builder *b, const uint8_t *text, size_t len);

typedef struct jt_kernel {
    const char *name;
    jt_kernel_id id;
    jt_index_fn *index; /* all NULL for the scalar kernel, which has no stages */
    jt_parse_fn *parse;
    jt_advance_fn *shape;
    jt_short_fn *short_text[2]; /* without spans, and with them */
} jt_kernel;

/* The wide engine. NULL unless it is the avx512 kernel, and the CPU has what more that needs. */
jt_advance_fn *jt_kernel_wide(const jt_kernel *kernel);

/* Any kernel, whether or not this CPU runs it. */
const jt_kernel *jt_kernel_by_id(size_t id);

/* By name; NULL means $JTAPE_KERNEL, or else the fastest. Fails with JT_ERR_KERNEL. */
const jt_kernel *jt_kernel_choose(const char *name, jt_error *err);

/* The same for a caller that needs no engine. JT_NO_KERNEL on failure. */
jt_kernel_id jt_kernel_choose_id(const char *name, jt_error *err);

/* ---- cpu.c ----------------------------------------------------------------------------------- */

/* The bit after the kernels': the avx512 kernel's wide engine needs more than the rest of it. */
enum { JT_CPU_WIDE = JT_KERNEL_COUNT };

/* Bit jt_kernel_id is set if the CPU has the instructions and the OS saves their registers. */
uint32_t jt_cpu_kernels(void);

/* What that has returned, or 0 before it is first asked. */
extern atomic_uint_least32_t jt_known_cpu_kernels __attribute__((visibility("hidden")));

/* Takes a jt_kernel_id, or JT_CPU_WIDE. */
static inline bool jt_cpu_runs(size_t bit)
{
    uint32_t usable = atomic_load_explicit(&jt_known_cpu_kernels, memory_order_relaxed);
    if (!usable) {
        usable = jt_cpu_kernels();
        atomic_store_explicit(&jt_known_cpu_kernels, usable, memory_order_relaxed);
    }
    return usable >> bit & 1;
}

#ifdef JT_ON_x86

/* The registers that list an x86 CPU's features, by the leaf of CPUID that fills them. */
typedef struct jt_x86_features {
    unsigned basic_ecx;            /* 1 */
    unsigned later_ebx, later_ecx; /* 7 */
    unsigned extended_ecx;         /* 0x80000001 */
    unsigned saved;                /* XCR0: what the OS saves when it switches threads */
} jt_x86_features;

/* What jt_cpu_kernels gives on such a CPU. */
uint32_t jt_x86_kernels(const jt_x86_features *cpu);

#endif

#endif
