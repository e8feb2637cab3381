/* What the flags and max_depth accept and refuse, on every kernel. */
#include <math.h>

#include "support/expect.h"

/* Under `flag`, `json` reads as the strict text `meaning`. Under all the others it is refused. */
static void expect_means(uint32_t flag, const char *json, const char *meaning)
{
    text padded = {0};
    for (size_t spaces = 0; spaces < 130; spaces += UNLESS_SANITIZED(1, 3)) {
        text_clear(&padded);
        text_printf(&padded, "%*s%s%*s", (int)spaces, "", json, spaces % 2 ? 200 : 0, "");
        jt_options opt = JT_OPTIONS_INIT;
        for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
            jt_error err;
            opt.flags = flag | (spaces % 4 < 2 ? JT_COPY_INPUT : 0);
            jt_doc *const doc = jt_parse(padded.bytes, padded.len, &opt, &err);
            expect_same(doc ? verify_document(jt_root(doc), meaning, strlen(meaning), opt.flags)
                            : err.message,
                        &opt, padded.bytes, padded.len);
            jt_doc_free(doc);
            opt.flags = LENIENT_FLAGS & ~flag;
            cr_assert_null(jt_parse(padded.bytes, padded.len, &opt, NULL), "%s", json);
        }
    }
    text_free(&padded);
}

static void expect_still_refused(uint32_t flags, const char *json, jt_status status, size_t offset)
{
    expect_refused(json, strlen(json), options_with(flags), status, offset);
}

Test(flags, comments)
{
    const uint32_t flag = JT_ALLOW_COMMENTS;
    expect_means(flag, "/*a*/{/*b*/\"k\"/*c*/:/*d*/1/*e*/,//f\n\"l\":[/**/]}//g",
                 "{\"k\":1,\"l\":[]}");
    expect_means(flag, "[1, /* \" ] \\ */ 2, // \" \r\n 3 /***/]", "[1,2,3]");
    expect_means(flag, "[\"/* kept */\", /* /* \u00E9 */ \"// kept\"]",
                 "[\"/* kept */\",\"// kept\"]");
    expect_still_refused(flag, "[1 /* open", JT_ERR_TRUNCATED, 10);
    expect_still_refused(flag, "1 /*/", JT_ERR_TRUNCATED, 5);
    expect_still_refused(flag, "[1/**/2]", JT_ERR_SYNTAX, 6);
    expect_still_refused(flag, "[1 / 2]", JT_ERR_SYNTAX, 3);
    expect_still_refused(flag, "// nothing else", JT_ERR_EMPTY, 15);
    expect_still_refused(flag, "/* \xFF */1", JT_ERR_ENCODING, 3);
}

Test(flags, trailing_commas)
{
    const uint32_t flag = JT_ALLOW_TRAILING_COMMAS;
    expect_means(flag, "[1,]", "[1]");
    expect_means(flag, "{\"a\":[\"b\" , \n],\"c\":{\"d\":{},},}",
                 "{\"a\":[\"b\"],\"c\":{\"d\":{}}}");
    expect_still_refused(flag, "[,]", JT_ERR_SYNTAX, 1);
    expect_still_refused(flag, "{,}", JT_ERR_SYNTAX, 1);
    expect_still_refused(flag, "[1,,]", JT_ERR_SYNTAX, 3);
    expect_still_refused(flag, "[1,}", JT_ERR_SYNTAX, 3);
    expect_still_refused(flag, "{\"a\":1,]", JT_ERR_SYNTAX, 7);
    expect_still_refused(flag, "[{\"a\":]", JT_ERR_SYNTAX, 6);
    expect_still_refused(flag, "{\"a\":}", JT_ERR_SYNTAX, 5);
    expect_still_refused(flag, "1,", JT_ERR_TRAILING, 1);
    jt_doc *const doc = parse_valid("[1, // last\n]", flag | JT_ALLOW_COMMENTS);
    cr_assert_eq(jt_size(jt_root(doc)), 1);
    jt_doc_free(doc);
}

Test(flags, nan_and_infinity)
{
    static const char json[] = "[NaN,Infinity,-Infinity,1e999]";
    jt_options opt = options_with(JT_ALLOW_NAN_INF);
    for (size_t k = 0; (opt.kernel = jt_kernel_name(k)); k++) {
        jt_doc *const doc = jt_parse(json, strlen(json), &opt, NULL);
        double values[4] = {0};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            const jt_value v = jt_at(jt_root(doc), i);
            int64_t integer;
            cr_assert_eq(jt_type_of(v), JT_DOUBLE);
            cr_assert_eq(jt_as_double(v, &values[i]), i < 3 ? JT_OK : JT_ERR_RANGE);
            cr_assert_eq(jt_as_int64(v, &integer), JT_ERR_RANGE);
        }
        cr_assert(isnan(values[0]) && values[1] == INFINITY && values[2] == -INFINITY);
        jt_doc_free(doc);
    }
    expect_still_refused(opt.flags, "[infinite]", JT_ERR_SYNTAX, 1);
    expect_still_refused(opt.flags, "[+-inf]", JT_ERR_SYNTAX, 1);
    expect_still_refused(opt.flags, "[nan(1)]", JT_ERR_SYNTAX, 1);
    expect_still_refused(opt.flags, "[+1]", JT_ERR_SYNTAX, 1);
    expect_still_refused(opt.flags, "[NaNa]", JT_ERR_SYNTAX, 4);
    expect_still_refused(opt.flags, "[-Infin", JT_ERR_TRUNCATED, 7);
}

