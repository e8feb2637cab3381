/* Comparing by value. */
#include "edit/equal.h"

#include "edit/members.h"

/* Two containers, equal so far. Arrays use only `object` and `next`. */
typedef struct pair {
    jt_members a, b;
    size_t matched; /* distinct keys */
} pair;

typedef struct comparison {
    jt_change *change; /* if set, `b` is its document's, and is searched through its tables */
    jt_spellings *known;
    jt_stack pairs;
    bool equal;
} comparison;

static bool is_number(jt_type type)
{
    return type == JT_INTEGER || type == JT_DOUBLE;
}

static jt_status match_numbers(comparison *c, jt_value a, jt_value b)
{
    const jt_spelling *spelling = NULL;
    const jt_status status =
        c->change ? jt_spellings_find(c->known, c->change->doc, b, &spelling) : JT_OK;
    c->equal = !status && jt_compare_numbers(a, b, spelling) == JT_EQUAL;
    return status;
}

/* They are not both numbers. */
static bool scalars_equal(jt_value a, jt_value b)
{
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
    if (is_number(type) && is_number(jt_type_of(b)))
        return match_numbers(c, a, b);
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
    return status || c->change ? status : jt_members_open(&p->b, b);
}

static void end_pair(comparison *c)
{
    pair *const p = jt_stack_pop(&c->pairs);
    jt_members_close(&p->a);
    jt_members_close(&p->b);
}

static jt_status match_member(comparison *c, pair *p, jt_str key, jt_value value)
{
    jt_value other = p->b.object;
    jt_status status;
    if (c->change) {
        uint64_t *slot;
        status = jt_change_find(c->change, jt_place_key(jt_writable(other.slot_), key), &slot);
        other.slot_ = slot;
    } else {
        other = jt_members_get(&p->b, key);
        status = jt_status_of(other);
    }
    p->matched++;
    c->equal = status == JT_OK;
    return c->equal ? begin_pair(c, value, other) : status == JT_ERR_NOT_FOUND ? JT_OK : status;
}

/* Once every key of `a` has been found in `b`: whether it has no others. */
static jt_status match_key_count(comparison *c, pair *p)
{
    if (p->matched == jt_size(p->b.object))
        return JT_OK;
    size_t distinct = 0;
    jt_status status = JT_OK;
    jt_str key;
    jt_value value;
    if (c->change)
        status = jt_change_count_keys(c->change, jt_writable(p->b.object.slot_), &distinct);
    else
        while (jt_members_next(&p->b, &key, &value))
            distinct++;
    c->equal = distinct == p->matched;
    return status;
}

static jt_status compare_next_children(comparison *c)
{
    pair *const p = jt_stack_top(&c->pairs);
    jt_status status = JT_OK;
    jt_str key;
    jt_value value;
    if (jt_type_of(p->a.object) == JT_ARRAY) {
        const size_t i = p->a.next++;
        if (i < jt_size(p->a.object))
            return begin_pair(c, jt_at(p->a.object, i), jt_at(p->b.object, i));
    } else if (jt_members_next(&p->a, &key, &value)) {
        return match_member(c, p, key, value);
    } else {
        status = match_key_count(c, p);
    }
    end_pair(c);
    return status;
}

static jt_status compare_trees(jt_change *change, jt_spellings *known, jt_pool *pool, jt_value a,
                               jt_value b, bool *out)
{
    comparison c;
    c.change = change;
    c.known = known;
    c.equal = true;
    jt_stack_init(&c.pairs, pool, sizeof(pair));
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

jt_status jt_equal(jt_value a, jt_value b, bool *out)
{
    if (!a.slot_ || !b.slot_)
        return jt_tape_reason(a.slot_ ? b : a);
    /* Other threads may be reading the document, so its own count of memory stays as it is. */
    jt_pool scratch = {.heap = a.doc_->pool.heap};
    return compare_trees(NULL, NULL, &scratch, a, b, out);
}

jt_status jt_change_test(jt_change *change, jt_spellings *known, jt_value expected, jt_value found,
                         bool *out)
{
    return compare_trees(change, known, &change->doc->pool, expected, found, out);
}
