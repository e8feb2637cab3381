/* jt_diff, both ways: between a document and an edited copy, and between its first two children. */
#include "edit/properties.h"
#include "fuzz.h"

static void check_both_ways(const fuzz_case *c, jt_value a, jt_value b)
{
    fuzz_expect_same(c, "the diff", check_diff(a, b));
    fuzz_expect_same(c, "the diff back", check_diff(b, a));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {c.knobs + c.len};
    const jt_options opt = {.flags = JT_ALLOW_NAN_INF | (fuzz_draw(&c, 2) ? JT_KEEP_SPANS : 0),
                            .gpu = JT_GPU_OFF};
    jt_doc *const doc = jt_parse(c.text, c.len, &opt, NULL);
    jt_doc *const edited = jt_parse(c.text, c.len, &opt, NULL);
    if (doc) {
        for (size_t n = rng_below(&r, 12); n > 0; n--)
            edit_at_random(&r, edited);
        check_both_ways(&c, jt_root(doc), jt_root(edited));
    }
    if (jt_size(jt_root(doc)) >= 2)
        check_both_ways(&c, jt_at(jt_root(doc), 0), jt_at(jt_root(doc), 1));
    jt_doc_free(edited);
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
