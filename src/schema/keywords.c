/* From a subschema's keywords to its rules. A keyword that cannot be read is refused. */
#include "jtape/edit.h"
#include "schema/compiler.h"

enum { IN_2020 = 1 << JT_DRAFT_2020_12, IN_OPENAPI = 1 << JT_OPENAPI_3_0 };
enum { IN_OLD = 1 << JT_DRAFT_7 | IN_OPENAPI, IN_ALL = IN_2020 | IN_OLD };

/* A keyword's constant and name, the dialects that have it, and its vocabulary. */
#define EACH_SCHEMA_KEYWORD(X)                                                                     \
    X(REF, "$ref", IN_ALL, CORE)                                                                   \
    X(DYNAMIC_REF, "$dynamicRef", IN_2020, CORE)                                                   \
    X(FORMAT, "format", IN_ALL, CORE)                                                              \
    X(TYPE, "type", IN_ALL, VALIDATION)                                                            \
    X(NULLABLE, "nullable", IN_OPENAPI, VALIDATION)                                                \
    X(ENUM, "enum", IN_ALL, VALIDATION)                                                            \
    X(CONST, "const", IN_ALL, VALIDATION)                                                          \
    X(MINIMUM, "minimum", IN_ALL, VALIDATION)                                                      \
    X(MAXIMUM, "maximum", IN_ALL, VALIDATION)                                                      \
    X(ABOVE, "exclusiveMinimum", IN_ALL, VALIDATION)                                               \
    X(BELOW, "exclusiveMaximum", IN_ALL, VALIDATION)                                               \
    X(MULTIPLE_OF, "multipleOf", IN_ALL, VALIDATION)                                               \
    X(MIN_LENGTH, "minLength", IN_ALL, VALIDATION)                                                 \
    X(MAX_LENGTH, "maxLength", IN_ALL, VALIDATION)                                                 \
    X(PATTERN, "pattern", IN_ALL, VALIDATION)                                                      \
    X(MIN_ITEMS, "minItems", IN_ALL, VALIDATION)                                                   \
    X(MAX_ITEMS, "maxItems", IN_ALL, VALIDATION)                                                   \
    X(UNIQUE_ITEMS, "uniqueItems", IN_ALL, VALIDATION)                                             \
    X(MIN_CONTAINS, "minContains", IN_2020, VALIDATION)                                            \
    X(MAX_CONTAINS, "maxContains", IN_2020, VALIDATION)                                            \
    X(CONTAINS, "contains", IN_ALL, APPLICATOR)                                                    \
    X(PREFIX_ITEMS, "prefixItems", IN_2020, APPLICATOR)                                            \
    X(ITEMS, "items", IN_ALL, APPLICATOR)                                                          \
    X(ADDITIONAL_ITEMS, "additionalItems", IN_OLD, APPLICATOR)                                     \
    X(ALL_OF, "allOf", IN_ALL, APPLICATOR)                                                         \
    X(ANY_OF, "anyOf", IN_ALL, APPLICATOR)                                                         \
    X(ONE_OF, "oneOf", IN_ALL, APPLICATOR)                                                         \
    X(NOT, "not", IN_ALL, APPLICATOR)                                                              \
    X(IF, "if", IN_ALL, APPLICATOR)                                                                \
    X(THEN, "then", IN_ALL, APPLICATOR)                                                            \
    X(ELSE, "else", IN_ALL, APPLICATOR)                                                            \
    X(UNEVALUATED_ITEMS, "unevaluatedItems", IN_2020, UNEVALUATED)                                 \
    X(UNEVALUATED_PROPERTIES, "unevaluatedProperties", IN_2020, UNEVALUATED)                       \
    /* Those from here on look at an object's members. */                                          \
    X(PROPERTIES, "properties", IN_ALL, APPLICATOR)                                                \
    X(PATTERN_PROPERTIES, "patternProperties", IN_ALL, APPLICATOR)                                 \
    X(ADDITIONAL_PROPERTIES, "additionalProperties", IN_ALL, APPLICATOR)                           \
    X(PROPERTY_NAMES, "propertyNames", IN_ALL, APPLICATOR)                                         \
    X(REQUIRED, "required", IN_ALL, VALIDATION)                                                    \
    X(MIN_PROPERTIES, "minProperties", IN_ALL, VALIDATION)                                         \
    X(MAX_PROPERTIES, "maxProperties", IN_ALL, VALIDATION)                                         \
    X(DEPENDENCIES, "dependencies", IN_ALL, APPLICATOR)                                            \
    X(DEPENDENT_SCHEMAS, "dependentSchemas", IN_2020, APPLICATOR)                                  \
    X(DEPENDENT_REQUIRED, "dependentRequired", IN_2020, VALIDATION)

