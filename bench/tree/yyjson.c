/*
 * yyjson in two ways. "put" does what jt_set does: it copies the key, and replaces a member that
 * has it. "add" keeps the key's address, and does not look for it.
 */
#include <yyjson.h>

#include "replies.h"

#define INLINE static inline __attribute__((always_inline))

INLINE yyjson_mut_val *set(yyjson_mut_doc *doc, bool checks, yyjson_mut_val *object,
                           const char *key, yyjson_mut_val *value)
{
    if (checks)
        yyjson_mut_obj_put(object, yyjson_mut_strcpy(doc, key), value);
    else
        yyjson_mut_obj_add_val(doc, object, key, value);
    return value;
}

INLINE void fill_record(yyjson_mut_doc *doc, bool checks, yyjson_mut_val *object, const record *r)
{
    set(doc, checks, object, "id", yyjson_mut_sint(doc, r->id));
    set(doc, checks, object, "name", yyjson_mut_strcpy(doc, r->name));
    set(doc, checks, object, "email", yyjson_mut_strcpy(doc, r->email));
    set(doc, checks, object, "active", yyjson_mut_bool(doc, r->active));
    set(doc, checks, object, "balance", yyjson_mut_real(doc, r->balance));
    set(doc, checks, object, "order_count", yyjson_mut_sint(doc, r->orders));
    yyjson_mut_val *const address = set(doc, checks, object, "address", yyjson_mut_obj(doc));
    set(doc, checks, address, "city", yyjson_mut_strcpy(doc, r->city));
    set(doc, checks, address, "postal_code", yyjson_mut_sint(doc, r->zip));
    yyjson_mut_val *const tags = set(doc, checks, object, "tags", yyjson_mut_arr(doc));
    for (size_t i = 0; i < r->tag_count; i++)
        yyjson_mut_arr_add_strcpy(doc, tags, r->tags[i]);
    set(doc, checks, object, "note",
        r->note ? yyjson_mut_strcpy(doc, r->note) : yyjson_mut_null(doc));
}

INLINE void *build(const reply *r, bool checks)
{
    yyjson_mut_doc *const doc = yyjson_mut_doc_new(NULL);
    yyjson_mut_val *const root = yyjson_mut_obj(doc);
    yyjson_mut_doc_set_root(doc, root);
    set(doc, checks, root, "request_id", yyjson_mut_strcpy(doc, r->request));
    set(doc, checks, root, "page", yyjson_mut_sint(doc, r->page));
    yyjson_mut_val *const records = set(doc, checks, root, "customers", yyjson_mut_arr(doc));
    for (size_t i = 0; i < RECORDS_IN_REPLY; i++)
        fill_record(doc, checks, yyjson_mut_arr_add_obj(doc, records), &r->records[i]);
    return doc;
}

static void *build_checking(const reply *r)
{
    return build(r, true);
}

static void *build_plainly(const reply *r)
{
    return build(r, false);
}

/* Only with "add": "put" passes over all members for each key. */
static void *build_wide(const char *keys, size_t count)
{
    yyjson_mut_doc *const doc = yyjson_mut_doc_new(NULL);
    yyjson_mut_val *const root = yyjson_mut_obj(doc);
    yyjson_mut_doc_set_root(doc, root);
    for (size_t i = 0; i < count; i++)
        yyjson_mut_obj_add_uint(doc, root, keys + i * KEY_SIZE, i);
    return doc;
}

static char *print(void *tree, size_t *len)
{
    return yyjson_mut_write(tree, 0, len);
}

static void free_tree(void *tree)
{
    yyjson_mut_doc_free(tree);
}

const tree_builder yyjson_checking_builder = {"yyjson put", build_checking, NULL, print, free_tree};
const tree_builder yyjson_plain_builder = {"yyjson add", build_plainly, build_wide, print,
                                           free_tree};
