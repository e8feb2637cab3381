/* What matches, case by case, and what the calls refuse. */
#include "jtape/edit.h"
#include "search/checks.h"
#include "support/allocator.h"

/* `expected` lists "POINTER@HIT " for each value, and "POINTER:HIT " for each key. */
static void expect_in(const char *json, uint32_t parse_flags, const char *query,
                      jt_find_options opt, const char *expected)
{
    jt_doc *const doc = parse_with_spans(json, strlen(json), parse_flags);
    for (size_t k = 0; jt_kernel_name(k); k++) {
        jt_search *const search = prepare(doc, jt_kernel_name(k), 1, JT_GPU_OFF);
        jt_matches *const matches = jt_search_find(search, query, strlen(query), &opt, NULL);
        jt_search_free(search);
        cr_assert(matches);
        text found = {0};
        jt_match match;
        for (size_t i = 0; jt_matches_at(matches, i, &match) == JT_OK; i++) {
            char pointer[64];
            cr_assert_eq(jt_pointer_at(doc, match.node.span.offset, pointer, 64, NULL), JT_OK);
            text_printf(&found, "%s%c%zu ", pointer, match.node.is_key ? ':' : '@', match.hit);
        }
        text_add(&found, jt_matches_capped(matches) ? "+" : "");
        cr_expect_str_eq(found.bytes, expected, "'%s' in %s gave '%s'", query, json, found.bytes);
        text_free(&found);
        jt_matches_free(matches);
    }
    jt_doc_free(doc);
}

static void expect(const char *json, const char *query, const char *expected)
{
    expect_in(json, 0, query, (jt_find_options){0}, expected);
}

static jt_find_options with(uint32_t flags, uint64_t cap)
{
    return (jt_find_options){.flags = flags, .max_matches = cap};
}

Test(matches, keys_strings_numbers_and_literals)
{
    const char *const json = "{\"true\": true, \"a\": [\"untrue\", 1e10, null, -0.10]}";
    expect(json, "ru", "/true:1 /true@1 /a/0@3 ");
    expect(json, "10", "/a/1@2 /a/3@3 ");
    expect(json, "null", "/a/2@0 ");
    expect_in(json, 0, "ru", with(JT_FIND_KEYS, 0), "/true:1 ");
    expect_in(json, 0, "ru", with(JT_FIND_VALUES, 0), "/true@1 /a/0@3 ");
    expect("12", "2", "@1 ");
    expect("\"ab\"", "b", "@1 ");
    expect("[\"\", {\"\": []}]", "", "/0@0 /1/:0 ");
}

Test(matches, punctuation_and_hits_across_tokens_are_dropped)
{
    expect("[1,2,\"1,2\"]", "1,2", "/2@0 ");
    expect("{\"a\": [ ], \"b\": \" \"}", " ", "/b@0 ");
    expect("[\"a\",\"b\"]", "\"", "");
    expect("[\"\\na\",\"b\\n\"]", "ab", "");
    expect("[[],{}]", "[", "");
}

Test(matches, strings_match_by_their_decoded_text)
{
    expect("[\"caf\\u00e9\", \"café\", \"cafe\"]", "é", "/0@3 /1@3 ");
    expect("[\"\\n\", \"n\", \"\\nn\"]", "n", "/1@0 /2@1 ");
    expect("[\"\\u00e9\", \"\\\\u00e9\"]", "u00e9", "/1@1 ");
    expect("{\"a\\\"b\": \"\\ud83d\\ude00\"}", "\"", "/a\"b:1 ");
    expect("[\"x\\ud83d\\ude00\"]", "😀", "/0@1 ");
    expect("[\"a\", \"\\u0061\", \"a\", \"\\u0061\"]", "a", "/0@0 /1@0 /2@0 /3@0 ");
}

Test(matches, only_ascii_letters_fold)
{
    const char *const json = "[\"TaPe\", \"\\u0054APE\", \"É\", \"@[\", \"`{\", 1E5]";
    expect(json, "tape", "");
    expect_in(json, 0, "tApE", with(JT_FIND_FOLD_CASE, 0), "/0@0 /1@0 ");
    expect_in(json, 0, "é", with(JT_FIND_FOLD_CASE, 0), "");
    expect_in(json, 0, "@[", with(JT_FIND_FOLD_CASE, 0), "/3@0 ");
    expect_in(json, 0, "1e", with(JT_FIND_FOLD_CASE, 0), "/5@0 ");
}

