/*
 * The wide engine against the oracle, on this CPU or in emulation: see mk/parts/wide.mk. Spaces
 * before the text move it across the ends of blocks, groups and the first window. A second parse
 * has one byte changed, in the same document.
 */
#include <string.h>

#include "engine/dispatch.h"
#include "fuzz.h"
#include "support/compare.h"
#include "support/text.h"
#include "support/verify.h"

/*
 * To decline is never wrong, so only this can see it done too much. The least window holds 512
 * bytes and 128 tokens, and a value must end within those: each level takes up to three.
 */
enum { ALWAYS_TAKEN_BYTES = 512, ALWAYS_TAKEN_LEVELS = 41 };

static bool nests_within(jt_value v, size_t levels)
{
    for (jt_iter it = jt_iterate(v); jt_next(&it);)
        if (levels == 0 || !nests_within(it.value, levels - 1))
            return false;
    return true;
}

static bool must_be_taken(const jt_doc *doc, const jt_options *opt, size_t len)
{
    return jt_size(jt_root(doc)) > 0 && jt_type_of(jt_root(doc)) != JT_STRING &&
           len <= ALWAYS_TAKEN_BYTES && !(opt->flags & (LENIENT_FLAGS | JT_ONE_VALUE)) &&
           opt->threads == 1 && nests_within(jt_root(doc), ALWAYS_TAKEN_LEVELS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char damage[] = "\",:[}\\ 1\xC3";
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = fuzz_draw_options(&c);
    opt.kernel = "avx512";
    opt.threads = fuzz_draw(&c, 4) == 3 ? 2 : 1;
    jt_engine_prefer(JT_ENGINE_WIDE);

    text json = {0};
    text_repeat(&json, " ", fuzz_draw(&c, 2) ? fuzz_draw(&c, 512) : 0);
    text_append(&json, c.text, c.len);
    /* Exactly as long as the text, for the sanitizer. */
    char *const exact = malloc(json.len + !json.len);
    MUST(exact);
    memcpy(exact, json.bytes, json.len);

    jt_doc *const doc = jt_doc_new(&opt, NULL);
    MUST(doc);
    fuzz_expect_same(&c, "wide", compare_reuse(doc, exact, json.len, &opt));
    if (must_be_taken(doc, &opt, json.len))
        fuzz_expect_same(&c, "the engines",
                         strcmp(jt_doc_engines(doc), "wide") == 0 ? NULL : jt_doc_engines(doc));
    if (c.len) {
        exact[json.len - 1 - fuzz_draw(&c, 8192) % c.len] =
            damage[fuzz_draw(&c, sizeof damage - 1)];
        fuzz_expect_same(&c, "wide, damaged", compare_reuse(doc, exact, json.len, &opt));
    }
    jt_doc_free(doc);
    free(exact);
    text_free(&json);
    fuzz_case_free(&c);
    return 0;
}
