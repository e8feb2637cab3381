/*
 * The compiler of schemas. The text is a schema, which then judges itself and its own parts. Every
 * reference loads the text again. A refusal must have its place, and a limit on memory or work must
 * give its own status or change no verdict.
 */
#include "fuzz.h"
#include "schema/model.h"
#include "support/allocator.h"

enum { MOST_PARTS = 24, AMPLE_WORK = 300000 };

static jt_status load_the_text(void *doc, const char *uri, jt_value *root)
{
    (void)uri;
    *root = jt_root(doc);
    return JT_OK;
}

static bool is_limit(jt_status status)
{
    return status == JT_ERR_WORK_LIMIT || status == JT_ERR_MEMORY_LIMIT ||
           status == JT_ERR_NO_MEMORY;
}

/* Fills `statuses` with the verdict on each part, or with the reason that there is no validator. */
static void judge_parts(jt_doc *doc, const jt_schema_options *opt, jt_status *statuses)
{
    jt_schema_error fault;
    jt_error err = {0};
    jt_schema *const schema = jt_schema_new(jt_root(doc), opt, &fault);
    MUST(!schema == (fault.status != JT_OK) && *fault.message);
    MUST(schema || is_limit(fault.status) || fault.value.slot_);
    jt_validator *const validator = schema ? jt_validator_new(schema, &err) : NULL;
    jt_value parts[MOST_PARTS] = {jt_root(doc)};
    for (size_t i = 0, count = 1; i < count; i++) {
        for (jt_iter it = jt_iterate(parts[i]); count < MOST_PARTS && jt_next(&it);)
            parts[count++] = it.value;
        statuses[i] = validator ? jt_validate(validator, parts[i], NULL)
                      : schema  ? err.status
                                : fault.status;
        if (statuses[i] == JT_ERR_INVALID)
            MUST(explained_verdict(validator, jt_root(doc), parts[i]) != JT_OK);
    }
    jt_validator_free(validator);
    jt_schema_free(schema);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    const jt_options parse = fuzz_draw_options(&c);
    jt_doc *const doc = jt_parse(c.text, c.len, &parse, NULL);
    if (doc) {
        counter memory;
        counter_init(&memory);
        jt_schema_options opt = {.dialect = (jt_dialect)fuzz_draw(&c, 3),
                                 .load = load_the_text,
                                 .load_context = doc,
                                 .allocator = &memory.allocator,
                                 .max_work = AMPLE_WORK};
        opt.check_formats = !fuzz_draw(&c, 2);
        jt_status ample[MOST_PARTS] = {JT_OK}, scant[MOST_PARTS] = {JT_OK};
        judge_parts(doc, &opt, ample);

        rng r = {c.knobs + ((uint64_t)c.len << 32)};
        if (rng_one_in(&r, 3))
            memory.fail_at = memory.calls + 1 + rng_below(&r, memory.calls);
        else if (rng_one_in(&r, 2))
            opt.max_memory = 1 + rng_below(&r, memory.peak);
        else
            opt.max_work = 1 + rng_below(&r, 200 * c.len);
        judge_parts(doc, &opt, scant);
        for (size_t i = 0; i < MOST_PARTS; i++)
            MUST(scant[i] == ample[i] || is_limit(scant[i]) || is_limit(ample[i]));
        MUST(memory.blocks == 0);
    }
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