Test(matches, the_cap_counts_nodes)
{
    const char *const json = "[\"aaaa\", \"\\taaaa\", \"aaaa\"]";
    expect_in(json, 0, "a", with(0, 2), "/0@0 /1@1 +");
    expect_in(json, 0, "a", with(0, 3), "/0@0 /1@1 /2@0 ");
    expect_in(json, 0, "a", with(0, JT_ALL_MATCHES), "/0@0 /1@1 /2@0 ");
}

Test(matches, what_lies_between_and_around_tokens_is_not_searched)
{
    expect_in("/* x */ {\"a\" /* \"x\" */ : // x\n \"/* x */\", \"b\": [/* x */]} // x",
              JT_ALLOW_COMMENTS, "x", with(0, 0), "/a@3 ");
    expect_in("[1] [1]", JT_ONE_VALUE, "1", with(0, 0), "/0@0 ");
    expect("\xEF\xBB\xBF[\"\xEF\xBB\xBF\"]", "\xEF\xBB\xBF", "/0@0 ");
    expect_in("[NaN, -Infinity]", JT_ALLOW_NAN_INF, "Inf", with(0, 0), "/1@1 ");
}

Test(matches, replaced_bytes_match_as_the_replacement_character)
{
    /* The second string keeps its length: three bytes of a cut sequence give three of U+FFFD. */
    const char *const json = "[\"a\xE9z\", \"\xF0\x9F\x98z\", \"\\ud800z\", \"\xEF\xBF\xBDz\"]";
    expect_in(json, JT_REPLACE_BAD_UNICODE, "\xEF\xBF\xBDz", with(0, 0), "/0@1 /1@0 /2@0 /3@0 ");
    expect_in(json, JT_REPLACE_BAD_UNICODE, "z", with(0, 0), "/0@4 /1@3 /2@3 /3@3 ");
    expect_in(json, JT_REPLACE_BAD_UNICODE, "\xF0\x9F", with(0, 0), "");
    expect_in(json, JT_REPLACE_BAD_UNICODE, "\xE9", with(0, 0), "");
}

