/* NaN and the infinities as programs print them, and the prefixes that servers put before JSON. */
#include <math.h>

#include "engine/dispatch.h"
#include "jtape/stream.h"
#include "jtape/write.h"
#include "support/expect.h"

static const struct {
    const char *typed, *name;
} words[] = {{"nan", "NaN"},
             {"-nan", "NaN"},
             {"+nan", "NaN"},
             {"NAN", "NaN"},
             {"-NAN", "NaN"},
             {"NaN", "NaN"},
             {"-nan(ind)", "NaN"},
             {"-NAN(SNAN)", "NaN"},
             {"inf", "Infinity"},
             {"+inf", "Infinity"},
             {"INF", "Infinity"},
             {"+Inf", "Infinity"},
             {"infinity", "Infinity"},
             {"+Infinity", "Infinity"},
             {"Infinity", "Infinity"},
             {"-inf", "-Infinity"},
             {"-Inf", "-Infinity"},
             {"-INFINITY", "-Infinity"},
             {"-Infinity", "-Infinity"}};

static void expect_printed(jt_value v, const char *expected)
{
    const jt_write_options opt = {.flags = JT_WRITE_NAN_INF | JT_WRITE_NUMBERS_AS_TYPED};
    char *const json = jt_to_json(v, NULL, &opt, NULL);
    cr_assert(json && strcmp(json, expected) == 0, "%.60s is not %.60s", json, expected);
    free(json);
}

Test(producers, every_engine_reads_every_spelling)
{
    text json = {0}, printed = {0};
    for (size_t i = 0; i < 20 * COUNT_OF(words); i++) {
        const char *const typed = words[i % COUNT_OF(words)].typed, *const name =
                                                                        words[i % COUNT_OF(words)]
                                                                            .name;
        text_printf(&json, "%c%s,1.5,{\"a\":%s},null", i ? ',' : '[', typed, typed);
        text_printf(&printed, "%c%s,1.5,{\"a\":%s},null", i ? ',' : '[', name, name);
    }
    text_add(&json, "]");
    text_add(&printed, "]");
    for (jt_engine engine = JT_ENGINE_TWO_PASS; engine <= JT_ENGINE_ANY; engine++) {
        jt_engine_prefer(engine);
        jt_options opt = options_with(JT_ALLOW_NAN_INF | (engine % 2 ? JT_KEEP_SPANS : 0));
        for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
            jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
            expect_printed(jt_root(doc), printed.bytes);
            jt_doc_free(doc);
        }
    }
    text_free(&json);
    text_free(&printed);
}

typedef enum way { CHECK, LINES, CONCATENATED, ELEMENTS } way;

/* Pushes `split` bytes and then the rest. Adds each record to `printed`, and gives the first error.
 */
static jt_error read_in_two(const char *json, size_t split, way how, uint32_t flags, text *printed)
{
    const jt_options parse = options_with(flags);
    const jt_stream_options opt = {.flags = how == CONCATENATED ? JT_STREAM_CONCATENATED : 0,
                                   .parse = &parse,
                                   .elements = how == ELEMENTS ? "" : NULL};
    const jt_write_options keep = {.flags = JT_WRITE_NAN_INF};
    jt_stream *const stream = jt_stream_new(&opt, NULL);
    jt_error err = {0};
    jt_status status = JT_NEED_INPUT;
    for (int step = 0; step < 3 && status == JT_NEED_INPUT; step++) {
        if (step < 2)
            jt_stream_push(stream, json + (step ? split : 0), step ? strlen(json) - split : split,
                           NULL);
        else
            jt_stream_finish(stream);
        jt_record record;
        if (how == CHECK)
            status = jt_stream_check(stream, &record, &err);
        while (how != CHECK && (status = jt_stream_next(stream, &record, &err)) == JT_OK) {
            char *const one = jt_to_json(record.root, NULL, &keep, NULL);
            text_printf(printed, "%s;", one);
            free(one);
        }
    }
    jt_stream_free(stream);
    return status == JT_END || status == JT_OK ? (jt_error){0} : err;
}

