#include "edit/model.h"

#include <string.h>

#include "jtape/edit.h"
#include "jtape/tape.h"
#include "support/compare.h"
#include "support/must.h"

typedef struct block {
    struct block *next;
} block;

static block *blocks;

static void *allocate(size_t size)
{
    block *const b = calloc(1, sizeof *b + size);
    MUST(b);
    b->next = blocks;
    blocks = b;
    return b + 1;
}

void model_free_all(void)
{
    while (blocks) {
        block *const next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static node **new_children(size_t count)
{
    return allocate(count * sizeof(node *));
}

static bool is_container(const node *n)
{
    return n->type == JT_ARRAY || n->type == JT_OBJECT;
}

static bool same_key(jt_str a, jt_str b)
{
    return a.len == b.len && memcmp(a.ptr, b.ptr, a.len) == 0;
}

node *model_of(jt_value v)
{
    node *const n = allocate(sizeof *n);
    *n = (node){.type = jt_type_of(v), .scalar = v, .count = jt_size(v)};
    n->children = new_children(n->count);
    for (size_t i = 0; i < n->count; i++) {
        n->children[i] = model_of(jt_at(v, i));
        n->children[i]->key = jt_key_at(v, i);
    }
    return n;
}

node *model_clone(const node *n, bool with_handles)
{
    node *const clone = allocate(sizeof *clone);
    *clone = *n;
    if (!with_handles)
        clone->handle = (jt_value){0};
    clone->children = new_children(n->count);
    for (size_t i = 0; i < n->count; i++)
        clone->children[i] = model_clone(n->children[i], with_handles);
    return clone;
}

size_t model_size(const node *n)
{
    size_t size = 1;
    for (size_t i = 0; i < n->count; i++)
        size += model_size(n->children[i]);
    return size;
}

bool model_holds(const node *n, const node *inner)
{
    for (size_t i = 0; i < n->count; i++)
        if (model_holds(n->children[i], inner))
            return true;
    return n == inner;
}

size_t model_find(const node *object, jt_str key)
{
    size_t found = object->count;
    for (size_t i = 0; i < object->count; i++)
        if (same_key(object->children[i]->key, key))
            found = i;
    return found;
}

void model_replace(node *n, const node *value)
{
    const node old = *n;
    *n = *value;
    n->key = old.key;
    n->handle = old.handle;
}

void model_insert(node *container, size_t i, node *value)
{
    node **const children = new_children(container->count + 1);
    for (size_t k = 0; k < container->count; k++)
        children[k + (k >= i)] = container->children[k];
    children[i] = value;
    container->children = children;
    container->count++;
}

void model_remove_at(node *container, size_t i)
{
    for (container->count--; i < container->count; i++)
        container->children[i] = container->children[i + 1];
}

node *model_make_single(node *object, jt_str key)
{
    node *last = NULL;
    for (size_t i = object->count; i-- > 0;) {
        if (!same_key(object->children[i]->key, key))
            continue;
        if (last)
            model_remove_at(object, i);
        else
            last = object->children[i];
    }
    return last;
}

void model_set(node *object, jt_str key, node *value)
{
    node *const old = model_make_single(object, key);
    value->key = key;
    if (old)
        model_replace(old, value);
    else
        model_insert(object, object->count, value);
}

void model_remove(node *object, jt_str key)
{
    if (model_make_single(object, key))
        model_remove_at(object, model_find(object, key));
}

void model_merge(node *target, const node *patch)
{
    if (patch->type != JT_OBJECT) {
        model_replace(target, model_clone(patch, false));
        return;
    }
    if (target->type != JT_OBJECT)
        model_replace(target, &(node){.type = JT_OBJECT});
    for (size_t i = 0; i < patch->count; i++) {
        const node *const member = patch->children[i];
        if (model_find(patch, member->key) != i)
            continue;
        if (member->type == JT_NULL) {
            model_remove(target, member->key);
            continue;
        }
        if (!model_make_single(target, member->key))
            model_set(target, member->key, allocate(sizeof(node)));
        model_merge(target->children[model_find(target, member->key)], member);
    }
}

bool model_equal(const node *a, const node *b)
{
    if (!is_container(a) && !is_container(b)) {
        bool equal = false;
        MUST(jt_equal(a->scalar, b->scalar, &equal) == JT_OK);
        return equal;
    }
    if (a->type != b->type || (a->type == JT_ARRAY && a->count != b->count))
        return false;
    for (size_t i = 0; i < a->count; i++) {
        if (a->type == JT_OBJECT && model_find(a, a->children[i]->key) != i)
            continue;
        const size_t k = a->type == JT_OBJECT ? model_find(b, a->children[i]->key) : i;
        if (k == b->count || !model_equal(a->children[i], b->children[k]))
            return false;
    }
    for (size_t k = 0; b->type == JT_OBJECT && k < b->count; k++)
        if (model_find(a, b->children[k]->key) == a->count)
            return false;
    return true;
}

void model_check(node *n, jt_value v)
{
    MUST(jt_type_of(v) == n->type);
    MUST(jt_size(v) == n->count);
    MUST(jt_status_of(n->handle) != JT_OK || memcmp(&n->handle, &v, sizeof v) == 0);
    n->handle = v;
    MUST(is_container(n) || !compare_values(n->scalar, v, 0));
    if (n->type == JT_STRING) {
        jt_str string = {0};
        const char *const c = jt_cstring_or(v, NULL);
        MUST(!jt_as_string(v, &string));
        for (size_t i = 0; jt_tape_is_plain_record(*v.slot_) && i < string.len; i++)
            MUST((int8_t)string.ptr[i] >= ' ' && string.ptr[i] != '"' && string.ptr[i] != '\\');
        MUST(memchr(string.ptr, 0, string.len) ? !c : c && jt_str_equals(string, c));
    }
    for (size_t i = 0; i < n->count; i++) {
        MUST(n->type == JT_ARRAY || same_key(n->children[i]->key, jt_key_at(v, i)));
        model_check(n->children[i], jt_at(v, i));
    }
}
