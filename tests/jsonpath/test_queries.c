/* What queries select, and how malformed ones are refused. */
#include "jsonpath/helpers.h"
#include "jsonpath/query_model.h"
#include "jtape/edit.h"
#include "support/run.h"

Test(query, selectors)
{
    const char *const json = "{\"a\":[10,11,12,13],\"b\":{\"a\":true}}";
    expect_nodes(json, "$.a[-1]", "$['a'][3]=13");
    expect_nodes(json, "$.a[4]", "");
    expect_nodes(json, "$.a[-5]", "");
    expect_nodes(json, "$.b[0]", "");
    expect_nodes(json, "$.a[1:3,0]", "$['a'][1]=11 $['a'][2]=12 $['a'][0]=10");
    expect_nodes(json, "$.a[::-3]", "$['a'][3]=13 $['a'][0]=10");
    expect_nodes(json, "$.a[-9007199254740991::9007199254740991]", "$['a'][0]=10");
    expect_nodes(json, "$..a", "$['a']=[10,11,12,13] $['b']['a']=true");
    expect_nodes(json, "$.*[?@ > 12 || @ == true]", "$['a'][3]=13 $['b']['a']=true");
    expect_nodes("7", "$", "$=7");
    expect_nodes("7", "$..*", "");
}

Test(query, paths_escape_as_the_standard_says)
{
    const char *const json = "{\"'\\\"\\\\\\n\\u0000\\u001f\\u007f/\\u00e9\":1}";
    const char *const node = "$['\\'\"\\\\\\n\\u0000\\u001f\x7F/\xC3\xA9']=1";
    expect_nodes(json, "$.*", node);
    expect_nodes(json, "$['\\'\"\\\\\\n\\u0000\\u001F\x7F\\/\xC3\xA9']", node);
}

/* Short ones are compared a word at a time. */
Test(query, names_and_strings_differ_by_any_one_byte)
{
    for (size_t len = 1; len <= 18; len++) {
        char plain[20] = "", other[20], json[64], filter[128];
        memset(plain, 'a', len);
        snprintf(json, sizeof json, "{\"%s\":\"%s\"}", plain, plain);
        for (size_t at = 0; at < len; at++) {
            memcpy(other, plain, sizeof plain);
            other[at] = 'b';
            snprintf(filter, sizeof filter, "@.%s == '%s' && !@.%s && !@[?@ == '%s']", plain, plain,
                     other, other);
            cr_assert_eq(verdict_on(json, 0, filter), JT_OK, "%s", filter);
        }
    }
}

Test(query, of_equal_keys_a_name_takes_the_last)
{
    expect_nodes("{\"a\":1,\"a\":2}", "$.a", "$['a']=2");
    expect_nodes("{\"a\":1,\"a\":2}", "$..a", "$['a']=2");
    expect_nodes("{\"a\":1,\"a\":2}", "$.*", "$['a']=1 $['a']=2");
    cr_expect_eq(verdict_on("[{\"a\":1,\"a\":2},{\"a\":2}]", 0, "@[0]==@[1] && @[1]==@[0]"), JT_OK);
    cr_expect_eq(verdict_on("[{\"a\":2,\"a\":2},{\"a\":2,\"b\":2}]", 0, "@[0]==@[1]"), JT_END);
}

Test(query, any_value_is_a_root_and_edited_ones_too)
{
    jt_doc *const doc = parse_valid("{\"x\":{\"list\":[1,2,3],\"old\":0}}", JT_KEEP_SPANS);
    jt_doc *const patch =
        parse_valid("[{\"op\":\"remove\",\"path\":\"/x/list/0\"},"
                    "{\"op\":\"add\",\"path\":\"/x/list/-\",\"value\":{\"n\":2.5}},"
                    "{\"op\":\"move\",\"from\":\"/x/old\",\"path\":\"/x/new\"}]",
                    0);
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(patch), NULL, NULL), JT_OK);
    jt_doc_free(patch);
    const jt_value x = jt_get(jt_root(doc), "x");
    expect_nodes_of(x, "$..[?@ >= $.new]",
                    "$['new']=0 $['list'][0]=2 $['list'][1]=3 $['list'][2]['n']=2.5");
    expect_nodes_of(x, "$.list[-1].n", "$['list'][2]['n']=2.5");
    jt_doc_free(doc);
}

