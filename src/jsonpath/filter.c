/* Running a filter's expression. */
#include "base/assert.h"
#include "base/unicode.h"
#include "jsonpath/cursor.h"
#include "tape/word.h"

static void set_register_to_number(const jt_nodes *n, jt_register *result, uint64_t number)
{
    jt_assert(jt_fits_small_integer((int64_t)number)); /* 2^49 nodes would take weeks to count */
    result->slot[0] = jt_small_integer_word((int64_t)number);
    result->slot[1] = JT_NO_SPAN;
    result->value = (jt_value){n->root.doc_, result->slot};
}

/* ---- Queries --------------------------------------------------------------------------------- */

void jt_nodes_spend_on_name(jt_nodes *n, jt_value object, size_t len)
{
    for (jt_iter it = jt_inline_iterate(object); jt_inline_next(&it);)
        if (it.key.len == len)
            n->work -= (int64_t)(len / 64);
}

static void store_query_result(jt_nodes *n, const jt_filter_op *op, uint64_t count,
                               const uint64_t *first)
{
    jt_register *const result = &n->registers[op->result];
    result->start = n->starts;
    if (op->query.use == JT_FOR_COUNT)
        set_register_to_number(n, result, count);
    else
        result->value = (jt_value){n->root.doc_, count == 1 ? first : NULL};
}

/* YES if its register is set already, and LATER if that takes a walk. */
JT_NOINLINE static jt_verdict begin_inner_query(jt_nodes *n, const jt_filter_op *op,
                                                const uint64_t *current)
{
    const jt_subquery *const query = &op->query;
    if (query->is_absolute && n->registers[op->result].start == n->starts)
        return JT_VERDICT_YES;
    const uint64_t *const origin = query->is_absolute ? n->root.slot_ : current;
    if (query->is_singular) {
        const uint64_t *const node = jt_nodes_look_up(n, origin, query);
        store_query_result(n, op, node != NULL, node);
        return JT_VERDICT_YES;
    }
    jt_assert(n->walk_count < JT_JSONPATH_MAX_NESTING);
    n->walks[n->walk_count++] = (jt_inner_walk){.op = op, .origin = origin, .floor = n->depth};
    return JT_VERDICT_LATER;
}

jt_verdict jt_filter_resume(jt_nodes *n, const uint64_t *current)
{
    const jt_inner_walk *const walk = &n->walks[--n->walk_count];
    store_query_result(n, walk->op, walk->count, walk->first);
    return jt_filter_run(n, walk->op->target, current);
}

/* ---- Functions ------------------------------------------------------------------------------- */

JT_NOINLINE static void run_length(jt_nodes *n, const jt_filter_op *op)
{
    jt_register *const result = &n->registers[op->result];
    if (op->is_constant && result->start == n->starts)
        return;
    result->start = n->starts;
    const jt_value v = n->registers[op->left].value;
    const jt_type type = jt_inline_type_of(v);
    jt_str text = {0};
    if (jt_holds_string(v, &text)) {
        n->work -= (int64_t)(text.len / 4);
        set_register_to_number(n, result, jt_count_characters(text));
    } else if (type == JT_ARRAY || type == JT_OBJECT) {
        set_register_to_number(n, result, jt_inline_size(v));
    } else {
        result->value = jt_tape_missing(JT_ERR_TYPE);
    }
}

/* Makes a value of the document the cursor's own pattern. NO if it is not I-Regexp. */
static jt_verdict compile_pattern_of_document(jt_nodes *n, jt_value v)
{
    enum { STEPS_FOR_ANY_PATTERN = 32, STEPS_FOR_A_PART = 8 };
    jt_str pattern = {0};
    if (!jt_holds_string(v, &pattern))
        return JT_VERDICT_NO;
    if (v.slot_ != n->pattern_slot) {
        size_t room = JT_JSONPATH_MAX_PATTERN;
        jt_error err;
        const jt_status status = jt_regexp_compile(&n->pattern, pattern, &n->heap, &room, &err);
        if (status != JT_OK && status != JT_ERR_JSONPATH)
            return jt_nodes_fail(n, status, err.message);
        n->work -= (int64_t)(STEPS_FOR_ANY_PATTERN + pattern.len +
                             STEPS_FOR_A_PART * (JT_JSONPATH_MAX_PATTERN - room));
        n->pattern_slot = v.slot_;
        n->pattern_is_valid = status == JT_OK;
    }
    return jt_verdict_of(n->pattern_is_valid);
}

