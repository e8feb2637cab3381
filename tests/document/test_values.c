/* Accessors and getters. test_inline.c runs the same tests under JT_INLINE. */
#include <math.h>
#include <stdio.h>

#include "jtape/edit.h"
#include "support/expect.h"

#ifdef JT_INLINE
#define SUITE inline_values
#else
#define SUITE values
#endif
#define VALUE_TEST_IN(suite, name) Test(suite, name)
#define VALUE_TEST(name) VALUE_TEST_IN(SUITE, name)

/* Every getter but the one for `kept` fails for this reason, and leaves its default alone. */
static void expect_getters_fail(jt_value v, jt_status reason, jt_type kept)
{
    bool boolean = true;
    int64_t i = -7;
    uint64_t u = 7;
    double d = 0.5;
    jt_str s = {"default", 7};
    cr_assert(kept == JT_BOOL || (jt_as_bool(v, &boolean) == reason && boolean));
    cr_assert(kept == JT_STRING || (jt_as_string(v, &s) == reason && s.len == 7));
    const char *c = s.ptr;
    cr_assert(kept == JT_BOOL || (jt_bool_or(v, true) && !jt_bool_or(v, false)));
    cr_assert(kept == JT_STRING ||
              (jt_as_cstring(v, &c) == reason && c == s.ptr && jt_cstring_or(v, c) == c));
    if (kept == JT_INTEGER || kept == JT_DOUBLE)
        return;
    cr_assert(jt_as_int64(v, &i) == reason && i == -7);
    cr_assert(jt_as_uint64(v, &u) == reason && u == 7);
    cr_assert(jt_as_double(v, &d) == reason && d == 0.5);
    cr_assert(jt_int64_or(v, -7) == -7 && jt_uint64_or(v, 7) == 7 && jt_double_or(v, 0.5) == 0.5);
    cr_assert(jt_as_number_text(v, &s) == reason && s.len == 7);
}

static void expect_no_children(jt_value v)
{
    jt_iter it = jt_iterate(v);
    cr_assert(!jt_next(&it));
}

static void expect_missing(jt_value v, jt_status reason)
{
    expect_no_children(v);
    cr_assert_eq(jt_type_of(v), JT_MISSING);
    cr_assert_eq(jt_status_of(v), reason);
    cr_assert_eq(jt_size(v), 0);
    cr_assert_null(jt_key_at(v, 0).ptr);
    cr_assert_eq(jt_status_of(jt_at(v, 0)), reason);
    cr_assert_eq(jt_status_of(jt_get(v, "a")), reason);
    cr_assert_eq(jt_status_of(jt_pointer(v, "")), reason);
    cr_assert_eq(jt_status_of(jt_pointer(v, "/a/0")), reason);
    expect_getters_fail(v, reason, JT_MISSING);
    jt_range span = {1, 2};
    cr_assert(jt_span(v, &span) == reason && jt_key_span(v, 0, &span) == reason && span.len == 2);
    jt_error err;
    cr_assert_null(jt_index_new(v, &err));
    cr_assert_eq(err.status, reason);
}

VALUE_TEST(each_type_answers_only_its_own_getters)
{
    static const jt_type types[] = {JT_NULL,    JT_BOOL,   JT_BOOL,   JT_INTEGER,
                                    JT_INTEGER, JT_DOUBLE, JT_DOUBLE, JT_STRING,
                                    JT_STRING,  JT_ARRAY,  JT_OBJECT};
    for (uint32_t flags = 0; flags <= JT_KEEP_SPANS; flags += JT_KEEP_SPANS) {
        jt_doc *const doc = parse_valid(
            "[null,true,false,1,99999999999999999999,1.5,1e999,\"1\",\"\\n\",[],{}]", flags);
        cr_assert_eq(jt_size(jt_root(doc)), COUNT_OF(types));
        for (size_t i = 0; i < COUNT_OF(types); i++) {
            const jt_value v = jt_at(jt_root(doc), i);
            cr_assert_eq(jt_type_of(v), types[i]);
            cr_assert_eq(jt_status_of(v), JT_OK);
            cr_assert_eq(jt_size(v), 0);
            cr_assert_null(jt_key_at(v, 0).ptr);
            expect_no_children(v);
            expect_getters_fail(v, JT_ERR_TYPE, types[i]);
            expect_missing(jt_at(v, 0), types[i] >= JT_ARRAY ? JT_ERR_NOT_FOUND : JT_ERR_TYPE);
            expect_missing(jt_get(v, ""), types[i] == JT_OBJECT ? JT_ERR_NOT_FOUND : JT_ERR_TYPE);
        }
        jt_doc_free(doc);
    }
}

