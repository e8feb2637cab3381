#include "support/compare.h"

#include <math.h>
#include <string.h>

#include "jtape/tape.h"
#include "support/must.h"

static _Thread_local char difference[1024];

static bool same_string(jt_str a, jt_str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static bool same_range(jt_range a, jt_range b)
{
    return a.offset == b.offset && a.len == b.len;
}

/* All that the getters tell of one value. */
typedef struct reading {
    jt_status statuses[5];
    bool boolean;
    int64_t signed_integer;
    uint64_t unsigned_integer;
    uint64_t double_bits;
    jt_str string;
} reading;

static reading read_value(jt_value v, bool with_digits)
{
    reading r = {0};
    double number = 0;
    r.statuses[0] = jt_as_bool(v, &r.boolean);
    r.statuses[1] = jt_as_int64(v, &r.signed_integer);
    r.statuses[2] = jt_as_uint64(v, &r.unsigned_integer);
    r.statuses[3] = jt_as_double(v, &number);
    r.statuses[4] = jt_as_string(v, &r.string);
    memcpy(&r.double_bits, &number, sizeof number);
    /* Only its digits tell one number that fits nothing from another. */
    const bool wide = jt_type_of(v) == JT_INTEGER && r.statuses[1] && r.statuses[2];
    if (with_digits || wide || r.statuses[3] == JT_ERR_RANGE)
        jt_as_number_text(v, &r.string);
    return r;
}

bool is_misleading(jt_value v)
{
    return v.slot_ && *v.slot_ >= JT_TAPE_MISLEADING && *v.slot_ < JT_TAPE_ARRAY;
}

static const char *compare_one(jt_value a, jt_value b, unsigned how)
{
    if (jt_type_of(a) != jt_type_of(b))
        return "types differ";
    if (jt_size(a) != jt_size(b))
        return "sizes differ";
    const bool misleads = is_misleading(a) || is_misleading(b);
    const bool strict = how & (COMPARE_SPANS | COMPARE_ROUNDING);
    if (strict && is_misleading(a) != is_misleading(b))
        return "only one remembers that it was rounded";
    if (misleads && !strict) {
        const double p = jt_double_or(a, 0), q = jt_double_or(b, 1);
        return p == q && !signbit(p) == !signbit(q) ? NULL : "values differ";
    }
    const bool with_digits = misleads || how & COMPARE_SPANS;
    const reading x = read_value(a, with_digits), y = read_value(b, with_digits);
    if (memcmp(x.statuses, y.statuses, sizeof x.statuses) != 0)
        return "the getters' statuses differ";
    if (x.boolean != y.boolean || x.signed_integer != y.signed_integer ||
        x.unsigned_integer != y.unsigned_integer || x.double_bits != y.double_bits ||
        !same_string(x.string, y.string))
        return "values differ";
    if (!(how & COMPARE_SPANS) || jt_type_of(a) == JT_MISSING)
        return NULL;
    jt_range in_a, in_b;
    if (jt_span(a, &in_a) || jt_span(b, &in_b))
        return "a span is missing";
    return same_range(in_a, in_b) ? NULL : "spans differ";
}

static const char *compare_keys(jt_value a, jt_value b, size_t i, unsigned how)
{
    if (!same_string(jt_key_at(a, i), jt_key_at(b, i)))
        return "keys differ";
    if (!(how & COMPARE_SPANS))
        return NULL;
    jt_range in_a, in_b;
    if (jt_key_span(a, i, &in_a) || jt_key_span(b, i, &in_b))
        return "a key's span is missing";
    return same_range(in_a, in_b) ? NULL : "the keys' spans differ";
}

typedef struct level {
    jt_value a, b;
    size_t next;
} level;

static const char *describe(const char *what, const level *path, size_t depth)
{
    int len = sprintf(difference, "%s at root", what);
    for (size_t i = 0; i < depth && i < 32; i++)
        len += sprintf(difference + len, "[%zu]", path[i].next - 1);
    return difference;
}

const char *compare_values(jt_value a, jt_value b, unsigned how)
{
    level *path = NULL;
    size_t depth = 0, capacity = 0;
    const char *what;
    while (!(what = compare_one(a, b, how))) {
        if (jt_size(a) > 0) {
            if (depth == capacity) {
                capacity = 2 * capacity + 16;
                path = realloc(path, capacity * sizeof *path);
                MUST(path);
            }
            path[depth++] = (level){a, b, 0};
        }
        while (depth > 0 && path[depth - 1].next == jt_size(path[depth - 1].a))
            depth--;
        if (depth == 0)
            break;
        level *const top = &path[depth - 1];
        const size_t i = top->next++;
        if (jt_type_of(top->a) == JT_OBJECT && (what = compare_keys(top->a, top->b, i, how)))
            break;
        a = jt_at(top->a, i);
        b = jt_at(top->b, i);
    }
    what = what ? describe(what, path, depth) : NULL;
    free(path);
    return what;
}

const char *compare_errors(const jt_error *a, const jt_error *b)
{
    if (a->status == b->status && a->offset == b->offset && a->line == b->line &&
        a->column == b->column && strcmp(a->message, b->message) == 0)
        return NULL;
    snprintf(difference, sizeof difference,
             "status %d at %zu, %zu:%zu (%s) against status %d at %zu, %zu:%zu (%s)", a->status,
             a->offset, a->line, a->column, a->message, b->status, b->offset, b->line, b->column,
             b->message);
    return difference;
}

/* `doc` is NULL, or what a parse under `a` gave along with `err`. */
static const char *compare_with_parse(const jt_doc *doc, const jt_error *err, jt_str json,
                                      const jt_options *a, const jt_options *b)
{
    jt_error other_error;
    jt_doc *const other = jt_parse(json.ptr, json.len, b, &other_error);
    const unsigned how =
        a && b && (a->flags & b->flags & JT_KEEP_SPANS) ? COMPARE_SPANS : COMPARE_ROUNDING;
    const char *what = compare_errors(err, &other_error);
    if (!what && err->status == JT_ERR_INTERNAL)
        what = err->message;
    if (!what && jt_doc_consumed(doc) != jt_doc_consumed(other))
        what = "the bytes consumed differ";
    if (!what)
        what = compare_values(jt_root(doc), jt_root(other), how);
    jt_doc_free(other);
    return what;
}

const char *compare_parses(const char *json, size_t len, const jt_options *a, const jt_options *b)
{
    jt_error err;
    jt_doc *const doc = jt_parse(json, len, a, &err);
    const char *const what = compare_with_parse(doc, &err, (jt_str){json, len}, a, b);
    jt_doc_free(doc);
    return what;
}

const char *compare_reuse(jt_doc *doc, const char *json, size_t len, const jt_options *opt)
{
    jt_options oracle = *opt;
    oracle.kernel = "scalar";
    oracle.allocator = NULL;
    jt_error err;
    jt_parse_into(doc, json, len, &err);
    return compare_with_parse(doc, &err, (jt_str){json, len}, opt, &oracle);
}
