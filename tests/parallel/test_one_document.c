/* One document on several threads: all must be as on one. */
#include "parallel/starts.h"
#include "support/allocator.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"

/* Enough for several segments. */
#ifdef JT_TINY
enum { LARGE = 6000, ROUNDS = 40 };
#else
enum { LARGE = 2200000, ROUNDS = UNLESS_SANITIZED(4, 1) };
#endif

static void need_simd(void)
{
    if (!jt_kernel_name(1))
        cr_skip_test("the scalar kernel parses on one thread");
}

TestSuite(threads, .init = need_simd);

static jt_options on_threads(uint32_t threads, uint32_t flags)
{
    jt_options opt = options_with(flags);
    opt.threads = threads;
    opt.gpu = JT_GPU_OFF;
    return opt;
}

static void expect_as_on_one(const text *json, jt_options opt)
{
    jt_options one = opt;
    one.threads = 1;
    expect_same(compare_parses(json->bytes, json->len, &opt, &one), &opt, json->bytes, json->len);
}

/* `middle` is repeated, with a count in place of each #, so that no part can stand for another. */
typedef struct shape {
    const char *head, *middle, *tail;
} shape;

static text stretch(shape s)
{
    text json = {0};
    text_add(&json, s.head);
    const size_t before = strcspn(s.middle, "#");
    if (!s.middle[before])
        text_repeat(&json, s.middle, LARGE / before);
    for (size_t i = 1; json.len < LARGE; i++)
        text_printf(&json, "%.*s%zu%s", (int)before, s.middle, i, s.middle + before + 1);
    text_add(&json, s.tail);
    return json;
}

static const shape numbers = {"[", "#,", "0]"};
static const shape members = {"{", "\"key #\":\"value\",", "\"last\":0}"};
static const shape records = {"[", "{\"id\":#,\"tags\":[\"a\\n\",\"\u20AC\",{}],\"x\":1.5},",
                              "null]"};
static const shape nested = {"{\"a\":[1,{\"b\":{\"c\":[", "[#,-0.25],",
                             "[]],\"d\":2}},3],\"e\":4}"};

static void expect_shape(shape s)
{
    text json = stretch(s);
    for (uint32_t round = 0; round < UNLESS_SANITIZED(2, ROUNDS / 5 + 1); round++) {
        const jt_options opt =
            on_threads(2 + 3 * round, round % 2 ? 0 : JT_KEEP_SPANS | JT_COPY_INPUT);
        const size_t asked = thread_starts_asked;
        expect_same(verify_parse(json.bytes, json.len, &opt), &opt, json.bytes, json.len);
        cr_assert_gt(thread_starts_asked, asked, "no thread for %s", quoted(json.bytes, 60));
    }
    text_free(&json);
}

Test(threads, one_huge_array_or_object)
{
    expect_shape(numbers);
    expect_shape(members);
    expect_shape(records);
    expect_shape((shape){"\uFEFF [\r\n", "    \"#\" ,\r\n", "    true\r\n]\r\n"});
}

Test(threads, the_bulk_several_levels_down)
{
    expect_shape(nested);
    expect_shape((shape){"[[[{\"a\":{", "\"#\" : [[1,2],{\"b\":[3,4]}] ,", "\"z\":0}}],1]]"});
}

Test(threads, strings_full_of_what_looks_like_json)
{
    expect_shape((shape){"[", "\"{\\\"a\\\":[#,\\\"b\\\"],\\\"c\\\":\\\"\\\\\\\\\\\"}\",", "0]"});
    expect_shape(
        (shape){"[", "\",#,\",", "0]"}); /* as good a text with the quotes taken the other way */
    expect_shape((shape){"{", "\":\":\",\",", "\"\":0}"});
}

Test(threads, tokens_longer_than_a_segment)
{
    expect_shape((shape){"[1,\"", "[#,2],", "\",2,3]"});
    expect_shape((shape){"{\"a\":1,\"", "\\\\", "\":2,\"b\":3}"});
    expect_shape((shape){"[1, \"", "\\\",", "\",2]"});
    expect_shape((shape){"\"", "\U0001F600,", "\""});
    expect_shape((shape){"[1,0.", "3", ",2]"});
    expect_shape((shape){"{\"a\":1,\"b\"", " ", ":2,\"c\":3}"});
}

