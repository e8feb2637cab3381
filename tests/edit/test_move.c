/* Detached values, and moves. */
#include "edit/helpers.h"
#include "support/allocator.h"
#include "support/must.h"

Test(move, values_are_built_first_and_attached_later)
{
    for (int spans = 0; spans < 2; spans++) {
        jt_doc *const doc = jt_doc_new(&(jt_options){.flags = spans ? JT_KEEP_SPANS : 0}, NULL);
        const jt_value user = jt_new_detached(doc, jt_make_object()),
                       users = jt_new_detached(doc, jt_make_array());
        const jt_value roles = jt_set(doc, user, "roles", jt_make_array());
        const jt_value unused = jt_new_detached(doc, jt_make_string("unused"));
        cr_assert(jt_status_of(jt_root(doc)) && jt_doc_memory(doc).used > 0);
        expect_json(user, "{\"roles\":[]}");

        const jt_value attached = jt_append(doc, users, jt_make_move(user));
        const jt_value root = jt_set_root(doc, jt_make_move(users));
        jt_append(doc, roles, jt_make_int64(1));
        jt_set(doc, attached, "name", jt_make_move(jt_new_detached(doc, jt_make_string("Ada"))));
        expect_json(root, "[{\"roles\":[1],\"name\":\"Ada\"}]");
        cr_assert(!jt_discard(doc, unused) && !jt_edit_status(doc, NULL));
        cr_assert_eq(jt_discard(doc, root), JT_ERR_ARGUMENT);
        cr_assert_eq(jt_discard(doc, roles), JT_ERR_ARGUMENT);

        jt_set_root(doc, jt_make_null());
        cr_assert_leq(jt_doc_memory(doc).used, 16);
        jt_doc_free(doc);
    }
}

Test(move, nothing_is_copied_and_what_is_inside_stays_valid)
{
    const char *const json = "{\"a\":{\"b\":[1.50,\"text\"]},\"c\":2.50}";
    jt_doc *const doc = parse_with(json, JT_KEEP_SPANS);
    const jt_value root = jt_root(doc), inner = jt_pointer(root, "/a/b/1");
    const jt_value renamed = jt_set(doc, root, "z", jt_make_move(jt_get(root, "a")));
    cr_assert_eq(jt_pointer(renamed, "/b/1").slot_, inner.slot_);
    expect_json(root, "{\"a\":null,\"c\":2.50,\"z\":{\"b\":[1.50,\"text\"]}}");

    jt_insert_pointer(doc, root, "/z/b/0", jt_make_move(jt_get(root, "c")));
    jt_set(doc, root, "z", jt_make_move(jt_get(renamed, "b"))); /* over its own parent */
    jt_set(doc, root, "z", jt_make_move(renamed));              /* to where it is */
    expect_json(root, "{\"a\":null,\"c\":null,\"z\":[2.50,1.50,\"text\"]}");

    const jt_value wrapper = jt_new_detached(doc, jt_make_array());
    jt_append(doc, wrapper, jt_make_move(jt_new_detached(doc, jt_make_move(root))));
    jt_set_root(doc, jt_make_move(wrapper));
    cr_assert_eq(jt_pointer(root, "/0/z/2").slot_, inner.slot_);
    cr_assert_eq(jt_edit_status(doc, NULL), JT_OK);
    jt_doc_free(doc);
}

Test(move, a_refused_one_leaves_the_value_where_it_was)
{
    const char *const json = "{\"a\":{\"b\":[[1]]},\"c\":2}";
    jt_doc *const doc = parse(json), *const other = parse("[]");
    const jt_value root = jt_root(doc), a = jt_get(root, "a"), b = jt_get(a, "b");
    EXPECT_REASON(jt_append(doc, b, jt_make_move(b)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(doc, jt_at(b, 0), jt_make_move(a)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set(doc, root, "k", jt_make_move(root)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set_pointer(doc, root, "/a/b/0/0", jt_make_move(a)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set_pointer(doc, b, "", jt_make_move(a)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set(doc, root, "k", jt_make_move(jt_root(other))), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set(doc, root, "k", jt_make_move(jt_get(b, "k"))), JT_ERR_TYPE);
    EXPECT_REASON(jt_set(doc, root, "\xFF", jt_make_move(b)), JT_ERR_ENCODING);
    EXPECT_REASON(jt_new_detached(NULL, jt_make_null()), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_discard(doc, jt_get(root, "none")), JT_ERR_NOT_FOUND);
    expect_json(root, json);

    const jt_value loose = jt_new_detached(doc, jt_make_copy(a));
    EXPECT_REASON(jt_append(doc, jt_get(loose, "b"), jt_make_move(loose)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_insert_at(doc, b, 2, jt_make_move(loose)), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_discard(other, loose), JT_ERR_ARGUMENT);
    cr_assert(equal(loose, a));
    jt_doc_free(other);
    jt_doc_free(doc);
}

Test(move, a_patch_keeps_what_is_inside_valid_too)
{
    jt_doc *const doc = parse("{\"a\":{\"b\":1},\"c\":[]}");
    jt_doc *const patch = parse("[{\"op\":\"move\",\"from\":\"/a\",\"path\":\"/c/0\"}]");
    const jt_value root = jt_root(doc), b = jt_pointer(root, "/a/b");
    cr_assert_eq(jt_patch(doc, root, jt_root(patch), NULL, NULL), JT_OK);
    cr_assert_eq(jt_pointer(root, "/c/0/b").slot_, b.slot_);
    jt_doc_free(patch);
    jt_doc_free(doc);
}

/* Either part would pass the timeout many times over if it were quadratic. */
Test(move, many_detached_values_and_deep_ones_take_linear_time, .timeout = 120)
{
    enum { COUNT = 300000, STRIDE = 7919 };
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    jt_value *const values = malloc(COUNT * sizeof *values);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = jt_new_detached(doc, jt_make_uint64(i));
    jt_value nest = jt_new_detached(doc, jt_make_null());
    for (size_t i = 0; i < COUNT; i++) {
        const jt_value outer = jt_new_detached(doc, jt_make_array());
        const jt_value moved = jt_append(doc, outer, jt_make_move(values[i * STRIDE % COUNT]));
        MUST(jt_uint64_or(moved, COUNT) == i * STRIDE % COUNT);
        jt_append(doc, outer, jt_make_move(nest));
        nest = outer;
    }
    cr_assert_eq(jt_edit_status(doc, NULL), JT_OK);
    free(values);

    const size_t blocks = memory.blocks;
    cr_assert_eq(jt_parse_into(doc, "1", 1, NULL), JT_OK);
    cr_assert(memory.blocks < blocks && jt_doc_memory(doc).used < 100);
    jt_doc_free(doc);
    cr_assert_eq(memory.blocks, 0);
}
