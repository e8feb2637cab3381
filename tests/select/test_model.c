/* Random paths and queries, on texts long enough for every route at its real sizes. */
#include "select/helpers.h"
#include "select/model.h"
#include "support/generate.h"
#include "support/guard.h"

/* Its names would shadow those in the headers above. */
#include "jsonpath/query_model.h"

static const jt_engine engines[] = {JT_ENGINE_AUTOMATON, JT_ENGINE_ANY, JT_ENGINE_TWO_PASS};

static void expect_agrees(const char *difference, const model *m, const jt_options *opt,
                          uint64_t seed)
{
    cr_assert_null(difference, "%s\n  seed %d, kernel %s, flags %#x, %s", difference, (int)seed,
                   opt->kernel, opt->flags, m->written.bytes);
}

static const char *any_kernel(rng *r)
{
    size_t count = 0;
    while (jt_kernel_name(count))
        count++;
    return jt_kernel_name(rng_below(r, count));
}

Test(model, long_texts_with_and_without_damage, .timeout = 600)
{
    static const uint32_t flags[] = {0,
                                     0,
                                     JT_KEEP_SPANS,
                                     JT_KEEP_SPANS,
                                     JT_COPY_INPUT,
                                     JT_COPY_INPUT | JT_KEEP_SPANS,
                                     JT_ALLOW_NAN_INF};
    for (uint64_t seed = 0; seed < UNLESS_SANITIZED(45, 9); seed++) {
        rng r = {seed};
        text json = {0};
        if (seed % 4)
            generate_alike(&r, seed, 150000 + rng_below(&r, 500000), &json);
        else
            generate_json(&r, 300000, &json);
        const jt_options opt = {
            .flags = RNG_PICK(&r, flags), .kernel = any_kernel(&r), .threads = seed % 5 ? 1 : 4};
        jt_doc *const sample = jt_parse(json.bytes, json.len, NULL, NULL);
        model m;
        model_start(&m, &r, jt_root(sample));
        jt_doc_free(sample);
        jt_engine_prefer(engines[seed % COUNT_OF(engines)]);
        jt_options selecting = opt;
        selecting.select = m.selection;
        jt_doc *const doc = jt_doc_new(&selecting, NULL);
        guard g = guard_new(json.len);
        for (int round = 0; round < 4; round++) {
            const jt_str placed = {guard_place(&g, json.bytes, json.len, GUARD_AFTER), json.len};
            size_t by_automaton = 0;
            expect_agrees(model_check_file(&m, doc, placed, &opt, seed % 2 ? 0 : 70001), &m, &opt,
                          seed);
            if (round % 2)
                expect_agrees(model_check_stream(&m, placed,
                                                 (jt_stream_options){.parse = &opt, .elements = ""},
                                                 &by_automaton),
                              &m, &opt, seed);
            if (round > 0)
                json.bytes[rng_below(&r, json.len)] = "\"]}:,\\\xFFx"[rng_below(&r, 8)];
        }
        guard_free(&g);
        jt_doc_free(doc);
        model_free(&m);
        text_free(&json);
    }
}

/* The automaton has joined most of each record into a chain. Any byte of one is then changed. */
Test(model, every_byte_of_a_chain_is_checked)
{
    jt_engine_prefer(JT_ENGINE_AUTOMATON);
    model m = {.count = 0, .selection = select_valid("")};
    text_add(&m.written, "no paths");
    text learned = long_document(400000), json = {0};
    text_printf(&json, "{\"data\":[%s", strstr(learned.bytes + learned.len - 1500, "{\"n\""));
    jt_options opt = {0};
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_doc *const doc =
            jt_doc_new(&(jt_options){.kernel = opt.kernel, .select = m.selection}, NULL);
        cr_assert_eq(jt_parse_into(doc, learned.bytes, learned.len, NULL), JT_OK);
        for (size_t at = 150; at < 400; at++) {
            for (const char *wrong = "\"019/:,- \\\x7F\x80\n"; *wrong; wrong++) {
                const char right = json.bytes[at];
                json.bytes[at] = *wrong;
                expect_agrees(model_check_parse(&m, doc, (jt_str){json.bytes, json.len}, &opt), &m,
                              &opt, at);
                json.bytes[at] = right;
            }
        }
        jt_doc_free(doc);
    }
    text_free(&learned);
    text_free(&json);
    model_free(&m);
}

