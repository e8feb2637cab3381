/* For every host: the shim gives what the host gives, and ordinary documents go the fast way. */
#include <fenv.h>

#include "../../plugins/shim/workspace.h"
#include "expect.h"
#include "support/files.h"
#include "support/generate.h"

/* A prime step meets every entry point, with some of the flags. A host with few ways gets all. */
static void expect_same_some_ways(const char *bytes, size_t len, unsigned step)
{
    if (way_count < 32)
        step = 1;
    for (unsigned way = (unsigned)(len % step); way < way_count; way += step)
        expect_same(way, bytes, len);
}

Test(sameness, the_host_is_vouched_for)
{
    if (jt_shim_vouched_version())
        return;
    fputs("skipped: the fast path, on a host version that the shim does not know\n", stderr);
    cr_skip_test();
}

Test(sameness, an_ordinary_document_is_fast_every_way)
{
    const char *const json = "{\"id\": 7, \"name\": \"caf\\u00e9\\n\", \"tags\": [\"a\", \"\"],"
                             " \"at\": [1.50, -2e-3], \"ok\": true, \"no\": null, \"o\": {}}\n";
    for (unsigned way = 0; way < way_count; way++) {
        if (way_is_fast(way))
            expect_path(FAST, way, json);
        else
            expect_same(way, json, strlen(json));
    }
}

/* clang-format off */
static const char *const quirks[] = {
    "\"a\\u0000b\"", "{\"a\\u0000b\":1,\"a\":2}", "{\"a\":1,\"b\":2,\"a\":[3]}",
    "{\"\":null,\"\":0}", "3000000000", "-3000000000", "2147483647", "-2147483648.5",
    "9223372036854775807",
    "9223372036854775808", "-9223372036854775808", "-9223372036854775809", "18446744073709551615",
    "18446744073709551616", "9007199254740993", "1e999", "-1e999", "1e-999", "-1e-999", "4.9e-324",
    "-0", "-0.0", "-0e0", "[-0.0,-0]", "[-0.0,\" -0 \"]", "1.50", "1E+2",
    "42", "01", "1.", "1e", "-",
    "1.0000000000000000000000000000000000000000000000000000000000001",
    "1.00000000000000000000000000000000000000000000000000000000000001",
    "7", "true", "false", "null", "TRUE", "NaN", "-Infinity", "\"\"", "'a'", "[]", "{}", "[1,]",
    "\"\\ud800\"", "\"\\udc00x\"", "\"\\ud836\\udc00\"", "{\"\\ud837\\udfff\":1}",
    "\"\\ud835\\udfff\\ud838\\udc00\"", "\"\xF0\x9D\xA0\x80\\n\"", "\"\xC3\xA9\"", "\"\xFF\"",
    "\"\t\"", "\"\x7F\"", "\"\\/\"", "",
};

static const struct { const char *before, *after; size_t after_len; } settings[] = {
    {"", "", 0}, {"[", "]", 1}, {"{\"k\":", "}", 1}, {" \n", "  ", 2}, {"", "x", 1}, {"", " 2", 2},
    {"", "\0", 1}, {"", " \0\0x", 4}, {"", "\0 ", 2}, {"", "\x01", 1}, {"", " /**/ ", 6},
    {"", " \xC3\xA9", 3}, {"", "\xFF", 1}, {"", "e5", 2}, {"\xEF\xBB\xBF", "", 0},
    {"\xEF\xBB\xBF\xEF\xBB\xBF", "", 0}, {"\f", "", 0}, {"", ",", 1}, {"", "-1", 2}, {"", ".", 1},
};
/* clang-format on */

Test(sameness, on_the_quirks_of_each_host)
{
    text json = {0};
    for (size_t i = 0; i < sizeof quirks / sizeof *quirks; i++) {
        for (size_t k = 0; k < sizeof settings / sizeof *settings; k++) {
            text_clear(&json);
            text_printf(&json, "%s%s", settings[k].before, quirks[i]);
            text_append(&json, settings[k].after, settings[k].after_len);
            expect_same_some_ways(json.bytes, json.len, k < 2 ? 5 : 23);
        }
    }
    text_free(&json);
}

