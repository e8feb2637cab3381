/*
 * No tree is built. Each function draws its part of the query from a generator, prints it if `out`
 * is set, and applies it. To apply a part to another node, the generator is wound back.
 */
#include "jsonpath/query_model.h"

#include <string.h>

#include "document/numbers.h"
#include "jtape/edit.h"
#include "support/must.h"

static const char *const keys[] = {"a", "b", "c"};
static const char *const scalars[] = {"0",      "1",     "2",     "1.0",
                                      "-1.5",   "\"a\"", "\"\"",  "\"\xC3\xA9\"",
                                      "\"ab\"", "true",  "false", "null"};

static void add_value(rng *r, text *json, int depth)
{
    const bool is_object = rng_one_in(r, 2);
    if (depth == 4 || (depth > 0 && rng_one_in(r, 2))) {
        text_add(json, RNG_PICK(r, scalars));
        return;
    }
    text_add(json, is_object ? "{" : "[");
    const size_t count = depth == 3 && rng_one_in(r, 20) ? 40 : rng_below(r, 5);
    for (size_t i = 0; i < count; i++) {
        text_add(json, i ? "," : "");
        if (is_object)
            text_printf(json, "\"%s\":", RNG_PICK(r, keys));
        add_value(r, json, depth + 1);
    }
    text_add(json, is_object ? "}" : "]");
}

void model_document(rng *r, text *json)
{
    add_value(r, json, 0);
}

typedef struct model {
    rng r;
    text *out;
    jt_value root;
    jt_value constants; /* the scalars, and then the numbers from 0 */
    int nesting;
} model;

enum { SCALARS = sizeof scalars / sizeof *scalars, LARGEST_COUNT = 3 };

static void say(model *m, const char *words)
{
    if (m->out)
        text_add(m->out, words);
}

static int64_t draw_index(model *m)
{
    const int64_t index = (int64_t)rng_below(&m->r, 9) - 4;
    if (m->out)
        text_printf(m->out, "%d", (int)index);
    return index;
}

static text place_of_child(const selected *parent, size_t i)
{
    text place = {0};
    text_add(&place, parent->place.bytes);
    const jt_str key = jt_key_at(parent->value, i);
    text_printf(&place, key.ptr ? "['" : "[%zu]", i);
    for (size_t k = 0; k < key.len; k++) {
        static const char named[] = "\b\f\n\r\t'\\";
        const char *const found = key.ptr[k] ? strchr(named, key.ptr[k]) : NULL;
        if (found)
            text_printf(&place, "\\%c", "bfnrt'\\"[found - named]);
        else
            text_printf(&place, (uint8_t)key.ptr[k] < ' ' ? "\\u%04x" : "%c", key.ptr[k]);
    }
    text_add(&place, key.ptr ? "']" : "");
    return place;
}

static void add_child(selection *s, const selected *parent, size_t i)
{
    selection_add(s, jt_at(parent->value, i), place_of_child(parent, i));
}

static bool expression(model *m, jt_value current);

static void name_or_index(model *m, const selected *node, selection *s)
{
    const int64_t size = (int64_t)jt_size(node->value);
    if (rng_one_in(&m->r, 3)) {
        const int64_t index = draw_index(m), i = index < 0 ? size + index : index;
        if (jt_type_of(node->value) == JT_ARRAY && i >= 0 && i < size)
            add_child(s, node, (size_t)i);
        return;
    }
    const char *const key = RNG_PICK(&m->r, keys);
    if (m->out)
        text_printf(m->out, "'%s'", key);
    for (size_t i = 0; i < (size_t)size; i++)
        if (jt_at(node->value, i).slot_ == jt_get(node->value, key).slot_)
            add_child(s, node, i);
}

/* Goes through every index in the slice's direction, without clamping the bounds beforehand. */
static void slice(model *m, const selected *node, selection *s)
{
    const int64_t size = jt_type_of(node->value) == JT_ARRAY ? (int64_t)jt_size(node->value) : 0;
    bool has[3];
    int64_t parts[3];
    for (int k = 0; k < 3; k++) {
        say(m, k ? ":" : "");
        has[k] = rng_one_in(&m->r, 2);
        parts[k] = has[k] ? draw_index(m) : 1;
        parts[k] += k < 2 && parts[k] < 0 ? size : 0;
    }
    const int64_t step = parts[2], sign = step < 0 ? -1 : 1;
    for (int64_t k = 0, inside = 0; k < size && step != 0; k++) {
        const int64_t i = step > 0 ? k : size - 1 - k;
        if ((!has[0] || sign * i >= sign * parts[0]) && (!has[1] || sign * i < sign * parts[1]) &&
            inside++ % step == 0)
            add_child(s, node, (size_t)i);
    }
}

