/* The state of a run, private to this folder. */
#ifndef BENCH_SUPPORT_RUN_H
#define BENCH_SUPPORT_RUN_H

#include "bench.h"

#include <stdio.h>

/* One peer's ratios over the inputs of one workload. */
typedef struct bench_tally {
    char workload[64];
    char peer[48];
    char worst_input[64];
    double log_sum;
    double worst;
    unsigned inputs;
} bench_tally;

struct bench {
    const char *workloads, *peers, *files; /* lists of patterns; NULL for all */
    const char *isa;
    const char **paths;
    size_t path_count;

    unsigned max_rounds;
    double comparison_seconds;
    double deadline;   /* by bench_now; 0 for none */
    double idle_since; /* the end of the last comparison */
    size_t comparisons_left;
    size_t comparisons_skipped;

    void **owned; /* freed with the run */
    size_t owned_count;

    FILE *json;
    bool json_has_entry;
    char last_workload[64];
    bench_tally *tallies;
    size_t tally_count;
};

/* Whether a name matches an item of a comma-separated list of shell patterns. NULL matches all. */
bool bench_matches(const char *patterns, const char *name);

void *bench_own(bench *b, void *memory);

void bench_report_open(bench *b, const char *program, const char *json_path, int argc, char **argv);
void bench_report_comparison(bench *b, const char *workload, const char *input, size_t bytes,
                             const bench_contender *contenders, size_t count);
void bench_report_close(bench *b);

/* Notes the CPU, the OS and the compiler. */
void bench_describe_machine(bench *b);

/* The calling thread's counts so far, the OS's share left out. Zeros where there are no counters.
 */
typedef struct bench_counts {
    uint64_t cycles, instructions;
} bench_counts;

bench_counts bench_read_counters(void);

#endif
