/* What the code asks of gcc and clang, and unaligned loads and stores. */
#ifndef JT_BASE_COMPILER_H
#define JT_BASE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* On a CPU without vectors, gcc warns of how it would pass one to a function. None is exported. */
#pragma GCC diagnostic ignored "-Wpsabi"

#define JT_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

#define JT_ALWAYS_INLINE static inline __attribute__((always_inline))
#define JT_NOINLINE __attribute__((noinline))
#define JT_COLD __attribute__((cold, noinline))
#define jt_likely(condition) __builtin_expect(!!(condition), 1)
#define jt_unlikely(condition) __builtin_expect(!!(condition), 0)
/* Makes the compiler work out again what it knew from this variable, rather than spill that. */
#define jt_forget(variable) __asm__ volatile("" : "+r"(variable))

/*
 * Stands for `const` on a table whose values the optimiser must not see. In the library they are in
 * another file; in the amalgamation it has to believe that they can change.
 */
#ifdef JT_AMALGAMATION
#define JT_OPAQUE_CONST __attribute__((used))
#else
#define JT_OPAQUE_CONST const
#endif

/*
 * On Windows gcc cannot align the stack beyond 16 bytes, yet it spills wider vectors with moves
 * that fault unless they are aligned (its bug 54412). So the assembler is told to take each such
 * move for the unaligned one, which is as fast. Its -muse-unaligned-vector-move does the same, but
 * the single-file build has no flags.
 */
#if defined(_WIN64) && defined(__x86_64__) && !defined(__clang__)
#define JT_UNALIGN(aligned, unaligned)                                                             \
    ".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm\n"

/* clang-format off */
__asm__(".ifndef .Ljt_moves_are_unaligned\n"
        ".set .Ljt_moves_are_unaligned, 1\n"
        JT_UNALIGN(vmovaps, vmovups)
        JT_UNALIGN(vmovapd, vmovupd)
        JT_UNALIGN(vmovdqa, vmovdqu)
        JT_UNALIGN(vmovdqa32, vmovdqu32)
        JT_UNALIGN(vmovdqa64, vmovdqu64)
        ".endif\n");
/* clang-format on */
#endif

#define JT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The bits of a double or a uint64_t in memory. */
static inline uint64_t jt_load_native64(const void *p)
{
    uint64_t value;
    memcpy(&value, p, sizeof value);
    return value;
}

/* Loads and stores of text. On every CPU, the first byte is the lowest. */

static inline uint16_t jt_load16(const void *p)
{
    uint16_t value;
    memcpy(&value, p, sizeof value);
    return JT_BIG_ENDIAN ? __builtin_bswap16(value) : value;
}

static inline uint32_t jt_load32(const void *p)
{
    uint32_t value;
    memcpy(&value, p, sizeof value);
    return JT_BIG_ENDIAN ? __builtin_bswap32(value) : value;
}

static inline uint64_t jt_load64(const void *p)
{
    return JT_BIG_ENDIAN ? __builtin_bswap64(jt_load_native64(p)) : jt_load_native64(p);
}

static inline void jt_store16(void *p, uint16_t bytes)
{
    bytes = JT_BIG_ENDIAN ? __builtin_bswap16(bytes) : bytes;
    memcpy(p, &bytes, sizeof bytes);
}

static inline void jt_store32(void *p, uint32_t bytes)
{
    bytes = JT_BIG_ENDIAN ? __builtin_bswap32(bytes) : bytes;
    memcpy(p, &bytes, sizeof bytes);
}

static inline void jt_store64(void *p, uint64_t bytes)
{
    bytes = JT_BIG_ENDIAN ? __builtin_bswap64(bytes) : bytes;
    memcpy(p, &bytes, sizeof bytes);
}

/*
 * Where gcc knows a bound of the size, it turns memcpy into `rep movs`, which is slow to start.
 * This hides the bound.
 */
static inline void jt_call_memcpy(void *to, const void *from, size_t size)
{
    jt_forget(size);
    memcpy(to, from, size);
}

static inline size_t jt_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t jt_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline uint64_t jt_min64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t jt_max64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* A limit as a size. One that does not fit becomes SIZE_MAX, which is no limit. */
static inline size_t jt_clamp_size(uint64_t limit)
{
    return (size_t)jt_min64(limit, SIZE_MAX);
}

/*
 * The size of a block that is to be allocated. With 64 bits no count of things in memory can make
 * it overflow. With 32 it stops at a size that the heap refuses, and that a header does not wrap.
 */
static inline size_t jt_bounded_size(uint64_t size)
{
    return (size_t)(sizeof(size_t) == sizeof size ? size
                                                  : jt_min64(size, (uint64_t)PTRDIFF_MAX + 1));
}

static inline size_t jt_array_size(size_t count, size_t item_size)
{
    return jt_bounded_size((uint64_t)count * item_size);
}

/* Such as the -1 of a failed read, passed on as a length. */
static inline bool jt_is_negative_size(size_t size)
{
    return size > PTRDIFF_MAX;
}

/* `unit` is a power of two. */
static inline size_t jt_round_up(size_t size, size_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}

/* In bytes. It only tunes prefetches and padding, so a CPU with another size is no harm. */
#define JT_CACHE_LINE 64

/* Padding between two threads' data. Many CPUs fetch cache lines in pairs. */
#define JT_CACHE_LINE_PAIR 128

#endif
