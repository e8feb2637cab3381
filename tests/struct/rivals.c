/* Comparing what the routes make of one text. */
#include <stdlib.h>

#include "struct/decoder.h"
#include "struct/random_table.h"
#include "support/compare.h"
#include "support/must.h"

enum { UNTOUCHED = 0xA5 };

/*
 * Equal structs may still differ in their pointers. So the functions below compare what those lead
 * to, and then make them equal, after which the bytes must be. Members that are equal already were
 * not stored, or point into the text.
 */
static void level_struct(const jt_field *fields, char *a, char *b);

static void level_str(char *a, char *b)
{
    jt_str x, y;
    memcpy(&x, a, sizeof x);
    memcpy(&y, b, sizeof y);
    MUST(x.len == y.len && (x.ptr == y.ptr || memcmp(x.ptr, y.ptr, x.len) == 0));
    MUST(x.ptr == y.ptr || (x.ptr[x.len] == 0 && y.ptr[y.len] == 0));
    memcpy(b, a, sizeof x);
}

static void level_element(const jt_storage *s, char *a, char *b)
{
    a += s->offset_;
    b += s->offset_;
    if (s->kind_ == JT_KIND_STRUCT_) {
        level_struct(s->table_, a, b);
    } else if (s->kind_ == JT_KIND_STR_) {
        level_str(a, b);
    } else if (s->kind_ == JT_KIND_VALUE_ && memcmp(a, b, sizeof(jt_value)) != 0) {
        jt_value x, y;
        memcpy(&x, a, sizeof x);
        memcpy(&y, b, sizeof y);
        MUST(!compare_values(x, y, COMPARE_SPANS));
        memcpy(b, a, sizeof x);
    }
}

static void level_field(const jt_field *f, char *a, char *b)
{
    const size_t size = jt_field_item_size(f), offset = jt_field_bytes(f).offset;
    if (!jt_field_is_indirect(f)) {
        for (size_t i = 0; i < jt_max(f->capacity_, 1); i++)
            level_element(&f->value_, a + i * size, b + i * size);
        return;
    }
    char *x, *y;
    memcpy((void *)&x, a + offset, sizeof x);
    memcpy((void *)&y, b + offset, sizeof y);
    if (x == y)
        return;
    MUST(x && y && (uintptr_t)x % 16 == 0 && (uintptr_t)y % 16 == 0);
    const size_t count =
        jt_field_has_count(f) ? (size_t)jt_integer_load(&f->count_, a + f->count_.offset_) : 1;
    for (size_t i = 0; i < count; i++) {
        if (jt_field_form(f) == JT_FORM_MAP)
            level_str(x + i * size + jt_field_name_offset(f),
                      y + i * size + jt_field_name_offset(f));
        level_element(&f->value_, x + i * size, y + i * size);
    }
    MUST(memcmp(x, y, count * size) == 0);
    memcpy(b + offset, a + offset, sizeof(void *));
}

static void level_struct(const jt_field *fields, char *a, char *b)
{
    for (const jt_field *f = fields; f && !jt_field_is_end(f); f++) {
        level_field(f, a, b);
        if (jt_field_form(f) != JT_FORM_UNION)
            continue;
        const jt_wide tag = jt_integer_load(&f->value_, a + f->value_.offset_);
        if (jt_enum_name(&f->value_, tag))
            level_struct(jt_union_case(f, (size_t)tag), a, b);
    }
}

rivals rivals_new(described table, jt_options options)
{
    options.flags |= JT_KEEP_SPANS;
    const rivals pair = {.table = table,
                         .options = options,
                         .of_text = jt_decoder_new(table.fields, &options, NULL),
                         .of_value = jt_decoder_new(table.fields, NULL, NULL)};
    MUST(pair.of_text && pair.of_value);
    return pair;
}

void rivals_free(rivals *pair)
{
    jt_decoder_free(pair->of_text);
    jt_decoder_free(pair->of_value);
}

static char *untouched_struct(const rivals *pair)
{
    char *const bytes = malloc(pair->table.size);
    MUST(bytes);
    return memset(bytes, UNTOUCHED, pair->table.size);
}

/* The pointer leads to the value at fault, or to where the absent one belongs. */
static void check_pointer(jt_value root, const jt_struct_error *err)
{
    const jt_value place = jt_pointern(root, err->pointer.ptr, err->pointer.len);
    MUST(err->pointer.ptr);
    if (err->status == JT_ERR_NOT_FOUND)
        MUST(jt_status_of(place) == JT_ERR_NOT_FOUND);
    else if (err->status == JT_ERR_UNKNOWN_KEY) /* which may be there twice */
        MUST(jt_status_of(place) == JT_OK);
    else
        MUST(place.slot_ == err->value.slot_);
}

static void expect_same_decoding(const rivals *pair, jt_value root, bool with_decoder, char *got,
                                 const jt_struct_error *got_err)
{
    char *const wanted = untouched_struct(pair);
    jt_struct_error err;
    const jt_status status = with_decoder ? jt_decode_value(pair->of_value, root, wanted, &err)
                                          : jt_decode(root, pair->table.fields, wanted, &err);
    if (status != got_err->status || strcmp(err.message, got_err->message) != 0)
        fprintf(stderr, "from the text: %s\nfrom a value: %s\n", got_err->message, err.message);
    MUST(status == got_err->status && strcmp(err.message, got_err->message) == 0);
    if (status == JT_OK)
        level_struct(pair->table.fields, got, wanted);
    else if (with_decoder)
        check_pointer(root, &err);
    MUST(memcmp(got, wanted, pair->table.size) == 0);
    free(wanted);
}

void rivals_agree(rivals *pair, const char *json, size_t len)
{
    char *const exact = malloc(len ? len : 1); /* so that a stray read is caught */
    char *const got = untouched_struct(pair);
    MUST(exact);
    memcpy(exact, len ? json : "", len);
    jt_struct_error err;
    const jt_status status = jt_decode_text(pair->of_text, exact, len, got, &err);
    MUST(status == err.status && strlen(err.message) < sizeof err.message);
    pair->accepted += status == JT_OK;
    pair->direct += status == JT_OK && jt_decoder_went_direct(pair->of_text);
    for (size_t i = 0; status != JT_OK && i < pair->table.size; i++)
        MUST((uint8_t)got[i] == UNTOUCHED);

    jt_error cause;
    jt_doc *const doc = jt_parse(exact, len, &pair->options, &cause);
    if (doc) {
        expect_same_decoding(pair, jt_root(doc), true, got, &err);
        if (!pair->table.has_pointers)
            expect_same_decoding(pair, jt_root(doc), false, got, &err);
    } else {
        char message[sizeof err.message];
        snprintf(message, sizeof message, "%zu:%zu: %s", cause.line, cause.column, cause.message);
        MUST(status == cause.status && strcmp(message, err.message) == 0);
        MUST(err.line == cause.line && err.column == cause.column);
    }
    jt_doc_free(doc);
    free(got);
    free(exact);
}
