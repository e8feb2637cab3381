/* What each keyword accepts. These need no public data. */
#include "jtape/edit.h"
#include "schema/helpers.h"

static const jt_schema_options draft_7 = {.dialect = JT_DRAFT_7};

Test(keywords, types_enums_and_constants)
{
    expect_verdicts("true", "[null, 1, {}]", "[]");
    expect_verdicts("false", "[]", "[null, 1, {}]");
    expect_verdicts("{'type': ['null', 'boolean']}", "[null, true, false]", "[0, '', [], {}]");
    expect_verdicts("{'type': 'integer'}", "[1, 1.0, -0.0, 1e400, 1e30, 123456789012345678901234]",
                    "[1.5, 0.99999999999999999, 1e-400, NaN, Infinity, '1']");
    expect_verdicts(
        "{'enum': [1, 'a', true, [1], {'a': 1, 'b': 2}, 'sixteen_bytes_and_a_few_more']}",
        "[1.0, 'a', true, [1.0], {'b': 2, 'a': 1}, 'sixteen_bytes_and_a_few_more']",
        "[2, 'b', false, null, [], {'a': 1}, 'sixteen_bytes_AND_a_few_more']");
    expect_verdicts("{'const': 'a\\u0000b'}", "['a\\u0000b']", "['a', 'a\\u0000c']");
    expect_verdicts("{'enum': []}", "[]", "[1, 'a']");
}

Test(keywords, numbers_compare_exactly)
{
    expect_verdicts("{'maximum': 9007199254740992}",
                    "[9007199254740992, 9007199254740992.0, -1e400]",
                    "[9007199254740993, 1e400, NaN]");
    expect_verdicts("{'exclusiveMinimum': 123456789012345678901234}", "[123456789012345678901235]",
                    "[123456789012345678901234]");
    expect_verdicts("{'minimum': 1}", "[1, 1.0, 1.00000000000000001]", "[0.99999999999999999, 0]");
    expect_verdicts("{'exclusiveMinimum': 0, 'exclusiveMaximum': 1.5}", "[1e-400, 1]",
                    "[0, -0.0, 1.5]");
    expect_verdicts("{'const': 9007199254740993}", "[9007199254740993]", "[9007199254740992]");
    expect_verdicts("{'multipleOf': 3}", "[0, -9, 9.0, 3e400, 9007199254740993]",
                    "[1, 1e400, 1.5, NaN]");
    expect_verdicts("{'multipleOf': 200}", "[0, 1000, 1e3]", "[100, 20]");
    expect_verdicts("{'multipleOf': 1e-8}", "[1e308, 0.00000003]", "[1e-9, Infinity]");
}

Test(keywords, a_cent_divides_every_price)
{
    text prices = {0}, others = {0};
    for (unsigned cents = 0; cents < 20000; cents++) {
        text_printf(&prices, "%c%u.%02u", cents ? ',' : '[', cents / 100, cents % 100);
        if (cents % 40 == 0)
            text_printf(&others, "%c%u.%02u5", cents ? ',' : '[', cents / 100, cents % 100);
    }
    text_add(&prices, "]");
    text_add(&others, "]");
    cr_assert_eq(verdict_with(NULL, "{'items': {'multipleOf': 0.01}}", prices.bytes), JT_OK);
    expect_verdicts("{'multipleOf': 0.01}", "[]", others.bytes);
    text_free(&prices);
    text_free(&others);
}

Test(keywords, strings_and_arrays)
{
    expect_verdicts("{'minLength': 2, 'maxLength': 3.0}", "['ab', '😀😀😀', 1]", "['😀', 'abcd', '']");
    expect_verdicts("{'maxLength': 1e400}", "['abc']", "[]");
    expect_verdicts("{'prefixItems': [{'type': 'string'}], 'items': {'minimum': 1}, 'maxItems': 3}",
                    "[[], ['a'], ['a', 1, 2]]", "[[1], ['a', 0], ['a', 1, 0], ['a', 1, 2, 3]]");
    expect_verdicts_with(&draft_7, "{'items': [{'type': 'string'}], 'additionalItems': false}",
                         "[[], ['a']]", "[[1], ['a', 1]]");
    expect_verdicts("{'contains': {'const': 1}, 'minContains': 2, 'maxContains': 3}",
                    "[[1, 0, 1], [1, 1, 1]]", "[[], [1, 0], [1, 1, 1, 1]]");
    expect_verdicts(
        "{'uniqueItems': true}",
        "[[1, '1', [1], true], [[1, 2], [2, 1]], [9007199254740992, 9007199254740993]]",
        "[[1, 1.0], [0, -0.0], [{'a': 1, 'b': [2]}, 0, {'b': [2], 'a': 1}], [0.5, 5e-1],"
        " [1e22, 10000000000000000000000], [1e400, 10e399], [NaN, NaN], [-3, -3e0]]");
}

