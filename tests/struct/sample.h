/* A struct with a field of every kind, for tests and fuzzing. */
#ifndef TESTS_STRUCT_SAMPLE_H
#define TESTS_STRUCT_SAMPLE_H

#include "jtape/struct.h"

typedef enum color { RED, GREEN, BLUE = 3 } color;

typedef struct line_item {
    char sku[4];
    uint16_t qty;
} line_item;

typedef struct row {
    int8_t cells[3];
    uint8_t count;
} row;

typedef struct sample {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    int percent;
    bool has_percent;
    double ratio;
    bool flag;
    jt_str view;
    char name[8];
    color paint;
    jt_value any;
    line_item best;
    line_item items[4];
    size_t item_count;
    double point[2];
    row grid[2];
    int row_count;
} sample;

static const char *const color_names[] = {"red", "green", NULL, "blue"};

static const jt_field line_item_fields[] = {
    JT_FIELD("sku", JT_AS_CHARS(line_item, sku), JT_OPTIONAL),
    JT_FIELD("qty", JT_AS_INTEGER(line_item, qty), JT_REQUIRED),
    JT_REFUSE_OTHER_KEYS,
};

static const jt_field row_fields[] = {
    JT_ARRAY_FIELD(NULL, row, cells, JT_AS_INTEGER(row, cells[0]), JT_AS_INTEGER(row, count),
                   JT_REQUIRED),
    JT_IGNORE_OTHER_KEYS,
};

static const jt_field sample_fields[] = {
    JT_FIELD("i8", JT_AS_INTEGER(sample, i8), JT_OPTIONAL),
    JT_FIELD("u8", JT_AS_INTEGER(sample, u8), JT_OPTIONAL),
    JT_FIELD("i16", JT_AS_INTEGER(sample, i16), JT_OPTIONAL),
    JT_FIELD("u16", JT_AS_INTEGER(sample, u16), JT_OPTIONAL),
    JT_FIELD("i32", JT_AS_INTEGER(sample, i32), JT_OPTIONAL),
    JT_FIELD("u32", JT_AS_INTEGER(sample, u32), JT_OPTIONAL),
    JT_FIELD("i64", JT_AS_INTEGER(sample, i64), JT_OPTIONAL),
    JT_FIELD("u64", JT_AS_INTEGER(sample, u64), JT_OPTIONAL),
    JT_FIELD("percent", JT_AS_RANGE(sample, percent, 1, 100), JT_OPTIONAL_IF(sample, has_percent)),
    JT_FIELD("ratio", JT_AS_DOUBLE(sample, ratio), JT_OPTIONAL),
    JT_FIELD("flag", JT_AS_BOOL(sample, flag), JT_OPTIONAL),
    JT_FIELD("view", JT_AS_STR(sample, view), JT_OPTIONAL),
    JT_FIELD("name", JT_AS_CHARS(sample, name), JT_OPTIONAL),
    JT_FIELD("paint", JT_AS_ENUM(sample, paint, color_names), JT_OPTIONAL),
    JT_FIELD("any", JT_AS_VALUE(sample, any), JT_OPTIONAL),
    JT_FIELD("best", JT_AS_STRUCT(sample, best, line_item_fields), JT_OPTIONAL),
    JT_ARRAY_FIELD("items", sample, items, JT_AS_STRUCT(sample, items[0], line_item_fields),
                   JT_AS_INTEGER(sample, item_count), JT_OPTIONAL),
    JT_ARRAY_FIELD("point", sample, point, JT_AS_DOUBLE(sample, point[0]), JT_FULL, JT_OPTIONAL),
    JT_ARRAY_FIELD("grid", sample, grid, JT_AS_STRUCT(sample, grid[0], row_fields),
                   JT_AS_RANGE(sample, row_count, 1, 2), JT_OPTIONAL),
    JT_IGNORE_OTHER_KEYS,
};

#endif
