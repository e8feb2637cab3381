/* What <jtape/select.h> promises, case by case. */
#include <unistd.h>

#include "jtape/edit.h"
#include "jtape/search.h"
#include "jtape/stream.h"
#include "jtape/struct.h"
#include "select/helpers.h"

/* By the short engine, and then with so much white space that a picker takes it, by either way. */
static void expect_kept(const char *paths, const char *json, uint32_t flags, const char *expected)
{
    static const jt_engine engines[] = {JT_ENGINE_ANY, JT_ENGINE_AUTOMATON, JT_ENGINE_TWO_PASS};
    jt_selection *const selection = select_valid(paths);
    text padded = {0};
    text_add(&padded, json);
    text_repeat(&padded, " ", 140000);
    jt_options opt = {.flags = flags, .select = selection};
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        for (size_t i = 0; i < COUNT_OF(engines); i++) {
            jt_engine_prefer(engines[i]);
            jt_doc *const doc = jt_parse(padded.bytes, i ? padded.len : strlen(json), &opt, NULL);
            expect_printed(jt_root(doc), expected);
            jt_doc_free(doc);
        }
    }
    text_free(&padded);
    jt_selection_free(selection);
}

Test(select, keeps_what_lies_on_a_path)
{
    expect_kept("$.id $.tags[1] $.user.name",
                "{\"id\":7,\"tags\":[\"a\",\"b\",\"c\"],\"user\":{\"name\":[\"x\"],\"age\":9},"
                "\"note\":\"...\"}",
                0, "{\"id\":7,\"tags\":[null,\"b\"],\"user\":{\"name\":[\"x\"]}}");
    expect_kept("", "{\"a\":1}", 0, "{}");
    expect_kept("", "[1]", 0, "[]");
    expect_kept("", "12", 0, "12");
    expect_kept("$", "[{\"a\":[1]}]", 0, "[{\"a\":[1]}]");
    expect_kept("$.a.b", "{\"a\":\"scalar\"}", 0, "{\"a\":\"scalar\"}");
    expect_kept("$.a.b", "{\"a\":[{\"b\":1}]}", 0, "{\"a\":[]}");
    expect_kept("$[5]", "[{\"a\":1},[2],3]", 0, "[null,null,null]");
    expect_kept("$[-1].a", "[{\"a\":1,\"b\":2},{\"a\":3}]", 0, "[{\"a\":1},{\"a\":3}]");
    expect_kept("$['a','c']", "{\"a\":1,\"b\":2,\"c\":3}", 0, "{\"a\":1,\"c\":3}");
    expect_kept("$.a.b $.*.c", "{\"a\":{\"b\":1,\"c\":2,\"d\":3},\"e\":{\"b\":4,\"c\":5}}", 0,
                "{\"a\":{\"b\":1,\"c\":2},\"e\":{\"c\":5}}");
}

Test(select, keeps_every_member_with_a_repeated_or_escaped_key)
{
    expect_kept("$.a.b", "{\"a\":{\"b\":1},\"z\":0,\"\\u0061\":{\"c\":2},\"a\":3}", 0,
                "{\"a\":{\"b\":1},\"a\":{},\"a\":3}");
}

Test(select, works_with_every_flag)
{
    const char *const kept = "{\"a\":[1,\"x\"]}";
    expect_kept("$.a", "{\"b\":NaN,\"a\":[1,\"x\"]}", JT_ALLOW_NAN_INF, kept);
    expect_kept("$.a", "{\"b\":[1,],\"a\":[1,\"x\",],}", JT_ALLOW_TRAILING_COMMAS, kept);
    expect_kept("$.a", "{\"b\":\"\xFF\",\"a\":[1,\"x\"]}", JT_REPLACE_BAD_UNICODE, kept);
    expect_kept("$.a", "{\"b\":0,\"a\":[1,\"x\"]} more", JT_ONE_VALUE | JT_COPY_INPUT, kept);
    for (uint32_t copies = 0; copies <= (JT_COPY_INPUT | JT_KEEP_SPANS); copies++) {
        expect_kept("$.a", "{/*,*/\"b\":0,\"a\":[1,/*]*/\"x\"]}", JT_ALLOW_COMMENTS | copies, kept);
        expect_kept("$.a", "{b:.5,a:[0x1,'x']}", JT_ALLOW_JSON5 | copies, kept);
    }
}

Test(select, refuses_a_duplicate_that_it_would_drop)
{
    jt_selection *const selection = select_valid("$.a");
    const char json[] = "{\"a\":1,\"b\":{\"c\":1,\"c\":2}}";
    expect_refused(json, strlen(json),
                   (jt_options){.flags = JT_REJECT_DUPLICATES, .select = selection},
                   JT_ERR_DUPLICATE_KEY, 18);
    jt_selection_free(selection);
}

