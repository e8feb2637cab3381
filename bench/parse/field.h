/* Who races in which workload. */
#ifndef BENCH_PARSE_FIELD_H
#define BENCH_PARSE_FIELD_H

#include "bench/parsers/heat.h"

/* An entrant is in any of these line-ups. It still sits out a task that it does not do. */
enum {
    LINEUP_ALL = 1,     /* every peer */
    LINEUP_FAST = 2,    /* those that can bear a large input */
    LINEUP_ENGINES = 4, /* those, and the two-pass engine alone */
    LINEUP_COPYING = 8  /* those, led by jtape with JT_COPY_INPUT */
};

typedef struct field {
    bench *run;
    entrant entrants[MAX_ENTRANTS];
    unsigned lineups[MAX_ENTRANTS];
    size_t count;
    bool counting; /* the races are only being counted, so that they can share the budget */
    bool all_agree;
} field;

/* Enters jtape and every peer that was found and is wanted. */
field field_open(bench *b);

/* Whether to set a race up. Each race must ask exactly once. */
bool field_admits(field *f, const char *workload, bool fresh);

/* Races the entrants that are in any of `lineups`. */
void field_race(field *f, unsigned lineups, const heat *h);

#endif
