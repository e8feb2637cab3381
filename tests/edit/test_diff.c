/* jt_diff and jtape diff. */
#include <stdlib.h>

#include "cli/expect.h"
#include "edit/properties.h"
#include "jtape/write.h"
#include "support/allocator.h"
#include "support/expect.h"
#include "support/generate.h"

/* The patch as text, for free(), once it is checked. */
static char *diff_of(const char *from, const char *to, size_t *operations)
{
    jt_doc *const a = parse_valid(from, JT_KEEP_SPANS), *const b = parse_valid(to, JT_KEEP_SPANS);
    const char *const fault = check_diff(jt_root(a), jt_root(b));
    cr_assert_null(fault, "%s: %.200s to %.200s", fault, from, to);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    *operations = jt_size(jt_diff(doc, jt_root(a), jt_root(b)));
    char *const patch = jt_to_json(jt_root(doc), NULL, NULL, NULL);
    jt_doc_free(a);
    jt_doc_free(b);
    jt_doc_free(doc);
    return patch;
}

/* A single quote in `expected` stands for a double one. */
static void expect_diff(const char *from, const char *to, const char *expected)
{
    char *const patch = diff_of(from, to, &(size_t){0});
    for (char *quote = patch; (quote = strchr(quote, '"'));)
        *quote = '\'';
    cr_assert_str_eq(patch, expected);
    free(patch);
}

static size_t count_operations(const text *from, const text *to)
{
    size_t count;
    free(diff_of(from->bytes, to->bytes, &count));
    return count;
}

Test(diff, examples)
{
    expect_diff("{\"a\":1,\"b\":[1e1,0]}", "{\"b\":[10,-0],\"a\":0,\"a\":1.0}", "[]");
    expect_diff("1", "[]", "[{'op':'replace','path':'','value':[]}]");
    expect_diff("{\"a\":1,\"a\":2,\"~/\":{\"\":1}}", "{\"~/\":{\"\":2},\"c\":0,\"c\":3}",
                "[{'op':'remove','path':'/a'},{'op':'add','path':'/c','value':3},"
                "{'op':'replace','path':'/~0~1/','value':2}]");
    expect_diff("[1,2,3]", "[1,9,2,3]", "[{'op':'add','path':'/1','value':9}]");
    expect_diff("[0,{\"a\":1},2,{\"a\":3}]", "[{\"a\":1.0},2,{\"a\":4},5]",
                "[{'op':'remove','path':'/0'},{'op':'add','path':'/3','value':5},"
                "{'op':'replace','path':'/2/a','value':4}]");
    expect_diff("[0.1]", "[0.10000000000000001]", "[{'op':'replace','path':'/0','value':0.1}]");
}

Test(diff, applying_it_gives_the_new_value)
{
    text json = {0};
    rng r = {0};
    for (size_t round = 0; round < UNLESS_SANITIZED(2000, 300); round++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, 400), &json);
        jt_doc *const from = jt_parse(json.bytes, json.len, NULL, NULL);
        jt_doc *const to = jt_parse(json.bytes, json.len, NULL, NULL);
        for (size_t n = rng_below(&r, 10); n > 0; n--)
            edit_at_random(&r, to);
        const char *const fault = check_diff(jt_root(from), jt_root(to));
        cr_assert_null(fault, "%s: %s", fault, json.bytes);
        jt_doc_free(from);
        jt_doc_free(to);
    }
    text_free(&json);
}

#ifndef JT_TINY /* whose search gives up after two edits */
Test(diff, scattered_insertions_take_an_operation_each)
{
    static const size_t alphabets[] = {2, 100, SIZE_MAX / 2};
    for (size_t a = 0; a < COUNT_OF(alphabets); a++) {
        text from = {0}, to = {0};
        rng r = {a};
        size_t inserted = 0;
        for (size_t i = 0; i < 5000; i++) {
            const size_t value = rng_below(&r, alphabets[a]);
            text_printf(&from, "%c%zu", i ? ',' : '[', value);
            text_printf(&to, "%c%zu", i ? ',' : '[', value);
            for (size_t n = i == 2500 && a == 2 ? 1000 : i % 100 == 50; n > 0; n--, inserted++)
                text_printf(&to, ",%zu", rng_below(&r, alphabets[a]));
        }
        text_add(&from, "]");
        text_add(&to, "]");
        cr_assert_eq(count_operations(&from, &to), inserted);
        cr_assert_eq(count_operations(&to, &from), inserted);
        text_free(&from);
        text_free(&to);
    }
}
#endif