Test(threads, brackets_that_open_and_close_segments_apart)
{
    enum { DEPTH = 200 };
    text json = {0};
    for (size_t i = 0; i < 2 * DEPTH; i++) {
        const size_t level = i < DEPTH ? i : 2 * DEPTH - 1 - i;
        const bool object = level % 3 == 0;
        text_add(&json, i == DEPTH ? "0" : "");
        text_add(&json, i >= DEPTH ? "," : object ? "{" : "[");
        text_repeat(&json, object ? "\"k\":123," : "1234567,", LARGE / 16 / DEPTH);
        text_add(&json, object ? "\"in\":" : "");
        text_add(&json, i < DEPTH ? "" : object ? "1}" : "1]");
    }
    jt_options opt = on_threads(4, JT_KEEP_SPANS);
    opt.max_depth = DEPTH;
    expect_same(verify_parse(json.bytes, json.len, &opt), &opt, json.bytes, json.len);
    for (opt.max_depth = DEPTH - 1; opt.max_depth > 0; opt.max_depth /= 3)
        expect_as_on_one(&json, opt);
    text_free(&json);
}

/* Each half is right by itself: only the joining step can see the fault. */
Test(threads, faults_between_segments)
{
    static const shape faulty[] = {{"[", "#,", "0}"},
                                   {"{\"a\":0,", "#,", "0}"},
                                   {"[0,", "\"#\":1,", "0]"},
                                   {"[", "#,", "0]]"},
                                   {"[[", "#,", "0]"},
                                   {"[0],", "#,", "0"},
                                   {"[", "#,", "0],[1]"},
                                   {"[", "#,", "]"},
                                   {"[\"", "#,", "0]"},
                                   {"{\"first\":0,", "\"#\":1,", "\"first\":0}"},
                                   {"", " ", ""}};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        text json = stretch(faulty[i]);
        const jt_options opt =
            on_threads(3, strstr(faulty[i].head, "first") ? JT_REJECT_DUPLICATES : 0);
        cr_assert_null(jt_parse(json.bytes, json.len, &opt, NULL));
        expect_as_on_one(&json, opt);
        text_free(&json);
    }
}

Test(threads, the_first_of_several_faults_is_reported)
{
    static const char faults[] = "\"\\]}[{:,\xFF\x01";
    rng r = {9};
    text json = stretch(records);
    for (size_t round = 0; round < 4 * ROUNDS; round++) {
        const size_t at = json.len - 1 - round * (json.len / 4 / ROUNDS) - rng_below(&r, 20);
        json.bytes[at] = faults[rng_below(&r, sizeof faults - 1)];
        expect_as_on_one(&json, on_threads(2 + (uint32_t)round % 4, 0));
    }
    text_free(&json);
}

Test(threads, random_texts_under_random_flags)
{
    rng r = {10};
    for (size_t round = 0; round < ROUNDS; round++) {
        text json = {0};
        generate_json(&r, LARGE, &json);
        for (size_t change = 0; change < 3; change++) {
            jt_options opt =
                on_threads(2 + (uint32_t)rng_below(&r, 7), (uint32_t)rng_below(&r, 256));
            opt.flags &=
                ~(JT_ALLOW_COMMENTS | JT_ONE_VALUE | (change == 0 ? JT_REJECT_DUPLICATES : 0));
            opt.kernel = jt_kernel_name(round % 2);
            expect_as_on_one(&json, opt);
            mutate_json(&r, &json);
        }
        text_free(&json);
    }
}

Test(threads, none_starts_unless_asked_for_and_worth_it)
{
    text json = stretch(numbers);
    const size_t asked = thread_starts_asked;
    const jt_options alone[] = {JT_OPTIONS_INIT, on_threads(1, 0), on_threads(8, JT_ONE_VALUE),
                                on_threads(8, JT_ALLOW_COMMENTS)};
    for (size_t i = 0; i < COUNT_OF(alone); i++) {
        jt_doc *const doc = jt_parse(json.bytes, json.len, &alone[i], NULL);
        cr_assert_not_null(doc);
        jt_doc_free(doc);
    }
    expect_valid("[1,2,3,4,5,6,7,8]", 17, on_threads(JT_THREADS_ALL, 0));
    cr_assert_eq(thread_starts_asked, asked);
    text_free(&json);
}