static void expect_read_at_any_split(const char *json, way how, const char *expected)
{
    text printed = {0};
    for (size_t split = 0; split <= strlen(json); split++) {
        text_clear(&printed);
        text_add(&printed, "");
        const jt_error err = read_in_two(json, split, how, JT_ALLOW_NAN_INF, &printed);
        if (err.status || strcmp(printed.bytes, expected) != 0)
            cr_assert_fail("%s at %zu gave %s: %s", json, split, printed.bytes, err.message);
    }
    text_free(&printed);
}

static void expect_named_at_any_split(const char *json, way how, const char *cause)
{
    text printed = {0};
    for (size_t split = 0; split <= strlen(json); split++) {
        const jt_error err = read_in_two(json, split, how, 0, &printed);
        if (!err.status || !strstr(err.message, cause))
            cr_assert_fail("%s at %zu, read in way %d: %s", json, split, how, err.message);
    }
    text_free(&printed);
}

Test(producers, streams_read_every_spelling_wherever_a_chunk_ends)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *const typed = words[i].typed, *const name = words[i].name;
        char json[64], expected[64];
        snprintf(json, sizeof json, "%s\n[1, 2, %s]\n%s", typed, typed, typed);
        snprintf(expected, sizeof expected, "%s;[1,2,%s];%s;", name, name, name);
        expect_read_at_any_split(json, LINES, expected);
        expect_read_at_any_split(json, CONCATENATED, expected);
        snprintf(json, sizeof json, "[%s,%s,{\"a\":%s}]", typed, typed, typed);
        snprintf(expected, sizeof expected, "%s;%s;{\"a\":%s};", name, name, name);
        expect_read_at_any_split(json, ELEMENTS, expected);
        expect_read_at_any_split(json, CHECK, "");
        expect_read_at_any_split(typed, CHECK, "");
    }
}

Test(producers, without_the_flag_the_message_names_it)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char json[64];
        snprintf(json, sizeof json, "[1, 2, %s]", words[i].typed);
        const jt_error err = expect_refused(json, strlen(json), options_with(0), JT_ERR_SYNTAX, 7);
        cr_assert(strstr(err.message, "nan, inf") && strstr(err.message, "--allow-nan-inf"), "%s",
                  json);
        for (way how = CHECK; how <= ELEMENTS; how++)
            expect_named_at_any_split(json, how, "--allow-nan-inf");
    }
}

Test(producers, embedded_text_has_only_the_spellings_that_a_writer_promises)
{
    const jt_write_options opt = {.flags = JT_WRITE_NAN_INF};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char json[64];
        snprintf(json, sizeof json, "[\"\\\"nan\",null,-1e+1,%s]", words[i].typed);
        jt_writer *const w = jt_writer_new(&opt, NULL);
        const bool usual = strcmp(words[i].typed, words[i].name) == 0;
        cr_assert_eq(jt_write_json_text(w, json, strlen(json)), usual ? JT_OK : JT_ERR_SYNTAX, "%s",
                     json);
        jt_writer_free(w);
    }
}

Test(producers, a_guard_against_script_inclusion_is_named)
{
    static const char *const guards[] = {")]}'\n",
                                         ")]}',\n",
                                         ")]}'",
                                         ")]}\n",
                                         "\uFEFF)]}'\r\n",
                                         "while(1);",
                                         "while (1);",
                                         "for(;;);",
                                         "for (;;);",
                                         "])}while(1);</x>",
                                         "throw 1; <dont be evil>",
                                         "{}&&",
                                         "{} && ",
                                         "&&&START&&&"};
    for (size_t i = 0; i < COUNT_OF(guards); i++) {
        char json[64];
        snprintf(json, sizeof json, "%s[1]", guards[i]);
        jt_error err;
        cr_assert_null(jt_parse(json, strlen(json), NULL, &err));
        cr_assert(strstr(err.message, "XSSI") && strstr(err.message, "remove"), "%s", json);
        for (way how = CHECK; how <= ELEMENTS; how++)
            if (how != CONCATENATED || json[0] != ']') /* there, that bracket is a record */
                expect_named_at_any_split(json, how, "XSSI");
    }
}
