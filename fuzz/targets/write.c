/*
 * Parse, write and parse again gives an equal document, and each kernel gives the scalar one's
 * text. Any bytes make a valid string, or an error; and read as doubles, the same text in every
 * way.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "fuzz.h"
#include "jtape/edit.h"
#include "jtape/write.h"
#include "support/compare.h"

static int collect(void *context, const char *bytes, size_t len)
{
    text_append(context, bytes, len);
    return 0;
}

/* With no lenient flag, whatever the input was parsed with. */
static jt_doc *read_back(const fuzz_case *c, jt_str json, uint32_t flags)
{
    for (size_t i = 0; i < json.len; i++) {
        MUST(!(flags & JT_WRITE_ASCII) || (unsigned char)json.ptr[i] < 0x80);
        MUST(!(flags & JT_WRITE_HTML_SAFE) || !strchr("<>&", json.ptr[i]));
    }
    const jt_options strict = {.flags = JT_KEEP_SPANS};
    jt_error err;
    jt_doc *const doc = jt_parse(json.ptr, json.len, &strict, &err);
    fuzz_expect_same(c, "reading back", doc ? NULL : err.message);
    return doc;
}

static bool has_in_any_case(const fuzz_case *c, const char *word)
{
    for (size_t at = 0; at + strlen(word) <= c->len; at++)
        if (strncasecmp(c->text + at, word, strlen(word)) == 0)
            return true;
    return false;
}

static void check_document(const fuzz_case *c, jt_value root, const jt_write_options *opt)
{
    text json = {0};
    jt_error err;
    if (jt_to_callback(root, collect, &json, opt, &err) != JT_OK) {
        MUST(err.status == JT_ERR_RANGE);
        MUST(has_in_any_case(c, "nan") || has_in_any_case(c, "inf"));
        text_free(&json);
        return;
    }
    jt_doc *const again = read_back(c, (jt_str){json.bytes, json.len}, opt->flags);
    fuzz_expect_same(c, "the round trip", compare_values(root, jt_root(again), 0));

    char *const second = jt_to_json(jt_root(again), NULL, opt, NULL);
    MUST(second && strcmp(second, json.bytes) == 0);
    free(second);
    jt_doc_free(again);
    text_free(&json);
}

/* The parser's verdict on the bytes, with those that a string cannot hold blanked. */
static bool is_utf8(const fuzz_case *c)
{
    text json = {0};
    text_add(&json, "\"");
    for (size_t i = 0; i < c->len; i++)
        text_add_byte(&json, (unsigned char)c->text[i] < 0x80 ? ' ' : (unsigned char)c->text[i]);
    text_add(&json, "\"");
    jt_error err;
    jt_doc_free(jt_parse(json.bytes, json.len, NULL, &err));
    text_free(&json);
    return err.status == JT_OK;
}

static void check_as_string(const fuzz_case *c, const jt_write_options *opt)
{
    jt_writer *const w = jt_writer_new(opt, NULL);
    jt_write_stringn(w, c->len ? c->text : "", c->len);
    const jt_status status = jt_writer_finish(w, NULL);
    MUST(status == (is_utf8(c) ? JT_OK : JT_ERR_ENCODING));
    if (status == JT_OK) {
        jt_doc *const doc = read_back(c, jt_writer_text(w), opt->flags);
        jt_str s;
        MUST(jt_as_string(jt_root(doc), &s) == JT_OK && s.len == c->len);
        MUST(s.len == 0 || memcmp(s.ptr, c->text, s.len) == 0);
        jt_doc_free(doc);
    }
    jt_writer_free(w);
}

static void check_as_mended_string(const fuzz_case *c, jt_write_options opt)
{
    opt.flags |= JT_WRITE_REPLACE_BAD_UNICODE;
    jt_writer *const w = jt_writer_new(&opt, NULL);
    jt_write_stringn(w, c->len ? c->text : "", c->len);
    MUST(jt_writer_finish(w, NULL) == JT_OK);
    jt_doc_free(read_back(c, jt_writer_text(w), opt.flags));
    jt_writer_free(w);
}

/* Whatever is taken is there byte for byte, as one element. */
static void check_as_embedded_text(const fuzz_case *c, jt_write_options opt)
{
    if (c->len >= JT_DEFAULT_MAX_DEPTH) /* one more level could be too deep to read back */
        return;
    opt.indent = 0;
    jt_writer *const w = jt_writer_new(&opt, NULL);
    jt_write_begin_array(w);
    jt_write_json_text(w, c->len ? c->text : "", c->len);
    jt_write_end_array(w);
    if (jt_writer_finish(w, NULL) == JT_OK) {
        jt_doc *const doc = read_back(c, jt_writer_text(w), opt.flags);
        MUST(jt_size(jt_root(doc)) == 1 && memcmp(jt_writer_text(w).ptr + 1, c->text, c->len) == 0);
        jt_doc_free(doc);
    }
    jt_writer_free(w);
}

