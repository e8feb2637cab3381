/*
 * The short engine of every kernel against the oracle, in a new document and in a used one. It must
 * also take every text that is within its limits and strict JSON, so that it cannot pass by
 * declining.
 */
#include <string.h>

#include "engine/dispatch.h"
#include "fuzz.h"
#include "support/compare.h"
#include "support/verify.h"

static bool is_for_short_engine(const fuzz_case *c, const jt_options *opt)
{
    const size_t longest = opt->flags & JT_KEEP_SPANS ? JT_SHORT_BYTES / 2 : JT_SHORT_BYTES;
    if (c->len == 0 || c->len > longest || c->text[0] == '\xEF' ||
        opt->flags & (JT_ALLOW_COMMENTS | JT_ONE_VALUE))
        return false;
    jt_options strict = *opt;
    strict.flags &= ~LENIENT_FLAGS;
    strict.kernel = "scalar";
    strict.max_depth = opt->max_depth ? opt->max_depth : JT_SHORT_DEPTH;
    jt_doc *const doc = jt_parse(c->text, c->len, &strict, NULL);
    jt_doc_free(doc);
    return doc;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = fuzz_draw_options(&c), scalar = opt;
    scalar.kernel = "scalar";
    jt_engine_prefer(JT_ENGINE_SHORT);
    const bool is_due = is_for_short_engine(&c, &opt);
    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        opt.kernel = jt_kernel_name(k);
        fuzz_expect_same(&c, opt.kernel, compare_parses(c.text, c.len, &opt, &scalar));
        /* This one has less room than the text needs, and so must find more on the way. */
        jt_doc *const doc = jt_parse("[]", 2, &opt, NULL);
        fuzz_expect_same(&c, opt.kernel, compare_reuse(doc, c.text, c.len, &opt));
        if (is_due && strcmp(jt_doc_engines(doc), "short") != 0)
            fuzz_expect_same(&c, opt.kernel, "the short engine declined a valid text");
        jt_doc_free(doc);
    }
    fuzz_case_free(&c);
    return 0;
}
