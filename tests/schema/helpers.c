#include "schema/helpers.h"

jt_doc *parse_quoted(const char *json, uint32_t flags)
{
    text t = {0};
    text_add(&t, json);
    for (char *p = t.bytes; (p = strchr(p, '\''));)
        *p = '"';
    const jt_options opt = {.flags = flags | JT_COPY_INPUT | JT_ALLOW_NAN_INF,
                            .max_depth = 1000000};
    jt_error err;
    jt_doc *const doc = jt_parse(t.bytes, t.len, &opt, &err);
    cr_assert(doc, "%s: %s", quoted(t.bytes, t.len), err.message);
    text_free(&t);
    return doc;
}

jt_schema *try_schema(const char *json, const jt_schema_options *opt, jt_schema_error *err)
{
    jt_doc *const doc = parse_quoted(json, 0);
    jt_schema *const schema = jt_schema_new(jt_root(doc), opt, err);
    jt_doc_free(doc);
    return schema;
}

/* Of the value itself, or of each of its elements, which must then all get `each`. */
static jt_status judge(const jt_schema_options *opt, const char *json, const char *value,
                       const jt_status *each)
{
    jt_schema_error err;
    jt_schema *const schema = try_schema(json, opt, &err);
    cr_assert(schema, "%.300s: %s: %s", json, err.pointer, err.message);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    jt_status status = JT_OK;
    for (int with_spans = 0; with_spans < 2; with_spans++) {
        jt_doc *const doc = parse_quoted(value, with_spans ? JT_KEEP_SPANS : 0);
        for (size_t i = 0; i < (each ? jt_size(jt_root(doc)) : 1); i++) {
            const jt_value v = each ? jt_at(jt_root(doc), i) : jt_root(doc);
            const jt_violation *violations;
            size_t count;
            const jt_status before = status;
            status = jt_validate_explain(validator, v, 5, &violations, &count, NULL);
            cr_assert(status == (each         ? *each
                                 : with_spans ? before
                                              : status),
                      "%.300s: %s for number %zu of %.300s (spans: %d): %s", json,
                      jt_status_name(status), i, value, with_spans,
                      count ? violations->message : "");
            cr_assert((status == JT_ERR_INVALID) == (count > 0));
        }
        jt_doc_free(doc);
    }
    jt_validator_free(validator);
    jt_schema_free(schema);
    return status;
}

jt_status verdict_with(const jt_schema_options *opt, const char *schema, const char *value)
{
    return judge(opt, schema, value, NULL);
}

void expect_verdicts_with(const jt_schema_options *opt, const char *schema, const char *valid,
                          const char *invalid)
{
    judge(opt, schema, valid, &(jt_status){JT_OK});
    judge(opt, schema, invalid, &(jt_status){JT_ERR_INVALID});
}

void expect_verdicts(const char *schema, const char *valid, const char *invalid)
{
    expect_verdicts_with(NULL, schema, valid, invalid);
}
