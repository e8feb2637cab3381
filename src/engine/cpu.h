/* Which kernels this machine can run. */
#ifndef JT_ENGINE_CPU_H
#define JT_ENGINE_CPU_H

#include "engine/kernel.h"

/* The bit after the kernels': the avx512 kernel's wide engine needs more than the rest of it. */
enum { JT_CPU_WIDE = JT_KERNEL_COUNT };

/* Bit jt_kernel_id is set if the CPU has the instructions and the OS saves their registers. */
uint32_t jt_cpu_kernels(void);

#ifdef __x86_64__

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
