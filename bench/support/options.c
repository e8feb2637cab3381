/* The command line, and the start and end of a run. */
#include "run.h"

#include <fnmatch.h>
#include <jtape.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void bench_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fflush(stdout);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(2);
}

void *bench_own(bench *b, void *memory)
{
    if (!memory)
        bench_fail("out of memory");
    b->owned = corpus_resize(b->owned, (b->owned_count + 1) * sizeof *b->owned);
    b->owned[b->owned_count++] = memory;
    return memory;
}

bool bench_matches(const char *patterns, const char *name)
{
    if (!patterns)
        return true;
    while (*patterns) {
        char pattern[128];
        const size_t len = strcspn(patterns, ",");
        snprintf(pattern, sizeof pattern, "%.*s", (int)len, patterns);
        if (fnmatch(pattern, name, FNM_LEADING_DIR) == 0)
            return true;
        patterns += len + (patterns[len] == ',');
    }
    return false;
}

bool bench_wants_workload(const bench *b, const char *workload)
{
    return bench_matches(b->workloads, workload);
}

bool bench_wants_peer(const bench *b, const char *peer)
{
    return strncmp(peer, "jtape", 5) == 0 || bench_matches(b->peers, peer);
}

const char *bench_isa(const bench *b)
{
    return b->isa;
}

size_t bench_read_size(const char **text)
{
    static const char units[] = "KMG";
    char *end;
    double size = strtod(*text, &end);
    const char *const unit = *end ? strchr(units, *end) : NULL;
    if (unit) {
        const bool binary = end[1] == 'i';
        for (const char *u = units; u <= unit; u++)
            size *= binary ? 1024 : 1000;
        end += 1 + binary;
    }
    if (!(size >= 1 && size <= 1e15) || (*end && *end != ','))
        bench_fail("'%s' is not a size such as 100, 4Ki or 804M", *text);
    *text = end + (*end == ',');
    return (size_t)size;
}

static double read_positive(const char *option, const char *text)
{
    char *end;
    const double number = strtod(text, &end);
    if (*end || !(number > 0 && number <= 1e6))
        bench_fail("%s needs a number above 0 and up to a million, not '%s'", option, text);
    return number;
}

static const bench_option *find_option(const bench_option *options, const char *name)
{
    for (; options && options->name; options++)
        if (strcmp(options->name, name) == 0)
            return options;
    return NULL;
}

static void print_options(const bench_option *options)
{
    for (; options && options->name; options++) {
        printf("  %-12s %s", options->name, options->help);
        if (*options->value)
            printf(" (%s)", *options->value);
        putchar('\n');
    }
}

static void read_arguments(bench *b, const bench_program *program, const bench_option *common,
                           int argc, char **argv)
{
    b->paths = bench_own(b, calloc((size_t)argc, sizeof *b->paths));
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            printf("usage: %s [OPTION VALUE]... [FILE or FOLDER]...\n\n%s\n\n", argv[0],
                   program->about);
            print_options(common);
            print_options(program->options);
            puts("\nA list has commas between its items. Names in it may be shell patterns.");
            exit(0);
        }
        if (argv[i][0] != '-') {
            b->paths[b->path_count++] = argv[i];
            continue;
        }
        const bench_option *option = find_option(program->options, argv[i]);
        if (!option)
            option = find_option(common, argv[i]);
        if (!option)
            bench_fail("unknown option %s: see --help", argv[i]);
        if (++i == argc)
            bench_fail("%s needs a value", option->name);
        *option->value = argv[i];
    }
}

static const char *settle_kernel(const char *asked)
{
    if (asked)
        setenv("JTAPE_KERNEL", asked, 1);
    jt_error err;
    jt_doc *const doc = jt_doc_new(NULL, &err);
    if (!doc)
        bench_fail("%s", err.message);
    const char *const name = jt_doc_kernel(doc);
    jt_doc_free(doc);
    return name;
}

/*
 * glibc raises these two limits as a program frees large blocks, so a contender's page faults would
 * depend on who ran before it. These are the values at which a long-running program ends up.
 */
static void settle_malloc(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

bench *bench_open(const bench_program *program, int argc, char **argv)
{
    bench *const b = corpus_resize(NULL, sizeof *b);
    *b = (bench){0};
    const char *rounds = "100", *seconds = "1", *budget = NULL, *json = NULL;
    const bench_option common[] = {
        {"--workloads", "a list of the workloads to run", &b->workloads},
        {"--peers", "a list of the peers to run", &b->peers},
        {"--files", "a list of the inputs to use", &b->files},
        {"--isa", "avx512, avx2, sse42, neon or scalar, for jtape and simdjson", &b->isa},
        {"--rounds", "the most rounds in a comparison", &rounds},
        {"--seconds", "the time after which a comparison with 5 rounds ends", &seconds},
        {"--budget", "seconds for the whole run: comparisons are cut short, then skipped", &budget},
        {"--json", "a file for the results, complete after every comparison", &json},
        {NULL, NULL, NULL},
    };
    read_arguments(b, program, common, argc, argv);
    b->max_rounds = (unsigned)read_positive("--rounds", rounds);
    if (!b->max_rounds)
        bench_fail("--rounds must be at least 1");
    b->comparison_seconds = read_positive("--seconds", seconds);
    b->deadline = budget ? bench_now() + read_positive("--budget", budget) : 0;
    b->isa = settle_kernel(b->isa);
    settle_malloc();

    bench_report_open(b, program->name, json, argc, argv);
    bench_describe_machine(b);
    bench_note(b, "jtape", "%s, %s kernel", jt_version(), b->isa);
    if (getenv("JTAPE_ENGINE"))
        bench_note(b, "JTAPE_ENGINE", "%s", getenv("JTAPE_ENGINE"));
    b->idle_since = bench_now();
    return b;
}

int bench_close(bench *b)
{
    bench_report_close(b);
    for (size_t i = 0; i < b->owned_count; i++)
        free(b->owned[i]);
    free(b->owned);
    free(b);
    return fflush(stdout) == 0 ? 0 : 2;
}
