/* A process's first parse, with whatever loading and starting that takes, and its exit. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu_bench.h"
#include "jtape.h"

typedef struct first_parse {
    const corpus_text *text;
    jt_options opt;
    double seconds;
} first_parse;

/* A child's first look at an inherited page can be slow, unlike that at a text it has just read. */
static void touch_pages(const corpus_text *text)
{
    const volatile char *const bytes = text->data;
    for (size_t at = 0; at < text->len; at += 4096)
        (void)bytes[at];
}

/* Tells the parent when it begins. Both read the same clock. */
static bool tell_and_parse(const first_parse *p, int fd)
{
    touch_pages(p->text);
    const double start = bench_now();
    if (write(fd, &start, sizeof start) != sizeof start)
        return false;
    jt_error err;
    jt_doc *const doc = jt_parse(p->text->data, p->text->len, &p->opt, &err);
    if (!doc)
        fprintf(stderr, "%s\n", err.message);
    jt_doc_free(doc);
    return err.status == JT_OK;
}

static void run(void *context)
{
    first_parse *const p = context;
    int ends[2];
    const pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        bench_fail("cannot start a process");
    if (child == 0)
        exit(!tell_and_parse(p, ends[1]));
    close(ends[1]);
    double start;
    int status;
    if (read(ends[0], &start, sizeof start) != sizeof start ||
        waitpid(child, &status, 0) != child || status != 0)
        bench_fail("a parse in a new process failed");
    p->seconds = bench_now() - start;
    close(ends[0]);
}

static double seconds(void *context)
{
    return ((const first_parse *)context)->seconds;
}

void cold_compare(bench *b, const char *input, const corpus_text *text, uint32_t threads)
{
    static const uint32_t modes[] = {JT_GPU_OFF, JT_GPU_AUTO, JT_GPU_ON, JT_GPU_AUTO};
    static const char *const names[] = {"jtape off", "jtape auto", "jtape on",
                                        "jtape auto, any size"};
    first_parse parses[BENCH_COUNT(modes)];
    bench_contender list[BENCH_COUNT(modes)];
    for (size_t i = 0; i < BENCH_COUNT(modes); i++) {
        parses[i] = (first_parse){.text = text, .opt = JT_OPTIONS_INIT};
        parses[i].opt.gpu = modes[i];
        parses[i].opt.gpu_threshold = i + 1 == BENCH_COUNT(modes);
        parses[i].opt.threads = threads;
        list[i] = (bench_contender){
            .name = names[i], .run = run, .context = &parses[i], .own_clock = seconds};
    }
    char workload[32];
    snprintf(workload, sizeof workload, "cold-%u", (unsigned)threads);
    bench_compare(b, workload, input, text->len, list, BENCH_COUNT(list));
}
