/*
 * The shape engine of every kernel against the oracle, in a document that is reused. It learns from
 * the text, then gets a copy with one byte changed, where it may expect a gap, and then the text
 * again. What comes before a NUL, if there is one, is a text of its own that goes first.
 */
#include <string.h>

#include "engine/dispatch.h"
#include "fuzz.h"
#include "support/compare.h"

static void parse_next(const fuzz_case *c, jt_doc *doc, const jt_options *opt, size_t from,
                       size_t to)
{
    fuzz_expect_same(c, opt->kernel, compare_reuse(doc, c->text + from, to - from, opt));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char damage[] = "\",:}\\ 1\xC3";
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = fuzz_draw_options(&c);
    const uint32_t kernels = fuzz_simd_kernels();
    opt.kernel = jt_kernel_name(fuzz_draw(&c, 4) % (kernels + !kernels));
    /* Left to itself the engine gives up at times, and so hands over at other places. */
    jt_engine_prefer(fuzz_draw(&c, 4) == 3 ? JT_ENGINE_ANY : JT_ENGINE_SHAPE);
    const char wrong = damage[fuzz_draw(&c, sizeof damage - 1)];

    jt_doc *const doc = jt_doc_new(&opt, NULL);
    const char *const nul = memchr(c.text, 0, c.len);
    const size_t start = nul ? (size_t)(nul - c.text) + 1 : 0;
    if (nul)
        parse_next(&c, doc, &opt, 0, start - 1);
    parse_next(&c, doc, &opt, start, c.len);
    if (start < c.len) {
        char *const byte = c.text + c.len - 1 - fuzz_draw(&c, 8192) % (c.len - start);
        const char right = *byte;
        *byte = wrong;
        parse_next(&c, doc, &opt, start, c.len);
        *byte = right;
        parse_next(&c, doc, &opt, start, c.len);
    }
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
