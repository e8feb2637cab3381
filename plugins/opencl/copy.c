#include "copy.h"

#include <pthread.h>
#include <stdint.h>
#include <string.h>

#include "device.h"

#ifdef __SSE2__

#include <emmintrin.h>

enum { LINE = 64, PAGE = 4096, STRIDE = 4 * PAGE };

static void stream_line(char *to, const char *from)
{
    for (size_t i = 0; i < LINE; i += sizeof(__m128i))
        _mm_stream_si128((void *)(to + i), _mm_loadu_si128((const void *)(from + i)));
}

/*
 * One core's copy is bound by how many lines it has on their way. Reading four pages at once, with
 * stores that pass the cache by, is half as fast again as memcpy. The last stride is left to
 * memcpy, so that no prefetch goes past the end.
 */
static void *copy_bytes(void *to, const void *from, size_t size)
{
    char *const out = to;
    const char *const in = from;
    if (size < 4 * STRIDE)
        return memcpy(to, from, size);
    size_t done = (0 - (uintptr_t)to) % LINE;
    memcpy(to, from, done);
    for (; size - done >= 2 * STRIDE; done += STRIDE) {
        for (size_t line = done; line < done + PAGE; line += LINE) {
            for (size_t at = line; at < done + STRIDE; at += PAGE) {
                _mm_prefetch(in + at + STRIDE, _MM_HINT_T1);
                stream_line(out + at, in + at);
            }
        }
    }
    _mm_sfence();
    memcpy(out + done, in + done, size - done);
    return to;
}

#else

static void *copy_bytes(void *to, const void *from, size_t size)
{
    return memcpy(to, from, size);
}

#endif

static pthread_rwlock_t copies = PTHREAD_RWLOCK_INITIALIZER;

bool jt_cl_copy(void *to, const void *from, size_t size)
{
    pthread_rwlock_rdlock(&copies);
    const bool is_wanted = !jt_cl_failure();
    if (is_wanted)
        copy_bytes(to, from, size);
    pthread_rwlock_unlock(&copies);
    return is_wanted;
}

void jt_cl_await_copies(void)
{
    pthread_rwlock_wrlock(&copies);
    pthread_rwlock_unlock(&copies);
}
