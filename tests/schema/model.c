#include "schema/model.h"

#include <string.h>

#include "jtape/edit.h"
#include "support/must.h"
#include "support/text.h"

jt_status explained_verdict(jt_validator *validator, jt_value schema, jt_value value)
{
    const jt_violation *list;
    size_t count;
    const jt_status status = jt_validate_explain(validator, value, 8, &list, &count, NULL);
    MUST(status != JT_ERR_INTERNAL && (status == JT_ERR_INVALID) == (count > 0) && count <= 8);
    for (size_t i = 0; i < count; i++) {
        const jt_violation *const v = &list[i];
        MUST(jt_pointern(schema, v->schema_pointer.ptr, v->schema_pointer.len).slot_);
        MUST(v->value.slot_ && *v->expected && *v->found && strstr(v->message, v->found));
        MUST(v->pointer.ptr[v->pointer.len] == '\0');
    }
    return status;
}

/* ---- Random schemas and values, from so few parts that they often meet ----------------------- */

static const char *const keys[] = {"\"a\"", "\"b\"", "\"ab\"", "\"c\""};
static const char *const scalars[] = {"null", "true", "false", "0",     "1",      "2",    "1.0",
                                      "2.5",  "\"\"", "\"a\"", "\"b\"", "\"ab\"", "\"é\""};

static void add_value(rng *r, text *t, int depth)
{
    if (depth == 0 || rng_one_in(r, 3)) {
        text_add(t, rng_one_in(r, 3) ? RNG_PICK(r, keys) : RNG_PICK(r, scalars));
        return;
    }
    const bool is_object = !rng_one_in(r, 3);
    text_add(t, is_object ? "{" : "[");
    for (size_t i = 0, first = rng_below(r, 4), count = rng_below(r, 5); i < count; i++) {
        text_printf(t, "%s%s%s", i ? "," : "", is_object ? keys[(first + i) % 4] : "",
                    is_object ? ":" : "");
        add_value(r, t, depth - 1);
    }
    text_add(t, is_object ? "}" : "]");
}

typedef enum argument { LITERAL, VALUE, SCHEMA, SCHEMAS, BY_KEY, BY_PATTERN, REFERENCE } argument;

static const struct {
    const char *name;
    argument argument;
    const char *literals[3];
} keywords[] = {{"type",
                 LITERAL,
                 {"\"object\"", "[\"integer\",\"array\"]", "[\"string\",\"number\",\"object\"]"}},
                {"enum", LITERAL, {"[\"a\",\"b\"]", "[1,2,null]", "[2.5,1,[],true,\"ab\"]"}},
                {"required", LITERAL, {"[\"a\"]", "[\"b\",\"c\"]", "[]"}},
                {"minimum", LITERAL, {"1", "2", "2.5"}},
                {"maxLength", LITERAL, {"0", "1", "2"}},
                {"maxItems", LITERAL, {"0", "1", "2"}},
                {"minProperties", LITERAL, {"1", "2", "3"}},
                {"minContains", LITERAL, {"0", "1", "2"}},
                {"maxContains", LITERAL, {"0", "1", "2"}},
                {"uniqueItems", LITERAL, {"true", "true", "false"}},
                {"const", VALUE, {0}},
                {"$ref", REFERENCE, {0}},
                {"properties", BY_KEY, {0}},
                {"dependentSchemas", BY_KEY, {0}},
                {"patternProperties", BY_PATTERN, {0}},
                {"additionalProperties", SCHEMA, {0}},
                {"unevaluatedProperties", SCHEMA, {0}},
                {"propertyNames", SCHEMA, {0}},
                {"prefixItems", SCHEMAS, {0}},
                {"items", SCHEMA, {0}},
                {"contains", SCHEMA, {0}},
                {"unevaluatedItems", SCHEMA, {0}},
                {"allOf", SCHEMAS, {0}},
                {"anyOf", SCHEMAS, {0}},
                {"oneOf", SCHEMAS, {0}},
                {"not", SCHEMA, {0}},
                {"if", SCHEMA, {0}},
                {"then", SCHEMA, {0}},
                {"else", SCHEMA, {0}}};

