/* Converting a value or a number's text to one member, and reading text back out of one. */
#include "struct/convert.h"

#include "base/str.h"
#include "jtape/inline.h"
#include "number/binary.h"
#include "number/decimal.h"
#include "number/misleading.h"
#include "number/print.h"

/* Members are written with memcpy, since a packed struct may not align them. */
JT_ALWAYS_INLINE jt_status put_member(jt_status status, char *member, const void *value,
                                      size_t size)
{
    if (status == JT_OK)
        memcpy(member, value, size);
    return status;
}

JT_ALWAYS_INLINE jt_status put_bounded(jt_int65 value, const jt_storage *s, char *member)
{
    if (!jt_is_within(value, jt_storage_bounds(s)))
        return JT_ERR_RANGE;
    jt_integer_store(member, s->size_, value.bits);
    return JT_OK;
}

jt_status jt_convert_real(double value, jt_str digits, const jt_storage *s, char *member)
{
    if (!jt_storage_is_float(s))
        return put_member(jt_real_is_in_range(s, value) ? JT_OK : JT_ERR_RANGE, member, &value,
                          sizeof value);
    float narrow = 0;
    const bool fits = jt_float_narrow(value, digits, &narrow) && jt_real_is_in_range(s, narrow);
    return put_member(fits ? JT_OK : JT_ERR_RANGE, member, &narrow, sizeof narrow);
}

