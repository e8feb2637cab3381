/* Size, depth, work and memory. */
#include <pthread.h>

#include "jsonpath/cursor.h"
#include "jsonpath/helpers.h"
#include "jtape/edit.h"
#include "support/allocator.h"
#include "support/files.h"

static text nested(const char *before, const char *opening, size_t depth, const char *middle,
                   const char *closing)
{
    text t = {0};
    text_add(&t, before);
    text_repeat(&t, opening, depth);
    text_add(&t, middle);
    text_repeat(&t, closing, depth);
    return t;
}

static jt_status count_within(jt_value root, const char *query, uint64_t max_work, size_t *count)
{
    jt_jsonpath *const path = compile_valid(query, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_nodes_set_max_work(nodes, max_work);
    const jt_status status = count_nodes(nodes, root, count);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    return status;
}

Test(limits, the_length_of_a_query)
{
    text query = nested("$[0]", ".a", (JT_JSONPATH_MAX_LENGTH - 4) / 2, "", "");
    jt_jsonpath_free(compile_valid(query.bytes, NULL));
    text_add(&query, "a");
    jt_error err;
    cr_expect(!jt_jsonpath_new(query.bytes, query.len, NULL, &err) &&
              err.status == JT_ERR_TOO_LARGE);
    text_free(&query);
    query = nested("@", "||@", 20000, "", "");
    cr_expect_eq(verdict_on("1", 0, query.bytes), JT_OK);
    text_free(&query);
}

Test(limits, the_nesting_of_a_query)
{
    text json = nested("", "[", 100, "", "]");
    for (size_t over = 0; over < 2; over++) {
        const size_t depth = JT_JSONPATH_MAX_NESTING - 1 + over; /* the filter itself is one */
        text filters[] = {nested("@", "[?@", depth, ".*", "]"), nested("", "(", depth, "@", ")"),
                          nested("@.x == ", "length(", depth, "1", ")")};
        for (size_t i = 0; i < COUNT_OF(filters); i++) {
            cr_expect_eq(verdict_on(json.bytes, 0, filters[i].bytes), over ? JT_ERR_DEPTH : JT_OK,
                         "%s", filters[i].bytes);
            text_free(&filters[i]);
        }
    }
    text_free(&json);
}

static void *search_deep_twins(void *a_doc)
{
    size_t ones, twins;
    const bool right = count_within(jt_root(a_doc), "$..[?@ == 1]", 0, &ones) == JT_END &&
                       count_within(jt_root(a_doc), "$[?@ == $[0]]", 0, &twins) == JT_END &&
                       ones == 2 && twins == 2;
    return right ? a_doc : NULL;
}

Test(limits, a_deep_document_needs_no_deep_stack)
{
    text one = nested("", "[{\"a\":", 50000, "1", "}]"), json = {0};
    text_printf(&json, "[%s,%s]", one.bytes, one.bytes);
    const jt_options opt = {.max_depth = 200000};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    pthread_t thread;
    void *result = NULL;
    cr_assert_eq(pthread_create(&thread, &attributes, search_deep_twins, doc), 0);
    pthread_join(thread, &result);
    cr_expect(doc && result == doc);
    pthread_attr_destroy(&attributes);
    jt_doc_free(doc);
    text_free(&one);
    text_free(&json);
}

Test(limits, work_is_bounded_by_default_and_as_set)
{
    text json = nested("", "[", 10000, "", "]");
    jt_doc *const doc = parse_valid(json.bytes, 0);
    const jt_value root = jt_root(doc);
    size_t count;
    cr_expect_eq(count_within(root, "$..*..*..*", 0, &count), JT_ERR_WORK_LIMIT);
    cr_expect(count_within(root, "$..*", 0, &count) == JT_END && count == 9999);
    cr_expect(count_within(root, "$..*", UINT64_MAX, &count) == JT_END && count == 9999);
    cr_expect(count_within(root, "$..*", 1000, &count) == JT_ERR_WORK_LIMIT && count < 1000);
    /* These select nothing, however long they run. */
    static const char *const barren[] = {"$..*..*..x", "$[?count(@..*..*) < 0]", "$..[?@ == $]"};
    for (size_t i = 0; i < COUNT_OF(barren); i++)
        cr_expect(count_within(root, barren[i], 1000000, &count) == JT_ERR_WORK_LIMIT && count == 0,
                  "%s", barren[i]);
    /* A query from $ inside a filter is run only once. */
    cr_expect(count_within(root, "$..[?count($..*) > 0]", 1000000, &count) == JT_END &&
              count == 9999);
    jt_doc_free(doc);
    text_free(&json);
}

/* The steps that a start allows by default. */
static int64_t default_work(const jt_doc *doc, const char *query)
{
    jt_jsonpath *const path = compile_valid(query, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_nodes_start(nodes, jt_root(doc));
    const int64_t work = nodes->work;
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    return work;
}

Test(limits, the_default_follows_the_text_however_it_was_parsed_and_what_edits_add)
{
    text json = nested("[", "\"some text\",", 10000, "0]", "");
    FILE *const file = fopen(scratch_path("a.json"), "w");
    cr_assert(fputs(json.bytes, file) >= 0 && fclose(file) == 0);
    jt_doc *const docs[] = {parse_valid(json.bytes, 0), parse_valid(json.bytes, JT_COPY_INPUT),
                            jt_parse_file(scratch_path("a.json"), NULL, NULL)};
    for (size_t i = 0; i < COUNT_OF(docs); i++) {
        cr_expect_eq(default_work(docs[i], "$.a"), 10000000 + 40 * (int64_t)json.len);
        jt_append(docs[i], jt_root(docs[i]), jt_make_string(json.bytes));
        cr_expect_geq(default_work(docs[i], "$.a"), 10000000 + 80 * (int64_t)json.len);
        jt_doc_free(docs[i]);
    }
    text_free(&json);
}

/* Without the ten million steps that any document gets, which would hide a fault on a small one. */
static void expect_linear(const text *json, const char *query, size_t expected)
{
    jt_doc *const doc = parse_valid(json->bytes, 0);
    size_t count;
    const uint64_t steps = (uint64_t)default_work(doc, query) - 10000000;
    cr_expect(count_within(jt_root(doc), query, steps, &count) == JT_END && count == expected,
              "%.80s", query);
    jt_doc_free(doc);
}

Test(limits, the_default_grows_with_the_query)
{
    text json = nested("{\"p\":\"a{200}b\",\"l\":[\"", "a", 3000, "\"", "");
    text_repeat(&json, ",0", 3000);
    text_add(&json, "]}");
    text queries[] = {nested("$.l[?search(@, '", "aab|", 500, "c')]", ""),
                      nested("$.l[?", "@ == 1 || ", 500, "@ == 2]", ""),
                      nested("$..[", "?@.a,", 500, "'x']", "")};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        expect_linear(&json, queries[i].bytes, 0);
        text_free(&queries[i]);
    }
    expect_linear(&json, "$.l[?search(@, '.{900}b')]", 0);
    expect_linear(&json, "$.l[?search(@, $.p)]", 0);
    text_free(&json);
}

Test(limits, a_large_value_from_the_root_is_not_gone_through_for_each_node)
{
    text json = nested("{\"s\":\"", "x", 40000, "\",\"k\":{\"", "x");
    text_add(&json, "\":1");
    for (int copy = 0; copy < 2; copy++)
        for (int i = 0; i < 2000; i++)
            text_printf(&json, "%s\"k%d\":1", i ? "," : copy ? "},\"u\":{" : "},\"t\":{", i);
    text_add(&json, "},\"l\":[{}");
    text_repeat(&json, ",{\"k0\":1}", 4999);
    text_add(&json, "]}");
    static const char *const queries[] = {"$.l[?@ != $.t]", "$.l[?$.t != @]", "$.l[?$.t == $.u]",
                                          "$.l[?length(@) < length($.s)]",
                                          "$.l[?match($.s, 'x*')]"};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        expect_linear(&json, queries[i], 5000);
    jt_doc *const doc = parse_valid(json.bytes, 0);
    size_t count;
    cr_expect_eq(count_within(jt_root(doc), "$.l[?$.k == @]", 100000, &count), JT_END);
    jt_doc_free(doc);
    text_free(&json);
}

Test(limits, what_needs_no_current_node_is_worked_out_anew_after_a_start)
{
    jt_doc *const doc =
        parse_valid("[[\"a\",\"a\"], [\"a\",\"b\"], [\"aa\",\"aa\"], [\"b\",\"b\"]]", 0);
    jt_jsonpath *const path = compile_valid(
        "$[?$[0] <= $[1] && $[1] <= $[0] && length($[0]) == 1 && search($[0], 'a')]", NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    for (size_t i = 0, count; i < 8; i++)
        cr_expect(count_nodes(nodes, jt_at(jt_root(doc), i % 4), &count) == JT_END &&
                  count == (i % 4 ? 0 : 2));
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    jt_doc_free(doc);
}

/* Takes every kind of memory that a query and a cursor can. */
static const char greedy_query[] =
    "$..[?@ == $.twin || match(@, $.pattern) || search(@, '[\xD0\xB0-\xD1\x8F]{20}') || "
    "count(@..*) == 39 || @.a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p]";
enum { GREEDY_NODES = 4 };

static jt_doc *parse_greedy_document(const counter *c)
{
    text json =
        nested("{\"pattern\":\"[x\xC3\xA9]{0,40}y\",\"text\":\"xy\",\"deep\":", "[", 40, "", "]");
    for (int copy = 0; copy < 2; copy++)
        for (int i = 0; i < 30; i++)
            text_printf(&json, "%s\"k%d\":[]", i ? "," : copy ? "},\"other\":{" : ",\"twin\":{", i);
    text_add(&json, "}}");
    jt_options opt = counter_options(c);
    opt.flags = JT_COPY_INPUT;
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    text_free(&json);
    return doc;
}

Test(limits, running_out_of_work_never_gives_a_wrong_node)
{
    counter c;
    counter_init(&c);
    jt_doc *const doc = parse_greedy_document(&c);
    jt_jsonpath *const path = compile_valid(greedy_query, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    selection all = {0};
    cr_assert(select_all(nodes, jt_root(doc), &all) == JT_END && all.count == GREEDY_NODES);
    jt_status status = JT_ERR_WORK_LIMIT;
    for (uint64_t steps = 1; status == JT_ERR_WORK_LIMIT; steps += 1 + steps / 50) {
        selection some = {0};
        jt_nodes_set_max_work(nodes, steps);
        status = select_all(nodes, jt_root(doc), &some);
        const selection first = {all.nodes, status == JT_END ? all.count : some.count};
        cr_assert(some.count <= all.count && selections_are_same(&some, &first));
        selection_free(&some);
    }
    cr_expect_eq(status, JT_END);
    selection_free(&all);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    jt_doc_free(doc);
}

Test(limits, a_reused_cursor_allocates_nothing)
{
    counter c;
    counter_init(&c);
    const jt_options opt = counter_options(&c);
    jt_doc *const docs[] = {parse_greedy_document(&c), parse_greedy_document(&c)};
    jt_jsonpath *const path = compile_valid(greedy_query, &opt);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    for (size_t i = 0; i < COUNT_OF(docs); i++) {
        const size_t before = c.calls;
        size_t count;
        cr_expect(count_nodes(nodes, jt_root(docs[i]), &count) == JT_END && count == GREEDY_NODES);
        cr_expect_eq(c.calls > before, i == 0);
        jt_doc_free(docs[i]);
    }
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    cr_expect_eq(c.blocks, 0);
}

typedef struct shared_search {
    const jt_jsonpath *path;
    jt_value root;
} shared_search;

static void *search_again_and_again(void *a_search)
{
    const shared_search *const s = a_search;
    jt_nodes *const nodes = jt_nodes_new(s->path, NULL);
    bool right = true;
    for (size_t i = 0, count; i < 200; i++)
        right &= count_nodes(nodes, s->root, &count) == JT_END && count == GREEDY_NODES;
    jt_nodes_free(nodes);
    return right ? a_search : NULL;
}

Test(limits, threads_share_a_query_and_a_document)
{
    counter c;
    counter_init(&c);
    jt_doc *const doc = parse_greedy_document(&c);
    jt_jsonpath *const path = compile_valid(greedy_query, NULL);
    shared_search search = {path, jt_root(doc)};
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, search_again_and_again, &search), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        cr_expect_not_null(result);
    }
    jt_jsonpath_free(path);
    jt_doc_free(doc);
}

/* Returns JT_END or the failure. If memory comes back, so does the cursor. */
static jt_status run_greedy_query(jt_value root, const jt_options *opt, bool memory_comes_back)
{
    jt_error err;
    jt_jsonpath *const path = jt_jsonpath_new(greedy_query, strlen(greedy_query), opt, &err);
    jt_nodes *const nodes = path ? jt_nodes_new(path, &err) : NULL;
    size_t count = 0;
    const jt_status status = nodes ? count_nodes(nodes, root, &count) : err.status;
    cr_assert(nodes || (err.line == 0 && err.offset == 0));
    if (nodes && memory_comes_back)
        cr_assert(count_nodes(nodes, root, &count) == JT_END && count == GREEDY_NODES);
    cr_assert(status != JT_END || count == GREEDY_NODES);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    return status;
}

Test(limits, each_allocation_fails_in_turn)
{
    counter of_doc, c;
    counter_init(&of_doc);
    jt_doc *const doc = parse_greedy_document(&of_doc);
    for (int can_reallocate = 0; can_reallocate < 2; can_reallocate++) {
        size_t failing = 0;
        do {
            counter_init(&c);
            c.allocator.reallocate = can_reallocate ? c.allocator.reallocate : NULL;
            c.fail_at = ++failing;
            const jt_options opt = counter_options(&c);
            const jt_status status = run_greedy_query(jt_root(doc), &opt, true);
            cr_assert_eq(status, c.refusals ? JT_ERR_NO_MEMORY : JT_END, "call %zu", failing);
            cr_assert_eq(c.blocks, 0);
        } while (c.refusals);
        cr_expect_gt(failing, 20);
    }
    jt_doc_free(doc);
}

Test(limits, max_memory_holds_for_the_query_and_for_its_cursor)
{
    counter of_doc, c;
    counter_init(&of_doc);
    jt_doc *const doc = parse_greedy_document(&of_doc);
    jt_status status = JT_ERR_MEMORY_LIMIT;
    for (size_t limit = 1; status == JT_ERR_MEMORY_LIMIT; limit += 128) {
        counter_init(&c);
        jt_options opt = counter_options(&c);
        opt.max_memory = limit;
        status = run_greedy_query(jt_root(doc), &opt, false);
        cr_assert(c.peak <= 2 * limit && c.blocks == 0 && limit < 100000);
    }
    cr_expect_eq(status, JT_END);
    jt_doc_free(doc);
}