#define KEYWORD_CONSTANT(constant, name, dialects, vocabulary) KEYWORD_##constant,
typedef enum schema_keyword { EACH_SCHEMA_KEYWORD(KEYWORD_CONSTANT) KEYWORD_COUNT } schema_keyword;

#define KEYWORD_ROW(constant, name, dialects, vocabulary)                                          \
    {{name, sizeof(name) - 1}, dialects, JT_##vocabulary##_WORDS},
static const struct {
    jt_str name;
    unsigned dialects, vocabulary;
} schema_keywords[] = {EACH_SCHEMA_KEYWORD(KEYWORD_ROW)};

typedef struct keyword_reader {
    jt_compiler *c;
    jt_schema_place *place;
    const jt_binding *scope;
    jt_schema_place *given[KEYWORD_COUNT]; /* NULL for a keyword that is not there */
    jt_schema_rule **last_rule;
} keyword_reader;

/* ---- Parts of rules -------------------------------------------------------------------------- */

static jt_schema_rule *add_rule_at(keyword_reader *r, jt_schema_place *place,
                                   schema_keyword keyword, jt_schema_op op, unsigned kinds)
{
    jt_schema_rule *const rule = jt_take_zeroed(r->c, &r->c->kept, sizeof *rule);
    if (!rule)
        return NULL;
    rule->op = op;
    rule->kinds = (uint8_t)kinds;
    rule->keyword = keyword < KEYWORD_COUNT ? schema_keywords[keyword].name.ptr : "";
    rule->location = jt_location_of(r->c, place);
    *r->last_rule = rule;
    r->last_rule = &rule->next;
    return rule->location ? rule : NULL;
}

static jt_schema_rule *add_rule(keyword_reader *r, schema_keyword keyword, jt_schema_op op,
                                unsigned kinds)
{
    return add_rule_at(r, r->given[keyword], keyword, op, kinds);
}

static bool has_type_or_refuse(keyword_reader *r, jt_schema_place *place, jt_type type,
                               const char *what)
{
    return jt_type_of(place->value) == type || jt_refuse_keyword(r->c, place, what);
}

static jt_subschema *subschema_in(keyword_reader *r, jt_schema_place *place)
{
    return jt_type_of(place->value) == JT_BOOL ||
                   has_type_or_refuse(r, place, JT_OBJECT, "a schema: an object or a boolean")
               ? jt_subschema_at(r->c, place, r->scope)
               : NULL;
}

/* `place` may be NULL. */
static bool read_other(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    return rule && (!place || (rule->other = subschema_in(r, place)));
}

static bool make_parts(keyword_reader *r, jt_schema_rule *rule, size_t count)
{
    if (!rule)
        return false;
    rule->part_count = count;
    return (rule->parts = jt_take_zeroed(r->c, &r->c->kept, count * sizeof(jt_subschema *)));
}

static bool read_one_part(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    return place && make_parts(r, rule, 1) && (rule->parts[0] = subschema_in(r, place));
}

/* The children of a container, as the rule's parts. */
static bool read_parts(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    if (!make_parts(r, rule, jt_size(place->value)) || !jt_expand(r->c, place))
        return false;
    for (size_t i = 0; i < rule->part_count; i++)
        if (!(rule->parts[i] = subschema_in(r, &place->children[i])))
            return false;
    return true;
}

static bool read_list_of_parts(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    if (jt_type_of(place->value) != JT_ARRAY || jt_size(place->value) == 0)
        return jt_refuse_keyword(r->c, place, "an array of at least one schema");
    return read_parts(r, rule, place);
}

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

static bool is_number_at(const jt_schema_place *place)
{
    return JT_NUMBERS >> jt_kind_of(*place->value.slot_) & 1;
}

/* Leaves *count alone if `place` is NULL. A count that no value can reach reads as another such. */
static bool read_count(keyword_reader *r, jt_schema_place *place, size_t *count)
{
    if (!place)
        return true;
    if (!is_number_at(place) || !jt_is_whole_number(place->value) ||
        jt_nearest_double(place->value) < 0)
        return jt_refuse_keyword(r->c, place, "an integer that is not negative");
    *count = jt_uint64_or(place->value, PTRDIFF_MAX);
    return true;
}

static const jt_schema_pattern *read_pattern(keyword_reader *r, jt_schema_place *place, jt_str text)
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

/* ---- Any value ------------------------------------------------------------------------------- */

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
    jt_schema_place *const place = r->given[KEYWORD_TYPE], *const nullable =
                                                               r->given[KEYWORD_NULLABLE];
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

/* `least` and `most` are keywords. Each gives a rule of its own, which has its own location. */
static bool read_size_limits(keyword_reader *r, schema_keyword least, schema_keyword most,
                             jt_schema_op op, unsigned kinds)
{
    const schema_keyword both[] = {least, most};
    for (size_t i = 0; i < 2; i++) {
        if (!r->given[both[i]])
            continue;
        jt_schema_rule *const rule = add_rule(r, both[i], op, kinds);
        if (!rule)
            return false;
        rule->most = SIZE_MAX;
        if (!read_count(r, r->given[both[i]], i == 0 ? &rule->least : &rule->most))
            return false;
    }
    return true;
}

/* ---- Numbers and strings --------------------------------------------------------------------- */

enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4 };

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
        return read_bound(r, inclusive, excludes ? order : order | IF_EQUAL);
    return read_bound(r, inclusive, order | IF_EQUAL) && read_bound(r, exclusive, order);
}

