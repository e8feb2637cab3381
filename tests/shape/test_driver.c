/* When the shape engine runs, what it keeps, and its handovers. */
#include <stdio.h>

#include "jtape/stream.h"
#include "setup.h"
#include "support/allocator.h"
#include "support/generate.h"

/* The slowest SIMD kernel has no other fast engine to choose from. */
static jt_options narrowest_kernel(jt_options opt)
{
    if (!jt_kernel_name(1))
        cr_skip_test("this CPU runs only the scalar kernel");
    size_t k = 0;
    while (jt_kernel_name(k + 2))
        k++;
    opt.kernel = jt_kernel_name(k);
    opt.gpu = JT_GPU_OFF;
    return opt;
}

static void add_orders(text *json, size_t count, const char *between)
{
    for (size_t i = 0; i < count; i++)
        text_printf(json, "{\"id\":%zu,\"customer\":\"customer number %zu\",\"price\":%zu.25}%s", i,
                    i, i, between);
}

/* A text must be longer than the short engine takes. */
#ifdef JT_TINY
#define UNLESS_TINY(real, tiny) (tiny)
#else
#define UNLESS_TINY(real, tiny) (real)
#endif

static text orders(size_t count)
{
    text json = {0};
    text_add(&json, "[");
    add_orders(&json, count, ",");
    text_add(&json, "0]");
    return json;
}

static void expect_fresh(const text *json, const jt_options *opt, const char *engines)
{
    jt_doc *const doc = jt_parse(json->bytes, json->len, opt, NULL);
    cr_assert_str_eq(jt_doc_engines(doc), engines);
    expect_same(verify_document(jt_root(doc), json->bytes, json->len, opt->flags), opt, json->bytes,
                json->len);
    jt_doc_free(doc);
}

Test(driver, shapes_are_learned_from_a_long_text_or_for_many)
{
    const jt_options opt = narrowest_kernel(options_with(0));
    text few = orders(UNLESS_TINY(100, 2)), many = orders(4000);
    expect_fresh(&few, &opt, "two-pass");
    expect_fresh(&many, &opt, "shape");
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    expect_reuse(doc, &few, &opt, "shape");
    jt_engine_prefer(JT_ENGINE_TWO_PASS);
    expect_reuse(doc, &many, &opt, "two-pass");
    jt_doc_free(doc);
    text_free(&few);
    text_free(&many);
}

#ifndef JT_TINY
Test(driver, a_first_text_of_middling_size_is_not_learned_but_the_second_is)
{
    counter c;
    counter_init(&c);
    const jt_options opt = narrowest_kernel(counter_options(&c));
    text json = orders(1000);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    expect_reuse(doc, &json, &opt, "two-pass");
    const size_t calls = c.calls;
    expect_reuse(doc, &json, &opt, "shape");
    cr_assert_eq(c.calls, calls);
    jt_doc_free(doc);
    text_free(&json);
}
#endif

Test(driver, the_environment_names_an_engine)
{
    jt_error err;
    setenv("JTAPE_ENGINE", "shapes", 1);
    cr_assert_null(jt_parse("[]", 2, NULL, &err));
    cr_assert(err.status == JT_ERR_KERNEL && strstr(err.message, "JTAPE_ENGINE"));
    setenv("JTAPE_ENGINE", "shape", 1);
    const jt_options opt = narrowest_kernel(options_with(0));
    text json = orders(1);
    expect_fresh(&json, &opt, "shape");
    text_free(&json);
}

Test(driver, keys_that_never_repeat_go_to_two_pass_and_shapes_get_another_chance)
{
    const jt_options opt = narrowest_kernel(options_with(0));
    text map = {0}, regular = orders(UNLESS_TINY(100, 10));
    text_add(&map, "{");
    for (size_t i = 0; i < 15000; i++)
        text_printf(&map, "\"k%zu\":0,", i);
    text_add(&map, "\"\":0}");
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    expect_reuse(doc, &map, &opt, "shape+two-pass");
    expect_reuse(doc, &regular, &opt, NULL);
    for (size_t i = 0; i < 1000; i++)
        jt_parse_into(doc, regular.bytes, regular.len, NULL);
    expect_reuse(doc, &regular, &opt, "shape");
    jt_doc_free(doc);
    text_free(&map);
    text_free(&regular);
}

