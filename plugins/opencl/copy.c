/* Copying between a caller's memory and the plugin's, which is all that the driver is given. */
#include <pthread.h>
#include <stdint.h>
#include <string.h>

#include "device.h"
#include "threads.h"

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

/* ---- Sharing a copy out ---------------------------------------------------------------------- */

#define MOST_COPY_THREADS 7

typedef struct shared_copy {
    char *to;
    const char *from;
    size_t size, piece_bytes;
    size_t claimed, copied; /* bytes */
    pthread_cond_t is_done;
    struct shared_copy *next;
} shared_copy;

static struct {
    pthread_mutex_t lock; /* over the copies too */
    pthread_cond_t work;
    shared_copy *first; /* of those with pieces to claim, oldest first */
} pending = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL};

/* The link that points to `copy`; for NULL, the end of the list. */
static shared_copy **link_to(const shared_copy *copy)
{
    shared_copy **link = &pending.first;
    while (*link != copy)
        link = &(*link)->next;
    return link;
}

/* Call it with the lock held. Each thread that finds more work than it takes wakes another. */
static void copy_next_piece(shared_copy *copy)
{
    const size_t at = copy->claimed;
    const size_t to_boundary = copy->piece_bytes - (uintptr_t)(copy->to + at) % copy->piece_bytes;
    const size_t size = jt_min(to_boundary, copy->size - at);
    copy->claimed += size;
    if (copy->claimed == copy->size)
        *link_to(copy) = copy->next;
    const bool has_more = pending.first;
    pthread_mutex_unlock(&pending.lock);
    if (has_more)
        pthread_cond_signal(&pending.work);
    copy_bytes(copy->to + at, copy->from + at, size);
    pthread_mutex_lock(&pending.lock);
    copy->copied += size;
    if (copy->copied == copy->size)
        pthread_cond_signal(&copy->is_done);
}

static void *serve_copies(void *unused)
{
    pthread_mutex_lock(&pending.lock);
    for (;;) {
        while (!pending.first)
            pthread_cond_wait(&pending.work, &pending.lock);
        copy_next_piece(pending.first);
    }
    return unused;
}

void jt_cl_start_copy_threads(size_t cpus)
{
    for (size_t i = 1; i < cpus / 2 && i <= MOST_COPY_THREADS; i++)
        jt_cl_spawn(serve_copies, NULL);
}

/* The caller takes pieces too, so the copy ends even if there is no other thread. */
static void copy_together(void *to, const void *from, size_t size, size_t piece_bytes)
{
    shared_copy copy = {to, from, size, piece_bytes, .is_done = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&pending.lock);
    *link_to(NULL) = &copy;
    while (copy.claimed < size)
        copy_next_piece(&copy);
    while (copy.copied < size)
        pthread_cond_wait(&copy.is_done, &pending.lock);
    pthread_mutex_unlock(&pending.lock);
    pthread_cond_destroy(&copy.is_done);
}

/* ---- Copies that a failure must wait for ----------------------------------------------------- */

static pthread_rwlock_t copies = PTHREAD_RWLOCK_INITIALIZER;

bool jt_cl_copy(void *to, const void *from, size_t size, size_t piece_bytes)
{
    pthread_rwlock_rdlock(&copies);
    const bool is_wanted = !jt_cl_failure();
    if (is_wanted && size > JT_CL_STAGING_PIECE)
        copy_together(to, from, size, piece_bytes);
    else if (is_wanted)
        copy_bytes(to, from, size);
    pthread_rwlock_unlock(&copies);
    return is_wanted;
}

void jt_cl_await_copies(void)
{
    pthread_rwlock_wrlock(&copies);
    pthread_rwlock_unlock(&copies);
}
