/* Parsing on one thread, beside every peer that was found. */
#include "bench/parsers/heat.h"

#include <stdio.h>
#include <stdlib.h>

#define MESSAGE_COUNT 4096

static const char about[] =
    "Times parsing on one thread. The workloads, each as NAME/reused and NAME/fresh:\n"
    "  stage1    the index alone\n"
    "  parse     the whole tree\n"
    "  visit     parse, and take every key and leaf\n"
    "  pick      parse, and take four leaves\n"
    "  messages  parse thousands of different small texts\n"
    "  large     parse one large array of each of three files\n"
    "  scale     parse arrays of growing size of the first of them";

static const struct {
    const char *name;
    task_kind kind;
} file_workloads[] = {
    {"stage1", TASK_STAGE1}, {"parse", TASK_PARSE}, {"visit", TASK_VISIT}, {"pick", TASK_PICK}};

typedef struct field {
    bench *run;
    entrant entrants[MAX_ENTRANTS];
    size_t count;
    size_t fast_count; /* the first ones: only they take the large inputs */
    bool all_agree;
} field;

static void enter(field *f, const parser *p)
{
    if (!bench_wants_peer(f->run, p->name))
        return;
    if (p->introduce)
        p->introduce(f->run);
    f->entrants[f->count++] = (entrant){p, NULL, 1};
}

#ifdef HAVE_simdjson
static const parser *on_demand_for(const char *isa)
{
#if defined(__x86_64__)
    if (strcmp(isa, "avx512") == 0)
        return &on_demand_avx512;
    if (strcmp(isa, "avx2") == 0)
        return &on_demand_avx2;
    if (strcmp(isa, "sse42") == 0)
        return &on_demand_sse42;
#endif
    (void)isa;
    return &on_demand_base;
}
#endif

static bool has_stage1(const bench *b)
{
    return strcmp(bench_isa(b), "scalar") != 0;
}

static void enter_all(field *f)
{
    enter(f, &jtape_stage1_parser);
    enter(f, &jtape_inline_parser);
    enter(f, &jtape_parser);
#ifdef HAVE_simdjson
    if (!bench_wants_peer(f->run, simdjson_parser.name))
        simdjson_parser.introduce(f->run); /* On-Demand uses its stage 1 */
    enter(f, &simdjson_parser);
    enter(f, on_demand_for(bench_isa(f->run)));
#endif
#ifdef HAVE_yyjson
    enter(f, &yyjson_parser);
#endif
    f->fast_count = f->count;
#ifdef HAVE_RapidJSON
    enter(f, &rapidjson_parser);
#endif
#ifdef HAVE_libcjson
    enter(f, &cjson_parser);
#endif
#ifdef HAVE_jansson
    enter(f, &jansson_parser);
#endif
#ifdef HAVE_json_c
    enter(f, &json_c_parser);
#endif
}

static void race(field *f, const heat *h, size_t entrants)
{
    f->all_agree &= heat_run(f->run, h, f->entrants, entrants);
}

static void race_files(field *f, const char *workload, task_kind kind, const bench_input *inputs,
                       size_t count)
{
    for (int fresh = 0; fresh < 2; fresh++) {
        for (size_t i = 0; i < count; i++) {
            const heat h = {workload,
                            inputs[i].name,
                            &inputs[i].text,
                            1,
                            kind,
                            fresh,
                            fresh && kind == TASK_PARSE};
            race(f, &h, f->count);
        }
    }
}

static void race_messages(field *f, const char *sizes, bool fresh)
{
    static corpus_text texts[MESSAGE_COUNT];
    while (*sizes && heat_is_wanted(f->run, "messages", fresh)) {
        const size_t bytes = bench_read_size(&sizes);
        char name[32];
        snprintf(name, sizeof name, "%zu B", bytes);
        for (size_t i = 0; i < MESSAGE_COUNT; i++)
            texts[i] = corpus_message(bytes, i);
        race(f, &(heat){"messages", name, texts, MESSAGE_COUNT, TASK_PARSE, fresh, false},
             f->count);
        for (size_t i = 0; i < MESSAGE_COUNT; i++)
            free(texts[i].data);
    }
}

static void race_arrays(field *f, const char *workload, const bench_input *of, const char *sizes,
                        bool fresh)
{
    while (*sizes && heat_is_wanted(f->run, workload, fresh)) {
        const size_t bytes = bench_read_size(&sizes);
        if (bench_skip_if_late(f->run))
            continue;
        char name[128];
        snprintf(name, sizeof name, "%s %g MB", of->name, (double)bytes / 1e6);
        const corpus_text array = corpus_repeat(of->text.data, of->text.len, bytes);
        race(f, &(heat){workload, name, &array, 1, TASK_PARSE, fresh, fresh}, f->fast_count);
        free(array.data);
    }
}

static size_t count_sizes(const char *sizes)
{
    size_t count = 0;
    for (; *sizes; count++)
        bench_read_size(&sizes);
    return count;
}

int main(int argc, char **argv)
{
    const char *messages = "100,256,1Ki,4Ki", *large = "256M", *scale = "10M,100M,1G";
    const bench_option options[] = {{"--messages", "a list of the messages' sizes", &messages},
                                    {"--large", "the size of the large arrays", &large},
                                    {"--scale", "a list of the growing sizes", &scale},
                                    {NULL, NULL, NULL}};
    bench *const b = bench_open(&(bench_program){"parse", about, options}, argc, argv);
    field f = {.run = b, .all_agree = true};
    enter_all(&f);

    size_t file_count, classic_count;
    const bench_input *const files = bench_corpus(b, ".json", &file_count);
    const bench_input *const classics = bench_classics(b, &classic_count);
    const size_t first_workload = has_stage1(b) ? 0 : 1;
    for (size_t i = first_workload; i < BENCH_COUNT(file_workloads); i++)
        bench_expect(b, heats_wanted(b, file_workloads[i].name) * file_count);
    bench_expect(b, heats_wanted(b, "messages") * count_sizes(messages));
    bench_expect(b, heats_wanted(b, "large") * count_sizes(large) * classic_count);
    bench_expect(b, heats_wanted(b, "scale") * count_sizes(scale) * (classic_count > 0));

    for (size_t i = first_workload; i < BENCH_COUNT(file_workloads); i++)
        race_files(&f, file_workloads[i].name, file_workloads[i].kind, files, file_count);
    for (int fresh = 0; fresh < 2; fresh++)
        race_messages(&f, messages, fresh);
    for (int fresh = 0; fresh < 2; fresh++)
        for (size_t i = 0; i < classic_count; i++)
            race_arrays(&f, "large", &classics[i], large, fresh);
    for (int fresh = 0; fresh < 2 && classic_count; fresh++)
        race_arrays(&f, "scale", classics, scale, fresh);

    const int status = bench_close(b);
    return status ? status : !f.all_agree;
}
