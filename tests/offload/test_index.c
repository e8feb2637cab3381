/* The device's positions against the CPU's stage 1. */
#include "device/request.h"
#include "setup.h"
#include "support/guard.h"

TestSuite(index, .init = set_up);

static jt_crosscheck_result check(const jt_plugin *plugin, text *t)
{
    text_repeat(t, " ", jt_round_up(t->len, JT_BLOCK_BYTES) - t->len);
    const jt_crosscheck_result result = jt_crosscheck(plugin, (uint8_t *)t->bytes, t->len);
    if (result != JT_CHECK_SAME_INDEX && result != JT_CHECK_SAME_FAULT)
        cr_assert_fail("result %d for %zu bytes: %s", result, t->len, quoted(t->bytes, t->len));
    return result;
}

static void check_known_positions(const jt_plugin *plugin)
{
    static const uint16_t expected[] = {4, 8, 14, 19, 23, 27, 31};
    char json[JT_BLOCK_BYTES] = "{\"id\":12,\"tags\":[\"a\\n\\t\",  true]}";
    memset(json + strlen(json), ' ', sizeof json - strlen(json));
    const struct jt_plugin_requests *const requests = plugin->requests;
    jt_device_job *const job = requests->begin((uint8_t *)json, sizeof json);
    requests->send(job, &(jt_request){.end = sizeof json, .index_bytes = sizeof json});
    jt_request *const request = requests->next(job, true);
    cr_assert_eq(request->result, JT_RESULT_INDEXED);
    const jt_window window = jt_index_window(&request->index, 0);
    cr_assert_eq(window.count, JT_COUNT_OF(expected));
    cr_assert_arr_eq(window.positions, expected, sizeof expected);
    const jt_carry carry = jt_index_carry(&request->index, (uint8_t *)json);
    cr_assert(carry.in_space && !carry.in_string);
    requests->resume(request);
    requests->end(job);
}

/* Slides `piece` over an edge that is at once of blocks and of windows. */
static void slide(const jt_plugin *plugin, const char *opening, const char *piece,
                  jt_crosscheck_result expected)
{
    text t = {0};
    for (size_t before = 0; before <= strlen(piece); before++) {
        text_clear(&t);
        text_add(&t, opening);
        text_repeat(&t, *opening == '"' ? "x" : "[", TINY_WINDOW - before - t.len);
        text_add(&t, piece);
        text_add(&t, "]");
        cr_assert_eq(check(plugin, &t), expected, "%s", quoted(t.bytes, t.len));
    }
    text_free(&t);
}

static void check_edges(const jt_plugin *plugin)
{
    static const char *const in_strings[] = {
        "\\\"\" 1",     "\\\\\" 1",     "\\\\\\\"\\n\"\"\\n\"", "\xC2\x80\xDF\xBF", "\xE0\xA0\x80",
        "\xED\x9F\xBF", "\xEF\xBF\xBF", "\xF0\x90\x80\x80",     "\xF4\x8F\xBF\xBF", " {,\x7F"};
    for (size_t i = 0; i < JT_COUNT_OF(in_strings); i++) {
        slide(plugin, "\"", in_strings[i], JT_CHECK_SAME_INDEX);
        slide(plugin, "\"\\t", in_strings[i], JT_CHECK_SAME_INDEX);
    }
    slide(plugin, "[", "1 \t\r\n22\"a\"b;{c}:d,\"\"\"\"", JT_CHECK_SAME_INDEX);

    static const char *const bad_in_strings[] = {"\x80",
                                                 "\xC0\x80",
                                                 "\xC1\xBF",
                                                 "\xC2",
                                                 "\xC2\x80\x80",
                                                 "\xE0\x9F\xBF",
                                                 "\xE1\x80",
                                                 "\xED\xA0\x80",
                                                 "\xF0\x8F\xBF\xBF",
                                                 "\xF1\x80\x80",
                                                 "\xF4\x90\x80\x80",
                                                 "\xF5\x80\x80\x80",
                                                 "\xF8\x88\x80\x80",
                                                 "\xFF",
                                                 "\t",
                                                 "\\\n",
                                                 "\x1F"};
    for (size_t i = 0; i < JT_COUNT_OF(bad_in_strings); i++)
        slide(plugin, "\"", bad_in_strings[i], JT_CHECK_SAME_FAULT);
    static const char *const bad_outside[] = {"\"a\"\\", "\\\"", "\x0C", "\x1A", "\xC2 "};
    for (size_t i = 0; i < JT_COUNT_OF(bad_outside); i++)
        slide(plugin, "[", bad_outside[i], JT_CHECK_SAME_FAULT);
}

