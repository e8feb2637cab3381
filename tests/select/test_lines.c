/* A stream parses its lines a batch at a time, with a selection or without. No result may show
 * that. */
#include "stream/stream.h"

/* Its names would shadow those in the header above. */
#include "jtape/edit.h"
#include "select/helpers.h"
#include "select/model.h"
#include "support/guard.h"

#define USUAL_LINE "{\"n\":%u,\"tag\":\"t%u\",\"in\":{\"x\":%u.5,\"s\":\"a\\nb\"},\"list\":[1,2]}"

/* Every `spacing` lines, one is of another kind. */
static text awkward_lines(size_t size, unsigned spacing)
{
    static const char *const others[] = {"\n",
                                         "\r\n",
                                         "{\"n\":1}\r\n",
                                         "{\"n\":1} \t\r\r\n",
                                         " {\"n\":1}\n",
                                         "{\"n\":\n1}\n",
                                         "{\"n\":1\n}\n",
                                         "{\"n\":1,\r\"tag\":2}\n",
                                         "{\"n\":1}{\"n\":2}\n",
                                         "{\"n\":1} x\n",
                                         "{\"n\":1,\"tag\":\"cut\n",
                                         "{\"n\":1e999,\"in\":{\"x\":0.99999999999999999}}\n",
                                         "{\"n\": \"\xC3\xA9\", \"tag\" :\t[ ] }\n",
                                         "[]\n",
                                         "7\n"};
    text lines = {0};
    for (unsigned i = 1; lines.len < size; i++) {
        text_printf(&lines, USUAL_LINE "\n", i, i % 89, i * 7);
        if (i % spacing == 0)
            text_add(&lines, others[i / spacing % COUNT_OF(others)]);
        if (i % 1500 == 0) {
            text_add(&lines, "{\"n\":1,\"tag\":\"");
            text_repeat(&lines, "x", 10 * (size_t)i);
            text_add(&lines, "\"}\n");
        }
    }
    text_add(&lines, "{\"n\":0}");
    return lines;
}

Test(lines, each_record_and_fault_is_that_of_a_whole_parse)
{
    text lines = awkward_lines(400000, 37);
    guard g = guard_new(lines.len);
    const jt_str placed = {guard_place(&g, lines.bytes, lines.len, GUARD_AFTER), lines.len};
    const char first[] = "{\"n\":1,\"tag\":\"t\",\"in\":{\"x\":1.5,\"s\":\"\"},\"list\":[1,2]}";
    jt_doc *const sample = parse_valid(first, 0);
    for (unsigned way = 0; way < 64; way++) {
        rng r = {way};
        static const jt_engine engines[] = {JT_ENGINE_AUTOMATON, JT_ENGINE_ANY, JT_ENGINE_SHORT};
        model m = {.count = 1}; /* one path of no steps, and no selection */
        if (way < 48)
            model_start(&m, &r, jt_root(sample));
        jt_engine_prefer(engines[way % 3]);
        const jt_options parse = {.flags = way & 1 ? JT_KEEP_SPANS : 0,
                                  .kernel = jt_kernel_name(has_simd() ? way / 2 % 2 : 0),
                                  .threads = way % 7 ? 1 : 2};
        const jt_stream_options opt = {.parse = &parse,
                                       .max_record = way % 5 ? 0 : 60 + 700 * (size_t)way,
                                       .range_start = way & 8 ? 1001 : 0,
                                       .range_end = way & 4 ? 300000 + 13 * (size_t)way : 0};
        size_t by_automaton = 0;
        const char *const difference = model_check_stream(&m, placed, opt, &by_automaton);
        cr_assert_null(difference, "%s: way %u, %s", difference, way,
                       way < 48 ? m.written.bytes : "");
        model_free(&m);
    }
    jt_doc_free(sample);
    guard_free(&g);
    text_free(&lines);
}

static void expect_batches(jt_engine engine, const char *paths)
{
    jt_engine_prefer(engine);
    text lines = {0};
    for (unsigned i = 0; i < 5000; i++)
        text_printf(&lines, USUAL_LINE "\r\n", i, 0u, i);
    jt_selection *const selection = paths ? select_valid(paths) : NULL;
    const jt_options parse = {.select = selection};
    jt_stream *const s =
        jt_stream_new_memory(lines.bytes, lines.len, &(jt_stream_options){.parse = &parse}, NULL);
    size_t count = 0, in_batches = 0;
    for (jt_record r; jt_stream_next(s, &r, NULL) == JT_OK; count++) {
        in_batches += s->group.next_line != s->group.lines_end;
        char expected[100];
        snprintf(expected, sizeof expected, "{\"n\":%zu,%s\"in\":{\"x\":%zu.5,\"s\":\"a\\nb\"}%s}",
                 count, paths ? "" : "\"tag\":\"t0\",", count, paths ? "" : ",\"list\":[1,2]");
        expect_printed(r.root, expected);
        cr_assert(jt_set(r.doc, jt_get(r.root, "in"), "x", jt_make_int64(-1)).slot_);
        jt_doc_trim(r.doc);
    }
    cr_expect(count == 5000 && in_batches > count / 2, "%zu of %zu", in_batches, count);
    jt_stream_free(s);
    jt_selection_free(selection);
    text_free(&lines);
}

Test(lines, most_come_in_batches_and_an_edit_leaves_the_next_alone)
{
    if (!has_simd())
        cr_skip_test("only the scalar kernel runs here");
#ifdef JT_TINY
    cr_skip_test("the sizes are tiny");
#endif
    expect_batches(JT_ENGINE_AUTOMATON, "$.n $.in");
    expect_batches(JT_ENGINE_SHORT, "$.n $.in");
    expect_batches(JT_ENGINE_ANY, NULL);
}

Test(lines, a_newline_that_was_learned_in_a_sequence_still_ends_a_line)
{
    jt_engine_prefer(JT_ENGINE_AUTOMATON);
    jt_selection *const selection = select_valid("$.n");
    const jt_options parse = {.select = selection};
    jt_stream *const s = jt_stream_new(&(jt_stream_options){.parse = &parse}, NULL);
    for (int as_lines = 0; as_lines < 2; as_lines++) {
        text json = {0};
        text_repeat(&json, as_lines ? "{\"n\":1}\n{\"n\":\n1}\n" : "\x1E{\"n\":\n1}\n", 500);
        cr_assert_eq(jt_stream_push(s, json.bytes, json.len, NULL), JT_OK);
        jt_stream_finish(s);
        size_t objects = 0;
        for (jt_record r; jt_stream_next(s, &r, NULL) != JT_END;)
            objects += jt_type_of(r.root) == JT_OBJECT;
        cr_expect_eq(objects, 500);
        jt_stream_reset(s);
        text_free(&json);
    }
    jt_stream_free(s);
    jt_selection_free(selection);
}
