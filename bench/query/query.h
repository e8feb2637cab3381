/* What the benchmark of the command asks, and of which files. */
#ifndef BENCH_QUERY_H
#define BENCH_QUERY_H

#include "bench/support/programs.h"

/* One question, as each program asks it. All three print tab-separated rows. */
typedef struct question {
    const char *input;
    corpus_text (*generate)(size_t bytes);
    const char *where, *fields[3];
    const char *rare_text; /* for find */
    const char *jq;
    const char *sql_fields, *sql_columns, *sql_struct,
        *sql_where; /* the columns, in two syntaxes */
} question;

/* The last needs events_path. */
extern const question questions[3];
extern const char *events_path;

/* Compressed input, CSV and describe, beside DuckDB. `lines` has `bytes` of the question's records.
 */
void compare_formats(bench *b, const char *jtape, const question *q, FILE *lines, size_t bytes,
                     size_t threads);

#endif
