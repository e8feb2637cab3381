/*
 * Every SIMD kernel against the scalar one: verdict, error, each value and each span. Also the
 * scalar kernel's values against the text, and each stage 1 against its definition.
 */
#include "fuzz.h"
#include "support/compare.h"
#include "support/stage1.h"
#include "support/verify.h"

/* The fault named must be the first, so the text before it has none, but for being unfinished. */
static void check_text_before_fault(const fuzz_case *c, const jt_options *opt, size_t offset)
{
    MUST(offset <= c->len);
    jt_error err;
    jt_doc_free(jt_parse(c->text, offset, opt, &err));
    const bool clean =
        err.status == JT_OK || err.status == JT_ERR_TRUNCATED || err.status == JT_ERR_EMPTY;
    fuzz_expect_same(c, "the text before the first fault", clean ? NULL : err.message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = fuzz_draw_options(&c);
    const bool reuse = fuzz_draw(&c, 4) == 3;
    const size_t window_bytes = 64 * (1 + (size_t)fuzz_draw(&c, 4));

    jt_error expected, err;
    opt.kernel = "scalar";
    jt_doc *const oracle = jt_parse(c.text, c.len, &opt, &expected);
    if (!oracle)
        check_text_before_fault(&c, &opt, expected.offset);
    else if (!(opt.flags & LENIENT_FLAGS))
        fuzz_expect_same(&c, "scalar", verify_document(jt_root(oracle), c.text, c.len, opt.flags));

    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        opt.kernel = jt_kernel_name(k);
        fuzz_expect_same(&c, opt.kernel, compare_stage1(opt.kernel, c.text, c.len, window_bytes));
        jt_doc *doc;
        if (reuse) { /* after half the text, which leaves containers open */
            doc = jt_doc_new(&opt, NULL);
            jt_parse_into(doc, c.text, c.len / 2, NULL);
            jt_parse_into(doc, c.text, c.len, &err);
        } else {
            doc = jt_parse(c.text, c.len, &opt, &err);
        }
        fuzz_expect_same(&c, opt.kernel, compare_errors(&err, &expected));
        if (oracle) {
            const unsigned how = opt.flags & JT_KEEP_SPANS ? COMPARE_SPANS : COMPARE_ROUNDING;
            fuzz_expect_same(&c, opt.kernel, compare_values(jt_root(doc), jt_root(oracle), how));
            MUST(jt_doc_consumed(doc) == jt_doc_consumed(oracle));
        }
        jt_doc_free(doc);
    }
    jt_doc_free(oracle);
    fuzz_case_free(&c);
    return 0;
}
