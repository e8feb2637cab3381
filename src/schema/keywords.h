/*
 * Reading a subschema's keywords into rules. A keyword that cannot be read is refused.
 *
 *     keywords.c     finds them, and reads those for sizes, children and other subschemas
 *     assertions.c   reads those for the type, for constants, and for numbers and strings
 */
#ifndef JT_SCHEMA_KEYWORDS_H
#define JT_SCHEMA_KEYWORDS_H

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

static inline jt_schema_rule *add_rule_at(keyword_reader *r, jt_schema_place *place,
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

static inline jt_schema_rule *add_rule(keyword_reader *r, schema_keyword keyword, jt_schema_op op,
                                       unsigned kinds)
{
    return add_rule_at(r, r->given[keyword], keyword, op, kinds);
}

static inline bool has_type_or_refuse(keyword_reader *r, jt_schema_place *place, jt_type type,
                                      const char *what)
{
    return jt_type_of(place->value) == type || jt_refuse_keyword(r->c, place, what);
}

static inline bool is_number_at(const jt_schema_place *place)
{
    return JT_NUMBERS >> jt_kind_of(*place->value.slot_) & 1;
}

/* ---- assertions.c ---------------------------------------------------------------------------- */

/* Compiles a pattern, unless the schema has it already. NULL on failure. */
const jt_schema_pattern *jt_read_pattern(keyword_reader *r, jt_schema_place *place, jt_str text);

/* Each adds the rules for its keywords: type, const and enum; the bounds; format and pattern. */
bool jt_read_type_keywords(keyword_reader *r);
bool jt_read_number_keywords(keyword_reader *r);
bool jt_read_string_keywords(keyword_reader *r);

#endif