Test(select, names_the_path_and_the_step_that_it_refuses)
{
    static const struct {
        const char *path, *reason;
        size_t offset, column;
    } cases[] = {{"$.a..b", "'..'", 3, 4},
                 {"$.a..[0]", "'..'", 3, 4},
                 {"$['\xC3\xA9'][?@.x]", "filter", 8, 8},
                 {"$.a[0, 1:3]", "slice", 7, 8},
                 {"$.a[", "expected", 4, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        jt_error err;
        cr_assert_null(jt_selection_new((const char *[]){"$.fine", cases[i].path}, 2, NULL, &err));
        cr_expect(err.status == JT_ERR_JSONPATH && err.line == 2 && err.offset == cases[i].offset &&
                      err.column == cases[i].column && strstr(err.message, cases[i].reason),
                  "%s: %zu, %zu:%zu, %s", cases[i].path, err.offset, err.line, err.column,
                  err.message);
    }
    jt_error err;
    cr_expect(!jt_selection_new(NULL, 1, NULL, &err) && err.status == JT_ERR_ARGUMENT);
    cr_expect(!jt_selection_new((const char *[]){NULL}, 1, NULL, &err) &&
              err.status == JT_ERR_ARGUMENT);
    cr_expect(!jt_selection_new_from_queries((const jt_jsonpath *[]){NULL}, 1, NULL, &err) &&
              err.status == JT_ERR_ARGUMENT);
    jt_selection_free(NULL);
}

Test(select, takes_paths_up_to_its_limits)
{
    text path = {0}, json = {0}, kept = {0};
    text_add(&path, "$");
    text_repeat(&path, "[0]", JT_SELECTION_MAX_STEPS);
    text_repeat(&json, "[", JT_SELECTION_MAX_STEPS + 1);
    text_add(&kept, json.bytes);
    text_add(&json, "1");
    text_repeat(&json, ",2]", JT_SELECTION_MAX_STEPS + 1);
    text_add(&kept, "1,2");
    text_repeat(&kept, "]", JT_SELECTION_MAX_STEPS + 1);
    expect_kept(path.bytes, json.bytes, 0, kept.bytes);
    text_add(&path, ".a");
    jt_error err;
    cr_expect_null(jt_selection_new((const char *[]){path.bytes}, 1, NULL, &err));
    cr_expect(err.status == JT_ERR_DEPTH && err.offset == path.len - 2);
    text_free(&path);
    text_free(&json);
    text_free(&kept);
}

/* Each path has a name at one step and wildcards at the rest, so they overlap in 2^30 ways. */
Test(select, gives_up_quickly_on_paths_that_overlap_in_too_many_ways)
{
    enum { PATHS = 30 };
    text written[PATHS] = {0};
    const char *paths[PATHS];
    jt_jsonpath *queries[PATHS];
    for (size_t i = 0; i < PATHS; i++) {
        text_add(&written[i], "$");
        for (size_t k = 0; k < PATHS; k++)
            text_add(&written[i], k == i ? ".a" : ".*");
        paths[i] = written[i].bytes;
        queries[i] = jt_jsonpath_new(paths[i], written[i].len, NULL, NULL);
    }
    jt_error err;
    cr_expect(!jt_selection_new(paths, PATHS, NULL, &err) && err.status == JT_ERR_TOO_LARGE);
    jt_selection *const more =
        jt_selection_new_from_queries((const jt_jsonpath *const *)queries, PATHS, NULL, NULL);
    cr_expect_not_null(more);
    jt_selection_free(more);
    for (size_t i = 0; i < PATHS; i++) {
        text_free(&written[i]);
        jt_jsonpath_free(queries[i]);
    }
}

Test(select, gives_a_document_that_can_be_searched_and_edited)
{
    const char json[] = "{\"x\":\"nut\",\"a\":[\"nut\",\"a nut\",[\"nut\"],\"nuts\",\"nut\"]}";
    jt_selection *const selection = select_valid("$.a[1] $.a[3]");
    jt_doc *const doc = jt_parse(json, strlen(json),
                                 &(jt_options){.flags = JT_KEEP_SPANS, .select = selection}, NULL);
    jt_search *const search = jt_search_new(doc, NULL, NULL);
    jt_matches *const matches = jt_search_find(search, "nut", 3, NULL, NULL);
    jt_match match;
    cr_expect_eq(jt_matches_count(matches), 2);
    cr_expect(!jt_matches_at(matches, 0, &match) && string_is(match.node.value, "a nut"));
    cr_expect(!jt_matches_at(matches, 1, &match) && string_is(match.node.value, "nuts"));
    jt_matches_free(matches);
    jt_search_free(search);

    jt_append(doc, jt_get(jt_root(doc), "a"), jt_make_bool(true));
    jt_set(doc, jt_root(doc), "b", jt_make_int64(1));
    expect_printed(jt_root(doc), "{\"a\":[null,\"a nut\",null,\"nuts\",true],\"b\":1}");
    jt_doc_free(doc);
    jt_selection_free(selection);
}

Test(select, owns_its_strings_under_copy_input)
{
    jt_selection *const selection = select_valid("$.data[2].kind");
    for (uint32_t spans = 0; spans <= JT_KEEP_SPANS; spans += JT_KEEP_SPANS) {
        text json = long_document(300000);
        const jt_options opt = {.flags = JT_COPY_INPUT | spans, .select = selection};
        jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
        memset(json.bytes, 0, json.len);
        text_free(&json);
        jt_str kind;
        cr_assert_eq(jt_as_string(jt_pointer(jt_root(doc), "/data/2/kind"), &kind), JT_OK);
        cr_expect_str_eq(kind.ptr, "plain");
        jt_doc_free(doc);
    }
    jt_selection_free(selection);
}

Test(select, reads_a_file_in_every_way)
{
    static const uint32_t flags[] = {0, JT_ZERO_COPY, JT_MAP_FILE, JT_MAP_FILE | JT_COPY_INPUT};
    jt_selection *const selection = select_valid("$.meta");
    text json = long_document(600000);
    FILE *const file = tmpfile();
    cr_assert(fwrite(json.bytes, 1, json.len, file) == json.len && fflush(file) == 0);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const jt_options opt = {.flags = flags[i] | JT_KEEP_SPANS, .select = selection};
        jt_doc *const doc = jt_doc_new(&opt, NULL);
        lseek(fileno(file), 0, SEEK_SET);
        cr_assert_eq(jt_parse_fd_into(doc, fileno(file), NULL), JT_OK);
        expect_printed(jt_root(doc), "{\"meta\":{\"id\":7}}");
        cr_expect_eq(jt_doc_consumed(doc), json.len);
        cr_expect_eq(jt_doc_text(doc).len, flags[i] & JT_MAP_FILE ? json.len : 17);
        jt_doc_free(doc);
    }
    fclose(file);
    text_free(&json);
    jt_selection_free(selection);
}

