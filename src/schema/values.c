/* The rules that look at one value, and apply no subschema. */
#include "base/unicode.h"
#include "os/grow.h"
#include "schema/validator.h"

static bool fail_validation(jt_validator *v, jt_status status)
{
    v->failure = v->failure ? v->failure : status;
    return false;
}

bool jt_get_more_work(jt_validator *v)
{
    if (v->may_get_more_work)
        v->work += jt_schema_steps_for(v->doc);
    v->may_get_more_work = false;
    return v->work >= 0 || fail_validation(v, JT_ERR_WORK_LIMIT);
}

bool jt_grow_stack(jt_validator *v, jt_kept_stack *stack, size_t size)
{
    enum { FIRST_SIZE = 256 };
    if (size <= stack->size && stack->items)
        return true;
    void *const items = jt_grow_exactly(&v->texts.heap, stack->items, NULL, 1, &stack->size,
                                        jt_next_capacity(stack->size, jt_max(size, FIRST_SIZE)));
    if (!items)
        return fail_validation(v, v->texts.heap.failure);
    stack->items = items;
    return true;
}

/* Whether to try again what has just ended with this status. */
static bool may_try_again(jt_validator *v, jt_status status)
{
    return status == JT_ERR_WORK_LIMIT ? jt_get_more_work(v)
                                       : status != JT_OK && fail_validation(v, status);
}

/* ---- Strings --------------------------------------------------------------------------------- */

bool jt_pattern_finds_slowly(jt_validator *v, const jt_schema_pattern *pattern, jt_str text)
{
    bool matches = false;
    while (may_try_again(v, jt_regexp_search(&pattern->regexp, text, &v->regexp_memory,
                                             &v->texts.heap, &v->work, &matches)))
        continue;
    return matches && !v->failure;
}

/* ---- Equal values ---------------------------------------------------------------------------- */

bool jt_has_distinct_keys(jt_validator *v, const jt_schema_rule *rule, const uint64_t *object)
{
    jt_members *const table = &v->comparison.members;
    if (!jt_members_fill(table, jt_value_at(v->doc, object)))
        return fail_validation(v, v->texts.heap.failure);
    for (jt_iter it = jt_inline_iterate(jt_value_at(v->doc, object)); jt_inline_next(&it);) {
        v->work -= 4 + (int64_t)(it.key.len / 8);
        if (jt_members_hide(table, it.value)) {
            v->repeated = jt_members_find(table, it.key);
            v->rule = rule;
            return fail_validation(v, JT_ERR_DUPLICATE_KEY);
        }
    }
    return true;
}

static bool are_equal_values(jt_validator *v, jt_value a, jt_value b)
{
    bool equal;
    do
        equal = jt_are_equal(&v->comparison, a, b);
    while (may_try_again(v, v->comparison.failure));
    return equal;
}

static void spend_on_number(jt_validator *v, jt_value number)
{
    jt_str text = {0};
    if (jt_is_big_number(*number.slot_) || number.doc_->head.slot_words > 1)
        jt_as_number_text(number, &text);
    v->work -= 8 + 2 * (int64_t)text.len;
}

/* A container whose children are being hashed. */
typedef struct hashed_container {
    jt_iter children;
    uint64_t path; /* the hash of the keys and indices that lead to it */
    uint64_t taken;
} hashed_container;

/* A container counts only by its kind and size here. */
static uint64_t hash_of_slot(jt_validator *v, const uint64_t *slot)
{
    const jt_value_kind kind = jt_kind_of(*slot);
    if (kind == JT_IS_STRING) {
        const jt_str text = jt_tape_string(v->doc, *slot);
        v->work -= (int64_t)(text.len / 8);
        return jt_hash_text(v->seed, text).hash;
    }
    if (!(JT_NUMBERS >> kind & 1))
        return (kind >= JT_IS_ARRAY ? jt_tape_count(*slot) : 0) + kind * v->seed.k1;
    spend_on_number(v, jt_value_at(v->doc, slot));
    return jt_hash_number(v->seed, jt_value_at(v->doc, slot));
}

/*
 * The sum, over the value and all within it, of a hash of each with the path to it. So the order of
 * members does not count. Sets `failure` at a repeated key, since equality would ignore one value.
 */
static uint64_t hash_whole_value(jt_validator *v, const jt_schema_rule *rule, const uint64_t *slot)
{
    uint64_t sum = 0, path = v->seed.k1;
    for (v->walk.count = 0;; v->work -= 2) {
        sum += jt_fold_product(hash_of_slot(v, slot) ^ v->seed.k0, path);
        hashed_container *top;
        if (jt_tape_is_container(*slot)) {
            if ((jt_tape_is_object(*slot) && !jt_has_distinct_keys(v, rule, slot)) ||
                !(top = jt_push(v, &v->walk, sizeof *top)))
                return 0;
            *top = (hashed_container){jt_inline_iterate(jt_value_at(v->doc, slot)), path, 0};
        }
        for (;; v->walk.count--) {
            if (v->walk.count == 0)
                return sum;
            top = (hashed_container *)v->walk.items + v->walk.count - 1;
            if (jt_inline_next(&top->children))
                break;
        }
        const jt_str key = top->children.key;
        const uint64_t step = key.ptr ? jt_hash_text(v->seed, key).hash : top->taken++;
        path = jt_fold_product(step ^ v->seed.k1, top->path ^ v->seed.k0);
        slot = top->children.value.slot_;
    }
}