Test(flags, replacing_bad_unicode)
{
    const uint32_t flag = JT_REPLACE_BAD_UNICODE;
    expect_means(flag, "[\"m\\udd42n\",\"\\ud800\"]", "[\"m\uFFFDn\",\"\uFFFD\"]");
    expect_means(flag, "\"\\ud800\\ud800\\udc00\\ud800\\n\"", "\"\uFFFD\U00010000\uFFFD\\n\"");
    expect_means(flag, "{\"caf\xE9\":\"\u20AC\xFF\\t\"}", "{\"caf\uFFFD\":\"\u20AC\uFFFD\\t\"}");
    /* One for each longest start of a well-formed character, as Unicode recommends. */
    expect_means(flag, "\"\xF0\x9F\x98 \xE2\x82\"", "\"\uFFFD \uFFFD\"");
    expect_means(flag, "\"\xC0\xAF \xED\xA0\x80\"", "\"\uFFFD\uFFFD \uFFFD\uFFFD\uFFFD\"");
    expect_still_refused(flag, "[\xFF]", JT_ERR_ENCODING, 1);
    expect_still_refused(flag, "[\"\xFF\n\"]", JT_ERR_STRING, 3);
    expect_still_refused(flag, "[\"\xFF\" 1]", JT_ERR_SYNTAX, 5);

    text bad = {0}, replaced = {0}; /* the string triples in length */
    text_repeat(&bad, "\xFF", 3000);
    text_repeat(&replaced, "\uFFFD", 3000);
    bad.bytes[0] = bad.bytes[bad.len - 1] = '"';
    text_splice(&replaced, 0, 3, "\"", 1);
    text_splice(&replaced, replaced.len - 3, 3, "\"", 1);
    expect_means(flag, bad.bytes, replaced.bytes);
    text_free(&bad);
    text_free(&replaced);
}

Test(flags, refusing_duplicates)
{
    const uint32_t flag = JT_REJECT_DUPLICATES;
    static const char distinct[] =
        "{\"a\":{\"a\":\"a\"},\"A\":[{\"b\":1},{\"b\":1}],\"a\\u0000\":1,\"b\":[\"c\",1,\"c\",1]}";
    expect_valid(distinct, strlen(distinct), options_with(flag));
    expect_still_refused(flag, "{\"a\":1,\"a\":1}", JT_ERR_DUPLICATE_KEY, 7);
    expect_still_refused(flag, "{\"a\":1,\"\\u0061\":1}", JT_ERR_DUPLICATE_KEY, 7);
    expect_still_refused(flag, "{\"\":{\"b\":1},\"\":1}", JT_ERR_DUPLICATE_KEY, 12);
    expect_still_refused(flag | JT_REPLACE_BAD_UNICODE, "{\"\xFE\":1,\"\xFF\":1}",
                         JT_ERR_DUPLICATE_KEY, 7);
    /* It is the first fault, though its object closes late or never. */
    expect_still_refused(flag, "{\"a\":1,\"a\":{\"b\":1,\"b\":1}}", JT_ERR_DUPLICATE_KEY, 7);
    expect_still_refused(flag, "{\"a\":1,\"a\":?}", JT_ERR_DUPLICATE_KEY, 7);
    expect_still_refused(flag, "{\"a\":1,\"a\"", JT_ERR_DUPLICATE_KEY, 7);
}

Test(flags, duplicates_are_found_in_objects_of_every_size)
{
    text json = {0};
    for (size_t count = 1; count < 3000; count += 1 + count / 16) {
        text_clear(&json);
        for (size_t i = 0; i < count; i++)
            text_printf(&json, "%c\"%zu\":{\"%zu\":0}", i > 0 ? ',' : '{', i, i + 1);
        const size_t end = json.len;
        const jt_options opt = options_with(JT_REJECT_DUPLICATES | (count % 2 ? JT_KEEP_SPANS : 0));
        text_add(&json, "}");
        expect_valid(json.bytes, json.len, opt);
        json.len = end;
        text_printf(&json, ",\"%zu\":0}", count % 3 * (count - 1) / 2);
        expect_refused(json.bytes, json.len, opt, JT_ERR_DUPLICATE_KEY, end + 1);
    }
    text_free(&json);
}

Test(depth, the_limit_is_exact_and_counts_empty_containers)
{
    static const uint32_t limits[] = {1, 2, 7, 8, 9, 16, 17, 320, 0, 30000};
    static const char *const innermost[] = {"[]", "{}", "[1]", "{\"a\":1}", "[ ]"};
    text json = {0};
    for (size_t l = 0; l < COUNT_OF(limits); l++)
        for (size_t i = 0; i < COUNT_OF(innermost); i++) {
            jt_options opt = options_with(i % 2 ? JT_KEEP_SPANS : 0);
            opt.max_depth = limits[l];
            const size_t depth = limits[l] ? limits[l] : 10000;
            text_clear(&json);
            text_repeat(&json, "[", depth);
            text_add(&json, innermost[i]);
            text_repeat(&json, "]", depth);
            expect_refused(json.bytes, json.len, opt, JT_ERR_DEPTH, depth);
            expect_valid(json.bytes + 1, json.len - 2, opt);
        }
    text_free(&json);
}

Test(strict, crlf_a_mark_and_blank_lines_change_nothing)
{
    static const char *const roots[] = {"{\r\n\t\"a\": [1,\r\n2]\r\n}", "\"s\"", "-1.5", "null"};
    static const char *const around[][2] = {
        {"\uFEFF", ""}, {"\r\n\r\n", "\r\n\r\n"}, {"\uFEFF\n \t", "\n\n"}};
    text json = {0};
    for (size_t r = 0; r < COUNT_OF(roots); r++)
        for (size_t a = 0; a < COUNT_OF(around); a++) {
            text_clear(&json);
            text_printf(&json, "%s%s%s", around[a][0], roots[r], around[a][1]);
            expect_valid(json.bytes, json.len, options_with(JT_KEEP_SPANS));
        }
    text_free(&json);
}