enum { KEYWORDS = sizeof keywords / sizeof *keywords };

/* `may_refer` is set once within a child of the value, where a reference to the root cannot loop.
 */
static void add_schema(rng *r, text *t, int depth, bool may_refer)
{
    if (depth == 0 || rng_one_in(r, 8)) {
        text_add(t, rng_one_in(r, 3) ? "false" : rng_one_in(r, 2) ? "true" : "{\"minimum\":1}");
        return;
    }
    const bool has_tag = rng_one_in(r, 3);
    text_add(t, "{\"title\":\"\"");
    if (has_tag)
        text_printf(t, ",\"properties\":{\"a\":{\"const\":%s}}", RNG_PICK(r, keys));
    for (size_t k = 0; k < KEYWORDS; k++) {
        const char *const name = keywords[k].name;
        const argument kind = keywords[k].argument;
        const bool in_place = k >= KEYWORDS - 7 || !strcmp(name, "dependentSchemas");
        if (!rng_one_in(r, in_place ? 6 : 12) || (kind == REFERENCE && !may_refer) ||
            (has_tag && !strcmp(name, "properties")))
            continue;
        text_printf(t, ",\"%s\":", name);
        if (kind == LITERAL || kind == REFERENCE) {
            text_add(t, kind == LITERAL ? RNG_PICK(r, keywords[k].literals) : "\"#\"");
        } else if (kind == VALUE) {
            add_value(r, t, 1);
        } else {
            text_add(t, kind == SCHEMA ? "" : kind == SCHEMAS ? "[" : "{");
            for (size_t i = 0, count = kind == SCHEMA ? 1 : 1 + rng_below(r, 3); i < count; i++) {
                text_add(t, i ? "," : "");
                if (kind >= BY_KEY)
                    text_printf(t, "%s:", keys[i]);
                add_schema(r, t, depth - 1, may_refer || !in_place);
            }
            text_add(t, kind == SCHEMA ? "" : kind == SCHEMAS ? "]" : "}");
        }
    }
    text_add(t, "}");
}

/* ---- The model. `seen` gets a bit for each child that a schema evaluates, if it holds ---------
 */

static bool holds(jt_value root, jt_value s, jt_value v, unsigned *seen);

static bool child_holds(jt_value root, jt_value s, jt_value v)
{
    return holds(root, s, v, &(unsigned){0});
}

static bool equal(jt_value a, jt_value b)
{
    bool same = false;
    return jt_equal(a, b, &same) == JT_OK && same;
}

static bool has_type(jt_value v, const char *name)
{
    const bool is_number = jt_type_of(v) == JT_INTEGER || jt_type_of(v) == JT_DOUBLE;
    return !strcmp(name, "number")    ? is_number
           : !strcmp(name, "integer") ? jt_int64_or(v, -1) >= 0
                                      : !strcmp(name, jt_type_name(jt_type_of(v)));
}

static bool value_holds(jt_value s, jt_value v)
{
    const jt_value type = jt_get(s, "type"), list = jt_get(s, "enum"),
                   constant = jt_get(s, "const");
    bool is_typed = !type.slot_ || has_type(v, jt_cstring_or(type, "")), is_listed = !list.slot_;
    for (jt_iter it = jt_iterate(type); jt_next(&it);)
        is_typed |= has_type(v, jt_cstring_or(it.value, ""));
    for (jt_iter it = jt_iterate(list); jt_next(&it);)
        is_listed |= equal(it.value, v);
    const char *const string = jt_cstring_or(v, "");
    return is_typed && is_listed && (!constant.slot_ || equal(constant, v)) &&
           jt_double_or(v, 9) >= jt_double_or(jt_get(s, "minimum"), 0) &&
           (strcmp(string, "é") ? strlen(string) : 1) <= jt_uint64_or(jt_get(s, "maxLength"), 9);
}

