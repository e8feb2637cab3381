/* Parse, write and parse again gives an equal document. Any bytes make a valid string, or an error.
 */
#include <string.h>

#include "fuzz.h"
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
    const jt_options strict = {.size = sizeof strict, .flags = JT_KEEP_SPANS};
    jt_error err;
    jt_doc *const doc = jt_parse(json.ptr, json.len, &strict, &err);
    fuzz_expect_same(c, "reading back", doc ? NULL : err.message);
    return doc;
}

static void check_document(const fuzz_case *c, jt_value root, const jt_write_options *opt)
{
    text json = {0};
    jt_error err;
    if (jt_to_callback(root, collect, &json, opt, &err) != JT_OK) {
        MUST(err.status == JT_ERR_RANGE);
        MUST(memmem(c->text, c->len, "NaN", 3) || memmem(c->text, c->len, "Infinity", 8));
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
    if (doc)
        check_document(&c, jt_root(doc), &opt);
    check_as_string(&c, &opt);
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
