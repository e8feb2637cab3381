/* One document of any size: its elements, and its check. Both must agree with a whole parse. */
#include "stream/transcript.h"
#include "support/allocator.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/generate.h"
#include "support/guard.h"

#ifdef JT_TINY
enum { LARGE = 20000 };
#else
enum { LARGE = 2400000 }; /* enough for threads */
#endif

static void expect_from(jt_str input, const jt_stream_options *opt, source from, const text *wanted)
{
    const char *const difference = transcript_difference(transcript_of(input, opt, &from), wanted);
    if (difference)
        cr_assert_fail("%s at '%s', flags %#x, source %d, chunks of %zu and %zu: %s",
                       quoted(input.ptr, input.len), opt->elements ? opt->elements : "(check)",
                       opt->parse->flags, from.kind, from.first, from.most, difference);
}

/* In two chunks cut at each byte, and a byte at a time. Without `elements` it is a check. */
static void expect_at_every_split(jt_str input, const jt_stream_options *opt, const text *wanted)
{
    const bool checks = !opt->elements;
    guard g = guard_new(input.len);
    for (guard_side side = GUARD_BEFORE; side <= GUARD_AFTER; side++)
        expect_from((jt_str){guard_place(&g, input.ptr, input.len, side), input.len}, opt,
                    (source){FROM_MEMORY, .checks = checks}, wanted);
    guard_free(&g);
    if (input.len == 0 || (uint8_t)input.ptr[0] < 0xFE) /* a descriptor converts UTF-16 */
        expect_from(input, opt, (source){FROM_FILE, .checks = checks}, wanted);
    expect_from(input, opt, (source){FROM_CHUNKS, checks, .most = 1}, wanted);
    for (size_t first = 1; first < input.len; first++)
        expect_from(input, opt, (source){FROM_CHUNKS, checks, first, .most = SIZE_MAX}, wanted);
}

static void agree_at_every_split(jt_str input, const char *pointer, const jt_options *parse)
{
    const jt_stream_options opt = {.parse = parse, .elements = pointer};
    text wanted = pointer ? transcript_of_model(input, &opt) : transcript_of_parse(input, &opt);
    expect_at_every_split(input, &opt, &wanted);
    text_free(&wanted);
}

static void expect_under(jt_stream_options opt, jt_options parse, const char *json,
                         const char *transcript)
{
    opt.parse = &parse;
    text wanted = {0};
    text_add(&wanted, transcript);
    expect_at_every_split((jt_str){json, strlen(json)}, &opt, &wanted);
    text_free(&wanted);
}

static void expect(const char *pointer, const char *json, const char *transcript)
{
    expect_under((jt_stream_options){.elements = pointer}, options_with(0), json, transcript);
}

Test(elements, are_the_children_at_the_pointer)
{
    expect("", "\xEF\xBB\xBF [1,\r\n\"a\" , [2],{}\n]\n",
           "ok 5 1 1\nok 9 2 \"a\"\nok 15 2 [2]\nok 19 2 {}\n");
    expect("", "[]", "");
    expect("/data", "{\"meta\":{\"data\":[0]},\"d\\u0061ta\":[1,2],\"z\":[3]}",
           "ok 34 1 1\nok 36 1 2\n");
    expect("/a~1b/1/", "{\"a/b\":[{\"\":[0]},{\"\":[1]},{\"\":[2]}]}", "ok 22 1 1\n");
}

Test(elements, of_an_object_have_their_keys)
{
    expect("", "{\"a\":1,\"\":[2],\"\\u00e9\\\"\" :\n3,\"a\":4}",
           "ok 5 1 a=1\nok 10 1 =[2]\nok 27 2 \xC3\xA9\"=3\nok 33 2 a=4\n");
    expect_under((jt_stream_options){.elements = ""}, options_with(JT_REJECT_DUPLICATES),
                 "{\"a\":1,\"\\u0061\":2}", "ok 5 1 a=1\nbad: duplicate key at 7 1:8, a dup*\n");
}

Test(elements, all_come_before_the_end_is_missed)
{
    expect("", "[{\"ph\":1},\n{\"ph\":2},\n",
           "ok 1 1 {\"ph\":1}\nok 11 2 {\"ph\":2}\nbad: text cut short at 21 3:1*\n");
    expect("", "[1,2", "ok 1 1 1\nbad: text cut short at 4 1:5*\n");
}

Test(elements, the_text_around_them_is_checked)
{
    expect("/d", "{\"m\":[01],\"d\":[1]}", "bad: malformed number at 7 1:8*\n");
    expect("/d", "{\"d\":[1],\n\"\xC3\xA9\":tru}", "ok 6 1 1\nbad: syntax error at 15 2:5*\n");
    expect("", "[1] 2", "ok 1 1 1\nbad: text after the value at 4 1:5*\n");
    expect("", " ", "bad: empty input at 1 1:2*\n");
}

