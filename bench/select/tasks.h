/* What the benchmark of selections asks. Every contender gives the same sum of what it has read. */
#ifndef BENCH_SELECT_TASKS_H
#define BENCH_SELECT_TASKS_H

#include <string.h>

#include "bench/support/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum task_id {
    PARTIAL_TWEETS,
    TOP_TWEET,
    DISTINCT_USER_ID,
    FIND_TWEET,
    CITM,
    KOSTYA,
    LARGE_RANDOM,
    TWEET_LINES, /* from here on, the text is JSON Lines */
    EVENT_LINES,
    LOG_LINES,
    TASKS
} task_id;

/* As in simdjson's own benchmarks. */
#define WANTED_TWEET 505874901689851904
enum { MOST_RETWEETS = 60 };

static inline uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* On-Demand is compiled once for each instruction set. It keeps its parser from run to run. */
typedef uint64_t on_demand_fn(task_id task, corpus_text text);
on_demand_fn on_demand_picks_base, on_demand_picks_avx2, on_demand_picks_avx512;
void on_demand_picks_open(bench *b);

#ifdef __cplusplus
}
#endif

#endif
