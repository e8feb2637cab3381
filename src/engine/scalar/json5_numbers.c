/*
 * The numbers of JSON5. One that JSON lacks, such as +1, .5, 5. or 0xFF, is spelled anew as JSON,
 * and all else in the library sees only that spelling.
 */
#include "engine/scalar/scanner.h"
#include "number/decimal.h"

/* These reach the largest double. Their conversion to decimal takes quadratic time. */
enum { MOST_HEX_DIGITS = 256, MOST_DIGITS_FROM_HEX = 309 };

/* A number without its sign. A hexadecimal one has only `whole`. */
typedef struct number_parts {
    jt_str whole, fraction, exponent; /* the last with its letter */
    bool is_hex, has_point;
} number_parts;

static jt_str text_since(const jt_scanner *s, size_t start)
{
    return (jt_str){(const char *)s->text + start, s->at - start};
}

static jt_str scan_run_of_digits(jt_scanner *s, bool hex)
{
    const size_t start = s->at;
    while (hex ? jt_hex_value(jt_peek(s, 0)) >= 0 : jt_is_digit(jt_peek(s, 0)))
        s->at++;
    return text_since(s, start);
}

static bool refuse_without_digit(jt_scanner *s, const char *message)
{
    return s->at == s->len
               ? jt_refuse_cut_short(s, "unexpected end: the text is cut short inside a number")
               : jt_refuse(s, JT_ERR_NUMBER, s->at, message);
}

static bool scan_number_parts(jt_scanner *s, number_parts *n)
{
    n->is_hex = jt_peek(s, 0) == '0' && (jt_peek(s, 1) | 0x20) == 'x';
    s->at += n->is_hex ? 2 : 0;
    const size_t start = s->at;
    n->whole = scan_run_of_digits(s, n->is_hex);
    if (n->is_hex && n->whole.len > MOST_HEX_DIGITS)
        return jt_refuse(s, JT_ERR_NUMBER, start + MOST_HEX_DIGITS,
                         "a hexadecimal number of more than 256 digits: make it a string");
    if (n->is_hex)
        return n->whole.len > 0 || refuse_without_digit(s, "expected a hex digit after 0x");
    if (n->whole.len > 1 && n->whole.ptr[0] == '0')
        return jt_refuse(s, JT_ERR_NUMBER, start + 1, JT_LEADING_ZERO_MESSAGE);

    n->has_point = jt_peek(s, 0) == '.';
    s->at += n->has_point;
    n->fraction = scan_run_of_digits(s, false);
    if (n->whole.len + n->fraction.len == 0)
        return refuse_without_digit(s, "expected a digit");
    const size_t letter = s->at;
    if ((jt_peek(s, 0) | 0x20) == 'e') {
        s->at += jt_peek(s, 1) == '+' || jt_peek(s, 1) == '-' ? 2 : 1;
        if (scan_run_of_digits(s, false).len == 0)
            return refuse_without_digit(s, "expected a digit in the exponent");
    }
    n->exponent = text_since(s, letter);
    return true;
}

static char *put_hex_as_decimal(char *to, jt_str hex)
{
    uint8_t digits[MOST_DIGITS_FROM_HEX] = {0}; /* the lowest first */
    size_t count = 1;
    for (size_t h = 0; h < hex.len; h++) {
        unsigned carry = (unsigned)jt_hex_value(hex.ptr[h]);
        for (size_t i = 0; i < count || carry > 0; i++, carry /= 10) {
            carry += digits[i] * 16u;
            digits[i] = (uint8_t)(carry % 10);
            count = jt_max(count, i + 1);
        }
    }
    while (count > 0)
        *to++ = (char)('0' + digits[--count]);
    return to;
}

static char *put_digits_or_zero(char *to, jt_str digits)
{
    *to = '0';
    memcpy(to, digits.ptr, digits.len);
    return to + jt_max(digits.len, 1);
}

/* Two decimal digits are more than a hexadecimal one needs. NULL if the memory ran out. */
static jt_respelled_span *respell(jt_builder *b, const number_parts *n, bool negative,
                                  jt_range span)
{
    jt_respelled_span *const record = jt_builder_record(
        b, sizeof *record + (n->is_hex ? jt_array_size(span.len, 2) : span.len + 1));
    if (!record)
        return NULL;
    char *const start = (char *)(record + 1), *p = start;
    if (negative)
        *p++ = '-';
    p = n->is_hex ? put_hex_as_decimal(p, n->whole) : put_digits_or_zero(p, n->whole);
    if (n->has_point) {
        *p++ = '.';
        p = put_digits_or_zero(p, n->fraction);
    }
    if (n->exponent.len > 0)
        p = put_digits_or_zero(p, n->exponent);
    *record = (jt_respelled_span){span, {start, (size_t)(p - start)}};
    return record;
}

/* JSON5 has NaN and Infinity in this one case of letters. */
static bool scan_json5_not_finite(jt_scanner *s, size_t start, uint64_t *word)
{
    const jt_str name = jt_peek(s, 0) == 'N' ? (jt_str){"NaN", 3} : (jt_str){"Infinity", 8};
    const size_t len = jt_min(name.len, s->len - s->at);
    if (memcmp(s->text + s->at, name.ptr, len) != 0) {
        s->at = start;
        return false;
    }
    if (len < name.len)
        return jt_refuse_cut_short(s, "unexpected end: the text is cut short inside a word");
    s->at += len;
    const jt_not_finite found = jt_read_not_finite(text_since(s, start));
    *word = jt_builder_big_number(s->builder, JT_TAPE_BIG_DOUBLE, found.name, found.bits, true);
    return true;
}

bool jt_scan_json5_number(jt_scanner *s, uint64_t *word, uint64_t *span)
{
    const size_t start = s->at;
    const int sign = jt_peek(s, 0);
    s->at += sign == '-' || sign == '+';
    const int first = jt_peek(s, 0);
    if (first == 'N' || first == 'I')
        return scan_json5_not_finite(s, start, word);
    if (s->at == start && first != '.' && !jt_is_digit(first))
        return false;
    number_parts n = {0};
    if (!scan_number_parts(s, &n))
        return false;

    jt_builder *const b = s->builder;
    const bool integer = !n.has_point && n.exponent.len == 0;
    if (sign != '+' && !n.is_hex && n.whole.len > 0 && n.has_point == (n.fraction.len > 0)) {
        *word = jt_number_word(b, text_since(s, start), integer);
        return true;
    }
    const jt_respelled_span *const record =
        respell(b, &n, sign == '-', (jt_range){start, s->at - start});
    if (!record)
        return false;
    *word = jt_number_word(b, record->json, integer);
    *span = jt_record_word(JT_SPAN_RECORD | JT_SPAN_RESPELLED, record);
    /* The writer would take a plain double's spelling straight from the text. */
    if (b->slot_words == 2 && *word >= JT_TAPE_DOUBLE) {
        const double value = jt_tape_double(*word);
        *word = jt_builder_big_number(b, JT_TAPE_BIG_DOUBLE, record->json, jt_load_native64(&value),
                                      true);
    }
    return true;
}
