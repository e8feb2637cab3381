#include "job.h"

#include "picks.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* An entrant, with what it needs during one job. */
typedef struct runner {
    const parser_job *comparison;
    entrant who;
    void *memory;
    task job;
    bool refused;
} runner;

typedef struct full_name {
    char text[64];
} full_name;

static full_name name_of(const char *workload, bool fresh)
{
    full_name name;
    snprintf(name.text, sizeof name.text, "%s/%s", workload, fresh ? "fresh" : "reused");
    return name;
}

bool job_is_wanted(const bench *b, const char *workload, bool fresh)
{
    const full_name name = name_of(workload, fresh);
    return bench_wants_workload(b, name.text);
}

size_t jobs_wanted(const bench *b, const char *workload)
{
    return (size_t)job_is_wanted(b, workload, false) + job_is_wanted(b, workload, true);
}

static void read_texts(void *context)
{
    runner *const r = context;
    if (r->who.around)
        r->who.around(true);
    for (size_t i = 0; i < r->comparison->text_count; i++)
        r->refused |=
            !r->who.with->read(r->memory, r->who.threads, r->comparison->texts[i], &r->job);
    if (r->who.around)
        r->who.around(false);
}

static void open_runner(runner *r)
{
    size_t longest = 0;
    for (size_t i = 0; i < r->comparison->text_count; i++)
        if (r->comparison->texts[i].len > longest)
            longest = r->comparison->texts[i].len;
    if (!r->comparison->fresh && r->who.with->open)
        r->memory = r->who.with->open(longest, r->who.threads);
}

static void close_runner(runner *r)
{
    if (r->memory)
        r->who.with->close(r->memory);
}

/* What the runner reads. For a parse alone, that is all of the tree. An index has no values. */
static digest digest_of(runner *r)
{
    const task timed = r->job;
    digest found = {0, 0};
    r->job.check = &found;
    if (timed.kind == TASK_PARSE || timed.kind == TASK_FILE)
        r->job.kind = TASK_VISIT;
    read_texts(r);
    r->job = timed;
    return found;
}

/* NULL if the runner agrees with the first, whose digest is kept in *expected. */
static const char *find_fault(runner *r, bool first, digest *expected)
{
    const digest found = digest_of(r);
    if (r->refused)
        return "refuses";
    if (first)
        *expected = found;
    const bool same_integers = r->who.with->doubles_only || found.integers == expected->integers;
    return found.values == expected->values && same_integers ? NULL : "reads other values in";
}

/* A text on disk, and so in the page cache. */
typedef struct scratch_file {
    char path[4096];
} scratch_file;

static const char *save(corpus_text text, scratch_file *scratch)
{
    const char *const folder = getenv("TMPDIR");
    snprintf(scratch->path, sizeof scratch->path, "%s/jtape-bench-XXXXXX",
             folder ? folder : "/tmp");
    const int fd = mkstemp(scratch->path);
    FILE *const file = fd < 0 ? NULL : fdopen(fd, "wb");
    if (!file || fwrite(text.data, 1, text.len, file) != text.len || fclose(file) != 0)
        bench_fail("%s: %s", scratch->path, strerror(errno));
    return scratch->path;
}

bool job_run(bench *b, const parser_job *h, const entrant *entrants, size_t count)
{
    const full_name workload = name_of(h->workload, h->fresh);
    if (!bench_wants_workload(b, workload.text))
        return true;
    if (bench_skip_if_late(b))
        return true;

    runner runners[MAX_ENTRANTS];
    bench_contender contenders[MAX_ENTRANTS];
    size_t entered = 0;
    bool all_agree = true;
    digest expected = {0, 0};
    pick *const picks = h->kind == TASK_PICK ? picks_new(h->texts[0]) : NULL;
    scratch_file scratch;
    const task job = {.kind = h->kind,
                      .path = h->kind == TASK_FILE ? save(h->texts[0], &scratch) : NULL,
                      .picks = picks,
                      .asked = h->asked,
                      .keeps_learning = h->keeps_learning};
    for (size_t i = 0; i < count && (all_agree || entered); i++) {
        const entrant who = entrants[i];
        const char *const name = who.name ? who.name : who.with->name;
        if (!(who.with->tasks >> h->kind & 1) || !bench_wants_peer(b, name))
            continue;
        runner *const r = &runners[entered];
        *r = (runner){.comparison = h, .who = who, .job = job};
        open_runner(r);
        const char *const fault = find_fault(r, entered == 0, &expected);
        if (fault) {
            bench_note(b, "left out", "%s %s %s (%s)", name, fault, h->input, workload.text);
            close_runner(r);
            all_agree = false;
            continue;
        }
        const size_t peak = h->measure_memory ? bench_peak_memory(read_texts, r) : 0;
        contenders[entered++] =
            (bench_contender){.name = name, .run = read_texts, .context = r, .peak_bytes = peak};
    }

    size_t bytes = 0;
    for (size_t i = 0; i < h->text_count; i++)
        bytes += h->texts[i].len;
    bench_compare(b, workload.text, h->input, bytes, contenders, entered);
    for (size_t i = 0; i < entered; i++) {
        if (runners[i].refused)
            bench_fail("%s failed while it was timed", contenders[i].name);
        close_runner(&runners[i]);
    }
    if (job.path)
        unlink(job.path);
    picks_free(picks);
    return all_agree;
}