static jt_verdict run_pattern(jt_nodes *n, const jt_filter_op *op)
{
    jt_str text = {0};
    if (!jt_holds_string(n->registers[op->left].value, &text))
        return JT_VERDICT_NO;
    const jt_regexp *regexp = op->pattern.compiled;
    if (!op->pattern.is_literal) {
        const jt_verdict verdict = compile_pattern_of_document(n, n->registers[op->right].value);
        if (verdict != JT_VERDICT_YES)
            return verdict;
        regexp = &n->pattern;
    }
    bool matches = false;
    const jt_status status = regexp
                                 ? jt_regexp_match(regexp, text, op->kind == JT_OP_SEARCH,
                                                   &n->regexp_memory, &n->heap, &n->work, &matches)
                                 : JT_OK;
    if (status != JT_OK)
        return jt_nodes_fail(n, status, NULL);
    return jt_verdict_of(matches);
}

/* ---- The expression -------------------------------------------------------------------------- */

static jt_verdict compare_any_values(jt_nodes *n, const jt_filter_op *op)
{
    const jt_value a = n->registers[op->left].value, b = n->registers[op->right].value;
    if (!a.slot_ || !b.slot_) /* Nothing equals only itself, and has no order */
        return jt_verdict_of(op->kind != JT_OP_LESS && a.slot_ == b.slot_);
    if (op->kind != JT_OP_EQUAL && jt_is_less(&n->comparison, a, b))
        return JT_VERDICT_YES;
    if (op->kind == JT_OP_LESS)
        return JT_VERDICT_NO;
    if (jt_are_equal(&n->comparison, a, b))
        return JT_VERDICT_YES;
    return n->comparison.failure ? jt_nodes_fail(n, n->comparison.failure, NULL) : JT_VERDICT_NO;
}

/* A pattern or a comparison, either of which may take as long as its values are large. */
JT_NOINLINE static jt_verdict run_slow_test(jt_nodes *n, const jt_filter_op *op)
{
    jt_register *const kept = op->is_constant ? &n->registers[op->result] : NULL;
    if (kept && kept->start == n->starts)
        return jt_verdict_of(kept->truth);
    const jt_verdict verdict =
        jt_is_pattern_op(op) ? run_pattern(n, op) : compare_any_values(n, op);
    if (kept) {
        kept->start = n->starts;
        kept->truth = verdict == JT_VERDICT_YES;
    }
    return verdict;
}

/* Small integers and the equality of short strings are most of what filters ask. */
JT_ALWAYS_INLINE jt_verdict run_comparison(jt_nodes *n, const jt_filter_op *op)
{
    enum { SHORT_STRING = 64 };
    const jt_value a = n->registers[op->left].value, b = n->registers[op->right].value;
    jt_str x = {0}, y = {0};
    if (op->kind == JT_OP_EQUAL && jt_holds_string(a, &x) && jt_holds_string(b, &y) &&
        y.len <= SHORT_STRING)
        return jt_verdict_of(jt_same_key(x, y));
    if (!a.slot_ || !b.slot_ || !jt_tape_is_small_integer(*a.slot_) ||
        !jt_tape_is_small_integer(*b.slot_))
        return run_slow_test(n, op);
    const int64_t i = jt_small_integer_of(*a.slot_), k = jt_small_integer_of(*b.slot_);
    return jt_verdict_of(op->kind == JT_OP_EQUAL ? i == k : i < k + (op->kind != JT_OP_LESS));
}

/* A query comes first in its test, so no truth has to be kept while the expression waits. */
jt_verdict jt_filter_run(jt_nodes *n, uint32_t first_op, const uint64_t *current)
{
    const jt_filter_op *const ops = n->path->ops;
    jt_verdict truth = JT_VERDICT_NO;
    for (const jt_filter_op *op = &ops[first_op]; truth <= JT_VERDICT_YES; op++) {
        if (--n->work < 0)
            return jt_nodes_fail(n, JT_ERR_WORK_LIMIT, NULL);
        switch (op->kind) {
        case JT_OP_QUERY:
            truth = begin_inner_query(n, op, current);
            op = &ops[op->target - 1];
            break;
        case JT_OP_LOOKUP: /* which has no filter inside to jump over */
            n->registers[op->result].value.slot_ = jt_nodes_look_up(n, current, &op->query);
            n->registers[op->result].value.doc_ = n->root.doc_;
            break;
        case JT_OP_LENGTH:
            run_length(n, op);
            break;
        case JT_OP_EXISTS:
            truth = jt_verdict_of(n->registers[op->left].value.slot_ != NULL);
            break;
        case JT_OP_EQUAL:
        case JT_OP_LESS:
        case JT_OP_LESS_OR_EQUAL:
            truth = run_comparison(n, op);
            break;
        case JT_OP_MATCH:
        case JT_OP_SEARCH:
            truth = run_slow_test(n, op);
            break;
        case JT_OP_NOT:
            truth = jt_verdict_of(truth == JT_VERDICT_NO);
            break;
        case JT_OP_JUMP_IF:
        case JT_OP_JUMP_UNLESS:
            if (truth == jt_verdict_of(op->kind == JT_OP_JUMP_IF))
                op = &ops[op->target - 1];
            break;
        case JT_OP_VERDICT:
            return truth;
        }
    }
    return truth; /* which is LATER or FAILED */
}
