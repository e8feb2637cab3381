/* What the plugin lets through, and what stage 2 makes of an index that is in bounds but wrong. */
#include "document/doc.h"
#include "engine/engine.h"
#include "plugins/opencl/results.h"
#include "setup.h"
#include "support/guard.h"

enum { WINDOWS = 3, COUNT = 24 };

typedef struct filled_index {
    uint32_t ends[WINDOWS];
    uint16_t positions[COUNT];
} filled_index;

static jt_request_result check(filled_index filled)
{
    const jt_index_buffer index = {
        .ends = filled.ends, .bytes = 2 * TINY_WINDOW + 64, .window_bytes = TINY_WINDOW};
    return jt_cl_check_index(&index, COUNT);
}

Test(wrong_index, each_kind_of_impossible_index_is_refused)
{
    filled_index good = {{20, 20, COUNT}, {[20] = 0, 1, 2, 63}};
    for (uint16_t i = 0; i < 20; i++)
        good.positions[i] = 108 + i;
    cr_assert_eq(check(good), JT_RESULT_INDEXED);

    for (size_t i = 0; i < COUNT; i++) {
        filled_index bad = good;
        bad.positions[i] = i == 19 ? TINY_WINDOW : i == COUNT - 1 ? 64 : good.positions[i + 1];
        cr_assert_eq(check(bad), JT_RESULT_LOST, "position %zu", i);
    }
    static const uint32_t ends[][WINDOWS] = {
        {20, 19, COUNT}, {20, 20, COUNT - 1}, {20, 20, COUNT + 1}, {INT32_MAX, 20, COUNT}};
    for (size_t i = 0; i < JT_COUNT_OF(ends); i++) {
        filled_index bad = good;
        memcpy(bad.ends, ends[i], sizeof bad.ends);
        cr_assert_eq(check(bad), JT_RESULT_LOST, "ends %zu", i);
    }
    good.ends[1] |= JT_CL_FAULTY_WINDOW;
    cr_assert_eq(check(good), JT_RESULT_DECLINED);
}

enum { MOST_BYTES = 4096 };

/* The CPU's index, with one position in so many added or dropped, and faults overlooked. */
static jt_index_buffer lie(rng *random, size_t one_in, const uint8_t *json, size_t len)
{
    static uint32_t ends[MOST_BYTES / JT_BLOCK_BYTES + MOST_BYTES / 2];
    jt_index_buffer index = {
        .ends = ends, .bytes = jt_indexed_bytes(len), .window_bytes = JT_BLOCK_BYTES};
    uint16_t *const positions = (uint16_t *)(ends + jt_index_windows(&index));
    jt_carry carry = {0};
    uint32_t total = 0;
    for (size_t w = 0; w < jt_index_windows(&index); w++) {
        uint16_t right[JT_BLOCK_BYTES + JT_POSITIONS_SLACK];
        const size_t count = jt_kernel_choose(NULL, NULL)
                                 ->index(json + w * JT_BLOCK_BYTES, JT_BLOCK_BYTES, &carry, right);
        uint64_t bits = 0;
        for (size_t i = 0; count != JT_INDEX_FAULT && i < count; i++)
            bits |= (uint64_t)1 << right[i];
        for (uint16_t i = 0; i < JT_BLOCK_BYTES; i++) {
            if ((bits >> i & 1) != rng_one_in(random, one_in))
                positions[total++] = i;
        }
        ends[w] = total;
    }
    index.state = !carry.in_string        ? JT_OUTSIDE_STRINGS
                  : carry.escaped         ? JT_AT_ESCAPED_BYTE
                  : carry.backslash_found ? JT_AFTER_BACKSLASH
                                          : JT_IN_STRING;
    return index;
}

static size_t longest_string(jt_value v)
{
    jt_str s = {0};
    jt_as_string(v, &s);
    for (size_t i = 0; i < jt_size(v); i++)
        s.len = jt_max(s.len, jt_max(jt_key_at(v, i).len, longest_string(jt_at(v, i))));
    return s.len;
}

/* The result may be anything, but nothing outside the text may be read. */
Test(wrong_index, stage_2_stays_within_the_text, .init = set_up)
{
    static const char *const pieces[] = {
        "\"\",",         "\"\\n\",", "[[[\"a\"]]],",
        "\",\",",        "1,",       "-1.5e3,",
        "{\"\":null},",  " ",        "\"\\u00e9\\ud83d\\ude00\\u20ac\\u20ac\",",
        "\"a\\\"\\\\\","};
    rng random = {0};
    guard g = guard_new(MOST_BYTES);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    size_t refused = 0;
    text t = {0};
    for (size_t round = 0; round < 20000; round++) {
        text_clear(&t);
        text_add(&t, "[");
        while (t.len < 600)
            text_add(&t, RNG_PICK(&random, pieces));
        text_add(&t, "0]");
        if (round % 3 == 0)
            mutate_json(&random, &t);
        t.len = jt_min(t.len - rng_below(&random, jt_min(t.len, 2)), MOST_BYTES);
        jt_doc_reset(doc);
        doc->text = (jt_str){guard_place(&g, t.bytes, t.len, round % 2), t.len};
        doc->head.strings = doc->text.ptr;
        jt_doc_start_tape(doc);
        const jt_index_buffer index =
            lie(&random, 2 + round % 400, (const uint8_t *)doc->text.ptr, t.len);
        const jt_producer producer = {
            .kernel = doc->settings.kernel, .builder = &doc->builder, .index = &index};
        const jt_text_range whole = {.text = (const uint8_t *)doc->text.ptr, .end = t.len};
        jt_segment segment;
        const bool accepted = jt_produce(&producer, whole, &segment);
        const jt_checkpoint stop = segment.stop;
        if (stop.offset > t.len || doc->builder.out_of_memory ||
            (accepted && longest_string(jt_value_at(doc, doc->builder.root)) > t.len))
            cr_assert_fail("round %zu: stopped at %zu of %zu", round, stop.offset, t.len);
        refused += !accepted;
    }
    cr_assert(refused > 10000 && refused < 20000);
    text_free(&t);
    jt_doc_free(doc);
    guard_free(&g);
}
