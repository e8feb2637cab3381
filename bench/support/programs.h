/* Running whole programs as contenders. */
#ifndef BENCH_SUPPORT_PROGRAMS_H
#define BENCH_SUPPORT_PROGRAMS_H

#include <stdio.h>
#include <sys/types.h>

#include "bench.h"

/* `args` ends with NULL, and the program is looked for in $PATH. 0 if there is none. */
pid_t bench_start_program(const char *const *args, int input, int output);

/* Waits for it. */
bool bench_succeeds(pid_t pid);

/* A program whose standard input and output are files, which each run takes from their start. */
typedef struct bench_job {
    const char *args[16];
    FILE *input;
    FILE *output;
} bench_job;

bool bench_try_job(const bench_job *j);

/* For a bench_contender. A failure ends the benchmark. */
void bench_run_job(void *a_job);

/* A file that goes when it is closed. */
FILE *bench_temporary(void);

void bench_write_all(int fd, corpus_text text);
bool bench_same_content(FILE *a, FILE *b);

#endif
