/* A whole subschema, and its keywords for sizes, children and other subschemas. */
#include "schema/keywords.h"

/* ---- Parts of rules -------------------------------------------------------------------------- */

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

/* Leaves *count alone if `place` is NULL. A count that no value can reach reads as another such. */
static bool read_count(keyword_reader *r, jt_schema_place *place, uint64_t *count)
{
    if (!place)
        return true;
    if (!is_number_at(place) || !jt_is_whole_number(place->value) ||
        jt_nearest_double(place->value) < 0)
        return jt_refuse_keyword(r->c, place, "an integer that is not negative");
    *count = jt_uint64_or(place->value, INT64_MAX);
    return true;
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
    uint64_t least = 1, most = SIZE_MAX;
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
        if (!(rule->patterns[i] = jt_read_pattern(r, &place->children[i], place->children[i].key)))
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
    return jt_read_type_keywords(&r) && jt_read_number_keywords(&r) &&
           read_size_limits(&r, KEYWORD_MIN_LENGTH, KEYWORD_MAX_LENGTH, JT_DO_LENGTH, JT_STRINGS) &&
           jt_read_string_keywords(&r) && read_array_keywords(&r) && read_object_keywords(&r) &&
           read_applicators(&r) &&
           read_unevaluated(&r, schema, KEYWORD_UNEVALUATED_ITEMS, JT_ARRAYS) &&
           read_unevaluated(&r, schema, KEYWORD_UNEVALUATED_PROPERTIES, JT_OBJECTS);
}
