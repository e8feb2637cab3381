#include "vary.h"

#include "corpus/emit.h"

#include <jtape.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_MAP 64

/* The scalars of an array count as lying under the array's key. */
typedef struct scalar {
    jt_str key;
    jt_range span;
} scalar;

typedef struct variation {
    const char *model;
    scalar *scalars; /* sorted by key once all are in */
    size_t count;
    emitter out;
} variation;

static bool is_container(jt_value v)
{
    return jt_type_of(v) == JT_ARRAY || jt_type_of(v) == JT_OBJECT;
}

static jt_range span_of(jt_value v)
{
    jt_range span = {0, 0};
    jt_span(v, &span);
    return span;
}

static size_t end_of(jt_value v)
{
    return span_of(v).offset + span_of(v).len;
}

/* Where child `i` begins, with its key if it has one. */
static size_t start_of_child(jt_value container, size_t i)
{
    jt_range span = span_of(jt_at(container, i));
    jt_key_span(container, i, &span);
    return span.offset;
}

static jt_str key_of_child(jt_value container, size_t i, jt_str outer_key)
{
    return jt_type_of(container) == JT_OBJECT ? jt_key_at(container, i) : outer_key;
}

static void collect(variation *v, jt_value value, jt_str key)
{
    if (!is_container(value))
        v->scalars[v->count++] = (scalar){key, span_of(value)};
    for (size_t i = 0; i < jt_size(value); i++)
        collect(v, jt_at(value, i), key_of_child(value, i, key));
}

static int compare_keys(jt_str a, jt_str b)
{
    return a.len != b.len ? (a.len > b.len) - (a.len < b.len) : memcmp(a.ptr, b.ptr, a.len);
}

/* No two scalars are equal in this order, so every qsort gives the same result. */
static int by_key(const void *first, const void *second)
{
    const scalar *const a = first, *const b = second;
    const int order = compare_keys(a->key, b->key);
    return order ? order : (a->span.offset > b->span.offset) - (a->span.offset < b->span.offset);
}

/* How many scalars have a key before this one, or with `inclusive`, not after it. */
static size_t rank(const variation *v, jt_str key, bool inclusive)
{
    size_t low = 0, high = v->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (compare_keys(v->scalars[middle].key, key) < (int)inclusive)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void copy(variation *v, size_t from, size_t to)
{
    emit_bytes(&v->out, v->model + from, to - from);
}

static void write_scalar(variation *v, jt_str key)
{
    const size_t first = rank(v, key, false), choices = rank(v, key, true) - first;
    const jt_range drawn = v->scalars[first + emit_random(&v->out) % choices].span;
    copy(v, drawn.offset, drawn.offset + drawn.len);
}

/* The order in which to write a container's children, for the caller to free. */
static size_t *draw_order(variation *v, jt_value container)
{
    const size_t size = jt_size(container);
    const bool shuffled = jt_type_of(container) == JT_ARRAY || size >= SMALLEST_MAP;
    size_t *const order = corpus_resize(NULL, size * sizeof *order);
    for (size_t i = 0; i < size; i++) {
        const size_t place = shuffled ? emit_random(&v->out) % (i + 1) : i;
        order[i] = place < i ? order[place] : i;
        order[place] = i;
    }
    return order;
}

static void write_value(variation *v, jt_value value, jt_str key)
{
    if (!is_container(value)) {
        write_scalar(v, key);
        return;
    }
    size_t *const order = draw_order(v, value);
    size_t at = span_of(value).offset;
    for (size_t i = 0; i < jt_size(value); i++) {
        /* The gap is that of this place, and the key that of the child which moves here. */
        const jt_value child = jt_at(value, order[i]);
        copy(v, at, start_of_child(value, i));
        copy(v, start_of_child(value, order[i]), span_of(child).offset);
        write_value(v, child, key_of_child(value, order[i], key));
        at = end_of(jt_at(value, i));
    }
    copy(v, at, end_of(value));
    free(order);
}

corpus_text vary(corpus_text model, uint64_t seed)
{
    const jt_options opt = {.flags = JT_KEEP_SPANS, .gpu = JT_GPU_OFF};
    jt_doc *const doc = jt_parse(model.data, model.len, &opt, NULL);
    if (!doc)
        return (corpus_text){NULL, 0};
    const size_t most_scalars = model.len / 2 + 1;
    const jt_str no_key = {"", 0};
    variation v = {model.data, corpus_resize(NULL, most_scalars * sizeof(scalar)), 0,
                   emit_start(seed)};
    collect(&v, jt_root(doc), no_key);
    qsort(v.scalars, v.count, sizeof *v.scalars, by_key);
    write_value(&v, jt_root(doc), no_key);
    free(v.scalars);
    jt_doc_free(doc);
    return emit_finish(&v.out);
}
