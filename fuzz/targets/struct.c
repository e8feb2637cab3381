/*
 * Decodes the input into a struct. A failure must leave it alone and name a true place. After a
 * success, its encoding must hold the input's values, and decode to the same again.
 */
#include <string.h>

#include "fuzz.h"
#include "jtape/edit.h"
#include "struct/sample.h"

static void check_error(jt_value root, const jt_struct_error *err)
{
    const size_t len = strnlen(err->message, sizeof err->message);
    MUST(len < sizeof err->message && err->place_len < len);
    for (size_t i = 0; i < len; i++)
        MUST((uint8_t)err->message[i] >= ' ');
    jt_writer *const w = jt_writer_new(NULL, NULL);
    MUST(jt_write_string(w, err->message) == JT_OK); /* so it is UTF-8 */
    jt_writer_free(w);

    if (strstr(err->message, "\\u") || strstr(err->message, "..."))
        return;
    const jt_value place = jt_pointern(root, err->message, err->place_len);
    if (err->status == JT_ERR_NOT_FOUND)
        MUST(jt_status_of(place) == JT_ERR_NOT_FOUND);
    else if (err->status == JT_ERR_UNKNOWN_KEY) /* which may be there twice */
        MUST(jt_status_of(place) == JT_OK);
    else
        MUST(memcmp(&place, &err->value, sizeof place) == 0);
}

/* Whether all that `given` says of the fields is in `encoded`. */
static void check_kept(jt_value given, jt_value encoded)
{
    const jt_type type = jt_type_of(encoded);
    double a, b;
    bool equal = false;
    if (jt_type_of(given) <= JT_NULL)
        return;
    if (type == JT_OBJECT || type == JT_ARRAY) {
        MUST(jt_type_of(given) == type &&
             (type == JT_OBJECT || jt_size(given) == jt_size(encoded)));
        for (size_t i = 0; i < jt_size(encoded); i++) {
            const jt_str key = jt_key_at(encoded, i);
            if (type == JT_ARRAY)
                check_kept(jt_at(given, i), jt_at(encoded, i));
            else
                check_kept(jt_getn(given, key.ptr, key.len), jt_getn(encoded, key.ptr, key.len));
        }
    } else if (type == JT_DOUBLE && !jt_as_double(encoded, &b)) {
        MUST(!jt_as_double(given, &a) && a == b);
    } else {
        MUST(!jt_equal(given, encoded, &equal) && equal);
    }
}

static jt_writer *encode(const sample *s)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    MUST(jt_encode(w, sample_fields, s, NULL) == JT_OK && jt_writer_finish(w, NULL) == JT_OK);
    return w;
}

static void check_round_trip(jt_value root, const sample *s)
{
    jt_writer *const first = encode(s);
    const jt_str json = jt_writer_text(first);
    jt_doc *const doc = jt_parse(json.ptr, json.len, NULL, NULL);
    sample again = {0};
    MUST(jt_decode(jt_root(doc), sample_fields, &again, NULL) == JT_OK);
    for (const jt_field *field = sample_fields; field->key_; field++)
        check_kept(jt_get(root, field->key_), jt_get(jt_root(doc), field->key_));
    jt_writer *const second = encode(&again);
    MUST(strcmp(json.ptr, jt_writer_text(second).ptr) == 0);
    jt_writer_free(second);
    jt_doc_free(doc);
    jt_writer_free(first);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_case c = fuzz_case_read(data, size);
    jt_options opt = JT_OPTIONS_INIT;
    opt.flags = fuzz_draw(&c, 2) ? JT_KEEP_SPANS : 0;
    opt.max_depth = 64; /* check_kept recurses */
    jt_doc *const doc = jt_parse(c.text, c.len, &opt, NULL);
    if (doc) {
        static const uint8_t zeros[sizeof(sample)];
        union {
            sample s;
            uint8_t bytes[sizeof(sample)];
        } out = {.bytes = {0}};
        jt_struct_error err;
        if (jt_decode(jt_root(doc), sample_fields, &out.s, &err) == JT_OK) {
            check_round_trip(jt_root(doc), &out.s);
        } else {
            MUST(memcmp(out.bytes, zeros, sizeof zeros) == 0);
            check_error(jt_root(doc), &err);
        }
    }
    jt_doc_free(doc);
    fuzz_case_free(&c);
    return 0;
}
