/* Which parsers run in which workload. */
#ifndef BENCH_PARSE_PARSER_LIST_H
#define BENCH_PARSE_PARSER_LIST_H

#include "bench/parsers/job.h"

/* An entrant is in any of these groups. It still sits out a task that it does not do. */
enum {
    GROUP_ALL = 1,     /* every peer */
    GROUP_FAST = 2,    /* those that can bear a large input */
    GROUP_ENGINES = 4, /* those, and the two-pass engine alone */
    GROUP_COPYING = 8  /* those, led by jtape with JT_COPY_INPUT */
};

typedef struct parser_list {
    bench *run;
    entrant entrants[MAX_ENTRANTS];
    unsigned groups[MAX_ENTRANTS];
    size_t count;
    bool counting; /* the comparisons are only being counted, so that they can share the budget */
    bool all_agree;
} parser_list;

/* Enters jtape and every peer that was found and is wanted. */
parser_list parser_list_open(bench *b);

/* Whether to set a comparison up. Each comparison must ask exactly once. */
bool parser_list_admits(parser_list *f, const char *workload, bool fresh);

/* Compares the entrants that are in any of `groups`. */
void parser_list_compare(parser_list *f, unsigned groups, const parser_job *h);

#endif
