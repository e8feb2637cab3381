/* The words of a violation: where it is, what was expected, and what was found. */
#include "base/unicode.h"
#include "number/print.h"
#include "schema/validator.h"

enum { MOST_LISTED_VALUES = 8 };

/* ---- Keeping a violation --------------------------------------------------------------------- */

/* For a key, its member's value. */
static jt_value value_of_frame(const jt_validator *v, const jt_explained *f)
{
    return jt_value_at(v->doc, f->slot + (f->way == JT_KEY_ITSELF ? v->doc->head.slot_words : 0));
}

/* The frame that came to the value at hand. */
static const jt_explained *first_frame_of_value(const jt_validator *v)
{
    const jt_explained *f = jt_top_frame(v);
    while (f->way == JT_SAME_VALUE && f != v->frames.items)
        f--;
    return f;
}

/* Writes the pointer to the value at hand, unless `out` is NULL. Returns its length. */
static size_t put_value_pointer(char *out, const jt_validator *v)
{
    size_t len = 0;
    for (const jt_explained *f = v->frames.items; f <= jt_top_frame(v); f++) {
        uint8_t digits[32];
        if (f->way == JT_SAME_VALUE)
            continue;
        const jt_str step =
            f->way == JT_BY_INDEX
                ? (jt_str){(char *)digits, (size_t)(jt_put_uint64(digits, f->index) - digits)}
                : jt_key_of(value_of_frame(v, f));
        len += jt_put_pointer_step(out ? out + len : NULL, step);
    }
    return len;
}

/* Returns the text that it wrote at *at, and moves past its NUL. */
static const char *put_terminated(char **at, const jt_phrase *phrase)
{
    const char *const text = memcpy(*at, phrase->text, phrase->len + 1);
    *at += phrase->len + 1;
    return text;
}

/* `rule` may be NULL. */
static void add_violation(jt_explainer *e, const jt_schema_rule *rule, const char *keyword,
                          const jt_phrase *expected, const jt_phrase *found)
{
    static const jt_schema_location nowhere = {NULL, {"", 0}};
    static const char joints[] = "expected , found ";
    jt_validator *const v = e->v;
    if (v->failure || v->violations.count == e->most)
        return;
    const jt_schema_location *const location = rule ? rule->location : &nowhere;
    jt_violation made = {value_of_frame(v, first_frame_of_value(v)), .keyword = keyword};
    made.pointer.len = put_value_pointer(NULL, v);
    made.schema_pointer.len = jt_put_location(NULL, location, &made.schema_uri);
    const size_t size = jt_bounded_size((uint64_t)made.pointer.len + 1 + made.schema_pointer.len +
                                        1 + 2 * (expected->len + found->len + 1) + sizeof joints);
    v->work -= (int64_t)(size + v->frames.count);
    char *at = jt_arena_allocate(&e->texts, size);
    if (!at) {
        v->failure = v->texts.heap.failure;
        return;
    }
    made.pointer.ptr = memset(at, 0, size);
    at += put_value_pointer(at, v) + 1;
    made.schema_pointer.ptr = at;
    at += jt_put_location(at, location, &made.schema_uri) + 1;
    made.expected = put_terminated(&at, expected);
    made.found = put_terminated(&at, found);
    made.message = at;
    at = (char *)jt_put_literal((uint8_t *)at, "expected ");
    put_terminated(&at, expected);
    at = (char *)jt_put_literal((uint8_t *)at - 1, ", found ");
    put_terminated(&at, found);
    jt_violation *const added = jt_push(v, &v->violations, sizeof *added);
    if (added)
        *added = made;
}

/* ---- What was expected ----------------------------------------------------------------------- */

/* What comes before item `i` of a list of alternatives. False once enough have been listed. */
static bool say_separator(jt_phrase *phrase, size_t i, size_t count)
{
    jt_say(phrase, i == 0 ? "" : i + 1 < count && i < MOST_LISTED_VALUES ? ", " : " or ");
    if (i < MOST_LISTED_VALUES || i + 1 == count)
        return true;
    jt_say_count(phrase, count - i, "other");
    return false;
}

