/* Orders through yyjson, with its pool allocator and with checks written by hand. */
#include <stdlib.h>
#include <yyjson.h>

#include "orders.h"

enum { POOL_BYTES = 1 << 20 };

typedef struct state {
    const corpus_text *messages;
    const order *orders;
    order_with_room out;
    _Alignas(16) char pool[POOL_BYTES];
} state;

static void *open_state(bench *b, const corpus_text *messages, const order *orders, size_t count)
{
    (void)count;
    if (b)
        bench_note(b, "yyjson", "%s", YYJSON_VERSION_STRING);
    state *const s = corpus_resize(NULL, sizeof *s);
    s->messages = messages;
    s->orders = orders;
    s->out.head = (order){.lines = s->out.lines, .tags = s->out.tags};
    return s;
}

/* Its iterator's lookup starts after the last match, so keys in the expected order cost no search.
 */
#define MEMBER(it, key) yyjson_obj_iter_getn(it, key, sizeof(key) - 1)

static inline bool get_str(yyjson_val *v, jt_str *out)
{
    *out = (jt_str){yyjson_get_str(v), yyjson_get_len(v)};
    return yyjson_is_str(v);
}

static inline bool get_unsigned(yyjson_val *v, uint64_t most, uint64_t *out)
{
    *out = yyjson_get_uint(v);
    return yyjson_is_uint(v) && *out <= most;
}

static inline bool get_double(yyjson_val *v, double *out)
{
    *out = yyjson_get_num(v);
    return yyjson_is_num(v);
}

static bool get_status(yyjson_val *v, order_status *out)
{
    for (*out = PENDING; *out < STATUS_COUNT; ++*out)
        if (yyjson_equals_str(v, status_names[*out]))
            return true;
    return false;
}

static bool get_customer(yyjson_val *v, order_customer *out)
{
    yyjson_obj_iter it;
    return yyjson_obj_iter_init(v, &it) && get_unsigned(MEMBER(&it, "id"), UINT64_MAX, &out->id) &&
           get_str(MEMBER(&it, "name"), &out->name) && get_str(MEMBER(&it, "email"), &out->email);
}

static bool get_address(yyjson_val *v, order_address *out)
{
    yyjson_obj_iter it;
    return yyjson_obj_iter_init(v, &it) && get_str(MEMBER(&it, "street"), &out->street) &&
           get_str(MEMBER(&it, "city"), &out->city) && get_double(MEMBER(&it, "lat"), &out->lat) &&
           get_double(MEMBER(&it, "lon"), &out->lon);
}

static bool get_line(yyjson_val *v, order_line *out)
{
    yyjson_obj_iter it;
    uint64_t qty = 0;
    const bool good = yyjson_obj_iter_init(v, &it) && get_str(MEMBER(&it, "sku"), &out->sku) &&
                      get_str(MEMBER(&it, "title"), &out->title) &&
                      get_unsigned(MEMBER(&it, "qty"), UINT32_MAX, &qty) &&
                      get_double(MEMBER(&it, "price"), &out->price);
    out->qty = (uint32_t)qty;
    return good;
}

static bool get_lists(yyjson_obj_iter *it, order *o)
{
    yyjson_val *const lines = MEMBER(it, "lines"), *const tags = MEMBER(it, "tags"), *v;
    o->line_count = yyjson_arr_size(lines);
    o->tag_count = yyjson_arr_size(tags);
    if (!yyjson_is_arr(lines) || !yyjson_is_arr(tags) || o->line_count > MOST_LINES ||
        o->tag_count > MOST_TAGS)
        return false;
    yyjson_arr_iter items = yyjson_arr_iter_with(lines);
    for (order_line *line = o->lines; (v = yyjson_arr_iter_next(&items)); line++)
        if (!get_line(v, line))
            return false;
    items = yyjson_arr_iter_with(tags);
    for (jt_str *tag = o->tags; (v = yyjson_arr_iter_next(&items)); tag++)
        if (!get_str(v, tag))
            return false;
    return true;
}

