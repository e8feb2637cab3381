/* The automaton and its hand-over change no result, so these tests look at who ran, and at memory.
 */
#include "document/doc.h"
#include "engine/automaton/table.h"
#include "select/helpers.h"
#include "select/model.h"
#include "support/allocator.h"

static void needs_real_sizes(void)
{
#ifdef JT_TINY
    cr_skip_test("the sizes are tiny");
#endif
    if (!has_simd())
        cr_skip_test("only the scalar kernel runs here");
    jt_engine_prefer(JT_ENGINE_ANY);
}

TestSuite(witnesses, .init = needs_real_sizes);

/* Every member has other white space than the last. */
static text ragged_document(size_t size)
{
    text json = {0};
    rng r = {1};
    text_add(&json, "{\"data\":[0");
    while (json.len < size)
        text_printf(&json, ",%*s{\"n\"%*s:%*s1}", (int)rng_below(&r, 20), "",
                    (int)rng_below(&r, 20), "", (int)rng_below(&r, 20), "");
    text_add(&json, "],\"meta\":{\"id\":7}}");
    return json;
}

Test(witnesses, the_automaton_takes_a_regular_text_and_makes_chains)
{
    jt_selection *const selection = select_valid("$.data[*].x");
    text json = long_document(2000000);
    for (size_t k = 0; jt_kernel_name(k + 1); k++) {
        const jt_options opt = {.kernel = jt_kernel_name(k), .select = selection};
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
        cr_assert_str_eq(jt_doc_engines(doc), "automaton");
        const jt_automaton *const a = jt_automaton_of(&doc->builder);
        size_t longest = 0, siblings = 0, steady = 0;
        for (size_t i = 0; i < a->chain_count; i++)
            longest = jt_max(longest, a->chains[i].skip);
        for (size_t i = 0; i < a->stride_count; i++) {
            siblings += (a->strides[i].act & JT_ANY_OPS) == (JT_CLOSES_OBJECT | JT_OPENS_OBJECT);
            steady += a->strides[i].steady_len;
        }
        cr_expect_geq(longest, strlen(",\"kind\":\"plain\",\"on\":true,\"size\":120"));
        const jt_value data = jt_get(jt_root(doc), "data");
        cr_expect_eq(jt_key_at(jt_at(data, 1), 0).ptr, jt_key_at(jt_at(data, 9000), 0).ptr);
        cr_expect(a->stride_count < 20 && siblings == 1);
        cr_expect_gt(steady, 0);
        jt_doc_free(doc);
    }
    text_free(&json);
    jt_selection_free(selection);
}

Test(witnesses, a_chain_holds_values_that_differ_but_for_their_form)
{
    jt_selection *const selection = select_valid("$[*].n");
    text json = {0};
    rng r = {1};
    while (json.len < 1000000)
        text_printf(&json, "%c{\"n\":1,\"id\":%d,\"hash\":\"%016llx\",\"rate\":-0.%03d}",
                    json.len ? ',' : '[', 100000 + (int)rng_below(&r, 900000),
                    (unsigned long long)rng_next(&r), (int)rng_below(&r, 1000));
    text_add(&json, "]");
    jt_engine_prefer(JT_ENGINE_AUTOMATON);
    jt_doc *const doc = jt_parse(json.bytes, json.len, &(jt_options){.select = selection}, NULL);
    const jt_automaton *const a = jt_automaton_of(&doc->builder);
    size_t longest = 0;
    for (size_t i = 0; i < a->chain_count; i++)
        longest = jt_max(longest, a->chains[i].skip);
    cr_expect_eq(longest, strlen(",\"id\":123456,\"hash\":\"0123456789abcdef\",\"rate\":-0.123"));
    jt_doc_free(doc);
    text_free(&json);
    jt_selection_free(selection);
}

Test(witnesses, it_passes_the_keys_of_a_map_like_values)
{
    jt_engine_prefer(JT_ENGINE_AUTOMATON);
    jt_selection *const selection = select_valid("$.*.a");
    text json = {0};
    for (unsigned i = 0; i < 20000; i++)
        text_printf(&json, "%c\"%u\":{\"a\":1,\"b\":\"some text that is dropped\"}", i ? ',' : '{',
                    1000 + i);
    text_add(&json, "}");
    jt_doc *const doc = jt_parse(json.bytes, json.len, &(jt_options){.select = selection}, NULL);
    cr_assert_str_eq(jt_doc_engines(doc), "automaton");
    cr_expect_lt(jt_automaton_of(&doc->builder)->stride_count, 20);
    jt_doc_free(doc);
    text_free(&json);
    jt_selection_free(selection);
}

Test(witnesses, it_hands_over_where_it_loses_and_comes_back)
{
    jt_selection *const selection = select_valid("$.meta.id");
    text ragged = ragged_document(2000000), regular = long_document(2000000);
    /* The narrowest kernel, since the wide engine would also beat it on records this dense. */
    jt_options opt = {.select = selection};
    for (size_t k = 0; jt_kernel_name(k + 1); k++)
        opt.kernel = jt_kernel_name(k);
    jt_doc *const doc = jt_doc_new(&opt, NULL);
    cr_assert_eq(jt_parse_into(doc, ragged.bytes, ragged.len, NULL), JT_OK);
    cr_expect(strstr(jt_doc_engines(doc), "automaton+"), "%s", jt_doc_engines(doc));
    cr_expect_lt(jt_automaton_of(&doc->builder)->bytes, ragged.len / 50);
    cr_assert_eq(jt_parse_into(doc, regular.bytes, regular.len, NULL), JT_OK);
    cr_expect_str_eq(jt_doc_engines(doc), "automaton");
    jt_doc_free(doc);
    text_free(&ragged);
    text_free(&regular);
    jt_selection_free(selection);
}