static void say_kinds(jt_phrase *phrase, unsigned kinds)
{
    static const struct {
        unsigned kinds;
        const char *words;
    } names[] = {{JT_OBJECTS, "an object"},          {JT_ARRAYS, "an array"},
                 {JT_STRINGS, "a string"},           {JT_NUMBERS, "a number"},
                 {1 << JT_IS_INTEGER, "an integer"}, {JT_BOOLEANS, "a boolean"},
                 {1 << JT_IS_TRUE, "true"},          {1 << JT_IS_FALSE, "false"},
                 {1 << JT_IS_NULL, "null"}};
    const char *said[JT_COUNT_OF(names)];
    size_t count = 0;
    for (size_t i = 0; i < JT_COUNT_OF(names); i++) {
        if ((kinds & names[i].kinds) == names[i].kinds) {
            said[count++] = names[i].words;
            kinds &= ~names[i].kinds;
        }
    }
    for (size_t i = 0; i < count && say_separator(phrase, i, count); i++)
        jt_say(phrase, said[i]);
    jt_say(phrase, count == 0 ? "no value" : "");
}

static void say_enum(jt_phrase *phrase, jt_value values)
{
    const size_t count = jt_size(values);
    for (size_t i = 0; i < count && say_separator(phrase, i, count); i++) {
        const jt_type type = jt_type_of(jt_at(values, i));
        if (type == JT_ARRAY || type == JT_OBJECT)
            jt_say(phrase, type == JT_ARRAY ? "a certain array" : "a certain object");
        else
            jt_say_value(phrase, jt_at(values, i));
    }
    jt_say(phrase, count == 0 ? "no value" : "");
}

static void say_sizes(jt_phrase *expected, jt_phrase *found, const jt_schema_rule *rule,
                      size_t size, const char *noun)
{
    jt_say(expected, size < rule->least ? "at least " : "at most ");
    jt_say_count(expected, size < rule->least ? rule->least : rule->most, noun);
    jt_say_count(found, size, noun);
}

/* The kinds that some branch takes. The whole doubles count as integers. */
static unsigned kinds_of_branches(const jt_schema_rule *rule)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < rule->part_count; i++) {
        for (unsigned kind = 0; kind <= JT_IS_OBJECT; kind++) {
            const jt_instruction *const program = rule->parts[i]->programs[kind];
            if (program != &jt_rejection && !(program && program->op == JT_DO_TYPE))
                kinds |= 1u << kind;
        }
    }
    return kinds;
}

static void say_choice(jt_phrase *expected, jt_phrase *found, const jt_schema_rule *rule,
                       jt_value value, size_t successes)
{
    const unsigned kinds = kinds_of_branches(rule);
    if (successes == 0 && !(kinds >> jt_kind_of(*value.slot_) & 1)) {
        say_kinds(expected, kinds);
        return;
    }
    jt_say(expected, rule->most == 1 ? "a match for exactly one of " : "a match for one of ");
    jt_say_count(expected, rule->part_count, "schema");
    if (successes > 0) {
        jt_say(found, "a match for ");
        jt_say_count(found, successes, "schema");
    }
}

/* The schema `false`. Its keyword is the one that applied it, such as "additionalProperties". */
static void report_false_schema(jt_explainer *e, const jt_schema_rule *rule)
{
    const jt_validator *const v = e->v;
    const jt_explained *const f = first_frame_of_value(v);
    const bool has_key = f->way == JT_BY_KEY || f->way == JT_KEY_ITSELF;
    jt_phrase expected = {0}, found = {0};
    jt_say(&expected, has_key                 ? "no such key"
                      : f->way == JT_BY_INDEX ? "no such item"
                                              : "no value");
    if (has_key)
        jt_say_string(&found, jt_key_of(value_of_frame(v, f)));
    else
        jt_say_value(&found, value_of_frame(v, f));
    const char *keyword = "";
    static const char *const appliers[] = {
        "additionalProperties", "unevaluatedProperties", "items",
        "additionalItems",      "unevaluatedItems",      "propertyNames"};
    for (size_t i = 0; i < JT_COUNT_OF(appliers); i++)
        keyword = jt_str_equals(rule->location->key, appliers[i]) ? appliers[i] : keyword;
    add_violation(e, rule, keyword, &expected, &found);
}