Test(elements, need_a_container_and_one_way_to_it)
{
    expect("/x", "{\"d\":[1]}", "bad: not found at 0 0:0\n");
    expect("/1", "[[1]]", "bad: not found at 0 0:0\n");
    expect("/d", "{\"d\":1}", "bad: wrong type at 0 0:0\n");
    expect("/d", "[[1]]", "bad: wrong type at 0 0:0\n");
    expect("/d", "{\"d\":[1],\"d\":[2]}", "ok 6 1 1\nbad: duplicate key at 9 1:10\n");
    expect("/d", "{\"e\":0,\"e\":0,\"d\":[1]}", "ok 18 1 1\n");
}

static void expect_of_many(const char *pointer, const char *json, const char *transcript)
{
    expect_under((jt_stream_options){JT_STREAM_CONCATENATED, .elements = pointer}, options_with(0),
                 json, transcript);
}

Test(elements, of_concatenated_documents_follow_one_another)
{
    expect_of_many("", "[1,2][3]\n\xEF\xBB\xBF{\"a\":4} ",
                   "ok 1 1 1\nok 3 1 2\nok 6 1 3\nok 17 2 a=4\n");
    expect_of_many("", " \n", "");
    expect_of_many("", "\x1E[1]\n\x1E[2]\n", "ok 2 1 1\nok 7 2 2\n");
    expect_of_many("", "[1]\n [2,]", "ok 1 1 1\nok 6 2 2\nbad: syntax error at 8 2:5*\n");
    expect_of_many("", "[1],[2]", "ok 1 1 1\nbad: syntax error at 3 1:4*\n");
    expect_of_many("", "[1][", "ok 1 1 1\nbad: text cut short at 4 1:5*\n");
}

Test(elements, one_of_many_documents_may_lack_them_but_not_have_another_type)
{
    expect_of_many("/d", "{}{\"d\":[1]}{\"d\":null}{\"d\":[2]}{}", "ok 8 1 1\nok 27 1 2\n");
    expect_of_many("/d", "{\"e\":[1]}{\"d\":null}", "bad: not found at 0 0:0\n");
    expect_of_many("/d", "{\"d\":[1]}\n{\"d\":\"null\"}{\"d\":[2]}",
                   "ok 6 1 1\nbad: wrong type at 10 2:1\n");
    expect_of_many("", "[1] null [2]", "ok 1 1 1\nbad: wrong type at 4 1:5\n");
}

Test(elements, are_numbered_within_their_document)
{
    const jt_stream_options opt = {JT_STREAM_CONCATENATED, .elements = ""};
    jt_stream *const stream = jt_stream_new_memory("[0,1,2][][0,1]", 14, &opt, NULL);
    size_t count = 0;
    for (jt_record record; jt_stream_next(stream, &record, NULL) == JT_OK; count++)
        cr_expect_eq(record.index, jt_uint64_or(record.root, 9));
    cr_expect_eq(count, 5);
    jt_stream_free(stream);
}

Test(elements, have_the_limits_of_the_document_and_of_records)
{
    const jt_stream_options inner = {.elements = "/0"};
    const jt_options two_deep = {.max_depth = 2};
    expect_under(inner, two_deep, "[[1,[]]]", "ok 2 1 1\nbad: nested too deeply at 4 1:5*\n");
    expect_under(inner, (jt_options){.max_depth = 1}, "[[1]]",
                 "bad: nested too deeply at 1 1:2*\n");
    const jt_stream_options small = {.elements = "", .max_record = 5};
    expect_under(small, two_deep, "[12345,123456]",
                 "ok 1 1 12345\nbad: record too large at 7 1:8\n");
    expect_under(small, two_deep, "{\"a\":12,\"ab\":12}",
                 "ok 5 1 a=12\nbad: record too large at 13 1:14\n");
}

