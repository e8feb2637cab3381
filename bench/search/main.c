/* Whole queries, with their mapping to nodes, beside memmem over the same text. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/support/bench.h"
#include "jtape/search.h"

/* Each is put into a text once, at the end. The long one has only common letters. */
#define RARE "Quetzaltenango"
#define RARE_LONG "the internet is restored in the eastern area"

typedef struct workload {
    const char *name;
    const char *query;
    uint32_t flags;
} workload;

/* Short keys and values, about 12.5 bytes a node; one record in 16 has an escaped string. */
static corpus_text generate_records(size_t bytes)
{
    static const char *const names[] = {"Ada",  "Bruno", "Chiara", "Dmitri",
                                        "Elif", "Farid", "Greta",  "Hiro"};
    static const char *const cities[] = {"San Sebastian", "Santa Cruz", "Rotterdam", "Queenstown",
                                         "Johannesburg",  "Montevideo", "Zaragoza",  "Wellington"};
    enum { MOST_PER_RECORD = 512 };
    corpus_text text = {corpus_resize(NULL, bytes + MOST_PER_RECORD), 0};
    uint64_t random = 1;
    for (size_t id = 0; text.len < bytes; id++) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        const unsigned r = (unsigned)(random >> 32);
        text.len += (size_t)snprintf(
            text.data + text.len, MOST_PER_RECORD,
            "%c{\"id\":%zu,\"username\":\"%s_%u\",\"email\":\"User%zu@example.org\",\"active\":%s,"
            "\"balance\":%u.%02u,\"address\":{\"city\":\"%s\",\"postcode\":\"%05u\"},"
            "\"registered\":\"20%02u-%02u-%02uT08:30:00Z\",\"comment\":\"%s\"}",
            id ? ',' : '[', id, names[r % 8], r % 9973, id, r & 64 ? "true" : "false", r % 99991,
            r % 97, cities[r >> 8 & 7], r % 99989, r % 25, 1 + r % 12, 1 + r % 27,
            r >> 12 & 15 ? "prefers a message from the User desk to a call"
                         : "wrote \\\"caf\\u00e9\\\" on the User form\\n");
    }
    text.data[text.len++] = ']';
    return text;
}

static void plant_rare_string(corpus_text *text)
{
    static const char ending[] = ",\"" RARE "\",\"" RARE_LONG "\"]";
    text->data = corpus_resize(text->data, text->len + sizeof ending);
    memcpy(text->data + text->len - 1, ending, sizeof ending);
    text->len += sizeof ending - 2;
}

typedef struct contest {
    const jt_doc *doc;
    jt_search *search;
    const workload *work;
    size_t count; /* of the last run's matches, and a sum of their places */
    uint64_t sum;
} contest;

static jt_matches *find(const contest *c)
{
    const jt_find_options opt = {.flags = c->work->flags};
    jt_error err;
    jt_matches *const matches =
        jt_search_find(c->search, c->work->query, strlen(c->work->query), &opt, &err);
    if (!matches)
        bench_fail("%s", err.message);
    return matches;
}

static void run_query(void *context)
{
    jt_matches_free(find(context));
}

static void tally(contest *c)
{
    jt_matches *const matches = find(c);
    jt_match match;
    for (; jt_matches_at(matches, c->count, &match) == JT_OK; c->count++)
        c->sum = c->sum * 31 + match.node.span.offset + match.hit;
    jt_matches_free(matches);
}

static void run_memmem(void *context)
{
    const contest *const c = context;
    const jt_str text = jt_doc_text(c->doc);
    const size_t len = strlen(c->work->query);
    for (const char *at = text.ptr;
         (at = memmem(at, text.len - (size_t)(at - text.ptr), c->work->query, len)); at++)
        bench_keep((uintptr_t)at);
}

static jt_search *prepare(const jt_doc *doc, uint32_t threads, uint32_t gpu, jt_error *err)
{
    const jt_options opt = {.threads = threads, .gpu = gpu};
    jt_search *const search = jt_search_new(doc, &opt, err);
    if (!search && err->status != JT_ERR_GPU)
        bench_fail("%s", err->message);
    return search;
}

static void run_prepare(void *context)
{
    jt_error err;
    jt_search_free(prepare(context, 1, JT_GPU_OFF, &err));
}

/* NULL unless there is a device worth timing. */
static jt_search *prepare_on_gpu(bench *b, const jt_doc *doc, const char *input, bool any_device)
{
    const jt_gpu_device *const device = jt_gpu_device_at(0);
    if (!device || (device->kind == JT_DEVICE_SOFTWARE && !any_device)) {
        bench_note(b, "gpu", "skipped: there is none");
        return NULL;
    }
    jt_error err;
    const double started = bench_now();
    jt_search *const search = prepare(doc, 1, JT_GPU_ON, &err);
    if (search)
        bench_note(b, "gpu", "%s: %s prepared and uploaded in %.0f ms, any start-up included",
                   device->name, input, (bench_now() - started) * 1e3);
    else
        bench_note(b, "gpu", "skipped: %s", err.message);
    return search;
}

