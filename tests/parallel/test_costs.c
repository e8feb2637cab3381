/* What a parse on threads takes: memory for a hostile text, and threads for each pass. */
#include "parallel/starts.h"
#include "support/expect.h"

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

Test(costs, threads_end_the_strings_as_they_parse)
{
    if (!jt_kernel_name(1))
        cr_skip_test("the scalar kernel parses on one thread");
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, "\"some text\",", HALF / 8);
    text_add(&json, "0]");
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
