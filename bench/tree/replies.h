/* The data that a service has in hand, and the libraries that make a tree of it. */
#ifndef BENCH_TREE_REPLIES_H
#define BENCH_TREE_REPLIES_H

#include "bench/support/bench.h"

enum { RECORDS_IN_REPLY = 20, MOST_TAGS = 3, KEY_SIZE = 16 };

typedef struct record {
    int64_t id, orders;
    double balance;
    bool active;
    char name[32], email[48];
    const char *city;
    int64_t zip;
    const char *note; /* or NULL */
    size_t tag_count;
    const char *tags[MOST_TAGS];
} record;

typedef struct reply {
    int64_t page;
    char request[24];
    record records[RECORDS_IN_REPLY];
} reply;

/* Each tree is a new document, with a copy of every string value. */
typedef struct tree_builder {
    const char *name;
    void *(*build)(const reply *r);
    void *(*build_wide)(const char *keys, size_t count); /* KEY_SIZE bytes apart; or NULL */
    char *(*print)(void *tree, size_t *len);             /* for free() */
    void (*free)(void *tree);
} tree_builder;

extern const tree_builder jtape_builder, jtape_attaching_builder;
extern const tree_builder yyjson_checking_builder, yyjson_plain_builder;

#endif