static void selector(model *m, const selected *node, selection *s)
{
    const size_t kind = rng_below(&m->r, m->nesting < 3 ? 7 : 4);
    if (kind < 2) {
        name_or_index(m, node, s);
    } else if (kind == 2) {
        slice(m, node, s);
    } else {
        say(m, kind == 3 ? "*" : "?");
        model again = *m;
        again.out = NULL;
        for (size_t i = 0; i < jt_size(node->value); i++)
            if (kind == 3 || expression((model[]){again}, jt_at(node->value, i)))
                add_child(s, node, i);
        if (kind != 3)
            expression(m, (jt_value){0});
    }
}

static void brackets(model *m, bool is_singular, const selected *node, selection *s)
{
    say(m, "[");
    (is_singular ? name_or_index : selector)(m, node, s);
    while (!is_singular && rng_one_in(&m->r, 4)) {
        say(m, " , ");
        selector(m, node, s);
    }
    say(m, "]");
}

static void visit(const model *m, bool is_singular, bool descends, const selected *node,
                  selection *s)
{
    model again = *m;
    again.out = NULL;
    brackets(&again, is_singular, node, s);
    for (size_t i = 0; descends && i < jt_size(node->value); i++) {
        selected child = {jt_at(node->value, i), place_of_child(node, i)};
        visit(m, is_singular, descends, &child, s);
        text_free(&child.place);
    }
}

static selection query(model *m, jt_value current, bool is_singular)
{
    const bool is_absolute = m->nesting == 0 || rng_one_in(&m->r, 5);
    say(m, is_absolute ? "$" : "@");
    selection s = {0};
    text dollar = {0};
    text_add(&dollar, "$");
    /* A missing `current` means that the expression is only being drawn. */
    selection_add(&s, is_absolute && current.slot_ ? m->root : current, dollar);
    for (size_t left = rng_below(&m->r, 3) + (m->nesting == 0); left > 0; left--) {
        const bool descends = !is_singular && rng_one_in(&m->r, 4);
        selection next = {0};
        for (size_t i = 0; i < s.count; i++)
            visit(m, is_singular, descends, &s.nodes[i], &next);
        say(m, descends ? ".." : "");
        brackets(m, is_singular, &(selected){0}, &next);
        selection_free(&s);
        s = next;
    }
    return s;
}

typedef struct summary {
    size_t count;
    jt_value only;
} summary;

static summary inner_query(model *m, jt_value current, bool is_singular)
{
    selection s = query(m, current, is_singular);
    const summary found = {s.count, s.count == 1 ? s.nodes[0].value : (jt_value){0}};
    selection_free(&s);
    return found;
}

static jt_value literal(model *m)
{
    const size_t i = rng_below(&m->r, SCALARS);
    say(m, scalars[i]);
    return jt_at(m->constants, i);
}

static jt_value operand(model *m, jt_value current)
{
    if (!rng_one_in(&m->r, 4))
        return inner_query(m, current, true).only;
    say(m, "value(");
    const jt_value v = inner_query(m, current, false).only;
    say(m, ")");
    return v;
}

/* It is compared only with a literal, so all counts past the largest of those are alike. */
static jt_value length_or_count(model *m, jt_value current)
{
    const bool is_count = rng_one_in(&m->r, 2);
    say(m, is_count ? "count(" : "length(");
    const jt_value v = is_count ? m->constants : operand(m, current);
    size_t count = is_count ? inner_query(m, current, false).count : jt_size(v);
    say(m, ")");
    jt_str string = {0};
    jt_as_string(v, &string);
    for (size_t i = 0; i < string.len; i++)
        count += (string.ptr[i] & 0xC0) != 0x80;
    return jt_type_of(v) < JT_STRING ? (jt_value){0}
                                     : jt_at(m->constants, SCALARS + jt_min(count, LARGEST_COUNT));
}

static bool is_equal(jt_value a, jt_value b)
{
    bool equal = !a.slot_ && !b.slot_;
    jt_equal(a, b, &equal);
    return equal;
}

