/* JT_WRITE_KEEP_TEXT. */
#include <stdlib.h>

#include "edit/properties.h"
#include "jtape/select.h"
#include "jtape/write.h"
#include "support/allocator.h"
#include "support/expect.h"
#include "support/generate.h"

enum { JSON5 = JT_ALLOW_JSON5 | JT_KEEP_SPANS };
static const jt_write_options keep = {.flags = JT_WRITE_KEEP_TEXT};

/* `steps` is JSON5: a list of [op, path, value], or of [op, path, from]. */
static void expect_kept(const char *before, const char *steps, const char *after)
{
    jt_doc *const doc = parse_valid(before, JSON5), *const list = parse_valid(steps, JSON5);
    jt_doc *const patch = parse_valid("[]", 0);
    for (jt_iter it = jt_iterate(jt_root(list)); jt_next(&it);) {
        const jt_value op = jt_append(patch, jt_root(patch), jt_make_object());
        static const char *const names[] = {"op", "path", "value", "from"};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            jt_set(patch, op, names[i], jt_make_copy(jt_at(it.value, i < 2 ? i : 2)));
    }
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(patch), NULL, NULL), JT_OK, "%s", steps);
    char *const written = jt_to_json(jt_root(doc), NULL, &keep, NULL);
    cr_expect_str_eq(written, after, "%s on\n%s\ngives\n%s", steps, before, written);
    free(written);
    jt_doc_free(patch);
    jt_doc_free(list);
    jt_doc_free(doc);
}

Test(keep, a_new_value_takes_the_place_and_the_layout_of_the_old)
{
    expect_kept("\uFEFF// c\r\n{a /*k*/ : 0x1 /*v*/, 'b': '\\u00e9'}\n\n", "[['replace','/a',2]]",
                "\uFEFF// c\r\n{a /*k*/ : 2 /*v*/, 'b': '\\u00e9'}\n\n");
    expect_kept("{\n\t\"a\": [1, 2]\n}", "[['replace','/a',[3,{b:4}]]]",
                "{\n\t\"a\": [3, {\"b\": 4}]\n}");
    expect_kept("{\r\n\t\"a\": 1\r\n}", "[['replace','/a',[3,{b:[]}]]]",
                "{\r\n\t\"a\": [\r\n\t\t3,\r\n\t\t{\r\n\t\t\t\"b\": []\r\n\t\t}\r\n\t]\r\n}");
    expect_kept("/*c*/ {\n a:1\n} //d", "[['replace','',{b:2}]]", "/*c*/ {\n \"b\":2\n} //d");
}

Test(keep, a_removed_child_takes_its_comma_and_its_line_s_comment)
{
    const char *const lines = "{ // all\n  // above\n  a: 1, // A\n  b: 2, /* B */\n  c: 3 // C\n}";
    expect_kept(lines, "[['remove','/a']]",
                "{ // all\n  // above\n  b: 2, /* B */\n  c: 3 // C\n}");
    expect_kept(lines, "[['remove','/c']]",
                "{ // all\n  // above\n  a: 1, // A\n  b: 2 /* B */\n}");
    expect_kept(lines, "[['remove','/a'],['remove','/b'],['remove','/c']]",
                "{ // all\n  // above\n}");
    expect_kept("[\n  1,\n  2,\n]", "[['remove','/1']]", "[\n  1,\n]");
    expect_kept("[\n  1\n]", "[['remove','/0']]", "[]");
    expect_kept("[ 1, 2, 3 ]", "[['remove','/0'],['remove','/0']]", "[ 3 ]");
    expect_kept("[ 1, 2, 3 ]", "[['remove','/1'],['remove','/1']]", "[ 1 ]");
    expect_kept("[1 /*a*/, /*b*/ 2]", "[['remove','/0']]", "[/*b*/ 2]");
    expect_kept("[1, // a\n 2]", "[['remove','/1']]", "[1 // a\n ]");
    expect_kept("[\n 1, //a\n 2, //b\n 3, //c\n]", "[['remove','/1'],['replace','/1',9]]",
                "[\n 1, //a\n 9, //c\n]");
}

