/* What is said of an invalid value, and of a schema that is refused. */
#include "schema/helpers.h"

/* A line for each violation: "pointer|schema pointer|keyword|message", with ' for ". */
static void expect_violations(const char *json, const char *value, size_t most,
                              const char *expected)
{
    jt_schema *const schema = try_schema(json, NULL, NULL);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    jt_doc *const doc = parse_quoted(value, 0);
    const jt_violation *list;
    size_t count;
    cr_assert_eq(jt_validate_explain(validator, jt_root(doc), most, &list, &count, NULL),
                 JT_ERR_INVALID, "%s", json);
    text lines = {0}, message = {0};
    for (const jt_violation *v = list; v < list + count; v++) {
        text_printf(&lines, "%s%s|%s|%s|%s", v == list ? "" : "\n", v->pointer.ptr,
                    v->schema_pointer.ptr, v->keyword, v->message);
        text_clear(&message);
        text_printf(&message, "expected %s, found %s", v->expected, v->found);
        cr_assert_str_eq(v->message, message.bytes);
        cr_assert_eq(jt_pointer(jt_root(doc), v->pointer.ptr).slot_, v->value.slot_);
    }
    for (char *p = lines.bytes; (p = strchr(p, '"'));)
        *p = '\'';
    cr_expect_str_eq(lines.bytes, expected, "%s gives\n%s", json, lines.bytes);
    text_free(&lines);
    text_free(&message);
    jt_doc_free(doc);
    jt_validator_free(validator);
    jt_schema_free(schema);
}