Test(query, a_long_array_is_indexed_across_its_runs)
{
    text json = {0};
    for (int i = 0; i < 200000; i++)
        text_printf(&json, "%c%d", i ? ',' : '[', i);
    text_add(&json, "]");
    expect_nodes(json.bytes, "$[::-99999]", "$[199999]=199999 $[100000]=100000 $[1]=1");
    expect_nodes(json.bytes, "$[?@ == count($.*) || @ > 199998]", "$[199999]=199999");
    text_free(&json);
}

Test(query, numbers_compare_exactly)
{
    static const char *const truths[][2] = {
        {"9007199254740993", "@ > 9007199254740992 && @ != 9007199254740992.0"},
        {"18446744073709551615", "@ < 18446744073709551616 && @ > -1"},
        {"100000000000000000000001", "@ > 1e23 && @ < 100000000000000000000002"},
        {"1e999", "@ == 10e998 && @ < 2e999"},
        {"-0", "@ == 0 && !(@ < 0)"},
        {"0.1", "@ == 0.1 && @ <= 1e-1"},
        {"[1,2]", "length(@) == 2.0 && count(@.*) < 2.5"},
        {"NaN", "!(@ < 0) && !(@ >= 0) && @ != 0"},
        {"-Infinity", "@ < -1e999"},
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++)
        for (uint32_t spans = 0; spans <= JT_KEEP_SPANS; spans += JT_KEEP_SPANS)
            cr_expect_eq(verdict_on(truths[i][0], JT_ALLOW_NAN_INF | spans, truths[i][1]), JT_OK,
                         "%s", truths[i][1]);
}

Test(query, large_objects_are_equal_in_any_order)
{
    enum { MEMBERS = 20000 };
    text json = {0};
    for (int copy = 0; copy < 3; copy++) {
        for (int i = 0; i < MEMBERS; i++) {
            const int key = copy ? MEMBERS - 1 - i : i;
            text_printf(&json, "%s\"k%d\":[%d]",
                        i      ? ","
                        : copy ? "},{"
                               : "[{",
                        key, copy == 2 && key == 77 ? -1 : key);
        }
    }
    text_add(&json, "}]");
    cr_expect_eq(verdict_on(json.bytes, 0, "@[0] == @[1] && @[0] != @[2]"), JT_OK);
    text_free(&json);
}

Test(query, random_ones_agree_with_the_model)
{
    const size_t rounds = UNLESS_SANITIZED(3000, 500);
    rng r = {17};
    size_t found = 0;
    for (size_t i = 0; i < rounds; i++) {
        text json = {0}, query = {0};
        model_document(&r, &json);
        jt_doc *const doc = parse_valid(json.bytes, i % 2 ? JT_KEEP_SPANS : 0);
        if (!model_agrees_on_a_query(&r, jt_root(doc), &query, &found))
            cr_assert_fail("%s on %s", query.bytes, json.bytes);
        jt_doc_free(doc);
        text_free(&json);
        text_free(&query);
    }
    cr_expect_gt(found, rounds / 2);
}

