/* Which kernels this CPU can run. Only x86 has to be asked. */
#include "engine/kernel.h"

#ifdef JT_ON_x86

#include <cpuid.h>

typedef struct leaf {
    unsigned eax, ebx, ecx, edx;
} leaf;

/* All zero if the CPU has no such leaf. */
static leaf read_leaf(unsigned number)
{
    leaf l = {0};
    (void)__get_cpuid_count(number, 0, &l.eax, &l.ebx, &l.ecx, &l.edx);
    return l;
}

static bool has_all(unsigned bits, unsigned wanted)
{
    return (bits & wanted) == wanted;
}

static unsigned saved_registers(void)
{
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

/* These must cover the features that simd/targets.txt gives each line. */
uint32_t jt_x86_kernels(const jt_x86_features *cpu)
{
    const bool sse42 =
        has_all(cpu->basic_ecx, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_PCLMUL | bit_POPCNT);
#ifdef __i386__
    return 1u << JT_KERNEL_scalar | (uint32_t)sse42 << JT_KERNEL_sse42;
#else
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };
    const bool avx2 = sse42 && has_all(cpu->saved, SAVES_YMM) &&
                      has_all(cpu->basic_ecx, bit_AVX | bit_FMA) &&
                      has_all(cpu->later_ebx, bit_AVX2 | bit_BMI | bit_BMI2) &&
                      has_all(cpu->extended_ecx, bit_LZCNT);
#if JT_IS_CORE
    return 1u << JT_KERNEL_scalar | (uint32_t)avx2 << JT_KERNEL_avx2;
#else
    const bool avx512 = avx2 && has_all(cpu->saved, SAVES_ZMM) &&
                        has_all(cpu->later_ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ |
                                                    (unsigned)bit_AVX512VL) &&
                        has_all(cpu->later_ecx, bit_AVX512VBMI | bit_AVX512VBMI2);
    const bool wide =
        avx512 && has_all(cpu->later_ecx, bit_AVX512VPOPCNTDQ | bit_GFNI | bit_VPCLMULQDQ);

    return 1u << JT_KERNEL_scalar | (uint32_t)sse42 << JT_KERNEL_sse42 |
           (uint32_t)avx2 << JT_KERNEL_avx2 | (uint32_t)avx512 << JT_KERNEL_avx512 |
           (uint32_t)wide << JT_CPU_WIDE;
#endif
#endif
}

uint32_t jt_cpu_kernels(void)
{
    const leaf basic = read_leaf(1), later = read_leaf(7);
    const jt_x86_features cpu = {basic.ecx, later.ebx, later.ecx, read_leaf(0x80000001).ecx,
                                 has_all(basic.ecx, bit_OSXSAVE) ? saved_registers() : 0};
    return jt_x86_kernels(&cpu);
}

#else

uint32_t jt_cpu_kernels(void)
{
    return (1u << JT_KERNEL_COUNT) - 1;
}

#endif