/* Each leaves the checker in another state at some split. */
static const jt_str awkward[] = {
    BYTES("[1,-0.50e+12,\"a\\uD83D\\uDE00\\n\xF0\x9F\x98\x80\",true,{\"k\" : {\"\":null}} ]"),
    BYTES("   [\"abc\"x]"),
    BYTES("   [\"abc\" x]"),
    BYTES("   [120x]"),
    BYTES("   [1.5.]"),
    BYTES("   [0,-01]"),
    BYTES("   [1e5e]"),
    BYTES("   [100.200e300,10.20.30]"),
    BYTES("   [10e20e30]"),
    BYTES("   {\"\\u00e9a\":{\"b\":1},\"b\":2,\"\xC3\xA9\\u0061\":3}"),
    BYTES("   [1,-Infinity,NaN,-inf]"),
    BYTES("   [1,True]"),
    BYTES("   [1,truefalse]"),
    BYTES("   [1, ]"),
    BYTES("   {\"a\":1, }"),
    BYTES("   {\"a\" 1}"),
    BYTES("   {\"a\":}"),
    BYTES("   [{]}"),
    BYTES("   [1}"),
    BYTES("   [1 2]"),
    BYTES("   [,1]"),
    BYTES("   [1,\xEF\xBB\xBF"
          "2]"),
    BYTES("   [1,\xE2\x80\x9C]"),
    BYTES("   [1,12:30]"),
    BYTES("   [\"\\uD83D x\",\"\xE9\"]"),
    BYTES("   {\"\xE9\":1,\"\\x\":2}"),
    BYTES("   2031-01-02"),
    BYTES("/*/ [ **/[1/*,*/,//]\n2// 3\r,/**/{\"a\"/**/:4},]// 5"),
    BYTES("   [1,/x]"),
    BYTES("   {\"a\":1/**/,/**/\"b\"/**/:/**/2}/*"),
    BYTES("[\0\"\0a\0\"\0]\0"),
    BYTES("\0\0\0[\0\0\0]"),
    BYTES("\x28\xB5\x2F\xFD\0\0"),
    BYTES("[1,\x1F\x8B]"),
    BYTES("\xEF\xBB"),
    BYTES("\x1E[1]\n"),
    BYTES("    12345"),
    BYTES("\"a root string\""),
    BYTES(""),
};

Test(split, awkward_texts_get_the_errors_of_a_whole_parse)
{
    static const uint32_t flags[] = {0, LENIENT_FLAGS, JT_REJECT_DUPLICATES};
    for (size_t i = 0; i < 3 * COUNT_OF(awkward); i++) {
        const jt_options parse = options_with(flags[i % 3]);
        agree_at_every_split(awkward[i / 3], NULL, &parse);
        agree_at_every_split(awkward[i / 3], "", &parse);
    }
}

static void agree_on_file(const char *path, const text *content, void *unused)
{
    (void)path, (void)unused;
    const jt_options parse = options_with(0);
    if (content->len > UNLESS_SANITIZED(300, 8))
        return;
    agree_at_every_split((jt_str){content->bytes, content->len}, NULL, &parse);
    agree_at_every_split((jt_str){content->bytes, content->len}, "", &parse);
}

Test(split, the_public_test_suite_gets_the_errors_of_a_whole_parse)
{
    NEED_DATA("JSONTestSuite/test_parsing");
    cr_expect_gt(each_file(data_path("JSONTestSuite/test_parsing"), "*.json", agree_on_file, NULL),
                 300);
}

static void generate_children(rng *r, size_t size, bool object, text *out)
{
    static const char *const commas[] = {",", ",", ", ", ",\n", "\r\n\t,"};
    text_add(out, object ? "{" : "[");
    for (size_t start = out->len, i = 0; out->len - start < size; i++) {
        text_add(out, i > 0 ? RNG_PICK(r, commas) : "");
        if (object) {
            generate_string(r, out);
            text_add(out, ":");
        }
        if (rng_one_in(r, 3))
            generate_scalar(r, out);
        else
            generate_json(r, rng_one_in(r, 100) ? size / 50 : rng_below(r, 60), out);
    }
    text_add(out, object ? "}" : "]");
}

static void generate_document(rng *r, size_t size, text *out)
{
    text_clear(out);
    text_add(out, "{\"m\":");
    generate_children(r, size / 8, false, out);
    text_add(out, ",\n\"d\":");
    generate_children(r, size, rng_one_in(r, 2), out);
    text_add(out, ",\"z\":[0]}");
}

Test(split, random_documents_agree_with_a_whole_parse)
{
    static const uint32_t flags[] = {0, JT_KEEP_SPANS, LENIENT_FLAGS, JT_REJECT_DUPLICATES};
    rng r = {1};
    text json = {0};
    for (size_t round = 0; round < UNLESS_SANITIZED(60, 6); round++) {
        generate_document(&r, 150, &json);
        if (round % 3)
            mutate_json(&r, &json);
        const jt_options parse = options_with(flags[round % COUNT_OF(flags)]);
        agree_at_every_split((jt_str){json.bytes, json.len}, NULL, &parse);
        agree_at_every_split((jt_str){json.bytes, json.len}, "/d", &parse);
    }
    text_free(&json);
}

