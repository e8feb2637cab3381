/* Timing contenders against one another, so that a change in the machine's speed hits all alike. */
#include "run.h"

#include <math.h>
#include <stdlib.h>

#include "os/platform.h"

#define WARM_UPS 3
#define MIN_ROUNDS 5

/* A turn repeats a shorter run, so that the clock's own cost and grain do not count. */
#define SHORTEST_TURN 200e-6

/*
 * A shorter run is made once more before it is timed, so that it does not pay for the caches and
 * the heap as the last contender left them.
 */
#define LONGEST_REHEARSED_RUN 20e-3

/* One that takes N times this multiple of the first contender's time runs every Nth round. */
#define SLOW_FACTOR 4

typedef struct runner {
    bench_contender *contender;
    double estimate; /* of one run, from the warm-ups */
    unsigned every;
    double *seconds; /* by round; 0 for one that it sat out */
} runner;

double bench_now(void)
{
    return jt_seconds(jt_clock_ns());
}

void bench_expect(bench *b, size_t comparisons)
{
    b->comparisons_left += comparisons;
}

bool bench_out_of_time(const bench *b)
{
    return b->deadline > 0 && bench_now() >= b->deadline;
}

bool bench_skip_if_late(bench *b)
{
    const bool late = bench_out_of_time(b);
    b->comparisons_skipped += late;
    return late;
}

static void keep_least(double *least, double value)
{
    if (*least == 0 || value < *least)
        *least = value;
}

/* Seconds for one run, as the mean of `repeats`. */
static double take_turn(bench_contender *c, unsigned repeats)
{
    if (c->before)
        c->before(c->context);
    const bench_counts from = bench_read_counters();
    const double start = bench_now();
    for (unsigned i = 0; i < repeats; i++)
        c->run(c->context);
    const double elapsed = bench_now() - start;
    const bench_counts to = bench_read_counters();
    const double seconds = c->own_clock ? c->own_clock(c->context) : elapsed / repeats;
    if (c->after)
        c->after(c->context);
    keep_least(&c->result.cycles, (double)(to.cycles - from.cycles) / repeats);
    keep_least(&c->result.instructions, (double)(to.instructions - from.instructions) / repeats);
    return fmax(seconds, 1e-9);
}

static double timed_turn(const runner *r)
{
    bench_contender *const c = r->contender;
    const bool single = c->before || c->after || c->own_clock;
    if (r->estimate < LONGEST_REHEARSED_RUN)
        take_turn(c, 1);
    return take_turn(c, single ? 1 : (unsigned)ceil(SHORTEST_TURN / r->estimate));
}

static void warm_up(runner *runners, size_t count, double hurry_at)
{
    for (int i = 0; i < WARM_UPS && (i == 0 || bench_now() < hurry_at); i++)
        for (size_t k = 0; k < count; k++)
            keep_least(&runners[k].estimate, take_turn(runners[k].contender, 1));
    for (size_t k = 0; k < count; k++) {
        const double slowness = runners[k].estimate / runners[0].estimate / SLOW_FACTOR;
        runners[k].every = (unsigned)fmin(fmax(slowness, 1), 16);
    }
}

/* Each round begins with another contender, and every other lap of rounds goes backwards. */
static void run_round(runner *runners, size_t count, unsigned round)
{
    for (size_t turn = 0; turn < count; turn++) {
        const size_t step = round / count % 2 ? count - turn : turn;
        runner *const r = &runners[(round + step) % count];
        const bool plays = round < MIN_ROUNDS || round % r->every == 0;
        r->seconds[round] = plays ? timed_turn(r) : 0;
    }
}

static int by_value(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(const double *sorted, unsigned count, double fraction)
{
    const double place = fraction * (count - 1);
    const double below = sorted[(size_t)floor(place)], above = sorted[(size_t)ceil(place)];
    return below + (above - below) * (place - floor(place));
}

static void summarize(const runner *r, const runner *base, unsigned rounds)
{
    double *const times = corpus_resize(NULL, 2 * sizeof *times * rounds);
    double *const ratios = times + rounds;
    unsigned count = 0;
    for (unsigned i = 0; i < rounds; i++) {
        if (r->seconds[i] > 0) {
            times[count] = r->seconds[i];
            ratios[count++] = r->seconds[i] / base->seconds[i];
        }
    }
    qsort(times, count, sizeof *times, by_value);
    qsort(ratios, count, sizeof *ratios, by_value);
    bench_result *const result = &r->contender->result;
    result->rounds = count;
    result->best = quantile(times, count, 0);
    result->median = quantile(times, count, 0.5);
    result->ratio = quantile(ratios, count, 0.5);
    result->ratio_low = quantile(ratios, count, 0.25);
    result->ratio_high = quantile(ratios, count, 0.75);
    free(times);
}

/* This comparison's part of the budget, if each later one takes as long to set up. */
static double share_of_budget(const bench *b, double now, size_t comparisons_left)
{
    if (b->deadline == 0)
        return HUGE_VAL;
    const double later_set_ups = (now - b->idle_since) * (double)(comparisons_left - 1);
    const double left = b->deadline - now;
    return fmax(left - later_set_ups, left / 3) / (double)comparisons_left;
}

static void run_comparison(const bench *b, runner *runners, size_t count, size_t comparisons_left)
{
    const double start = bench_now();
    /* Past this, even the warm-ups and the first rounds are cut. */
    const double share = share_of_budget(b, start, comparisons_left);
    warm_up(runners, count, start + share / 5);

    const double enough_at = bench_now() + b->comparison_seconds;
    for (unsigned round = 0;;) {
        const double round_start = bench_now();
        run_round(runners, count, round++);
        const double now = bench_now();
        if (round == b->max_rounds || (round >= MIN_ROUNDS && now >= enough_at) ||
            now + (now - round_start) > start + share) {
            for (size_t k = 0; k < count; k++)
                summarize(&runners[k], &runners[0], round);
            return;
        }
    }
}

void bench_compare(bench *b, const char *workload, const char *input, size_t bytes,
                   bench_contender *contenders, size_t count)
{
    for (size_t k = 0; k < count; k++)
        contenders[k].result = (bench_result){0};
    if (!count || !bench_wants_workload(b, workload) || bench_skip_if_late(b))
        return;
    const size_t comparisons_left = b->comparisons_left ? b->comparisons_left-- : 1;

    runner *const runners = corpus_resize(NULL, count * sizeof *runners);
    double *const seconds = corpus_resize(NULL, count * b->max_rounds * sizeof *seconds);
    size_t entered = 0;
    for (size_t k = 0; k < count; k++)
        if (k == 0 || bench_wants_peer(b, contenders[k].name))
            runners[entered++] = (runner){&contenders[k], 0, 1, seconds + k * b->max_rounds};
    run_comparison(b, runners, entered, comparisons_left);
    bench_report_comparison(b, workload, input, bytes, contenders, count);
    free(seconds);
    free(runners);
    b->idle_since = bench_now();
}
