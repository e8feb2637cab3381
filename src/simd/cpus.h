/* Which kinds of CPU, as simd/targets.txt names them, the compiler's target is one of. */
#ifndef JT_SIMD_CPUS_H
#define JT_SIMD_CPUS_H

#if defined(__x86_64__)
#define JT_ON_x86_64
#define JT_ON_x86
#elif defined(__i386__)
#define JT_ON_x86
#elif __BYTE_ORDER__ !=                                                                            \
    __ORDER_LITTLE_ENDIAN__ /* the kernels take a vector's first byte for its lowest */
#elif defined(__aarch64__)
#define JT_ON_aarch64
#elif defined(__wasm_simd128__)
#define JT_ON_other
#elif defined(__ARM_NEON) || defined(__POWER8_VECTOR__)
#if __has_include(<simde/x86/sse4.2.h>)
#define JT_ON_other
#endif
#endif

#endif
