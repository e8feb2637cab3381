/* What a parse on threads takes: memory for a hostile text, and threads for each pass. */
#include "jtape/search.h"
#include "parallel/starts.h"
#include "support/expect.h"
#include "support/files.h"

enum { HALF = 1100000 };

Test(costs, a_flood_of_closing_brackets_takes_little_memory)
{
    static const char *const floods[] = {"]", "}", "],0"};
    for (size_t i = 0; i < COUNT_OF(floods); i++) {
        /* The first segment passes, so the one with the flood is not skipped. */
        text json = {0};
        text_add(&json, "[0");
        text_repeat(&json, " ", HALF);
        text_add(&json, ",0");
        text_repeat(&json, floods[i], HALF / strlen(floods[i]));
        jt_options opt = JT_OPTIONS_INIT;
        opt.threads = 2;
        opt.gpu = JT_GPU_OFF;
        opt.max_depth = 100;
        opt.max_memory = 4 << 20;
        const bool closes = floods[i][0] == ']';
        expect_refused(json.bytes, json.len, opt, closes ? JT_ERR_TRAILING : JT_ERR_SYNTAX,
                       HALF + 4 + (size_t)closes);
        text_free(&json);
    }
}

/* Enough that each pass over it is shared among threads. */
static text nine_megabytes(void)
{
    text json = {0};
    text_add(&json, "[");
    for (size_t i = 0; i < 9000; i++)
        text_printf(&json, "\"text%1000s\",", "");
    text_add(&json, "0]");
    return json;
}

Test(costs, threads_end_the_strings_as_they_parse)
{
    if (!jt_kernel_name(1))
        cr_skip_test("the scalar kernel parses on one thread");
    text json = nine_megabytes();
    jt_options opt = options_with(JT_COPY_INPUT);
    opt.threads = 2;
    opt.gpu = JT_GPU_OFF;
    opt.kernel = jt_kernel_name(0);
    const size_t asked = thread_starts_asked;
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_assert_not_null(doc);
    cr_assert_eq(thread_starts_asked - asked, 1, "no second round for the NULs");
    jt_doc_free(doc);
    text_free(&json);
}

static size_t starts_for_file(const char *path, uint32_t flags)
{
    const jt_options opt = {.flags = flags, .threads = 2, .gpu = JT_GPU_OFF};
    const size_t asked = thread_starts_asked;
    jt_doc *const doc = jt_parse_file(path, &opt, NULL);
    cr_assert_not_null(doc);
    jt_doc_free(doc);
    return thread_starts_asked - asked;
}

Test(costs, threads_read_a_large_file_and_parse_it_and_end_its_strings)
{
    if (!jt_kernel_name(1))
        cr_skip_test("the scalar kernel parses on one thread");
    text json = nine_megabytes();
    const char *const path = scratch_file("a.json", json.bytes, json.len);
    cr_expect_eq(starts_for_file(path, JT_MAP_FILE), 1, "for the parse alone");
    cr_expect_eq(starts_for_file(path, JT_ZERO_COPY), 2, "for the read too");
    cr_expect_eq(starts_for_file(path, 0), 3, "and for the NULs");
    text_free(&json);
}

Test(costs, threads_share_the_search_of_a_large_text)
{
    text json = nine_megabytes();
    const jt_options opt = {.flags = JT_KEEP_SPANS, .threads = 3, .gpu = JT_GPU_OFF};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    const size_t asked = thread_starts_asked;
    jt_matches *const matches = jt_search_find(search, "text", 4, NULL, NULL);
    cr_expect_eq(jt_matches_count(matches), 9000);
    cr_expect_eq(thread_starts_asked - asked, 2);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
    text_free(&json);
}

Test(costs, a_closing_bracket_past_that_bound_is_a_fault_at_the_very_end_too)
{
    static const char *const endings[] = {",0]]", ",0],1]", ",0],1] "};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        text json = {0};
        text_add(&json, "[0");
        text_repeat(&json, " ", HALF);
        text_add(&json, endings[i]);
        jt_options opt = JT_OPTIONS_INIT;
        opt.threads = 2;
        opt.gpu = JT_GPU_OFF;
        opt.max_depth = 1;
        expect_refused(json.bytes, json.len, opt, JT_ERR_TRAILING, HALF + 5);
        text_free(&json);
    }
}
