/* The keywords that test a value by itself, and apply no subschema. */
#include "jtape/edit.h"
#include "schema/keywords.h"

/* ---- Any value ------------------------------------------------------------------------------- */

/* Appends an item to one of the arrays of the schema's constants. Missing on failure. */
static jt_value keep_constant(keyword_reader *r, jt_value array, jt_item item)
{
    const size_t held = r->c->heap->held;
    const jt_value copy = jt_append(r->c->schema->constants, array, item);
    if (!copy.slot_)
        jt_fail_for_memory(r->c);
    return jt_spend_compiling(r->c, jt_max(r->c->heap->held, held) - held) ? copy : (jt_value){0};
}

static bool read_constant(keyword_reader *r, jt_schema_rule *rule, jt_value value)
{
    rule->constant = keep_constant(r, jt_root(r->c->schema->constants), jt_make_copy(value));
    return rule->constant.slot_ != NULL;
}

static bool read_type_name(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    static const struct {
        const char *name;
        uint8_t kinds;
    } types[] = {{"null", 1 << JT_IS_NULL},       {"boolean", JT_BOOLEANS},
                 {"integer", 1 << JT_IS_INTEGER}, {"number", JT_NUMBERS},
                 {"string", JT_STRINGS},          {"array", JT_ARRAYS},
                 {"object", JT_OBJECTS}};
    jt_str name = {0};
    jt_as_string(place->value, &name);
    for (size_t i = 0; i < JT_COUNT_OF(types); i++) {
        if (jt_str_equals(name, types[i].name)) {
            rule->types |= types[i].kinds;
            return true;
        }
    }
    return jt_refuse_keyword(r->c, place,
                             "\"null\", \"boolean\", \"integer\", \"number\", "
                             "\"string\", \"array\" or \"object\"");
}

static bool read_type(keyword_reader *r)
{
    jt_schema_place *const place = r->given[KEYWORD_TYPE];
    jt_schema_place *const nullable = r->given[KEYWORD_NULLABLE];
    if (nullable && !has_type_or_refuse(r, nullable, JT_BOOL, "a boolean"))
        return false;
    if (!place)
        return true;
    jt_schema_rule *const rule = add_rule(r, KEYWORD_TYPE, JT_DO_TYPE, JT_ALL_KINDS);
    if (!rule)
        return false;
    rule->types = nullable && jt_bool_or(nullable->value, false) ? 1 << JT_IS_NULL : 0;
    if (jt_type_of(place->value) != JT_ARRAY || jt_size(place->value) == 0)
        return read_type_name(r, rule, place);
    bool is_read = jt_expand(r->c, place);
    for (size_t i = 0; is_read && i < jt_size(place->value); i++)
        is_read = read_type_name(r, rule, &place->children[i]);
    return is_read;
}

static bool index_enum(jt_compiler *c, jt_schema_rule *rule)
{
    const size_t count = jt_size(rule->constant);
    uint64_t *const integers = jt_take_zeroed(c, &c->kept, count * sizeof *integers);
    if (!integers || !jt_start_names(c, &rule->names, count))
        return false;
    rule->integers = integers;
    for (jt_iter it = jt_iterate(rule->constant); jt_next(&it);) {
        const uint64_t word = *it.value.slot_;
        const unsigned kinds = 1u << jt_kind_of(word);
        rule->types |= (uint8_t)(kinds & JT_NUMBERS ? JT_NUMBERS : kinds);
        if (jt_tape_is_string(word))
            jt_add_name(c, &rule->names, jt_tape_string(it.value.doc_, word));
        else if (jt_tape_is_small_integer(word))
            integers[rule->most++] = word;
        else if (kinds & JT_NUMBERS)
            rule->integers = NULL;
    }
    return true;
}

/* "const" is an enum of one. */
static bool read_enum(keyword_reader *r, schema_keyword keyword)
{
    jt_schema_place *const place = r->given[keyword];
    if (!place)
        return true;
    jt_schema_rule *const rule = add_rule(r, keyword, JT_DO_ENUM, JT_ALL_KINDS);
    if (!rule)
        return false;
    if (keyword == KEYWORD_CONST) {
        rule->constant = keep_constant(r, jt_root(r->c->schema->constants), jt_make_array());
        if (!keep_constant(r, rule->constant, jt_make_copy(place->value)).slot_)
            return false;
    } else if (!has_type_or_refuse(r, place, JT_ARRAY, "an array") ||
               !read_constant(r, rule, place->value)) {
        return false;
    }
    return index_enum(r->c, rule);
}

bool jt_read_type_keywords(keyword_reader *r)
{
    return read_type(r) && read_enum(r, KEYWORD_CONST) && read_enum(r, KEYWORD_ENUM);
}

