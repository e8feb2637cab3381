/* Many threads at once on all that they may share. For ThreadSanitizer, and for the ports. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "jtape/select.h"
#include "support/allocator.h"
#include "support/compare.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/must.h"
#include "support/verify.h"

enum { THREADS = 12 };

/* Texts that are long enough for the library to share them among threads. */
#ifdef JT_TINY
enum { SHARED_TEXTS = 32, SHARED_TEXT_BYTES = 20000 };
#else
enum { SHARED_TEXTS = 16, SHARED_TEXT_BYTES = 1500000 };
#endif

typedef struct crowd {
    atomic_size_t started, arrived;
    text json;
    jt_doc *doc;
    jt_index *index;
} crowd;

static void run_together(crowd *c, void *(*run)(void *))
{
    pthread_t threads[THREADS];
    c->arrived = 0;
    for (size_t i = 0; i < THREADS; i++)
        MUST(pthread_create(&threads[i], NULL, run, c) == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* macOS has no pthread_barrier_t. */
static void wait_for_all(crowd *c)
{
    c->arrived++;
    while (c->arrived < THREADS)
        sched_yield();
}

static void expect_last_member(jt_value v)
{
    int64_t value;
    MUST(jt_as_int64(jt_at(v, 0), &value) == JT_OK && value == 7);
}

static void expect_cstrings(jt_value v, size_t first)
{
    jt_str string;
    if (jt_as_string(v, &string) == JT_OK && !memchr(string.ptr, 0, string.len))
        MUST(jt_str_equals(string, jt_cstring_or(v, "fallback")));
    for (size_t i = 0; i < jt_size(v); i++)
        expect_cstrings(jt_at(v, (first + i) % jt_size(v)), first);
}

static void read_document(const crowd *c, const jt_doc *doc, uint32_t flags)
{
    const jt_value root = jt_root(doc);
    MUST(!verify_document(root, c->json.bytes, c->json.len, flags));
    MUST(jt_doc_memory(doc).used > 0);
    jt_index *const index = jt_index_new(root, NULL);
    expect_last_member(jt_index_get(index, "last"));
    expect_last_member(jt_pointer(root, "/last"));
    jt_index_free(index);
}

static void *parse_own_document(void *argument)
{
    crowd *const c = argument;
    wait_for_all(c);
    jt_doc *const doc = jt_parse(c->json.bytes, c->json.len, NULL, NULL);
    read_document(c, doc, 0);
    jt_doc_free(doc);
    return NULL;
}

static void *read_shared_document(void *argument)
{
    crowd *const c = argument;
    wait_for_all(c);
    expect_cstrings(jt_root(c->doc), 0);
    read_document(c, c->doc, JT_KEEP_SPANS);
    expect_last_member(jt_index_get(c->index, "last"));
    return NULL;
}

/* Threads start at different places, two at each, so that they make copies and meet each other's.
 */
static void *read_shared_cstrings(void *argument)
{
    crowd *const c = argument;
    const size_t first = c->started++ / 2 * 1009;
    wait_for_all(c);
    expect_cstrings(jt_root(c->doc), first);
    MUST(jt_doc_memory(c->doc).used > c->json.len);
    return NULL;
}

/* The counter has no lock, so these two also show that calls to an allocator never overlap. */

static void share_cstrings(crowd *c)
{
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    text_clear(&c->json);
    for (int i = 0; i < 8000; i++)
        text_printf(&c->json, "%c\"%0*d\"", i ? ',' : '[', i % 100, i);
    text_add(&c->json, "]");
    c->doc = jt_doc_new(&opt, NULL);
    for (int round = 0; round < 4; round++) {
        MUST(jt_parse_into(c->doc, c->json.bytes, c->json.len, NULL) == JT_OK);
        run_together(c, read_shared_cstrings);
    }
    MUST(jt_doc_memory(c->doc).reserved == memory.bytes);
    jt_doc_free(c->doc);
    MUST(memory.blocks == 0);
}

static void parse_on_threads(const text *json, uint32_t flags)
{
    counter memory;
    counter_init(&memory);
    jt_options opt = counter_options(&memory), one = JT_OPTIONS_INIT;
    opt.threads = 8;
    opt.flags = one.flags = flags;
    jt_doc *const doc = jt_parse_file(scratch_file("a.json", json->bytes, json->len), &opt, NULL);
    MUST(doc || flags & JT_REJECT_DUPLICATES);
    MUST(!doc || !verify_document(jt_root(doc), json->bytes, json->len, flags | JT_COPY_INPUT));
    jt_doc_free(doc);
    MUST(!compare_parses(json->bytes, json->len - 1, &opt, &one));
    memory.fail_at = memory.calls + 5;
    jt_doc_free(jt_parse(json->bytes, json->len, &opt, NULL));
    MUST(memory.blocks == 0);
}

static void pick_on_threads(const text *json)
{
    jt_selection *const selection = jt_selection_new((const char *[]){"$.*[0]"}, 1, NULL, NULL);
    const char *const path = scratch_file("a.json", json->bytes, json->len);
    jt_doc *const one = jt_parse_file(path, &(jt_options){.select = selection}, NULL);
    jt_doc *const many =
        jt_parse_file(path, &(jt_options){.threads = 8, .select = selection}, NULL);
    MUST(one && many && !compare_values(jt_root(one), jt_root(many), 0));
    jt_doc_free(one);
    jt_doc_free(many);
    jt_selection_free(selection);
}

int main(void)
{
    crowd c = {0};
    rng r = {11};
    text_add(&c.json, "{\"random\":");
    generate_json(&r, 20000, &c.json);
    text_add(&c.json, ",\"last\":[7]}");
    run_together(&c, parse_own_document); /* the first calls that the library sees */

    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = JT_KEEP_SPANS;
    c.doc = jt_parse(c.json.bytes, c.json.len, &opt, NULL);
    c.index = jt_index_new(jt_root(c.doc), NULL);
    run_together(&c, read_shared_document);
    jt_index_free(c.index);
    jt_doc_free(c.doc);
    share_cstrings(&c);

    for (uint32_t round = 0; round < SHARED_TEXTS; round++) {
        text_clear(&c.json);
        generate_json(&r, SHARED_TEXT_BYTES, &c.json);
        parse_on_threads(&c.json, round & (JT_COPY_INPUT | JT_KEEP_SPANS | JT_REJECT_DUPLICATES));
        pick_on_threads(&c.json);
    }
    text_free(&c.json);
    puts("first parses, shared readers and parses on threads all give the right values");
    return 0;
}
