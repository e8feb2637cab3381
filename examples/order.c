/* Reads an order from standard input, and writes the reply. */
#include <jtape/struct.h>

typedef struct {
    char sku[16];
    uint16_t qty;
    uint32_t cents;
} item;

typedef struct {
    uint64_t id;
    enum { STANDARD, EXPRESS } shipping;
    item items[32];
    size_t count;
    uint64_t total;
} order;

static const char *const shipping_names[] = {"standard", "express"};
static const jt_field item_fields[] = {
    JT_FIELD("sku", JT_AS_CHARS(item, sku), JT_REQUIRED),
    JT_FIELD("qty", JT_AS_INTEGER(item, qty), JT_REQUIRED),
    JT_FIELD("cents", JT_AS_INTEGER(item, cents), JT_REQUIRED),
    JT_REFUSE_OTHER_KEYS,
};
static const jt_field order_fields[] = {
    JT_FIELD("id", JT_AS_INTEGER(order, id), JT_REQUIRED),
    JT_FIELD("shipping", JT_AS_ENUM(order, shipping, shipping_names), JT_OPTIONAL),
    JT_ARRAY_FIELD("items", order, items, JT_AS_STRUCT(order, items[0], item_fields),
                   JT_AS_INTEGER(order, count), JT_REQUIRED),
    JT_FIELD("total", JT_AS_INTEGER(order, total), JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};

int main(void)
{
    jt_error err;
    jt_struct_error why;
    order o = {.shipping = STANDARD};
    jt_doc *doc = jt_parse_file("/dev/stdin", NULL, &err);
    const bool good = jt_decode(jt_root(doc), order_fields, &o, &why) == JT_OK;
    o.total = 0;
    for (size_t i = 0; i < o.count; i++)
        o.total += (uint64_t)o.items[i].qty * o.items[i].cents;

    jt_writer *w = jt_writer_new_file(stdout, NULL, NULL);
    jt_write_begin_object(w);
    jt_write_key(w, good ? "accepted" : "error");
    if (good)
        jt_encode(w, order_fields, &o, NULL);
    else
        jt_write_string(w, doc ? why.message : err.message);
    jt_write_end_object(w);
    const jt_status written = jt_writer_finish(w, NULL);
    putchar('\n');
    jt_writer_free(w);
    jt_doc_free(doc);
    return good && written == JT_OK ? 0 : 1;
}