/* False if a byte is no digit, or the number needs more than 64 bits. */
static bool read_magnitude(const uint8_t *digits, size_t len, uint64_t *magnitude)
{
    *magnitude = 0;
    for (size_t i = 0; i < len; i++) {
        const uint8_t digit = (uint8_t)(digits[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(*magnitude, 10, magnitude) ||
            __builtin_add_overflow(*magnitude, digit, magnitude))
            return false;
    }
    return true;
}

static double double_of_bits(uint64_t bits, bool negative)
{
    bits |= (uint64_t)negative << 63;
    return JT_LOAD(double, &bits);
}

/* An integer with a point or an exponent is held to the same rule as one without quotes. */
jt_status jt_convert_spelled(jt_str text, const jt_storage *s, char *member)
{
    const bool negative = text.len > 0 && text.ptr[0] == '-', is_real = jt_storage_is_real(s);
    if (!jt_is_json_number(text)) {
        const bool is_nan = jt_str_equals(text, "NaN");
        if (!is_real || !(is_nan || jt_str_equals(text, negative ? "-Infinity" : "Infinity")))
            return JT_ERR_RANGE;
        return jt_convert_real(double_of_bits(is_nan ? JT_NAN_BITS : JT_INFINITY_BITS, negative),
                               text, s, member);
    }
    const uint8_t *const digits = (const uint8_t *)text.ptr + negative;
    const size_t len = text.len - negative;
    uint64_t magnitude;
    if (is_real || !read_magnitude(digits, len, &magnitude)) {
        const uint64_t bits = jt_decimal_text_to_bits(digits, len);
        const double size = double_of_bits(bits, false);
        if (is_real)
            return bits == JT_INFINITY_BITS
                       ? JT_ERR_RANGE
                       : jt_convert_real(negative ? -size : size, text, s, member);
        if (size >= 0x1p53 || !jt_is_whole(size) || jt_decimal_text_misleads(bits, digits, len))
            return JT_ERR_RANGE;
        magnitude = (uint64_t)size;
    }
    return put_bounded(jt_int65_of(magnitude, negative), s, member);
}

JT_ALWAYS_INLINE jt_status convert_integer(jt_value v, const jt_storage *s, char *member)
{
    if (jt_storage_is_signed(s)) {
        int64_t value = 0;
        const jt_status status = jt_inline_as_int64(v, &value);
        return status ? status : put_bounded(jt_int65_signed(value), s, member);
    }
    uint64_t value = 0;
    const jt_status status = jt_inline_as_uint64(v, &value);
    return status ? status : put_bounded(jt_int65_unsigned(value), s, member);
}

JT_NOINLINE static jt_status convert_real(jt_value v, const jt_storage *s, char *member)
{
    double wide = 0;
    const jt_status status = jt_inline_as_double(v, &wide);
    if (status)
        return status;
    /* The digits matter only at a tie. An integer has them even where it has no text. */
    uint8_t spelled[JT_NUMBER_ROOM];
    jt_str digits = {NULL, 0};
    if (jt_storage_is_float(s) && jt_float_is_tie(wide) && jt_as_number_text(v, &digits) &&
        jt_type_of(v) == JT_INTEGER) {
        const uint64_t magnitude = jt_uint64_or(v, 0 - (uint64_t)jt_int64_or(v, 0));
        digits = (jt_str){(char *)spelled, (size_t)(jt_put_uint64(spelled, magnitude) - spelled)};
    }
    return jt_convert_real(wide, digits, s, member);
}

size_t jt_enum_value(const jt_storage *s, jt_str name)
{
    const char *const *const names = s->table_;
    size_t value = 0;
    while (value < jt_enum_length(s) &&
           !(names[value] && (name.len == 0 || names[value][0] == name.ptr[0]) &&
             jt_str_equals(name, names[value])))
        value++;
    return value;
}

static jt_status convert_string(jt_str text, const jt_storage *s, char *member)
{
    if (jt_storage_is_enum(s)) {
        const jt_open_enum found = {jt_enum_value(s, text), text};
        return s->kind_ == JT_KIND_ENUM_ ? put_bounded(jt_int65_unsigned(found.value), s, member)
                                         : put_member(JT_OK, member, &found, sizeof found);
    }
    if (!jt_storage_is_text(s))
        return jt_storage_is_quoted(s) || jt_storage_is_proto(s)
                   ? jt_convert_spelled(text, s, member)
                   : JT_ERR_TYPE;
    if (!jt_length_is_in_range(s, text))
        return JT_ERR_RANGE;
    return s->kind_ == JT_KIND_CHARS_ ? jt_str_copy(text, member, s->size_)
                                      : put_member(JT_OK, member, &text, sizeof text);
}

jt_status jt_convert(jt_value v, const jt_storage *s, char *member)
{
    if (s->kind_ == JT_KIND_VALUE_)
        return put_member(JT_OK, member, &v, sizeof v);
    if (jt_tape_is_string(*v.slot_))
        return convert_string(jt_tape_string(v.doc_, *v.slot_), s, member);
    if (jt_storage_is_integer(s))
        return convert_integer(v, s, member);
    if (s->kind_ != JT_KIND_BOOL_)
        return jt_storage_is_real(s) ? convert_real(v, s, member) : JT_ERR_TYPE;
    bool truth = false;
    return put_member(jt_inline_as_bool(v, &truth), member, &truth, sizeof truth);
}

jt_str jt_enum_spelling(const jt_storage *s, const char *member)
{
    const uint64_t value = jt_enum_load(s, member);
    const char *const known = jt_enum_name(s, value);
    if (known)
        return (jt_str){known, strlen(known)};
    const jt_str name =
        s->kind_ == JT_KIND_OPEN_ENUM_ ? JT_LOAD(jt_open_enum, member).name : (jt_str){NULL, 0};
    return name.ptr && jt_enum_value(s, name) == value ? name : (jt_str){NULL, 0};
}

bool jt_load_text(const jt_storage *s, const char *member, jt_str *out)
{
    if (s->kind_ == JT_KIND_STR_) {
        *out = JT_LOAD(jt_str, member);
        out->ptr = out->ptr || out->len ? out->ptr : "";
    } else {
        const char *const nul = memchr(member, 0, s->size_);
        *out = nul ? (jt_str){member, (size_t)(nul - member)} : (jt_str){NULL, 0};
    }
    return out->ptr && jt_length_is_in_range(s, *out);
}
