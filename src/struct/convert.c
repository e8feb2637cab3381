#include "struct/convert.h"

#include "base/str.h"
#include "jtape/inline.h"
#include "number/print.h"

/* Members are written with memcpy, since a packed struct may not align them. */
JT_ALWAYS_INLINE jt_status put_member(jt_status status, char *member, const void *value,
                                      size_t size)
{
    if (member && status == JT_OK)
        memcpy(member, value, size);
    return status;
}

JT_ALWAYS_INLINE jt_status put_bounded(jt_wide value, const jt_storage *s, char *member)
{
    if (!jt_is_within(value, jt_storage_bounds(s)))
        return JT_ERR_RANGE;
    if (member)
        jt_integer_store(member, s->size_, (uint64_t)value);
    return JT_OK;
}

jt_status jt_convert_digits(jt_str text, const jt_storage *s, char *member)
{
    const size_t first = text.len > 0 && text.ptr[0] == '-';
    if (first == text.len || (text.ptr[first] == '0' && text.len > first + 1))
        return JT_ERR_RANGE;
    uint64_t magnitude = 0;
    for (size_t i = first; i < text.len; i++) {
        const uint8_t digit = (uint8_t)(text.ptr[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(magnitude, 10, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return JT_ERR_RANGE;
    }
    return put_bounded(first ? -(jt_wide)magnitude : magnitude, s, member);
}

JT_ALWAYS_INLINE jt_status convert_integer(jt_value v, const jt_storage *s, char *member)
{
    if (jt_storage_is_signed(s)) {
        int64_t value = 0;
        const jt_status status = jt_inline_as_int64(v, &value);
        return status ? status : put_bounded(value, s, member);
    }
    uint64_t value = 0;
    const jt_status status = jt_inline_as_uint64(v, &value);
    return status ? status : put_bounded(value, s, member);
}

static jt_status convert_quoted(jt_value v, const jt_storage *s, char *member)
{
    jt_str text = {NULL, 0};
    return jt_inline_as_string(v, &text) ? convert_integer(v, s, member)
                                         : jt_convert_digits(text, s, member);
}

JT_NOINLINE static jt_status convert_float(jt_value v, char *member)
{
    double wide = 0;
    const jt_status status = jt_inline_as_double(v, &wide);
    if (status)
        return status;
    /* The digits matter only at a tie. An integer has them even where it has no text. */
    uint8_t spelled[24];
    jt_str digits = {NULL, 0};
    if (jt_float_is_tie(wide) && jt_as_number_text(v, &digits) && jt_type_of(v) == JT_INTEGER) {
        const uint64_t magnitude = jt_uint64_or(v, 0 - (uint64_t)jt_int64_or(v, 0));
        digits = (jt_str){(char *)spelled, (size_t)(jt_put_uint64(spelled, magnitude) - spelled)};
    }
    float narrow = 0;
    return put_member(jt_float_narrow(wide, digits, &narrow) ? JT_OK : JT_ERR_RANGE, member,
                      &narrow, sizeof narrow);
}

int64_t jt_enum_value(const jt_storage *s, jt_value v)
{
    jt_str text = {NULL, 0};
    if (jt_inline_as_string(v, &text))
        return -1;
    const char *const *const names = s->table_;
    const int64_t last = (int64_t)jt_storage_bounds(s).max;
    for (int64_t value = 0; value <= last; value++)
        if (names[value] && (text.len == 0 || names[value][0] == text.ptr[0]) &&
            jt_str_equals(text, names[value]))
            return value;
    return -1;
}

JT_NOINLINE static jt_status convert_enum(jt_value v, const jt_storage *s, char *member)
{
    const int64_t value = jt_enum_value(s, v);
    if (value < 0)
        return jt_inline_type_of(v) == JT_STRING ? JT_ERR_RANGE : JT_ERR_TYPE;
    return put_bounded(value, s, member);
}

JT_NOINLINE static jt_status convert_chars(jt_value v, const jt_storage *s, char *member)
{
    jt_str text = {NULL, 0};
    const jt_status status = jt_inline_as_string(v, &text);
    if (status || member)
        return status ? status : jt_str_copy(text, member, s->size_);
    return text.len >= s->size_ || memchr(text.ptr, 0, text.len) ? JT_ERR_RANGE : JT_OK;
}

jt_status jt_convert(jt_value v, const jt_storage *s, char *member)
{
    switch (s->kind_) {
    case JT_KIND_SIGNED_:
    case JT_KIND_UNSIGNED_:
        return convert_integer(v, s, member);
    case JT_KIND_DOUBLE_: {
        double number = 0;
        return put_member(jt_inline_as_double(v, &number), member, &number, sizeof number);
    }
    case JT_KIND_FLOAT_:
        return convert_float(v, member);
    case JT_KIND_BOOL_: {
        bool truth = false;
        return put_member(jt_inline_as_bool(v, &truth), member, &truth, sizeof truth);
    }
    case JT_KIND_STR_: {
        jt_str text = {NULL, 0};
        return put_member(jt_inline_as_string(v, &text), member, &text, sizeof text);
    }
    case JT_KIND_CHARS_:
        return convert_chars(v, s, member);
    case JT_KIND_ENUM_:
        return convert_enum(v, s, member);
    case JT_KIND_VALUE_:
        return put_member(JT_OK, member, &v, sizeof v);
    default:
        return convert_quoted(v, s, member);
    }
}
