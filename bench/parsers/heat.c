#include "heat.h"

#include "picks.h"

#include <stdio.h>

typedef struct lane {
    const heat *race;
    entrant who;
    void *memory;
    task job;
    bool refused;
} lane;

typedef struct full_name {
    char text[64];
} full_name;

static full_name name_of(const char *workload, bool fresh)
{
    full_name name;
    snprintf(name.text, sizeof name.text, "%s/%s", workload, fresh ? "fresh" : "reused");
    return name;
}

bool heat_is_wanted(const bench *b, const char *workload, bool fresh)
{
    const full_name name = name_of(workload, fresh);
    return bench_wants_workload(b, name.text);
}

size_t heats_wanted(const bench *b, const char *workload)
{
    return (size_t)heat_is_wanted(b, workload, false) + heat_is_wanted(b, workload, true);
}

static void run_lane(void *context)
{
    lane *const l = context;
    for (size_t i = 0; i < l->race->text_count; i++)
        l->refused |= !l->who.with->read(l->memory, l->who.threads, l->race->texts[i], &l->job);
}

static void open_lane(lane *l)
{
    size_t longest = 0;
    for (size_t i = 0; i < l->race->text_count; i++)
        if (l->race->texts[i].len > longest)
            longest = l->race->texts[i].len;
    if (!l->race->fresh && l->who.with->open)
        l->memory = l->who.with->open(longest, l->who.threads);
}

static void close_lane(lane *l)
{
    if (l->memory)
        l->who.with->close(l->memory);
}

/* What the lane reads. For a parse alone, that is all of the tree. An index has no values. */
static digest digest_of(lane *l)
{
    const task timed = l->job;
    digest found = {0, 0};
    l->job.check = &found;
    if (timed.kind == TASK_PARSE)
        l->job.kind = TASK_VISIT;
    run_lane(l);
    l->job = timed;
    return found;
}

/* NULL if the lane agrees with the first, whose digest is kept in *expected. */
static const char *find_fault(lane *l, bool first, digest *expected)
{
    const digest found = digest_of(l);
    if (l->refused)
        return "refuses";
    if (first)
        *expected = found;
    const bool same_integers = l->who.with->doubles_only || found.integers == expected->integers;
    return found.values == expected->values && same_integers ? NULL : "reads other values in";
}

bool heat_run(bench *b, const heat *h, const entrant *entrants, size_t count)
{
    const full_name workload = name_of(h->workload, h->fresh);
    if (!bench_wants_workload(b, workload.text))
        return true;
    if (bench_skip_if_late(b))
        return true;

    lane lanes[MAX_ENTRANTS];
    bench_contender contenders[MAX_ENTRANTS];
    size_t entered = 0;
    bool all_agree = true;
    digest expected = {0, 0};
    pick *const picks = h->kind == TASK_PICK ? picks_new(h->texts[0]) : NULL;
    for (size_t i = 0; i < count && (all_agree || entered); i++) {
        const entrant who = entrants[i];
        const char *const name = who.name ? who.name : who.with->name;
        if (!(who.with->tasks >> h->kind & 1) || !bench_wants_peer(b, name))
            continue;
        lane *const l = &lanes[entered];
        *l = (lane){.race = h, .who = who, .job = {h->kind, picks, NULL}};
        open_lane(l);
        const char *const fault = find_fault(l, entered == 0, &expected);
        if (fault) {
            bench_note(b, "left out", "%s %s %s (%s)", name, fault, h->input, workload.text);
            close_lane(l);
            all_agree = false;
            continue;
        }
        const size_t peak = h->measure_memory ? bench_peak_memory(run_lane, l) : 0;
        contenders[entered++] =
            (bench_contender){.name = name, .run = run_lane, .context = l, .peak_bytes = peak};
    }

    size_t bytes = 0;
    for (size_t i = 0; i < h->text_count; i++)
        bytes += h->texts[i].len;
    bench_race(b, workload.text, h->input, bytes, contenders, entered);
    for (size_t i = 0; i < entered; i++) {
        if (lanes[i].refused)
            bench_fail("%s failed while it was timed", contenders[i].name);
        close_lane(&lanes[i]);
    }
    picks_free(picks);
    return all_agree;
}