Test(matches, a_pointer_is_escaped_and_never_cut)
{
    const char json[] = "{\"a/b\": {\"~\\u0000\": [0, 7]}}";
    jt_doc *const doc = parse_with_spans(json, sizeof json - 1, 0);
    const size_t offset = (size_t)(strchr(json, '7') - json);
    char buffer[12];
    size_t len = 0;
    cr_expect_eq(jt_pointer_at(doc, offset, NULL, 0, &len), JT_ERR_RANGE);
    cr_expect_eq(len, 11);
    cr_expect_eq(jt_pointer_at(doc, offset, buffer, 11, NULL), JT_ERR_RANGE);
    cr_expect_str_empty(buffer);
    cr_expect_eq(jt_pointer_at(doc, offset, buffer, 12, NULL), JT_OK);
    cr_expect_arr_eq(buffer, "/a~1b/~0\0/1", 12);
    cr_expect_eq(jt_pointer_at(doc, offset, NULL, 12, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_pointer_at(doc, SIZE_MAX, buffer, 12, NULL), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
}

Test(refusals, a_document_without_spans_or_a_value)
{
    jt_error err;
    jt_node node;
    size_t index;
    jt_doc *const doc = jt_parse("[1]", 3, NULL, NULL);
    cr_expect_null(jt_search_new(doc, NULL, &err));
    cr_expect_eq(err.status, JT_ERR_NO_SPANS);
    cr_expect_eq(jt_node_at(doc, 1, &node), JT_ERR_NO_SPANS);
    cr_expect_eq(jt_child_at(jt_root(doc), 1, &index), JT_ERR_NO_SPANS);
    cr_expect_eq(jt_child_at(jt_at(jt_root(doc), 0), 1, &index), JT_ERR_TYPE);
    cr_expect_eq(jt_child_at(jt_pointer(jt_root(doc), "x"), 1, &index), JT_ERR_POINTER);
    jt_parse_into(doc, "[", 1, NULL);
    cr_expect_null(jt_search_new(doc, NULL, &err));
    cr_expect_eq(err.status, JT_ERR_NOT_FOUND);
    cr_expect_eq(jt_node_at(NULL, 0, &node), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
}

Test(refusals, an_edited_document_until_it_is_parsed_into_again)
{
    jt_doc *const doc = parse_with_spans("[1,2]", 5, 0);
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    jt_matches *const matches = jt_search_find(search, "1", 1, NULL, NULL);
    cr_assert_eq(jt_remove_at(doc, jt_root(doc), 0), JT_OK);
    jt_error err;
    jt_match match;
    cr_expect_null(jt_search_find(search, "1", 1, NULL, &err));
    cr_expect(err.status == JT_ERR_NO_SPANS && strstr(err.message, "edited"));
    cr_expect_null(jt_search_new(doc, NULL, NULL));
    cr_expect_eq(jt_matches_at(matches, 0, &match), JT_ERR_NO_SPANS);
    cr_expect_eq(jt_node_at(doc, 3, &match.node), JT_ERR_NO_SPANS);
    jt_parse_into(doc, "[1,2]", 5, NULL);
    cr_expect_eq(jt_node_at(doc, 3, &match.node), JT_OK);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
}

Test(refusals, bad_arguments)
{
    jt_doc *const doc = parse_with_spans("[1]", 3, 0);
    jt_error err;
    cr_expect_null(jt_search_new(doc, &(jt_options){.kernel = "z80"}, &err));
    cr_expect_eq(err.status, JT_ERR_KERNEL);
    jt_search *const search = jt_search_new(doc, NULL, &err);
    cr_assert_eq(err.status, JT_OK);
    cr_expect_null(jt_search_find(search, "1", 1, &(jt_find_options){.flags = 8}, &err));
    cr_expect_eq(err.status, JT_ERR_ARGUMENT);
    cr_expect_null(jt_search_find(search, NULL, 1, NULL, NULL));
    cr_expect_null(jt_search_find(NULL, "1", 1, NULL, NULL));
    cr_expect(jt_matches_count(NULL) == 0 && !jt_matches_capped(NULL));
    cr_expect_eq(jt_search_gpu_report(NULL).path, JT_PATH_OFF);

    jt_matches *const matches = jt_search_find(search, NULL, 0, NULL, NULL);
    cr_expect_eq(jt_matches_count(matches), 1);
    jt_doc_free(doc); /* the others may be freed later */
    jt_search_free(search);
    jt_matches_free(matches);
}

Test(memory, each_allocation_may_fail)
{
    /* Long enough for threads, deep enough for the walk's stack to grow. */
    text json = {0};
    text_repeat(&json, "[", 40);
    text_repeat(&json, "\"x\\n\",", 40);
    text_repeat(&json, " ", 5 << 20);
    text_repeat(&json, "\"x\",", 40);
    text_add(&json, "0");
    text_repeat(&json, "]", 40);
    jt_doc *const doc = parse_with_spans(json.bytes, json.len, 0);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        counter c = {.refusals = 1};
        for (size_t call = 1; c.refusals > 0; call++) {
            counter_init(&c);
            c.fail_at = call;
            jt_options opt = counter_options(&c);
            opt.threads = threads;
            jt_error err;
            jt_search *const search = jt_search_new(doc, &opt, &err);
            jt_matches *const matches = search ? jt_search_find(search, "x", 1, NULL, &err) : NULL;
            cr_assert_eq(err.status, c.refusals ? JT_ERR_NO_MEMORY : JT_OK);
            cr_assert_eq(jt_matches_count(matches), c.refusals ? 0 : 80);
            jt_search_free(search);
            jt_matches_free(matches);
            cr_assert_eq(c.blocks, 0);
        }
        cr_expect_gt(c.calls, 10);
    }
    jt_doc_free(doc);
    text_free(&json);
}

Test(memory, the_limit_and_the_documents_allocator_hold)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "1,", 9999);
    text_add(&json, "1]");
    counter c;
    counter_init(&c);
    jt_options opt = counter_options(&c);
    opt.flags = JT_KEEP_SPANS;
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    const size_t blocks = c.blocks;
    jt_search *search = jt_search_new(doc, NULL, NULL);
    cr_expect_gt(c.blocks, blocks);
    jt_search_free(search);

    opt.max_memory = 20000;
    search = jt_search_new(doc, &opt, NULL);
    jt_error err;
    cr_expect_null(jt_search_find(search, "1", 1, NULL, &err));
    cr_expect_eq(err.status, JT_ERR_MEMORY_LIMIT);
    const jt_find_options few = with(0, 100);
    jt_matches *const matches = jt_search_find(search, "1", 1, &few, NULL);
    cr_expect_eq(jt_matches_count(matches), 100);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
    cr_expect_eq(c.blocks, 0);
    text_free(&json);
}
