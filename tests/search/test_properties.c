/* Agreement with a naive walk, in every kernel and on threads. */
#include "search/checks.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/guard.h"

static void check_document(const char *json, size_t len, uint32_t flags, rng *r, size_t rounds)
{
    jt_doc *const doc = parse_with_spans(json, len, flags);
    oracle o = oracle_new(doc);
    for (size_t k = 0; jt_kernel_name(k); k++) {
        jt_search *const search = prepare(doc, jt_kernel_name(k), 1 + rng_below(r, 3), JT_GPU_OFF);
        ASSERT_AGREES(oracle_check_queries(&o, search, r, rounds));
        jt_search_free(search);
    }
    for (size_t i = 0; i < rounds; i++)
        ASSERT_AGREES(oracle_check_offset(&o, rng_below(r, len + 2)));
    oracle_free(&o);
    jt_doc_free(doc);
}

Test(properties, random_documents_between_guard_pages)
{
    rng r = {1};
    guard g = guard_new(1 << 20);
    text json = {0};
    for (size_t round = 0; round < 300; round++) {
        text_clear(&json);
        if (round % 10 == 0)
            generate_scalar(&r, &json);
        else
            generate_json(&r, rng_below(&r, round % 7 ? 400 : 8000), &json);
        const char *const placed =
            guard_place(&g, json.bytes, json.len, round % 4 ? GUARD_AFTER : GUARD_BEFORE);
        check_document(placed, json.len, round % 3 ? 0 : JT_COPY_INPUT, &r, 12);
    }
    text_free(&json);
    guard_free(&g);
}

/* Two letters give every kind of overlap and near miss, which random text hardly has. */
Test(properties, repetitive_strings)
{
    static const char *const pieces[] = {"a", "a", "a", "a", "A", "b", "ab", "aab", "aaaaaaaa"};
    rng r = {2};
    text json = {0};
    for (size_t round = 0; round < 100; round++) {
        text_clear(&json);
        text_add(&json, "[\"");
        for (size_t i = 0; i < 300; i++)
            text_add(&json, rng_one_in(&r, 20)   ? "\",\""
                            : rng_one_in(&r, 40) ? "\\u0061"
                                                 : RNG_PICK(&r, pieces));
        text_add(&json, "\"]");
        check_document(json.bytes, json.len, 0, &r, 20);
    }
    text_free(&json);
}

Test(properties, every_offset_of_a_document_with_comments)
{
    const char json[] =
        "\xEF\xBB\xBF // a\n{\"a\" /* b */ : [1 , [ ], {\"\\n\":null},], \"a\":\"~\"} ";
    jt_doc *const doc =
        parse_with_spans(json, sizeof json - 1, JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS);
    oracle o = oracle_new(doc);
    for (size_t offset = 0; offset <= sizeof json; offset++)
        ASSERT_AGREES(oracle_check_offset(&o, offset));
    oracle_free(&o);
    jt_doc_free(doc);
}

Test(properties, deep_nesting)
{
    text json = {0};
    text_repeat(&json, "{\"k\":[1,", 4000);
    text_add(&json, "\"\\tk\"");
    text_repeat(&json, "],\"z\":2}", 4000);
    check_document(json.bytes, json.len, 0, &(rng){3}, 4);
    text_free(&json);
}

