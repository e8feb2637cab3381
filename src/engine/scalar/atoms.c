/* Numbers and bare words, a byte at a time. */
#include "engine/scalar/scanner.h"
#include "number/decimal.h"
#include "number/misleading.h"

#define SIGN_BIT ((uint64_t)1 << 63)

static inline bool scan_digits(jt_scanner *s, jt_inside part, const char *if_none)
{
    if (jt_peek(s, 0) == JT_END_OF_TEXT)
        return jt_refuse_cut_short(s, "unexpected end: the text is cut short inside a number");
    if (!jt_is_digit(jt_peek(s, 0)))
        return jt_refuse(s, JT_ERR_NUMBER, s->at, if_none);
    const size_t first = s->at;
    while (jt_is_digit(jt_peek(s, 0)))
        s->at++;
    /* Not at a first digit, which may prove to be a leading zero. */
    if (s->goes_on && s->at - first > 1)
        jt_set_mark(s, s->at - 1, part);
    return true;
}

static bool read_uint64(const uint8_t *digits, size_t len, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < len; i++) {
        const uint64_t digit = (uint64_t)(digits[i] - '0');
        if (*value > (UINT64_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return true;
}

JT_ALWAYS_INLINE uint64_t number_word(jt_builder *b, jt_str text, bool integer)
{
    const bool negative = text.ptr[0] == '-';
    const uint8_t *const digits = (const uint8_t *)text.ptr + negative;
    const size_t len = text.len - negative;

    uint64_t magnitude;
    if (integer && read_uint64(digits, len, &magnitude) && (!negative || magnitude <= SIGN_BIT))
        return negative && magnitude == 0 ? jt_double_word(0, true)
                                          : jt_builder_integer(b, magnitude, negative);

    const uint64_t bits = jt_decimal_text_to_bits(digits, len);
    if (!integer && bits != JT_INFINITY_BITS)
        return jt_decimal_text_misleads(bits, digits, len) ? jt_builder_misleading(b, text, bits)
                                                           : jt_double_word(bits, negative);
    return jt_builder_big_number(b, integer ? JT_TAPE_BIG_INTEGER : JT_TAPE_BIG_DOUBLE, text,
                                 negative ? bits | SIGN_BIT : bits, bits != JT_INFINITY_BITS);
}

uint64_t jt_number_word(jt_builder *b, jt_str text, bool integer)
{
    return number_word(b, text, integer);
}

bool jt_scan_number(jt_scanner *s, uint64_t *word)
{
    const size_t start = s->at;
    const jt_inside from = s->inside;
    if (from == JT_INSIDE_NOTHING) {
        s->at += jt_peek(s, 0) == '-';
        if (jt_peek(s, 0) == '0' && jt_is_digit(jt_peek(s, 1)))
            return jt_refuse(s, JT_ERR_NUMBER, s->at + 1, JT_LEADING_ZERO_MESSAGE);
    }
    if (!scan_digits(s, from ? from : JT_INSIDE_INTEGER, "expected a digit after the minus sign"))
        return false;
    const size_t integer_end = s->at;
    if (jt_peek(s, 0) == '.' && from < JT_INSIDE_FRACTION) {
        s->at++;
        if (!scan_digits(s, JT_INSIDE_FRACTION, "expected a digit after the decimal point"))
            return false;
    }
    if ((jt_peek(s, 0) == 'e' || jt_peek(s, 0) == 'E') && from < JT_INSIDE_EXPONENT) {
        s->at++;
        if (jt_peek(s, 0) == '+' || jt_peek(s, 0) == '-')
            s->at++;
        if (!scan_digits(s, JT_INSIDE_EXPONENT, "expected a digit in the exponent"))
            return false;
    }
    if (s->writing)
        *word = number_word(s->builder, (jt_str){(const char *)s->text + start, s->at - start},
                            s->at == integer_end);
    return true;
}

static const char cut_in_word[] = "unexpected end: the text is cut short inside a word";

static bool scan_not_finite(jt_scanner *s, uint64_t *word)
{
    const jt_not_finite found =
        jt_read_not_finite((jt_str){(const char *)s->text + s->at, s->len - s->at});
    if (!found.name.ptr)
        return found.len && jt_peek(s, found.len) == JT_END_OF_TEXT &&
               jt_refuse_cut_short(s, cut_in_word);
    s->at += found.len;
    if (s->writing)
        *word = jt_builder_big_number(s->builder, JT_TAPE_BIG_DOUBLE, found.name, found.bits, true);
    return true;
}

bool jt_scan_word(jt_scanner *s, uint64_t *word)
{
    static const struct {
        const char *text;
        uint64_t word;
    } literals[] = {{"true", JT_TAPE_TRUE}, {"false", JT_TAPE_FALSE}, {"null", JT_TAPE_NULL}};

    for (size_t i = 0; i < JT_COUNT_OF(literals); i++) {
        const char *const text = literals[i].text;
        size_t len = 0;
        while (text[len] && jt_peek(s, len) == text[len])
            len++;
        if (!text[len]) {
            s->at += len;
            if (s->writing)
                *word = literals[i].word;
            return true;
        }
        if (len && jt_peek(s, len) == JT_END_OF_TEXT)
            return jt_refuse_cut_short(s, cut_in_word);
    }
    return (s->flags & JT_ALLOW_NAN_INF) && scan_not_finite(s, word);
}