Test(keywords, objects)
{
    expect_verdicts(
        "{'properties': {'a1': {'minimum': 1}}, 'patternProperties': {'1$': {'maximum': 2}},"
        " 'additionalProperties': {'type': 'string'}, 'required': ['r', 'r']}",
        "[{'r': ''}, {'r': '', 'a1': 2, 'b1': 0, 'c': ''}]",
        "[{}, {'r': 1}, {'r': '', 'a1': 3}, {'r': '', 'a1': 0}, {'r': '', 'c': 1}]");
    expect_verdicts("{'propertyNames': {'maxLength': 1}, 'minProperties': 1}", "[{'a': 'long'}]",
                    "[{}, {'ab': 1}]");
    expect_verdicts(
        "{'dependentRequired': {'a': ['b']}, 'dependentSchemas': {'b': {'maxProperties': 2}}}",
        "[{'b': 1}, {'a': 1, 'b': 1}]", "[{'a': 1}, {'a': 1, 'b': 1, 'c': 1}]");
}

Test(keywords, combinations)
{
    expect_verdicts("{'oneOf': [{'minimum': 2}, {'maximum': 3}]}", "[1, 4]", "[2, 'both']");
    expect_verdicts("{'anyOf': [{'minimum': 3}, {'maximum': 1}], 'not': {'const': 0}}", "[1, 3]",
                    "[0, 2]");
    expect_verdicts(
        "{'if': {'minimum': 10}, 'then': {'multipleOf': 10}, 'else': {'multipleOf': 2}}", "[4, 20]",
        "[3, 12]");
    expect_verdicts(
        "{'oneOf': [{'properties': {'k': {'const': 'a'}}, 'required': ['x']},"
        " {'properties': {'k': {'enum': ['a', 'b']}}, 'required': ['y']}, {'required': ['z']}]}",
        "[{'k': 'a', 'x': 1}, {'k': 'b', 'x': 1, 'y': 1}, {'k': 'c', 'z': 1}, {'x': 1}]",
        "[{'k': 'a', 'x': 1, 'y': 1}, {'k': 'b', 'y': 1, 'z': 1}, {'k': 'c', 'x': 1}]");
}

Test(keywords, unevaluated_children)
{
    expect_verdicts(
        "{'anyOf': [{'properties': {'a': {'const': 1}}}, {'properties': {'b': true}}],"
        " 'not': {'properties': {'c': false}, 'required': ['d']}, 'unevaluatedProperties': false}",
        "[{}, {'a': 1, 'b': 2}]", "[{'a': 2, 'b': 2}, {'c': 1}]");
    expect_verdicts(
        "{'prefixItems': [true], 'contains': {'type': 'string'}, 'unevaluatedItems': {'const': 0}}",
        "[[1, 'a', 0, 'b']]", "[[1, 'a', 1]]");
}

Test(keywords, a_repeated_key_is_invalid_wherever_members_are_looked_at)
{
    static const char *const looking[] = {"{'properties': {'role': {'const': 'admin'}}}",
                                          "{'required': ['other']}", "{'minProperties': 2}",
                                          "{'const': {'role': 'admin'}}",
                                          ("{'oneOf': [{'properties': {'role': {'const': 'a'}}}, "
                                           "{'properties': {'role': {'const': 'b'}}}]}")};
    for (size_t i = 0; i < COUNT_OF(looking); i++) {
        text negated = {0};
        text_printf(&negated, "{'not': %s}", looking[i]);
        const char *const both =
            "[{'role': 'user', 'role': 'admin'}, {'role': 'admin', 'role': 'a'},"
            " {'role': 'user', 'x': 1, 'x': 1}]";
        expect_verdicts(looking[i], "[]", both);
        expect_verdicts(negated.bytes, "[]", both);
        text_free(&negated);
    }
    expect_verdicts("{'uniqueItems': true}", "[]", "[[1, [{'a': 1, 'a': 2}]]]");
    expect_verdicts("{'type': 'object'}", "[{'a': 1, 'a': 2}]", "[]");
}

Test(keywords, references)
{
    expect_verdicts("{'$defs': {'a/b%': {'minimum': 1}}, '$ref': '#/$defs/a~1b%25', 'maximum': 2}",
                    "[1]", "[0, 3]");
    expect_verdicts_with(
        &draft_7,
        "{'definitions': {'a': {'$id': '#one', 'minimum': 1}}, '$ref': '#one', 'maximum': 2}",
        "[1, 3]", "[0]");
    expect_verdicts(
        "{'$id': 'urn:strict', '$dynamicAnchor': 'node', '$ref': 'urn:tree', 'maxItems': 1,"
        " '$defs': {'t': {'$id': 'urn:tree', '$dynamicAnchor': 'node', 'items': {'$dynamicRef': "
        "'#node'}}}}",
        "[[[[1]]]]", "[[[[1, 2]]]]");
}

