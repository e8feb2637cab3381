/* A refused allocation, or a low max_memory, gives its own status or changes nothing. */
#include "schedule.h"
#include "support/allocator.h"
#include "support/compare.h"

static void expect_same_result(const fuzz_case *c, const jt_doc *doc, const jt_error *err,
                               const jt_doc *reference, const jt_error *expected)
{
    fuzz_expect_same(c, "short of memory", compare_errors(err, expected));
    jt_range span;
    const unsigned how = jt_span(jt_root(reference), &span) == JT_OK ? COMPARE_SPANS : 0;
    fuzz_expect_same(c, "short of memory", compare_values(jt_root(doc), jt_root(reference), how));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    fuzz_draw_schedule(&c);
    jt_options opt = fuzz_draw_options(&c);
    jt_error expected, err;
    jt_doc *const reference = jt_parse(c.text, c.len, &opt, &expected);

    counter memory;
    counter_init(&memory);
    opt.allocator = &memory.allocator;
    opt.threads = fuzz_draw(&c, 4) == 3 ? 3 : 1;
    opt.kernel = fuzz_draw(&c, 4) == 3 ? "scalar" : NULL;
    if (fuzz_draw(&c, 2))
        opt.max_memory = 1 + 8 * (uint64_t)fuzz_draw(&c, 2048);
    else
        memory.fail_at = 2 + fuzz_draw(&c, 32);

    jt_doc *const doc = jt_doc_new(&opt, &err);
    if (doc)
        jt_parse_into(doc, c.text, c.len, &err);
    if (err.status == JT_ERR_NO_MEMORY) {
        MUST(memory.refusals == 1 && jt_type_of(jt_root(doc)) == JT_MISSING);
        jt_parse_into(doc, c.text, c.len, &err);
    }
    if (err.status != JT_ERR_MEMORY_LIMIT || !opt.max_memory)
        expect_same_result(&c, doc, &err, reference, &expected);

    jt_doc_free(doc);
    MUST(memory.blocks == 0 && (!opt.max_memory || memory.peak <= opt.max_memory));
    jt_doc_free(reference);
    fuzz_case_free(&c);
    return 0;
}
