/* Fast paths whose loss would change no result. Only the sanitizer builds have their witnesses. */
#include <stdatomic.h>

#include "base/assert.h"
#include "jtape/search.h"
#include "setup.h"

/* With tiny windows and pieces, the slow paths are the common ones. */
#if defined(JT_ASSERTIONS) && !defined(JT_TINY)

enum { COPIES = 20000 };

static const char *watched;
static atomic_size_t passes;

void jt_witness_hook(const char *path)
{
    passes += watched && strcmp(path, watched) == 0;
}

static void watch(const char *path)
{
    watched = path;
    passes = 0;
}

static text array_of(const char *element)
{
    text json = {0};
    text_add(&json, "[");
    text_repeat(&json, element, COPIES);
    text_add(&json, "0]");
    return json;
}

static bool has_wide_vectors(const char *kernel)
{
    return strncmp(kernel, "avx", 3) == 0;
}

/* How often that engine passes the witness, in an array of COPIES such elements. */
static size_t count_passes(const jt_options *opt, jt_engine engine, const char *element,
                           const char *path)
{
    text json = array_of(element);
    jt_engine_prefer(engine);
    watch(path);
    jt_doc *const doc = jt_parse(json.bytes, json.len, opt, NULL);
    cr_assert_str_eq(jt_doc_engines(doc), jt_engine_names(1u << engine));
    jt_doc_free(doc);
    text_free(&json);
    return passes;
}

/* Both ways, since a witness that is never passed would show nothing. */
static void expect_slow_path_only_for(const jt_options *opt, jt_engine engine, const char *path,
                                      const char *rare, const char *common)
{
    cr_expect_geq(count_passes(opt, engine, rare, path), COPIES, "%s, %s", opt->kernel, rare);
    cr_expect_lt(count_passes(opt, engine, common, path), COPIES / 2, "%s, %s", opt->kernel,
                 common);
}

Test(witness, common_numbers_avoid_the_general_method)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        for (jt_engine engine = JT_ENGINE_TWO_PASS; engine <= JT_ENGINE_SHAPE; engine++)
            expect_slow_path_only_for(&opt, engine, "general number", "1e999,",
                                      "-12,12.37,1.3e-7,12345678901234567890,");
}

Test(witness, exact_whole_numbers_with_exponents_need_no_second_look)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        expect_slow_path_only_for(&opt, JT_ENGINE_TWO_PASS, "suspect double",
                                  "1.000000000000000000e+00,2.000000000000000000e+00,",
                                  "1.000000e+00,5.678901e+07,6.02e23,1.2345678901234567e+09,");
}

Test(witness, whole_decimals_in_the_queue_need_no_second_look)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        if (has_wide_vectors(opt.kernel))
            expect_slow_path_only_for(&opt, JT_ENGINE_SHAPE, "suspect decimals",
                                      "8388608.5,1.5,1.5,1.5,8388608.5,1.5,1.5,1.5,",
                                      "16777217.0,56789010.000000,1.0,0.25,");
}

Test(witness, the_two_pass_engine_stays_in_its_fast_loop)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        const size_t steps = count_passes(&opt, JT_ENGINE_TWO_PASS, "{\"a\":1},", "general step");
        cr_expect(steps > 0 && steps < COPIES, "%s: %zu steps", opt.kernel, steps);
    }
}

Test(witness, the_shape_engine_foresees_keys_that_repeat)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        const size_t misses =
            count_passes(&opt, JT_ENGINE_SHAPE, "{\"a\":1,\"b\":{\"c\":2}},", "missed gap");
        cr_expect(misses > 0 && misses < 100, "%s: %zu misses", opt.kernel, misses);
    }
}

Test(witness, plain_strings_take_the_shape_engine_one_look)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        expect_slow_path_only_for(
            &opt, JT_ENGINE_SHAPE, "general string", "\"\xC3\xA9\",",
            "{\"a\":\"short\",\"b\":\"a value that is too long for a single probe\"},");
}

Test(witness, escapes_of_one_script_are_decoded_together)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        for (jt_engine engine = JT_ENGINE_TWO_PASS; engine <= JT_ENGINE_SHAPE; engine++)
            if (has_wide_vectors(opt.kernel))
                expect_slow_path_only_for(&opt, engine, "single escape", "\"\\u0436\",",
                                          "\"\\u0436\\u0443\\u043a\",");
}

Test(witness, the_shape_engine_takes_numbers_in_runs_in_batches_and_as_single_digits)
{
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt) {
        cr_expect_gt(count_passes(&opt, JT_ENGINE_SHAPE, "12,", "number in a run"), COPIES / 2);
        cr_expect_gt(count_passes(&opt, JT_ENGINE_SHAPE, "{\"a\":1},", "one digit"), COPIES / 2);
        if (has_wide_vectors(opt.kernel))
            cr_expect_gt(count_passes(&opt, JT_ENGINE_SHAPE, "[1.37,2.41],", "four decimals"),
                         COPIES / 4);
    }
}

static size_t count_passes_of_search(jt_options opt, const text *json, const char *query,
                                     const char *path)
{
    opt.flags = JT_KEEP_SPANS;
    opt.gpu = JT_GPU_OFF;
    jt_doc *const doc = jt_parse(json->bytes, json->len, &opt, NULL);
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    watch(path);
    jt_matches *const matches =
        jt_search_find(search, query, strlen(query), &(jt_find_options){.max_matches = 1}, NULL);
    cr_assert_not_null(matches);
    jt_matches_free(matches);
    jt_search_free(search);
    jt_doc_free(doc);
    return passes;
}

Test(witness, a_search_sifts_a_block_at_a_time)
{
    text json = array_of("\"hay\",");
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        cr_expect_gt(count_passes_of_search(opt, &json, "needle", "sifted block"), json.len / 128);
    text_free(&json);
}

Test(witness, threads_of_a_search_stop_once_it_has_enough_matches)
{
    text element = {0};
    text_printf(&element, "\"hay%250s\",", "");
    text json = array_of(element.bytes);
    const jt_options opt = {.threads = 2};
    const size_t all = count_passes_of_search(opt, &json, "needle", "searched piece");
    cr_expect_lt(count_passes_of_search(opt, &json, "hay", "searched piece"), all / 2);
    text_free(&element);
    text_free(&json);
}

#endif