static bool read_order(void *context, size_t i)
{
    state *const s = context;
    order *const o = &s->out.head;
    yyjson_alc pool;
    yyjson_alc_pool_init(&pool, s->pool, sizeof s->pool);
    yyjson_doc *const doc =
        yyjson_read_opts(s->messages[i].data, s->messages[i].len, 0, &pool, NULL);
    yyjson_obj_iter it;
    if (!yyjson_obj_iter_init(yyjson_doc_get_root(doc), &it) ||
        !get_unsigned(MEMBER(&it, "id"), UINT64_MAX, &o->id))
        return false;
    yyjson_val *const created = MEMBER(&it, "created");
    o->created = yyjson_get_sint(created);
    if (!yyjson_is_int(created) || !get_status(MEMBER(&it, "status"), &o->status))
        return false;
    yyjson_val *const express = MEMBER(&it, "express");
    o->express = yyjson_get_bool(express);
    if (!yyjson_is_bool(express) || !get_customer(MEMBER(&it, "customer"), &o->customer) ||
        !get_address(MEMBER(&it, "shipping"), &o->shipping) || !get_lists(&it, o))
        return false;
    yyjson_val *const note = MEMBER(&it, "note");
    return (get_str(note, &o->note) || !note) && get_double(MEMBER(&it, "total"), &o->total);
}

static const order *last_read(void *context)
{
    return &((state *)context)->out.head;
}

static void add_str(yyjson_mut_doc *doc, yyjson_mut_val *object, const char *key, jt_str text)
{
    yyjson_mut_obj_add_strn(doc, object, key, text.ptr, text.len);
}

static jt_str write_order(void *context, size_t i)
{
    state *const s = context;
    const order *const o = &s->orders[i];
    yyjson_alc pool;
    yyjson_alc_pool_init(&pool, s->pool, sizeof s->pool);
    yyjson_mut_doc *const doc = yyjson_mut_doc_new(&pool);
    yyjson_mut_val *const root = yyjson_mut_obj(doc);
    yyjson_mut_obj_add_uint(doc, root, "id", o->id);
    yyjson_mut_obj_add_sint(doc, root, "created", o->created);
    yyjson_mut_obj_add_str(doc, root, "status", status_names[o->status]);
    yyjson_mut_obj_add_bool(doc, root, "express", o->express);
    yyjson_mut_val *part = yyjson_mut_obj_add_obj(doc, root, "customer");
    yyjson_mut_obj_add_uint(doc, part, "id", o->customer.id);
    add_str(doc, part, "name", o->customer.name);
    add_str(doc, part, "email", o->customer.email);
    part = yyjson_mut_obj_add_obj(doc, root, "shipping");
    add_str(doc, part, "street", o->shipping.street);
    add_str(doc, part, "city", o->shipping.city);
    yyjson_mut_obj_add_real(doc, part, "lat", o->shipping.lat);
    yyjson_mut_obj_add_real(doc, part, "lon", o->shipping.lon);
    yyjson_mut_val *list = yyjson_mut_obj_add_arr(doc, root, "lines");
    for (const order_line *line = o->lines; line < o->lines + o->line_count; line++) {
        part = yyjson_mut_arr_add_obj(doc, list);
        add_str(doc, part, "sku", line->sku);
        add_str(doc, part, "title", line->title);
        yyjson_mut_obj_add_uint(doc, part, "qty", line->qty);
        yyjson_mut_obj_add_real(doc, part, "price", line->price);
    }
    list = yyjson_mut_obj_add_arr(doc, root, "tags");
    for (const jt_str *tag = o->tags; tag < o->tags + o->tag_count; tag++)
        yyjson_mut_arr_add_strn(doc, list, tag->ptr, tag->len);
    if (o->note.ptr)
        add_str(doc, root, "note", o->note);
    yyjson_mut_obj_add_real(doc, root, "total", o->total);
    jt_str text;
    text.ptr = yyjson_mut_val_write_opts(root, 0, &pool, &text.len, NULL);
    return text;
}

const order_codec yyjson_codec = {"yyjson",  open_state,  free, read_order,
                                  last_read, write_order, false};
