/* A query's names and literals. */
#include "base/str.h"
#include "jsonpath/grammar.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/unicode.h"

bool jt_query_fail(jt_query_reader *r, jt_status status, size_t offset, const char *message)
{
    jt_error_set(r->err, status, message);
    r->err->offset = offset;
    return false;
}

static bool next_is_within(const jt_query_reader *r, char low, char high)
{
    return jt_query_peek(r) >= low && jt_query_peek(r) <= high;
}

/* Returns whether there were any. */
static bool pass_query_digits(jt_query_reader *r)
{
    const size_t start = r->at;
    while (next_is_within(r, '0', '9'))
        r->at++;
    return r->at > start;
}

static jt_str query_text_from(const jt_query_reader *r, size_t start)
{
    return (jt_str){r->text.ptr + start, r->at - start};
}

jt_str jt_query_take_word(jt_query_reader *r)
{
    const size_t start = r->at;
    while (next_is_within(r, 'a', 'z') ||
           (r->at > start && (next_is_within(r, '0', '9') || jt_query_peek(r) == '_')))
        r->at++;
    return query_text_from(r, start);
}

/* ---- Registers ------------------------------------------------------------------------------- */

static void add_register_text(jt_query_reader *r, jt_str json)
{
    jt_jsonpath *const path = r->path;
    jt_assert(path->registers_len + json.len < path->registers_capacity);
    memcpy(path->registers_text + path->registers_len, json.ptr, json.len);
    path->registers_len += json.len;
}

uint32_t jt_query_add_register(jt_query_reader *r, jt_str json)
{
    add_register_text(r, (jt_str){r->path->register_count ? "," : "[", 1});
    add_register_text(r, json);
    return r->path->register_count++;
}

/* ---- Numbers --------------------------------------------------------------------------------- */

bool jt_query_at_number(const jt_query_reader *r)
{
    return jt_query_peek(r) == '-' || next_is_within(r, '0', '9');
}

static bool pass_signed_digits(jt_query_reader *r)
{
    jt_query_take(r, "-");
    const size_t first = r->at;
    if (!pass_query_digits(r))
        return jt_query_refuse(r, first, "expected a digit");
    if (r->text.ptr[first] == '0' && r->at > first + 1)
        return jt_query_refuse(r, first, "a number cannot have a leading zero");
    return true;
}

bool jt_query_read_integer(jt_query_reader *r, int64_t *value)
{
    const size_t start = r->at;
    const bool negative = jt_query_peek(r) == '-';
    if (!pass_signed_digits(r))
        return false;
    int64_t magnitude = 0;
    for (size_t i = start + negative; i < r->at; i++) {
        magnitude = magnitude * 10 + (r->text.ptr[i] - '0');
        if (magnitude >= (int64_t)1 << 53)
            return jt_query_refuse(r, start, "an index must be less than 2^53 in size");
    }
    if (negative && magnitude == 0)
        return jt_query_refuse(r, start, "-0 is not an index: write 0");
    *value = negative ? -magnitude : magnitude;
    return true;
}

bool jt_query_read_number(jt_query_reader *r, uint32_t *added)
{
    const size_t start = r->at;
    if (!pass_signed_digits(r))
        return false;
    if (jt_query_take(r, ".") && !pass_query_digits(r))
        return jt_query_refuse(r, r->at, "expected a digit after the point");
    if (jt_query_take(r, "e") || jt_query_take(r, "E")) {
        r->at += jt_query_peek(r) == '+' || jt_query_peek(r) == '-';
        if (!pass_query_digits(r))
            return jt_query_refuse(r, r->at, "expected a digit in the exponent");
    }
    *added = jt_query_add_register(r, query_text_from(r, start));
    return true;
}

/* ---- Strings --------------------------------------------------------------------------------- */

static const jt_str json_quote = {"\"", 1};

bool jt_query_at_string(const jt_query_reader *r)
{
    return jt_query_peek(r) == '\'' || jt_query_peek(r) == '"';
}

static bool take_utf16_unit(jt_query_reader *r, uint32_t *unit)
{
    *unit = 0;
    for (int i = 0; i < 4; i++, r->at++) {
        const int digit = jt_hex_value(jt_query_peek(r));
        if (digit < 0)
            return false;
        *unit = *unit << 4 | (uint32_t)digit;
    }
    return true;
}

/* After a backslash: passes any escape that JSON has too, other than that of its quote. */
static bool pass_json_escape(jt_query_reader *r)
{
    const size_t backslash = r->at - 1;
    if (jt_query_peek(r) && strchr("bfnrt/\\", jt_query_peek(r))) {
        r->at++;
        return true;
    }
    uint32_t unit, second;
    if (!jt_query_take(r, "u"))
        return jt_query_refuse(r, backslash, "unknown escape: write \\\\ for a backslash");
    if (!take_utf16_unit(r, &unit))
        return jt_query_refuse(r, backslash, "\\u needs four hex digits");
    if (!jt_is_surrogate(unit) || (jt_is_high_surrogate(unit) && jt_query_take(r, "\\u") &&
                                   take_utf16_unit(r, &second) && jt_is_low_surrogate(second)))
        return true;
    return jt_query_refuse(r, backslash, "this \\u escape is half of a surrogate pair");
}

bool jt_query_read_string(jt_query_reader *r, uint32_t *added)
{
    const size_t opening = r->at++;
    const char quote = r->text.ptr[opening];
    *added = jt_query_add_register(r, json_quote);
    while (r->at < r->text.len) {
        size_t start = r->at;
        char c = r->text.ptr[r->at++];
        if (c == quote) {
            add_register_text(r, json_quote);
            return true;
        }
        if ((uint8_t)c < ' ')
            return jt_query_refuse(r, start, "a control character in a string must be escaped");
        if (c == '\\' && jt_query_peek(r) == quote) {
            c = quote;
            start = r->at++;
        } else if (c == '\\' && !pass_json_escape(r)) {
            return false;
        }
        add_register_text(r, c == '"' ? (jt_str){"\\\"", 2} : query_text_from(r, start));
    }
    return jt_query_refuse(r, opening, "this string is not closed");
}

bool jt_query_read_bare_name(jt_query_reader *r, uint32_t *added)
{
    const size_t start = r->at;
    while (next_is_within(r, 'a', 'z') || next_is_within(r, 'A', 'Z') || jt_query_peek(r) == '_' ||
           (uint8_t)jt_query_peek(r) >= 0x80 || (r->at > start && next_is_within(r, '0', '9')))
        r->at++;
    const size_t end = r->at;
    if (jt_query_take(r, "\\.")) /* as kubectl spells it */
        return jt_query_refuse(r, end, jt_dotted_name_message);
    if (r->at == start)
        return jt_query_refuse(r, start,
                               "expected a name or * after the dot: write any other key as "
                               "['key'], and an index as [0]");
    if (jt_query_peek(r) == '-')
        return jt_query_refuse(r, r->at, jt_hyphened_name_message);
    *added = jt_query_add_register(r, json_quote);
    add_register_text(r, query_text_from(r, start));
    add_register_text(r, json_quote);
    return true;
}