Test(keywords, each_resource_has_its_own_dialect)
{
    expect_verdicts("{'items': {'$schema': 'http://json-schema.org/draft-07/schema#', 'items': "
                    "[{'$ref': '#a'}]},"
                    " '$defs': {'a': {'$anchor': 'a', 'const': 1}}}",
                    "[[[1, 2]]]", "[[[2]]]");
    expect_verdicts("{'items': {'$id': 'urn:a', '$schema': "
                    "'http://json-schema.org/draft-07/schema#', 'items': [false]}}",
                    "[[[]]]", "[[[1]]]");
    expect_verdicts_with(
        &draft_7, "{'items': {'$schema': 'http://json-schema.org/draft-06/schema#', 'const': 1}}",
        "[[1]]", "[[2]]");
    cr_assert_null(
        try_schema("{'$schema': 'http://json-schema.org/draft-06/schema#'}", &draft_7, NULL));
}

Test(keywords, openapi_3_0_on_request_and_as_a_part_of_its_file)
{
    const char *const file =
        "{'openapi': '3.0.3', 'components': {'schemas': {"
        "'Price': {'type': 'number', 'nullable': true, 'minimum': 0, 'exclusiveMinimum': true,"
        " 'maximum': 9, 'exclusiveMaximum': false},"
        "'Prices': {'items': {'$ref': '#/components/schemas/Price'}}}}}";
    jt_schema_options opt = {JT_OPENAPI_3_0, .pointer = "/components/schemas/Prices"};
    expect_verdicts_with(&opt, file, "[[null, 1, 9]]", "[[0], [10], ['1']]");
    opt.dialect = JT_DRAFT_7;
    cr_assert_null(try_schema(file, &opt, NULL));
    expect_verdicts("{'type': 'string', 'nullable': true}", "[]", "[null]");
}

Test(keywords, formats_on_request)
{
    static const char *const cases[][3] = {
        {"date-time", "['2024-02-29T23:59:60Z', '2024-01-01t00:00:00.5+01:00']",
         "['2023-02-29T00:00:00Z', '2024-01-01T00:00:00']"},
        {"date", "['2000-02-29']", "['1900-02-29', '2024-00-01', '2024-1-01']"},
        {"time", "['15:59:60-08:00']", "['12:00:60Z', '24:00:00Z', '12:00:00.Z']"},
        {"uuid", "['2EB8AA08-aa98-11ea-b4aa-73b441d16380']",
         "['2eb8aa08aa9811eab4aa73b441d16380']"},
        {"uri", "['https://u:p@[::1]:80/a%20?b#c', 'urn:x', 'a://[v1.x]']",
         "['/a', 'a:b c', 'a:%2', 'a://b:c']"},

        {"email", "['a.b+c@d.e', '\\'a b\\'@[IPv6:::1]']", "['a@', 'a..b@c', 'a@[', '\\'a']"},
        {"hostname", "['a-1.example']", "['-a', 'a..b', 'a_b', '']"},
        {"ipv4", "['0.10.200.255']", "['1.2.3', '1.2.3.256', '01.2.3.4']"},
        {"ipv6", "['::', '1::', '1:2:3:4:5:6:7:8', '::1.2.3.4']",
         "['1::2::3', ':::', '1:2:3:4:5:6:7::8', '']"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text schema = {0};
        text_printf(&schema, "{'format': '%s'}", cases[i][0]);
        expect_verdicts_with(&(jt_schema_options){.check_formats = true}, schema.bytes, cases[i][1],
                             cases[i][2]);
        expect_verdicts(schema.bytes, cases[i][2], "[]");
        text_free(&schema);
    }
}

Test(keywords, an_edited_value_is_judged_as_it_now_is)
{
    jt_schema *const schema =
        try_schema("{'items': {'required': ['a']}, 'uniqueItems': true}", NULL, NULL);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    jt_doc *const doc = parse_quoted("[{'a': 1e23}, {'b': 1}]", 0);
    jt_doc *const typed = parse_quoted("{'a': 1e23}", JT_KEEP_SPANS);
    cr_assert_eq(jt_validate(validator, jt_root(doc), NULL), JT_ERR_INVALID);
    jt_set(doc, jt_at(jt_root(doc), 1), "a", jt_make_null());
    cr_assert_eq(jt_validate(validator, jt_root(doc), NULL), JT_OK);
    jt_append(doc, jt_root(doc), jt_make_copy(jt_root(typed)));
    cr_assert_eq(jt_validate(validator, jt_root(doc), NULL), JT_ERR_INVALID);
    jt_doc_free(typed);
    jt_doc_free(doc);
    jt_validator_free(validator);
    jt_schema_free(schema);
}