void jt_report_rule(jt_explainer *e, const jt_schema_rule *rule, size_t successes)
{
    static const char *const bounds[] = {[JT_IF_LESS] = "less than ",
                                         [JT_IF_LESS | JT_IF_EQUAL] = "at most ",
                                         [JT_IF_GREATER] = "more than ",
                                         [JT_IF_GREATER | JT_IF_EQUAL] = "at least "};
    jt_validator *const v = e->v;
    if (v->failure)
        return;
    const jt_value value = jt_value_at(v->doc, jt_top_frame(v)->slot);
    jt_phrase expected = {0}, found = {0};
    size_t pair[2] = {0, 0};
    uint8_t digits[80], *end;
    switch (rule->op) {
    case JT_DO_TYPE:
        if (rule->types == 0) {
            report_false_schema(e, rule);
            return;
        }
        say_kinds(&expected, rule->types);
        break;
    case JT_DO_ENUM:
        say_enum(&expected, rule->constant);
        break;
    case JT_DO_BOUND:
    case JT_DO_MULTIPLE:
        jt_say(&expected, rule->op == JT_DO_BOUND ? bounds[rule->orders] : "a multiple of ");
        jt_say_value(&expected, rule->constant);
        break;
    case JT_DO_LENGTH:
        say_sizes(&expected, &found, rule,
                  jt_count_characters(jt_tape_string(v->doc, *value.slot_)), "character");
        break;
    case JT_DO_COUNT:
        say_sizes(&expected, &found, rule, jt_size(value),
                  rule->kinds == JT_ARRAYS ? "item" : "member");
        break;
    case JT_DO_CONTAINS:
        say_sizes(&expected, &found, rule, successes, "matching item");
        break;
    case JT_DO_PATTERN:
        jt_say(&expected, "a match for the pattern ");
        jt_say_string(&expected, rule->pattern->text);
        break;
    case JT_DO_FORMAT:
        jt_say(&expected, "the format ");
        jt_say(&expected, rule->format->name);
        break;
    case JT_DO_UNIQUE:
        jt_has_unique_items(v, rule, value.slot_, pair);
        jt_say(&expected, "unique items");
        end = jt_put_uint64(jt_put_literal(digits, "equal ones at "), pair[0]);
        end = jt_put_uint64(jt_put_literal(end, " and "), pair[1]);
        jt_say_bytes(&found, (jt_str){(const char *)digits, (size_t)(end - digits)});
        break;
    case JT_DO_CHOICE:
        say_choice(&expected, &found, rule, value, successes);
        break;
    default:
        jt_say(&expected, "no match for the schema under \"not\"");
    }
    if (found.len == 0) {
        jt_say(&found, first_frame_of_value(v)->way == JT_KEY_ITSELF ? "the key " : "");
        jt_say_value(&found, value);
    }
    add_violation(e, rule, rule->keyword, &expected, &found);
}

void jt_report_missing_key(jt_explainer *e, const jt_schema_rule *rule, jt_str key)
{
    jt_phrase expected = {0}, found = {0};
    jt_say(&expected, "the key ");
    jt_say_string(&expected, key);
    if (strcmp(rule->keyword, "required") != 0) {
        jt_say(&expected, " beside ");
        jt_say_string(&expected, rule->location->key);
    }
    jt_say(&found, "none");
    add_violation(e, rule, rule->keyword, &expected, &found);
}

void jt_report_tag(jt_explainer *e, const jt_schema_rule *rule, const jt_choice *choice)
{
    jt_phrase expected = {0}, found = {0};
    for (size_t i = 0;
         i < choice->by_tag.count && say_separator(&expected, i, choice->by_tag.count); i++)
        jt_say_string(&expected, choice->by_tag.names[i].text);
    jt_say_value(&found, value_of_frame(e->v, jt_top_frame(e->v)));
    add_violation(e, rule, rule->keyword, &expected, &found);
}

void jt_report_repeated_key(jt_explainer *e)
{
    jt_phrase expected = {0}, found = {0};
    jt_say(&expected, "each key once");
    jt_say_string(&found, jt_key_of(jt_value_at(e->v->doc, e->v->repeated)));
    jt_say(&found, " again");
    add_violation(e, e->v->rule, "", &expected, &found);
}

void jt_report_unexplained(jt_explainer *e)
{
    jt_phrase expected = {0}, found = {0};
    jt_say(&expected, "a valid value");
    jt_say(&found, "one whose fault would take too many steps to find");
    add_violation(e, NULL, "", &expected, &found);
}
