/* What the tests of the short engine share. Each test is a process, with a preference of its own.
 */
#ifndef SHORT_SETUP_H
#define SHORT_SETUP_H

#include "engine/dispatch.h"
#include "support/expect.h"

/* All but the scalar one, which is last. */
#define FOR_EACH_SIMD_KERNEL(opt)                                                                  \
    for (size_t k = 0; (opt).kernel = jt_kernel_name(k), jt_kernel_name(k + 1); k++)

static inline void insist_on_short(void)
{
    if (!jt_kernel_name(1))
        cr_skip_test("this CPU runs only the scalar kernel");
    jt_engine_prefer(JT_ENGINE_SHORT);
}

static inline bool took_short(const jt_doc *doc)
{
    return strcmp(jt_doc_engines(doc), "short") == 0;
}

/*
 * Every kernel gives what the oracle does, and by the short engine if that is a document. So a text
 * that it declines for no reason fails too. True if the text is valid.
 */
static inline bool expect_short(const char *json, size_t len, jt_options opt)
{
    jt_error expected, err;
    opt.kernel = "scalar";
    jt_doc *const oracle = jt_parse(json, len, &opt, &expected);
    const unsigned how = opt.flags & JT_KEEP_SPANS ? COMPARE_SPANS : COMPARE_ROUNDING;
    FOR_EACH_SIMD_KERNEL (opt) {
        jt_doc *const doc = jt_parse(json, len, &opt, &err);
        expect_same(compare_errors(&err, &expected), &opt, json, len);
        if (doc) {
            expect_same(took_short(doc) ? NULL : "declined", &opt, json, len);
            expect_same(compare_values(jt_root(doc), jt_root(oracle), how), &opt, json, len);
            expect_same(jt_doc_consumed(doc) == jt_doc_consumed(oracle) ? NULL : "consumed", &opt,
                        json, len);
        }
        jt_doc_free(doc);
    }
    jt_doc_free(oracle);
    return oracle;
}

#endif
