/*
 * The intrinsics, under the names that the CPUs' makers gave them. With JT_SIMDE they come through
 * SIMDe, which stands in for any that the compiler's target lacks. Without it they are the
 * compiler's own, and nothing else need be installed.
 */
#ifndef JT_SIMD_INTRINSICS_H
#define JT_SIMD_INTRINSICS_H

#define SIMDE_ENABLE_NATIVE_ALIASES

#if defined(JT_ISA_simd128)
#include "simd/simd128.h"
#elif defined(JT_ISA_neon)
#include <arm_neon.h>
#else
#include <immintrin.h>
#endif

#ifdef JT_SIMDE
#ifndef JT_ISA_simd128
#if defined(JT_ISA_neon)
#include <simde/arm/neon.h>
#elif defined(JT_ISA_sse42)
#include <simde/x86/sse4.2.h>
#else
#include <simde/x86/avx2.h>
#endif
#endif
#endif

#endif
