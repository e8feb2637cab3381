/* What the plugin lets through, and what stage 2 makes of an index that is in bounds but wrong. */
#include "document/doc.h"
#include "engine/engine.h"
#include "plugins/opencl/tray.h"
#include "setup.h"
#include "support/guard.h"

enum { WINDOWS = 3, COUNT = 24 };

typedef struct filled_tray {
    uint32_t words[WINDOWS];
    uint16_t positions[COUNT];
} filled_tray;

static bool is_sound(filled_tray filled)
{
    const jt_cl_tray tray = {filled.words, 2 * TINY_WINDOW + 64, TINY_WINDOW, COUNT};
    return jt_cl_tray_is_sound(&tray);
}

Test(wrong_index, each_kind_of_impossible_tray_is_refused)
{
    filled_tray good = {{20 << 1, 20 << 1 | 1, COUNT << 1}, {[20] = 0, 1, 2, 63}};
    for (uint16_t i = 0; i < 20; i++)
        good.positions[i] = 108 + i;
    cr_assert(is_sound(good));

    for (size_t i = 0; i < COUNT; i++) {
        filled_tray bad = good;
        bad.positions[i] = i == 19 ? TINY_WINDOW : i == COUNT - 1 ? 64 : good.positions[i + 1];
        cr_assert_not(is_sound(bad), "position %zu", i);
    }
    static const uint32_t ends[][WINDOWS] = {
        {20, 19, COUNT}, {20, 20, COUNT - 1}, {20, 20, COUNT + 1}, {INT32_MAX, 20, COUNT}};
    for (size_t i = 0; i < JT_COUNT_OF(ends); i++) {
        filled_tray bad = good;
        for (size_t w = 0; w < WINDOWS; w++)
            bad.words[w] = ends[i][w] << 1;
        cr_assert_not(is_sound(bad), "ends %zu", i);
    }
}

/* The CPU's index, with positions added and dropped, and faults overlooked. */
typedef struct liar {
    jt_index_source source;
    rng random;
    size_t one_in;
    const uint8_t *text;
    jt_carry carry;
    uint16_t positions[JT_BLOCK_BYTES + JT_POSITIONS_SLACK];
} liar;

static void *begin(jt_index_source *source, const uint8_t *json, size_t len)
{
    (void)len;
    liar *const l = (liar *)source;
    l->text = json;
    l->carry = (jt_carry){0};
    return l;
}

static bool next(void *job, jt_window *window)
{
    liar *const l = job;
    const size_t count =
        jt_kernel_choose(NULL, NULL)->index(l->text, JT_BLOCK_BYTES, &l->carry, l->positions);
    l->text += JT_BLOCK_BYTES;
    uint64_t bits = 0;
    for (size_t i = 0; count != JT_INDEX_FAULT && i < count; i++)
        bits |= (uint64_t)1 << l->positions[i];
    *window = (jt_window){l->positions, 0, JT_BLOCK_BYTES};
    for (uint16_t i = 0; i < JT_BLOCK_BYTES; i++) {
        if ((bits >> i & 1) != rng_one_in(&l->random, l->one_in))
            l->positions[window->count++] = i;
    }
    return true;
}

static void end(void *job, jt_carry *carry)
{
    *carry = ((liar *)job)->carry;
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
    liar l = {.source = {begin, next, end}};
    guard g = guard_new(4096);
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    size_t refused = 0;
    text t = {0};
    for (size_t round = 0; round < 20000; round++) {
        text_clear(&t);
        text_add(&t, "[");
        while (t.len < 600)
            text_add(&t, RNG_PICK(&l.random, pieces));
        text_add(&t, "0]");
        if (round % 3 == 0)
            mutate_json(&l.random, &t);
        t.len = jt_min(t.len - rng_below(&l.random, jt_min(t.len, 2)), 4096);
        l.one_in = 2 + round % 400;
        jt_doc_reset(doc);
        doc->text = (jt_str){guard_place(&g, t.bytes, t.len, round % 2), t.len};
        doc->head.strings = doc->text.ptr;
        jt_doc_start_tape(doc);
        const jt_producer producer = {
            .kernel = doc->settings.kernel, .builder = &doc->builder, .source = &l.source};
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
