/*
 * Very many edits, and very deep values. Nothing is timed: the linear cases take a second or so,
 * and would pass the timeout many times over if they were quadratic.
 */
#include <pthread.h>

#include "edit/helpers.h"
#include "jtape/stream.h"
#include "support/allocator.h"
#include "support/must.h"
#include "support/text.h"

enum { MILLION = 1000000 };

TestSuite(scale, .timeout = 120);

static int64_t integer_of(jt_value v)
{
    int64_t value = -1;
    jt_as_int64(v, &value);
    return value;
}

static const char *key_for(int64_t i)
{
    static char key[24];
    snprintf(key, sizeof key, "%lld", (long long)i);
    return key;
}

Test(scale, a_million_appends_grow_the_array_a_few_times)
{
    counter memory;
    counter_init(&memory);
    const jt_options opt = counter_options(&memory);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    for (int64_t i = 0; i < MILLION; i++)
        jt_append(doc, array, jt_make_int64(i));
    for (int64_t i = 0; i < MILLION; i++)
        MUST(integer_of(jt_at(array, (size_t)i)) == i);
    cr_assert_lt(memory.calls, 64);
    cr_assert_lt(memory.peak, 40 * MILLION);
    jt_doc_free(doc);
}

Test(scale, both_ends_of_an_array_are_cheap)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value array = jt_set_root(doc, jt_make_array());
    for (int64_t i = 0; i < MILLION; i++)
        jt_insert_at(doc, array, i % 2 ? 0 : jt_size(array), jt_make_int64(i));
    for (int64_t i = MILLION; i-- > 0;) {
        const size_t end = i % 2 ? 0 : jt_size(array) - 1;
        MUST(integer_of(jt_at(array, end)) == i && !jt_remove_at(doc, array, end));
    }
    cr_assert_eq(jt_size(array), 0);
    jt_doc_free(doc);
}

Test(scale, a_million_distinct_keys)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value object = jt_set_root(doc, jt_make_object());
    for (int64_t i = 0; i < MILLION; i++)
        jt_set(doc, object, key_for(i), jt_make_int64(i));
    for (int64_t i = 0; i < MILLION; i += 5)
        jt_set(doc, object, key_for(i), jt_make_int64(-i));
    cr_assert_eq(jt_size(object), MILLION);
    for (int64_t i = 0; i < MILLION / 5; i++)
        MUST(integer_of(jt_at(object, 0)) == (i % 5 ? i : -i) &&
             !jt_remove(doc, object, key_for(i)));
    cr_assert_eq(jt_size(object), MILLION - MILLION / 5);
    jt_doc_free(doc);
}

Test(scale, large_objects_are_merged_compared_and_rid_of_repeats)
{
    text json = {0};
    text_add(&json, "{");
    for (int i = 0; i < 150000; i++)
        text_printf(&json, "\"same\":0,\"%d\":%d,", i, i);
    json.bytes[json.len - 1] = '}';
    jt_doc *const source = parse(json.bytes);
    jt_doc *const doc = parse(json.bytes);
    cr_assert_eq(jt_merge_patch(doc, jt_root(doc), jt_root(source)), JT_OK);
    cr_assert_eq(jt_size(jt_root(doc)), 150001);
    cr_assert(equal(jt_root(doc), jt_root(source)));
    jt_doc_free(doc);
    jt_doc_free(source);
    text_free(&json);
}

Test(scale, a_merge_removes_and_replaces_many_repeated_keys)
{
    text json = {0};
    text patch = {0};
    for (int i = 0; i < 400000; i++) {
        text_printf(&json, "%c\"%d\":0", i ? ',' : '{', i % 200000);
        if (i < 200000)
            text_printf(&patch, "%c\"%d\":%s", i ? ',' : '{', i, i % 2 ? "null" : "1");
    }
    text_add(&json, "}");
    text_add(&patch, "}");
    jt_doc *const doc = parse(json.bytes);
    jt_doc *const changes = parse(patch.bytes);
    cr_assert_eq(jt_merge_patch(doc, jt_root(doc), jt_root(changes)), JT_OK);
    cr_assert_eq(jt_size(jt_root(doc)), 100000);
    cr_assert_eq(integer_of(jt_get(jt_root(doc), "0")), 1);
    jt_doc_free(changes);
    jt_doc_free(doc);
    text_free(&patch);
    text_free(&json);
}

