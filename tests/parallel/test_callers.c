/* The caller's own threads. These matter most under ThreadSanitizer. */
#include <pthread.h>
#include <stdatomic.h>

#include "support/expect.h"
#include "support/generate.h"

enum { THREADS = 12 };

typedef struct crowd {
    pthread_barrier_t start;
    text json;
    jt_doc *doc;
    jt_index *index;
    atomic_size_t right;
} crowd;

static void expect_all_right(crowd *c, void *(*run)(void *))
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&c->start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, run, c), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    cr_assert_eq(c->right, THREADS);
}

static void fill(crowd *c)
{
    rng r = {11};
    text_add(&c->json, "{\"random\":");
    generate_json(&r, 20000, &c->json);
    text_add(&c->json, ",\"last\":[7]}");
}

static void *parse_at_once(void *argument)
{
    crowd *const c = argument;
    const jt_options opt = JT_OPTIONS_INIT;
    pthread_barrier_wait(&c->start);
    jt_doc *const doc = jt_parse(c->json.bytes, c->json.len, &opt, NULL);
    jt_index *const index = jt_index_new(jt_root(doc), NULL);
    c->right += index && !verify_document(jt_root(doc), c->json.bytes, c->json.len, 0);
    jt_index_free(index);
    jt_doc_free(doc);
    return NULL;
}

/* Each test is a new process, so these calls are the library's first. */
Test(callers, make_their_first_parse_at_once)
{
    crowd c = {0};
    fill(&c);
    expect_all_right(&c, parse_at_once);
    text_free(&c.json);
}

static void *read_at_once(void *argument)
{
    crowd *const c = argument;
    pthread_barrier_wait(&c->start);
    const jt_value root = jt_root(c->doc);
    jt_index *const own = jt_index_new(root, NULL);
    c->right += !verify_document(root, c->json.bytes, c->json.len, JT_KEEP_SPANS) &&
                integer_is(jt_pointer(root, "/last/0"), 7) &&
                integer_is(jt_at(jt_index_get(c->index, "last"), 0), 7) &&
                integer_is(jt_at(jt_index_get(own, "last"), 0), 7) &&
                jt_doc_memory(c->doc).used > 0;
    jt_index_free(own);
    return NULL;
}

Test(callers, read_one_document_at_once)
{
    crowd c = {0};
    fill(&c);
    c.doc = parse_valid(c.json.bytes, JT_KEEP_SPANS);
    c.index = jt_index_new(jt_root(c.doc), NULL);
    expect_all_right(&c, read_at_once);
    jt_index_free(c.index);
    jt_doc_free(c.doc);
    text_free(&c.json);
}