Test(diff, a_reversed_array_has_a_patch_too)
{
    enum { COUNT = UNLESS_SANITIZED(20000, 2000) };
    text from = {0}, to = {0};
    for (size_t i = 0; i < COUNT; i++) {
        text_printf(&from, "%c%zu", i ? ',' : '[', i);
        text_printf(&to, "%c%zu", i ? ',' : '[', COUNT - 1 - i);
    }
    text_add(&from, "]");
    text_add(&to, "]");
    cr_assert_leq(count_operations(&from, &to), 2 * COUNT);
    text_free(&from);
    text_free(&to);
}

Test(diff, long_paths_do_not_make_the_patch_quadratic)
{
    for (size_t deep = 0; deep < 2; deep++) {
        text sides[2] = {{0}, {0}};
        for (size_t i = 0; i < 2; i++) {
            text_printf(&sides[i], "{\"%0*d\":[", deep ? 1 : 50000, 0);
            text_repeat(&sides[i], deep ? i ? "1,[" : "2,[" : i ? "1," : "2,", 9000);
            text_add(&sides[i], "0");
            text_repeat(&sides[i], "]", deep ? 9001 : 1);
            text_add(&sides[i], "}");
        }
        char *const patch = diff_of(sides[0].bytes, sides[1].bytes, &(size_t){0});
        cr_assert_lt(strlen(patch), 200 * sides[0].len);
        free(patch);
        text_free(&sides[0]);
        text_free(&sides[1]);
    }
}

Test(diff, a_failure_leaves_the_root_and_counts_as_one_edit)
{
    text json = {0};
    for (size_t i = 0; i < 300; i++)
        text_printf(&json, "%s\"%zu\":[%zu,1,0]", i ? "," : "[{", i, i);
    text_add(&json, "}");
    for (size_t i = 0; i < 300; i++)
        text_printf(&json, "%s\"%zu\":[1,%zu]", i ? "," : ",{", 2 * i, i);
    text_add(&json, "}]");
    jt_doc *const both = parse_valid(json.bytes, 0);
    jt_status status = JT_ERR_NO_MEMORY;
    for (size_t fail_at = 1; status != JT_OK; fail_at++) {
        counter c;
        counter_init(&c);
        const jt_options opt = counter_options(&c);
        jt_doc *const doc = jt_parse("7", 1, &opt, NULL);
        c.fail_at = c.calls + fail_at;
        c.keep_failing = true;
        status = jt_status_of(jt_diff(doc, jt_at(jt_root(both), 0), jt_at(jt_root(both), 1)));
        size_t edit;
        cr_assert_eq(jt_edit_status(doc, &edit), status);
        cr_assert(status ? status == JT_ERR_NO_MEMORY && edit == 0 && integer_is(jt_root(doc), 7)
                         : fail_at > 5 && jt_size(jt_root(doc)) > 300);
        jt_doc_free(doc);
        cr_assert_eq(c.blocks, 0);
    }
    cr_assert_eq(jt_status_of(jt_diff(NULL, jt_root(both), jt_root(both))), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_status_of(jt_diff(both, jt_root(both), jt_at(jt_root(both), 2))),
                 JT_ERR_NOT_FOUND);
    cr_assert_gt(jt_size(jt_diff(both, jt_at(jt_root(both), 0), jt_at(jt_root(both), 1))), 300);
    jt_doc_free(both);
    text_free(&json);
}

Test(diff, the_command_has_the_status_of_diff)
{
    given("a", "{\"n\": 16, \"l\": [1, 2]}");
    given("b.json5", "{l: [1, 1.50, 2], n: 0x10}");
    given("cut", "[");
    expect("jtape diff a b.json5", 1, "[{\"op\":\"add\",\"path\":\"/l/1\",\"value\":1.50}]\n", "");
    expect("jtape diff a b.json5 | jtape patch - a | jtape diff - b.json5", 0, "[]\n", "");
    expect("jtape diff a cut", 2, "", "cut:1:*");
    expect("jtape diff absent a", 2, "", "jtape: absent: *");
    expect("jtape diff - -", 2, "", "*standard input\n");
    expect("echo NaN | jtape diff --json5 a -", 2, "", "*--nan-inf*");
}