VALUE_TEST(members_are_read_in_order)
{
    for (uint32_t flags = 0; flags <= JT_KEEP_SPANS; flags += JT_KEEP_SPANS) {
        jt_doc *const doc = parse_valid("{\"b\":false,\"a\":\"x\",\"b\":-3}", flags);
        const jt_value root = jt_root(doc);
        bool boolean = true;
        cr_assert_eq(jt_size(root), 3);
        cr_assert(jt_str_equals(jt_key_at(root, 0), "b") && jt_str_equals(jt_key_at(root, 1), "a"));
        cr_assert(jt_as_bool(jt_at(root, 0), &boolean) == JT_OK && !boolean);
        cr_assert(string_is(jt_at(root, 1), "x") && integer_is(jt_at(root, 2), -3));
        cr_assert_null(jt_key_at(root, 3).ptr);
        expect_missing(jt_at(root, 3), JT_ERR_NOT_FOUND);
        expect_missing(jt_at(root, SIZE_MAX), JT_ERR_NOT_FOUND);
        jt_doc_free(doc);
    }
}

VALUE_TEST(a_missing_value_passes_its_reason_on)
{
    jt_doc *const doc = parse_valid("{\"server\":\"db1\"}", 0);
    const jt_value root = jt_root(doc);
    expect_missing(jt_get(jt_get(root, "client"), "port"), JT_ERR_NOT_FOUND);
    expect_missing(jt_get(jt_get(root, "server"), "port"), JT_ERR_TYPE);
    expect_missing(jt_pointer(root, "server"), JT_ERR_POINTER);
    expect_missing((jt_value){0}, JT_ERR_NOT_FOUND);
    expect_missing(jt_root(NULL), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_parse_into(doc, "[1,", 3, NULL), JT_ERR_TRUNCATED);
    expect_missing(jt_root(doc), JT_ERR_NOT_FOUND);
    jt_doc_free(doc);
}

VALUE_TEST(a_number_is_exact_or_out_of_range)
{
    enum { NO = 77 }; /* the default, left alone by a getter that fails */
    static const struct {
        const char *json;
        jt_type type;
        int64_t as_signed;
        uint64_t as_unsigned;
        double nearest;
    } numbers[] = {
        {"0", JT_INTEGER, 0, 0, 0},
        {"-1", JT_INTEGER, -1, NO, -1},
        {"9007199254740993", JT_INTEGER, 9007199254740993, 9007199254740993, 0x1p53},
        {"9223372036854775807", JT_INTEGER, INT64_MAX, INT64_MAX, 0x1p63},
        {"9223372036854775808", JT_INTEGER, NO, (uint64_t)1 << 63, 0x1p63},
        {"-9223372036854775808", JT_INTEGER, INT64_MIN, NO, -0x1p63},
        {"-9223372036854775809", JT_INTEGER, NO, NO, -0x1p63},
        {"18446744073709551615", JT_INTEGER, NO, UINT64_MAX, 0x1p64},
        {"18446744073709551616", JT_INTEGER, NO, NO, 0x1p64},
        {"-0", JT_DOUBLE, 0, 0, -0.0},
        {"1.0", JT_DOUBLE, 1, 1, 1},
        {"-1e3", JT_DOUBLE, -1000, NO, -1000},
        {"1.5", JT_DOUBLE, NO, NO, 1.5},
        {"5e-324", JT_DOUBLE, NO, NO, 0x1p-1074},
        {"9007199254740991.0", JT_DOUBLE, 9007199254740991, 9007199254740991, 0x1p53 - 1},
        {"9007199254740992.0", JT_DOUBLE, NO, NO, 0x1p53},
        {"-9007199254740992.0", JT_DOUBLE, NO, NO, -0x1p53},
        {"1e300", JT_DOUBLE, NO, NO, 1e300},
        {"-1e999", JT_DOUBLE, NO, NO, NO},
    };
    for (size_t n = 0; n < COUNT_OF(numbers); n++) {
        jt_doc *const doc = parse_valid(numbers[n].json, 0);
        const jt_value v = jt_root(doc);
        int64_t i = NO;
        uint64_t u = NO;
        double d = NO;
        cr_assert_eq(jt_as_int64(v, &i), numbers[n].as_signed == NO ? JT_ERR_RANGE : JT_OK, "%s",
                     numbers[n].json);
        cr_assert_eq(jt_as_uint64(v, &u), numbers[n].as_unsigned == NO ? JT_ERR_RANGE : JT_OK, "%s",
                     numbers[n].json);
        cr_assert_eq(jt_as_double(v, &d), numbers[n].nearest == NO ? JT_ERR_RANGE : JT_OK, "%s",
                     numbers[n].json);
        cr_assert(jt_type_of(v) == numbers[n].type && i == numbers[n].as_signed &&
                      u == numbers[n].as_unsigned && d == numbers[n].nearest &&
                      !signbit(d) == !signbit(numbers[n].nearest),
                  "%s", numbers[n].json);
        cr_assert(jt_int64_or(v, NO) == i && jt_uint64_or(v, NO) == u && jt_double_or(v, NO) == d);
        jt_doc_free(doc);
    }
}

VALUE_TEST(a_refused_integer_is_not_said_to_be_out_of_range)
{
    jt_doc *const doc = parse_valid("[1.5,1.7e18]", 0);
    int64_t integer;
    for (size_t i = 0; i < 2; i++)
        cr_assert_str_eq(jt_status_name(jt_as_int64(jt_at(jt_root(doc), i), &integer)),
                         "does not fit, or is not an exact integer");
    jt_doc_free(doc);
}

