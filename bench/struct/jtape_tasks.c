/* The other messages through jtape. */
#include <stdlib.h>
#include <string.h>

#include "examples/chat.h"
#include "tasks.h"

#define NEEDED(storage, T, m) JT_FIELD(#m, JT_AS_##storage(T, m), JT_REQUIRED)

static const jt_field sample_fields[] = {
    NEEDED(INTEGER, sensor_sample, t),     NEEDED(DOUBLE, sensor_sample, x),
    NEEDED(DOUBLE, sensor_sample, y),      NEEDED(DOUBLE, sensor_sample, z),
    NEEDED(INTEGER, sensor_sample, level), JT_IGNORE_OTHER_KEYS,
};
static const jt_field report_fields[] = {
    NEEDED(STR, sensor_report, device),
    NEEDED(INTEGER, sensor_report, seq),
    NEEDED(INTEGER, sensor_report, time),
    NEEDED(DOUBLE, sensor_report, lat),
    NEEDED(DOUBLE, sensor_report, lon),
    NEEDED(DOUBLE, sensor_report, altitude),
    NEEDED(DOUBLE, sensor_report, speed),
    NEEDED(INTEGER, sensor_report, rssi),
    NEEDED(BOOL, sensor_report, charging),
    JT_ARRAY_FIELD("samples", sensor_report, samples,
                   JT_AS_STRUCT(sensor_report, samples[0], sample_fields),
                   JT_AS_INTEGER(sensor_report, sample_count), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field log_fields[] = {
    NEEDED(INTEGER, log_entry, timestamp), NEEDED(STR, log_entry, path),
    NEEDED(INTEGER, log_entry, status),    NEEDED(DOUBLE, log_entry, duration_ms),
    NEEDED(STR, log_entry, user_id),       JT_IGNORE_OTHER_KEYS,
};
static const jt_field counters_fields[] = {
    NEEDED(INTEGER, counters, id),
    NEEDED(INTEGER, counters, bytes_in),
    NEEDED(INTEGER, counters, bytes_out),
    NEEDED(INTEGER, counters, started),
    NEEDED(INTEGER, counters, balance),
    NEEDED(INTEGER, counters, requests),
    NEEDED(INTEGER, counters, errors),
    NEEDED(INTEGER, counters, retries),
    NEEDED(INTEGER, counters, delta),
    NEEDED(INTEGER, counters, shard),
    NEEDED(INTEGER, counters, port),
    NEEDED(INTEGER, counters, workers),
    JT_IGNORE_OTHER_KEYS,
};

/* A chat whose contents, calls and tools are left as they are. */
typedef struct loose_message {
    chat_role role;
    jt_value content, tool_calls;
} loose_message;

typedef struct loose_chat {
    jt_str model;
    loose_message *messages;
    size_t count;
    jt_value tools;
} loose_chat;

static const jt_field loose_message_fields[] = {
    JT_FIELD("role", JT_AS_ENUM(loose_message, role, role_names), JT_REQUIRED),
    JT_FIELD("content", JT_AS_VALUE(loose_message, content), JT_OPTIONAL),
    JT_FIELD("tool_calls", JT_AS_VALUE(loose_message, tool_calls), JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field loose_fields[] = {
    NEEDED(STR, loose_chat, model),
    JT_LIST_FIELD("messages", loose_chat, messages,
                  JT_AS_STRUCT(loose_chat, messages[0], loose_message_fields),
                  JT_AS_INTEGER(loose_chat, count), JT_REQUIRED),
    NEEDED(VALUE, loose_chat, tools),
    JT_IGNORE_OTHER_KEYS,
};

typedef struct receipt_line {
    jt_str sku;
    uint32_t qty;
    double amount;
} receipt_line;

typedef struct receipt {
    uint64_t id;
    order_status status;
    jt_str name;
    receipt_line lines[MOST_LINES];
    size_t line_count;
    double total;
} receipt;

static const jt_field receipt_line_fields[] = {
    NEEDED(STR, receipt_line, sku),
    NEEDED(INTEGER, receipt_line, qty),
    NEEDED(DOUBLE, receipt_line, amount),
    JT_IGNORE_OTHER_KEYS,
};
static const jt_field receipt_fields[] = {
    NEEDED(INTEGER, receipt, id),
    JT_FIELD("status", JT_AS_ENUM(receipt, status, status_names), JT_REQUIRED),
    NEEDED(STR, receipt, name),
    JT_ARRAY_FIELD("lines", receipt, lines, JT_AS_STRUCT(receipt, lines[0], receipt_line_fields),
                   JT_AS_INTEGER(receipt, line_count), JT_REQUIRED),
    NEEDED(DOUBLE, receipt, total),
    JT_IGNORE_OTHER_KEYS,
};

typedef struct state {
    const jt_field *fields;
    size_t size;
    const corpus_text *messages;
    jt_codec *codec, *reply_codec;
    jt_decoder *decoder;
    jt_doc *doc;
    jt_writer *writer;
    char *structs;       /* one; or for encoding, one for each message */
    jt_region **regions; /* of those, and then NULL */
} state;

static state *open_state(const jt_field *fields, size_t size, const corpus_text *messages,
                         size_t to_decode)
{
    state *const s = corpus_resize(NULL, sizeof *s);
    *s = (state){fields,
                 size,
                 messages,
                 .codec = jt_codec_new(fields, NULL, NULL),
                 .reply_codec = jt_codec_new(receipt_fields, NULL, NULL),
                 .doc = jt_doc_new(NULL, NULL),
                 .writer = jt_writer_new(NULL, NULL),
                 .structs = calloc(to_decode + 1, size),
                 .regions = (jt_region **)calloc(to_decode + 1, sizeof(jt_region *))};
    s->decoder = jt_decoder_new_from_codec(s->codec, NULL, NULL);
    for (size_t i = 0; i < to_decode; i++) {
        jt_struct_error err;
        if (jt_decode_text(s->decoder, messages[i].data, messages[i].len, s->structs + i * size,
                           &err))
            bench_fail("%s", err.message);
        s->regions[i] = fields == counters_fields ? NULL : jt_decoder_take(s->decoder);
    }
    return s;
}

static void close_state(void *context)
{
    state *const s = context;
    for (jt_region **region = s->regions; *region; region++)
        jt_region_free(*region);
    jt_decoder_free(s->decoder);
    jt_codec_free(s->codec);
    jt_codec_free(s->reply_codec);
    jt_doc_free(s->doc);
    jt_writer_free(s->writer);
    free((void *)s->regions);
    free(s->structs);
    free(s);
}

#define OPENER(name, fields, T, decodes_all)                                                       \
    static void *name(const corpus_text *messages, size_t count)                                   \
    {                                                                                              \
        return open_state(fields, sizeof(T), messages, (decodes_all)*count);                       \
    }

OPENER(open_reports, report_fields, sensor_report, 0)
OPENER(open_log, log_fields, log_entry, 0)
OPENER(open_chat, request_fields, chat_request, 0)
OPENER(open_loose_chat, loose_fields, loose_chat, 0)
OPENER(open_orders, order_table, order, 0)
OPENER(open_all_counters, counters_fields, counters, 1)
OPENER(open_all_chats, request_fields, chat_request, 1)

static bool read_text(void *context, size_t i)
{
    const state *const s = context;
    jt_struct_error err;
    return !jt_decode_text(s->decoder, s->messages[i].data, s->messages[i].len, s->structs, &err);
}

static bool parse_and_decode(void *context, size_t i)
{
    const state *const s = context;
    jt_struct_error err;
    return !jt_parse_into(s->doc, s->messages[i].data, s->messages[i].len, NULL) &&
           !jt_decode_value(s->decoder, jt_root(s->doc), s->structs, &err);
}

static bool write_text(void *context, size_t i)
{
    const state *const s = context;
    jt_writer_reset(s->writer);
    jt_codec_encode(s->codec, s->writer, s->structs + i * s->size, NULL);
    return !jt_writer_finish(s->writer, NULL);
}

static bool write_plainly(void *context, size_t i)
{
    const state *const s = context;
    jt_writer_reset(s->writer);
    jt_encode(s->writer, s->fields, s->structs + i * s->size, NULL);
    return !jt_writer_finish(s->writer, NULL);
}

static bool answer_order(void *context, size_t i)
{
    const state *const s = context;
    order *const o = (void *)s->structs;
    o->note = (jt_str){NULL, 0};
    if (!read_text(context, i) || o->line_count > MOST_LINES)
        return false;
    receipt r; /* its other lines stay unset */
    r.id = o->id;
    r.status = o->status;
    r.name = o->customer.name;
    r.line_count = o->line_count;
    r.total = o->total;
    for (size_t k = 0; k < o->line_count; k++)
        r.lines[k] =
            (receipt_line){o->lines[k].sku, o->lines[k].qty, o->lines[k].qty * o->lines[k].price};
    jt_writer_reset(s->writer);
    jt_codec_encode(s->reply_codec, s->writer, &r, NULL);
    return !jt_writer_finish(s->writer, NULL);
}

static jt_str last_written(void *context)
{
    return jt_writer_text(((state *)context)->writer);
}

static jt_str last_read(void *context)
{
    write_plainly(context, 0);
    return last_written(context);
}

static jt_str spell(const jt_field *fields, const void *in)
{
    static jt_writer *w;
    w = w ? w : jt_writer_new(NULL, NULL);
    jt_writer_reset(w);
    jt_encode(w, fields, in, NULL);
    jt_writer_finish(w, NULL);
    return jt_writer_text(w);
}

jt_str spell_report(const sensor_report *report)
{
    return spell(report_fields, report);
}

jt_str spell_log_entry(const log_entry *entry)
{
    return spell(log_fields, entry);
}

#define PARSING "jtape parse+decode"
#define PLAINLY "jtape jt_encode"

const task jtape_reads_reports = {"jtape", open_reports, close_state, read_text, last_read, false};
const task jtape_reads_log = {"jtape", open_log, close_state, read_text, last_read, false};
const task jtape_reads_chat = {"jtape", open_chat, close_state, read_text, last_read, false};
const task jtape_parses_chat = {PARSING,          open_chat, close_state,
                                parse_and_decode, last_read, false};
const task jtape_reads_loose_chat = {"jtape",   open_loose_chat, close_state,
                                     read_text, last_read,       false};
const task jtape_parses_loose_chat = {PARSING,          open_loose_chat, close_state,
                                      parse_and_decode, last_read,       false};
const task jtape_writes_counters = {"jtape",    open_all_counters, close_state,
                                    write_text, last_written,      false};
const task jtape_writes_counters_plainly = {PLAINLY,       open_all_counters, close_state,
                                            write_plainly, last_written,      false};
const task jtape_writes_chat = {"jtape",    open_all_chats, close_state,
                                write_text, last_written,   false};
const task jtape_writes_chat_plainly = {PLAINLY,       open_all_chats, close_state,
                                        write_plainly, last_written,   false};
const task jtape_answers_orders = {"jtape",      open_orders,  close_state,
                                   answer_order, last_written, false};
