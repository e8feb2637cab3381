/* The tape that the device writes, against the oracle's and against the text itself. */
#include <math.h>
#include <regex.h>

#include "setup.h"
#include "support/expect.h"
#include "support/guard.h"
#include "support/round_numbers.h"

TestSuite(tape, .init = set_up);

/* A shorter text stays on the CPU. */
#define PADDING 512

/* The bytes that the device wrote, of the text and the spaces after it. */
static size_t written_of(const char *json, size_t len, uint32_t flags, size_t *padded_len)
{
    text t = {0};
    text_append(&t, json, len);
    text_repeat(&t, " ", PADDING);
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    opt.flags = flags;
    const jt_gpu_report report = parse_and_compare(t.bytes, t.len, &opt);
    *padded_len = t.len;
    text_free(&t);
    return report.tape_bytes;
}

static bool is_all_written(const char *json, uint32_t flags)
{
    size_t len;
    const size_t written = written_of(json, strlen(json), flags, &len);
    return written == len;
}

static void check_random_texts(size_t rounds, size_t size)
{
    static const uint32_t flags[] = {0, JT_COPY_INPUT, JT_REJECT_DUPLICATES, JT_ALLOW_NAN_INF,
                                     JT_REPLACE_BAD_UNICODE | JT_ALLOW_TRAILING_COMMAS};
    jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    rng r = {size};
    size_t all = 0, written = 0;
    for (size_t round = 0; round < rounds; round++) {
        text t = sample_text(size + round * 7);
        all += t.len;
        written += parse_and_verify(doc, t.bytes, t.len, 0);
        opt.flags = RNG_PICK(&r, flags);
        mutate_json(&r, &t);
        parse_and_compare(t.bytes, t.len, &opt);
        parse_and_compare(t.bytes, rng_below(&r, t.len), &opt);
        text_free(&t);
    }
    cr_assert_gt(written, all / 2, "%zu of %zu", written, all);
    jt_doc_free(doc);
}

static void check_guard_pages(void)
{
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    text t = plain_text(3000);
    guard g = guard_new(t.len);
    for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++) {
        const char *const placed = guard_place(&g, t.bytes, t.len, side);
        cr_assert_eq(parse_and_compare(placed, t.len, &opt).tape_bytes, t.len);
    }
    guard_free(&g);
    text_free(&t);
}

Test(tape, with_tiny_chunks)
{
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_windows(TINY_CHUNK);
    check_random_texts(UNLESS_SANITIZED(100, 30), 1500);
    check_guard_pages();
}

static void check_suite_file(const char *path, const text *content, void *unused)
{
    (void)unused;
    size_t len;
    const size_t written = written_of(content->bytes, content->len, 0, &len);
    if (strstr(path, "/y_"))
        cr_assert_eq(written, len, "%s", path);
}

Test(tape, with_many_windows_a_chunk)
{
    use_small_windows(64 << 10);
    check_random_texts(UNLESS_SANITIZED(10, 3), 60000);
    check_guard_pages();
    if (data_path("JSONTestSuite/test_parsing"))
        cr_assert_gt(
            each_file(data_path("JSONTestSuite/test_parsing"), "*.json", check_suite_file, NULL),
            300);
}

static void check_file(const char *path, const text *content, void *doc)
{
    cr_assert_eq(parse_and_verify(doc, content->bytes, content->len, 0), content->len, "%s", path);
}

Test(tape, at_real_sizes)
{
    check_random_texts(2, 300000);
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    text t = plain_text(3 * MIB);
    text_splice(&t, 0, 0, "\xEF\xBB\xBF", 3);
    cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).tape_bytes, t.len - 3);
    if (data_path("bench"))
        cr_assert_gt(each_file(data_path("bench"), "*.json", check_file, doc), 0);
    cr_assert_eq(parse_and_verify(doc, t.bytes + 3, t.len - 3, 0), t.len - 3);
    cr_assert_str_eq(jt_doc_engines(doc), "gpu");
    text_free(&t);
    jt_doc_free(doc);
}

/* ---- The grammar ----------------------------------------------------------------------------- */

/*
 * Tries each token after `t`, with each ending that could make a range of it, and goes on from
 * those that one does. So every fault is met just where it arises. Returns the ranges written.
 */
static size_t check_continuations(const jt_plugin *plugin, text *t, bool cut_before, size_t more)
{
    static const char *const tokens[] = {"[", "]", "{", "}", ",", ":", "\"k\"", "1 "};
    static const char *const endings[] = {"", "2", ":2", "\"e\":2"};
    const size_t len = t->len;
    size_t written = 0;
    for (size_t i = 0; more > 0 && i < JT_COUNT_OF(tokens); i++) {
        const size_t before = written;
        for (size_t k = 0; k < JT_COUNT_OF(endings); k++) {
            text_printf(t, "%s%s", tokens[i], endings[k]);
            const jt_crosscheck_result result = jt_crosscheck_tape(
                plugin, (jt_text_range){(uint8_t *)t->bytes, 0, t->len, cut_before, true});
            /* It leaves to the CPU a root that a comma follows. */
            if (result == JT_CHECK_DIFFERENT || result == JT_CHECK_NOT_RUN ||
                (result == JT_CHECK_DECLINED && cut_before))
                cr_assert_fail("result %d for %s", result, t->bytes);
            written += result == JT_CHECK_SAME_TAPE;
            text_splice(t, len, t->len - len, "", 0);
        }
        if (written > before) {
            text_add(t, tokens[i]);
            written += check_continuations(plugin, t, cut_before, more - 1);
            text_splice(t, len, t->len - len, "", 0);
        }
    }
    return written;
}