VALUE_TEST(a_c_string_is_terminated_and_whole)
{
    text json = {0};
    text_add(&json, "[\"plain\",\"\",\"a\\n\",\"a\\u0000b\",false,\"");
    text_repeat(&json, "x", 5000);
    text_add(&json, "\"]");
    for (uint32_t flags = 0; flags <= (JT_KEEP_SPANS | JT_COPY_INPUT); flags++) {
        jt_doc *const doc = parse_valid(json.bytes, flags);
        const jt_value root = jt_root(doc);
        const char *c = NULL;
        cr_assert(jt_as_cstring(jt_at(root, 0), &c) == JT_OK && strcmp(c, "plain") == 0);
        cr_assert_str_eq(jt_cstring_or(jt_at(root, 1), "none"), "");
        cr_assert_str_eq(jt_cstring_or(jt_at(root, 2), "none"), "a\n");
        cr_assert_eq(jt_as_cstring(jt_at(root, 3), &c), JT_ERR_RANGE);
        cr_assert(!jt_bool_or(jt_at(root, 4), true));
        cr_assert_eq(strlen(jt_cstring_or(jt_at(root, 5), "")), 5000);
        cr_assert_str_eq(jt_cstring_or(jt_append(doc, root, jt_make_string("new")), ""), "new");
        jt_doc_free(doc);
    }
    text_free(&json);
}

VALUE_TEST(digits_need_spans_unless_the_number_fits_nothing)
{
    text json = {0};
    text_add(&json, "[1.50,1E999,1");
    text_repeat(&json, "0", 400);
    text_add(&json, "]");
    for (uint32_t flags = 0; flags <= (JT_KEEP_SPANS | JT_COPY_INPUT); flags++) {
        jt_doc *const doc = parse_valid(json.bytes, flags);
        const jt_value root = jt_root(doc);
        jt_str digits = {0};
        double value;
        cr_assert_eq(jt_as_number_text(jt_at(root, 0), &digits),
                     flags & JT_KEEP_SPANS ? JT_OK : JT_ERR_NO_SPANS);
        cr_assert(flags & JT_KEEP_SPANS ? jt_str_equals(digits, "1.50") : !digits.ptr);
        cr_assert(jt_as_number_text(jt_at(root, 1), &digits) == JT_OK &&
                  jt_str_equals(digits, "1E999"));
        cr_assert(jt_as_number_text(jt_at(root, 2), &digits) == JT_OK && digits.len == 401);
        cr_assert_eq(jt_type_of(jt_at(root, 2)), JT_INTEGER);
        cr_assert_eq(jt_as_double(jt_at(root, 2), &value), JT_ERR_RANGE);
        jt_doc_free(doc);
    }
    text_free(&json);
}

/* Child i is the integer i, and in an object its key is that number's digits. */
static void expect_counting(jt_value container, size_t count)
{
    const bool object = jt_type_of(container) == JT_OBJECT;
    size_t seen = 0, right = 0;
    jt_iter it = jt_iterate(container);
    for (; jt_next(&it); seen++) {
        char key[24];
        sprintf(key, "%zu", seen);
        right += integer_is(it.value, (int64_t)seen) &&
                 integer_is(jt_at(container, seen), (int64_t)seen) &&
                 (object ? jt_str_equals(it.key, key) : !it.key.ptr && it.key.len == 0);
    }
    cr_assert(seen == count && right == count, "%zu seen and %zu right, of %zu", seen, right,
              count);
    cr_assert(!jt_next(&it), "an iterator at its end stays there");
}

static void expect_iteration(bool object, size_t count, uint32_t flags)
{
    text json = {0};
    text_add(&json, object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        text_add(&json, i > 0 ? "," : "");
        if (object)
            text_printf(&json, "\"%zu\":", i);
        text_printf(&json, "%zu", i);
    }
    text_add(&json, object ? "}" : "]");
    jt_doc *const doc = parse_valid(json.bytes, flags);
    const jt_value root = jt_root(doc);
    expect_counting(root, count);

    char key[24];
    sprintf(key, "%zu", count);
    const jt_item item = jt_make_uint64(count);
    cr_assert_eq(jt_status_of(object ? jt_set(doc, root, key, item) : jt_append(doc, root, item)),
                 JT_OK);
    expect_counting(root, count + 1);
    cr_assert_eq(jt_remove_at(doc, root, count), JT_OK);
    expect_counting(root, count);
    jt_doc_free(doc);
    text_free(&json);
}

VALUE_TEST(an_iterator_visits_containers_of_every_size_before_and_after_edits)
{
    for (size_t count = 0; count < UNLESS_SANITIZED(50000, 5000);
         count += count < 32 ? 1 : 2 * count)
        for (int object = 0; object < 2; object++) {
            expect_iteration(object, count, 0);
            expect_iteration(object, count, JT_KEEP_SPANS);
        }
}
