#include "jtape/edit.h"
#include "jtape/write.h"
#include "replies.h"

static void fill_record(jt_doc *doc, jt_value object, const record *r)
{
    jt_set(doc, object, "id", jt_make_int64(r->id));
    jt_set(doc, object, "name", jt_make_string(r->name));
    jt_set(doc, object, "email", jt_make_string(r->email));
    jt_set(doc, object, "active", jt_make_bool(r->active));
    jt_set(doc, object, "balance", jt_make_double(r->balance));
    jt_set(doc, object, "order_count", jt_make_int64(r->orders));
    const jt_value address = jt_set(doc, object, "address", jt_make_object());
    jt_set(doc, address, "city", jt_make_string(r->city));
    jt_set(doc, address, "postal_code", jt_make_int64(r->zip));
    const jt_value tags = jt_set(doc, object, "tags", jt_make_array());
    for (size_t i = 0; i < r->tag_count; i++)
        jt_append(doc, tags, jt_make_string(r->tags[i]));
    jt_set(doc, object, "note", r->note ? jt_make_string(r->note) : jt_make_null());
}

/* Gives the array for the records. */
static jt_value start_reply(jt_doc *doc, const reply *r)
{
    const jt_value root = jt_set_root(doc, jt_make_object());
    jt_set(doc, root, "request_id", jt_make_string(r->request));
    jt_set(doc, root, "page", jt_make_int64(r->page));
    return jt_set(doc, root, "customers", jt_make_array());
}

static void *checked(jt_doc *doc)
{
    if (jt_edit_status(doc, NULL))
        bench_fail("jtape could not build a tree");
    return doc;
}

static void *build(const reply *r)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value records = start_reply(doc, r);
    for (size_t i = 0; i < RECORDS_IN_REPLY; i++)
        fill_record(doc, jt_append(doc, records, jt_make_object()), &r->records[i]);
    return checked(doc);
}

/* Each record is built first, and attached afterwards. */
static void *build_and_attach(const reply *r)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value records = start_reply(doc, r);
    for (size_t i = 0; i < RECORDS_IN_REPLY; i++) {
        const jt_value object = jt_new_detached(doc, jt_make_object());
        fill_record(doc, object, &r->records[i]);
        jt_append(doc, records, jt_make_move(object));
    }
    return checked(doc);
}

static void *build_wide(const char *keys, size_t count)
{
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    const jt_value root = jt_set_root(doc, jt_make_object());
    for (size_t i = 0; i < count; i++)
        jt_set(doc, root, keys + i * KEY_SIZE, jt_make_uint64(i));
    return checked(doc);
}

static char *print(void *tree, size_t *len)
{
    return jt_to_json(jt_root(tree), len, NULL, NULL);
}

static void free_tree(void *tree)
{
    jt_doc_free(tree);
}

const tree_builder jtape_builder = {"jtape", build, build_wide, print, free_tree};
const tree_builder jtape_attaching_builder = {"jtape attaching", build_and_attach, NULL, print,
                                              free_tree};
