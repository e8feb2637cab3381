/* A process's first parse, with whatever loading and starting that takes. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu_bench.h"
#include "jtape.h"

typedef struct first_parse {
    const corpus_text *text;
    jt_options opt;
    double seconds;
} first_parse;

static bool time_and_tell(const first_parse *p, int fd)
{
    jt_error err;
    const double start = bench_now();
    const jt_doc *const doc = jt_parse(p->text->data, p->text->len, &p->opt, &err);
    const double seconds = bench_now() - start;
    if (!doc)
        fprintf(stderr, "%s\n", err.message);
    return doc && write(fd, &seconds, sizeof seconds) == sizeof seconds;
}

static void run(void *context)
{
    first_parse *const p = context;
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        bench_fail("cannot start a process");
    if (child == 0)
        _exit(!time_and_tell(p, ends[1]));
    close(ends[1]);
    if (read(ends[0], &p->seconds, sizeof p->seconds) != sizeof p->seconds)
        bench_fail("a parse in a new process failed");
    close(ends[0]);
    waitpid(child, NULL, 0);
}

static double seconds(void *context)
{
    return ((const first_parse *)context)->seconds;
}

void cold_race(bench *b, const char *input, const corpus_text *text, uint32_t threads)
{
    static const uint32_t modes[] = {JT_GPU_OFF, JT_GPU_AUTO, JT_GPU_ON};
    static const char *const names[] = {"jtape off", "jtape auto", "jtape on"};
    first_parse parses[BENCH_COUNT(modes)];
    bench_contender list[BENCH_COUNT(modes)];
    for (size_t i = 0; i < BENCH_COUNT(modes); i++) {
        parses[i] = (first_parse){.text = text, .opt = JT_OPTIONS_INIT};
        parses[i].opt.gpu = modes[i];
        parses[i].opt.threads = threads;
        list[i] = (bench_contender){
            .name = names[i], .run = run, .context = &parses[i], .own_clock = seconds};
    }
    char workload[32];
    snprintf(workload, sizeof workload, "cold-%u", (unsigned)threads);
    bench_race(b, workload, input, text->len, list, BENCH_COUNT(list));
}
