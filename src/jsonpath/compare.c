/*
 * Comparing values in a filter. Equality is jt_equal's, but that takes memory from the document for
 * each call and cannot be stopped. This works in the cursor's memory, and counts its steps.
 */
#include "base/str.h"
#include "document/key_table.h"
#include "document/numbers.h"
#include "jsonpath/cursor.h"
#include "os/grow.h"

/* ---- Scalars --------------------------------------------------------------------------------- */

static bool holds_number(jt_value v)
{
    return jt_inline_type_of(v) == JT_INTEGER || jt_inline_type_of(v) == JT_DOUBLE;
}

static void spend_on_digits(jt_nodes *n, jt_value number)
{
    jt_str text = {0};
    if (!jt_tape_is_small_integer(*number.slot_) && jt_as_number_text(number, &text) == JT_OK)
        n->work -= (int64_t)(text.len / 4);
}

static jt_order order_of_numbers(jt_nodes *n, jt_value a, jt_value b)
{
    spend_on_digits(n, a);
    spend_on_digits(n, b);
    return jt_compare_numbers(a, b, NULL);
}

static void spend_on_bytes(jt_nodes *n, size_t len)
{
    n->work -= (int64_t)(len / 32);
}

bool jt_filter_less(jt_nodes *n, jt_value a, jt_value b)
{
    jt_str x = {0}, y = {0};
    if (!jt_holds_string(a, &x) || !jt_holds_string(b, &y))
        return holds_number(a) && holds_number(b) && order_of_numbers(n, a, b) == JT_LESS;
    /* The bytes of UTF-8 sort as its code points do. */
    const size_t common = jt_min(x.len, y.len);
    spend_on_bytes(n, common);
    const int order = memcmp(x.ptr, y.ptr, common);
    return order < 0 || (order == 0 && x.len < y.len);
}

/* Neither is missing, and `a` is no container. */
static bool scalar_equals_value(jt_nodes *n, jt_value a, jt_value b)
{
    jt_str x = {0}, y = {0};
    if (jt_holds_string(a, &x) && jt_holds_string(b, &y)) {
        spend_on_bytes(n, jt_min(x.len, y.len));
        return jt_same_bytes(x, y);
    }
    if (holds_number(a) && holds_number(b))
        return order_of_numbers(n, a, b) == JT_EQUAL;
    return *a.slot_ == *b.slot_;
}

/* ---- Containers ------------------------------------------------------------------------------ */

/* Two containers of one type that are still to compare. The order of the pairs does not matter. */
typedef struct jt_value_pair {
    jt_value a, b;
} jt_value_pair;

/* Compares scalars at once, and puts containers off: YES means equal so far. */
static jt_verdict compare_or_put_off(jt_nodes *n, jt_value a, jt_value b)
{
    if (--n->work < 0)
        return jt_nodes_fail(n, JT_ERR_WORK_LIMIT, NULL);
    if (!a.slot_ || !b.slot_ || a.slot_ == b.slot_)
        return jt_verdict_of(a.slot_ == b.slot_);
    if (!jt_tape_is_container(*a.slot_))
        return jt_verdict_of(scalar_equals_value(n, a, b));
    if (jt_inline_type_of(a) != jt_inline_type_of(b))
        return JT_VERDICT_NO;
    if (n->pair_count == n->pair_capacity) {
        jt_value_pair *const pairs =
            jt_grow(&n->heap, n->pairs, NULL, sizeof *pairs, &n->pair_capacity);
        if (!pairs)
            return jt_nodes_fail(n, n->heap.failure, NULL);
        n->pairs = pairs;
    }
    n->pairs[n->pair_count++] = (jt_value_pair){a, b};
    return JT_VERDICT_YES;
}

static jt_verdict compare_elements(jt_nodes *n, jt_value a, jt_value b)
{
    const size_t count = jt_inline_size(a);
    jt_verdict verdict = jt_verdict_of(count == jt_inline_size(b));
    for (size_t i = 0; i < count && verdict == JT_VERDICT_YES; i++)
        verdict = compare_or_put_off(n, jt_inline_at(a, i), jt_inline_at(b, i));
    return verdict;
}

static void spend_on_hashing(jt_nodes *n, jt_str key)
{
    n->work -= (int64_t)(4 + key.len / 8);
}

enum { MOST_KEYS_UNHASHED = 16 };