/* ---- Numbers and strings --------------------------------------------------------------------- */

static bool read_bound(keyword_reader *r, schema_keyword keyword, unsigned orders)
{
    jt_schema_place *const place = r->given[keyword];
    if (!place)
        return true;
    if (!is_number_at(place))
        return jt_refuse_keyword(r->c, place, "a number");
    jt_schema_rule *const rule = add_rule(r, keyword, JT_DO_BOUND, JT_NUMBERS);
    if (!rule)
        return false;
    rule->orders = (uint8_t)orders;
    rule->nearest = jt_nearest_double(place->value);
    return read_constant(r, rule, place->value);
}

/* In OpenAPI 3.0, the exclusive keyword is a boolean that says how to take the other. */
static bool read_bounds(keyword_reader *r, schema_keyword inclusive, schema_keyword exclusive,
                        unsigned order)
{
    bool excludes;
    if (r->place->resource->dialect == JT_OPENAPI_3_0 && r->given[exclusive] &&
        jt_as_bool(r->given[exclusive]->value, &excludes) == JT_OK)
        return read_bound(r, inclusive, excludes ? order : order | JT_IF_EQUAL);
    return read_bound(r, inclusive, order | JT_IF_EQUAL) && read_bound(r, exclusive, order);
}

bool jt_read_number_keywords(keyword_reader *r)
{
    jt_schema_place *const place = r->given[KEYWORD_MULTIPLE_OF];
    if (!read_bounds(r, KEYWORD_MINIMUM, KEYWORD_ABOVE, JT_IF_GREATER) ||
        !read_bounds(r, KEYWORD_MAXIMUM, KEYWORD_BELOW, JT_IF_LESS))
        return false;
    if (!place)
        return true;
    jt_schema_rule *const rule = add_rule(r, KEYWORD_MULTIPLE_OF, JT_DO_MULTIPLE, JT_NUMBERS);
    if (rule && (!is_number_at(place) || !jt_read_divisor(place->value, &rule->divisor)))
        return jt_refuse_keyword(r->c, place, "a number above 0, of at most 19 digits");
    return rule && read_constant(r, rule, place->value);
}

const jt_schema_pattern *jt_read_pattern(keyword_reader *r, jt_schema_place *place, jt_str text)
{
    enum { MOST_PARTS = 250000 }; /* enough for .{0,65535} */
    jt_compiler *const c = r->c;
    void **const memo = jt_memo_for(c, JT_MEMO_PATTERN, NULL, NULL, text);
    if (!memo || *memo)
        return memo ? *memo : NULL;
    jt_schema_pattern *const pattern = *memo = jt_take_zeroed(c, &c->kept, sizeof *pattern);
    if (!pattern || !jt_keep_text(c, &text))
        return NULL;
    pattern->text = text;
    pattern->next = c->schema->patterns;
    c->schema->patterns = pattern;
    size_t room = MOST_PARTS;
    jt_error err;
    if (jt_regexp_compile_ecma(&pattern->regexp, text, c->heap, &room, &err) != JT_OK)
        jt_fail_compiling(c, err.status, place, err.message);
    else if (!jt_dfa_build(&pattern->dfa, &pattern->regexp, c->heap, &c->dfa_work))
        jt_fail_for_memory(c);
    else if (jt_spend_compiling(c, (MOST_PARTS - room) * sizeof(jt_regexp_state)))
        return pattern;
    return NULL;
}

static bool read_format(keyword_reader *r)
{
    jt_schema_place *const place = r->given[KEYWORD_FORMAT];
    const bool must_check = r->place->resource->vocabularies & JT_FORMAT_ASSERTION;
    jt_str name;
    if (!place || !(must_check || r->c->opt.check_formats))
        return true;
    if (jt_as_string(place->value, &name) != JT_OK)
        return jt_refuse_keyword(r->c, place, "a string");
    const jt_format *const format = jt_format_named(name);
    if (!format)
        return !must_check || jt_refuse_keyword(r->c, place, "a format that can be checked");
    jt_schema_rule *const rule = add_rule(r, KEYWORD_FORMAT, JT_DO_FORMAT, JT_STRINGS);
    return rule && (rule->format = format);
}

bool jt_read_string_keywords(keyword_reader *r)
{
    jt_schema_place *const place = r->given[KEYWORD_PATTERN];
    jt_str text;
    if (!read_format(r))
        return false;
    if (!place)
        return true;
    if (jt_as_string(place->value, &text) != JT_OK)
        return jt_refuse_keyword(r->c, place, "a string");
    jt_schema_rule *const rule = add_rule(r, KEYWORD_PATTERN, JT_DO_PATTERN, JT_STRINGS);
    return rule && (rule->pattern = jt_read_pattern(r, place, text));
}
