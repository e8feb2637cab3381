/* Which kernels this machine can run. */
#ifndef JT_ENGINE_CPU_H
#define JT_ENGINE_CPU_H

#include "engine/kernel.h"

/* Bit jt_kernel_id is set if the CPU has the instructions and the OS saves their registers. */
uint32_t jt_cpu_kernels(void);

#endif
