/* What the tests of the shape engine share. Each test is a process, with a preference of its own.
 */
#ifndef SHAPE_SETUP_H
#define SHAPE_SETUP_H

#include "engine/dispatch.h"
#include "support/expect.h"

/* All but the scalar one, which is last. */
#define FOR_EACH_SIMD_KERNEL(opt)                                                                  \
    for (size_t k = 0; (opt).kernel = jt_kernel_name(k), jt_kernel_name(k + 1); k++)

static inline void insist_on_shapes(void)
{
    if (!jt_kernel_name(1))
        cr_skip_test("this CPU runs only the scalar kernel");
    jt_engine_prefer(JT_ENGINE_SHAPE);
}

/* Parses into `doc`, as the oracle would. Just these `engines` must run, unless that is NULL. */
static inline void expect_reuse(jt_doc *doc, const text *json, const jt_options *opt,
                                const char *engines)
{
    expect_same(compare_reuse(doc, json->bytes, json->len, opt), opt, json->bytes, json->len);
    if (engines && strcmp(jt_doc_engines(doc), engines) != 0)
        cr_assert_fail("taken by '%s', and not by '%s'\n  kernel %s: %s", jt_doc_engines(doc),
                       engines, opt->kernel, quoted(json->bytes, json->len));
}

#endif
