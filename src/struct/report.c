/* Wording a jt_struct_error: the place, what was expected there, and what was found. */
#include "struct/report.h"

#include "base/pointer.h"
#include "base/unicode.h"
#include "number/binary.h"
#include "number/decimal.h"
#include "number/print.h"
#include "struct/convert.h"

/* ---- One line of text for people, in a buffer of fixed size ---------------------------------- */

/* It ends in an ellipsis, after a whole character, if it would pass `limit`; and then in a NUL. */
typedef struct jt_message {
    char *bytes;
    size_t len;
    size_t limit;
    bool full;
} jt_message;

/* Lets it go on up to a higher limit, even if it was cut. */
static void message_extend(jt_message *m, size_t limit)
{
    m->limit = limit;
    m->full = false;
}

static void add_to_message(jt_message *m, const char *bytes, size_t len)
{
    static const char ellipsis[] = "...";
    if (m->full)
        return;
    m->full = m->len + len + strlen(ellipsis) > m->limit;
    if (m->full) {
        bytes = ellipsis;
        len = strlen(ellipsis);
    }
    memcpy(m->bytes + m->len, bytes, len);
    m->len += len;
    m->bytes[m->len] = 0;
}

static void message_add(jt_message *m, const char *text)
{
    add_to_message(m, text, strlen(text));
}

static void message_add_integer(jt_message *m, uint64_t value)
{
    uint8_t digits[JT_NUMBER_ROOM];
    add_to_message(m, (const char *)digits, (size_t)(jt_put_uint64(digits, value) - digits));
}

static void message_add_int65(jt_message *m, jt_int65 value)
{
    message_add(m, value.negative ? "-" : "");
    message_add_integer(m, value.negative ? 0 - value.bits : value.bits);
}

/* Controls, line separators, and the marks that change the direction of text. */
static bool is_unsafe_in_log(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x61C || code == 0x200E ||
           code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/*
 * Untrusted text goes to logs, so controls are escaped. So are quotes and backslashes, unless
 * it is a key: that is escaped as in a JSON Pointer.
 */
static void message_add_untrusted(jt_message *m, jt_str text, bool is_key)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    for (size_t at = 0, size; at < text.len && !m->full; at += size) {
        uint32_t code;
        size = jt_read_character(bytes + at, text.len - at, &code);
        const bool is_utf8 = size > 0; /* what is to be encoded may not be */
        if (!is_utf8) {
            size = 1;
            code = bytes[at];
        }
        if (!is_utf8 || is_unsafe_in_log(code)) {
            char escape[12];
            (void)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)code);
            message_add(m, escape);
        } else if (is_key && jt_pointer_escape(text.ptr[at])) {
            message_add(m, jt_pointer_escape(text.ptr[at]));
        } else if (!is_key && (code == '"' || code == '\\')) {
            message_add(m, code == '"' ? "\\\"" : "\\\\");
        } else {
            add_to_message(m, text.ptr + at, size);
        }
    }
}

/* Each part of a message is cut short where it would leave the next no room. */
enum { PLACE_LIMIT = 150, EXPECTED_LIMIT = 220, MESSAGE_LIMIT = 255, QUOTE_LIMIT = 44 };

/* ---- What is expected ------------------------------------------------------------------------ */

static void say_names(jt_message *m, const jt_storage *s)
{
    const char *separator = "one of \"";
    for (size_t value = 0; value < jt_enum_length(s); value++) {
        const char *const name = jt_enum_name(s, value);
        if (name) {
            message_add(m, separator);
            message_add(m, name);
            message_add(m, "\"");
            separator = ", \"";
        }
    }
}

/* `unit` is singular, and starts with a space. */
static void say_amount(jt_message *m, uint64_t amount, const char *unit)
{
    message_add_integer(m, amount);
    message_add(m, unit);
    message_add(m, amount == 1 ? "" : "s");
}

/* Adds the bounds of a length or a count. False, with nothing added, if they limit nothing. */
static bool say_bounds(jt_message *m, jt_bounds count, const char *unit)
{
    const uint64_t min = count.min.bits, max = count.max.bits;
    const bool has_most = max < INT32_MAX; /* more is the limit of a type, not of the API */
    if (!has_most && min == 0)
        return false;
    message_add(m, !has_most ? " of at least " : min == 0 ? " of at most " : " of ");
    if (has_most && min != 0 && min != max) {
        message_add_integer(m, min);
        message_add(m, " to ");
    }
    say_amount(m, has_most ? max : min, unit);
    return true;
}

