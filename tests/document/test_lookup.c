/* Keys, JSON Pointers, the index and spans. */
#include <stdio.h>

#include "support/allocator.h"
#include "support/expect.h"
#include "support/guard.h"

static const char keys[] = "{\"Mode\":1,\"mode\":2,\"\\u0070ort\":3,\"a\\u0000b\":4,\"a\":5,\"\":6,"
                           "\"twice\":0,\"\xC3\xA9\":7,\"value\":\"other\",\"twic\\u0065\":8}";

static const struct {
    jt_str key;
    int64_t value; /* 0 if absent */
} lookups[] = {{BYTES("Mode"), 1},       {BYTES("mode"), 2},   {BYTES("port"), 3},
               {BYTES("a\0b"), 4},       {BYTES("a"), 5},      {BYTES(""), 6},
               {BYTES("\xC3\xA9"), 7},   {BYTES("twice"), 8},  {BYTES("MODE"), 0},
               {BYTES("mod"), 0},        {BYTES("mode\""), 0}, {BYTES("a\0"), 0},
               {BYTES("\\u0070ort"), 0}, {BYTES("other"), 0}};

static bool is_as_listed(jt_value v, int64_t value)
{
    return value ? integer_is(v, value) : jt_status_of(v) == JT_ERR_NOT_FOUND;
}

Test(keys, match_exactly_after_unescaping_and_the_last_one_wins)
{
    guard g = guard_new(16);
    for (uint32_t flags = 0; flags <= (JT_KEEP_SPANS | JT_COPY_INPUT); flags++) {
        jt_doc *const doc = parse_valid(keys, flags);
        const jt_value root = jt_root(doc);
        jt_index *const index = jt_index_new(root, NULL);
        for (size_t i = 0; i < COUNT_OF(lookups); i++) {
            const jt_str key = lookups[i].key;
            const char *const placed = guard_place(&g, key.ptr, key.len, GUARD_AFTER);
            cr_assert(is_as_listed(jt_getn(root, placed, key.len), lookups[i].value), "%s",
                      key.ptr);
            cr_assert(is_as_listed(jt_index_getn(index, placed, key.len), lookups[i].value), "%s",
                      key.ptr);
        }
        cr_assert(integer_is(jt_get(root, "port"), 3) &&
                  integer_is(jt_index_get(index, "port"), 3));
        cr_assert(integer_is(jt_pointer(root, "/port"), 3) &&
                  integer_is(jt_pointer(root, "/twice"), 8));
        cr_assert(integer_is(jt_pointer(root, "/mode"), 2) &&
                  jt_status_of(jt_pointer(root, "/MODE")));
        cr_assert(integer_is(jt_pointern(root, "/a\0b/", 4), 4));
        cr_assert_eq(jt_type_of(jt_get(root, NULL)), JT_MISSING);
        cr_assert_eq(jt_type_of(jt_pointer(root, NULL)), JT_MISSING);
        cr_assert_eq(jt_type_of(jt_index_get(index, NULL)), JT_MISSING);
        jt_index_free(index);
        jt_doc_free(doc);
    }
    guard_free(&g);
}

Test(keys, of_every_length_differ_in_any_one_byte)
{
    guard g = guard_new(5000);
    for (size_t len = 1; len < 4200; len += len == 70 ? 4020 : len == 4100 ? 100 : 1) {
        text json = {0}, key = {0};
        text_repeat(&key, "k", len);
        text_printf(&json, "{\"%s\":1}", key.bytes);
        jt_doc *const doc =
            jt_parse(guard_place(&g, json.bytes, json.len, GUARD_AFTER), json.len, NULL, NULL);
        cr_assert(integer_is(jt_get(jt_root(doc), key.bytes), 1));
        size_t found = 0;
        for (size_t at = 0; at < len; at++) {
            key.bytes[at] = 'j';
            found += jt_status_of(jt_get(jt_root(doc), key.bytes)) == JT_OK;
            key.bytes[at] = 'k';
        }
        cr_assert_eq(found, 0);
        jt_doc_free(doc);
        text_free(&json);
        text_free(&key);
    }
    guard_free(&g);
}

Test(pointer, finds_a_value_or_says_why_not)
{
    static const struct {
        const char *pointer;
        jt_status status;
        int64_t value;
    } pointers[] = {{"/list/0", JT_OK, 10},
                    {"/list/1/x", JT_OK, 11},
                    {"/", JT_OK, 1},
                    {"/a~1b", JT_OK, 2},
                    {"/m~0n", JT_OK, 3},
                    {"/~01", JT_OK, 4},
                    {"/0", JT_OK, 5},
                    {"/ %20", JT_OK, 6},
                    {"/e//", JT_OK, 7},
                    {"/list/2", JT_ERR_NOT_FOUND, 0},
                    {"/list/-", JT_ERR_NOT_FOUND, 0},
                    {"/list/18446744073709551616", JT_ERR_NOT_FOUND, 0},
                    {"/a/b", JT_ERR_NOT_FOUND, 0},
                    {"/m~1n", JT_ERR_NOT_FOUND, 0},
                    {"/list/0/0", JT_ERR_TYPE, 0},
                    {"/list/x", JT_ERR_TYPE, 0},
                    {"/list/01", JT_ERR_TYPE, 0},
                    {"/list/", JT_ERR_TYPE, 0},
                    {"/list/+1", JT_ERR_TYPE, 0},
                    {"list", JT_ERR_POINTER, 0},
                    {"#/list", JT_ERR_POINTER, 0},
                    {"/m~n", JT_ERR_POINTER, 0},
                    {"/m~", JT_ERR_POINTER, 0},
                    {"/absent/~2", JT_ERR_POINTER, 0}};
    jt_doc *const doc =
        parse_valid("{\"list\":[10,{\"x\":11}],\"\":1,\"a/b\":2,\"m~n\":3,\"~1\":4,\"/\":0,"
                    "\"0\":5,\" %20\":6,\"e\":{\"\":{\"\":7}}}",
                    0);
    guard g = guard_new(64);
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        const char *const pointer = pointers[i].pointer;
        const char *const placed = guard_place(&g, pointer, strlen(pointer), GUARD_AFTER);
        const jt_value v = jt_pointern(jt_root(doc), placed, strlen(pointer));
        cr_expect_eq(jt_status_of(v), pointers[i].status, "%s: %s", pointer,
                     jt_status_name(jt_status_of(v)));
        cr_expect(pointers[i].status || integer_is(v, pointers[i].value), "%s", pointer);
    }
    cr_assert_eq(jt_size(jt_pointer(jt_get(jt_root(doc), "list"), "")), 2);
    guard_free(&g);
    jt_doc_free(doc);
}

