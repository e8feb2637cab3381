#include "host.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static atomic_bool started;
static const char *vouched_version;

static bool stats_wanted;
static atomic_bool counting;
static _Atomic uint64_t fast_calls;
static _Atomic uint64_t passed_calls;

/*
 * Finds the definition that the program would have called, were the shim not in the way, and says
 * whether it is that of `library`. There is no next one if the host came first in the link order of
 * the module that loaded the shim. Another module may still call the shim.
 */
static bool find_original(void *library, const char *name, void *pointer)
{
    void *const own = library ? dlsym(library, name) : NULL;
    void *const next = dlsym(RTLD_NEXT, name);
    void *const address = next ? next : own;
    memcpy(pointer, &address, sizeof address);
    return own && address == own;
}

/* Other libraries export altered copies under a known version: iperf's cJSON has wider integers. */
static bool find_originals(const jt_shim_host *host, void *library)
{
    bool all_own = true;
    for (const jt_shim_symbol *original = host->originals; original->name; original++)
        all_own &= find_original(library, original->name, original->pointer);
    return all_own;
}

static bool find_calls(const jt_shim_host *host, void *library)
{
    for (const jt_shim_symbol *call = host->calls; call->name; call++) {
        void *const address = dlsym(library, call->name);
        if (!address)
            return false;
        memcpy(call->pointer, &address, sizeof address);
    }
    return true;
}

/* Asks at run time, since the version need not be the one that the shim was linked to. */
static const char *check_version(const jt_shim_host *host, void *library)
{
    const char *(*version_function)(void) = NULL;
    (void)find_original(library, host->version_function, &version_function);
    if (!version_function)
        return NULL;
    const char *const version = version_function();
    for (const char *const *known = host->versions; *known; known++) {
        if (strcmp(version, *known) == 0)
            return *known;
    }
    return NULL;
}

static void start(void)
{
    const int saved_errno = errno;
    void *const library = dlopen(jt_shim_this_host.soname, RTLD_LAZY | RTLD_NOLOAD);
    if (find_originals(&jt_shim_this_host, library) && find_calls(&jt_shim_this_host, library))
        vouched_version = check_version(&jt_shim_this_host, library);
    if (library)
        dlclose(library);
    (void)dlerror(); /* a failed look-up is not for the program to see */

    const char *const stats = secure_getenv("JTAPE_STATS");
    stats_wanted = stats && strcmp(stats, "1") == 0;
    if (stats_wanted)
        atomic_store(&counting, true);
    errno = saved_errno;
    atomic_store_explicit(&started, true, memory_order_release);
}

const char *jt_shim_vouched_version(void)
{
    if (!atomic_load_explicit(&started, memory_order_acquire))
        pthread_once(&once, start);
    return vouched_version;
}

/* Early, while there is one thread, and before the program can clear its environment. */
__attribute__((constructor)) static void start_at_load(void)
{
    (void)jt_shim_vouched_version();
}

static void count(_Atomic uint64_t *calls)
{
    if (atomic_load_explicit(&counting, memory_order_relaxed))
        atomic_fetch_add_explicit(calls, 1, memory_order_relaxed);
}

void jt_shim_count_fast(void)
{
    count(&fast_calls);
}

void jt_shim_count_passed_on(void)
{
    count(&passed_calls);
}

jt_shim_counts jt_shim_read_counts(void)
{
    atomic_store(&counting, true);
    return (jt_shim_counts){atomic_load(&fast_calls), atomic_load(&passed_calls)};
}

__attribute__((destructor)) static void report_at_exit(void)
{
    if (!stats_wanted)
        return;
    const jt_shim_counts counts = jt_shim_read_counts();
    fprintf(stderr, "jtape: %" PRIu64 " fast, %" PRIu64 " passed on\n", counts.fast,
            counts.passed_on);
}