static void say_container(jt_message *m, const jt_field *field)
{
    const bool is_map = field->form_ == JT_FORM_MAP_;
    message_add(m, is_map ? "an object" : "an array");
    say_bounds(m, jt_count_bounds(field), is_map ? " member" : " element");
}

static void say_real(jt_message *m, double value, bool is_float)
{
    uint8_t spelled[JT_NUMBER_ROOM];
    *jt_put_double(spelled, jt_bits_of(is_float ? jt_float_widen((float)value) : value)) = 0;
    message_add(m, (const char *)spelled);
}

static void say_reals(jt_message *m, const jt_storage *s)
{
    const bool is_float = jt_storage_is_float(s);
    const bool has_low = s->has_range_ && jt_is_finite(s->low_);
    const bool has_high = s->has_range_ && jt_is_finite(s->high_);
    if (!has_low && !has_high) {
        message_add(m, is_float ? "a number in the range of a float"
                                : "a number in the range of a double");
        return;
    }
    message_add(m, !has_high  ? "a number of at least "
                   : !has_low ? "a number of at most "
                              : "a number from ");
    if (has_low)
        say_real(m, s->low_, is_float);
    message_add(m, has_low && has_high ? " to " : "");
    if (has_high)
        say_real(m, s->high_, is_float);
}

static void say_text(jt_message *m, const jt_storage *s)
{
    message_add(m, "a string");
    const bool has_length = s->has_range_ && say_bounds(m, jt_stated_bounds(s), " character");
    if (s->kind_ == JT_KIND_CHARS_) {
        message_add(m, has_length ? " in at most " : " of at most ");
        say_amount(m, s->size_ - 1, " byte");
    }
}

/* `depth` stops at a table that contains itself. */
static void say_expected(jt_message *m, const jt_storage *s, size_t depth)
{
    jt_table inner;
    if (s->kind_ == JT_KIND_STRUCT_ && depth < JT_MAX_TABLE_DEPTH &&
        jt_table_check(&inner, s->table_, s->size_) && jt_table_is_whole_value(inner.fields)) {
        for (const jt_field *f = inner.fields; f < inner.end; f++) {
            message_add(m, f == inner.fields ? "" : f + 1 < inner.end ? ", " : ", or ");
            if (jt_field_has_items(f))
                say_container(m, f);
            else
                say_expected(m, &f->value_, depth + 1);
        }
        return;
    }
    if (jt_storage_is_integer(s)) {
        message_add(m, "an integer from ");
        message_add_int65(m, jt_storage_bounds(s).min);
        message_add(m, " to ");
        message_add_int65(m, jt_storage_bounds(s).max);
    } else if (jt_storage_is_real(s)) {
        say_reals(m, s);
    } else if (jt_storage_is_text(s)) {
        say_text(m, s);
    } else if (s->kind_ == JT_KIND_ENUM_) {
        say_names(m, s);
    } else if (s->kind_ == JT_KIND_CUSTOM_) {
        const char *const expected = ((const jt_custom *)s->table_)->expected;
        message_add(m, expected ? expected : "another value");
    } else {
        static const char *const words[] = {[JT_KIND_BOOL_] = "true or false",
                                            [JT_KIND_OPEN_ENUM_] = "a string",
                                            [JT_KIND_VALUE_] = "a value",
                                            [JT_KIND_STRUCT_] = "an object"};
        message_add(m, words[s->kind_]);
    }
}

/* The value of a number with a point or an exponent, which may be a valid quoted one. Else 0. */
static double value_if_no_plain_integer(jt_value v, const jt_storage *s)
{
    jt_str text;
    if (!jt_storage_is_quoted(s) || jt_as_string(v, &text))
        return jt_type_of(v) == JT_DOUBLE ? jt_double_or(v, 0) : 0;
    const bool negative = text.ptr[0] == '-';
    const char *const digits = text.ptr + negative, *const end = text.ptr + text.len, *p = digits;
    jt_take_digits(&p, end);
    const uint64_t bits =
        p == end ? 0 : jt_decimal_text_to_bits((const uint8_t *)digits, (size_t)(end - digits));
    return negative ? -JT_LOAD(double, &bits) : JT_LOAD(double, &bits);
}

