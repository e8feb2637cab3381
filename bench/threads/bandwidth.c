#include "bandwidth.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct sweep {
    const char *from;
    char *to; /* NULL to read only */
    size_t len;
    unsigned threads;
} sweep;

static void *sweep_part(void *context)
{
    const sweep *const part = context;
    if (part->to) {
        memcpy(part->to, part->from, part->len);
        return NULL;
    }
    /* libc's search is vectorised for the CPU at hand, and JSON never holds this byte. */
    bench_keep((uintptr_t)memchr(part->from, 0xFF, part->len));
    return NULL;
}

static void sweep_all(void *context)
{
    const sweep *const whole = context;
    struct worker {
        pthread_t thread;
        sweep part;
    } *const workers = corpus_resize(NULL, whole->threads * sizeof *workers);
    for (unsigned i = 0; i < whole->threads; i++) {
        const size_t start = whole->len * i / whole->threads;
        const size_t end = whole->len * (i + 1) / whole->threads;
        workers[i].part =
            (sweep){whole->from + start, whole->to ? whole->to + start : NULL, end - start, 1};
        if (pthread_create(&workers[i].thread, NULL, sweep_part, &workers[i].part) != 0)
            bench_fail("cannot start %u threads", whole->threads);
    }
    for (unsigned i = 0; i < whole->threads; i++)
        pthread_join(workers[i].thread, NULL);
    free(workers);
}

void compare_bandwidth(bench *b, corpus_text text, const unsigned *threads, size_t count)
{
    char *const copy = corpus_resize(NULL, text.len);
    for (int copying = 0; copying < 2; copying++) {
        sweep sweeps[MAX_THREAD_COUNTS];
        char names[MAX_THREAD_COUNTS][32];
        bench_contender contenders[MAX_THREAD_COUNTS];
        for (size_t i = 0; i < count; i++) {
            sweeps[i] = (sweep){text.data, copying ? copy : NULL, text.len, threads[i]};
            snprintf(names[i], sizeof names[i], "memory x%u", threads[i]);
            contenders[i] =
                (bench_contender){.name = names[i], .run = sweep_all, .context = &sweeps[i]};
        }
        bench_compare(b, "bandwidth", copying ? "copy" : "read", text.len, contenders, count);
    }
    free(copy);
}
