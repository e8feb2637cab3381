/*
 * The parallel check. Workers read stretches of the text, guess the first cut in each, and find a
 * leap from there. The pipeline's ordered step gives the checker those, and the text between them.
 */
#include "engine/segment.h"
#include "os/file.h"
#include "os/pipeline.h"
#include "os/thread.h"
#include "stream/check/check.h"

/* More workers would only wait for the memory bus. Each holds less than CHECK_WORKER_MEMORY. */
enum { MOST_CHECK_WORKERS = 32, CHECK_WORKER_MEMORY = 4 << 20 };

/* The ring has this many for each worker, and no thread is started for fewer. */
enum { STRETCHES_PER_WORKER = JT_STRETCH_BYTES < 1024 ? 2 : 8 };

/* A leap with copies of what it points to, since its worker goes on to another stretch. */
typedef struct found_leap {
    size_t start; /* in the text; 0 if there is no leap */
    jt_leap leap;
    jt_edge edges[32];
    char tail[JT_EXCERPT_BYTES];
} found_leap;

typedef struct stretch_reader {
    jt_heap heap;
    jt_buffer file_text;
    jt_leap_finder finder;
} stretch_reader;

typedef struct parallel_check {
    jt_checker *checker;
    const jt_check_text *text;
    jt_settings settings; /* for the workers' documents */
    size_t done;          /* how far into the text the checker is */
    stretch_reader for_checker, workers[MOST_CHECK_WORKERS];
    jt_pipeline pipeline;
    found_leap ring[];
} parallel_check;

/* NULL if a file fails, or has shrunk. */
static const char *read_stretch(const jt_check_text *text, stretch_reader *r, size_t from,
                                size_t len)
{
    if (text->bytes)
        return text->bytes + from;
    const jt_str got =
        jt_file_read_block(text->fd, text->position + from, len, &r->file_text, &r->heap);
    return got.len == len ? got.ptr : NULL;
}

/* False if the edges are too many. */
static bool copy_leap(found_leap *found)
{
    jt_leap *const leap = &found->leap;
    const size_t len = jt_min(leap->tail.len, JT_EXCERPT_BYTES);
    leap->tail = (jt_str){memcpy(found->tail, leap->tail.ptr + leap->tail.len - len, len), len};
    jt_edge *copy = found->edges;
    for (const jt_edge *edge = leap->edges; edge; edge = edge->next, copy++) {
        if (copy == found->edges + JT_COUNT_OF(found->edges))
            return false;
        *copy = *edge;
        copy->next = edge->next ? copy + 1 : NULL;
    }
    leap->edges = leap->edges ? found->edges : NULL;
    return true;
}

static void find_leap_in_stretch(void *context, size_t worker, size_t number)
{
    parallel_check *const p = context;
    stretch_reader *const r = &p->workers[worker];
    found_leap *const found = &p->ring[number % p->pipeline.ring_size];
    const size_t len = JT_STRETCH_BYTES, from = number * len;
    const char *const text = read_stretch(p->text, r, from, len);
    const uint8_t *const bytes = (const uint8_t *)text;
    const size_t cut = text ? jt_find_cut(bytes, 0, len, jt_guess_in_string(bytes, 0, len)) : len;
    const bool leaps =
        cut < len &&
        jt_find_leap(&r->finder, &p->settings, (jt_str){text + cut, len - cut}, &found->leap) &&
        copy_leap(found);
    found->start = leaps ? from + cut + 1 : 0;
}

/* False at an error, or if a file fails. */
static bool take_leap_in_order(void *context, size_t number)
{
    parallel_check *const p = context;
    jt_checker *const c = p->checker;
    const found_leap *const found = &p->ring[number % p->pipeline.ring_size];
    const size_t end = found->start ? found->start : (number + 1) * JT_STRETCH_BYTES;
    while (p->done < end) {
        const size_t len = jt_min(end - p->done, JT_STRETCH_BYTES);
        const char *const bytes = read_stretch(p->text, &p->for_checker, p->done, len);
        if (!bytes)
            return false;
        jt_checker_feed(c, (jt_str){bytes, len});
        p->done += len;
    }
    if (found->start && jt_checker_leap(c, &found->leap)) {
        p->done += found->leap.len;
        c->leapt_in_parallel += found->leap.len;
    }
    return c->err.status == JT_OK;
}

static size_t check_workers_for(const jt_settings *settings, size_t stretches)
{
    const size_t limit = settings->max_memory ? settings->max_memory : SIZE_MAX;
    const size_t useful = jt_min(jt_min(limit / CHECK_WORKER_MEMORY, MOST_CHECK_WORKERS),
                                 stretches / STRETCHES_PER_WORKER);
    return useful < 2 || !jt_settings_allow_leaps(settings)
               ? 1
               : jt_min(jt_thread_count(settings->threads), useful);
}

size_t jt_check_in_parallel(jt_checker *c, const jt_check_text *text)
{
    static const jt_pipeline_steps steps = {.work = find_leap_in_stretch,
                                            .drain = take_leap_in_order};
    const size_t stretches = text->len / JT_STRETCH_BYTES;
    const size_t threads = c->faulty ? 1 : check_workers_for(&c->settings, stretches);
    const size_t ring_size = STRETCHES_PER_WORKER * threads;
    const size_t size = sizeof(parallel_check) + ring_size * sizeof(found_leap);
    parallel_check *const p = threads > 1 ? jt_heap_allocate(c->heap, size) : NULL;
    if (!p)
        return 0;
    *p = (parallel_check){c, text, c->settings, .for_checker.heap = jt_heap_beside(c->heap)};
    p->settings.max_memory = CHECK_WORKER_MEMORY;
    for (size_t i = 0; i < threads; i++)
        p->workers[i] = p->for_checker;

    jt_pipeline_start(&p->pipeline, &steps, p, threads, ring_size);
    jt_pipeline_queue(&p->pipeline, stretches);
    jt_pipeline_await(&p->pipeline, stretches);
    jt_pipeline_end(&p->pipeline);

    for (stretch_reader *r = p->workers; r < p->workers + threads; r++) {
        jt_doc_free(r->finder.doc);
        jt_buffer_release(&r->file_text, &r->heap);
    }
    jt_buffer_release(&p->for_checker.file_text, &p->for_checker.heap);
    const size_t done = p->done;
    jt_heap_release(c->heap, p, size);
    return done;
}
