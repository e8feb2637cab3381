/* Comparing by value. */
#include "document/numbers.h"
#include "edit/members.h"
#include "edit/slot.h"
#include "edit/stack.h"
#include "jtape/edit.h"

/* Two containers, equal so far. Arrays use only `object` and `next`. */
typedef struct pair {
    jt_members a, b;
    size_t matched; /* distinct keys */
} pair;

typedef struct comparison {
    jt_stack pairs;
    bool equal;
} comparison;

static bool is_number(jt_type type)
{
    return type == JT_INTEGER || type == JT_DOUBLE;
}

static bool scalars_equal(jt_value a, jt_value b)
{
    if (is_number(jt_type_of(a)) && is_number(jt_type_of(b)))
        return jt_compare_numbers(a, b, NULL) == JT_EQUAL;
    if (jt_tape_is_string(*a.slot_) && jt_tape_is_string(*b.slot_))
        return jt_same_bytes(jt_tape_string(a.doc_, *a.slot_), jt_tape_string(b.doc_, *b.slot_));
    return *a.slot_ == *b.slot_;
}

/* Compares scalars, or starts on two containers. */
static jt_status begin_pair(comparison *c, jt_value a, jt_value b)
{
    const jt_type type = jt_type_of(a);
    if (a.slot_ == b.slot_)
        return JT_OK;
    if (type != JT_ARRAY && type != JT_OBJECT) {
        c->equal = scalars_equal(a, b);
        return JT_OK;
    }
    c->equal = type == jt_type_of(b) && (type == JT_OBJECT || jt_size(a) == jt_size(b));
    jt_status status = c->equal ? jt_stack_reserve(&c->pairs, 1) : JT_OK;
    if (status || !c->equal)
        return status;
    pair *const p = jt_stack_push(&c->pairs);
    *p = (pair){.a.object = a, .b.object = b};
    if (type == JT_ARRAY)
        return JT_OK;
    status = jt_members_open(&p->a, a);
    return status ? status : jt_members_open(&p->b, b);
}

static void end_pair(comparison *c)
{
    pair *const p = jt_stack_pop(&c->pairs);
    jt_members_close(&p->a);
    jt_members_close(&p->b);
}

/* Once every key of `a` has been found in `b`. */
static bool b_has_other_keys(pair *p)
{
    if (p->matched == jt_size(p->b.object))
        return false;
    size_t distinct = 0;
    jt_str key;
    jt_value value;
    while (jt_members_next(&p->b, &key, &value))
        distinct++;
    return distinct != p->matched;
}

static jt_status compare_next_children(comparison *c)
{
    pair *const p = jt_stack_top(&c->pairs);
    jt_str key;
    jt_value value;
    if (jt_type_of(p->a.object) == JT_ARRAY) {
        const size_t i = p->a.next++;
        if (i < jt_size(p->a.object))
            return begin_pair(c, jt_at(p->a.object, i), jt_at(p->b.object, i));
    } else if (jt_members_next(&p->a, &key, &value)) {
        const jt_value other = jt_members_get(&p->b, key);
        p->matched++;
        c->equal = other.slot_ != NULL;
        return c->equal ? begin_pair(c, value, other) : JT_OK;
    } else {
        c->equal = !b_has_other_keys(p);
    }
    end_pair(c);
    return JT_OK;
}

jt_status jt_equal(jt_value a, jt_value b, bool *out)
{
    if (!a.slot_ || !b.slot_)
        return jt_tape_reason(a.slot_ ? b : a);
    /* Other threads may be reading the document, so its own count of memory stays as it is. */
    jt_pool scratch = {.heap = a.doc_->pool.heap};
    comparison c;
    c.equal = true;
    jt_stack_init(&c.pairs, &scratch, sizeof(pair));
    jt_status status = begin_pair(&c, a, b);
    while (!status && c.equal && c.pairs.count > 0)
        status = compare_next_children(&c);
    while (c.pairs.count > 0)
        end_pair(&c);
    jt_stack_free(&c.pairs);
    if (!status)
        *out = c.equal;
    return status;
}