static text numbered_object(size_t count)
{
    text json = {0};
    text_add(&json, "{");
    for (size_t i = 0; i < count; i++)
        text_printf(&json, "%s\"%zu\":%zu", i > 0 ? "," : "", i, i);
    text_add(&json, "}");
    return json;
}

Test(index, finds_every_key_of_objects_of_many_sizes)
{
    for (size_t count = 0; count < UNLESS_SANITIZED(200000, 20000); count += 1 + count / 2) {
        text json = numbered_object(count);
        jt_doc *const doc = parse_valid(json.bytes, count % 2 ? JT_KEEP_SPANS : 0);
        jt_error err;
        jt_index *const index = jt_index_new(jt_root(doc), &err);
        cr_assert(index && err.status == JT_OK);
        size_t right = 0;
        for (size_t i = 0; i < 2 * count + 1; i++) {
            char key[24];
            sprintf(key, "%zu", i);
            const jt_value v = jt_index_get(index, key);
            right += i < count ? integer_is(v, (int64_t)i) : jt_status_of(v) == JT_ERR_NOT_FOUND;
        }
        cr_assert_eq(right, 2 * count + 1);
        jt_doc_free(doc);
        jt_index_free(index); /* after its document, as the header allows */
        text_free(&json);
    }
}

Test(index, is_only_for_objects)
{
    jt_doc *const doc = parse_valid("[\"a\",1]", 0);
    jt_error err;
    cr_assert_null(jt_index_new(jt_root(doc), &err));
    cr_assert_eq(err.status, JT_ERR_TYPE);
    cr_assert_eq(jt_type_of(jt_index_get(NULL, "a")), JT_MISSING);
    jt_doc_free(doc);
}

Test(index, takes_the_documents_allocator_and_limit)
{
    text json = numbered_object(5000);
    counter c;
    counter_init(&c);
    jt_options opt = counter_options(&c);
    jt_doc *doc = jt_parse(json.bytes, json.len, &opt, NULL);
    const size_t held = c.bytes;
    jt_index *const index = jt_index_new(jt_root(doc), NULL);
    cr_assert_gt(c.bytes, held);
    jt_index_free(index);

    jt_error err;
    c.fail_at = c.calls + 1;
    cr_assert_null(jt_index_new(jt_root(doc), &err));
    cr_assert(err.status == JT_ERR_NO_MEMORY && c.bytes == held);
    jt_doc_free(doc);

    /* Lower the limit until there is room for the document, but not for its index. */
    opt.max_memory = c.peak;
    do {
        opt.max_memory -= opt.max_memory / 16;
        c.peak = 0;
        doc = jt_parse(json.bytes, json.len, &opt, NULL);
        jt_index_free(jt_index_new(jt_root(doc), &err));
        jt_doc_free(doc);
        cr_assert_leq(c.peak, opt.max_memory);
    } while (err.status == JT_OK);
    cr_assert_eq(err.status, JT_ERR_MEMORY_LIMIT);
    cr_assert_eq(c.blocks, 0);
    text_free(&json);
}

static bool text_is(const jt_doc *doc, jt_range span, const char *expected)
{
    return jt_str_equals((jt_str){jt_doc_text(doc).ptr + span.offset, span.len}, expected);
}

Test(spans, lead_to_the_text_as_it_was)
{
    for (uint32_t copy = 0; copy <= JT_COPY_INPUT; copy++) {
        jt_doc *const doc =
            parse_valid("\xEF\xBB\xBF {\"\\u0061\" : [ \"b\" , 1.0 ] } ", JT_KEEP_SPANS | copy);
        const jt_value root = jt_root(doc);
        jt_range span;
        cr_assert(jt_span(root, &span) == JT_OK && span.offset == 4 && span.len == 27);
        cr_assert(jt_key_span(root, 0, &span) == JT_OK && text_is(doc, span, "\"\\u0061\""));
        cr_assert(jt_span(jt_at(root, 0), &span) == JT_OK && text_is(doc, span, "[ \"b\" , 1.0 ]"));
        cr_assert_eq(jt_key_span(root, 1, &span), JT_ERR_NOT_FOUND);
        cr_assert_eq(jt_key_span(jt_at(root, 0), 0, &span), JT_ERR_TYPE);
        jt_doc_free(doc);
    }
}

Test(spans, need_their_flag)
{
    jt_doc *const doc = parse_valid("{\"a\":1}", 0);
    jt_range span = {7, 7};
    cr_assert_eq(jt_span(jt_root(doc), &span), JT_ERR_NO_SPANS);
    cr_assert_eq(jt_key_span(jt_root(doc), 0, &span), JT_ERR_NO_SPANS);
    cr_assert_eq(span.offset, 7);
    jt_doc_free(doc);
}
