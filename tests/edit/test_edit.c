/* Single edits, and what stays valid after them. */
#include <math.h>

#include "edit/helpers.h"
#include "jtape/stream.h"
#include "support/compare.h"
#include "support/text.h"

static const uint32_t layouts[] = {0, JT_KEEP_SPANS};

Test(edit, builds_from_nothing)
{
    for (size_t i = 0; i < 2; i++) {
        jt_options opt = JT_OPTIONS_INIT;
        opt.flags = layouts[i];
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        const jt_value root = jt_set_root(doc, jt_make_object());
        const jt_value list = jt_set(doc, root, "list", jt_make_array());
        jt_append(doc, list, jt_make_null());
        jt_append(doc, list, jt_make_bool(true));
        jt_append(doc, list, jt_make_double(-0.0));
        jt_append(doc, list, jt_make_stringn("a\0b", 3));
        jt_setn(doc, jt_append(doc, list, jt_make_object()), "\0", 1, jt_make_string(""));
        expect_json(jt_root(doc), "{\"list\":[null,true,-0.0,\"a\\u0000b\",{\"\\u0000\":\"\"}]}");
        jt_doc_free(doc);
    }
}

Test(edit, integers_keep_their_value_at_each_change_of_form)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    for (unsigned bit = 0; bit < 64; bit++) {
        for (uint64_t n = ((uint64_t)1 << bit) - 1; n <= ((uint64_t)1 << bit) + 1; n++) {
            uint64_t natural = 0;
            int64_t negative = 0;
            cr_assert_eq(jt_as_uint64(jt_set_root(doc, jt_make_uint64(n)), &natural), JT_OK);
            cr_assert_eq(jt_as_int64(jt_set_root(doc, jt_make_int64((int64_t)-n)), &negative),
                         JT_OK);
            cr_assert(natural == n && negative == (int64_t)-n);
        }
    }
    jt_doc_free(doc);
}

Test(edit, by_key_index_and_pointer)
{
    for (size_t i = 0; i < 2; i++) {
        jt_doc *const doc = parse_with("{\"a\":[1,2,3],\"b/~\":{\"c\":0},\"d\":4}", layouts[i]);
        const jt_value root = jt_root(doc);
        const jt_value a = jt_get(root, "a");
        EXPECT_MADE(jt_set_at(doc, a, 1, jt_make_int64(20)));
        EXPECT_MADE(jt_insert_at(doc, a, 0, jt_make_int64(0)));
        EXPECT_MADE(jt_insert_pointer(doc, root, "/a/2", jt_make_int64(15)));
        EXPECT_MADE(jt_insert_pointer(doc, root, "/a/5", jt_make_int64(5)));
        EXPECT_MADE(jt_set_pointer(doc, root, "/a/-", jt_make_int64(6)));
        EXPECT_MADE(jt_set_pointer(doc, root, "/a/0", jt_make_int64(-1)));
        EXPECT_MADE(jt_set_pointer(doc, root, "/b~1~0/~01", jt_make_null()));
        EXPECT_MADE(jt_set_at(doc, root, 2, jt_make_bool(false)));
        expect_json(root, "{\"a\":[-1,1,15,20,3,5,6],\"b/~\":{\"c\":0,\"~1\":null},\"d\":false}");

        cr_assert_eq(jt_remove_at(doc, a, 1), JT_OK);
        cr_assert_eq(jt_remove_pointer(doc, root, "/a/4"), JT_OK);
        cr_assert_eq(jt_remove_pointer(doc, root, "/b~1~0/c"), JT_OK);
        cr_assert_eq(jt_remove(doc, root, "d"), JT_OK);
        expect_json(root, "{\"a\":[-1,15,20,3,6],\"b/~\":{\"~1\":null}}");
        EXPECT_MADE(jt_set_pointer(doc, a, "", jt_make_int64(7)));
        cr_assert_eq(jt_remove_at(doc, root, 1), JT_OK);
        expect_json(root, "{\"a\":7}");
        jt_doc_free(doc);
    }
}