/* Sorting changes no value, and a text fits max_size to the byte. */
static void check_sorted(const fuzz_case *c, jt_value root, jt_write_options opt)
{
    opt.flags |= JT_WRITE_SORT_KEYS | JT_WRITE_NUMBERS_AS_TYPED | JT_WRITE_NAN_INF;
    size_t len = 0;
    char *const json = jt_to_json(root, &len, &opt, NULL);
    const jt_options lenient = {.flags = JT_ALLOW_NAN_INF | JT_KEEP_SPANS};
    jt_doc *const again = jt_parse(json, len, &lenient, NULL);
    bool equal = false;
    MUST(jt_equal(root, jt_root(again), &equal) == JT_OK);
    fuzz_expect_same(c, "sorting", equal ? NULL : "a value changed");

    text limited = {0};
    opt.max_size = len > 1 ? len - c->len % 2 : len;
    const jt_status status = jt_to_callback(root, collect, &limited, &opt, NULL);
    MUST(status == (opt.max_size < len ? JT_ERR_TOO_LARGE : JT_OK) && limited.len <= opt.max_size);
    text_free(&limited);
    jt_doc_free(again);
    free(json);
}

static void check_against_scalar(const fuzz_case *c, jt_value root, jt_options parse,
                                 jt_write_options opt)
{
    parse.kernel = "scalar";
    opt.flags |= JT_WRITE_NAN_INF;
    jt_doc *const doc = jt_parse(c->text, c->len, &parse, NULL);
    char *const got = jt_to_json(root, NULL, &opt, NULL);
    char *const expected = jt_to_json(jt_root(doc), NULL, &opt, NULL);
    MUST(got && (!doc || (expected && strcmp(got, expected) == 0)));
    free(expected);
    free(got);
    jt_doc_free(doc);
}

/* Inside a container a string takes the quick way, and at the top level the general one. */
static void check_as_member(const fuzz_case *c, jt_write_options opt, size_t len)
{
    const char *const bytes = len ? c->text + c->len - len : "";
    opt.flags &= ~JT_WRITE_LINES;
    opt.indent = 0;
    jt_writer *const alone = jt_writer_new(&opt, NULL), *const w = jt_writer_new(&opt, NULL);
    jt_write_stringn(alone, bytes, len);
    jt_write_begin_object(w);
    jt_write_keyn(w, bytes, len);
    jt_write_stringn(w, bytes, len);
    jt_write_end_object(w);
    MUST(jt_writer_finish(w, NULL) == jt_writer_finish(alone, NULL));
    const jt_str string = jt_writer_text(alone);
    if (string.ptr) {
        text expected = {0};
        text_printf(&expected, "{%s:%s}", string.ptr, string.ptr);
        MUST(jt_str_equals(jt_writer_text(w), expected.bytes));
        text_free(&expected);
    }
    jt_writer_free(w);
    jt_writer_free(alone);
}

/*
 * A double starts at each byte, which chooses its kind: any with an exponent that real numbers
 * have, or a price or one of its neighbours.
 */
static double double_at(const fuzz_case *c, size_t at)
{
    uint64_t bytes = 0;
    memcpy(&bytes, c->text + at, c->len - at < sizeof bytes ? c->len - at : sizeof bytes);
    double value = (double)(1 + (bytes >> 8) % 100000) / 100;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = bytes % 7 == 0 ? bits + bytes % 3 - 1
                          : (1000 + bytes % 80) << 52 | __builtin_bswap64(bytes) << 8 >> 12;
    bits |= (bytes & 128) << 56;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void check_as_doubles(const fuzz_case *c, const char *kernel)
{
    text expected = {0};
    jt_writer *const w = jt_writer_new(NULL, NULL);
    jt_write_begin_array(w);
    text_add(&expected, "[");
    for (size_t at = 0; at < c->len && at < 100; at++) {
        const double value = double_at(c, at);
        char formatted[JT_NUMBER_SIZE], printed[JT_NUMBER_SIZE];
        jt_write_double(w, value);
        text_add(&expected, at ? "," : "");
        text_append(&expected, formatted, jt_format_double(formatted, value));
        if (at < JT_WRITE_MAX_PLACES && fabs(value) < 1e16) {
            snprintf(printed, sizeof printed, "%.*f", (int)at, value);
            MUST(jt_format_fixed(formatted, value, (unsigned)at) && !strcmp(formatted, printed));
        }
    }
    text_add(&expected, "]");
    jt_write_end_array(w);
    MUST(jt_writer_finish(w, NULL) == JT_OK && jt_str_equals(jt_writer_text(w), expected.bytes));

    jt_doc *const doc =
        jt_parse(expected.bytes, expected.len, &(jt_options){.kernel = kernel}, NULL);
    char *const again = jt_to_json(jt_root(doc), NULL, NULL, NULL);
    MUST(again && strcmp(again, expected.bytes) == 0);
    free(again);
    jt_doc_free(doc);
    jt_writer_free(w);
    text_free(&expected);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t indents[] = {0, 0, 1, 4};
    fuzz_case c = fuzz_case_read(data, size);
    jt_options parse = fuzz_draw_options(&c);
    parse.kernel = jt_kernel_name(fuzz_draw(&c, 4));
    jt_write_options opt = JT_WRITE_OPTIONS_INIT;
    opt.flags = fuzz_draw(&c, 2 * JT_WRITE_LINES);
    opt.indent = indents[fuzz_draw(&c, 4)];

    jt_doc *const doc = jt_parse(c.text, c.len, &parse, NULL);
    if (doc) {
        check_document(&c, jt_root(doc), &opt);
        check_sorted(&c, jt_root(doc), opt);
        check_against_scalar(&c, jt_root(doc), parse, opt);
    }
    check_as_string(&c, &opt);
    check_as_member(&c, opt, c.len % 80);
    check_as_doubles(&c, parse.kernel);
    check_as_mended_string(&c, opt);
    check_as_embedded_text(&c, opt);
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
