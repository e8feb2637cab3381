#include "document/equal.h"

#include "document/doc.h"
#include "document/numbers.h"
#include "jtape/edit.h"
#include "jtape/inline.h"
#include "os/grow.h"

/* A step of work is a few nanoseconds. These say how much of each job that is. */
enum { DIGITS_A_STEP = 4, HASHED_BYTES_A_STEP = 8, COMPARED_BYTES_A_STEP = 32, STEPS_A_KEY = 3 };

static bool fail_comparison(jt_comparison *c, jt_status status)
{
    c->failure = status;
    return false;
}

/* ---- Scalars --------------------------------------------------------------------------------- */

static bool is_number_word(uint64_t word)
{
    return word >= JT_TAPE_INTEGER && !jt_tape_is_container(word);
}

JT_ALWAYS_INLINE void spend_on_digits(jt_comparison *c, jt_value number)
{
    jt_str text = {0};
    const bool may_have_text = number.doc_->head.slot_words > 1 || jt_is_big_number(*number.slot_);
    if (may_have_text && jt_as_number_text(number, &text) == JT_OK)
        *c->work -= (int64_t)(text.len / DIGITS_A_STEP);
}

static jt_order order_of_numbers(jt_comparison *c, jt_value a, jt_value b)
{
    spend_on_digits(c, a);
    spend_on_digits(c, b);
    return jt_compare_numbers(a, b, NULL);
}

static bool match_numbers(jt_comparison *c, jt_value a, jt_value b)
{
    return order_of_numbers(c, a, b) == JT_EQUAL;
}

bool jt_is_less(jt_comparison *c, jt_value a, jt_value b)
{
    if (is_number_word(*a.slot_) && is_number_word(*b.slot_))
        return order_of_numbers(c, a, b) == JT_LESS;
    if (!jt_tape_is_string(*a.slot_) || !jt_tape_is_string(*b.slot_))
        return false;
    const jt_str x = jt_tape_string(a.doc_, *a.slot_), y = jt_tape_string(b.doc_, *b.slot_);
    *c->work -= (int64_t)(jt_min(x.len, y.len) / COMPARED_BYTES_A_STEP);
    return jt_precedes(x, y);
}

/* ---- Containers ------------------------------------------------------------------------------ */

/* The value of a child that exists. */
JT_ALWAYS_INLINE jt_value child_at(jt_value container, size_t i)
{
    const size_t slot_words = container.doc_->head.slot_words;
    const size_t step = jt_child_words(*container.slot_, slot_words);
    return jt_value_at(container.doc_,
                       jt_tape_child(*container.slot_, i, step) + step - slot_words);
}

static bool put_off(jt_comparison *c, jt_value a, jt_value b)
{
    if (c->pair_count == c->pair_capacity) {
        jt_pending_pair *const pairs =
            jt_grow(c->heap, c->pairs, c->first_pairs, sizeof *pairs, &c->pair_capacity);
        if (!pairs)
            return fail_comparison(c, c->heap->failure);
        c->pairs = pairs;
    }
    c->pairs[c->pair_count++] = (jt_pending_pair){a.slot_, b.slot_, 0};
    return true;
}

bool jt_match_children(jt_comparison *c, jt_value a, jt_value b)
{
    if (--*c->work < 0)
        return fail_comparison(c, JT_ERR_WORK_LIMIT);
    if (a.slot_ == b.slot_)
        return true;
    const uint64_t x = *a.slot_, y = *b.slot_;
    if (jt_tape_is_string(x) && jt_tape_is_string(y)) {
        const jt_str p = jt_tape_string(a.doc_, x), q = jt_tape_string(b.doc_, y);
        *c->work -= (int64_t)(jt_min(p.len, q.len) / COMPARED_BYTES_A_STEP);
        return jt_same_bytes(p, q);
    }
    if (jt_tape_is_container(x) && jt_tape_type(x) == jt_tape_type(y))
        return (jt_tape_is_object(x) || jt_tape_count(x) == jt_tape_count(y)) && put_off(c, a, b);
    if (jt_tape_is_small_integer(x) && jt_tape_is_small_integer(y))
        return x == y;
    return is_number_word(x) && is_number_word(y) ? c->match_numbers(c, a, b) : x == y;
}

