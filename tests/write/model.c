#include "model.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <string.h>

#include "support/must.h"

jt_write_options write_options(uint32_t flags, uint32_t indent)
{
    return (jt_write_options){.flags = flags, .indent = indent};
}

jt_doc *parse_with(const char *json, uint32_t flags)
{
    const jt_options opt = {.flags = flags};
    jt_error err;
    jt_doc *const doc = jt_parse(json, strlen(json), &opt, &err);
    if (!doc)
        cr_assert_fail("%s: %s", quoted(json, strlen(json)), err.message);
    return doc;
}

int collect(void *context, const char *bytes, size_t len)
{
    MUST(len > 0);
    text_append(context, bytes, len);
    return 0;
}

void model_escape(text *out, jt_str s, uint32_t flags)
{
    static const char shortened[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    for (size_t i = 0, len; i < s.len; i += len) {
        const unsigned lead = (unsigned char)s.ptr[i];
        len = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        unsigned code = len == 1 ? lead : lead & 0x7Fu >> len;
        for (size_t k = 1; k < len; k++)
            code = code * 64 + ((unsigned char)s.ptr[i + k] & 63);

        const char *const known = code && len == 1 ? strchr(shortened, (int)code) : NULL;
        const bool unsafe = code == '<' || code == '>' || code == '&' || code / 2 == 0x2028 / 2;
        if (known)
            text_printf(out, "\\%c", letters[known - shortened]);
        else if (flags & JT_WRITE_ASCII && len == 4)
            text_printf(out, "\\u%04x\\u%04x", 0xD7C0 + code / 1024, 0xDC00 + code % 1024);
        else if (code < ' ' || (flags & JT_WRITE_ASCII && len > 1) ||
                 (flags & JT_WRITE_HTML_SAFE && unsafe))
            text_printf(out, "\\u%04x", code);
        else
            text_append(out, s.ptr + i, len);
    }
}

/* Goes through a value once, for the model's text and as calls to a streaming writer. */
typedef struct tour {
    jt_write_options opt;
    text model;
    jt_writer *pieces;
    jt_writer *scratch;
} tour;

static void visit_string(tour *t, jt_str s)
{
    text_add(&t->model, "\"");
    model_escape(&t->model, s, t->opt.flags);
    text_add(&t->model, "\"");
}

static void visit_number(tour *t, jt_value v)
{
    const bool integer = jt_type_of(v) == JT_INTEGER;
    jt_str typed;
    const bool has_text = jt_as_number_text(v, &typed) == JT_OK;
    int64_t small;
    uint64_t large;
    double real;
    if (integer && jt_as_int64(v, &small) == JT_OK) {
        text_printf(&t->model, "%" PRId64, small);
        jt_write_int64(t->pieces, small);
    } else if (integer && jt_as_uint64(v, &large) == JT_OK) {
        text_printf(&t->model, "%" PRIu64, large);
        jt_write_uint64(t->pieces, large);
    } else if (integer || jt_as_double(v, &real) != JT_OK ||
               (has_text && t->opt.flags & JT_WRITE_NUMBERS_AS_TYPED)) {
        text_append(&t->model, typed.ptr, typed.len);
        jt_write_number_text(t->pieces, typed.ptr, typed.len);
    } else { /* tests/number checks the digits */
        jt_writer_reset(t->scratch);
        jt_write_double(t->scratch, real);
        MUST(jt_writer_finish(t->scratch, NULL) == JT_OK);
        text_add(&t->model, jt_writer_text(t->scratch).ptr);
        jt_write_double(t->pieces, real);
    }
}

static void break_line(tour *t, size_t depth)
{
    if (t->opt.indent)
        text_printf(&t->model, "\n%*s", (int)(depth * t->opt.indent), "");
}

static void visit(tour *t, jt_value v, size_t depth);

static void visit_container(tour *t, jt_value v, size_t depth)
{
    const bool object = jt_type_of(v) == JT_OBJECT;
    text_add(&t->model, object ? "{" : "[");
    (object ? jt_write_begin_object : jt_write_begin_array)(t->pieces);
    for (size_t i = 0; i < jt_size(v); i++) {
        text_add(&t->model, i ? "," : "");
        break_line(t, depth + 1);
        if (object) {
            const jt_str key = jt_key_at(v, i);
            visit_string(t, key);
            text_add(&t->model, t->opt.indent ? ": " : ":");
            jt_write_keyn(t->pieces, key.ptr, key.len);
        }
        visit(t, jt_at(v, i), depth + 1);
    }
    if (jt_size(v))
        break_line(t, depth);
    text_add(&t->model, object ? "}" : "]");
    (object ? jt_write_end_object : jt_write_end_array)(t->pieces);
}

static void visit(tour *t, jt_value v, size_t depth)
{
    const jt_type type = jt_type_of(v);
    jt_str s;
    bool truth;
    if (type == JT_ARRAY || type == JT_OBJECT) {
        visit_container(t, v, depth);
    } else if (type == JT_INTEGER || type == JT_DOUBLE) {
        visit_number(t, v);
    } else if (jt_as_string(v, &s) == JT_OK) {
        visit_string(t, s);
        jt_write_stringn(t->pieces, s.ptr, s.len);
    } else if (jt_as_bool(v, &truth) == JT_OK) {
        text_add(&t->model, truth ? "true" : "false");
        jt_write_bool(t->pieces, truth);
    } else {
        text_add(&t->model, "null");
        jt_write_null(t->pieces);
    }
}

static void expect_same(const tour *t, const char *how, jt_str got)
{
    size_t at = 0;
    while (at < got.len && at < t->model.len && got.ptr[at] == t->model.bytes[at])
        at++;
    if (at != got.len || at != t->model.len)
        cr_assert_fail("%s, flags %u, indent %u, at byte %zu: \"%.40s\" should be \"%.40s\"", how,
                       t->opt.flags, t->opt.indent, at, got.ptr ? got.ptr + at : "",
                       t->model.bytes + at);
    MUST(got.ptr && got.ptr[got.len] == '\0');
}

void expect_model(jt_value v, uint32_t flags, uint32_t indent)
{
    tour t = {.opt = write_options(flags, indent), .scratch = jt_writer_new(NULL, NULL)};
    t.pieces = jt_writer_new(&t.opt, NULL);
    visit(&t, v, 0);
    text_add(&t.model, flags & JT_WRITE_LINES ? "\n" : "");
    jt_writer_finish(t.pieces, NULL);
    expect_same(&t, "in pieces", jt_writer_text(t.pieces));

    size_t len = 0;
    char *const json = jt_to_json(v, &len, &t.opt, NULL);
    expect_same(&t, "to memory", (jt_str){json, len});

    text collected = {0};
    MUST(jt_to_callback(v, collect, &collected, &t.opt, NULL) == JT_OK);
    expect_same(&t, "to a callback", (jt_str){collected.bytes, collected.len});

    free(json);
    text_free(&collected);
    text_free(&t.model);
    jt_writer_free(t.pieces);
    jt_writer_free(t.scratch);
}

void expect_rewritten(const char *json, uint32_t parse_flags, uint32_t flags, uint32_t indent,
                      const char *expected)
{
    jt_doc *const doc = parse_with(json, parse_flags);
    const jt_write_options opt = write_options(flags, indent);
    char *const written = jt_to_json(jt_root(doc), NULL, &opt, NULL);
    cr_expect_str_eq(written, expected, "%s became %s", json, written);
    jt_json_free(written);
    jt_doc_free(doc);
}
