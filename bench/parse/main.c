/* Parsing on one thread, beside every peer that was found. */
#include "parser_list.h"
#include "vary.h"

#include <jtape.h>
#include <stdio.h>
#include <stdlib.h>

#define MESSAGE_COUNT 4096
#define SEED 1

static const char about[] =
    "Times parsing on one thread. The workloads, each as NAME/reused and NAME/fresh:\n"
    "  stage1    the index alone\n"
    "  parse     the whole tree\n"
    "  copy      the same under JT_COPY_INPUT\n"
    "  file      the same from a path\n"
    "  visit     parse, and take every key and leaf\n"
    "  pick      parse, and take four leaves\n"
    "  varied    parse texts in the shape of each file, no two alike\n"
    "  messages  parse thousands of small texts of many shapes\n"
    "  records   the same, all of one shape\n"
    "  tweets    simdjson's four On-Demand tasks on twitter.json\n"
    "  points    its two on arrays of points\n"
    "  adverse   parse texts that are made to defeat prediction or batching\n"
    "  adverse-messages  the same in pieces of 1 KiB\n"
    "  large     parse one large array of each of three files\n"
    "  scale     parse arrays of growing size of the first of them";

/* The inputs, and the sizes that the options give. */
typedef struct plan {
    const bench_input *files, *classics;
    size_t file_count, classic_count;
    const char *messages, *varied, *points, *adverse, *large, *scale;
} plan;

static size_t first_size(const char *list)
{
    return bench_read_size(&list);
}

/* Compares the parsers on texts from malloc, and frees them with their array. */
static void compare_and_free(parser_list *f, unsigned groups, parser_job h, corpus_text *texts,
                             size_t count)
{
    h.texts = texts;
    h.text_count = count;
    parser_list_compare(f, groups, &h);
    for (size_t i = 0; i < count; i++)
        free(texts[i].data);
    free(texts);
}

static corpus_text *new_texts(size_t count)
{
    return corpus_resize(NULL, count * sizeof(corpus_text));
}

static void compare_files(parser_list *f, const plan *p, bool fresh)
{
    static const struct {
        const char *name;
        task_kind kind;
        unsigned groups;
    } workloads[] = {
        {"stage1", TASK_STAGE1, GROUP_ALL},  {"parse", TASK_PARSE, GROUP_ALL | GROUP_ENGINES},
        {"copy", TASK_PARSE, GROUP_COPYING}, {"file", TASK_FILE, GROUP_FAST},
        {"visit", TASK_VISIT, GROUP_ALL},    {"pick", TASK_PICK, GROUP_ALL},
    };
    const bool has_stage1 = strcmp(bench_isa(f->run), "scalar") != 0;
    for (size_t w = has_stage1 ? 0 : 1; w < BENCH_COUNT(workloads); w++) {
        for (size_t i = 0; i < p->file_count; i++) {
            const parser_job h = {.workload = workloads[w].name,
                                  .input = p->files[i].name,
                                  .texts = &p->files[i].text,
                                  .text_count = 1,
                                  .kind = workloads[w].kind,
                                  .fresh = fresh,
                                  .measure_memory = fresh && workloads[w].kind == TASK_PARSE};
            if (parser_list_admits(f, h.workload, fresh))
                parser_list_compare(f, workloads[w].groups, &h);
        }
    }
}

static parser_job job_to_parse(const char *workload, const char *input, bool fresh)
{
    return (parser_job){.workload = workload, .input = input, .kind = TASK_PARSE, .fresh = fresh};
}

static void compare_varied(parser_list *f, const plan *p, bool fresh)
{
    for (const bench_input *file = p->files; file < p->files + p->file_count; file++) {
        if (!parser_list_admits(f, "varied", fresh))
            continue;
        const size_t count = first_size(p->varied) / (file->text.len + 1) + 1;
        corpus_text *const texts = new_texts(count);
        for (size_t i = 0; i < count; i++)
            texts[i] = vary(file->text, i);
        compare_and_free(f, GROUP_ENGINES, job_to_parse("varied", file->name, fresh), texts, count);
    }
}

static void compare_messages(parser_list *f, const char *workload,
                             corpus_text (*make)(size_t, uint64_t), const char *sizes, bool fresh)
{
    while (*sizes) {
        const size_t bytes = bench_read_size(&sizes);
        if (!parser_list_admits(f, workload, fresh))
            continue;
        char name[32];
        snprintf(name, sizeof name, "%zu B", bytes);
        corpus_text *const texts = new_texts(MESSAGE_COUNT);
        for (size_t i = 0; i < MESSAGE_COUNT; i++)
            texts[i] = make(bytes, i);
        parser_job h = job_to_parse(workload, name, fresh);
        h.keeps_learning = true;
        compare_and_free(f, GROUP_ALL | GROUP_ENGINES, h, texts, MESSAGE_COUNT);
    }
}

/* simdjson's task looks for the fourteenth tweet of twitter.json. */
static int64_t id_to_find(corpus_text text, const char *list)
{
    jt_doc *const doc = jt_parse(text.data, text.len, NULL, NULL);
    int64_t id;
    if (jt_as_int64(jt_get(jt_at(jt_get(jt_root(doc), list), 13), "id"), &id) != JT_OK)
        bench_fail("twitter.json is not the public file: it has no /%s/13/id", list);
    jt_doc_free(doc);
    return id;
}

