/* The JSONPath Compliance Test Suite. */
#include "jsonpath/helpers.h"
#include "jtape/edit.h"
#include "support/files.h"
#include "support/guard.h"

static bool is_result(const selection *s, jt_value values, jt_value places)
{
    bool same = jt_type_of(values) == JT_ARRAY && s->count == jt_size(values) &&
                s->count == jt_size(places);
    for (size_t i = 0; same && i < s->count; i++)
        same = jt_equal(s->nodes[i].value, jt_at(values, i), &same) == JT_OK && same &&
               string_is(jt_at(places, i), s->nodes[i].place.bytes);
    return same;
}

/* Where the order of members is open, a case lists each result that is allowed. */
static bool gives_a_listed_result(const jt_jsonpath *path, jt_value test)
{
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    selection s = {0};
    const jt_status status = select_all(nodes, jt_get(test, "document"), &s);
    bool listed = is_result(&s, jt_get(test, "result"), jt_get(test, "result_paths"));
    for (size_t i = 0; i < jt_size(jt_get(test, "results")); i++)
        listed |= is_result(&s, jt_at(jt_get(test, "results"), i),
                            jt_at(jt_get(test, "results_paths"), i));
    selection_free(&s);
    jt_nodes_free(nodes);
    return status == JT_END && listed;
}

static void run_the_suite(uint32_t flags)
{
    NEED_DATA("jsonpath/cts.json");
    const jt_options opt = options_with(flags);
    jt_doc *const doc = jt_parse_file(data_path("jsonpath/cts.json"), &opt, NULL);
    guard room = guard_new(4096);
    size_t passed = 0;
    for (jt_iter it = jt_iterate(jt_get(jt_root(doc), "tests")); jt_next(&it);) {
        jt_str name = {0}, query = {0};
        jt_as_string(jt_get(it.value, "name"), &name);
        jt_as_string(jt_get(it.value, "selector"), &query);
        jt_error err;
        jt_jsonpath *const path = jt_jsonpath_new(
            guard_place(&room, query.ptr, query.len, GUARD_AFTER), query.len, NULL, &err);
        if (jt_type_of(jt_get(it.value, "invalid_selector")) == JT_BOOL
                ? !path && err.status == JT_ERR_JSONPATH && err.offset <= query.len
                : path && gives_a_listed_result(path, it.value))
            passed++;
        else
            cr_expect_fail(JT_STR_FMT ": %s: %s", JT_STR_ARG(name), quoted(query.ptr, query.len),
                           err.message);
        jt_jsonpath_free(path);
    }
    cr_expect_geq(passed, 703);
    guard_free(&room);
    jt_doc_free(doc);
}

Test(compliance, all_cases_with_their_paths)
{
    run_the_suite(0);
}

Test(compliance, all_cases_on_a_tape_with_spans)
{
    run_the_suite(JT_KEEP_SPANS);
}