static bool read_number_keywords(keyword_reader *r)
{
    jt_schema_place *const place = r->given[KEYWORD_MULTIPLE_OF];
    if (!read_bounds(r, KEYWORD_MINIMUM, KEYWORD_ABOVE, IF_GREATER) ||
        !read_bounds(r, KEYWORD_MAXIMUM, KEYWORD_BELOW, IF_LESS))
        return false;
    if (!place)
        return true;
    jt_schema_rule *const rule = add_rule(r, KEYWORD_MULTIPLE_OF, JT_DO_MULTIPLE, JT_NUMBERS);
    if (rule && (!is_number_at(place) || !jt_read_divisor(place->value, &rule->divisor)))
        return jt_refuse_keyword(r->c, place, "a number above 0, of at most 19 digits");
    return rule && read_constant(r, rule, place->value);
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

static bool read_string_keywords(keyword_reader *r)
{
    jt_schema_place *const place = r->given[KEYWORD_PATTERN];
    jt_str text;
    if (!read_size_limits(r, KEYWORD_MIN_LENGTH, KEYWORD_MAX_LENGTH, JT_DO_LENGTH, JT_STRINGS) ||
        !read_format(r))
        return false;
    if (!place)
        return true;
    if (jt_as_string(place->value, &text) != JT_OK)
        return jt_refuse_keyword(r->c, place, "a string");
    jt_schema_rule *const rule = add_rule(r, KEYWORD_PATTERN, JT_DO_PATTERN, JT_STRINGS);
    return rule && (rule->pattern = read_pattern(r, place, text));
}

/* ---- Arrays ---------------------------------------------------------------------------------- */

static bool read_items(keyword_reader *r)
{
    jt_schema_place *prefix = r->given[KEYWORD_PREFIX_ITEMS], *rest = r->given[KEYWORD_ITEMS];
    if (rest && jt_type_of(rest->value) == JT_ARRAY) {
        if (r->place->resource->dialect == JT_DRAFT_2020_12)
            return jt_refuse_keyword(r->c, rest,
                                     "a schema (a tuple is \"prefixItems\" in 2020-12)");
        prefix = rest;
        rest = r->given[KEYWORD_ADDITIONAL_ITEMS];
    }
    if (!prefix && !rest)
        return true;
    jt_schema_rule *const rule = add_rule_at(r, r->place, KEYWORD_ITEMS, JT_DO_ITEMS, JT_ARRAYS);
    return read_other(r, rule, rest) && (!prefix || read_list_of_parts(r, rule, prefix));
}

static bool read_array_keywords(keyword_reader *r)
{
    jt_schema_place *const unique = r->given[KEYWORD_UNIQUE_ITEMS];
    size_t least = 1, most = SIZE_MAX;
    if (!read_size_limits(r, KEYWORD_MIN_ITEMS, KEYWORD_MAX_ITEMS, JT_DO_COUNT, JT_ARRAYS) ||
        (unique && !has_type_or_refuse(r, unique, JT_BOOL, "a boolean")) ||
        (unique && jt_bool_or(unique->value, false) &&
         !add_rule(r, KEYWORD_UNIQUE_ITEMS, JT_DO_UNIQUE, JT_ARRAYS)) ||
        !read_items(r) || !read_count(r, r->given[KEYWORD_MIN_CONTAINS], &least) ||
        !read_count(r, r->given[KEYWORD_MAX_CONTAINS], &most))
        return false;
    if (!r->given[KEYWORD_CONTAINS])
        return true;
    jt_schema_rule *const rule = add_rule(r, KEYWORD_CONTAINS, JT_DO_CONTAINS, JT_ARRAYS);
    if (!read_other(r, rule, r->given[KEYWORD_CONTAINS]))
        return false;
    rule->least = least;
    rule->most = most;
    return true;
}

/* ---- Objects --------------------------------------------------------------------------------- */

/* A rule for members that requires the keys listed at `required`, and has room for `more`. */
static jt_schema_rule *add_members_rule(keyword_reader *r, jt_schema_place *required,
                                        schema_keyword keyword, size_t more)
{
    jt_compiler *const c = r->c;
    const size_t count = required ? jt_size(required->value) : 0;
    jt_schema_rule *const rule =
        add_rule_at(r, required ? required : r->place, keyword, JT_DO_MEMBERS, JT_OBJECTS);
    if (!rule || !jt_start_names(c, &rule->names, count + more) ||
        (required && (!has_type_or_refuse(r, required, JT_ARRAY, "an array of keys") ||
                      !jt_expand(c, required))))
        return NULL;
    c->schema->most_names = jt_max(c->schema->most_names, count + more);
    for (size_t i = 0; i < count; i++) {
        jt_str key = {0};
        jt_as_string(required->children[i].value, &key);
        if (!has_type_or_refuse(r, &required->children[i], JT_STRING, "a string") ||
            !jt_keep_text(c, &key))
            return NULL;
        jt_add_name(c, &rule->names, key)->is_required = true;
    }
    rule->least = rule->names.count;
    return rule;
}

static bool read_pattern_properties(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    if (!has_type_or_refuse(r, place, JT_OBJECT, "an object") || !read_parts(r, rule, place) ||
        !(rule->patterns =
              jt_take_zeroed(r->c, &r->c->kept, rule->part_count * sizeof(jt_schema_pattern *))))
        return false;
    for (size_t i = 0; i < rule->part_count; i++)
        if (!(rule->patterns[i] = read_pattern(r, &place->children[i], place->children[i].key)))
            return false;
    return true;
}

static bool read_property(keyword_reader *r, jt_schema_rule *rule, jt_schema_place *place)
{
    jt_compiler *const c = r->c;
    const jt_schema_location *const location = jt_location_of(c, place);
    if (!location)
        return false;
    jt_listed_name *const name = jt_add_name(c, &rule->names, location->key);
    bool matches = false;
    for (size_t i = 0; i < rule->part_count && !matches; i++)
        if (jt_regexp_search(&rule->patterns[i]->regexp, name->text, &c->regexp_memory, c->heap,
                             &c->work, &matches) != JT_OK)
            return jt_spend_compiling(c, 0) && jt_fail_for_memory(c);
    name->is_plain = !matches;
    return (name->schema = subschema_in(r, place));
}

/* Any keyword that looks at members brings this rule, which finds a repeated key. */
static bool read_members(keyword_reader *r)
{
    jt_schema_place *const properties = r->given[KEYWORD_PROPERTIES];
    jt_schema_place *const patterns = r->given[KEYWORD_PATTERN_PROPERTIES];
    bool is_needed = r->given[KEYWORD_UNEVALUATED_PROPERTIES];
    for (size_t i = KEYWORD_PROPERTIES; i < KEYWORD_COUNT; i++)
        is_needed = is_needed || r->given[i];
    if (!is_needed)
        return true;
    if (properties && !has_type_or_refuse(r, properties, JT_OBJECT, "an object"))
        return false;
    const size_t count = properties ? jt_size(properties->value) : 0;
    jt_schema_rule *const rule =
        add_members_rule(r, r->given[KEYWORD_REQUIRED], KEYWORD_REQUIRED, count);
    bool is_read = read_other(r, rule, r->given[KEYWORD_ADDITIONAL_PROPERTIES]) &&
                   (!patterns || read_pattern_properties(r, rule, patterns));
    for (size_t i = 0; is_read && i < count; i++)
        is_read = read_property(r, rule, &properties->children[i]);
    return is_read;
}

/* A list of keys becomes a subschema that requires them. */
static bool read_dependency(keyword_reader *r, schema_keyword keyword, jt_schema_place *place)
{
    jt_schema_rule *const rule = add_rule_at(r, place, keyword, JT_DO_DEPENDENT, JT_OBJECTS);
    if (!rule)
        return false;
    rule->key = rule->location->key;
    if (keyword == KEYWORD_DEPENDENT_SCHEMAS ||
        (keyword == KEYWORD_DEPENDENCIES && jt_type_of(place->value) != JT_ARRAY))
        return read_one_part(r, rule, place);
    if (!make_parts(r, rule, 1) || !(rule->parts[0] = jt_subschema_at(r->c, NULL, NULL)))
        return false;
    r->last_rule = &rule->parts[0]->rules;
    const bool is_read = add_members_rule(r, place, keyword, 0);
    r->last_rule = &rule->next;
    return is_read;
}

static bool read_object_keywords(keyword_reader *r)
{
    jt_schema_place *const names = r->given[KEYWORD_PROPERTY_NAMES];
    bool is_read =
        read_members(r) &&
        read_size_limits(r, KEYWORD_MIN_PROPERTIES, KEYWORD_MAX_PROPERTIES, JT_DO_COUNT,
                         JT_OBJECTS) &&
        (!names ||
         read_other(r, add_rule(r, KEYWORD_PROPERTY_NAMES, JT_DO_NAMES, JT_OBJECTS), names));
    for (schema_keyword keyword = KEYWORD_DEPENDENCIES; is_read && keyword < KEYWORD_COUNT;
         keyword++) {
        jt_schema_place *const place = r->given[keyword];
        is_read = !place ||
                  (has_type_or_refuse(r, place, JT_OBJECT, "an object") && jt_expand(r->c, place));
        for (size_t i = 0; is_read && place && i < jt_size(place->value); i++)
            is_read = read_dependency(r, keyword, &place->children[i]);
    }
    return is_read;
}

/* ---- Subschemas for the same value ----------------------------------------------------------- */

static bool read_reference(keyword_reader *r, schema_keyword keyword)
{
    return !r->given[keyword] ||
           read_one_part(r, add_rule(r, keyword, JT_DO_ALL, JT_ALL_KINDS),
                         jt_follow_reference(r->c, r->given[keyword],
                                             keyword == KEYWORD_DYNAMIC_REF, r->scope));
}

static bool read_combination(keyword_reader *r, schema_keyword keyword, jt_schema_op op,
                             size_t most)
{
    if (!r->given[keyword])
        return true;
    jt_schema_rule *const rule = add_rule(r, keyword, op, JT_ALL_KINDS);
    if (rule)
        rule->most = most;
    return read_list_of_parts(r, rule, r->given[keyword]);
}

static bool read_conditional(keyword_reader *r)
{
    if (!r->given[KEYWORD_IF])
        return true;
    jt_schema_rule *const rule = add_rule(r, KEYWORD_IF, JT_DO_IF, JT_ALL_KINDS);
    bool is_read = make_parts(r, rule, 3);
    for (size_t i = 0; is_read && i < 3; i++)
        is_read = !r->given[KEYWORD_IF + i] ||
                  (rule->parts[i] = subschema_in(r, r->given[KEYWORD_IF + i]));
    return is_read;
}

static bool read_applicators(keyword_reader *r)
{
    jt_schema_place *const negated = r->given[KEYWORD_NOT];
    return read_reference(r, KEYWORD_REF) && read_reference(r, KEYWORD_DYNAMIC_REF) &&
           read_combination(r, KEYWORD_ALL_OF, JT_DO_ALL, SIZE_MAX) &&
           read_combination(r, KEYWORD_ANY_OF, JT_DO_CHOICE, SIZE_MAX) &&
           read_combination(r, KEYWORD_ONE_OF, JT_DO_CHOICE, 1) &&
           (!negated ||
            read_one_part(r, add_rule(r, KEYWORD_NOT, JT_DO_NOT, JT_ALL_KINDS), negated)) &&
           read_conditional(r);
}

/* Moves all the rules so far into a subschema of their own, whose marks the new rule can read. */
static bool read_unevaluated(keyword_reader *r, jt_subschema *schema, schema_keyword keyword,
                             unsigned kinds)
{
    if (!r->given[keyword])
        return true;
    jt_subschema *const inner = jt_subschema_at(r->c, NULL, NULL);
    if (!inner)
        return false;
    r->c->needs_marks = true;
    inner->rules = schema->rules;
    r->last_rule = &schema->rules;
    jt_schema_rule *const rule = add_rule(r, keyword, JT_DO_UNEVALUATED, kinds);
    jt_schema_rule *const for_others = add_rule(r, keyword, JT_DO_ALL, JT_ALL_KINDS & ~kinds);
    if (!make_parts(r, rule, 1) || !make_parts(r, for_others, 1))
        return false;
    rule->parts[0] = for_others->parts[0] = inner;
    return read_other(r, rule, r->given[keyword]);
}

/* ---- A whole subschema ----------------------------------------------------------------------- */

static void find_keywords(keyword_reader *r)
{
    const jt_resource *const resource = r->place->resource;
    for (size_t i = 0; i < jt_size(r->place->value); i++)
        for (size_t k = 0; k < KEYWORD_COUNT; k++)
            if (jt_same_bytes(r->place->children[i].key, schema_keywords[k].name) &&
                schema_keywords[k].dialects >> resource->dialect & 1 &&
                schema_keywords[k].vocabulary & resource->vocabularies)
                r->given[k] = &r->place->children[i];
}

bool jt_read_keywords(jt_compiler *c, jt_pending_schema *pending)
{
    jt_subschema *const schema = &pending->schema;
    keyword_reader r = {c, pending->place, pending->scope, .last_rule = &schema->rules};
    bool holds;
    if (!r.place)
        return true;
    if (jt_as_bool(r.place->value, &holds) == JT_OK)
        return holds || add_rule_at(&r, r.place, KEYWORD_COUNT, JT_DO_TYPE, JT_ALL_KINDS);
    if (!has_type_or_refuse(&r, r.place, JT_OBJECT, "a schema: an object or a boolean") ||
        !jt_spend_compiling(c, KEYWORD_COUNT * jt_size(r.place->value)))
        return false;
    find_keywords(&r);
    if (r.given[KEYWORD_REF] && r.place->resource->dialect != JT_DRAFT_2020_12)
        return read_reference(&r, KEYWORD_REF); /* these dialects ignore all beside it */
    return read_type(&r) && read_enum(&r, KEYWORD_CONST) && read_enum(&r, KEYWORD_ENUM) &&
           read_number_keywords(&r) && read_string_keywords(&r) && read_array_keywords(&r) &&
           read_object_keywords(&r) && read_applicators(&r) &&
           read_unevaluated(&r, schema, KEYWORD_UNEVALUATED_ITEMS, JT_ARRAYS) &&
           read_unevaluated(&r, schema, KEYWORD_UNEVALUATED_PROPERTIES, JT_OBJECTS);
}
