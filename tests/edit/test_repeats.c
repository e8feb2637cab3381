/* Edits that lead through a key that is there several times. */
#include "edit/helpers.h"

#define TWICE "{\"u\":{\"p\":[1]},\"v\":0,\"u\":{\"p\":[2],\"p\":[3]},\"v\":{}}"

static void expect_patched(const char *operations, jt_status status, const char *expected)
{
    jt_doc *const doc = parse(TWICE);
    jt_doc *const patch = parse(operations);
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(patch), NULL, NULL), status);
    expect_json(jt_root(doc), expected);
    jt_doc_free(patch);
    jt_doc_free(doc);
}

Test(repeats, every_operation_drops_what_is_hidden_on_its_way)
{
    static const char *const cases[][2] = {
        {"[{\"op\":\"remove\",\"path\":\"/u/p\"}]", "{\"v\":0,\"u\":{},\"v\":{}}"},
        {"[{\"op\":\"remove\",\"path\":\"/u/p/0\"}]", "{\"v\":0,\"u\":{\"p\":[]},\"v\":{}}"},
        {"[{\"op\":\"replace\",\"path\":\"/u/p/0\",\"value\":4}]",
         "{\"v\":0,\"u\":{\"p\":[4]},\"v\":{}}"},
        {"[{\"op\":\"add\",\"path\":\"/u/p/-\",\"value\":4}]",
         "{\"v\":0,\"u\":{\"p\":[3,4]},\"v\":{}}"},
        {"[{\"op\":\"move\",\"from\":\"/u/p/0\",\"path\":\"/v/n\"}]",
         "{\"u\":{\"p\":[]},\"v\":{\"n\":3}}"},
        {"[{\"op\":\"copy\",\"from\":\"/u/p/0\",\"path\":\"/v/n\"}]",
         "{\"u\":{\"p\":[1]},\"u\":{\"p\":[2],\"p\":[3]},\"v\":{\"n\":3}}"},
        {"[{\"op\":\"test\",\"path\":\"/u/p/0\",\"value\":3}]", TWICE}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_patched(cases[i][0], JT_OK, cases[i][1]);
}

Test(repeats, a_failed_patch_brings_the_hidden_members_back)
{
    expect_patched(
        "[{\"op\":\"remove\",\"path\":\"/u/p/0\"},{\"op\":\"remove\",\"path\":\"/v/n\"}]",
        JT_ERR_NOT_FOUND, TWICE);
}

Test(repeats, pointers_and_merges_drop_them_too)
{
    jt_doc *const merge = parse("{\"u\":{\"p\":null}}");
    for (int way = 0; way < 4; way++) {
        jt_doc *const doc = parse(TWICE);
        const jt_value root = jt_root(doc);
        if (way == 0)
            jt_set_pointer(doc, root, "/u/p/0", jt_make_null());
        else if (way == 1)
            jt_insert_pointer(doc, root, "/u/p/0", jt_make_null());
        else if (way == 2)
            jt_remove_pointer(doc, root, "/u/p");
        else
            jt_merge_patch(doc, root, jt_root(merge));
        expect_json(root, way == 0   ? "{\"v\":0,\"u\":{\"p\":[null]},\"v\":{}}"
                          : way == 1 ? "{\"v\":0,\"u\":{\"p\":[null,3]},\"v\":{}}"
                                     : "{\"v\":0,\"u\":{},\"v\":{}}");
        jt_doc_free(doc);
    }
    jt_doc_free(merge);
}

Test(repeats, a_loop_that_edits_each_member_keeps_them_all)
{
    jt_doc *const doc = parse("{\"item\":{\"id\":1,\"p\":0},\"item\":{\"id\":2,\"p\":0}}");
    for (jt_iter it = jt_iterate(jt_root(doc)); jt_next(&it);)
        cr_assert_eq(jt_remove(doc, it.value, "p"), JT_OK);
    expect_json(jt_root(doc), "{\"item\":{\"id\":1},\"item\":{\"id\":2}}");
    jt_doc_free(doc);
}

Test(repeats, a_loop_over_an_object_survives_a_pointer_through_it)
{
    for (int edited = 0; edited < 2; edited++) {
        jt_doc *const doc = parse("{\"u\":{},\"u\":{},\"u\":{},\"u\":{}}");
        const jt_value root = jt_root(doc);
        if (edited)
            jt_remove_at(doc, root, 0);
        size_t seen = 0;
        for (jt_iter it = jt_iterate(root); jt_next(&it);) {
            cr_assert(jt_str_equals(it.key, "u") && jt_type_of(it.value) == JT_OBJECT);
            if (++seen > 1)
                jt_set_pointer(doc, root, "/u/p", jt_make_null());
        }
        expect_json(root, "{\"u\":{\"p\":null}}");
        jt_doc_free(doc);
    }
}