/*
 * `json` is an array of `count` values that equal `value`. Tests each once and the first very
 * often, and at last for `other`, which fails.
 */
static void test_often(const text *json, size_t count, const char *value, const char *other)
{
    enum { TESTS = 100000 };
    text patch = {0};
    for (size_t i = 0; i <= TESTS; i++)
        text_printf(&patch, "%c{\"op\":\"test\",\"path\":\"/%zu\",\"value\":%s}", i ? ',' : '[',
                    i < count ? i : 0, i < TESTS ? value : other);
    text_add(&patch, "]");
    jt_doc *const doc = parse_with(json->bytes, JT_KEEP_SPANS);
    jt_doc *const tests = parse_with(patch.bytes, JT_KEEP_SPANS);
    size_t failed;
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(tests), &failed, NULL), JT_ERR_PATCH_TEST);
    cr_assert_eq(failed, TESTS);
    jt_doc_free(tests);
    jt_doc_free(doc);
    text_free(&patch);
}

Test(scale, many_tests_of_an_object_that_repeats_a_key)
{
    text json = {0};
    text_add(&json, "[[{\"a\":1,");
    text_repeat(&json, "\"\":1,", 300000);
    text_add(&json, "\"\":0}]]");
    test_often(&json, 1, "[{\"\":0,\"a\":1}]", "[{\"\":0}]");
    text_free(&json);
}

Test(scale, a_patch_removes_many_repeated_keys_or_is_undone)
{
    enum { KEYS = 100000 };
    text json = {0};
    text patch = {0};
    for (int i = 0; i < 3 * KEYS; i++)
        text_printf(&json, "%c\"%d\":%d", i ? ',' : '{', i / 3, i % 3);
    for (int i = 0; i < KEYS - 1; i++)
        text_printf(&patch, "%c{\"op\":\"remove\",\"path\":\"/%d\"}", i ? ',' : '[', i);
    text_add(&json, "}");
    text_add(&patch, ",null]");
    jt_doc *const doc = parse(json.bytes);
    jt_doc *const removals = parse(patch.bytes);
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(removals), NULL, NULL), JT_ERR_PATCH);
    expect_json(jt_root(doc), json.bytes);
    cr_assert_eq(jt_remove_at(removals, jt_root(removals), KEYS - 1), JT_OK);
    cr_assert_eq(jt_patch(doc, jt_root(doc), jt_root(removals), NULL, NULL), JT_OK);
    expect_json(jt_root(doc), "{\"99999\":0,\"99999\":1,\"99999\":2}");
    jt_doc_free(removals);
    jt_doc_free(doc);
    text_free(&patch);
    text_free(&json);
}

Test(scale, many_tests_of_long_numbers)
{
    text json = {0};
    for (size_t i = 0; i < 20; i++) { /* one is long enough, and the others fill the table */
        text_add(&json, i ? "," : "[");
        text_add(&json, "1.");
        text_repeat(&json, "0", i ? 300 : 2 * MILLION);
        text_add(&json, "e");
        text_repeat(&json, "0", i ? 300 : 2 * MILLION);
    }
    text_add(&json, "]");
    test_often(&json, 20, "1", "1.0000000000000000000001");
    text_free(&json);
}

static jt_doc *limited_doc(size_t max_memory)
{
    jt_options opt = JT_OPTIONS_INIT;
    opt.max_memory = max_memory;
    return jt_doc_new(&opt, NULL);
}

