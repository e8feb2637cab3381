/*
 * JSON Pointer, jt_getn and the index against a plain reading of RFC 6901. The text is a pointer, a
 * newline and a document; or a document alone, for which the knobs choose a path.
 */
#include <string.h>

#include "fuzz.h"

typedef struct found {
    jt_value value;
    jt_status status;
} found;

static bool is_same(jt_value v, found expected)
{
    return jt_status_of(v) == expected.status &&
           (expected.status || v.slot_ == expected.value.slot_);
}

static found member(jt_value object, const text *key)
{
    found last = {.status = JT_ERR_NOT_FOUND};
    for (size_t i = 0; i < jt_size(object); i++) {
        const jt_str name = jt_key_at(object, i);
        if (name.len == key->len && memcmp(name.ptr, key->bytes, key->len) == 0)
            last = (found){jt_at(object, i), JT_OK};
    }
    jt_index *const index = jt_index_new(object, NULL);
    MUST(is_same(jt_getn(object, key->bytes, key->len), last));
    MUST(is_same(jt_index_getn(index, key->bytes, key->len), last));
    jt_index_free(index);
    return last;
}

static found element(jt_value array, const text *token)
{
    if (token->len == 1 && token->bytes[0] == '-')
        return (found){.status = JT_ERR_NOT_FOUND};
    if (token->len == 0 || strspn(token->bytes, "0123456789") < token->len ||
        (token->bytes[0] == '0' && token->len > 1))
        return (found){.status = JT_ERR_TYPE};
    const size_t i = strtoull(token->bytes, NULL, 10);
    return (found){jt_at(array, i), i < jt_size(array) ? JT_OK : JT_ERR_NOT_FOUND};
}

static bool is_well_formed(const text *pointer)
{
    for (size_t i = 0; i < pointer->len; i++)
        if (pointer->bytes[i] == '~' && pointer->bytes[i + 1] != '0' &&
            pointer->bytes[i + 1] != '1')
            return false;
    return pointer->len == 0 || pointer->bytes[0] == '/';
}

static found follow(jt_value root, const text *pointer)
{
    found at = {root, is_well_formed(pointer) ? JT_OK : JT_ERR_POINTER};
    text token = {0};
    for (size_t i = 0; at.status == JT_OK && i < pointer->len;) {
        text_clear(&token);
        while (++i < pointer->len && pointer->bytes[i] != '/')
            if (pointer->bytes[i] == '~')
                text_add(&token, pointer->bytes[++i] == '0' ? "~" : "/");
            else
                text_append(&token, pointer->bytes + i, 1);
        const jt_type type = jt_type_of(at.value);
        at = type == JT_OBJECT  ? member(at.value, &token)
             : type == JT_ARRAY ? element(at.value, &token)
                                : (found){.status = JT_ERR_TYPE};
    }
    text_free(&token);
    return at;
}

static void add_random_path(rng *r, jt_value v, text *pointer)
{
    while (jt_size(v) > 0 && !rng_one_in(r, 8)) {
        const size_t i = rng_below(r, jt_size(v));
        const jt_str key = jt_key_at(v, i);
        text_printf(pointer, key.ptr ? "/" : "/%zu", i);
        for (const char *c = key.ptr; key.ptr && c < key.ptr + key.len; c++)
            if (*c == '~' || *c == '/')
                text_add(pointer, *c == '~' ? "~0" : "~1");
            else
                text_append(pointer, c, 1);
        v = jt_at(v, i);
    }
}

/* Pointers that are nearly right, such as /01, are too rare among random bytes. */
static void misspell(rng *r, text *pointer)
{
    static const char strays[] = {'0', '0', '1', '~', '/', '-', '+', ' ', '\0'};
    const size_t at = rng_below(r, pointer->len + 1);
    text_splice(pointer, at, at < pointer->len && rng_one_in(r, 3), &RNG_PICK(r, strays), 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    const jt_options opt = fuzz_draw_options(&c);
    text pointer = {0};
    text_clear(&pointer);

    jt_doc *doc = jt_parse(c.text, c.len, &opt, NULL);
    const char *const newline = memchr(c.text, '\n', c.len);
    if (doc) {
        rng r = {c.knobs + c.len};
        add_random_path(&r, jt_root(doc), &pointer);
        if (rng_one_in(&r, 2))
            misspell(&r, &pointer);
    } else if (newline) {
        text_append(&pointer, c.text, (size_t)(newline - c.text));
        doc = jt_parse(newline, c.len - pointer.len, &opt, NULL);
    }
    if (doc) {
        char *const exact = malloc(pointer.len + !pointer.len); /* so that a stray read is caught */
        MUST(exact);
        memcpy(exact, pointer.bytes, pointer.len);
        const bool same =
            is_same(jt_pointern(jt_root(doc), exact, pointer.len), follow(jt_root(doc), &pointer));
        fuzz_expect_same(&c, "pointer", same ? NULL : "another value, or another reason");
        free(exact);
    }
    jt_doc_free(doc);
    text_free(&pointer);
    fuzz_case_free(&c);
    return 0;
}