Test(query, a_malformed_one_gets_its_offset_and_cause)
{
    static const struct {
        const char *query;
        size_t offset;
        const char *cause;
    } faults[] = {
        {"", 0, "starts with $"},
        {".a", 0, "starts with $"},
        {"$.a ", 3, "white space"},
        {"$a", 1, "expected a dot"},
        {"$.0", 2, "an index as [0]"},
        {"$.user-agent", 6, "hyphen"},
        {"$[a]", 2, "a name in quotes"},
        {"$[1", 3, "a comma or a ]"},
        {"$[1:2:3:4]", 7, "a comma or a ]"},
        {"$[01]", 2, "leading zero"},
        {"$[-0]", 2, "-0"},
        {"$[9007199254740992]", 2, "2^53"},
        {"$['a", 2, "not closed"},
        {"$['a\\", 4, "unknown escape"},
        {"$['\\d']", 3, "unknown escape"},
        {"$['\\u12']", 3, "four hex digits"},
        {"$['\\ud800']", 3, "surrogate"},
        {"$['\t']", 3, "control character"},
        {"$.\xC3", 2, "UTF-8"},
        {"$[?@.a = 1]", 7, "write =="},
        {"$[?@.a and @.b]", 7, "expected &&"},
        {"$[?@.a == b]", 10, "a string in quotes"},
        {"$[?@.a == 1.]", 12, "after the point"},
        {"$[?@.* == 1]", 3, "several nodes"},
        {"$[?@[ 0] == 1]", 3, "spaces"},
        {"$[?!@.a == 1]", 8, "parentheses"},
        {"$[?(@.a]", 7, "or a )"},
        {"$[?1]", 3, "not a test"},
        {"$[?length(@)]", 3, "not a test"},
        {"$[?size(@) > 1]", 3, "the functions are"},
        {"$[?count(1) > 1]", 9, "take a query"},
        {"$[?match(@)]", 10, "a pattern"},
        {"$[?length(@, 1) > 1]", 11, "last argument"},
        {"$[?match(@, 'a') == true]", 3, "have no value"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        jt_error err;
        const char *const query = faults[i].query;
        cr_expect(!jt_jsonpath_new(query, strlen(query), NULL, &err) &&
                      err.status == JT_ERR_JSONPATH && err.offset == faults[i].offset &&
                      err.line == 1 && strstr(err.message, faults[i].cause),
                  "%s: at %zu: %s", query, err.offset, err.message);
    }
    jt_error err;
    cr_expect_null(jt_jsonpath_new("$\n.\xC3\xA9!", 6, NULL, &err));
    cr_expect(err.offset == 5 && err.line == 2 && err.column == 3);
}

Test(query, a_filter_alone_is_one_whole_expression)
{
    cr_expect_eq(verdict_on("{\"a\":[1,5]}", 0, " @.a[?@ > 4] && $.a[0] == 1 "), JT_OK);
    cr_expect_eq(verdict_on("{\"a\":[1,5]}", 0, "@.a[?@ > 5]"), JT_END);
    cr_expect_eq(verdict_on("3", 0, "@ == 3"), JT_OK);
    cr_expect_eq(verdict_on("3", 0, ""), JT_ERR_JSONPATH);
    cr_expect_eq(verdict_on("3", 0, "@.a, ?@.b"), JT_ERR_JSONPATH);
    cr_expect_eq(verdict_on("3", 0, "@.a]"), JT_ERR_JSONPATH);
}

Test(query, says_whether_it_is_singular)
{
    static const char *const queries[] = {"$",      "$.a[ -1 ]['b']", "$.*",    "$..a",
                                          "$[0,0]", "$[0:1]",         "$[?@.a]"};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        jt_jsonpath *const path = compile_valid(queries[i], NULL);
        cr_expect_eq(jt_jsonpath_is_singular(path), i < 2, "%s", queries[i]);
        jt_jsonpath_free(path);
    }
}

Test(query, mistakes_in_the_calls)
{
    jt_error err;
    jt_value node;
    cr_expect(!jt_jsonpath_new(NULL, 1, NULL, &err) && err.status == JT_ERR_ARGUMENT);
    cr_expect(!jt_jsonpath_new("$", SIZE_MAX, NULL, &err) && err.status == JT_ERR_ARGUMENT);
    cr_expect(!jt_jsonpath_new(NULL, 0, NULL, &err) && err.status == JT_ERR_JSONPATH);
    cr_expect(!jt_jsonpath_new("$", 1, &(jt_options){.gpu = 99}, &err) &&
              err.status == JT_ERR_ARGUMENT);
    cr_expect(!jt_nodes_new(NULL, &err) && err.status == JT_ERR_ARGUMENT);
    cr_expect_eq(jt_jsonpath_check_patterns(NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_nodes_next(NULL, &node, NULL), JT_ERR_ARGUMENT);
    cr_expect_eq(jt_nodes_place(NULL, NULL, 0, NULL), JT_ERR_ARGUMENT);

    jt_jsonpath *const path = compile_valid("$", NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_doc *const doc = parse_valid("[]", 0);
    cr_expect_eq(jt_nodes_next(nodes, &node, NULL), JT_ERR_ARGUMENT);
    jt_nodes_start(nodes, jt_get(jt_root(doc), "key"));
    cr_expect_eq(jt_nodes_next(nodes, &node, NULL), JT_ERR_TYPE);
    jt_nodes_start(nodes, jt_root(doc));
    cr_expect_eq(jt_nodes_next(nodes, NULL, NULL), JT_ERR_ARGUMENT);
    cr_expect(jt_nodes_next(nodes, &node, &err) == JT_OK && err.status == JT_OK);
    jt_doc_free(doc);
    jt_jsonpath_free(path);
    jt_nodes_free(nodes);
}

Test(query, the_example)
{
    run_result r = run_program((const char *[]){built_path("examples/query"), NULL}, "", 0);
    cr_expect_eq(r.status, 0);
    cr_expect_str_eq(r.out.bytes, "$['items'][0]['name'] is bolt\n$['items'][2]['name'] is tape\n");
    run_free(&r);
}
