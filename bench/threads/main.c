/* One large document on many threads. */
#include "bandwidth.h"
#include "bench/parsers/job.h"

#include <jtape.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#define FAULT_FROM_END 100

static const char about[] =
    "Times a large array of each of three files. \"x4\" means 4 threads. The workloads:\n"
    "  threads/reused, threads/fresh  the parse, beside simdjson's on one thread\n"
    "  error                          finding a fault near the end, beside a parse without one\n"
    "  bandwidth                      reading and copying the same bytes";

typedef struct thread_counts {
    unsigned items[MAX_THREAD_COUNTS]; /* the most first: it is the base of the ratios */
    size_t count;
} thread_counts;

static void add_count(thread_counts *counts, size_t threads)
{
    if (counts->count == MAX_THREAD_COUNTS || threads > 4096)
        bench_fail("--threads takes up to %d numbers, each up to 4096", MAX_THREAD_COUNTS);
    size_t i = counts->count++;
    for (; i && counts->items[i - 1] < threads; i--)
        counts->items[i] = counts->items[i - 1];
    counts->items[i] = (unsigned)threads;
}

static thread_counts read_counts(const char *list)
{
    thread_counts counts = {.count = 0};
    while (list && *list)
        add_count(&counts, bench_read_size(&list));
    if (counts.count)
        return counts;
    cpu_set_t set;
    const size_t cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : 1;
    for (size_t threads = 1; threads < cpus; threads *= 2)
        add_count(&counts, threads);
    add_count(&counts, cpus);
    return counts;
}

static bool compare_threads(bench *b, const bench_input *array, const thread_counts *counts)
{
    entrant entrants[MAX_ENTRANTS];
    char names[MAX_THREAD_COUNTS][32];
    size_t count = 0;
    for (; count < counts->count; count++) {
        snprintf(names[count], sizeof names[count], "jtape x%u", counts->items[count]);
        entrants[count] = (entrant){&jtape_parser, names[count], counts->items[count], NULL};
    }
#ifdef HAVE_simdjson
    entrants[count++] = (entrant){&simdjson_parser, NULL, 1, NULL};
#endif
    bool all_agree = true;
    for (int fresh = 0; fresh < 2; fresh++) {
        const parser_job h = {.workload = "threads",
                              .input = array->name,
                              .texts = &array->text,
                              .text_count = 1,
                              .kind = TASK_PARSE,
                              .fresh = fresh};
        all_agree &= job_run(b, &h, entrants, count);
    }
    return all_agree;
}

typedef struct attempt {
    jt_doc *doc;
    corpus_text text;
    bool faulty;
    char swapped; /* with the text's byte, for the time of a run */
} attempt;

static void swap_byte(void *context)
{
    attempt *const a = context;
    char *const place = a->text.data + a->text.len - FAULT_FROM_END;
    if (a->faulty) {
        const char byte = *place;
        *place = a->swapped;
        a->swapped = byte;
    }
}

static void run_attempt(void *context)
{
    const attempt *const a = context;
    jt_error err;
    const bool refused = jt_parse_into(a->doc, a->text.data, a->text.len, &err) != JT_OK;
    /* The fault is at the start of the character or escape that the byte falls in. */
    const size_t early = a->text.len - FAULT_FROM_END - err.offset;
    if (refused != a->faulty || (refused && early > 12))
        bench_fail("the wrong verdict: %s, at byte %zu", err.message, err.offset);
}

static void compare_error(bench *b, const bench_input *array, unsigned most_threads)
{
    if (!bench_wants_workload(b, "error") || array->text.len <= FAULT_FROM_END)
        return;
    const size_t count = most_threads > 1 ? 3 : 2;
    attempt attempts[3];
    char names[3][32];
    bench_contender contenders[3];
    for (size_t i = 0; i < count; i++) {
        const jt_options opt = {.threads = i == 2 ? most_threads : 1, .gpu = JT_GPU_OFF};
        attempts[i] = (attempt){jt_doc_new(&opt, NULL), array->text, i > 0, '\x01'};
        snprintf(names[i], sizeof names[i], "jtape x%u, %s", opt.threads, i ? "fault" : "valid");
        contenders[i] = (bench_contender){.name = names[i],
                                          .run = run_attempt,
                                          .context = &attempts[i],
                                          .before = swap_byte,
                                          .after = swap_byte};
    }
    bench_compare(b, "error", array->name, array->text.len, contenders, count);
    for (size_t i = 0; i < count; i++)
        jt_doc_free(attempts[i].doc);
}

int main(int argc, char **argv)
{
    const char *size = "804M", *threads = NULL;
    const bench_option options[] = {
        {"--size", "of each array", &size},
        {"--threads", "a list of thread counts (1, 2, 4 and so on, up to the CPUs)", &threads},
        {NULL, NULL, NULL}};
    bench *const b = bench_open(&(bench_program){"threads", about, options}, argc, argv);
    const size_t bytes = bench_read_size(&size);
    const thread_counts counts = read_counts(threads);
#ifdef HAVE_simdjson
    simdjson_parser.introduce(b);
#endif

    size_t count;
    const bench_input *const files = bench_classics(b, &count);
    const bool bandwidth = bench_wants_workload(b, "bandwidth");
    bench_expect(b, count * (jobs_wanted(b, "threads") + bench_wants_workload(b, "error")) +
                        (bandwidth ? 2 : 0));
    bool all_agree = true;
    for (size_t i = 0; i < count && !bench_skip_if_late(b); i++) {
        char name[128];
        snprintf(name, sizeof name, "%s %g MB", files[i].name, (double)bytes / 1e6);
        const bench_input array = {name,
                                   corpus_repeat(files[i].text.data, files[i].text.len, bytes)};
        if (i == 0 && bandwidth)
            compare_bandwidth(b, array.text, counts.items, counts.count);
        all_agree &= compare_threads(b, &array, &counts);
        compare_error(b, &array, counts.items[0]);
        free(array.text.data);
    }
    const int status = bench_close(b);
    return status ? status : !all_agree;
}
