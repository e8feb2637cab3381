/* What the parsing benchmarks ask of each parser. job.c times the adapters in this folder. */
#ifndef BENCH_PARSERS_PARSER_H
#define BENCH_PARSERS_PARSER_H

#include "bench/support/bench.h"
#include "leaves.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A tree of the steps to a few leaves. Siblings stand in the order of the text. */
typedef struct pick {
    char *key; /* NULL for an array's element */
    size_t key_len;
    size_t index;
    struct pick *child; /* NULL at a leaf */
    struct pick *next;
} pick;

/* The tasks that simdjson's makers time On-Demand with. Each goes through one array of objects. */
typedef enum query_kind {
    QUERY_PARTIAL_TWEETS,   /* eight fields of every tweet */
    QUERY_TOP_TWEET,        /* the last of the most retweeted ones, up to `number` retweets */
    QUERY_DISTINCT_USER_ID, /* the author of every tweet, and of the tweet that it repeats */
    QUERY_FIND_TWEET,       /* the text of the tweet whose id is `number` */
    QUERY_POINTS            /* x, y and z of every point */
} query_kind;

typedef struct query {
    query_kind kind;
    const char *list; /* the array's key in the root, or NULL if it is the root */
    int64_t number;
} query;

typedef enum task_kind {
    TASK_STAGE1,
    TASK_PARSE,
    TASK_FILE,
    TASK_VISIT,
    TASK_PICK,
    TASK_QUERY
} task_kind;

typedef struct task {
    task_kind kind;
    const char *path;    /* if set, the text is to be read from this file */
    const pick *picks;   /* for TASK_PICK: the root */
    const query *asked;  /* for TASK_QUERY */
    bool keeps_learning; /* else reused memory must hold nothing learned from an earlier text */
    digest *check;       /* NULL while the task is timed */
} task;

typedef struct parser {
    const char *name;
    unsigned tasks;    /* a bit for each task_kind that it does */
    bool doubles_only; /* it rounds integers */

    /* Memory to reuse for texts up to this size. NULL if the library has no such thing. */
    void *(*open)(size_t longest, unsigned threads);
    void (*close)(void *memory);

    /* With fresh memory, freed again, if `memory` is NULL. False if it refuses the text. */
    bool (*read)(void *memory, unsigned threads, corpus_text text, const task *job);

    void (*introduce)(bench *b); /* optional: sets it up, and notes its version */
} parser;

#define TASKS_OF_A_TREE (1u << TASK_PARSE | 1u << TASK_VISIT | 1u << TASK_PICK)

extern const parser jtape_parser, jtape_inline_parser, jtape_copy_parser, jtape_stage1_parser,
    simdjson_parser, yyjson_parser, rapidjson_parser, cjson_parser, jansson_parser, json_c_parser;

/* On-Demand is all in headers, so it is compiled once for each instruction set. */
typedef struct on_demand {
    parser plain;
    parser raw_keys; /* visits with escaped_key(), which leaves a key as it is in the text */
} on_demand;

extern const on_demand on_demand_base, on_demand_sse42, on_demand_avx2, on_demand_avx512;

#ifdef __cplusplus
}
#endif

#endif
