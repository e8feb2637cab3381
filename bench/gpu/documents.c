/* The finished document, in each mode, with the CPU time that it cost. */
#include <stdio.h>
#include <time.h>

#include "gpu_bench.h"
#include "jtape/edit.h"
#include "jtape/gpu.h"

typedef struct workload {
    const char *name;
    uint32_t flags;
    bool fresh; /* each parse has a new document, which is freed off the clock */
} workload;

static const workload workloads[DOCUMENT_WORKLOADS] = {{"document", 0, false},
                                                       {"fresh", 0, true},
                                                       {"copy", JT_COPY_INPUT, false},
                                                       {"spans", JT_KEEP_SPANS, false}};

typedef struct parse {
    const char *name;
    uint32_t mode;
    const corpus_text *text;
    jt_options opt;
    jt_doc *doc;

    /* Sums over the runs, but for the first few, in which a reused document settles. */
    size_t runs;
    double cpu_seconds, seconds, tape_bytes;
} parse;

enum { SETTLING_RUNS = 3 };

/* Of all threads, the plugin's and the driver's too. */
static double cpu_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void run_parse(void *context)
{
    parse *const p = context;
    const double cpu_start = cpu_now(), start = bench_now();
    jt_error err;
    if (jt_parse_into(p->doc, p->text->data, p->text->len, &err) != JT_OK)
        bench_fail("%s: %s", p->name, err.message);
    if (p->runs++ < SETTLING_RUNS)
        return;
    p->seconds += bench_now() - start;
    p->cpu_seconds += cpu_now() - cpu_start;
    p->tape_bytes += (double)jt_doc_gpu_report(p->doc).tape_bytes;
}

static void renew_document(void *context)
{
    parse *const p = context;
    jt_doc_free(p->doc);
    p->doc = jt_doc_new(&p->opt, NULL);
}

/* The texts are arrays of copies, so a few elements stand for all. */
static bool agrees(const parse *p, const parse *base)
{
    const jt_value ours = jt_root(p->doc), theirs = jt_root(base->doc);
    bool same = jt_size(ours) == jt_size(theirs);
    for (size_t i = 0; same && i < jt_size(ours); i += 1 + jt_size(ours) / 16)
        jt_equal(jt_at(ours, i), jt_at(theirs, i), &same);
    return same && (p->mode != JT_GPU_ON || jt_doc_gpu_report(p->doc).path == JT_PATH_GPU);
}

static void note_costs(bench *b, const char *comparison, const char *input, const parse *p,
                       const bench_result *result)
{
    if (p->runs <= SETTLING_RUNS || !result->rounds)
        return;
    const double runs = (double)(p->runs - SETTLING_RUNS), len = (double)p->text->len;
    char name[96];
    snprintf(name, sizeof name, "  %s, %s, %s", comparison, input, p->name);
    bench_note(b, name, "median %.1f GB/s, %.4f CPU seconds, %.2f cores, %.0f%% of the tape by GPU",
               len / result->median * 1e-9, p->cpu_seconds / runs, p->cpu_seconds / p->seconds,
               100 * p->tape_bytes / runs / len);
}

static void compare_workload(bench *b, const workload *w, const char *input,
                             const corpus_text *text, const corpus_text *pinned, uint32_t threads)
{
    char comparison[32];
    snprintf(comparison, sizeof comparison, "%s-%u", w->name, (unsigned)threads);
    if (!bench_wants_workload(b, comparison) || bench_skip_if_late(b))
        return;

    parse parses[] = {
        {.name = "jtape off", .mode = JT_GPU_OFF, .text = text},
        {.name = "jtape on", .mode = JT_GPU_ON, .text = text},
        {.name = "jtape on, pinned", .mode = JT_GPU_ON, .text = pinned},
        {.name = "jtape auto", .mode = JT_GPU_AUTO, .text = text},
        {.name = "jtape auto, pinned", .mode = JT_GPU_AUTO, .text = pinned},
    };
    bench_contender list[BENCH_COUNT(parses) + 1];
    size_t count = 0;
    for (parse *p = parses; p < parses + BENCH_COUNT(parses); p++) {
        p->opt = (jt_options)JT_OPTIONS_INIT;
        p->opt.flags = w->flags;
        p->opt.gpu = p->mode;
        p->opt.threads = threads;
        renew_document(p);
        run_parse(p);
        if (!agrees(p, parses))
            bench_fail("%s did not parse %s as it should", p->name, input);
        list[count++] = (bench_contender){.name = p->name,
                                          .run = run_parse,
                                          .context = p,
                                          .before = w->fresh ? renew_document : NULL};
    }
#ifdef HAVE_simdjson
    if (threads == 1 && w == workloads && bench_wants_peer(b, "simdjson"))
        list[count++] = simdjson_document(text);
#endif
    bench_compare(b, comparison, input, text->len, list, count);
    for (size_t i = 0; i < BENCH_COUNT(parses); i++) {
        if (!agrees(&parses[i], parses))
            bench_fail("%s did not parse %s again as it should", parses[i].name, input);
        note_costs(b, comparison, input, &parses[i], &list[i].result);
    }
    for (size_t i = 0; i < BENCH_COUNT(parses); i++)
        jt_doc_free(parses[i].doc);
}

void documents_compare(bench *b, const char *input, const corpus_text *text,
                       const corpus_text *pinned, uint32_t threads)
{
    for (size_t i = 0; i < DOCUMENT_WORKLOADS; i++)
        compare_workload(b, &workloads[i], input, text, pinned, threads);
}