Test(keep, a_comment_stays_with_its_element)
{
    const char *const lines = "[\n1, // a\n2, // b\n3 // c\n]";
    expect_kept(lines, "[['move','/1','/0']]", "[\n2, // b\n1, // a\n3 // c\n]");
    expect_kept(lines, "[['move','/-','/0']]", "[\n2, // b\n3, // c\n1 // a\n]");
    expect_kept(lines, "[['move','/0','/2']]", "[\n3, // c\n1, // a\n2 // b\n]");
    expect_kept(lines, "[['remove','/0'],['replace','/0',5]]", "[\n5, // b\n3 // c\n]");
    expect_kept(lines, "[['replace','/0',5],['add','/0',0]]", "[\n0,\n5, // a\n2, // b\n3 // c\n]");
    expect_kept(lines, "[['remove','/0'],['add','/0',0]]", "[\n0,\n2, // b\n3 // c\n]");
    expect_kept("{\na: 1, // a\nb: 2 // b\n}", "[['move','/c','/a']]",
                "{\nb: 2, // b\n\"c\": 1 // a\n}");
    expect_kept("[1 // a\n// b\n,2]", "[['remove','/0']]", "[\n// b\n2]");
}

Test(keep, a_new_container_has_the_text_of_what_was_moved_or_copied_into_it)
{
    jt_doc *const doc = parse_valid("{\"a\": [1.50, \"\\u0041\"]}", JT_KEEP_SPANS);
    jt_doc *const other = parse_valid("19.90", JT_KEEP_SPANS);
    const jt_value reply = jt_new_detached(doc, jt_make_object());
    jt_set(doc, reply, "m", jt_make_move(jt_get(jt_root(doc), "a")));
    jt_set(doc, reply, "c", jt_make_copy(jt_root(other)));
    char *const written = jt_to_json(reply, NULL, &keep, NULL);
    cr_expect_str_eq(written, "{\"m\":[1.50, \"\\u0041\"],\"c\":19.90}");
    free(written);
    jt_doc_free(other);
    jt_doc_free(doc);
}

Test(keep, a_new_child_follows_its_neighbours)
{
    expect_kept("{\n    a: 1 // A\n    // off\n}", "[['add','/b',[2]]]",
                "{\n    a: 1, // A\n    \"b\": [\n        2\n    ]\n    // off\n}");
    expect_kept("[\n  1,\n]", "[['add','/-',2],['add','/0',0]]", "[\n  0,\n  1,\n  2,\n]");
    expect_kept("[ 1, 3 ]", "[['add','/1',2],['add','/0',0],['add','/-',4]]", "[ 0, 1, 2, 3, 4 ]");
    expect_kept("{\"a\":1}", "[['add','/b',{c:[1,2]}]]", "{\"a\":1,\"b\":{\"c\":[1,2]}}");
    expect_kept("{\n  a: {},\n  b: [1]\n}", "[['add','/a/x',1],['add','/b/-',2]]",
                "{\n  a: {\n    \"x\": 1\n  },\n  b: [1, 2]\n}");
    expect_kept("{\n  a: [1,2]\n}", "[['add','/a/-',3]]", "{\n  a: [1,2,3]\n}");
    expect_kept("[1, 2 // c\n]", "[['add','/-',3]]", "[1, 2, // c\n  3\n]");
    expect_kept("{ a: 1 }", "[['remove','/a'],['add','/b',2]]", "{ \"b\": 2 }");
}

Test(keep, a_moved_value_brings_its_text)
{
    expect_kept(
        "{\n  a: [\n    0x1, // c\n    'x\\\n y'\n  ],\n  b: {\n    c: 1\n  }\n}",
        "[['move','/b/d','/a']]",
        "{\n  b: {\n    c: 1,\n    \"d\": [\n      0x1, // c\n      'x\\\n y'\n    ]\n  }\n}");
    expect_kept("{\n  a: {\n    b: [\n      1 // c\n    ]\n  }\n}", "[['move','/a','/a/b']]",
                "{\n  a: [\n    1 // c\n  ]\n}");
    expect_kept("[\n 1, //a\n 2, //b\n 3\n]", "[['move','/0','/2']]", "[\n 3,\n 1, //a\n 2 //b\n]");
}

Test(keep, a_moved_value_brings_its_comments_to_any_place)
{
    expect_kept("{\n  a: 1, // one\n  b: {}\n}", "[['move','/b/a','/a']]",
                "{\n  b: {\n    \"a\": 1 // one\n  }\n}");
    expect_kept("{\n  a: 1, // one\n  b: [2]\n}", "[['move','/b/0','/a']]",
                "{\n  b: [1 /* one */, 2]\n}");
    expect_kept("{\n  a: [1], // one\n  b: 2 // two\n}", "[['move','/b','/a']]",
                "{\n  b: [1] /* one */ // two\n}");
    expect_kept("{\n  a: 1 /* ms */, // one\n  b: 2\n}", "[['move','/c','/a']]",
                "{\n  b: 2,\n  \"c\": 1 /* ms */ // one\n}");
    expect_kept("{\n  b: [2],\n  a: 1 /* x */ // y*\n}", "[['move','/b/-','/a']]",
                "{\n  b: [2, 1 /* x */ /* y* */]\n}");
    expect_kept("{\r\n  a: 1, // */\r\n  b: [2]\r\n}", "[['move','/b/0','/a']]",
                "{\r\n  b: [1 // */\r\n, 2]\r\n}");
    expect_kept("{\n  a: 1 // one\n} // all", "[['move','','/a']]", "1 /* one */ // all");
    expect_kept("{\n  a: 1, // one\n  b: [2]\n}", "[['copy','/b/0','/a']]",
                "{\n  a: 1, // one\n  b: [1 /* one */, 2]\n}");
}