Test(violations, each_keyword_says_what_it_expected_and_found)
{
    static const char *const cases[][3] = {
        {"{'type': ['integer', 'null'], 'minimum': 2}", "1.5",
         "|/type|type|expected an integer or null, found 1.5"},
        {"{'enum': ['a', 2, [3]]}", "'\\n'",
         "|/enum|enum|expected 'a', 2 or a certain array, found '\\u000a'"},
        {"{'enum': [1,2,3,4,5,6,7,8,9,10]}", "{}",
         "|/enum|enum|expected 1, 2, 3, 4, 5, 6, 7, 8 or 2 others, found an object"},
        {"{'exclusiveMaximum': 1}", "18446744073709551615",
         "|/exclusiveMaximum|exclusiveMaximum|expected less than 1, found 18446744073709551615"},
        {"{'multipleOf': 0.01}", "0.125",
         "|/multipleOf|multipleOf|expected a multiple of 0.01, found 0.125"},
        {"{'minLength': 2}", "'é'",
         "|/minLength|minLength|expected at least 2 characters, found 1 character"},
        {"{'pattern': '^a'}", "'b'",
         "|/pattern|pattern|expected a match for the pattern '^a', found 'b'"},
        {"{'maxItems': 1}", "[1, 2]", "|/maxItems|maxItems|expected at most 1 item, found 2 items"},
        {"{'uniqueItems': true}", "[1, 2, 3, 2]",
         "|/uniqueItems|uniqueItems|expected unique items, found equal ones at 1 and 3"},
        {"{'contains': false}", "[1]",
         "|/contains|contains|expected at least 1 matching item, found 0 matching items"},
        {"{'not': {}}", "null",
         "|/not|not|expected no match for the schema under 'not', found null"},
        {"{'propertyNames': {'const': 'a'}}", "{'b': 1}",
         "/b|/propertyNames/const|const|expected 'a', found the key 'b'"},
        {"{'dependentRequired': {'a': ['b']}}", "{'a': 1}",
         "|/dependentRequired/a|dependentRequired|expected the key 'b' beside 'a', found none"},
        {"{'items': {'not': {'required': ['b']}}}", "[{'b': 1}, {'a': 1, 'a': 2}]",
         "/0|/items/not|not|expected no match for the schema under 'not', found an object\n"
         "/1/a|/items/not/required||expected each key once, found 'a' again"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_violations(cases[i][0], cases[i][1], 9, cases[i][2]);
}

Test(violations, all_come_in_order_up_to_the_limit)
{
    const char *const schema =
        "{'required': ['id'], 'additionalProperties': false, '$defs': {'n': {'minimum': 1}},"
        " 'properties': {'a/~': {'items': {'$ref': '#/$defs/n'}}}}";
    const char *const value = "{'a/~': [1, 0], 'x': 1}";
    expect_violations(
        schema, value, 9,
        "|/required|required|expected the key 'id', found none\n"
        "/a~1~0/1|/$defs/n/minimum|minimum|expected at least 1, found 0\n"
        "/x|/additionalProperties|additionalProperties|expected no such key, found 'x'");
    expect_violations(schema, value, 1, "|/required|required|expected the key 'id', found none");
}

Test(violations, a_member_that_fails_is_not_also_called_unevaluated)
{
    const char *const schema =
        "{'allOf': [{'properties': {'a': {'type': 'null'}}}], 'unevaluatedProperties': false}";
    expect_violations(schema, "{'a': 1}", 9,
                      "/a|/allOf/0/properties/a/type|type|expected null, found 1");
    expect_violations(
        schema, "{'b': 1, 'a': null, 'c': 1}", 9,
        "/b|/unevaluatedProperties|unevaluatedProperties|expected no such key, found 'b'\n"
        "/c|/unevaluatedProperties|unevaluatedProperties|expected no such key, found 'c'");
}

Test(violations, of_a_choice_are_those_of_the_branch_that_was_meant)
{
    const char *const pets =
        "{'oneOf': [{'type': 'string', 'minLength': 2},"
        " {'type': 'object', 'properties': {'is': {'const': 'cat'}, 'lives': {'maximum': 9}}},"
        " {'type': 'object', 'properties': {'is': {'const': 'dog'}}, 'required': ['bark']}]}";
    expect_violations(
        pets, "''", 9,
        "|/oneOf/0/minLength|minLength|expected at least 2 characters, found 0 characters");
    expect_violations(pets, "{'is': 'dog', 'lives': 1}", 9,
                      "|/oneOf/2/required|required|expected the key 'bark', found none");
    expect_violations(
        pets, "{'lives': 10}", 9,
        "/lives|/oneOf/1/properties/lives/maximum|maximum|expected at most 9, found 10");
    expect_violations(pets, "{'is': 'dgo'}", 9,
                      "/is|/oneOf|oneOf|expected 'cat' or 'dog', found 'dgo'");
    expect_violations(pets, "1", 9, "|/oneOf|oneOf|expected an object or a string, found 1");
    expect_violations(
        pets, "{'bark': 1}", 9,
        "|/oneOf|oneOf|expected a match for exactly one of 3 schemas, found a match for 2 schemas");
    expect_violations("{'anyOf': [{'properties': {'v': {'const': 1}, 'a': true}}, {'properties': "
                      "{'v': {'const': 2}}, 'required': ['b']}]}",
                      "{'v': 2, 'a': 1}", 9,
                      "|/anyOf/1/required|required|expected the key 'b', found none");
    expect_violations("{'anyOf': [{'required': ['a']}, {'required': ['b']}]}", "{}", 9,
                      "|/anyOf|anyOf|expected a match for one of 2 schemas, found an object");
}

Test(violations, a_long_value_is_cut_between_characters)
{
    text value = {0}, expected = {0};
    text_add(&value, "'a");
    text_repeat(&value, "é", 1000);
    text_add(&value, "'");
    text_add(&expected, "|/type|type|expected null, found 'a");
    text_repeat(&expected, "é", 39);
    text_add(&expected, "...'");
    expect_violations("{'type': 'null'}", value.bytes, 1, expected.bytes);
    text_free(&value);
    text_free(&expected);
}

Test(refusals, a_malformed_schema_is_refused_with_its_place)
{
    static const char *const cases[][3] = {
        {"{'properties': {'a/b': {'type': 'strng'}}}", "/properties/a~1b/type", "found \"strng\""},
        {"{'type': ['null', 1]}", "/type/1", "found 1"},
        {"{'type': []}", "/type", "found an array"},
        {"{'type': 'null', 'type': 'string'}", "/type", "is repeated"},
        {"[]", "", "expected a schema"},
        {"{'properties': {'a': 'string'}}", "/properties/a", "expected a schema"},
        {"{'properties': []}", "/properties", "expected an object"},
        {"{'required': true}", "/required", "an array of keys"},
        {"{'required': [1]}", "/required/0", "a string"},
        {"{'minimum': '1'}", "/minimum", "a number"},
        {"{'exclusiveMinimum': true}", "/exclusiveMinimum", "a number"},
        {"{'multipleOf': 0}", "/multipleOf", "above 0"},
        {"{'minItems': -1}", "/minItems", "not negative"},
        {"{'maxLength': 1.5}", "/maxLength", "an integer"},
        {"{'uniqueItems': 1}", "/uniqueItems", "a boolean"},
        {"{'enum': 'a'}", "/enum", "an array"},
        {"{'anyOf': []}", "/anyOf", "at least one"},
        {"{'items': [{}]}", "/items", "prefixItems"},
        {"{'dependentRequired': {'a': {}}}", "/dependentRequired/a", "an array of keys"},
        {"{'patternProperties': {'(': {}}}", "/patternProperties/(", "not closed"},
        {"{'$ref': '#/$defs/a'}", "/$ref", "leads nowhere"},
        {"{'$ref': '#a'}", "/$ref", "leads nowhere"},
        {"{'$ref': '#/title', 'title': 'a'}", "/title", "expected a schema"},
        {"{'$ref': 1}", "/$ref", "a URI"},
        {"{'$ref': 'other.json'}", "/$ref", "no loader"},
        {"{'$id': '#a'}", "/$id", "$anchor"},
        {"{'$defs': {'a': {'$id': 'x'}, 'b': {'$id': 'x'}}}", "/$defs/b/$id", "two schemas"},
        {"{'not': {'$ref': '#'}}", "", "never end"},
        {"{'$schema': 'http://json-schema.org/draft-04/schema#'}", "/$schema", "draft-04"},
        {"{'$schema': 'https://json-schema.org/draft/2019-09/schema'}", "/$schema", "2019-09"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        jt_doc *const doc = parse_quoted(cases[i][0], 0);
        jt_schema_error err;
        cr_assert_null(jt_schema_new(jt_root(doc), NULL, &err), "%s", cases[i][0]);
        cr_expect(err.status == JT_ERR_SCHEMA && !strcmp(err.pointer, cases[i][1]) &&
                      strstr(err.message, cases[i][2]),
                  "%s: %s: %s", cases[i][0], err.pointer, err.message);
        cr_assert_eq(jt_pointer(jt_root(doc), err.pointer).slot_, err.value.slot_);
        jt_doc_free(doc);
    }
}

typedef struct one_file {
    text asked;
    jt_doc *doc;
} one_file;

static jt_status load_one_file(void *context, const char *uri, jt_value *root)
{
    one_file *const file = context;
    text_printf(&file->asked, "%s;", uri);
    *root = jt_root(file->doc);
    return file->doc ? JT_OK : JT_ERR_IO;
}

Test(loader, is_asked_once_for_each_resolved_uri)
{
    static const char *const cases[][3] = {{"x://a/b/c/d;p?q", "g", "x://a/b/c/g;"},
                                           {"x://a/b/c/d;p?q", "../../../g", "x://a/g;"},
                                           {"x://a/b/c/d;p?q", "?y", "x://a/b/c/d;p?y;"},
                                           {"x://a/b/c/d;p?q", "./g/.", "x://a/b/c/g/;"},
                                           {"x://a/b/c/d;p?q", "//g", "x://g;"},
                                           {"x://a/b/c/d;p?q", "/g/../h#", "x://a/h;"},
                                           {"x://a", "g", "x://a/g;"},
                                           {"x://a/b", "urn:g", "urn:g;"},
                                           {"a/b.json", "../../../c.json", "../../c.json;"},
                                           {"", "g", "g;"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        one_file file = {.doc = parse_quoted("{'minimum': 1}", 0)};
        const jt_schema_options opt = {
            .uri = cases[i][0], .load = load_one_file, .load_context = &file};
        text json = {0};
        text_printf(&json, "{'$ref': '%s', 'items': {'$ref': '%s'}}", cases[i][1], cases[i][1]);
        cr_assert_eq(verdict_with(&opt, json.bytes, "[0]"), JT_ERR_INVALID);
        cr_expect_str_eq(file.asked.bytes, cases[i][2]);
        text_free(&json);
        text_free(&file.asked);
        jt_doc_free(file.doc);
    }
}

Test(loader, its_failure_and_a_fault_in_its_document_have_their_places)
{
    one_file file = {0};
    const jt_schema_options opt = {.uri = "a.json", .load = load_one_file, .load_context = &file};
    jt_schema_error err;
    cr_assert_null(try_schema("{'not': {'$ref': 'b.json'}}", &opt, &err));
    cr_assert(err.status == JT_ERR_IO && !strcmp(err.uri, "a.json") &&
              !strcmp(err.pointer, "/not/$ref"));
    file.doc = parse_quoted("{'type': 1}", 0);
    cr_assert_null(try_schema("{'not': {'$ref': 'b.json'}}", &opt, &err));
    cr_assert(err.status == JT_ERR_SCHEMA && !strcmp(err.uri, "b.json") &&
              !strcmp(err.pointer, "/type"));
    text_free(&file.asked);
    jt_doc_free(file.doc);
}

Test(refusals, bad_arguments)
{
    jt_schema_error err;
    cr_assert(!jt_schema_new((jt_value){0}, NULL, &err) && err.status == JT_ERR_NOT_FOUND);
    cr_assert(!try_schema("{}", &(jt_schema_options){.dialect = 3}, &err) &&
              err.status == JT_ERR_ARGUMENT);
    cr_assert(!try_schema("{}", &(jt_schema_options){.pointer = "/a"}, &err) &&
              err.status == JT_ERR_NOT_FOUND);
    cr_assert(!try_schema("{}", &(jt_schema_options){.pointer = "a"}, &err) &&
              err.status == JT_ERR_POINTER);
    jt_schema *const schema = try_schema("true", NULL, &err);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    const jt_violation *list;
    size_t count;
    cr_assert_null(jt_validator_new(NULL, NULL));
    cr_assert_eq(jt_validate(NULL, (jt_value){0}, NULL), JT_ERR_ARGUMENT);
    cr_assert_eq(jt_validate(validator, (jt_value){0}, NULL), JT_ERR_NOT_FOUND);
    cr_assert_eq(jt_validate_explain(validator, (jt_value){0}, 0, &list, &count, NULL),
                 JT_ERR_ARGUMENT);
    jt_schema_free(schema);
    jt_validator_free(validator);
}
