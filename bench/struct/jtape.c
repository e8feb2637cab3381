/* Orders through a codec; and through a parse, jt_decode and jt_encode. */
#include <stdlib.h>
#include <string.h>

#include "tasks.h"

static const jt_field customer_fields[] = {
    JT_FIELD("id", JT_AS_INTEGER(order_customer, id), JT_REQUIRED),
    JT_FIELD("name", JT_AS_STR(order_customer, name), JT_REQUIRED),
    JT_FIELD("email", JT_AS_STR(order_customer, email), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field address_fields[] = {
    JT_FIELD("street", JT_AS_STR(order_address, street), JT_REQUIRED),
    JT_FIELD("city", JT_AS_STR(order_address, city), JT_REQUIRED),
    JT_FIELD("lat", JT_AS_DOUBLE(order_address, lat), JT_REQUIRED),
    JT_FIELD("lon", JT_AS_DOUBLE(order_address, lon), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field line_fields[] = {
    JT_FIELD("sku", JT_AS_STR(order_line, sku), JT_REQUIRED),
    JT_FIELD("title", JT_AS_STR(order_line, title), JT_REQUIRED),
    JT_FIELD("qty", JT_AS_INTEGER(order_line, qty), JT_REQUIRED),
    JT_FIELD("price", JT_AS_DOUBLE(order_line, price), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

/* An order_with_room starts with its order, so these serve both. */
#define FIRST_FIELDS                                                                               \
    JT_FIELD("id", JT_AS_INTEGER(order, id), JT_REQUIRED),                                         \
        JT_FIELD("created", JT_AS_INTEGER(order, created), JT_REQUIRED),                           \
        JT_FIELD("status", JT_AS_ENUM(order, status, status_names), JT_REQUIRED),                  \
        JT_FIELD("express", JT_AS_BOOL(order, express), JT_REQUIRED),                              \
        JT_FIELD("customer", JT_AS_STRUCT(order, customer, customer_fields), JT_REQUIRED),         \
        JT_FIELD("shipping", JT_AS_STRUCT(order, shipping, address_fields), JT_REQUIRED)
#define LAST_FIELDS                                                                                \
    JT_FIELD("note", JT_AS_STR(order, note), JT_OPTIONAL),                                         \
        JT_FIELD("total", JT_AS_DOUBLE(order, total), JT_REQUIRED), JT_IGNORE_OTHER_KEYS

static const jt_field order_fields[] = {
    FIRST_FIELDS,
    JT_LIST_FIELD("lines", order, lines, JT_AS_STRUCT(order, lines[0], line_fields),
                  JT_AS_INTEGER(order, line_count), JT_REQUIRED),
    JT_LIST_FIELD("tags", order, tags, JT_AS_STR(order, tags[0]), JT_AS_INTEGER(order, tag_count),
                  JT_REQUIRED),
    LAST_FIELDS,
};
static const jt_field fields_with_room[] = {
    FIRST_FIELDS,
    JT_ARRAY_FIELD("lines", order_with_room, lines,
                   JT_AS_STRUCT(order_with_room, lines[0], line_fields),
                   JT_AS_INTEGER(order, line_count), JT_REQUIRED),
    JT_ARRAY_FIELD("tags", order_with_room, tags, JT_AS_STR(order_with_room, tags[0]),
                   JT_AS_INTEGER(order, tag_count), JT_REQUIRED),
    LAST_FIELDS,
};

const jt_field *const order_table = order_fields;

typedef struct state {
    const corpus_text *messages;
    const order *orders;
    jt_codec *codec;
    jt_decoder *decoder;
    jt_doc *doc;
    jt_writer *writer;
    order_with_room out;
} state;

static void *open_state(bench *b, const corpus_text *messages, const order *orders, size_t count)
{
    (void)b, (void)count;
    state *const s = corpus_resize(NULL, sizeof *s);
    *s = (state){.messages = messages,
                 .orders = orders,
                 .codec = jt_codec_new(order_fields, NULL, NULL),
                 .doc = jt_doc_new(NULL, NULL),
                 .writer = jt_writer_new(NULL, NULL)};
    s->decoder = jt_decoder_new_from_codec(s->codec, NULL, NULL);
    s->out.head.lines = s->out.lines;
    s->out.head.tags = s->out.tags;
    return s;
}

static void close_state(void *context)
{
    state *const s = context;
    jt_decoder_free(s->decoder);
    jt_codec_free(s->codec);
    jt_doc_free(s->doc);
    jt_writer_free(s->writer);
    free(s);
}

static bool read_text(void *context, size_t i)
{
    state *const s = context;
    jt_struct_error err;
    s->out.head.note = (jt_str){NULL, 0};
    return !jt_decode_text(s->decoder, s->messages[i].data, s->messages[i].len, &s->out.head, &err);
}

static bool parse_and_decode(void *context, size_t i)
{
    state *const s = context;
    jt_struct_error err;
    s->out.head.note = (jt_str){NULL, 0};
    return !jt_parse_into(s->doc, s->messages[i].data, s->messages[i].len, NULL) &&
           !jt_decode(jt_root(s->doc), fields_with_room, &s->out, &err);
}

static const order *last_read(void *context)
{
    return &((state *)context)->out.head;
}

static jt_str encode(jt_writer *w, const order *o)
{
    jt_writer_reset(w);
    jt_encode(w, order_fields, o, NULL);
    if (jt_writer_finish(w, NULL) != JT_OK)
        bench_fail("an order could not be encoded");
    return jt_writer_text(w);
}

static jt_str write_text(void *context, size_t i)
{
    const state *const s = context;
    jt_writer_reset(s->writer);
    jt_codec_encode(s->codec, s->writer, &s->orders[i], NULL);
    jt_writer_finish(s->writer, NULL);
    return jt_writer_text(s->writer);
}

static jt_str write_plainly(void *context, size_t i)
{
    const state *const s = context;
    return encode(s->writer, &s->orders[i]);
}

const order_codec jtape_text_codec = {"jtape",   open_state, close_state, read_text,
                                      last_read, write_text, false};
const order_codec jtape_parse_codec = {
    "jtape without a codec", open_state, close_state, parse_and_decode, last_read,
    write_plainly,           false};

const order *decode_orders(corpus_text array)
{
    typedef struct batch {
        order *orders;
        size_t count;
    } batch;
    static const jt_field batch_fields[] = {
        JT_LIST_FIELD(NULL, batch, orders, JT_AS_STRUCT(batch, orders[0], order_fields),
                      JT_AS_INTEGER(batch, count), JT_REQUIRED),
        JT_IGNORE_OTHER_KEYS,
    };
    static jt_decoder *decoder;
    decoder = decoder ? decoder : jt_decoder_new(batch_fields, NULL, NULL);
    batch all;
    jt_struct_error err;
    if (jt_decode_text(decoder, array.data, array.len, &all, &err) != JT_OK)
        bench_fail("%s", err.message);
    return all.orders;
}

char *spell_order(const order *o)
{
    jt_writer *const w = jt_writer_new(NULL, NULL);
    char *const text = strdup(encode(w, o).ptr);
    jt_writer_free(w);
    return text;
}