Test(scale, one_key_is_set_a_million_times_in_64_kib)
{
    static const char zeros[1000];
    jt_doc *const tree = parse("{\"a\":[\"b\",{}],\"c\":1e999}");
    jt_doc *const doc = limited_doc(65536);
    const jt_value object = jt_set_root(doc, jt_make_object());
    for (size_t i = 0; i < MILLION; i++) {
        const jt_item item = i % 8 == 0   ? jt_make_copy(jt_root(tree))
                             : i % 8 == 1 ? jt_make_stringn(zeros, i / 8 % sizeof zeros)
                                          : jt_make_uint64(UINT64_MAX - i);
        MUST(!jt_status_of(jt_set(doc, object, "key", item)));
    }
    expect_json(object, "{\"key\":18446744073708551616}");
    jt_doc_free(doc);
    jt_doc_free(tree);
}

Test(scale, a_queue_of_keys_takes_bounded_memory)
{
    jt_doc *const doc = limited_doc(65536);
    const jt_value object = jt_set_root(doc, jt_make_object());
    for (int64_t i = 0; i < 100000; i++) {
        MUST(!jt_status_of(jt_set(doc, object, key_for(i), jt_make_null())));
        MUST(i < 100 || !jt_remove(doc, object, key_for(i - 100)));
    }
    cr_assert_eq(jt_size(object), 100);
    jt_doc_free(doc);
}

Test(scale, removing_a_parsed_value_frees_the_edits_inside_it)
{
    static const char zeros[20000];
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "[0,{\"a\":[0,0]}],", 50);
    text_add(&json, "0]");
    jt_doc *const doc = limited_doc(100000);
    cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
    for (int i = 0; i < 50; i++) {
        EXPECT_MADE(jt_set_pointer(doc, jt_root(doc), "/0/1/a/1", jt_make_stringn(zeros, 20000)));
        cr_assert_eq(jt_remove_at(doc, jt_root(doc), 0), JT_OK);
    }
    jt_doc_free(doc);
    text_free(&json);
}

Test(scale, one_edit_takes_little_memory_in_a_large_document)
{
    text json = {0};
    text_add(&json, "{");
    for (int i = 0; i < 100000; i++)
        text_printf(&json, "\"%d\":[0,{}],", i);
    json.bytes[json.len - 1] = '}';
    jt_doc *const doc = parse(json.bytes);
    const size_t used = jt_doc_memory(doc).used;
    EXPECT_MADE(jt_set_pointer(doc, jt_root(doc), "/777/1/new", jt_make_string("text")));
    cr_assert_gt(jt_doc_memory(doc).used, used);
    cr_assert_lt(jt_doc_memory(doc).used, used + 256);
    expect_json(jt_get(jt_root(doc), "777"), "[0,{\"new\":\"text\"}]");

    /* The root's children lie in several runs. */
    cr_assert_eq(jt_remove(doc, jt_root(doc), "5"), JT_OK);
    cr_assert(jt_str_equals(jt_key_at(jt_root(doc), 99998), "99999"));
    jt_doc_free(doc);
    text_free(&json);
}

Test(scale, the_edits_of_a_record_end_with_it)
{
    enum { RECORDS = 3000 };
    text json = {0};
    text list = {0};
    text_repeat(&json, " ", 300000); /* threads start only after a while */
    text_repeat(&json, "[]\n", RECORDS);
    text_add(&list, "[");
    text_repeat(&list, "[\"text\"],", 100);
    text_add(&list, "0]");
    jt_doc *const addition = parse(list.bytes);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        counter memory;
        counter_init(&memory);
        jt_options opt = counter_options(&memory);
        opt.threads = threads;
        jt_stream *const stream =
            jt_stream_new_memory(json.bytes, json.len, &(jt_stream_options){.parse = &opt}, NULL);
        size_t count = 0;
        for (jt_record r; jt_stream_next(stream, &r, NULL) == JT_OK; count++)
            MUST(equal(jt_append(r.doc, r.root, jt_make_copy(jt_root(addition))),
                       jt_root(addition)));
        jt_stream_free(stream);
        cr_assert(count == RECORDS && memory.blocks == 0);
        cr_assert_lt(memory.peak, RECORDS * 2000, "%zu", memory.peak); /* each edit takes 9 KB */
    }
    jt_doc_free(addition);
    text_free(&list);
    text_free(&json);
}