/* Containers too wide for one run of slots, and strings that span the threads' pieces. */
Test(properties, threads_and_the_default_cap)
{
    text json = {0};
    text_add(&json, "[{");
    for (size_t i = 0; i < 90000; i++)
        text_printf(&json, i % 5 ? "\"k%zu\":\"v%zu\"," : "\"k%zu\":\"\\u0076%zu\",", i, i);
    text_add(&json, "\"long\":\"");
    text_repeat(&json, "kv1 ", 400000);
    text_add(&json, "\",\"escaped\":\"");
    text_repeat(&json, "kv1\\t", 300000);
    text_add(&json, "end\"}");
    text_repeat(&json, ",1111111", 200000);
    text_add(&json, "]");
    jt_doc *const doc = parse_with_spans(json.bytes, json.len, 0);
    oracle o = oracle_new(doc);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        jt_search *const search = prepare(doc, NULL, threads, JT_GPU_OFF);
        ASSERT_AGREES(check_text(&o, search, "1", 0, 0));
        ASSERT_AGREES(check_text(&o, search, "1", JT_FIND_VALUES, JT_ALL_MATCHES));
        ASSERT_AGREES(check_text(&o, search, "V8999", JT_FIND_FOLD_CASE, 0));
        ASSERT_AGREES(check_text(&o, search, "\tend", 0, 0));
        for (uint64_t cap = 90000; cap <= 90002; cap++)
            ASSERT_AGREES(check_text(&o, search, "v", 0, cap));
        jt_search_free(search);
    }
    oracle_free(&o);
    jt_doc_free(doc);
    text_free(&json);
}

/* Each of these takes some 10^12 steps if the scan is quadratic, and then never ends in time. */
Test(properties, hostile_queries_take_linear_time, .timeout = 120)
{
    static const struct {
        const char *open, *unit, *close, *ending;
    } cases[] = {{"\"", "aa", "\"", "b"},
                 {"\"b", "aa", "\\n\"", "b"},
                 {"\"", "ab", "\"", "ba"},
                 {"[", "10000,", "0]", ""}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const size_t units = (4 << 20) / strlen(cases[i].unit);
        text json = {0}, query = {0};
        text_add(&json, cases[i].open);
        text_repeat(&json, cases[i].unit, units);
        text_add(&json, cases[i].close);
        text_repeat(&query, cases[i].unit, units / 4);
        text_add(&query, cases[i].ending);
        jt_doc *const doc = parse_with_spans(json.bytes, json.len, 0);
        for (size_t k = 0; jt_kernel_name(k); k++) {
            jt_search *const search = prepare(doc, jt_kernel_name(k), 2, JT_GPU_OFF);
            jt_matches *const matches = jt_search_find(search, query.bytes, query.len, NULL, NULL);
            cr_expect(matches && jt_matches_count(matches) == 0);
            jt_matches_free(matches);
            jt_search_free(search);
        }
        jt_doc_free(doc);
        text_free(&json);
        text_free(&query);
    }
}

static void check_file(const char *path, const text *content, void *context)
{
    (void)path;
    check_document(content->bytes, content->len, 0, context, 3);
}

Test(properties, public_files)
{
    NEED_DATA("bench");
    cr_expect_gt(each_file(data_path("bench"), "*.json", check_file, &(rng){4}), 0);
}

static bool may_match(const char *json, const char *query, uint32_t flags)
{
    jt_doc *const doc = jt_parse(json, strlen(json), NULL, NULL);
    const bool may =
        jt_search_may_match(doc, query, strlen(query), &(jt_find_options){.flags = flags});
    jt_doc_free(doc);
    return may;
}

Test(glance, passes_over_a_text_only_if_nothing_in_it_can_match)
{
    cr_expect_not(may_match("[\"hay\\n\\u00e9\\\\u0065\",1]", "needle", 0));
    cr_expect_not(may_match("[\"NEEDLE\"]", "needle", 0));
    cr_expect_not(may_match("1", "12", 0));
    cr_expect(may_match("[\"NEEDLE\"]", "needle", JT_FIND_FOLD_CASE));
    cr_expect(may_match("[\"n\\u0045edle\"]", "needle", JT_FIND_FOLD_CASE));
    cr_expect(may_match("[\"need\\u006Ce\"]", "needle", 0));
    cr_expect(may_match("[\"a\\/b\\tc\"]", "a/b", 0) && may_match("[\"a\\tc\"]", "a\tc", 0));
    cr_expect(may_match("[\"caf\\u00e9\"]", "caf\xC3\xA9", 0) && may_match("12", "", 0));
}
