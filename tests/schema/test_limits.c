/* Hard schemas and values: work, depth, memory and threads. */
#include <pthread.h>

#include "schema/helpers.h"
#include "support/allocator.h"

/* `levels` schemas, each of which applies the next twice. */
static text doubling_schema(const char *top, const char *keyword, int levels)
{
    text t = {0};
    text_printf(&t, "{%s, '$defs': {", top);
    for (int i = 0; i < levels; i++)
        text_printf(&t, "'%d': {'%s': [{'$ref': '#/$defs/%d'}, {'$ref': '#/$defs/%d'}]},", i,
                    keyword, i + 1, i + 1);
    text_printf(&t, "'%d': {'minimum': 1, 'properties': {'k': {'const': 'a'}}}}}", levels);
    return t;
}

Test(limits, passing_one_is_an_error_that_not_does_not_invert)
{
    static const char *const cases[][3] = {
        {"'$ref': '#/$defs/0'", "allOf", "1"},
        {"'not': {'$ref': '#/$defs/0'}", "allOf", "1"},
        {"'not': {'$ref': '#/$defs/0'}", "anyOf", "0"},
        {"'anyOf': [{'$ref': '#/$defs/0'}, {'maximum': 5}]", "oneOf", "0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text schema = doubling_schema(cases[i][0], cases[i][1], 60);
        const jt_schema_options opt = {.max_work = i == 0 ? 0 : 1000000};
        cr_assert_eq(verdict_with(&opt, schema.bytes, cases[i][2]), JT_ERR_WORK_LIMIT);
        text_free(&schema);
    }
}

Test(limits, dynamic_scopes_that_multiply_are_refused)
{
    text t = {0};
    text_add(&t, "{'$ref': 'urn:0', '$defs': {");
    for (int i = 0; i < 40; i++)
        text_printf(&t,
                    "'%d': {'$id': 'urn:%d', 'allOf': [{'$ref': 'urn:%d'},"
                    " {'$id': 'urn:a%d', '$dynamicAnchor': 'a%d', '$ref': 'urn:%d'}]},",
                    i, i, i + 1, i, i, i + 1);
    text_add(&t, "'end': {'$id': 'urn:40'}}}");
    jt_schema_error err;
    cr_assert_null(try_schema(t.bytes, NULL, &err));
    cr_assert_eq(err.status, JT_ERR_WORK_LIMIT);
    text_free(&t);
}

static text nested(const char *open, const char *middle, const char *close, size_t depth)
{
    text t = {0};
    text_repeat(&t, open, depth);
    text_add(&t, middle);
    text_repeat(&t, close, depth);
    return t;
}

Test(limits, depth_takes_no_stack)
{
    enum { DEPTH = UNLESS_SANITIZED(100000, 5000) };
    text value = nested("[", "1", "]", DEPTH),
         schema = nested("{'not':", "{'minimum': 2}", "}", DEPTH / 2);
    text pair = {0};
    text_printf(&pair, "[%s, %s]", value.bytes, value.bytes);
    cr_assert_eq(verdict_with(NULL, "{'type': 'array', 'items': {'$ref': '#'}}", value.bytes),
                 JT_ERR_INVALID);
    cr_assert_eq(verdict_with(NULL, "{'anyOf': [{'maxItems': 0}, {'contains': {'$ref': '#'}}]}",
                              value.bytes),
                 JT_OK);
    cr_assert_eq(verdict_with(NULL, "{'uniqueItems': true}", pair.bytes), JT_ERR_INVALID);
    cr_assert_eq(verdict_with(NULL, schema.bytes, "1"), JT_ERR_INVALID);
    text_free(&value);
    text_free(&schema);
    text_free(&pair);
}

/* Had one of these a cost for each pair of children, it would need a thousand times the limit. */
Test(limits, wide_values_take_linear_work)
{
    enum { COUNT = 20000 };
    static const char *const cases[][4] = {
        {"{'uniqueItems': true}", "[", "1000000000000000000000000000000", ","},
        {"{'uniqueItems': true}", "[", "{'a': ['the same start, ", ", the same end']},"},
        {"{'patternProperties': {'^k': true}, 'unevaluatedProperties': false}", "{", "'k",
         "': 1,"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text t = {0};
        text_add(&t, cases[i][1]);
        for (int n = 0; n < COUNT; n++)
            text_printf(&t, "%s%05d%s", cases[i][2], n, cases[i][3]);
        t.bytes[t.len - 1] = (char)(cases[i][1][0] + 2);
        cr_assert_eq(
            verdict_with(&(jt_schema_options){.max_work = 150 * COUNT}, cases[i][0], t.bytes),
            JT_OK);
        cr_assert_eq(verdict_with(&(jt_schema_options){.max_work = COUNT}, cases[i][0], t.bytes),
                     JT_ERR_WORK_LIMIT);
        text_free(&t);
    }
}

Test(limits, the_default_grows_with_the_document)
{
    text value = nested("", "'", "aaaaaaaaaé", 60000);
    text_add(&value, "'");
    const char *const schema = "{'not': {'pattern': '.{20}b'}}";
    cr_assert_eq(verdict_with(&(jt_schema_options){.max_work = 10000000}, schema, value.bytes),
                 JT_ERR_WORK_LIMIT);
    cr_assert_eq(verdict_with(NULL, schema, value.bytes), JT_OK);
    text_free(&value);
}

Test(limits, a_verdict_stands_if_its_cause_is_too_hard_to_find)
{
    text json =
        doubling_schema("'not': {'$ref': '#/$defs/0'}, 'if': true, 'then': false", "anyOf", 60);
    cr_assert_eq(verdict_with(&(jt_schema_options){.max_work = 1000000}, json.bytes, "0"),
                 JT_ERR_INVALID);
    text_free(&json);
}

/* ---- Memory ---------------------------------------------------------------------------------- */

static const char every_feature[] =
    "{'$dynamicAnchor': 'a', 'required': ['r'], 'unevaluatedProperties': {'uniqueItems': true},"
    " 'properties': {'p': {'pattern': '(?=é)\\\\b|[é-ü]$'}, 'e': {'enum': [[1], 'a', 1e400]}, 'd': "
    "{'$dynamicRef': '#a'}},"
    " 'patternProperties': {'^q+$': {'contains': {'minimum': 1}}}, 'dependentRequired': {'p': "
    "['e']},"
    " 'oneOf': [{'properties': {'r': {'const': 'a'}}}, {'properties': {'r': {'const': 'b'}}}]}";

/* Valid if `last` is "[]". */
static jt_doc *value_for_every_feature(const char *last)
{
    text t = {0}, deep = nested("[", "", "]", 40);
    text_printf(&t, "{'r': 'a', 'p': 'aé', 'e': [1], 'q': [0, 1], 'd': {'r': 'b'}, 'u': [%s, 1],",
                deep.bytes);
    for (int i = 0; i < 200; i++)
        text_printf(&t, "'%d': %s,", i, i < 100 ? "[1, 2]" : last);
    text_add(&t, "'z': 0}");
    jt_doc *const doc = parse_quoted(t.bytes, 0);
    text_free(&t);
    text_free(&deep);
    return doc;
}

/* Returns JT_OK once all has gone well. Any other status is the first failure. */
static jt_status compile_and_validate(const jt_schema_options *opt, jt_value valid,
                                      jt_value invalid)
{
    jt_schema_error schema_err;
    jt_error err;
    jt_schema *const schema = try_schema(every_feature, opt, &schema_err);
    if (!schema)
        return schema_err.status;
    jt_validator *const validator = jt_validator_new(schema, &err);
    const jt_violation *list;
    size_t count = 0;
    if (validator && jt_validate(validator, valid, &err) == JT_OK)
        cr_assert_neq(jt_validate_explain(validator, invalid, 100, &list, &count, &err), JT_OK);
    cr_assert_eq(count, err.status == JT_ERR_INVALID ? 100 : 0);
    jt_validator_free(validator);
    jt_schema_free(schema);
    return count > 0 ? JT_OK : err.status;
}

Test(memory, each_allocation_may_fail_and_any_limit_may_be_met)
{
    jt_doc *const valid = value_for_every_feature("[]"), *const invalid =
                                                             value_for_every_feature("[1, 1]");
    counter c;
    size_t call = 0;
    do {
        counter_init(&c);
        c.fail_at = ++call;
        const jt_status status = compile_and_validate(
            &(jt_schema_options){.allocator = &c.allocator}, jt_root(valid), jt_root(invalid));
        cr_assert_eq(status, c.refusals ? JT_ERR_NO_MEMORY : JT_OK, "call %zu: %s", call,
                     jt_status_name(status));
        cr_assert_eq(c.blocks, 0);
    } while (c.refusals);
    cr_assert_gt(call, 25);

    /* An arena near its limit takes small chunks, so this fails the compiler's small pieces in
     * turn. */
    jt_status status = JT_ERR_MEMORY_LIMIT;
    for (size_t limit = 8; status != JT_OK; limit += UNLESS_SANITIZED(72, 264)) {
        counter_init(&c);
        status = compile_and_validate(
            &(jt_schema_options){.allocator = &c.allocator, .max_memory = limit}, jt_root(valid),
            jt_root(invalid));
        cr_assert(status == JT_OK || status == JT_ERR_MEMORY_LIMIT, "%zu: %s", limit,
                  jt_status_name(status));
        cr_assert(c.blocks == 0 && c.peak <= 2 * limit);
    }
    jt_doc_free(valid);
    jt_doc_free(invalid);
}

Test(limits, any_limit_on_work_may_be_met)
{
    jt_doc *const valid = value_for_every_feature("[]");
    jt_schema *schema = NULL;
    jt_schema_error err;
    for (uint64_t work = 1; !schema; work += 40) {
        schema = try_schema(every_feature, &(jt_schema_options){.max_work = work}, &err);
        cr_assert(schema || err.status == JT_ERR_WORK_LIMIT, "%s", err.message);
    }
    jt_validator *const validator = jt_validator_new(schema, NULL);
    cr_assert_neq(jt_validate(validator, jt_root(valid), NULL), JT_ERR_INVALID);
    jt_validator_free(validator);
    jt_schema_free(schema);
    jt_doc_free(valid);
}

Test(memory, a_warm_validator_allocates_nothing)
{
    counter c;
    counter_init(&c);
    jt_schema *const schema =
        try_schema(every_feature, &(jt_schema_options){.allocator = &c.allocator}, NULL);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    jt_doc *const doc = value_for_every_feature("[1, 1]");
    const jt_violation *list;
    size_t count, calls = 0;
    for (int round = 0; round < 3; round++) {
        cr_assert_eq(jt_validate_explain(validator, jt_root(doc), 100, &list, &count, NULL),
                     JT_ERR_INVALID);
        cr_assert(round == 0 || c.calls == calls);
        calls = c.calls;
    }
    jt_doc_free(doc);
    jt_validator_free(validator);
    jt_schema_free(schema);
}

typedef struct shared_work {
    const jt_schema *schema;
    jt_value valid, invalid;
} shared_work;

static void *validate_often(void *context)
{
    const shared_work *const work = context;
    jt_validator *const validator = jt_validator_new(work->schema, NULL);
    bool is_right = true;
    for (int i = 0; i < 200; i++)
        is_right &= jt_validate(validator, work->valid, NULL) == JT_OK &&
                    jt_validate(validator, work->invalid, NULL) == JT_ERR_INVALID;
    jt_validator_free(validator);
    return is_right ? context : NULL;
}

Test(threads, share_a_schema)
{
    jt_schema *const schema = try_schema(every_feature, NULL, NULL);
    jt_doc *const valid = value_for_every_feature("[]"), *const invalid =
                                                             value_for_every_feature("[1, 1]");
    shared_work work = {schema, jt_root(valid), jt_root(invalid)};
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, validate_often, &work), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        cr_assert(pthread_join(threads[i], &result) == 0 && result);
    }
    jt_doc_free(valid);
    jt_doc_free(invalid);
    jt_schema_free(schema);
}