Test(driver, an_engine_that_keeps_giving_up_is_tried_less_and_less)
{
    enum { MESSAGES = 500 };
    const jt_options opt = narrowest_kernel(options_with(0));
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    text map = {0};
    size_t tries = 0;
    for (size_t message = 0; message < MESSAGES; message++) {
        text_clear(&map);
        for (size_t i = 0; i < 200; i++)
            text_printf(&map, "%c\"k%zu_%zu\":0", i ? ',' : '{', message, i);
        text_add(&map, "}");
        cr_assert_eq(jt_parse_into(doc, map.bytes, map.len, NULL), JT_OK);
        tries += strstr(jt_doc_engines(doc), "shape") != NULL;
    }
    cr_assert(tries > 1 && tries < MESSAGES / 3, "%zu tries", tries);
    jt_doc_free(doc);
    text_free(&map);
}

Test(driver, more_keys_than_the_small_table_holds_get_the_large_one)
{
    const jt_options opt = narrowest_kernel(options_with(0));
    jt_engine_prefer(JT_ENGINE_SHAPE);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    text json = {0};
    text_add(&json, "{\"a\":1}");
    expect_reuse(doc, &json, &opt, "shape");
    const size_t with_small_table = jt_doc_memory(doc).reserved;
    json.len--;
    for (size_t i = 0; i < 100; i++)
        text_printf(&json, ",\"a%zu\":1", i);
    text_add(&json, "}");
    expect_reuse(doc, &json, &opt, "shape");
    cr_assert_gt(jt_doc_memory(doc).reserved, with_small_table);
    jt_doc_free(doc);
    text_free(&json);
}

/* The two-pass engine takes the NaN and some way beyond, and hands back in the middle of the text.
 */
Test(driver, handovers_at_every_sort_of_place, .init = insist_on_shapes)
{
    rng r = {11};
    text json = {0};
    jt_options opt = JT_OPTIONS_INIT;
    FOR_EACH_SIMD_KERNEL (opt)
        for (size_t family = 0; family < 40; family++) {
            opt.flags = JT_ALLOW_NAN_INF | JT_ALLOW_TRAILING_COMMAS |
                        ((uint32_t)family & (JT_KEEP_SPANS | JT_COPY_INPUT));
            text_clear(&json);
            text_add(&json, "{\"a\":[1.5,NaN,],\"b\":");
            generate_alike(&r, family, 40000, &json);
            text_add(&json, "}");
            jt_doc *const doc = jt_doc_new(&opt, NULL);
            expect_reuse(doc, &json, &opt, "shape+two-pass");
            json.bytes[json.len - 1 - rng_below(&r, 9000)] = (char)rng_next(&r);
            expect_reuse(doc, &json, &opt, NULL);
            jt_doc_free(doc);
        }
    text_free(&json);
}

Test(driver, threads_and_streams_use_it)
{
    jt_options opt = narrowest_kernel(options_with(JT_COPY_INPUT));
    opt.threads = 3;
    text json = orders(UNLESS_SANITIZED(20000, 60000)), lines = {0};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_assert(strstr(jt_doc_engines(doc), "shape"));
    cr_assert_null(verify_document(jt_root(doc), json.bytes, json.len, opt.flags));
    jt_doc_free(doc);

    char ending[1500];
    snprintf(ending, sizeof ending, "%*s\n", UNLESS_TINY(1400, 0), "");
    add_orders(&lines, 1000, ending);
    opt = narrowest_kernel(options_with(0));
    jt_stream_options how = JT_STREAM_OPTIONS_INIT;
    how.parse = &opt;
    jt_stream *const stream = jt_stream_new_memory(lines.bytes, lines.len, &how, NULL);
    size_t count = 0, by_shape = 0;
    for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK; count++) {
        by_shape += strcmp(jt_doc_engines(record.doc), "shape") == 0;
        cr_assert(integer_is(jt_get(record.root, "id"), (int64_t)count));
    }
    cr_assert(count == 1000 && by_shape > 990);
    jt_stream_free(stream);
    text_free(&json);
    text_free(&lines);
}