Test(tape, every_short_run_of_tokens)
{
    use_small_windows(TINY_CHUNK);
    const jt_plugin *const plugin = start_device();
    text t = {0};
    cr_assert_gt(check_continuations(plugin, &t, false, UNLESS_SANITIZED(4, 3)),
                 UNLESS_SANITIZED(20, 10));
    text_add(&t, ",");
    cr_assert_gt(check_continuations(plugin, &t, true, UNLESS_SANITIZED(4, 3)),
                 UNLESS_SANITIZED(40, 20));
    text_free(&t);
}

static text nested(size_t depth, const char *filling)
{
    text t = {0};
    for (size_t i = 0; i < depth; i++)
        text_printf(&t, i % 2 ? "{\"a\":%s,\"b\":" : "[%s,", filling);
    text_add(&t, "0");
    for (size_t i = depth; i-- > 0;)
        text_printf(&t, i % 2 ? ",\"c\":%s}" : ",%s]", filling);
    return t;
}

Test(tape, the_depth_limit_is_exact_and_deep_ranges_go_to_the_cpu)
{
    use_small_windows(4096);
    for (size_t depth = 62; depth < 66; depth++) {
        text t = nested(depth, "1");
        cr_assert_eq(is_all_written(t.bytes, 0), depth < 64, "%zu", depth);
        text_free(&t);
    }
    /* Each of these ranges spans only some of the depths. */
    static const size_t depths[] = {10, 200};
    for (size_t i = 0; i < JT_COUNT_OF(depths); i++) {
        text t =
            nested(depths[i], "\"some filling, so that a range has but few levels of it: ......"
                              "............................................................\"");
        jt_options opt = with_gpu(JT_GPU_ON, 0);
        opt.max_depth = (uint32_t)depths[i];
        cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).tape_bytes, t.len);
        opt.max_depth--;
        cr_assert_eq(parse_and_compare(t.bytes, t.len, &opt).tape_bytes, 0);
        text_free(&t);
    }
}

/* Too many numbers that are left to the CPU would make it decline the range. */
Test(tape, only_doubles_that_mislead_are_left_to_the_cpu)
{
    text exact = {0}, mixed = {0};
    text_add(&exact, "[");
    text_repeat(&exact,
                "1.0,1e3,0.5,100.000,0.10000000149011612,16777217.0,1.000000000000000000e+00,"
                "1700000000000001.0,7.00000000000000000000000,",
                200);
    text_add(&exact, "0.0]");
    cr_assert(is_all_written(exact.bytes, 0));

    rng r = {5};
    for (size_t i = 0; i < 20000; i++) {
        text_add(&mixed, i ? "," : "[");
        add_nearly_round_number(&r, &mixed);
        text_repeat(&mixed, " ", 128);
    }
    text_add(&mixed, "]");
    cr_assert(is_all_written(mixed.bytes, 0));
    text_free(&exact);
    text_free(&mixed);
}

Test(tape, what_only_a_flag_allows_is_the_cpus_work)
{
    use_small_windows(4096);
    cr_assert(is_all_written("[NaN,-Infinity,nan,-nan(ind),inf,+Inf,1]", JT_ALLOW_NAN_INF));
    cr_assert(is_all_written("[1,\"\\ud83d\\ude00\"]", LENIENT_FLAGS & ~JT_ALLOW_COMMENTS));
    cr_assert_not(is_all_written("[NaN]", 0));
    cr_assert_not(is_all_written("[1,]", JT_ALLOW_TRAILING_COMMAS));
    cr_assert_not(is_all_written("[\"\\ud83d\"]", JT_REPLACE_BAD_UNICODE));
    cr_assert_not(is_all_written("[\"\xFF\"]", JT_REPLACE_BAD_UNICODE));
}

Test(tape, a_cut_that_was_guessed_in_a_string_is_made_again)
{
    use_small_windows(4096);
    text t = {0};
    for (size_t i = 0; i < 20; i++) {
        text_add(&t, i ? ",\"" : "[\"");
        text_repeat(&t, "1,", 600);
        text_add(&t, "\",\"");
        text_repeat(&t, "2,", 20);
        text_add(&t, "\"");
        text_repeat(&t, ",3", 600);
    }
    text_add(&t, "]");
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    cr_assert_gt(parse_and_compare(t.bytes, t.len, &opt).tape_bytes, t.len / 2);
    text_free(&t);
}

/* ---- Values ---------------------------------------------------------------------------------- */

