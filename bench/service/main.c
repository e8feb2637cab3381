/* Small messages, in the ways that a service parses them. */
#include "service.h"

#include <stdio.h>
#include <stdlib.h>

enum { MESSAGES = 4096, HANDLED_BYTES = 280 };

static const char about[] =
    "Times thousands of different small messages, beside yyjson. The workloads:\n"
    "  fresh      jt_parse and jt_doc_free, with no options\n"
    "  limits     the same with max_depth and max_memory\n"
    "  copy       the same under JT_COPY_INPUT\n"
    "  allocator  the same with a caller's allocator, which calls malloc\n"
    "  alive      the same with 64 documents alive at once\n"
    "  reused     jt_parse_into, beside yyjson's pool allocator\n"
    "  handler    parse an order, look up 13 fields, and free it";

static void *allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void *reallocate(void *context, void *ptr, size_t old_size, size_t size)
{
    (void)context, (void)old_size;
    return realloc(ptr, size);
}

static void release(void *context, void *ptr, size_t size)
{
    (void)context, (void)size;
    free(ptr);
}

static const jt_allocator on_malloc = {allocate, reallocate, release, NULL};

static const struct {
    const char *name;
    const jt_options *opt;
    size_t alive; /* 0 for a document that is reused */
} ways[] = {
    {"fresh", NULL, 1},
    {"limits", &(const jt_options){.max_depth = 32, .max_memory = 1 << 20}, 1},
    {"copy", &(const jt_options){.flags = JT_COPY_INPUT}, 1},
    {"allocator", &(const jt_options){.allocator = &on_malloc}, 1},
    {"alive", NULL, MOST_ALIVE},
    {"reused", NULL, 0},
};

static void parse_fresh(void *context)
{
    traffic *const t = context;
    jt_doc *docs[MOST_ALIVE];
    t->sum = 0;
    for (size_t first = 0; first < t->count; first += t->alive) {
        for (size_t i = 0; i < t->alive; i++)
            docs[i] = jt_parse(t->texts[first + i].data, t->texts[first + i].len, t->opt, NULL);
        for (size_t i = 0; i < t->alive; i++) {
            t->sum += docs[i] != NULL;
            jt_doc_free(docs[i]);
        }
    }
}

static void parse_reused(void *context)
{
    traffic *const t = context;
    t->sum = 0;
    for (size_t i = 0; i < t->count; i++)
        t->sum += jt_parse_into(t->memory, t->texts[i].data, t->texts[i].len, NULL) == JT_OK;
}

/* Each contender's context is a traffic. */
static void compare(bench *b, const char *workload, const char *kind, bench_contender *list,
                    size_t count)
{
    const traffic *const first = list[0].context;
    size_t bytes = 0;
    for (size_t i = 0; i < first->count; i++)
        bytes += first->texts[i].len;
    char input[64];
    snprintf(input, sizeof input, "%s, %zu B", kind, bytes / first->count);
    for (size_t i = 0; i < count; i++) {
        list[i].run(list[i].context);
        if (((const traffic *)list[i].context)->sum != first->sum || first->sum < first->count)
            bench_fail("%s reads other values in %s", list[i].name, input);
    }
    bench_compare(b, workload, input, bytes, list, count);
}

static void compare_way(bench *b, size_t way, const char *kind, traffic ours)
{
    ours.opt = ways[way].opt;
    ours.alive = ways[way].alive;
    traffic theirs = ours;
    ours.memory = jt_doc_new(NULL, NULL);
#ifdef HAVE_yyjson
    theirs.memory = yyjson_new_pool(theirs.longest);
#endif
    bench_contender list[] = {
        {.name = "jtape", .run = ours.alive ? parse_fresh : parse_reused, .context = &ours},
#ifdef HAVE_yyjson
        {.name = "yyjson",
         .run = theirs.alive ? yyjson_parse_fresh : yyjson_parse_reused,
         .context = &theirs},
#endif
    };
    compare(b, ways[way].name, kind, list, BENCH_COUNT(list));
    jt_doc_free(ours.memory);
    free(theirs.memory);
}

static void compare_handlers(bench *b, traffic t)
{
    traffic each[] = {t, t, t};
    bench_contender list[] = {
        {.name = "jtape, inline", .run = jtape_inline_handle, .context = &each[0]},
        {.name = "jtape", .run = jtape_handle, .context = &each[1]},
#ifdef HAVE_yyjson
        {.name = "yyjson", .run = yyjson_handle, .context = &each[2]},
#endif
    };
    compare(b, "handler", "orders", list, BENCH_COUNT(list));
}

/* The texts last until the next call. */
static traffic generate(corpus_text (*make)(size_t bytes, uint64_t seed), size_t bytes)
{
    static corpus_text texts[MESSAGES];
    traffic t = {.texts = texts, .count = MESSAGES};
    for (size_t i = 0; i < MESSAGES; i++) {
        free(texts[i].data);
        texts[i] = make(bytes, i);
        t.longest = texts[i].len > t.longest ? texts[i].len : t.longest;
    }
    return t;
}

int main(int argc, char **argv)
{
    const char *sizes = "50,100,256,1Ki";
    const bench_option options[] = {{"--messages", "a list of the messages' sizes", &sizes},
                                    {NULL, NULL, NULL}};
    bench *const b = bench_open(&(bench_program){"service", about, options}, argc, argv);
    size_t size_count = 0;
    for (const char *rest = sizes; *rest; size_count++)
        bench_read_size(&rest);
    for (size_t way = 0; way < BENCH_COUNT(ways); way++)
        bench_expect(b, bench_wants_workload(b, ways[way].name) ? 2 * size_count : 0);
    bench_expect(b, bench_wants_workload(b, "handler"));

    for (size_t way = 0; way < BENCH_COUNT(ways); way++)
        for (const char *rest = sizes; *rest && bench_wants_workload(b, ways[way].name);) {
            const size_t bytes = bench_read_size(&rest);
            compare_way(b, way, "many shapes", generate(corpus_message, bytes));
            compare_way(b, way, "orders", generate(corpus_order, bytes));
        }
    if (bench_wants_workload(b, "handler"))
        compare_handlers(b, generate(corpus_order, HANDLED_BYTES));
    return bench_close(b);
}
