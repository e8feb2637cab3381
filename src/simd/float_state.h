/*
 * Numbers in batches are read with floating-point arithmetic, which obeys the caller's rounding
 * mode and may trap. So it runs between these two calls, which leave no trace, not even a raised
 * flag.
 *
 * Compilers do not know that arithmetic depends on this state, and may move it across the calls.
 * Keep it in a function of its own that is not inlined, and that writes its results to memory.
 */
#ifndef JT_SIMD_FLOAT_STATE_H
#define JT_SIMD_FLOAT_STATE_H

#include "base/compiler.h"

#ifdef __aarch64__

/* The control register is 0 by default: to nearest, no traps, and nothing flushed to zero. */
typedef struct float_state {
    uint64_t control, flags;
} float_state;

JT_ALWAYS_INLINE void write_float_control(uint64_t control)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}

/* Returns the caller's state. The arithmetic that follows may be inexact, but no worse. */
JT_ALWAYS_INLINE float_state float_state_enter(void)
{
    float_state callers;
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr"
                     : "=r"(callers.control), "=r"(callers.flags)
                     :
                     : "memory");
    if (callers.control)
        write_float_control(0);
    return callers;
}

/* To write either register is slow. A program that has ever rounded anything needs no write. */
JT_ALWAYS_INLINE void float_state_leave(float_state callers)
{
    enum { FPSR_INEXACT = 0x10 };
    if (callers.control)
        write_float_control(callers.control);
    if (!(callers.flags & FPSR_INEXACT))
        __asm__ volatile("msr fpsr, %0" : : "r"(callers.flags) : "memory");
}

#else

typedef uint32_t float_state;

enum {
    MXCSR_FLAGS = 0x3F, /* the exceptions that have occurred */
    MXCSR_INEXACT = 0x20,
    MXCSR_DEFAULT = 0x1F80 /* to nearest, no traps, and nothing flushed to zero */
};

/* To write the register is slow. A program that has ever rounded anything needs no write. */
JT_ALWAYS_INLINE bool float_state_will_do(uint32_t state)
{
    return (state & (~(uint32_t)MXCSR_FLAGS | MXCSR_INEXACT)) == (MXCSR_DEFAULT | MXCSR_INEXACT);
}

JT_ALWAYS_INLINE uint32_t read_float_state(void)
{
    uint32_t state;
    __asm__ volatile("stmxcsr %0" : "=m"(state) : : "memory");
    return state;
}

JT_ALWAYS_INLINE void write_float_state(uint32_t state)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(state) : "memory");
}

/* Returns the caller's state. The arithmetic that follows may be inexact, but no worse. */
JT_ALWAYS_INLINE float_state float_state_enter(void)
{
    const uint32_t callers = read_float_state();
    if (!float_state_will_do(callers))
        write_float_state(MXCSR_DEFAULT | MXCSR_INEXACT);
    return callers;
}

JT_ALWAYS_INLINE void float_state_leave(float_state callers)
{
    if (!float_state_will_do(callers))
        write_float_state(callers);
}

#endif
#endif
