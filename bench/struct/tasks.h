/* The benchmark's other messages, and what each library does with them. */
#ifndef BENCH_STRUCT_TASKS_H
#define BENCH_STRUCT_TASKS_H

#include "jtape/struct.h"
#include "orders.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A sensor's report: mostly numbers. All is required. */
enum { MOST_SAMPLES = 12 };

typedef struct sensor_sample {
    uint64_t t;
    double x, y, z;
    int32_t level;
} sensor_sample;

typedef struct sensor_report {
    jt_str device;
    uint32_t seq;
    int64_t time;
    double lat, lon, altitude, speed;
    int32_t rssi;
    bool charging;
    sensor_sample samples[MOST_SAMPLES];
    size_t sample_count;
} sensor_report;

/* The five fields that are wanted of an access log's forty. */
typedef struct log_entry {
    uint64_t timestamp;
    jt_str path, user_id;
    uint32_t status;
    double duration_ms;
} log_entry;

typedef struct counters {
    uint64_t id, bytes_in, bytes_out;
    int64_t started, balance;
    uint32_t requests, errors, retries;
    int32_t delta, shard;
    uint16_t port, workers;
} counters;

/* Each is for the caller to free. A chat has 40 messages, tool calls and the tools' schemas. */
corpus_text generate_report(uint64_t seed), generate_log_entry(uint64_t seed),
    generate_counters(uint64_t seed), generate_chat(uint64_t seed);

typedef struct task {
    const char *name;
    void *(*open)(const corpus_text *messages, size_t count);
    void (*close)(void *state);
    bool (*run)(void *state, size_t i);
    jt_str (*result)(void *state); /* of the last run, as JSON; not timed */
    bool is_cpp;
} task;

extern const task jtape_reads_reports, simdjson_reads_reports, glaze_reads_reports;
extern const task jtape_reads_log, simdjson_reads_log;
extern const task jtape_reads_chat, jtape_parses_chat, glaze_reads_chat;
extern const task jtape_reads_loose_chat, jtape_parses_loose_chat; /* with JT_AS_VALUE members */
extern const task jtape_writes_counters, jtape_writes_counters_plainly, glaze_writes_counters;
extern const task jtape_writes_chat, jtape_writes_chat_plainly, glaze_writes_chat;

/* Decodes an order, fills a receipt with an amount for each line, and encodes that. */
extern const task jtape_answers_orders, glaze_answers_orders;

/* With jtape, a text that stands for the struct. It lasts until the next call. */
jt_str spell_report(const sensor_report *report), spell_log_entry(const log_entry *entry);

extern const jt_field *const order_table;

#ifdef __cplusplus
}
#endif

#endif