/* What to say is expected if the value has the right type and size, yet is refused. Or NULL. */
static const char *special_expectation(jt_value v, const jt_storage *s)
{
    jt_str text = {NULL, 0};
    if (s->kind_ == JT_KIND_CHARS_ && !jt_as_string(v, &text) && memchr(text.ptr, 0, text.len))
        return "a string without NUL characters";
    if ((jt_storage_is_quoted(s) || jt_storage_is_proto(s)) && !jt_as_string(v, &text) &&
        !jt_is_json_number(text))
        return jt_storage_is_proto(s) ? "a number, \"NaN\", \"Infinity\" or \"-Infinity\""
                                      : "an integer as JSON spells it";
    if (jt_storage_is_integer(s)) {
        const double number = value_if_no_plain_integer(v, s);
        const double size = number < 0 ? -number : number;
        if (jt_is_whole(number) && size >= 0x1p53 && size <= 0x1p64) {
            /* It may have been rounded up from the largest integer, or down from the smallest. */
            const uint64_t inward = size < 0x1p64 ? (uint64_t)size - 1 : UINT64_MAX;
            if (jt_is_within(jt_int65_of(inward, number < 0), jt_storage_bounds(s)))
                return "an integer this large to have no point or exponent";
        }
    }
    return NULL;
}

/* ---- What was found -------------------------------------------------------------------------- */

static void say_briefly(jt_message *m, const char *quote, jt_str text)
{
    message_add(m, quote);
    if (m->full)
        return;
    m->limit = jt_max(jt_min(m->len + QUOTE_LIMIT, MESSAGE_LIMIT - 4), m->len + 3);
    message_add_untrusted(m, text, false);
    if (!m->full) {
        m->limit = MESSAGE_LIMIT;
        message_add(m, quote);
    }
}

static void say_number(jt_message *m, jt_value v)
{
    jt_str text = {NULL, 0};
    if (!jt_as_number_text(v, &text)) {
        say_briefly(m, "", text);
    } else if (jt_type_of(v) == JT_INTEGER) {
        const uint64_t unless_negative = jt_uint64_or(v, 0);
        message_add_int65(m, unless_negative ? jt_int65_unsigned(unless_negative)
                                             : jt_int65_signed(jt_int64_or(v, 0)));
    } else { /* finite, since any other double has its text */
        say_real(m, jt_double_or(v, 0), false);
    }
}

/* A string may be a secret, so it is quoted only where its spelling is at fault. */
static void say_string(jt_message *m, jt_fault fault, const jt_storage *s)
{
    jt_str text = {NULL, 0};
    jt_as_string(fault.value, &text);
    if (fault.status == JT_ERR_TYPE || !s) {
        message_add(m, "a string");
    } else if (jt_storage_is_text(s)) {
        const bool by_characters = !jt_length_is_in_range(s, text);
        message_add(m, "a string of ");
        say_amount(m, by_characters ? jt_count_characters(text) : text.len,
                   by_characters ? " character" : " byte");
    } else {
        say_briefly(m, "\"", text);
    }
}

static void say_found(jt_message *m, jt_fault fault, const jt_storage *s)
{
    const jt_type type = jt_type_of(fault.value);
    if (fault.is_absent || (type == JT_MISSING && !fault.number))
        return;
    message_extend(m, MESSAGE_LIMIT);
    message_add(m, ", found ");
    if (fault.number) {
        message_add_int65(m, *fault.number);
    } else if (type == JT_ARRAY || type == JT_OBJECT) {
        message_add(m, type == JT_ARRAY ? "an array" : "an object");
        if (fault.status == JT_ERR_RANGE) {
            message_add(m, " of ");
            message_add_integer(m, jt_size(fault.value));
        }
    } else if (type == JT_STRING) {
        say_string(m, fault, s);
    } else if (type == JT_NULL || type == JT_BOOL) {
        const bool truth = jt_bool_or(fault.value, false);
        message_add(m, type == JT_NULL ? "null" : truth ? "true" : "false");
    } else {
        say_number(m, fault.value);
    }
}

/* ---- Reports --------------------------------------------------------------------------------- */