enum { ONE_THREAD, ALL_THREADS, GPU, WAYS };

static void compare(bench *b, const jt_doc *doc, const char *input, jt_search *const *searches,
                    const workload *work)
{
    static const char *const names[WAYS] = {"jtape", "jtape-threads", "jtape-gpu"};
    contest contests[WAYS] = {0};
    bench_contender list[WAYS + 1];
    size_t count = 0;
    for (; count < WAYS && searches[count]; count++) {
        contests[count] = (contest){.doc = doc, .search = searches[count], .work = work};
        tally(&contests[count]);
        if (contests[count].count != contests[0].count || contests[count].sum != contests[0].sum)
            bench_fail("%s disagrees on \"%s\" in %s", names[count], work->query, input);
        list[count] =
            (bench_contender){.name = names[count], .run = run_query, .context = &contests[count]};
    }
    if (!(work->flags & JT_FIND_FOLD_CASE))
        list[count++] = (bench_contender){.name = "memmem", .run = run_memmem, .context = contests};
    bench_compare(b, work->name, input, jt_doc_text(doc).len, list, count);
    printf("  \"%s\", %zu matches; medians:", work->query, contests[0].count);
    for (size_t i = 0; i < count; i++)
        if (list[i].result.rounds > 0)
            printf("  %s %.2f ms", list[i].name, list[i].result.median * 1e3);
    printf("\n");
}

static size_t count_tokens(jt_search *search)
{
    const jt_find_options all = {.max_matches = JT_ALL_MATCHES};
    jt_matches *const matches = jt_search_find(search, "", 0, &all, NULL);
    const size_t count = jt_matches_count(matches);
    jt_matches_free(matches);
    return count;
}

#define WORKLOADS 4

static void measure(bench *b, const char *input, corpus_text text, const char *common,
                    bool any_device)
{
    const workload workloads[WORKLOADS] = {{"search/rare", RARE, 0},
                                           {"search/rare-long", RARE_LONG, 0},
                                           {"search/rare-folded", RARE, JT_FIND_FOLD_CASE},
                                           {"search/many-folded", common, JT_FIND_FOLD_CASE}};
    plant_rare_string(&text);
    const jt_options opt = {.flags = JT_KEEP_SPANS, .threads = JT_THREADS_ALL, .gpu = JT_GPU_OFF};
    jt_error err;
    jt_doc *const doc = jt_parse(text.data, text.len, &opt, &err);
    if (!doc)
        bench_fail("%s: %s", input, err.message);
    jt_search *const searches[WAYS] = {[ONE_THREAD] = prepare(doc, 1, JT_GPU_OFF, &err),
                                       [ALL_THREADS] =
                                           prepare(doc, JT_THREADS_ALL, JT_GPU_OFF, &err),
                                       [GPU] = prepare_on_gpu(b, doc, input, any_device)};
    bench_note(b, input, "%zu bytes, %zu keys and scalars", text.len, count_tokens(searches[0]));
    bench_compare(b, "search/prepare", input, text.len,
                  &(bench_contender){.name = "jtape", .run = run_prepare, .context = doc}, 1);
    for (size_t i = 0; i < WORKLOADS; i++)
        compare(b, doc, input, searches, &workloads[i]);
    for (size_t i = 0; i < WAYS; i++)
        jt_search_free(searches[i]);
    jt_doc_free(doc);
    free(text.data);
}

int main(int argc, char **argv)
{
    const char *records = "30M", *tweets = "30M", *device = "gpu";
    const bench_option options[] = {
        {"--records", "the size of the document of short records", &records},
        {"--tweets", "the size of the array of tweets, such as 804M", &tweets},
        {"--device", "'any' also times an OpenCL device that is not a GPU", &device},
        {0}};
    bench *const b = bench_open(
        &(bench_program){"search", "Whole queries on a prepared document.", options}, argc, argv);
    const bool any_device = strcmp(device, "any") == 0;
    bench_expect(b, 2 * (1 + WORKLOADS));
    measure(b, "records", generate_records(bench_read_size(&records)), "user", any_device);

    size_t count;
    const bench_input *const classic = bench_classics(b, &count);
    if (count > 0)
        measure(b, classic->name,
                corpus_repeat(classic->text.data, classic->text.len, bench_read_size(&tweets)),
                "ID", any_device);
    return bench_close(b);
}