static bool print_record(void *state, const jt_record *record, const jt_error *err, jt_sink *sink)
{
    (void)state;
    return err->status == JT_OK && !jt_to_callback(record->root, jt_sink_write, sink, NULL, NULL);
}

static bool collect_output(void *context, jt_str output, const void *totals)
{
    (void)totals;
    text_append(context, output.ptr, output.len);
    return true;
}

Test(select, serves_the_workers_of_a_job)
{
    jt_selection *const selection = select_valid("$.n");
    text json = long_document(UNLESS_SANITIZED(3000000, 700000)), printed = {0}, expected = {0};
    const jt_options parse = {.threads = 3, .select = selection};
    jt_stream *const stream = jt_stream_new_memory(
        json.bytes, json.len, &(jt_stream_options){.parse = &parse, .elements = "/data"}, NULL);
    const jt_stream_job job = {
        .visit = print_record, .deliver = collect_output, .context = &printed};
    cr_assert_eq(jt_stream_run(stream, &job, NULL), JT_OK);
    unsigned n = 0;
    for (const char *at = json.bytes; (at = memmem(at, json.bytes + json.len - at, "\"n\"", 3));
         at++)
        text_printf(&expected, "{\"n\":%u}", n++);
    cr_expect(printed.len == expected.len &&
              memcmp(printed.bytes, expected.bytes, printed.len) == 0);
    jt_stream_free(stream);
    text_free(&json);
    text_free(&printed);
    text_free(&expected);
    jt_selection_free(selection);
}

/* Its table says what it needs. It has two routes, and only one of them is a parse. */
Test(select, is_ignored_by_a_decoder)
{
    typedef struct pair {
        int b;
    } pair;
    static const jt_field fields[] = {JT_FIELD("b", JT_AS_INTEGER(pair, b), JT_REQUIRED),
                                      JT_IGNORE_OTHER_KEYS};
    jt_selection *const selection = select_valid("$.a");
    jt_decoder *const decoder =
        jt_decoder_new(fields, &(jt_options){.kernel = "scalar", .select = selection}, NULL);
    pair out = {0};
    cr_expect(jt_decode_text(decoder, "{\"a\":1,\"b\":2}", 13, &out, NULL) == JT_OK && out.b == 2);
    jt_decoder_free(decoder);
    jt_selection_free(selection);
}
