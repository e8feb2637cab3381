/* A shop's replies, as the structs that a service would have, and who writes them piece by piece.
 */
#ifndef BENCH_WRITE_REPLIES_H
#define BENCH_WRITE_REPLIES_H

#include "bench/support/bench.h"
#include "jtape.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_ITEMS = 32, MOST_LABELS = 4 };

typedef struct reply_item {
    jt_str sku, title;
    uint64_t qty;
    double price;
} reply_item;

typedef struct reply {
    uint64_t id, customer;
    int64_t created;
    bool express;
    jt_str name, email, street, city;
    jt_str note; /* left out if its pointer is NULL */
    double lat, lon, total;
    reply_item *items;
    size_t item_count;
    jt_str labels[MOST_LABELS];
    size_t label_count;
} reply;

/* Writes into a buffer that it keeps. The text lasts until the next call; it is empty on failure.
 */
typedef struct reply_writer {
    const char *name;
    jt_str (*write)(const reply *r);
} reply_writer;

/* Each list ends with a NULL name. simdjson's is empty before its version 4. */
extern const reply_writer simdjson_reply_writers[], rapidjson_reply_writers[];

/* One of a series of different minified replies. */
corpus_text reply_text(uint64_t seed);

/* The workload write-pieces, on `count` texts from reply_text. */
void compare_replies(bench *b, const corpus_text *texts, size_t count);

#ifdef __cplusplus
}
#endif

#endif
