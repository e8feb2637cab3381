/* A random seed for the hashes of keys, so that no input can be made to collide. */
#include "os/platform.h"

#if !JT_HAS_OS

/* The program may define this, as for a generator in its hardware. */
extern int getentropy(void *bytes, size_t len) __attribute__((weak));

jt_hash_seed jt_hash_seed_new(void)
{
    jt_hash_seed seed;
    return getentropy && getentropy(&seed, sizeof seed) == 0 ? seed
                                                             : (jt_hash_seed){1, (uintptr_t)&seed};
}

#else

#if defined(__APPLE__)
#include <sys/types.h>

#include <sys/random.h>
#elif !defined(_WIN32)
#include <unistd.h>
#endif

jt_hash_seed jt_hash_seed_new(void)
{
    jt_hash_seed seed;
#ifdef _WIN32
    if (SystemFunction036(&seed, sizeof seed))
#else
    if (getentropy(&seed, sizeof seed) == 0)
#endif
        return seed;
    /* A sandbox may forbid that call. The clock and the stack's address are hard to guess too. */
    return (jt_hash_seed){(uint64_t)time(NULL) << 30 ^ jt_clock_ns(), (uintptr_t)&seed};
}

#endif