static void compare_tweets(parser_list *f, const plan *p, bool fresh)
{
    enum { MOST_RETWEETS = 60 };
    static const char *const names[] = {[QUERY_PARTIAL_TWEETS] = "partial_tweets",
                                        [QUERY_TOP_TWEET] = "top_tweet",
                                        [QUERY_DISTINCT_USER_ID] = "distinct_user_id",
                                        [QUERY_FIND_TWEET] = "find_tweet"};
    /* twitter.json or its stand-in is the first of the classics, unless --files left it out. */
    const bench_input *const file = p->classics;
    if (!p->classic_count || strncmp(file->name, "tw", 2) != 0)
        return;
    const bool real = strcmp(file->name, "twitter.json") == 0;
    const char *const list = real ? "statuses" : "records";
    for (query_kind kind = 0; kind < BENCH_COUNT(names); kind++) {
        if (!parser_list_admits(f, "tweets", fresh))
            continue;
        const query asked = {
            kind, list, kind == QUERY_FIND_TWEET ? id_to_find(file->text, list) : MOST_RETWEETS};
        char name[128];
        snprintf(name, sizeof name, "%s%s", names[kind], real ? "" : ", generated");
        const parser_job h = {.workload = "tweets",
                              .input = name,
                              .texts = &file->text,
                              .text_count = 1,
                              .kind = TASK_QUERY,
                              .asked = &asked,
                              .fresh = fresh};
        parser_list_compare(f, GROUP_FAST, &h);
    }
}

static void compare_points(parser_list *f, const plan *p, bool fresh)
{
    static const struct {
        const char *name;
        corpus_text (*make)(size_t count, uint64_t seed);
        query asked;
    } tasks[] = {{"kostya", corpus_labelled_points, {QUERY_POINTS, "coordinates", 0}},
                 {"large_random", corpus_bare_points, {QUERY_POINTS, NULL, 0}}};
    const char *counts = p->points;
    for (size_t i = 0; i < BENCH_COUNT(tasks) && *counts; i++) {
        const size_t count = bench_read_size(&counts);
        if (!parser_list_admits(f, "points", fresh))
            continue;
        corpus_text *const text = new_texts(1);
        *text = tasks[i].make(count, SEED);
        const parser_job h = {.workload = "points",
                              .input = tasks[i].name,
                              .kind = TASK_QUERY,
                              .asked = &tasks[i].asked,
                              .fresh = fresh};
        compare_and_free(f, GROUP_FAST, h, text, 1);
    }
}

/* `bytes` of each kind, as texts of `each` bytes. Pieces are messages to one service. */
static void compare_adverse(parser_list *f, const char *workload, size_t bytes, size_t each,
                            bool fresh)
{
    const size_t count = (bytes + each - 1) / each;
    for (size_t k = 0; corpus_adverse_kind(k); k++) {
        if (!parser_list_admits(f, workload, fresh))
            continue;
        corpus_text *const texts = new_texts(count);
        for (size_t i = 0; i < count; i++)
            texts[i] = corpus_adverse(corpus_adverse_kind(k), each, SEED + i);
        parser_job h = job_to_parse(workload, corpus_adverse_kind(k), fresh);
        h.keeps_learning = count > 1;
        compare_and_free(f, GROUP_ENGINES, h, texts, count);
    }
}

static void compare_arrays(parser_list *f, const char *workload, const bench_input *of,
                           const char *sizes, bool fresh)
{
    while (*sizes) {
        const size_t bytes = bench_read_size(&sizes);
        if (!parser_list_admits(f, workload, fresh))
            continue;
        char name[128];
        snprintf(name, sizeof name, "%s %g MB", of->name, (double)bytes / 1e6);
        corpus_text *const array = new_texts(1);
        *array = corpus_repeat(of->text.data, of->text.len, bytes);
        parser_job h = job_to_parse(workload, name, fresh);
        h.measure_memory = fresh;
        compare_and_free(f, GROUP_FAST, h, array, 1);
    }
}

static void compare_all(parser_list *f, const plan *p)
{
    const size_t adverse = first_size(p->adverse);
    for (int fresh = 0; fresh < 2; fresh++) {
        compare_files(f, p, fresh);
        compare_varied(f, p, fresh);
        compare_messages(f, "messages", corpus_message, p->messages, fresh);
        compare_messages(f, "records", corpus_order, p->messages, fresh);
        compare_tweets(f, p, fresh);
        compare_points(f, p, fresh);
        compare_adverse(f, "adverse", adverse, adverse, fresh);
        compare_adverse(f, "adverse-messages", adverse, 1024, fresh);
        for (size_t i = 0; i < p->classic_count; i++)
            compare_arrays(f, "large", &p->classics[i], p->large, fresh);
        if (p->classic_count)
            compare_arrays(f, "scale", p->classics, p->scale, fresh);
    }
}

int main(int argc, char **argv)
{
    plan p = {.messages = "100,256,1Ki,4Ki",
              .varied = "8M",
              .points = "512Ki,1M",
              .adverse = "2M",
              .large = "256M",
              .scale = "10M,100M,1G"};
    const bench_option options[] = {
        {"--messages", "a list of the sizes of the messages and records", &p.messages},
        {"--varied", "the size of all the variations of one file", &p.varied},
        {"--points", "how many points for kostya, and for large_random", &p.points},
        {"--adverse", "the size of each adverse text", &p.adverse},
        {"--large", "the size of the large arrays", &p.large},
        {"--scale", "a list of the growing sizes", &p.scale},
        {NULL, NULL, NULL}};
    bench *const b = bench_open(&(bench_program){"parse", about, options}, argc, argv);
    parser_list f = parser_list_open(b);
    p.files = bench_corpus(b, ".json", &p.file_count);
    p.classics = bench_classics(b, &p.classic_count);

    f.counting = true;
    compare_all(&f, &p);
    f.counting = false;
    compare_all(&f, &p);

    const int status = bench_close(b);
    return status ? status : !f.all_agree;
}
