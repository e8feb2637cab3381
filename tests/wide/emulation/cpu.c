/* Linked with --wrap=jt_cpu_kernels: the library then takes the emulated code for the CPU's own. */
#include "engine/kernel.h"

uint32_t __real_jt_cpu_kernels(void); // NOLINT(bugprone-reserved-identifier)
uint32_t __wrap_jt_cpu_kernels(void); // NOLINT(bugprone-reserved-identifier)

uint32_t __wrap_jt_cpu_kernels(void) // NOLINT(bugprone-reserved-identifier)
{
    const uint32_t real = __real_jt_cpu_kernels();
    return real & 1u << JT_KERNEL_avx2 ? real | 1u << JT_KERNEL_avx512 | 1u << JT_CPU_WIDE : real;
}
