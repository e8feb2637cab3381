/*
 * What all benchmarks share: options, inputs, timing and reports. docs/benchmarks.md has the
 * method.
 *
 *     bench *b = bench_open(&(bench_program){.name = "write", .about = "..."}, argc, argv);
 *     size_t count;
 *     const bench_input *inputs = bench_corpus(b, ".json", &count);
 *     bench_expect(b, count);
 *     for (size_t i = 0; i < count; i++) {
 *         ...check that the contenders agree, or bench_fail...
 *         bench_contender list[] = {{.name = "jtape", .run = ours, .context = &a},
 *                                   {.name = "yyjson", .run = theirs, .context = &c}};
 *         bench_compare(b, "write", inputs[i].name, inputs[i].text.len, list, 2);
 *     }
 *     return bench_close(b);
 *
 * Any failure here prints its cause and ends the program.
 */
#ifndef BENCH_SUPPORT_BENCH_H
#define BENCH_SUPPORT_BENCH_H

#include "corpus/corpus.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_COUNT(array) (sizeof(array) / sizeof *(array))

/* ---- A run ----------------------------------------------------------------------------------- */

typedef struct bench bench;

/* An option with a value. Its name has the dashes: "--size". What *value holds beforehand is the
 * default. */
typedef struct bench_option {
    const char *name;
    const char *help;
    const char **value;
} bench_option;

typedef struct bench_program {
    const char *name;
    const char *about;
    const bench_option *options; /* beside the common ones; NULL, or ended by a NULL name */
} bench_program;

/* Reads the options (see --help), and prints the machine. --isa also sets $JTAPE_KERNEL. */
bench *bench_open(const bench_program *program, int argc, char **argv);

/* Prints the geometric means, frees the run with its inputs, and returns the exit status. */
int bench_close(bench *b);

__attribute__((noreturn, format(printf, 1, 2))) void bench_fail(const char *format, ...);

/* Prints a fact, such as a peer's version, and keeps it in the JSON. */
__attribute__((format(printf, 3, 4))) void bench_note(bench *b, const char *name,
                                                      const char *format, ...);

/* Whether --workloads and --peers leave this in. bench_compare asks too; these save the set-up. */
bool bench_wants_workload(const bench *b, const char *workload);
bool bench_wants_peer(const bench *b, const char *peer);

/* The jtape kernel of this run: --isa, $JTAPE_KERNEL, or the fastest. */
const char *bench_isa(const bench *b);

/* Reads "804M", "4Ki" or "100". In a list such as "10M,1G", moves *text to the next item. */
size_t bench_read_size(const char **text);

/* ---- Inputs ---------------------------------------------------------------------------------- */

typedef struct bench_input {
    const char *name;
    corpus_text text; /* padded with zeros */
} bench_input;

/*
 * The files named on the command line and those in the folders named there, whose names end in
 * `suffix` (".json" or ".ndjson") and pass --files. With none named, generated ones.
 */
const bench_input *bench_corpus(bench *b, const char *suffix, size_t *count);

/*
 * twitter.json, citm_catalog.json and canada.json, those of them that pass --files. For each that
 * the corpus lacks, its generated stand-in. corpus_repeat makes a large array of one.
 */
const bench_input *bench_classics(bench *b, size_t *count);

/* A whole file, for the caller to free. */
corpus_text bench_read_file(const char *path);

/* ---- Timing ---------------------------------------------------------------------------------- */

typedef struct bench_result {
    unsigned rounds; /* 0 if the contender was left out */
    double best;     /* seconds for one run */
    double median;
    /* Its time over the first contender's in the same round: the median, and the quartiles. */
    double ratio, ratio_low, ratio_high;
    double cycles, instructions; /* of the calling thread in one run; 0 if the OS does not tell */
} bench_result;

typedef struct bench_contender {
    const char *name; /* ours begin with "jtape"; the first contender is the base of the ratios */
    void (*run)(void *context);
    void *context;
    void (*before)(void *context); /* optional and not timed: around each single run */
    void (*after)(void *context);
    double (*own_clock)(void *context); /* optional: the last run's seconds, as a device saw it */
    size_t peak_bytes;                  /* optional, for the report: see bench_peak_memory */
    bench_result result;                /* filled by bench_compare */
} bench_contender;

/* Says how many more comparisons will come, so that --budget is shared among them. */
void bench_expect(bench *b, size_t comparisons);

/* Whether --budget is spent. bench_compare then only records that it skipped the comparison. */
bool bench_out_of_time(const bench *b);

/* The same, and if so records the skip: for a caller that would rather not set one up. */
bool bench_skip_if_late(bench *b);

/* Times the contenders in alternating rounds, and reports. One run handles `bytes`. */
void bench_compare(bench *b, const char *workload, const char *input, size_t bytes,
                   bench_contender *contenders, size_t count);

/* Monotonic seconds. */
double bench_now(void);

/* How far resident memory rises during one call, in bytes; 0 if the OS does not tell. */
size_t bench_peak_memory(void (*run)(void *context), void *context);

/* Keeps the compiler from dropping the work that made a value. */
static inline void bench_keep(uint64_t value)
{
    __asm__ volatile("" : : "r"(value) : "memory");
}

#ifdef __cplusplus
}
#endif

#endif