/* Runs of one byte that span several windows, and texts with a position a byte. */
static void check_runs(const jt_plugin *plugin, size_t length)
{
    static const char *const runs[][2] = {{"\"", "\\"}, {"\"a", "\\"}, {"\"", "x"}, {"\"\\n", "x"},
                                          {"[", " "},   {"[", "7"},    {"", "1 "},  {"", "\""}};
    text t = {0};
    for (size_t i = 0; i < JT_COUNT_OF(runs) * 2; i++) {
        text_clear(&t);
        text_add(&t, runs[i / 2][0]);
        text_repeat(&t, runs[i / 2][1], length + i % 2);
        text_add(&t, "\" \" 1");
        cr_assert_eq(check(plugin, &t), JT_CHECK_SAME_INDEX);
    }
    text_free(&t);
}

static void check_random_texts(const jt_plugin *plugin, size_t rounds, size_t size)
{
    rng r = {size};
    text t = {0};
    size_t faults = 0;
    for (size_t round = 0; round < rounds; round++) {
        text_clear(&t);
        generate_json(&r, 1 + rng_below(&r, size), &t);
        if (round % 2)
            t.bytes[rng_below(&r, t.len)] = (char)(round % 4 == 1 ? rng_next(&r) : '"');
        faults += check(plugin, &t) == JT_CHECK_SAME_FAULT;
    }
    cr_assert(faults > 0 && faults <= rounds / 2);
    text_free(&t);
}

static void check_guard_pages(const jt_plugin *plugin)
{
    text t = sample_text(3000);
    guard g = guard_new(t.len);
    const size_t lengths[] = {64, 192, 2048 + 64};
    for (size_t i = 0; i < JT_COUNT_OF(lengths) * 2; i++) {
        const size_t len = lengths[i / 2];
        const char *const placed =
            guard_place(&g, t.bytes, len, i % 2 ? GUARD_AFTER : GUARD_BEFORE);
        cr_assert_eq(jt_crosscheck(plugin, (const uint8_t *)placed, len), JT_CHECK_SAME_INDEX);
    }
    guard_free(&g);
    text_free(&t);
}

Test(index, with_tiny_windows)
{
    driver.kind = JT_DEVICE_DISCRETE;
    use_small_windows(16 << 10);
    const jt_plugin *const plugin = start_device();
    check_known_positions(plugin);
    check_edges(plugin);
    check_runs(plugin, 3 * TINY_CHUNK);
    check_random_texts(plugin, 200, 3000);
    check_guard_pages(plugin);
    cr_assert_gt(driver.launches, 1000);

    /* These have no room: the text on its way up, and the positions on their way down. */
    text t = {0};
    text_repeat(&t, "1 ", (16 << 10) / 2 + JT_BLOCK_BYTES);
    cr_assert_eq(jt_crosscheck(plugin, (uint8_t *)t.bytes, t.len), JT_CHECK_DECLINED);
    cr_assert_eq(jt_crosscheck(plugin, (uint8_t *)t.bytes, 16 << 10), JT_CHECK_DECLINED);
    text_free(&t);
}

/* The scan now takes many windows a turn. */
Test(index, with_many_windows_a_chunk)
{
    use_small_windows(128 << 10);
    const jt_plugin *const plugin = start_device();
    check_edges(plugin);
    check_runs(plugin, 20000);
    check_random_texts(plugin, 100, 30000);
    check_guard_pages(plugin);
}

static void check_file(const char *path, const text *content, void *plugin)
{
    text t = {0};
    text_append(&t, content->bytes, content->len);
    cr_assert_eq(check(plugin, &t), JT_CHECK_SAME_INDEX, "%s", path);
    text_free(&t);
}

/* And now between the work-items of one group. */
Test(index, at_real_sizes)
{
    const jt_plugin *const plugin = start_device();
    check_known_positions(plugin);
    check_edges(plugin);
    check_runs(plugin, 600000);
    check_random_texts(plugin, 20, 300000);
    if (data_path("bench"))
        cr_assert_gt(each_file(data_path("bench"), "*.json", check_file, (void *)plugin), 0);
}
