/*
 * Which of the optional parts this build has. Whoever builds the library may define JT_CORE,
 * JT_NO_OS, JT_NO_THREADS and JT_NO_GPU; the code asks the names below. After those come the clock
 * and the seed of a hash, which every build has in some form.
 *
 * This folder alone includes a system's own headers. Each of its files compiles on every system, to
 * nothing where it is not needed.
 */
#ifndef JT_OS_PLATFORM_H
#define JT_OS_PLATFORM_H

#include <time.h>

#include "base/compiler.h"
#include "base/str.h"
#include "os/win32.h"

/*
 * Whether this is the small build: without the sources in packaging/beyond-core.txt, with one SIMD
 * kernel, and with fewer copies of the loops that are compiled once for each variant.
 */
#ifdef JT_CORE
#define JT_IS_CORE 1
#else
#define JT_IS_CORE 0
#endif

/* Whether there is a system with files and a clock. Without one, ISO C's library is all it uses. */
#if defined(JT_NO_OS) || !(defined(__unix__) || defined(__APPLE__) || defined(__HAIKU__) ||        \
                           defined(_WIN32) || defined(__wasi__))
#define JT_HAS_OS 0
#else
#define JT_HAS_OS 1
#endif

/* Whether the library starts threads. The program's own may call it either way. */
#if defined(JT_NO_THREADS) || JT_IS_CORE || !JT_HAS_OS ||                                          \
    (defined(__wasm__) && !defined(__wasm_atomics__))
#define JT_HAS_THREADS 0
#else
#define JT_HAS_THREADS 1
#endif

/* Whether it can load the GPU plugin, and if not, why. */
#if JT_IS_CORE
#define JT_HAS_GPU 0
#define JT_WHY_NO_GPU "jtape was built with JT_CORE, which has no GPU"
#elif defined(JT_NO_GPU)
#define JT_HAS_GPU 0
#define JT_WHY_NO_GPU "jtape was built with JT_NO_GPU"
#elif !defined(__linux__) || !JT_HAS_OS
#define JT_HAS_GPU 0
#define JT_WHY_NO_GPU "jtape uses a GPU only on Linux"
#elif __SIZEOF_POINTER__ < 8 || JT_BIG_ENDIAN
#define JT_HAS_GPU 0
#define JT_WHY_NO_GPU "jtape uses a GPU only from a 64-bit little-endian CPU"
#else
#define JT_HAS_GPU 1
#endif

/*
 * The time since some moment in the past. It never goes back, and without a system it stands still.
 * Inline, since the GPU plugin uses it too and cannot call the library.
 */
static inline uint64_t jt_clock_ns(void)
{
#ifdef _WIN32
    const uint64_t second = 1000000000;
    uint64_t ticks, rate;
    QueryPerformanceCounter((union _LARGE_INTEGER *)&ticks);
    QueryPerformanceFrequency((union _LARGE_INTEGER *)&rate);
    return ticks / rate * second + ticks % rate * second / rate;
#elif !JT_HAS_OS
    return 0;
#else
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#endif
}

static inline double jt_seconds(uint64_t ns)
{
    return (double)ns * 1e-9;
}

/* A seed that nobody can guess. Costs a system call. */
jt_hash_seed jt_hash_seed_new(void);

#endif
