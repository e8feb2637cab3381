/* The messages of the benchmark, the structs that they go into, and who is timed. */
#ifndef BENCH_STRUCT_ORDERS_H
#define BENCH_STRUCT_ORDERS_H

#include "bench/support/bench.h"
#include "jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_LINES = 48, MOST_TAGS = 4 };

typedef enum order_status { PENDING, PAID, SHIPPED, REFUNDED, STATUS_COUNT } order_status;
static const char *const status_names[STATUS_COUNT] = {"pending", "paid", "shipped", "refunded"};

typedef struct order_customer {
    uint64_t id;
    jt_str name, email;
} order_customer;

typedef struct order_address {
    jt_str street, city;
    double lat, lon;
} order_address;

typedef struct order_line {
    jt_str sku, title;
    uint32_t qty;
    double price;
} order_line;

/* All is required but the note. */
typedef struct order {
    uint64_t id;
    int64_t created;
    order_status status;
    bool express;
    order_customer customer;
    order_address shipping;
    order_line *lines;
    size_t line_count;
    jt_str *tags;
    size_t tag_count;
    jt_str note;
    double total;
} order;

/* For readers that have no lists of their own. */
typedef struct order_with_room {
    order head;
    order_line lines[MOST_LINES];
    jt_str tags[MOST_TAGS];
} order_with_room;

typedef enum order_style {
    ORDERS_PLAIN,    /* minified, with the keys in the structs' order */
    ORDERS_SHUFFLED, /* each object's keys in an order of its own, and unknown ones among them */
    ORDERS_INDENTED
} order_style;

/* A message whose plain form has 300 B to 4 KiB, for the caller to free. */
corpus_text generate_order(order_style style, uint64_t seed);

typedef struct order_codec {
    const char *name;
    /* Keeps both arrays, of which `orders` has the values of `messages`. */
    void *(*open)(bench *b, const corpus_text *messages, const order *orders, size_t count);
    void (*close)(void *state);
    bool (*read)(void *state, size_t i);
    const order *(*last_read)(void *state); /* not timed */
    jt_str (*write)(void *state, size_t i); /* NULL if it only reads */
    bool is_cpp;
} order_codec;

extern const order_codec jtape_text_codec, jtape_parse_codec, simdjson_codec, glaze_codec,
    yyjson_codec;

/* With jtape, the orders of a text that is an array of them. They last until the next call. */
const order *decode_orders(corpus_text array);

/* With jtape, a text that stands for the order's values, for the caller to free. */
char *spell_order(const order *o);

#ifdef __cplusplus
}
#endif

#endif
