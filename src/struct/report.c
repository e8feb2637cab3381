#include "struct/report.h"

#include "base/pointer.h"
#include "base/unicode.h"

/* A longer place is cut short, so that there is always room for the cause. */
enum { PLACE_LIMIT = 150 };

static const char ellipsis[] = "...";

/* Text that ends in an ellipsis, after a whole character, if it would pass `limit`. */
typedef struct line {
    char *bytes;
    size_t len;
    size_t limit;
    bool full;
} line;

static void add_to_line(line *l, const char *bytes, size_t len)
{
    if (l->full)
        return;
    l->full = l->len + len + strlen(ellipsis) > l->limit;
    if (l->full) {
        bytes = ellipsis;
        len = strlen(ellipsis);
    }
    memcpy(l->bytes + l->len, bytes, len);
    l->len += len;
    l->bytes[l->len] = 0;
}

static void add_text(line *l, const char *text)
{
    add_to_line(l, text, strlen(text));
}

static void add_integer(line *l, jt_wide value)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%s%llu", value < 0 ? "-" : "",
                   (unsigned long long)(value < 0 ? -value : value));
    add_text(l, digits);
}

/* As in a JSON Pointer. Keys come from strangers and go to logs, so controls are escaped too. */
static void add_key(line *l, const char *key, size_t len)
{
    const uint8_t *const bytes = (const uint8_t *)key;
    for (size_t at = 0, size; at < len && !l->full; at += size) {
        uint32_t code;
        size = jt_read_character(bytes + at, len - at, &code);
        if (size == 0) { /* only a field's own name can be other than UTF-8 */
            size = 1;
            code = bytes[at];
        }
        if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
            char escape[8];
            (void)snprintf(escape, sizeof escape, "\\u%04x", code);
            add_text(l, escape);
        } else if (jt_pointer_escape(key[at])) {
            add_text(l, jt_pointer_escape(key[at]));
        } else {
            add_to_line(l, key + at, size);
        }
    }
}

static void add_trail(line *l, const jt_trail *trail)
{
    if (!trail)
        return;
    add_trail(l, trail->outer);
    add_text(l, "/");
    if (trail->key)
        add_key(l, trail->key, trail->key_len);
    else
        add_integer(l, trail->index);
}

static void add_names(line *l, const jt_storage *s)
{
    const char *separator = "one of \"";
    for (jt_wide value = 0; value <= s->max_; value++) {
        const char *const name = jt_enum_name(s, value);
        if (name) {
            add_text(l, separator);
            add_text(l, name);
            add_text(l, "\"");
            separator = ", \"";
        }
    }
}

static void add_array(line *l, const jt_field *field)
{
    const jt_bounds count = jt_count_bounds(field);
    add_text(l, "an array of ");
    if (count.min == 0) {
        add_text(l, "at most ");
    } else if (count.min != count.max) {
        add_integer(l, count.min);
        add_text(l, " to ");
    }
    add_integer(l, count.max);
    add_text(l, count.max == 1 ? " element" : " elements");
}

static void add_expected(line *l, const jt_storage *s)
{
    for (size_t depth = 0; depth < JT_MAX_TABLE_DEPTH && s->kind_ == JT_KIND_STRUCT_; depth++) {
        const jt_field *const inner = s->table_;
        if (!jt_table_is_whole_value(inner) || !jt_field_is_sound(inner))
            break;
        if (inner->capacity_) {
            add_array(l, inner);
            return;
        }
        s = &inner->value_;
    }
    switch (s->kind_) {
    case JT_KIND_SIGNED_:
    case JT_KIND_UNSIGNED_:
        add_text(l, "an integer from ");
        add_integer(l, jt_storage_bounds(s).min);
        add_text(l, " to ");
        add_integer(l, jt_storage_bounds(s).max);
        break;
    case JT_KIND_DOUBLE_:
        add_text(l, "a number in the range of a double");
        break;
    case JT_KIND_FLOAT_:
        add_text(l, "a number in the range of a float");
        break;
    case JT_KIND_BOOL_:
        add_text(l, "true or false");
        break;
    case JT_KIND_STR_:
        add_text(l, "a string");
        break;
    case JT_KIND_CHARS_:
        add_text(l, "a string of at most ");
        add_integer(l, (jt_wide)s->size_ - 1);
        add_text(l, s->size_ == 2 ? " byte" : " bytes");
        break;
    case JT_KIND_ENUM_:
        add_names(l, s);
        break;
    case JT_KIND_VALUE_:
        add_text(l, "a value");
        break;
    default:
        add_text(l, "an object");
    }
}

/* Fills in all but the end of the message. */
static line begin_report(jt_struct_error *err, jt_fault fault, const char *cause)
{
    line l = {err->message, 0, PLACE_LIMIT, false};
    add_trail(&l, fault.trail);
    err->status = fault.status;
    err->place_len = (uint32_t)l.len;
    err->value = fault.value;
    memset(err->reserved, 0, sizeof err->reserved);
    l.limit = sizeof err->message - 1;
    l.full = false;
    if (fault.trail)
        add_text(&l, ": ");
    add_text(&l, cause);
    return l;
}

static line begin_expected(jt_struct_error *err, jt_fault fault)
{
    return begin_report(err, fault,
                        fault.status == JT_ERR_NOT_FOUND ? "missing: expected " : "expected ");
}

jt_status jt_report_success(jt_struct_error *err)
{
    return jt_report_cause(err, (jt_fault){.status = JT_OK}, "ok");
}

jt_status jt_report_cause(jt_struct_error *err, jt_fault fault, const char *cause)
{
    if (err)
        begin_report(err, fault, cause);
    return fault.status;
}

jt_status jt_report_element(jt_struct_error *err, jt_fault fault, const jt_storage *storage)
{
    if (err) {
        line l = begin_expected(err, fault);
        add_expected(&l, storage);
    }
    return fault.status;
}

jt_status jt_report_field(jt_struct_error *err, jt_fault fault, const jt_field *field)
{
    if (!err || !field->capacity_)
        return jt_report_element(err, fault, &field->value_);
    line l = begin_expected(err, fault);
    add_array(&l, field);
    return fault.status;
}

jt_status jt_report_faulty_table(jt_struct_error *err, const jt_trail *trail)
{
    return jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT, .trail = trail},
                           "the table of fields is faulty, or tables nest too deeply");
}