Test(large, documents_agree_with_a_whole_parse_on_any_threads)
{
    rng r = {2};
    text json = {0};
    for (size_t round = 0; round < 2; round++) {
        generate_document(&r, LARGE, &json);
        if (round % 2)
            text_splice(&json, json.len - rng_below(&r, json.len / 3), 0, "\x01", 1);
        const jt_str input = {json.bytes, json.len};
        jt_options parse = options_with(0);
        const jt_stream_options check = {.parse = &parse};
        const jt_stream_options each = {.parse = &parse, .elements = "/d"};
        text verdict = transcript_of_parse(input, &check),
             records = transcript_of_model(input, &each);
        cr_assert_gt(records.len, LARGE / 3);
        for (source from = {FROM_MEMORY, .most = LARGE / 10, .sizes = &r}; from.kind <= FROM_CHUNKS;
             from.kind++) {
            for (parse.threads = 1; parse.threads <= 3; parse.threads += 2) {
                from.checks = true;
                expect_from(input, &check, from, &verdict);
                from.checks = false;
                expect_from(input, &each, from, &records);
            }
        }
        text_free(&verdict);
        text_free(&records);
    }
    text_free(&json);
}

/* Faults that no thread can see alone, and strings in which a thread's guess is wrong. */
Test(large, a_check_on_threads_joins_what_they_saw)
{
    static const char *const shapes[][5] = {
        {"[[", "1,", "1},[", "1,", "1]]"},   {"[", "1,", "1],[", "1,", "1]"},
        {"[[[", "1,", "[1],", "1,", "1]]]"}, {"[[[", "1,", "1]],[[", "1,", "1]]]"},
        {"[\"", "1,", "\",", "1,\n", "x]"},  {"{", "\"\":1,", "", "1,", "1}"},
    };
    text json = {0};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        text_clear(&json);
        for (size_t part = 0; part < 5; part++)
            text_repeat(&json, shapes[i][part], part % 2 ? LARGE / 2 / strlen(shapes[i][part]) : 1);
        const jt_options parse = {.threads = 2, .max_depth = 3};
        const jt_stream_options opt = {.parse = &parse};
        const jt_str input = {json.bytes, json.len};
        text wanted = transcript_of_parse(input, &opt);
        cr_expect_eq(strcmp(wanted.bytes, "ok\n") == 0, i == 3);
        expect_from(input, &opt, (source){FROM_MEMORY, .checks = true}, &wanted);
        text_free(&wanted);
    }
    text_free(&json);
}

/* Pushes `start`, some megabytes of `filler`, and `end`. Returns the most memory held. */
static size_t peak_for(const char *pointer, const char *start, const char *filler, const char *end)
{
    counter c;
    counter_init(&c);
    jt_options parse = counter_options(&c);
    parse.flags = filler[0] == '*' ? JT_ALLOW_COMMENTS : 0;
    jt_stream *const stream =
        jt_stream_new(&(jt_stream_options){.parse = &parse, .elements = pointer}, NULL);
    text chunk = {0};
    text_repeat(&chunk, filler, LARGE / 30 / strlen(filler));
    jt_record record;
    jt_status status = JT_NEED_INPUT;
    for (size_t i = 0, last = 50; i <= last && status == JT_NEED_INPUT; i++) {
        const char *const part = i == 0 ? start : i == last ? end : chunk.bytes;
        jt_stream_push(stream, part, strlen(part), NULL);
        if (i == last)
            jt_stream_finish(stream);
        do
            status = pointer ? jt_stream_next(stream, &record, NULL)
                             : jt_stream_check(stream, NULL, NULL);
        while (pointer && status == JT_OK);
    }
    cr_expect_eq(status, pointer ? JT_END : JT_OK, "%s%s%s", start, filler, end);
    jt_stream_free(stream);
    text_free(&chunk);
    cr_expect_eq(c.blocks, 0);
    return c.peak;
}

Test(large, a_document_of_any_shape_takes_bounded_memory)
{
    static const char *const shapes[][4] = {
        {NULL, "[", "{\"a\":[1,2.5]},", "0]"},
        {NULL, "\"", "a\\n\xC3\xA9", "\""},
        {NULL, "1", "0", ".5"},
        {NULL, "1.5e", "0", ""},
        {NULL, "[", " \n", "]"},
        {NULL, "/*", "* ", "*/1"},
        {NULL, "{\"", "key", "\":1}"},
        {"", "[", "{\"a\":[1,2.5]},", "0]"},
        {"", "[1", " ", ",2]"},
        {"/d", "{\"m\":[", "1,", "0],\"d\":[]}"},
        {"/d", "{\"d\":[],\"", "key", "\":1}"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        cr_expect_lt(peak_for(shapes[i][0], shapes[i][1], shapes[i][2], shapes[i][3]), 2 << 20,
                     "shape %zu", i);
}