static bool array_holds(jt_value root, jt_value s, jt_value v, unsigned *seen)
{
    const jt_value prefix = jt_get(s, "prefixItems"), contains = jt_get(s, "contains");
    bool ok = jt_size(v) <= jt_uint64_or(jt_get(s, "maxItems"), 9);
    size_t found = 0;
    for (size_t i = 0; i < jt_size(v); i++) {
        const jt_value each = i < jt_size(prefix) ? jt_at(prefix, i) : jt_get(s, "items");
        const bool is_found = contains.slot_ && child_holds(root, contains, jt_at(v, i));
        ok &= child_holds(root, each, jt_at(v, i));
        found += is_found;
        *seen |= (unsigned)(each.slot_ || is_found) << i;
        for (size_t j = 0; j < i && jt_bool_or(jt_get(s, "uniqueItems"), false); j++)
            ok &= !equal(jt_at(v, i), jt_at(v, j));
    }
    return ok && (!contains.slot_ || (found >= jt_uint64_or(jt_get(s, "minContains"), 1) &&
                                      found <= jt_uint64_or(jt_get(s, "maxContains"), 9)));
}

static bool object_holds(jt_value root, jt_value s, jt_value v, unsigned *seen)
{
    bool ok = jt_size(v) >= jt_uint64_or(jt_get(s, "minProperties"), 0);
    for (jt_iter it = jt_iterate(jt_get(s, "required")); jt_next(&it);)
        ok &= jt_get(v, jt_cstring_or(it.value, "")).slot_ != NULL;
    for (size_t i = 0; i < jt_size(v); i++) {
        char json[8];
        const jt_str key = jt_key_at(v, i);
        jt_value own = jt_getn(jt_get(s, "properties"), key.ptr, key.len);
        bool is_matched = false;
        for (jt_iter it = jt_iterate(jt_get(s, "patternProperties")); jt_next(&it);) {
            if (memmem(key.ptr, key.len, it.key.ptr, it.key.len)) {
                is_matched = true;
                ok &= child_holds(root, it.value, jt_at(v, i));
            }
        }
        own = own.slot_ || is_matched ? own : jt_get(s, "additionalProperties");
        *seen |= (unsigned)(own.slot_ || is_matched) << i;
        jt_doc *const name = jt_parse(
            json, (size_t)snprintf(json, sizeof json, "\"" JT_STR_FMT "\"", JT_STR_ARG(key)), NULL,
            NULL);
        ok &= child_holds(root, own, jt_at(v, i)) &&
              child_holds(root, jt_get(s, "propertyNames"), jt_root(name)) &&
              holds(root, jt_getn(jt_get(s, "dependentSchemas"), key.ptr, key.len), v, seen);
        jt_doc_free(name);
    }
    return ok;
}

static size_t count_holding(jt_value root, jt_value list, jt_value v, unsigned *seen)
{
    size_t count = 0;
    for (jt_iter it = jt_iterate(list); jt_next(&it);)
        count += holds(root, it.value, v, seen);
    return count;
}

