/* The fast paths of queries change no result, so these tests count steps and frames. */
#include "jsonpath/cursor.h"
#include "jsonpath/helpers.h"

typedef struct cost {
    int64_t steps;
    bool took_frames;
    jt_op_kind first_op;
} cost;

/* `query` is a filter alone unless it starts with $. It selects the root, or one other node. */
static cost cost_of(const char *json, const char *query)
{
    enum { AMPLE = 100000000 };
    jt_doc *const doc = parse_valid(json, 0);
    jt_jsonpath *const path = *query == '$'
                                  ? compile_valid(query, NULL)
                                  : jt_jsonpath_new_filter(query, strlen(query), NULL, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_nodes_set_max_work(nodes, AMPLE);
    size_t count;
    cr_assert(count_nodes(nodes, jt_root(doc), &count) == JT_END && count == 1, "%s", query);
    const cost result = {AMPLE - nodes->work, nodes->frames != NULL, path->ops[0].kind};
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    jt_doc_free(doc);
    return result;
}

Test(witnesses, a_singular_query_needs_no_walk)
{
    const char *const json = "{\"a\":[{\"b\":1}]}";
    cr_expect(cost_of(json, "$.a[*].b").took_frames);
    cr_expect_not(cost_of(json, "$.a[0].b").took_frames);
    cr_expect_not(cost_of(json, "1 == $.a[-1].b").took_frames);
    cr_expect_eq(cost_of(json, "@.a[0].b").first_op, JT_OP_LOOKUP);
}

Test(witnesses, small_integers_and_short_strings_are_compared_in_place)
{
    const int64_t general = cost_of("[true]", "@[0] == true").steps;
    cr_expect_lt(cost_of("[1]", "@[0] == 1").steps, general);
    cr_expect_lt(cost_of("[\"a\"]", "@[0] == 'a'").steps, general);
}

Test(witnesses, an_inner_query_stops_once_its_answer_is_known)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "0,", 1000);
    text_add(&json, "0]");
    cr_expect_gt(cost_of(json.bytes, "count(@.*) > 0").steps, 1000);
    cr_expect_lt(cost_of(json.bytes, "@.*").steps, 20);
    cr_expect_lt(cost_of(json.bytes, "value(@.*) != 0").steps, 20);
    text_free(&json);
}

Test(witnesses, a_search_skips_bytes_that_begin_no_match)
{
    text json = {0};
    text_add(&json, "\"");
    text_repeat(&json, "a", 4000);
    text_add(&json, "xz\"");
    cr_expect_lt(cost_of(json.bytes, "search(@, '[xy]z')").steps, 2000);
    text_free(&json);
}

Test(witnesses, a_pattern_from_the_document_is_compiled_once)
{
    text json = {0};
    text_add(&json, "{\"p\":\"y|x{1000}\",\"l\":[");
    text_repeat(&json, "\"a\",", 100);
    text_add(&json, "\"y\"]}");
    cr_expect_lt(cost_of(json.bytes, "$.l[?match(@, $.p)]").steps, 20000);
    text_free(&json);
}