/* Fills in all but the end of the message. */
static jt_message begin_report(jt_struct_error *err, jt_fault fault, const char *cause)
{
    jt_report_success(err);
    jt_message m = {err->message, 0, PLACE_LIMIT, false};
    for (size_t i = 0; fault.path && i < fault.path->depth && !m.full; i++) {
        const jt_struct_level *const level = &fault.path->levels[i];
        const jt_str key = jt_level_key(level);
        message_add(&m, "/");
        if (key.ptr)
            message_add_untrusted(&m, key, true);
        else
            message_add_integer(&m, level->taken - 1);
    }
    err->status = fault.status;
    err->place_len = (uint32_t)m.len;
    err->value = fault.value;
    message_extend(&m, MESSAGE_LIMIT);
    message_add(&m, m.len ? ": " : "");
    message_add(&m, cause);
    return m;
}

static jt_message begin_expected(jt_struct_error *err, jt_fault fault)
{
    jt_message m = begin_report(err, fault, fault.is_absent ? "missing: expected " : "expected ");
    message_extend(&m, fault.is_absent ? MESSAGE_LIMIT : EXPECTED_LIMIT);
    return m;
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
        jt_message m = begin_expected(err, fault);
        const char *const special = special_expectation(fault.value, storage);
        if (special)
            message_add(&m, special);
        else
            say_expected(&m, storage, 0);
        say_found(&m, fault, storage);
    }
    return fault.status;
}

jt_status jt_report_field(jt_struct_error *err, jt_fault fault, const jt_field *field)
{
    if (!err || !jt_field_has_items(field))
        return jt_report_element(err, fault, &field->value_);
    jt_message m = begin_expected(err, fault);
    say_container(&m, field);
    say_found(&m, fault, NULL);
    return fault.status;
}

jt_status jt_report_faulty_table(jt_struct_error *err, const jt_struct_path *path,
                                 const char *fault, const jt_field *faulty_field)
{
    if (!err)
        return JT_ERR_ARGUMENT;
    jt_message m = begin_report(err, (jt_fault){.status = JT_ERR_ARGUMENT, .path = path}, fault);
    if (faulty_field && faulty_field->key_) {
        message_add(&m, ", in the field ");
        say_briefly(&m, "\"", (jt_str){faulty_field->key_, strlen(faulty_field->key_)});
    }
    return JT_ERR_ARGUMENT;
}

jt_status jt_report_tables(jt_struct_error *err, const jt_struct_path *path,
                           const jt_tables *tables)
{
    const jt_status status = tables->arena->pool->heap.failure;
    return tables->fault ? jt_report_faulty_table(err, path, tables->fault, tables->faulty_field)
                         : jt_report_cause(err, (jt_fault){.status = status, .path = path},
                                           jt_status_name(status));
}

jt_status jt_report_parse(jt_struct_error *err, const jt_error *cause)
{
    if (!err)
        return cause->status;
    jt_message m = begin_report(err, (jt_fault){.status = cause->status}, "");
    if (cause->line) {
        message_add_integer(&m, cause->line);
        message_add(&m, ":");
        message_add_integer(&m, cause->column);
        message_add(&m, ": ");
    }
    message_add(&m, cause->message);
    err->line = cause->line;
    err->column = cause->column;
    return cause->status;
}

/* Returns the pointer's length, and writes it only if `out` is set. */
static size_t spell_whole_pointer(const jt_struct_path *path, char *out)
{
    uint64_t len = 0;
    for (const jt_struct_level *level = path->levels; level < path->levels + path->depth; level++) {
        uint8_t index[JT_NUMBER_ROOM];
        jt_str token = jt_level_key(level);
        if (!token.ptr)
            token = (jt_str){(const char *)index,
                             (size_t)(jt_put_uint64(index, level->taken - 1) - index)};
        if (out)
            out[len] = '/';
        len++;
        for (size_t i = 0; i < token.len; i++) {
            const char *const escape = jt_pointer_escape(token.ptr[i]);
            const size_t size = escape ? 2 : 1;
            if (out)
                memcpy(out + len, escape ? escape : token.ptr + i, size);
            len += size;
        }
    }
    return jt_bounded_size(len);
}

void jt_report_pointer(jt_struct_error *err, const jt_struct_path *path, jt_arena *arena)
{
    char *const text = err ? jt_arena_allocate(arena, spell_whole_pointer(path, NULL) + 1) : NULL;
    if (!text)
        return;
    err->pointer = (jt_str){text, spell_whole_pointer(path, text)};
    text[err->pointer.len] = 0;
}