/*
 * Only the smaller object gets a table. The larger is read from its end, so that the first member
 * to come with each key is the one that counts.
 */
static bool match_objects(jt_comparison *c, jt_value a, jt_value b)
{
    const bool a_is_smaller = jt_tape_count(*a.slot_) <= jt_tape_count(*b.slot_);
    const jt_value smaller = a_is_smaller ? a : b, larger = a_is_smaller ? b : a;
    jt_members *const table = &c->members;
    if (!jt_members_fill(table, smaller))
        return fail_comparison(c, c->heap->failure);
    *c->work -= STEPS_A_KEY * (int64_t)table->count;
    if (jt_members_are_many(table))
        for (jt_iter it = jt_inline_iterate(smaller); jt_inline_next(&it);)
            *c->work -= (int64_t)(it.key.len / HASHED_BYTES_A_STEP);

    size_t matched = 0;
    for (size_t i = jt_tape_count(*larger.slot_); i-- > 0;) {
        const jt_value value = child_at(larger, i);
        const jt_str key = jt_key_of(value);
        bool is_hidden;
        const jt_value partner = {smaller.doc_, jt_members_take(table, key, &is_hidden)};
        if (partner.slot_ || jt_members_are_many(table))
            *c->work -= (int64_t)(STEPS_A_KEY + key.len / HASHED_BYTES_A_STEP);
        if (is_hidden)
            continue;
        if (!partner.slot_ ||
            !jt_match_children(c, a_is_smaller ? partner : value, a_is_smaller ? value : partner))
            return false;
        matched++;
    }
    return matched == table->distinct;
}

/* An array stays on the stack while its elements come one by one, so its length takes no memory. */
bool jt_are_equal(jt_comparison *c, jt_value a, jt_value b)
{
    c->failure = JT_OK;
    c->pair_count = 0;
    bool equal = jt_match_children(c, a, b);
    while (equal && c->pair_count > 0) {
        jt_pending_pair *const top = &c->pairs[c->pair_count - 1];
        a.slot_ = top->a;
        b.slot_ = top->b;
        const size_t i = top->next++;
        if (jt_tape_is_object(*a.slot_)) {
            c->pair_count--;
            equal = c->match_objects(c, a, b);
        } else if (i < jt_tape_count(*a.slot_)) {
            equal = jt_match_children(c, child_at(a, i), child_at(b, i));
        } else {
            c->pair_count--;
        }
    }
    return equal;
}

void jt_comparison_init(jt_comparison *c, jt_heap *heap, int64_t *work)
{
    c->heap = heap;
    c->work = work;
    c->match_objects = match_objects;
    c->match_numbers = match_numbers;
    c->pairs = c->first_pairs;
    c->pair_capacity = JT_COUNT_OF(c->first_pairs);
    jt_members_init(&c->members, heap);
}

void jt_comparison_release(jt_comparison *c)
{
    jt_release_array(c->heap, c->pairs, c->first_pairs, sizeof *c->pairs, c->pair_capacity);
    jt_members_release(&c->members);
}

jt_status jt_equal(jt_value a, jt_value b, bool *out)
{
    if (!a.slot_ || !b.slot_)
        return jt_tape_reason(a.slot_ ? b : a);
    /* Other threads may be reading the document, so its own count of memory stays as it is. */
    jt_heap heap = a.doc_->pool.heap;
    int64_t work = INT64_MAX;
    jt_comparison c;
    jt_comparison_init(&c, &heap, &work);
    const bool equal = jt_are_equal(&c, a, b);
    jt_comparison_release(&c);
    if (!c.failure)
        *out = equal;
    return c.failure;
}