static bool is_less(jt_value a, jt_value b)
{
    jt_str x, y;
    if (jt_as_string(a, &x) == JT_OK && jt_as_string(b, &y) == JT_OK) {
        size_t i = 0;
        while (i < x.len && i < y.len && x.ptr[i] == y.ptr[i])
            i++;
        return i < y.len && (i == x.len || (uint8_t)x.ptr[i] < (uint8_t)y.ptr[i]);
    }
    const unsigned types = 1u << jt_type_of(a) | 1u << jt_type_of(b);
    return !(types & ~(1u << JT_INTEGER | 1u << JT_DOUBLE)) &&
           jt_compare_numbers(a, b, NULL) == JT_LESS;
}

static bool comparison(model *m, jt_value current)
{
    static const char *const operators[] = {"==", " != ", "<", " <= ", ">", ">="};
    const size_t kind = rng_below(&m->r, 3), op = rng_below(&m->r, 6);
    const jt_value a = kind == 0 ? length_or_count(m, current) : operand(m, current);
    say(m, operators[op]);
    const jt_value b = kind == 2 ? operand(m, current) : literal(m);
    const bool equal = is_equal(a, b), less = is_less(a, b), greater = is_less(b, a);
    return (bool[]){equal, !equal, less, less || equal, greater, greater || equal}[op];
}

static bool test(model *m, jt_value current)
{
    const size_t kind = rng_below(&m->r, m->nesting < 3 ? 6 : 5);
    if (kind < 3)
        return comparison(m, current);
    const bool negates = rng_one_in(&m->r, 3);
    say(m, negates ? "!" : "");
    if (kind < 5)
        return (inner_query(m, current, false).count > 0) != negates;
    say(m, "(");
    const bool truth = expression(m, current);
    say(m, ")");
    return truth != negates;
}

static bool expression(model *m, jt_value current)
{
    m->nesting++;
    bool any = false, all = test(m, current);
    while (rng_one_in(&m->r, 3)) {
        const bool is_or = rng_one_in(&m->r, 2);
        say(m, is_or ? " || " : "&&");
        any |= is_or && all;
        all = test(m, current) && (is_or || all);
    }
    m->nesting--;
    return any || all;
}

static jt_doc *parse_constants(void)
{
    text json = {0};
    for (size_t i = 0; i < SCALARS; i++)
        text_printf(&json, "%c%s", i ? ',' : '[', scalars[i]);
    text_add(&json, ",0,1,2,3]");
    const jt_options opt = {.flags = JT_COPY_INPUT | JT_KEEP_SPANS};
    jt_doc *const doc = jt_parse(json.bytes, json.len, &opt, NULL);
    MUST(doc);
    text_free(&json);
    return doc;
}

bool model_agrees_on_a_query(rng *r, jt_value root, text *out, size_t *found)
{
    /* The model takes time exponential in a query's nesting, so it gets only what is light work. */
    enum { MOST_BYTES = 150, MOST_WORK = 3000 };
    jt_doc *const constants = parse_constants();
    const bool is_filter = rng_one_in(r, 4);
    model m = {{rng_next(r)}, out, root, jt_root(constants), 0}, again = m;
    again.out = NULL;
    selection expected = {0}, actual = {0};
    if (is_filter)
        expression(&m, (jt_value){0});
    else
        inner_query(&m, (jt_value){0}, false);

    jt_jsonpath *const path =
        (is_filter ? jt_jsonpath_new_filter : jt_jsonpath_new)(out->bytes, out->len, NULL, NULL);
    jt_nodes *const nodes = jt_nodes_new(path, NULL);
    jt_nodes_set_max_work(nodes, MOST_WORK);
    const jt_status status = select_all(nodes, root, &actual);
    bool agrees = status == JT_END || status == JT_ERR_WORK_LIMIT;
    if (status == JT_END && out->len <= MOST_BYTES) {
        if (!is_filter) {
            expected = query(&again, root, false);
            agrees = selections_are_same(&expected, &actual);
        } else {
            agrees = actual.count == expression(&again, root) &&
                     (actual.count == 0 || actual.nodes[0].value.slot_ == root.slot_);
        }
        *found += actual.count;
    }
    selection_free(&expected);
    selection_free(&actual);
    jt_nodes_free(nodes);
    jt_jsonpath_free(path);
    jt_doc_free(constants);
    return agrees;
}