Test(tape, strings_of_every_length)
{
    use_small_windows(512 << 10);
    static const char *const escapes[] = {"\\n",     "\\\\",    "\\u0000",
                                          "\\u07ff", "\\uFFFF", "\\udbff\\uDFFF"};
    text t = {0};
    for (size_t i = 0; i < 80 * JT_COUNT_OF(escapes); i++) {
        const char *const escape = escapes[i % JT_COUNT_OF(escapes)];
        text_printf(&t, "%c\"%*s%s%*s%s\"", i ? ',' : '[', (int)(i / 6), "", escape, (int)(i % 17),
                    "", i % 5 ? "" : escape);
    }
    text_printf(&t, ",\"%4095s\",\"%4096s\",\"\\t%30000s\",\"%200000s\"]", "", "", "", "");
    cr_assert(is_all_written(t.bytes, 0));

    text_clear(&t);
    text_printf(&t, "\"\\t%40000s\"", "");
    cr_assert_not(is_all_written(t.bytes, 0));
    text_clear(&t);
    text_printf(&t, "\"%300000s\"", "");
    cr_assert_not(is_all_written(t.bytes, 0));
    text_free(&t);
}

/* A range is declined if the device leaves many of its numbers to the CPU. */
Test(tape, the_device_itself_converts_ordinary_numbers)
{
    static const char *const edges[] = {"-0",
                                        "0e999",
                                        "562949953421311",
                                        "562949953421312",
                                        "-562949953421312",
                                        "-562949953421313",
                                        "9223372036854775807",
                                        "9223372036854775808",
                                        "-9223372036854775808",
                                        "18446744073709551615",
                                        "2.2250738585072014e-308",
                                        "8.9e307",
                                        "0.000000000000000000000000000001",
                                        "3.14159265358979323846264338327950288"};
    use_small_windows(64 << 10);
    text t = {0};
    for (size_t i = 0; i < JT_COUNT_OF(edges); i++) {
        text_clear(&t);
        for (size_t k = 0; k < 100; k++)
            text_printf(&t, "%c%s", k ? ',' : '[', edges[i]);
        text_add(&t, "]");
        cr_assert(is_all_written(t.bytes, 0), "%s", edges[i]);
    }
    rng r = {1};
    text_clear(&t);
    for (size_t k = 0; k < 20000; k++)
        text_printf(&t, "%c%zu.%zue%d", k ? ',' : '[', rng_below(&r, 1000),
                    (size_t)rng_next(&r) >> k % 64, (int)rng_below(&r, 600) - 300);
    text_add(&t, "]");
    cr_assert(is_all_written(t.bytes, 0));

    cr_assert(is_all_written("[18446744073709551616,-9223372036854775809,1e999,5e-324,1e23]", 0));
    text_clear(&t);
    text_add(&t, "[0");
    text_repeat(&t, ",18446744073709551616", 100);
    text_add(&t, "]");
    cr_assert_not(is_all_written(t.bytes, 0));
    text_free(&t);
}

typedef struct number_list {
    regex_t json_number;
    text json, bits;
} number_list;

/* A line is a number's bits at three widths, and its text. The spaces let any of them be hard. */
static void add_listed(const char *path, const text *content, void *context)
{
    (void)path;
    enum { BITS_AT = 14, TEXT_AT = 31 };
    number_list *const list = context;
    for (const char *line = content->bytes; *line; line += strcspn(line, "\n") + 1) {
        char *const number = strndup(line + TEXT_AT, strcspn(line + TEXT_AT, "\r\n"));
        const uint64_t bits = strtoull(line + BITS_AT, NULL, 16);
        if (regexec(&list->json_number, number, 0, NULL, 0) == 0) {
            text_printf(&list->json, "%c%s%-128s", list->json.len ? ',' : '[', number,
                        strpbrk(number, ".eE") ? "" : "e0");
            text_append(&list->bits, &bits, sizeof bits);
        }
        free(number);
    }
}

Test(tape, the_public_lists_of_numbers_bit_for_bit)
{
    NEED_DATA("numbers");
    number_list list = {0};
    cr_assert_eq(regcomp(&list.json_number, "^(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?$",
                         REG_EXTENDED | REG_NOSUB),
                 0);
    each_file(data_path("numbers"), "*.txt", add_listed, &list);
    text_add(&list.json, "]");
    const jt_options opt = with_gpu(JT_GPU_ON, 0);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    cr_assert_eq(parse_and_verify(doc, list.json.bytes, list.json.len, 0), list.json.len);
    cr_assert(jt_size(jt_root(doc)) == list.bits.len / 8 && list.bits.len / 8 > 10000);
    for (size_t i = 0; i < list.bits.len / 8; i++) {
        double value = INFINITY; /* where it is out of range */
        jt_as_double(jt_at(jt_root(doc), i), &value);
        if (jt_load64(&value) != jt_load64(list.bits.bytes + 8 * i))
            cr_assert_fail("number %zu is %a", i, value);
    }
    jt_doc_free(doc);
    regfree(&list.json_number);
    text_free(&list.json);
    text_free(&list.bits);
}
