/* Building replies as trees, and printing them, beside yyjson. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jtape/edit.h"
#include "replies.h"

static const tree_builder *const builders[] = {
    &jtape_builder,
    &jtape_attaching_builder,
#ifdef HAVE_yyjson
    &yyjson_checking_builder,
    &yyjson_plain_builder,
#endif
};

enum { BUILDERS = sizeof builders / sizeof(void *) };

/* ---- The data -------------------------------------------------------------------------------- */

static size_t draw(uint64_t *state, size_t below)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (*state >> 33) % below;
}

#define DRAW_FROM(state, array) (array)[draw(state, BENCH_COUNT(array))]

/* A few of the strings are not ASCII, or need an escape. */
static void draw_record(uint64_t *state, record *r)
{
    static const char *const given[] = {"Ada",  "Grace", "Alan",      "Barbara", "Edsger", "Ken",
                                        "John", "Radia", "Katherine", "Niklaus", "Zoë",    "Li"};
    static const char *const family[] = {"Lovelace", "Hopper",   "Turing", "Liskov",  "Dijkstra",
                                         "Wu",       "Thompson", "Wirth",  "Perlman", "McCarthy"};
    static const char *const cities[] = {"Oslo",  "London",  "San Francisco", "Singapore", "Lima",
                                         "Tokyo", "Nairobi", "Buenos Aires",  "Zürich",    "Rome"};
    static const char *const tags[] = {"new", "vip", "newsletter", "wholesale", "trial", "eu"};
    static const char *const notes[] = {"Leave parcels with the neighbour at number 12",
                                        "Prefers email", "Asked for \"no calls\" before noon"};
    *r = (record){.id = (int64_t)draw(state, 10000000)};
    r->orders = (int64_t)draw(state, 300);
    r->balance = (double)draw(state, 1000000) / 100;
    r->active = draw(state, 4) > 0;
    const char *const first = DRAW_FROM(state, given), *const last = DRAW_FROM(state, family);
    snprintf(r->name, sizeof r->name, "%s %s", first, last);
    snprintf(r->email, sizeof r->email, "%s%zu@example.com", last, draw(state, 1000));
    r->city = DRAW_FROM(state, cities);
    r->zip = 1000 + (int64_t)draw(state, 98000);
    r->note = draw(state, 4) ? NULL : DRAW_FROM(state, notes);
    r->tag_count = draw(state, MOST_TAGS + 1);
    for (size_t i = 0; i < r->tag_count; i++)
        r->tags[i] = DRAW_FROM(state, tags);
}

static reply *draw_replies(size_t count)
{
    reply *const replies = corpus_resize(NULL, count * sizeof *replies);
    uint64_t state = 1;
    for (reply *r = replies; r < replies + count; r++) {
        r->page = (int64_t)draw(&state, 500);
        snprintf(r->request, sizeof r->request, "req-%08zx", draw(&state, INT32_MAX));
        for (size_t i = 0; i < RECORDS_IN_REPLY; i++)
            draw_record(&state, &r->records[i]);
    }
    return replies;
}

/* ---- Timing ---------------------------------------------------------------------------------- */

/* Either `count` replies, or one object of `count` keys. */
typedef struct job {
    const tree_builder *builder;
    const reply *replies;
    const char *keys;
    size_t count;
    bool prints;
} job;

static size_t trees_of(const job *j)
{
    return j->replies ? j->count : 1;
}

static void *build_tree(const job *j, size_t i)
{
    return j->replies ? j->builder->build(&j->replies[i])
                      : j->builder->build_wide(j->keys, j->count);
}

static void run(void *context)
{
    const job *const j = context;
    for (size_t i = 0; i < trees_of(j); i++) {
        void *const tree = build_tree(j, i);
        size_t len;
        if (j->prints)
            free(j->builder->print(tree, &len));
        j->builder->free(tree);
    }
}

/* Tree `i`, printed and parsed again. */
static jt_doc *read_back(const job *j, size_t i)
{
    void *const tree = build_tree(j, i);
    size_t len = 0;
    char *const json = j->builder->print(tree, &len);
    jt_doc *const doc = jt_parse(json, len, &(jt_options){.flags = JT_COPY_INPUT}, NULL);
    free(json);
    j->builder->free(tree);
    return doc;
}

/* Gives the bytes of all texts. */
static size_t check_agreement(const job *ours, const job *other)
{
    size_t bytes = 0;
    for (size_t i = 0; i < trees_of(ours); i++) {
        jt_doc *const a = read_back(ours, i), *const b = read_back(other, i);
        bool same = false;
        if (jt_equal(jt_root(a), jt_root(b), &same) || !same)
            bench_fail("%s builds another tree", other->builder->name);
        bytes += jt_doc_consumed(a);
        jt_doc_free(a);
        jt_doc_free(b);
    }
    return bytes;
}

static void compare(bench *b, const char *workload, const char *input, job model)
{
    if (!bench_wants_workload(b, workload))
        return;
    job jobs[BUILDERS];
    bench_contender contenders[BUILDERS];
    size_t count = 0, bytes = 0;
    for (size_t i = 0; i < BUILDERS; i++) {
        if (!model.replies && !builders[i]->build_wide)
            continue;
        job *const j = &jobs[count];
        *j = model;
        j->builder = builders[i];
        bytes = check_agreement(&jobs[0], j);
        contenders[count++] = (bench_contender){.name = j->builder->name, .run = run, .context = j};
    }
    bench_compare(b, workload, input, bytes, contenders, count);
}

int main(int argc, char **argv)
{
    const char *messages = "2048", *most_keys = "100K";
    const bench_option options[] = {{"--messages", "how many different replies", &messages},
                                    {"--keys", "the keys of the widest object", &most_keys},
                                    {0}};
    const bench_program program = {
        .name = "tree",
        .about = "Replies of 20 records, each built as a tree in a new document (workload build) "
                 "and printed (build-print); and objects of many keys (wide). In bytes of text.",
        .options = options};
    bench *const b = bench_open(&program, argc, argv);
    const size_t count = bench_read_size(&messages), key_count = bench_read_size(&most_keys);
    if (count == 0 || key_count < 100)
        bench_fail("--messages must be at least 1, and --keys at least 100");
    bench_expect(b, 5);

    reply *const replies = draw_replies(count);
    compare(b, "build", "replies", (job){.replies = replies, .count = count});
    compare(b, "build-print", "replies", (job){.replies = replies, .count = count, .prints = true});
    free(replies);

    char *const keys = corpus_resize(NULL, key_count * KEY_SIZE);
    for (size_t i = 0; i < key_count; i++)
        snprintf(keys + i * KEY_SIZE, KEY_SIZE, "key-%08x", (unsigned)i * 2654435761u);
    for (size_t part = 100; part > 0; part /= 10) {
        char input[32];
        snprintf(input, sizeof input, "%zu keys", key_count / part);
        compare(b, "wide", input, (job){.keys = keys, .count = key_count / part});
    }
    free(keys);
    return bench_close(b);
}