Test(witnesses, it_takes_a_streams_records_but_no_first_short_text)
{
    model m = {.count = 0, .selection = select_valid("")};
    text json = long_document(1000000);
    size_t elements = 0, lines = 0;
    cr_expect_null(model_check_stream(&m, (jt_str){json.bytes, json.len},
                                      (jt_stream_options){.elements = "/data"}, &elements));
    for (char *at = json.bytes; (at = strstr(at, "},{")); at++)
        at[1] = '\n';
    cr_expect_null(
        model_check_stream(&m, (jt_str){json.bytes, json.len}, (jt_stream_options){0}, &lines));
    cr_expect(elements > 7000 && lines > 7000, "%zu elements, %zu lines", elements, lines);
    text_free(&json);

    json = long_document(20000);
    jt_doc *const doc = jt_doc_new(&(jt_options){.select = m.selection}, NULL);
    for (int round = 0; round < 4; round++) {
        cr_assert_eq(jt_parse_into(doc, json.bytes, json.len, NULL), JT_OK);
        cr_expect_eq(strcmp(jt_doc_engines(doc), "automaton") == 0, round >= 2);
    }
    jt_doc_free(doc);
    text_free(&json);
    model_free(&m);
}

static int read_text(void *context, char *buffer, size_t size, size_t *len)
{
    jt_str *const rest = context;
    memcpy(buffer, rest->ptr, *len = jt_min(size, rest->len));
    *rest = (jt_str){rest->ptr + *len, rest->len - *len};
    return 0;
}

static jt_status parse_either_way(jt_doc *doc, const text *json, bool reads)
{
    return reads ? jt_parse_callback_into(doc, read_text, &(jt_str){json->bytes, json->len}, NULL)
                 : jt_parse_into(doc, json->bytes, json->len, NULL);
}

Test(witnesses, memory_follows_the_selection_and_not_the_text)
{
    jt_selection *const selection = select_valid("$.meta.id");
    text texts[] = {long_document(12 << 20), ragged_document(12 << 20)};
    for (unsigned way = 0; way < 16; way++) {
        counter c;
        counter_init(&c);
        jt_options opt = counter_options(&c);
        opt.select = selection;
        opt.flags = way & 2 ? JT_COPY_INPUT : JT_KEEP_SPANS;
        opt.max_memory = way & 4 ? 200000 : 0;
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        cr_assert_eq(parse_either_way(doc, &texts[way & 1], way & 8), JT_OK, "way %u", way);
        expect_printed(jt_root(doc), "{\"meta\":{\"id\":7}}");
        cr_expect_eq(jt_doc_consumed(doc), texts[way & 1].len);
        cr_expect_leq(doc->consumed, way & 10 ? 100 : texts[way & 1].len, "what readers may read");
        cr_expect_leq(c.peak, way & 4 ? 200000 : 4 << 20, "way %u: %zu bytes", way, c.peak);
        cr_expect_eq(jt_doc_memory(doc).reserved, c.bytes);
        jt_doc_trim(doc);
        cr_expect_lt(c.bytes, 1 << 20, "way %u: %zu bytes", way, c.bytes);
        jt_doc_free(doc);
        cr_expect_eq(c.blocks, 0);
    }

    /* These need a whole tape, but only during the parse. */
    const jt_options whole[] = {
        {.flags = JT_REJECT_DUPLICATES}, {.threads = 4}, {.kernel = "scalar"}};
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        jt_options opt = whole[i];
        opt.select = selection;
        jt_doc *const doc = jt_parse(texts[0].bytes, texts[0].len, &opt, NULL);
        expect_printed(jt_root(doc), "{\"meta\":{\"id\":7}}");
        cr_expect_lt(jt_doc_memory(doc).reserved, 300000);
        jt_doc_free(doc);
    }
    text_free(&texts[0]);
    text_free(&texts[1]);
    jt_selection_free(selection);
}

Test(witnesses, a_refused_allocation_gives_its_status_or_changes_nothing)
{
    text json = long_document(400000);
    const char *const paths[] = {"$.data[*]['x','text']", "$.data[7].n", "$.meta"};
    for (unsigned way = 0; way < 8; way++) {
        jt_engine_prefer(way & 1 ? JT_ENGINE_AUTOMATON : JT_ENGINE_TWO_PASS);
        for (size_t call = 1, refusals = 1; refusals > 0; call++) {
            counter c;
            counter_init(&c);
            c.fail_at = call;
            jt_options opt = counter_options(&c);
            opt.flags = way & 4 ? JT_REJECT_DUPLICATES : 0;
            jt_error err;
            jt_selection *const selection = jt_selection_new(paths, 3, &opt, &err);
            opt.select = selection;
            jt_doc *const doc = selection ? jt_doc_new(&opt, &err) : NULL;
            const jt_status status = doc ? parse_either_way(doc, &json, way & 2) : err.status;
            cr_assert(status == JT_ERR_NO_MEMORY
                          ? c.refusals > 0 && !jt_type_of(jt_root(doc))
                          : integer_is(jt_pointer(jt_root(doc), "/data/7/n"), 7),
                      "way %u, call %zu: status %d", way, call, status);
            refusals = c.refusals;
            c.fail_at = 0;
            if (doc)
                cr_assert_eq(parse_either_way(doc, &json, way & 2), JT_OK);
            jt_doc_free(doc);
            jt_selection_free(selection);
            cr_assert_eq(c.blocks, 0);
        }
    }
    text_free(&json);
}