Test(scale, a_document_that_threads_filled_is_edited_and_used_again)
{
    enum { ROWS = 100000 };
    static const uint32_t flags[] = {0, JT_KEEP_SPANS | JT_COPY_INPUT};
    text json = {0};
    text expected = {0};
    text_add(&expected, "[0");
    for (int i = 0; i < ROWS; i++) {
        text_printf(&json, "%c{\"id\":%d,\"gone\":[\"a\\n\",1.5],\"s\":\"x\"}", i ? ',' : '[', i);
        if (i >= ROWS / 2)
            text_printf(&expected, ",{\"id\":%d,\"s\":\"x\",\"new\":\"x\"}", i);
    }
    text_add(&json, "]");
    text_add(&expected, "]");
    for (size_t f = 0; f < 2; f++) {
        jt_doc *const doc = jt_doc_new(&(jt_options){.flags = flags[f], .threads = 3}, NULL);
        for (int round = 0; round < 2; round++) {
            cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
            const jt_value root = jt_root(doc);
            for (size_t i = ROWS / 2; i-- > 0;) {
                const jt_value row = jt_at(root, jt_size(root) - 1 - i);
                MUST(!jt_remove(doc, row, "gone") && !jt_remove_at(doc, root, 0));
                MUST(!jt_status_of(jt_set(doc, row, "new", jt_make_copy(jt_get(row, "s")))));
            }
            EXPECT_MADE(jt_insert_at(doc, root, 0, jt_make_int64(0)));
            expect_json(root, expected.bytes);
            cr_assert_leq(jt_doc_memory(doc).used, jt_doc_memory(doc).reserved);

            cr_assert_eq(jt_parse_into(doc, json.bytes, json.len - 1, NULL), JT_ERR_TRUNCATED);
            EXPECT_MADE(jt_append(doc, jt_set_root(doc, jt_make_array()), jt_make_string("s")));
            expect_json(jt_root(doc), "[\"s\"]");
        }
        jt_doc_free(doc);
    }
    text_free(&expected);
    text_free(&json);
}

static void *edit_deeply(void *succeeded)
{
    enum { DEPTH = 100000 };
    text json = {0};
    text pointer = {0};
    text_repeat(&json, "{\"a\":", DEPTH);
    text_add(&json, "0");
    text_repeat(&json, ",\"b\":[[]]}", DEPTH);
    text_repeat(&pointer, "/a", DEPTH);
    jt_options opt = JT_OPTIONS_INIT;
    opt.max_depth = DEPTH + 2;
    jt_doc *const source = jt_parse(json.bytes, json.len, &opt, NULL);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value root = jt_set_root(doc, jt_make_copy(jt_root(source)));

    bool same = false;
    MUST(!jt_equal(root, jt_root(source), &same) && same);
    MUST(!jt_status_of(jt_set_pointer(doc, root, pointer.bytes, jt_make_int64(1))));
    MUST(!jt_equal(root, jt_root(source), &same) && !same);
    MUST(!jt_status_of(jt_set_root(doc, jt_make_null())));
    MUST(!jt_merge_patch(doc, root, jt_root(source)));
    MUST(!jt_equal(root, jt_root(source), &same) && same);
    *(bool *)succeeded = !jt_remove(source, jt_root(source), "a");

    jt_doc_free(doc);
    jt_doc_free(source);
    text_free(&pointer);
    text_free(&json);
    return NULL;
}

Test(scale, deep_values_on_a_small_stack)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    const size_t least = (size_t)PTHREAD_STACK_MIN;
    cr_assert_eq(pthread_attr_setstacksize(&attributes, least > 65536 ? least : 65536), 0);
    pthread_t thread;
    bool succeeded = false;
    cr_assert_eq(pthread_create(&thread, &attributes, edit_deeply, &succeeded), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    cr_assert(succeeded);
}