/* Each string stands at every place in a block, in a value that is dropped. */
Test(model, dropped_scalars_are_checked)
{
    static const char *const insides[] = {
        "\\ud83d\\ude00",   "\\ud83d",      "\\ude00",  "\\ud83d\\u0041", "\\ud83d\\ud83d\\ude00",
        "\\u00e9",          "\\u00g9",      "\\u0@e9",  "\\u`0e9",        "\\u00e:",
        "\\b\\f\\/",        "\\a",          "\\\\\\\"", "\\\\\"",         "\t",
        "\xF0\x9F\x98\x80", "\xF0\x9F\x98", "\xC3",     "\xA9",           "\xED\xA0\x80",
        "\\\xC3\xA9"};
    static const char *const bare[] = {
        "-",    "-0",   "01",   "-01",   "1.",
        "1.e3", "1.5e", "1e+",  "1E-07", "1.2.3",
        "+1",   "tru",  "alse", "nulll", "12345678901234567890123456789012345678.5",
        "NaN",  ".5"};
    jt_engine_prefer(JT_ENGINE_AUTOMATON);
    model m = {.count = 0, .selection = select_valid("")};
    text_add(&m.written, "no paths");
    jt_options opt = {0};
    text json = {0};
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_doc *const doc =
            jt_doc_new(&(jt_options){.kernel = opt.kernel, .select = m.selection}, NULL);
        for (size_t i = 0; i < 140 * COUNT_OF(insides) + COUNT_OF(bare); i++) {
            text_clear(&json);
            if (i < COUNT_OF(bare)) {
                text_printf(&json, "[10,%s]", bare[i]);
            } else {
                text_add(&json, "[\"");
                text_repeat(&json, "a", i / COUNT_OF(insides));
                text_printf(&json, "%s\"]", insides[i % COUNT_OF(insides)]);
            }
            expect_agrees(model_check_parse(&m, doc, (jt_str){json.bytes, json.len}, &opt), &m,
                          &opt, i);
        }
        jt_doc_free(doc);
    }
    text_free(&json);
    model_free(&m);
}

Test(model, a_query_finds_the_same_nodes_under_its_selection)
{
    rng r = {1};
    size_t found = 0, smaller = 0;
    for (int round = 0; round < UNLESS_SANITIZED(20000, 3000); round++) {
        text json = {0}, query = {0};
        model_document(&r, &json);
        jt_doc *const whole = parse_valid(json.bytes, 0);
        (void)model_agrees_on_a_query(&r, jt_root(whole), &query, &found);
        jt_jsonpath *path = jt_jsonpath_new(query.bytes, query.len, NULL, NULL);
        const bool is_filter = !path;
        path = path ? path : jt_jsonpath_new_filter(query.bytes, query.len, NULL, NULL);
        jt_selection *const s =
            jt_selection_new_from_queries((const jt_jsonpath *[]){path}, 1, NULL, NULL);
        jt_doc *const kept = jt_parse(json.bytes, json.len, &(jt_options){.select = s}, NULL);
        smaller += compare_values(jt_root(whole), jt_root(kept), 0) != NULL;

        jt_nodes *const a = jt_nodes_new(path, NULL), *const b = jt_nodes_new(path, NULL);
        jt_nodes_set_max_work(a, 3000);
        jt_nodes_start(a, jt_root(whole));
        jt_nodes_start(b, jt_root(kept));
        jt_status status;
        for (jt_value x, y; (status = jt_nodes_next(a, &x, NULL)) != JT_ERR_WORK_LIMIT;) {
            char place[500] = "", other_place[500] = "";
            cr_assert_eq(jt_nodes_next(b, &y, NULL), status, "%s in %s", query.bytes, json.bytes);
            if (status != JT_OK)
                break;
            jt_nodes_place(a, place, sizeof place, NULL);
            jt_nodes_place(b, other_place, sizeof other_place, NULL);
            cr_assert(strcmp(place, other_place) == 0 && (is_filter || !compare_values(x, y, 0)),
                      "%s in %s", query.bytes, json.bytes);
        }
        jt_nodes_free(a);
        jt_nodes_free(b);
        jt_doc_free(kept);
        jt_doc_free(whole);
        jt_selection_free(s);
        jt_jsonpath_free(path);
        text_free(&json);
        text_free(&query);
    }
    cr_expect(found > 1000 && smaller > 300, "%zu found, %zu smaller", found, smaller);
}