Test(keep, any_edits_give_a_text_of_the_edited_value)
{
    static const uint32_t dialects[] = {0, JT_ALLOW_COMMENTS, JT_ALLOW_JSON5};
    text json = {0};
    rng r = {0};
    for (size_t round = 0; round < UNLESS_SANITIZED(6000, 600); round++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, 120), &json);
        const char *const fault = check_kept_text(&r, json.bytes, json.len, dialects[round % 3]);
        cr_assert_null(fault, "round %zu: %s", round, fault);
    }
    text_free(&json);
}

Test(keep, only_a_lone_root_brings_the_text_around_it)
{
    jt_doc *const doc = parse_valid("/*c*/ {a: [ 1 ]} ", JSON5);
    jt_writer *const w =
        jt_writer_new(&(jt_write_options){.flags = JT_WRITE_KEEP_TEXT | JT_WRITE_LINES}, NULL);
    jt_write_value(w, jt_root(doc));
    jt_write_value(w, jt_append(doc, jt_get(jt_root(doc), "a"), jt_make_object()));
    jt_write_begin_array(w);
    jt_write_value(w, jt_get(jt_root(doc), "a"));
    jt_write_end_array(w);
    cr_assert_eq(jt_writer_finish(w, NULL), JT_OK);
    cr_assert_str_eq(jt_writer_text(w).ptr, "{a: [ 1 ]}\n{}\n[[ 1, {} ]]\n");
    jt_writer_free(w);
    jt_doc_free(doc);
}

Test(keep, what_it_refuses)
{
    jt_error err;
    jt_selection *const first = jt_selection_new((const char *[]){"$[0]"}, 1, NULL, NULL);
    jt_doc *const part =
        jt_parse("[1,2]", 5, &(jt_options){.flags = JT_KEEP_SPANS, .select = first}, NULL);
    cr_assert(!jt_to_json(jt_root(part), NULL, &keep, &err) && err.status == JT_ERR_ARGUMENT);
    jt_doc_free(part);
    jt_selection_free(first);

    jt_doc *const doc = parse_valid("[1]", 0);
    cr_assert(!jt_to_json(jt_root(doc), NULL, &keep, &err) && err.status == JT_ERR_NO_SPANS);
    const jt_write_options both = {.flags = JT_WRITE_KEEP_TEXT | JT_WRITE_HTML_SAFE};
    cr_assert(!jt_writer_new(&both, &err) && err.status == JT_ERR_ARGUMENT);
    jt_doc_free(doc);
}

/* Each level is moved to another key, so its old text is passed over once for each outer one. */
Test(keep, deep_moves_and_each_failed_allocation)
{
    enum { DEPTH = 2000 };
    text json = {0};
    text_repeat(&json, "{/**/a:", DEPTH);
    text_add(&json, "1");
    text_repeat(&json, "}", DEPTH);
    jt_doc *const doc = parse_valid(json.bytes, JSON5);
    for (jt_value v = jt_root(doc); jt_size(v) > 0;) {
        const jt_value moved = jt_set(doc, v, "b", jt_make_move(jt_at(v, 0)));
        jt_remove(doc, v, "a");
        v = moved;
    }
    char *written = NULL;
    counter c;
    for (size_t fail_at = 1; !written; fail_at++) {
        counter_init(&c);
        c.fail_at = fail_at;
        c.keep_failing = true;
        const jt_write_options opt = {.flags = JT_WRITE_KEEP_TEXT, .allocator = &c.allocator};
        jt_error err;
        written = jt_to_json(jt_root(doc), NULL, &opt, &err);
        cr_assert(written || (err.status == JT_ERR_NO_MEMORY && c.blocks == 0));
    }
    cr_assert(strstr(written, "/**/") && !strstr(written + strlen(written) / 2, "/**/"));
    jt_doc *const again = parse_valid(written, JT_ALLOW_COMMENTS);
    cr_assert_null(compare_values(jt_root(doc), jt_root(again), 0));
    c.allocator.release(c.allocator.context, written, strlen(written) + 1);
    jt_doc_free(again);
    jt_doc_free(doc);
    text_free(&json);
}