Test(driver, what_is_learned_is_bounded_and_goes_with_a_trim)
{
    counter c;
    counter_init(&c);
    const jt_options opt = narrowest_kernel(counter_options(&c));
    jt_engine_prefer(JT_ENGINE_SHAPE);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    const size_t empty = c.bytes;
    text json = {0};
    for (size_t i = 0; i < 5000; i++) {
        text_clear(&json);
        text_printf(&json, "{\"a%zu\":{\"b%zu\":1,\"c\":2}}", i % 30, i);
        expect_reuse(doc, &json, &opt, "shape");
    }
    cr_assert(c.bytes > empty && c.peak < empty + 160 * 1024, "%zu at most", c.peak);
    cr_assert_eq(jt_doc_memory(doc).reserved, c.bytes);
    jt_doc_trim(doc);
    cr_assert_eq(c.bytes, empty);
    expect_same(verify_document(jt_root(doc), json.bytes, json.len, 0), &opt, json.bytes, json.len);
    jt_doc_free(doc);
    text_free(&json);
}

static size_t least_memory(const text *json, jt_options opt)
{
    size_t too_little = 1, enough = 64 << 20;
    while (enough - too_little > 1) {
        opt.max_memory = too_little + (enough - too_little) / 2;
        jt_doc *const doc = jt_parse(json->bytes, json->len, &opt, NULL);
        *(doc ? &enough : &too_little) = opt.max_memory;
        jt_doc_free(doc);
    }
    return enough;
}

Test(driver, its_memory_never_costs_a_text_its_parse)
{
    counter c;
    counter_init(&c);
    jt_options opt = narrowest_kernel(counter_options(&c));
    text json = orders(8000);
    jt_engine_prefer(JT_ENGINE_TWO_PASS);
    opt.max_memory = least_memory(&json, opt);
    jt_engine_prefer(JT_ENGINE_SHAPE);
    c.peak = 0;
    jt_doc *const tight = jt_parse(json.bytes, json.len, &opt, NULL);
    cr_assert(tight && c.peak <= opt.max_memory);
    jt_doc_free(tight);

    opt.max_memory = 0;
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    c.fail_at = c.calls + 1;
    c.keep_failing = true;
    cr_assert_eq(jt_parse_into(doc, "[1]", 3, NULL), JT_OK);
    cr_assert(c.refusals > 0 && strcmp(jt_doc_engines(doc), "two-pass") == 0);
    jt_doc_free(doc);
    text_free(&json);
}

/* A file's strings are ended where they lie, behind the parse. A fault must find them as they were.
 */
Test(driver, a_refused_file_keeps_its_text)
{
    static const char *const endings[] = {"x]", "{\"a\":1,\"a\":2}]", "\"unfinished"};
    for (size_t i = 0; i < 2 * COUNT_OF(endings); i++) {
        jt_engine_prefer(i % 2 ? JT_ENGINE_SHAPE : JT_ENGINE_TWO_PASS);
        const jt_options opt = narrowest_kernel(options_with(JT_REJECT_DUPLICATES));
        text json = orders(1000);
        json.len -= 2;
        text_add(&json, endings[i / 2]);
        FILE *const file = tmpfile();
        cr_assert(fwrite(json.bytes, json.len, 1, file) == 1 && fseek(file, 0, SEEK_SET) == 0);
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        jt_error from_file, from_memory;
        cr_assert_neq(jt_parse_fd_into(doc, fileno(file), &from_file), JT_OK);
        cr_assert_null(jt_parse(json.bytes, json.len, &opt, &from_memory));
        cr_assert_null(compare_errors(&from_file, &from_memory));
        cr_assert(jt_doc_text(doc).len == json.len &&
                  memcmp(jt_doc_text(doc).ptr, json.bytes, json.len) == 0);
        jt_doc_free(doc);
        fclose(file);
        text_free(&json);
    }
}