Test(threads, the_parse_goes_on_with_those_that_start)
{
    text json = stretch(nested);
    const jt_options opt = on_threads(1000, 0);
    for (size_t allowed = 0; allowed < 2; allowed++) {
        thread_starts_allowed = thread_starts_asked + allowed;
        expect_same(verify_parse(json.bytes, json.len, &opt), &opt, json.bytes, json.len);
        cr_assert_gt(thread_starts_asked, thread_starts_allowed);
    }
    text_free(&json);
}

Test(threads, a_file_is_read_whole)
{
    text json = stretch(members);
    text_repeat(&json, " ", 10 * LARGE);
    const jt_options opt = on_threads(3, 0);
    jt_doc *const doc = jt_parse_file(scratch_file("a.json", json.bytes, json.len), &opt, NULL);
    cr_assert_null(verify_document(jt_root(doc), json.bytes, json.len, JT_COPY_INPUT));
    jt_doc_free(doc);
    text_free(&json);
}

Test(threads, each_allocation_may_fail_and_max_memory_holds)
{
    text json = stretch(records);
    counter c;
    counter_init(&c);
    jt_options opt = on_threads(3, JT_REJECT_DUPLICATES);
    opt.allocator = &c.allocator;
    jt_doc_free(jt_parse(json.bytes, json.len, &opt, NULL));
    const size_t calls = c.calls, peak = c.peak;

    for (size_t n = 1; n <= calls; n += UNLESS_SANITIZED(1, 1 + calls / (4 * ROUNDS))) {
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        c.fail_at = c.calls + n;
        const jt_status status = jt_parse_into(doc, json.bytes, json.len, NULL);
        cr_assert(status == JT_OK || status == JT_ERR_NO_MEMORY, "%s", jt_status_name(status));
        c.fail_at = 0;
        if (status != JT_OK)
            cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
        if (status == JT_OK || n % 8 == 1)
            cr_assert_null(verify_document(jt_root(doc), json.bytes, json.len, 0));
        jt_doc_free(doc);
        cr_assert_eq(c.blocks, 0);
    }
    for (opt.max_memory = peak / 3; opt.max_memory > 100; opt.max_memory /= 2) {
        jt_error err;
        c.peak = 0;
        jt_doc_free(jt_parse(json.bytes, json.len, &opt, &err));
        cr_assert(err.status == JT_OK || err.status == JT_ERR_MEMORY_LIMIT, "%s", err.message);
        cr_assert(c.peak <= opt.max_memory && c.blocks == 0);
    }
    text_free(&json);
}

Test(threads, a_document_is_reused_across_shapes_and_sizes)
{
    const jt_options opt = on_threads(4, JT_COPY_INPUT);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    const shape shapes[] = {records, numbers, members};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        text json = stretch(shapes[i]);
        cr_assert_eq(jt_parse_into(doc, json.bytes, json.len - 1, NULL), JT_ERR_TRUNCATED);
        cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
        jt_doc_trim(doc);
        cr_assert_null(verify_document(jt_root(doc), json.bytes, json.len, opt.flags));
        cr_assert_eq(jt_parse_into(doc, "[\"a\"]", 5, NULL), JT_OK);
        cr_assert_null(verify_document(jt_root(doc), "[\"a\"]", 5, opt.flags));
        text_free(&json);
    }
    jt_doc_free(doc);
}

/* Small chunks would go back to the system after each document, and be faulted in again. */
Test(threads, share_large_chunks)
{
#ifdef JT_TINY
    cr_skip_test("the sizes are tiny");
#endif
    text json = stretch(records);
    counter c;
    counter_init(&c);
    jt_options opt = on_threads(3, 0);
    opt.allocator = &c.allocator;
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_expect(jt_doc_memory(doc).used > 2 << 20 && c.blocks < 8, "%zu blocks", c.blocks);
    jt_doc_free(doc);
    text_free(&json);
}
