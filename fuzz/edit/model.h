/* JSON as a plain tree, edited in the plainest way: what the library's edits must agree with. */
#ifndef FUZZ_EDIT_MODEL_H
#define FUZZ_EDIT_MODEL_H

#include "jtape.h"

/* Keys and scalars lie in documents that are never edited. */
typedef struct node {
    jt_type type;
    jt_value scalar;
    jt_str key;      /* as a member */
    jt_value handle; /* what the library gave for it, which must stay valid; or missing */
    struct node **children;
    size_t count;
} node;

/* Nodes last until this is called. */
void model_free_all(void);

node *model_of(jt_value v);
node *model_clone(const node *n, bool with_handles);
size_t model_size(const node *n);

/* Whether `inner` is `n`, or lies inside it. */
bool model_holds(const node *n, const node *inner);

/* The index of the last member with this key, or `count`. */
size_t model_find(const node *object, jt_str key);

/* Each takes `value` over. A replacement inherits the handle of what it replaces. */
void model_replace(node *n, const node *value);
void model_insert(node *container, size_t i, node *value);
void model_set(node *object, jt_str key, node *value);

void model_remove_at(node *container, size_t i);
void model_remove(node *object, jt_str key);

/* Removes all members with this key but the last, which it returns if there is one. */
node *model_make_single(node *object, jt_str key);

/* As the pseudocode of RFC 7396. */
void model_merge(node *target, const node *patch);

bool model_equal(const node *a, const node *b);

/* Aborts unless `v` is the same in every detail, and handles are as before. Records new handles. */
void model_check(node *n, jt_value v);

#endif