/* Whether they are all strings, and differ. For so few, comparing each pair beats a table. */
static bool are_few_distinct_strings(jt_validator *v, uint64_t array)
{
    jt_str strings[12];
    const size_t count = jt_tape_count(array), step = v->doc->head.slot_words;
    if (count > JT_COUNT_OF(strings) || !jt_is_short_container(array))
        return false;
    const uint64_t *slot = jt_tape_body(array);
    for (size_t i = 0; i < count; i++, slot += step) {
        if (!jt_tape_is_string(*slot))
            return false;
        strings[i] = jt_tape_string(v->doc, *slot);
        v->work -= 1 + (int64_t)(strings[i].len / 8);
        for (size_t j = 0; j < i; j++)
            if (strings[i].len == strings[j].len && jt_same_key(strings[i], strings[j]))
                return false;
    }
    return true;
}

typedef struct unique_cell {
    uint64_t hash;
    size_t number; /* the element's index plus 1, or 0 in a free cell */
} unique_cell;

bool jt_has_unique_items(jt_validator *v, const jt_schema_rule *rule, const uint64_t *array,
                         size_t pair[2])
{
    const jt_value whole = jt_value_at(v->doc, array);
    const size_t count = jt_tape_count(*array), capacity = 2 * count;
    if (count < 2 || are_few_distinct_strings(v, *array))
        return true;
    if (!jt_grow_stack(v, &v->cells, jt_array_size(capacity, sizeof(unique_cell))))
        return false;
    unique_cell *const cells = memset(v->cells.items, 0, capacity * sizeof *cells);
    v->work -= (int64_t)capacity;
    pair[1] = 0;
    for (jt_iter it = jt_inline_iterate(whole); jt_inline_next(&it); pair[1]++) {
        const uint64_t hash = hash_whole_value(v, rule, it.value.slot_);
        size_t at = (size_t)jt_multiply(hash * 0x9E3779B97F4A7C15, capacity).high;
        for (; cells[at].number && !v->failure; at = at ? at - 1 : capacity - 1, v->work--) {
            pair[0] = cells[at].number - 1;
            if (cells[at].hash == hash && are_equal_values(v, jt_at(whole, pair[0]), it.value))
                return false;
        }
        if (v->failure || !jt_has_work_left(v))
            return false;
        cells[at] = (unique_cell){hash, pair[1] + 1};
    }
    return true;
}

static bool is_in_enum(jt_validator *v, const jt_schema_rule *rule, jt_value value)
{
    if (jt_tape_is_container(*value.slot_))
        hash_whole_value(v, rule, value.slot_); /* only to look for repeated keys */
    for (jt_iter it = jt_inline_iterate(rule->constant); !v->failure && jt_inline_next(&it);)
        if (are_equal_values(v, it.value, value))
            return true;
    return false;
}

/* ---- All these rules ------------------------------------------------------------------------- */

bool jt_value_satisfies(jt_validator *v, const jt_schema_rule *rule, const uint64_t *slot)
{
    const jt_value value = jt_value_at(v->doc, slot);
    const jt_value_kind kind = jt_kind_of(*slot);
    const jt_str text = kind == JT_IS_STRING ? jt_tape_string(v->doc, *slot) : (jt_str){"", 0};
    size_t count, pair[2];
    if (JT_NUMBERS >> kind & 1)
        spend_on_number(v, value);
    v->work -= (int64_t)(rule->op == JT_DO_FORMAT ? text.len : text.len / 4);
    switch (rule->op) {
    case JT_DO_TYPE:
        return rule->types >> kind & 1 ||
               (kind == JT_IS_DOUBLE && rule->types >> JT_IS_INTEGER & 1 &&
                jt_is_whole_number(value));
    case JT_DO_ENUM:
        return rule->types >> kind & 1 &&
               (kind == JT_IS_STRING ? jt_find_name(&rule->names, v->seed, text) != NULL
                                     : is_in_enum(v, rule, value));
    case JT_DO_BOUND:
        spend_on_number(v, rule->constant);
        return jt_is_within_bound(value, rule);
    case JT_DO_MULTIPLE:
        return jt_is_multiple(value, rule->divisor);
    case JT_DO_LENGTH:
    case JT_DO_COUNT:
        count = kind == JT_IS_STRING ? jt_count_characters(text) : jt_tape_count(*slot);
        return count >= rule->least && count <= rule->most;
    case JT_DO_PATTERN:
        return jt_pattern_finds(v, rule->pattern, text);
    case JT_DO_FORMAT:
        return rule->format->accepts(text);
    default:
        return jt_has_unique_items(v, rule, slot, pair);
    }
}
