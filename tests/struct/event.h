/* A webhook's event, with every field that needs a decoder. It is valid C and C++. */
#ifndef TESTS_STRUCT_EVENT_H
#define TESTS_STRUCT_EVENT_H

#include <stdlib.h>
#include <string.h>

#include "jtape/struct.h"

typedef struct event_line {
    jt_str sku;
    uint16_t qty;
} event_line;

typedef struct label {
    int64_t rank;
    jt_str name;
} label;

typedef struct comment {
    jt_str body;
    struct comment *replies;
    size_t reply_count;
    const struct comment *quote;
} comment;

typedef enum method { CARD, BANK, CASH } method;

typedef struct payment {
    uint32_t cents;
    method by;
    union {
        char last4[5];
        struct {
            jt_str iban;
            bool instant;
        } bank;
    } as;
} payment;

typedef struct event {
    uint64_t id;
    int64_t balance;
    uint32_t color;
    jt_str note;
    jt_presence note_state;
    event_line *lines;
    uint32_t line_count;
    const jt_str *tags;
    uint8_t tag_count;
    label *labels;
    size_t label_count;
    payment paid;
    bool has_payment;
    comment *thread;
    jt_value extra;
} event;

static inline jt_status decode_color(jt_value v, void *member, void *context)
{
    jt_str text;
    char digits[8], *end;
    (void)context;
    if (jt_as_string(v, &text) != JT_OK)
        return JT_ERR_TYPE;
    if (jt_str_copy(text, digits, sizeof digits) != JT_OK || digits[0] != '#')
        return JT_ERR_RANGE;
    *(uint32_t *)member = (uint32_t)strtoul(digits + 1, &end, 16);
    return end == digits + 7 ? JT_OK : JT_ERR_RANGE;
}

static inline jt_status encode_color(jt_writer *w, const void *member, void *context)
{
    char text[16];
    (void)context;
    if (snprintf(text, sizeof text, "#%06x", (unsigned)*(const uint32_t *)member) != 7)
        return JT_ERR_RANGE;
    return jt_write_string(w, text);
}

static const jt_custom hex_color = {decode_color, encode_color, "a color such as #ff8800", NULL,
                                    NULL};

static const jt_field event_line_fields[] = {
    JT_FIELD("sku", JT_AS_STR(event_line, sku), JT_OPTIONAL),
    JT_FIELD("qty", JT_AS_INTEGER(event_line, qty), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static const jt_field comment_fields[] = {
    JT_FIELD("body", JT_AS_STR(comment, body), JT_OPTIONAL),
    JT_LIST_FIELD("replies", comment, replies, JT_AS_STRUCT(comment, replies[0], comment_fields),
                  JT_AS_INTEGER(comment, reply_count), JT_OPTIONAL),
    JT_POINTER_FIELD("quote", comment, quote, JT_AS_STRUCT(comment, quote[0], comment_fields),
                     JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};

static const jt_field card_fields[] = {
    JT_FIELD("last4", JT_AS_CHARS(payment, as.last4), JT_REQUIRED),
    JT_REFUSE_OTHER_KEYS,
};
static const jt_field bank_fields[] = {
    JT_FIELD("iban", JT_AS_STR(payment, as.bank.iban), JT_REQUIRED),
    JT_FIELD("instant", JT_AS_BOOL(payment, as.bank.instant), JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};
static const char *const method_names[] = {"card", "bank", "cash"};
static const jt_field *const method_cases[] = {card_fields, bank_fields};
static const jt_field payment_fields[] = {
    JT_UNION_FIELD("type", JT_AS_ENUM(payment, by, method_names), method_cases),
    JT_FIELD("cents", JT_AS_INTEGER(payment, cents), JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static const jt_field event_fields[] = {
    JT_FIELD("id", JT_AS_QUOTED(event, id), JT_OPTIONAL),
    JT_FIELD("balance", JT_AS_QUOTED(event, balance), JT_OPTIONAL),
    JT_FIELD("color", JT_AS_CUSTOM(event, color, &hex_color), JT_OPTIONAL),
    JT_FIELD("note", JT_AS_STR(event, note), JT_NULLABLE(event, note_state)),
    JT_LIST_FIELD("lines", event, lines, JT_AS_STRUCT(event, lines[0], event_line_fields),
                  JT_AS_INTEGER(event, line_count), JT_OPTIONAL),
    JT_LIST_FIELD("tags", event, tags, JT_AS_STR(event, tags[0]),
                  JT_AS_RANGE(event, tag_count, 1, 3), JT_OPTIONAL),
    JT_MAP_FIELD("labels", event, labels, name, JT_AS_INTEGER(label, rank),
                 JT_AS_INTEGER(event, label_count), JT_OPTIONAL),
    JT_FIELD("paid", JT_AS_STRUCT(event, paid, payment_fields), JT_OPTIONAL_IF(event, has_payment)),
    JT_POINTER_FIELD("thread", event, thread, JT_AS_STRUCT(event, thread[0], comment_fields),
                     JT_OPTIONAL),
    JT_FIELD("extra", JT_AS_VALUE(event, extra), JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};

#endif
