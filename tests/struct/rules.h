/* Checking one rule of a table on every route, in both directions. Quotes are written as '. */
#ifndef TESTS_STRUCT_RULES_H
#define TESTS_STRUCT_RULES_H

#include "struct/decoding.h"

/* What the decoded text is encoded as, or else the error. Lasts until the next call. */
static inline const char *outcome_of(test_table table, const char *json)
{
    static text outcome;
    json = requoted(json);
    const bool is_direct = goes_direct(table, json, 0);
    jt_codec *const codec = jt_codec_new(table.fields, NULL, NULL);
    jt_decoder *const decoder = jt_decoder_new_from_codec(codec, NULL, NULL);
    jt_writer *const w = jt_writer_new(NULL, NULL);
    void *const out = calloc(1, table.size);
    jt_struct_error err;
    if (jt_decode_text(decoder, json, strlen(json), out, &err) == JT_OK) {
        cr_assert(is_direct, "%s needed a parse", json);
        jt_codec_encode(codec, w, out, &err);
        cr_assert_eq(jt_writer_finish(w, NULL), err.status);
    }
    text_clear(&outcome);
    text_add(&outcome, err.status ? err.message : jt_writer_text(w).ptr);
    for (char *p = outcome.bytes; (p = strchr(p, '"'));)
        *p = '\'';
    free(out);
    jt_writer_free(w);
    jt_decoder_free(decoder);
    jt_codec_free(codec);
    return outcome.bytes;
}

/* A text and its outcome, or NULL if that is the same text. */
typedef const char *const rule[2];

/* Each text and each NULL outcome stands between `before` and `after`. */
static inline void expect_rules(test_table table, const char *before, const char *after,
                                const rule *rules, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        text json = {0};
        text_printf(&json, "%s%s%s", before, rules[i][0], after);
        const char *const got = outcome_of(table, json.bytes);
        cr_expect_str_eq(got, rules[i][1] ? rules[i][1] : json.bytes, "%s gave %s", json.bytes,
                         got);
        text_free(&json);
    }
}

/* The error of both encoders. Lasts until the next call. */
static inline const char *refusal_of(const jt_field *fields, const void *in)
{
    static jt_struct_error errors[2];
    jt_codec *const codec = jt_codec_new(fields, NULL, NULL);
    for (size_t i = 0; i < 2; i++) {
        jt_writer *const w = jt_writer_new(NULL, NULL);
        cr_assert(i ? jt_codec_encode(codec, w, in, &errors[i])
                    : jt_encode(w, fields, in, &errors[i]));
        cr_assert_eq(jt_writer_finish(w, NULL), errors[i].status);
        jt_writer_free(w);
    }
    jt_codec_free(codec);
    cr_assert_str_eq(errors[0].message, errors[1].message);
    return errors[0].message;
}

#endif