/* Gives a hash table to each of the first `count` objects that is large enough to repay one. */
static bool fill_key_tables(jt_nodes *n, jt_key_table *tables, size_t count)
{
    size_t needed = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t size = jt_inline_size(tables[k].object);
        tables[k].capacity = size > MOST_KEYS_UNHASHED ? jt_key_table_capacity(size) : 0;
        needed += tables[k].capacity;
    }
    if (needed > n->key_cell_capacity) {
        if (!n->key_cells)
            n->seed = jt_hash_seed_new();
        uint64_t *const cells =
            jt_grow_exactly(&n->heap, n->key_cells, NULL, sizeof *cells, &n->key_cell_capacity,
                            jt_next_capacity(n->key_cell_capacity, needed));
        if (!cells)
            return false;
        n->key_cells = cells;
    }
    for (size_t k = 0, used = 0; k < count; used += tables[k++].capacity) {
        if (tables[k].capacity == 0)
            continue;
        tables[k].seed = n->seed;
        tables[k].cells = n->key_cells + used;
        jt_key_table_fill(&tables[k]);
        for (size_t i = 0; i < jt_inline_size(tables[k].object); i++)
            spend_on_hashing(n, jt_inline_key_at(tables[k].object, i));
    }
    return true;
}

static const uint64_t *find_key_to_compare(jt_nodes *n, const jt_key_table *table, jt_str key)
{
    if (!table->cells)
        return jt_nodes_member(n, table->object, key);
    spend_on_hashing(n, key);
    return jt_key_table_find(table, key).slot_;
}

/* Whether `smaller` has every key of `larger`. Unless keys repeat, its own size bounds the work. */
static jt_verdict has_all_keys_of(jt_nodes *n, jt_value smaller, jt_value larger)
{
    jt_key_table table = {.object = smaller};
    if (!fill_key_tables(n, &table, 1))
        return jt_nodes_fail(n, n->heap.failure, NULL);
    for (jt_iter it = jt_inline_iterate(larger); jt_inline_next(&it);)
        if (!find_key_to_compare(n, &table, it.key))
            return JT_VERDICT_NO;
    return JT_VERDICT_YES;
}

/* Of equal keys only the last counts, so equal objects may differ in size. */
static jt_verdict compare_members(jt_nodes *n, jt_value one, jt_value other)
{
    const bool is_smaller = jt_inline_size(one) <= jt_inline_size(other);
    const jt_value a = is_smaller ? one : other, b = is_smaller ? other : one;
    const bool same_size = jt_inline_size(a) == jt_inline_size(b);
    jt_verdict verdict = same_size ? JT_VERDICT_YES : has_all_keys_of(n, a, b);
    if (verdict != JT_VERDICT_YES)
        return verdict;
    jt_key_table tables[2] = {{.object = a}, {.object = b}};
    if (jt_inline_size(b) > MOST_KEYS_UNHASHED && !fill_key_tables(n, tables, 2))
        return jt_nodes_fail(n, n->heap.failure, NULL);
    size_t matched = 0;
    for (jt_iter it = jt_inline_iterate(a); verdict == JT_VERDICT_YES && jt_inline_next(&it);) {
        const uint64_t *const in_b = find_key_to_compare(n, &tables[1], it.key);
        if (in_b && find_key_to_compare(n, &tables[0], it.key) != it.value.slot_)
            continue;
        matched++;
        verdict = compare_or_put_off(n, it.value, (jt_value){b.doc_, in_b});
    }
    if (verdict == JT_VERDICT_YES && same_size && matched < jt_inline_size(b))
        return has_all_keys_of(n, a, b);
    return verdict;
}

jt_verdict jt_filter_equal(jt_nodes *n, jt_value a, jt_value b)
{
    n->pair_count = 0;
    jt_verdict verdict = compare_or_put_off(n, a, b);
    while (verdict == JT_VERDICT_YES && n->pair_count > 0) {
        const jt_value_pair next = n->pairs[--n->pair_count];
        verdict = jt_inline_type_of(next.a) == JT_ARRAY ? compare_elements(n, next.a, next.b)
                                                        : compare_members(n, next.a, next.b);
    }
    return verdict;
}

void jt_filter_release_comparisons(jt_nodes *n)
{
    jt_release_array(&n->heap, n->pairs, NULL, sizeof *n->pairs, n->pair_capacity);
    jt_release_array(&n->heap, n->key_cells, NULL, sizeof *n->key_cells, n->key_cell_capacity);
}