/* A missing schema holds. */
static bool holds(jt_value root, jt_value s, jt_value v, unsigned *seen)
{
    if (jt_type_of(s) != JT_OBJECT)
        return jt_bool_or(s, true);
    const jt_value all = jt_get(s, "allOf"), any = jt_get(s, "anyOf"), one = jt_get(s, "oneOf");
    const jt_value negated = jt_get(s, "not"), test = jt_get(s, "if");
    const bool is_array = jt_type_of(v) == JT_ARRAY;
    unsigned mine = 0;
    bool ok = value_holds(s, v) && (!is_array || array_holds(root, s, v, &mine)) &&
              (jt_type_of(v) != JT_OBJECT || object_holds(root, s, v, &mine)) &&
              (!jt_get(s, "$ref").slot_ || holds(root, root, v, &mine)) &&
              count_holding(root, all, v, &mine) == jt_size(all) &&
              (!any.slot_ || count_holding(root, any, v, &mine) > 0) &&
              (!one.slot_ || count_holding(root, one, v, &mine) == 1) &&
              (!negated.slot_ || !child_holds(root, negated, v)) &&
              (!test.slot_ ||
               holds(root, jt_get(s, holds(root, test, v, &mine) ? "then" : "else"), v, &mine));
    const jt_value rest = jt_get(s, is_array ? "unevaluatedItems" : "unevaluatedProperties");
    for (size_t i = 0; ok && i < jt_size(v); i++)
        ok = mine >> i & 1 || child_holds(root, rest, jt_at(v, i));
    *seen |= !ok ? 0 : rest.slot_ ? ~0u : mine;
    return ok;
}

/* ---- Comparing ------------------------------------------------------------------------------- */

typedef struct compiled {
    text json;
    jt_doc *doc;
    jt_schema *schema;
    jt_validator *validator;
} compiled;

static void compile(compiled *c)
{
    jt_schema_error err;
    c->doc = jt_parse(c->json.bytes, c->json.len, NULL, NULL);
    c->schema = jt_schema_new(jt_root(c->doc), NULL, &err);
    if (!c->schema)
        fprintf(stderr, "%s\n%s: %s\n", c->json.bytes, err.pointer, err.message);
    MUST(c->validator = jt_validator_new(c->schema, NULL));
}

static void compare(const compiled *c, const jt_doc *doc, bool expected, model_tally *tally)
{
    const jt_status status = explained_verdict(c->validator, jt_root(c->doc), jt_root(doc));
    ++*(expected ? &tally->valid : &tally->invalid);
    if (status == (expected ? JT_OK : JT_ERR_INVALID))
        return;
    fprintf(stderr, "schema: %s\nvalue: " JT_STR_FMT "\n%s\n", c->json.bytes,
            JT_STR_ARG(jt_doc_text(doc)), jt_status_name(status));
    MUST(!"the model has the same verdict");
}

static void release(compiled *c)
{
    jt_validator_free(c->validator);
    jt_schema_free(c->schema);
    jt_doc_free(c->doc);
    text_free(&c->json);
}

void check_a_random_schema(rng *r, model_tally *tally)
{
    compiled c = {0};
    text value = {0};
    add_schema(r, &c.json, 2 + (int)rng_below(r, 2), false);
    compile(&c);
    for (int i = 0; i < 12; i++) {
        text_clear(&value);
        add_value(r, &value, 1 + i % 2);
        jt_doc *const doc = jt_parse(value.bytes, value.len,
                                     &(jt_options){.flags = i % 3 ? 0 : JT_KEEP_SPANS}, NULL);
        compare(&c, doc, child_holds(jt_root(c.doc), jt_root(c.doc), jt_root(doc)), tally);
        jt_doc_free(doc);
    }
    text_free(&value);
    release(&c);
}

/* ---- Patterns -------------------------------------------------------------------------------- */

enum { PLACES = 7 };

/* The first two are word characters. */
static const char *const letters[] = {"a", "b", "-", "é"};

typedef struct subject {
    size_t len, letters[PLACES];
} subject;

/* For each place in the subject, a bit for each place where a match from there can end. */
typedef struct ends {
    unsigned from[PLACES];
} ends;

static ends one_after_another(ends a, ends b)
{
    ends both = {{0}};
    for (size_t i = 0; i < PLACES; i++)
        for (size_t j = 0; j < PLACES; j++)
            both.from[i] |= a.from[i] >> j & 1 ? b.from[j] : 0;
    return both;
}

static ends either(ends a, ends b)
{
    for (size_t i = 0; i < PLACES; i++)
        a.from[i] |= b.from[i];
    return a;
}

