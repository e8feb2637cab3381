/* One comparison of parsers: first the check that they agree, then the timing. */
#ifndef BENCH_PARSERS_JOB_H
#define BENCH_PARSERS_JOB_H

#include "parser.h"

typedef struct entrant {
    const parser *with;
    const char *name; /* NULL for the parser's own */
    unsigned threads;
    void (*around)(bool begins); /* optional: called before and after each run */
} entrant;

typedef struct parser_job {
    const char *workload; /* reported with "/reused" or "/fresh" after it */
    const char *input;
    const corpus_text *texts; /* one run reads them all */
    size_t text_count;
    task_kind kind;
    const query *asked; /* for TASK_QUERY */
    bool fresh;
    bool keeps_learning; /* the texts are messages to one service, and not a file each */
    bool measure_memory;
} parser_job;

#define MAX_ENTRANTS 24

/* Whether --workloads leaves it in. */
bool job_is_wanted(const bench *b, const char *workload, bool fresh);

/* How many of its two forms, reused and fresh, are wanted. */
size_t jobs_wanted(const bench *b, const char *workload);

/*
 * Compares those of the entrants that do the task. One that refuses a text or reads other values
 * than the first is named and left out, and the result is then false.
 */
bool job_run(bench *b, const parser_job *h, const entrant *entrants, size_t count);

#endif