Test(sameness, around_each_limit_of_depth)
{
    static const size_t limits[] = {3, 32, 128, 1000, 2048};
    text json = {0};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        for (size_t k = 0; k < 6; k++) {
            const size_t depth = limits[i] - 1 + k / 2;
            text_clear(&json);
            text_repeat(&json, "[", depth - 1);
            text_add(&json, k % 2 ? "{\"a\":1}" : "{}");
            text_repeat(&json, "]", depth - 1);
            expect_same_some_ways(json.bytes, json.len, i < 2 ? 1 : 23);
        }
    }
    text_free(&json);
}

/* Or the first round would be made to suit them. */
static void forget_recent_values(void)
{
    jt_shim_workspace *const workspace = jt_shim_workspace_take(false);
    workspace->usual_len = 0;
    jt_shim_workspace_return(workspace);
}

/* An input of unknown length is taken in rounds. Here each kind of thing lies across their ends. */
Test(sameness, around_the_end_of_each_round)
{
    static const size_t ends[] = {512, 2048, 4096, 8192, 16384, 32768};
    static const char *const values[] = {"12345", "true", "[1]", "[\"\xE2\x82\xAC\"]"};
    text json = {0};
    for (size_t i = 0; i < sizeof ends / sizeof *ends; i++) {
        for (size_t k = 0; k < 24; k++) {
            text_clear(&json);
            text_repeat(&json, " ", ends[i] - 1 - k % 6);
            text_add(&json, values[k / 6]);
            text_repeat(&json, " ", i < 3 ? 8 * ends[i] : k % 2);
            text_add(&json, k % 3 ? "" : "x");
            forget_recent_values();
            expect_same(0, json.bytes, json.len);
            expect_same_some_ways(json.bytes, json.len, i < 3 ? 23 : 29);
        }
    }
    text_free(&json);
}

Test(sameness, on_generated_documents_and_their_mutations)
{
    rng r = {9};
    text json = {0};
    new_counts();
    for (int i = 0; i < 3000; i++) {
        text_clear(&json);
        generate_json(&r, rng_below(&r, i % 100 ? 200 : 20000), &json);
        expect_same(rng_below(&r, way_count), json.bytes, json.len);
        mutate_json(&r, &json);
        expect_same(rng_below(&r, way_count), json.bytes, json.len);
    }
    const jt_shim_counts counts = new_counts();
    cr_assert(counts.fast > 1000 || !jt_shim_vouched_version(), "%d fast", (int)counts.fast);
    text_free(&json);
}

static void check_suite_file(const char *file, const text *content, void *context)
{
    (void)file, (void)context;
    expect_same(0, content->bytes, content->len);
    expect_same_some_ways(content->bytes, content->len, 11);
}

Test(sameness, on_json_test_suite)
{
    NEED_DATA("JSONTestSuite");
    cr_assert(each_file(data_path("JSONTestSuite"), "*/*.json", check_suite_file, NULL) > 300);
}

static void check_benchmark_file(const char *file, const text *content, void *context)
{
    (void)context;
    new_counts();
    expect_same(0, content->bytes, content->len);
    expect_counts(1, 0, file);
}

Test(sameness, the_benchmark_files_are_fast)
{
    NEED_DATA("bench");
    cr_assert(each_file(data_path("bench"), "*.json", check_benchmark_file, NULL) > 0);
}

Test(sameness, another_rounding_mode_is_left_to_the_host)
{
    fesetround(FE_DOWNWARD);
    expect_path(PASSED_ON, 0, "[0.1]");
    fesetround(FE_TONEAREST);
    expect_path(FAST, 0, "[0.1]");
}
