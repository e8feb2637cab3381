/* Random cases against the model, and a witness for each fast path. */
#include "schema/validator.h"

#include "schema/helpers.h"
#include "schema/model.h"

Test(model, agrees_on_random_schemas_and_patterns)
{
    enum { ROUNDS = UNLESS_SANITIZED(4000, 500) };
    rng r = {30};
    model_tally schemas = {0}, patterns = {0};
    for (int i = 0; i < ROUNDS; i++) {
        check_a_random_schema(&r, &schemas);
        check_a_random_pattern(&r, &patterns);
    }
    cr_assert(schemas.valid > 2 * ROUNDS && schemas.invalid > 2 * ROUNDS);
    cr_assert(patterns.valid > ROUNDS && patterns.invalid > ROUNDS);
}

/* Of a valid value. */
static int64_t steps_for(const char *json, const char *value)
{
    jt_schema *const schema = try_schema(json, NULL, NULL);
    jt_validator *const validator = jt_validator_new(schema, NULL);
    jt_doc *const doc = parse_quoted(value, 0);
    cr_assert_eq(jt_validate(validator, jt_root(doc), NULL), JT_OK);
    const int64_t steps = jt_first_schema_steps(0) - validator->work;
    jt_doc_free(doc);
    jt_validator_free(validator);
    jt_schema_free(schema);
    return steps;
}

Test(witness, a_type_or_a_choice_of_types_takes_no_step)
{
    cr_assert_eq(
        steps_for("{'oneOf': [{'type': 'string'}, {'type': 'array', 'minItems': 1}]}", "'a'"), 0);
}

Test(witness, a_tag_leads_straight_to_its_branch)
{
    text t = {0};
    text_add(&t, "{'oneOf': [false");
    for (int i = 0; i < 500; i++)
        text_printf(&t, ", {'properties': {'kind': {'const': '%d'}}}", i);
    text_add(&t, "]}");
    cr_assert_lt(steps_for(t.bytes, "{'kind': '250'}"), 20);
    text_free(&t);
}

Test(witness, ascii_takes_one_step_a_byte_in_a_pattern)
{
    cr_assert_leq(steps_for("{'pattern': '^(a|b)*$'}", "'abababababababababab'"), 22);
}

Test(witness, distinct_keys_need_no_second_search)
{
    cr_assert_leq(steps_for("{'required': ['a', 'b', 'c']}", "{'a': 1, 'b': 2, 'c': 3}"), 4);
}

Test(witness, small_numbers_and_few_strings_need_no_digits_and_no_table)
{
    cr_assert_leq(steps_for("{'minimum': 0.5, 'enum': [1, 2, 3]}", "3"), 2);
    cr_assert_leq(steps_for("{'uniqueItems': true}", "['a', 'b', 'c']"), 4);
}

Test(witness, a_wrong_scalar_spares_the_work_on_its_siblings)
{
    cr_assert_leq(
        steps_for("{'not': {'properties': {'v': {'const': 1}, 'a': {'items': {'minimum': 0}}}}}",
                  "{'v': 2, 'a': [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]}"),
        8);
}