Test(edit, a_refused_edit_says_why_and_changes_nothing)
{
    const char *const json = "{\"a\":[1],\"n\":2}";
    jt_doc *const doc = parse(json);
    jt_doc *const other = parse("[]");
    const jt_value root = jt_root(doc);
    const jt_value a = jt_get(root, "a");
    const jt_item null = jt_make_null();

    EXPECT_REASON(jt_set(doc, a, "k", null), JT_ERR_TYPE);
    EXPECT_REASON(jt_append(doc, root, null), JT_ERR_TYPE);
    EXPECT_REASON(jt_set_at(doc, jt_get(root, "n"), 0, null), JT_ERR_TYPE);
    EXPECT_REASON(jt_set_at(doc, a, 1, null), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_insert_at(doc, a, 2, null), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_set(doc, jt_get(a, "x"), "k", null), JT_ERR_TYPE);
    EXPECT_REASON(jt_append(doc, (jt_value){0}, null), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_append(doc, a, jt_make_copy(jt_pointer(root, "x"))), JT_ERR_POINTER);

    EXPECT_REASON(jt_set_pointer(doc, root, "a", null), JT_ERR_POINTER);
    EXPECT_REASON(jt_set_pointer(doc, root, "/x/~2", null), JT_ERR_POINTER);
    EXPECT_REASON(jt_set_pointer(doc, root, "/x/y", null), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_set_pointer(doc, root, "/n/y", null), JT_ERR_TYPE);
    EXPECT_REASON(jt_set_pointer(doc, root, "/a/00", null), JT_ERR_TYPE);
    EXPECT_REASON(jt_set_pointer(doc, root, "/a/", null), JT_ERR_TYPE);
    EXPECT_REASON(jt_set_pointer(doc, root, "/a/1", null), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_set_pointer(doc, root, "/a/-/x", null), JT_ERR_NOT_FOUND);
    EXPECT_REASON(jt_insert_pointer(doc, root, "/a/18446744073709551616", null), JT_ERR_NOT_FOUND);

    EXPECT_REASON(jt_append(NULL, a, null), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set_root(NULL, null), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(other, a, null), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set(doc, root, NULL, null), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_set_pointer(doc, root, NULL, null), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(doc, a, jt_make_string(NULL)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(doc, a, jt_make_stringn("", SIZE_MAX)), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_setn(doc, root, "", SIZE_MAX, null), JT_ERR_ARGUMENT);
    EXPECT_REASON(jt_append(doc, a, (jt_item){0}), JT_ERR_ARGUMENT);

    EXPECT_REASON(jt_set(doc, root, "\xFF", null), JT_ERR_ENCODING);
    EXPECT_REASON(jt_set(doc, root, "n", jt_make_string("12345678\xED\xA0\x80")), JT_ERR_ENCODING);
    EXPECT_REASON(jt_set(doc, root, "k", jt_make_string("\xE2\x82")), JT_ERR_ENCODING);
    EXPECT_REASON(jt_set_root(doc, jt_make_double(NAN)), JT_ERR_RANGE);

    cr_assert_eq(jt_remove(doc, root, "x"), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_remove(doc, a, "x"), JT_ERR_TYPE);
    cr_assert_eq(jt_remove(doc, root, NULL), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_remove_at(doc, a, 1), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_remove_pointer(doc, root, "/a/-"), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_remove_pointer(doc, root, ""), JT_ERR_ARGUMENT);
    expect_json(root, json);
    jt_doc_free(other);
    jt_doc_free(doc);
}

Test(edit, nan_needs_the_flag_even_in_a_copy)
{
    jt_doc *const lenient = parse_with("[NaN,-Infinity]", JT_ALLOW_NAN_INF);
    const jt_value root = jt_root(lenient);
    cr_assert(equal(jt_at(root, 0), jt_append(lenient, root, jt_make_double(NAN))));
    cr_assert(equal(jt_at(root, 1), jt_append(lenient, root, jt_make_double(-INFINITY))));
    double number = 0;
    cr_assert(jt_as_double(jt_at(root, 3), &number) == JT_OK && number == -INFINITY);

    jt_doc *const strict = jt_doc_new(NULL, NULL);
    EXPECT_REASON(jt_set_root(strict, jt_make_copy(root)), JT_ERR_RANGE);
    EXPECT_REASON(jt_root(strict), JT_ERR_NOT_FOUND);
    jt_doc_free(strict);
    jt_doc_free(lenient);
}

Test(edit, values_survive_edits_of_their_parents)
{
    jt_doc *const doc = parse("[0,{\"x\":0,\"inner\":[\"kept\"]}]");
    const jt_value root = jt_root(doc);
    const jt_value object = jt_at(root, 1);
    const jt_value inner = jt_get(object, "inner");
    const jt_value made = jt_append(doc, inner, jt_make_array());
    for (int i = 0; i < 1000; i++)
        EXPECT_MADE(jt_insert_at(doc, root, 0, jt_make_int64(i)));
    for (int i = 0; i < 1001; i++)
        cr_assert_eq(jt_remove_at(doc, root, 0), JT_OK);
    cr_assert_eq(jt_remove(doc, object, "x"), JT_OK);
    jt_doc_trim(doc);

    EXPECT_MADE(jt_append(doc, inner, jt_make_int64(1)));
    EXPECT_MADE(jt_append(doc, made, jt_make_int64(2)));
    expect_json(jt_root(doc), "[{\"inner\":[\"kept\",[2],1]}]");
    EXPECT_MADE(jt_set(doc, object, "inner", jt_make_bool(true)));
    expect_json(inner, "true");
    jt_doc_free(doc);
}

Test(edit, a_repeated_key_is_left_once_or_not_at_all)
{
    jt_doc *const doc = parse("{\"a\":1,\"b\":2,\"a\":3,\"b\":4,\"c\":5,\"a\":6,\"c\":7}");
    const jt_value root = jt_root(doc);
    EXPECT_MADE(jt_set(doc, root, "a", jt_make_null()));
    expect_json(root, "{\"b\":2,\"b\":4,\"c\":5,\"a\":null,\"c\":7}");
    cr_assert_eq(jt_remove(doc, root, "b"), JT_OK);
    cr_assert_eq(jt_remove_at(doc, root, 2), JT_OK);
    expect_json(root, "{\"c\":5,\"a\":null}");
    jt_doc_free(doc);
}

Test(edit, repeated_keys_are_followed_once_an_object_is_hashed)
{
    text json = {0};
    text_add(&json, "{\"a\":1,\"a\":2,\"a\":3,\"a\":4");
    for (int i = 0; i < 100; i++)
        text_printf(&json, ",\"%d\":0", i);
    text_add(&json, "}");
    jt_doc *const doc = parse(json.bytes);
    const jt_value root = jt_root(doc);
    for (int i = 0; i < 100; i++)
        EXPECT_MADE(jt_set(doc, root, "0", jt_make_null()));
    cr_assert_eq(jt_remove_at(doc, root, 0), JT_OK);
    cr_assert_eq(jt_remove_at(doc, root, 2), JT_OK);
    expect_json(jt_get(root, "a"), "3");
    cr_assert_eq(jt_remove(doc, root, "a"), JT_OK);
    EXPECT_REASON(jt_get(root, "a"), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_remove(doc, root, "a"), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
    text_free(&json);
}

Test(edit, copies_into_and_over_itself)
{
    jt_doc *const doc = parse("{\"a\":[1]}");
    const jt_value root = jt_root(doc);
    EXPECT_MADE(jt_append(doc, jt_get(root, "a"), jt_make_copy(root)));
    expect_json(root, "{\"a\":[1,{\"a\":[1]}]}");
    EXPECT_MADE(jt_set_root(doc, jt_make_copy(jt_pointer(root, "/a/1"))));
    expect_json(root, "{\"a\":[1]}");

    /* The key and the new string both lie in what the edit frees. */
    jt_str old;
    jt_as_string(jt_set(doc, root, "a", jt_make_string("abc")), &old);
    EXPECT_MADE(jt_setn(doc, root, old.ptr, 1, jt_make_stringn(old.ptr + 1, 2)));
    expect_json(root, "{\"a\":\"bc\"}");
    jt_doc_free(doc);
}

Test(edit, a_copy_outlives_the_other_document_and_its_text)
{
    text json = {0};
    text_add(&json, "{\"k\":[\"plain\",\"e\\n\",-9223372036854775808,18446744073709551616,1e999],");
    text_add(&json, "\"k\":\"");
    text_repeat(&json, "long", 2000);
    text_add(&json, "\"}");
    jt_doc *const expected = parse_with(json.bytes, JT_COPY_INPUT);
    jt_doc *const source = parse_with(json.bytes, JT_KEEP_SPANS);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value copy = jt_set_root(doc, jt_make_copy(jt_root(source)));
    jt_doc_free(source);
    memset(json.bytes, '?', json.len);
    text_free(&json);

    cr_assert_null(compare_values(copy, jt_root(expected), 0));
    jt_str plain;
    cr_assert_eq(jt_as_string(jt_at(jt_at(copy, 0), 0), &plain), JT_OK);
    cr_assert_str_eq(plain.ptr, "plain");
    jt_doc_free(doc);
    jt_doc_free(expected);
}

Test(edit, only_values_from_the_text_have_spans)
{
    jt_doc *const doc = parse_with("{\"a\":1.10,\"b\":2.50}", JT_KEEP_SPANS);
    const jt_value root = jt_root(doc);
    jt_range span;
    cr_assert_eq(jt_span(jt_set(doc, root, "b", jt_make_double(3.5)), &span), JT_ERR_NO_SPANS);
    EXPECT_MADE(jt_set(doc, root, "c", jt_make_copy(jt_get(root, "a"))));
    cr_assert_eq(jt_key_span(root, 2, &span), JT_ERR_NO_SPANS);
    cr_assert(jt_key_span(root, 1, &span) == JT_OK && span.offset == 10);
    expect_json(root, "{\"a\":1.10,\"b\":3.5,\"c\":1.10}");
    jt_doc_free(doc);
}

Test(edit, a_double_from_another_text_keeps_its_digits_and_its_value)
{
    const char *const json = "[19.90,-20.00,1E3,-0,1e-999,1e300]";
    for (size_t i = 0; i < 2; i++) {
        jt_doc *const source = parse_with(json, JT_KEEP_SPANS | JT_COPY_INPUT);
        jt_doc *const between = parse_with("0", layouts[i]);
        jt_doc *const doc = parse_with("0", layouts[i]);
        jt_set_root(between, jt_make_copy(jt_root(source)));
        jt_doc_free(source);
        const jt_value root = jt_set_root(doc, jt_make_copy(jt_root(between)));
        jt_doc_free(between);
        expect_json(root, json);
        char *const by_value = jt_to_json(root, NULL, NULL, NULL);
        cr_assert_str_eq(by_value, "[19.9,-20.0,1000.0,-0.0,0.0,1e300]");
        free(by_value);

        int64_t integer = 0;
        uint64_t natural = 0;
        double number = 0;
        jt_range span;
        cr_assert(jt_as_double(jt_at(root, 0), &number) == JT_OK && number == 19.9);
        cr_assert_eq(jt_as_int64(jt_at(root, 0), &integer), JT_ERR_RANGE);
        cr_assert(jt_as_int64(jt_at(root, 1), &integer) == JT_OK && integer == -20);
        cr_assert(jt_as_uint64(jt_at(root, 2), &natural) == JT_OK && natural == 1000);
        cr_assert_eq(jt_span(jt_at(root, 0), &span), JT_ERR_NO_SPANS);
        jt_doc *const plain = parse("[19.9,-20,1000,0,0.0,10e299]");
        cr_assert(equal(root, jt_root(plain)) && !equal(jt_at(root, 0), jt_at(root, 1)));
        jt_doc_free(plain);
        jt_doc_free(doc);
    }
}

Test(edit, a_document_is_parsed_into_and_built_by_turns)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    size_t reserved = 0;
    for (int round = 0; round < 20; round++) {
        cr_assert_eq(jt_parse_into(doc, "[1]", 3, NULL), JT_OK);
        for (int i = 0; i < 1000; i++)
            EXPECT_MADE(jt_append(doc, jt_root(doc), jt_make_string("text")));
        cr_assert_eq(jt_size(jt_root(doc)), 1001);
        cr_assert_eq(jt_parse_into(doc, "[[1,", 4, NULL), JT_ERR_TRUNCATED);
        EXPECT_MADE(jt_append(doc, jt_set_root(doc, jt_make_array()), jt_make_int64(2)));
        expect_json(jt_root(doc), "[2]");
        reserved = round == 1 ? jt_doc_memory(doc).reserved : reserved;
    }
    cr_assert_eq(jt_doc_memory(doc).reserved, reserved);
    jt_doc_free(doc);
}

Test(edit, the_first_failure_is_kept_until_the_next_parse)
{
    size_t edit = 0;
    cr_assert(jt_edit_status(NULL, &edit) == JT_ERR_ARGUMENT && edit == SIZE_MAX);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value root = jt_set_root(doc, jt_make_object());
    jt_set(doc, root, "a", jt_make_null());
    cr_assert(jt_edit_status(doc, &edit) == JT_OK && edit == SIZE_MAX);
    jt_set(doc, root, "b", jt_make_string("\xFF"));
    jt_set(doc, root, "c", jt_make_null());
    jt_remove(doc, root, "d");
    cr_assert(jt_edit_status(doc, &edit) == JT_ERR_ENCODING && edit == 2);

    cr_assert_eq(jt_parse_into(doc, "[]", 2, NULL), JT_OK);
    cr_assert_eq(jt_edit_status(doc, NULL), JT_OK);
    jt_append(doc, jt_at(jt_root(doc), 0), jt_make_null());
    cr_assert(jt_edit_status(doc, &edit) == JT_ERR_NOT_FOUND && edit == 0);
    cr_assert_eq(jt_parse_into(doc, "[0]", 3, NULL), JT_OK);
    jt_patch(doc, jt_root(doc), jt_root(doc), NULL, NULL);
    cr_assert_eq(jt_edit_status(doc, NULL), JT_ERR_PATCH);
    jt_doc_free(doc);
}

Test(edit, each_record_has_its_own_first_failure)
{
    text json = {0};
    text_repeat(&json, "{}\n[]\n", 5000);
    jt_stream *const stream = jt_stream_new_memory(json.bytes, json.len, NULL, NULL);
    size_t count = 0;
    for (jt_record r; jt_stream_next(stream, &r, NULL) == JT_OK; count++) {
        jt_append(r.doc, r.root, jt_make_null());
        cr_assert_eq(jt_edit_status(r.doc, NULL), count % 2 ? JT_OK : JT_ERR_TYPE);
    }
    cr_assert_eq(count, 10000);
    jt_stream_free(stream);
    text_free(&json);
}

Test(edit, bad_unicode_is_replaced_as_a_parse_would)
{
    static const char *const bad[] = {"\xFF",         "caf\xE9",       "\xE2\x82",
                                      "\xED\xA0\x80", "\xF0\x9F\x98z", "\xC3\xA9\x80\xC0\xAF"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        char json[64], pointer[32];
        snprintf(json, sizeof json, "{\"%s\":\"%s\"}", bad[i], bad[i]);
        snprintf(pointer, sizeof pointer, "/%s", bad[i]);
        jt_doc *const parsed = parse_with(json, JT_REPLACE_BAD_UNICODE);
        jt_doc *const doc = parse_with("{}", JT_REPLACE_BAD_UNICODE);
        const jt_value root = jt_root(doc);
        jt_set(doc, root, bad[i], jt_make_null());
        jt_set(doc, root, bad[i], jt_make_bool(true));
        jt_set_pointer(doc, root, pointer, jt_make_string(bad[i]));
        cr_assert_null(compare_values(root, jt_root(parsed), 0));
        cr_assert_eq(jt_remove(doc, root, bad[i]), JT_OK);
        cr_assert_eq(jt_remove_pointer(parsed, jt_root(parsed), pointer), JT_OK);
        cr_assert_eq(jt_size(root) + jt_size(jt_root(parsed)), 0);
        jt_doc_free(doc);
        jt_doc_free(parsed);
    }
}
