/*
 * JT_WRITE_KEEP_TEXT, in each dialect: see tests/edit/properties.h. Also JSON5 itself: what is
 * written anew from it is JSON, with the same values.
 */
#include <stdlib.h>

#include "edit/properties.h"
#include "fuzz.h"
#include "jtape/write.h"
#include "support/compare.h"

static void check_json5(const fuzz_case *c)
{
    const jt_options json5 = {.flags = JT_ALLOW_JSON5 | JT_KEEP_SPANS};
    const jt_options strict = {.flags = JT_ALLOW_NAN_INF, .gpu = JT_GPU_OFF};
    const jt_write_options as_typed = {.flags = JT_WRITE_NUMBERS_AS_TYPED | JT_WRITE_NAN_INF};
    jt_doc *const doc = jt_parse(c->text, c->len, &json5, NULL);
    if (!doc)
        return;
    size_t len;
    jt_error err;
    char *const json = jt_to_json(jt_root(doc), &len, &as_typed, NULL);
    jt_doc *const again = jt_parse(json, len, &strict, &err);
    fuzz_expect_same(c, "JSON5 as JSON",
                     again ? compare_values(jt_root(doc), jt_root(again), 0) : err.message);
    jt_doc_free(again);
    jt_doc_free(doc);
    free(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t dialects[] = {JT_ALLOW_JSON5, 0, JT_ALLOW_COMMENTS | JT_COPY_INPUT,
                                        JT_ALLOW_COMMENTS | JT_ALLOW_TRAILING_COMMAS |
                                            JT_ALLOW_NAN_INF | JT_REPLACE_BAD_UNICODE};
    fuzz_case c = fuzz_case_read(data, size);
    rng r = {c.knobs + c.len};
    check_json5(&c);
    fuzz_expect_same(&c, "kept text", check_kept_text(&r, c.text, c.len, dialects[c.knobs % 4]));
    fuzz_case_free(&c);
    return 0;
}
