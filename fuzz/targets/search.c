/*
 * Search in every kernel, and through the plugin, against a naive walk of the tree. The knobs seed
 * the queries. $FUZZ_SEARCH_GPU says that a device is there, and must take part.
 */
#include "fuzz.h"
#include "search/oracle.h"

static void check_search(const fuzz_case *c, const oracle *o, const jt_options *opt, rng r)
{
    jt_error err;
    jt_search *const search = jt_search_new(o->doc, opt, &err);
    fuzz_expect_same(c, opt->kernel ? opt->kernel : "the GPU",
                     search ? oracle_check_queries(o, search, &r, 4) : err.message);
    jt_search_free(search);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {c.knobs ^ (uint64_t)c.len << 32};
    jt_options opt = fuzz_draw_options(&c);
    opt.flags |= JT_KEEP_SPANS;
    jt_doc *const doc = jt_parse(c.text, c.len, &opt, NULL);
    if (doc) {
        oracle o = oracle_new(doc);
        for (size_t i = 0; i < 4; i++)
            fuzz_expect_same(&c, "an offset", oracle_check_offset(&o, rng_below(&r, c.len + 1)));
        for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
            opt.threads = rng_one_in(&r, 8) ? 3 : 1;
            check_search(&c, &o, &opt, r);
        }
        opt.gpu = JT_GPU_ON;
        if (getenv("FUZZ_SEARCH_GPU"))
            check_search(&c, &o, &opt, r);
        oracle_free(&o);
    }
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