/* An anchor, a word boundary or a character. */
static ends add_atom(rng *r, text *t, const subject *s)
{
    static const struct {
        const char *spelling;
        unsigned letters;
    } atoms[] = {{"^", 0},     {"$", 0},      {"\\\\b", 0},    {"\\\\B", 0}, {"a", 1},
                 {"a", 1},     {"b", 2},      {"é", 8},        {".", 15},    {"\\\\W", 12},
                 {"[^a]", 14}, {"[b-é]", 10}, {"\\\\p{L}", 11}};
    const size_t k = rng_below(r, sizeof atoms / sizeof *atoms);
    ends e = {{0}};
    text_add(t, atoms[k].spelling);
    for (size_t i = 0; i <= s->len; i++) {
        const bool is_edge = (i > 0 && s->letters[i - 1] < 2) != (i < s->len && s->letters[i] < 2);
        const bool stays[] = {i == 0, i == s->len, is_edge, !is_edge};
        e.from[i] = k < 4 ? (unsigned)stays[k] << i
                          : (unsigned)(i < s->len && atoms[k].letters >> s->letters[i] & 1)
                                << (i + 1);
    }
    return e;
}

/* Writes a random pattern, which depends on `r` alone, and says where it matches the subject. */
static ends add_pattern(rng *r, text *t, const subject *s, int depth)
{
    static const char *const openers[] = {"(?=", "(?!", "(?<=", "(?<!", "(?:", "(", "(", "("};
    static const char *const repeats[] = {"*", "+?", "?", "{2}"};
    const size_t k = rng_below(r, 18);
    if (depth == 0 || k >= 16)
        return add_atom(r, t, s);
    text_add(t, k < 8 ? openers[k] : "(?:");
    ends e = add_pattern(r, t, s, depth - 1), empty = {{0}}, looked = {{0}};
    if (k >= 8) {
        text_add(t, k < 10 ? "|" : "");
        const ends second = add_pattern(r, t, s, depth - 1);
        text_add(t, ")");
        return k < 10 ? either(e, second) : one_after_another(e, second);
    }
    text_printf(t, ")%s", k < 4 ? "" : repeats[k - 4]);
    unsigned all_ends = 0;
    for (size_t i = 0; i <= s->len; i++) {
        all_ends |= e.from[i];
        empty.from[i] = 1u << i;
        looked.from[i] = (unsigned)((k < 2 ? e.from[i] != 0 : all_ends >> i & 1) != k % 2) << i;
    }
    if (k < 4 || k == 7)
        return k < 4 ? looked : one_after_another(e, e);
    for (size_t i = 0; k < 6 && i < 3; i++)
        e = either(e, one_after_another(e, e));
    return k == 5 ? e : either(e, empty);
}

void check_a_random_pattern(rng *r, model_tally *tally)
{
    const rng seed = {rng_next(r)};
    compiled c = {0};
    text value = {0};
    for (int round = 0; round < 8; round++) {
        subject s = {.len = rng_below(r, PLACES)};
        text_clear(&value);
        text_add(&value, "\"");
        for (size_t i = 0; i < s.len; i++)
            text_add(&value, letters[s.letters[i] = rng_below(r, round % 2 ? 4 : 3)]);
        text_add(&value, "\"");

        text json = {0};
        rng same = seed;
        text_add(&json, "{\"pattern\":\"");
        const ends e = add_pattern(&same, &json, &s, 4);
        text_add(&json, "\"}");
        if (round == 0) {
            text_add(&c.json, json.bytes);
            compile(&c);
        }
        jt_doc *const doc = jt_parse(value.bytes, value.len, NULL, NULL);
        compare(&c, doc, memcmp(&e, &(ends){{0}}, sizeof e) != 0, tally);
        jt_doc_free(doc);
        text_free(&json);
    }
    text_free(&value);
    release(&c);
}
