/* Conversions between one JSON value and one scalar member, which all routes share. */
#ifndef JT_STRUCT_CONVERT_H
#define JT_STRUCT_CONVERT_H

#include "base/compiler.h"
#include "jtape.h"
#include "jtape/inline.h"
#include "number/binary.h"
#include "struct/field.h"
#include "tape/word.h"

/* For any kind but a struct or a custom member. */
jt_status jt_convert(jt_value v, const jt_storage *s, char *member);

/* The commonest cases of jt_convert, for a value that is not missing. False leaves it to that. */
JT_ALWAYS_INLINE bool jt_convert_quickly(jt_value v, const jt_storage *s, char *member)
{
    const uint64_t word = *v.slot_;
    if (s->has_range_)
        return false;
    if (s->kind_ == JT_KIND_STR_ && jt_tape_is_string(word)) {
        const jt_str text = jt_tape_string(v.doc_, word);
        memcpy(member + offsetof(jt_str, ptr), (const void *)&text.ptr, sizeof text.ptr);
        memcpy(member + offsetof(jt_str, len), &text.len, sizeof text.len);
        return true;
    }
    if (s->kind_ == JT_KIND_DOUBLE_ && word >= JT_TAPE_DOUBLE) {
        const double number = jt_tape_double(word);
        memcpy(member, &number, sizeof number);
        return true;
    }
    if (s->kind_ > JT_KIND_UNSIGNED_ || !jt_tape_is_small_integer(word)) {
        if (s->kind_ != JT_KIND_BOOL_ || (word | 1) != JT_TAPE_TRUE)
            return false;
        *member = (char)(word == JT_TAPE_TRUE);
        return true;
    }
    const uint64_t value = (uint64_t)jt_small_integer_of(word); /* huge if it is negative */
    if (value >> (8 * s->size_ - 1) &&
        (s->kind_ != JT_KIND_SIGNED_ || ~value >> (8 * s->size_ - 1)))
        return false;
    jt_integer_store(member, s->size_, value);
    return true;
}

/* For an integer, a double or a float, from a number's text or from what quotes hold. */
jt_status jt_convert_spelled(jt_str text, const jt_storage *s, char *member);

/* For a double or a float. `digits` is as for jt_float_narrow. */
jt_status jt_convert_real(double value, jt_str digits, const jt_storage *s, char *member);

/* The value of an enum's name, or else jt_enum_length. */
size_t jt_enum_value(const jt_storage *s, jt_str name);

/* ---- From a member to text ------------------------------------------------------------------- */

/* The name that an enum is encoded as, or {NULL, 0} if none would decode to its value. */
jt_str jt_enum_spelling(const jt_storage *s, const char *member);

/* For a jt_str or a char array. False if it has no text, or if the length is out of range. */
bool jt_load_text(const jt_storage *s, const char *member, jt_str *out);

static inline const char *jt_not_finite_word(double number)
{
    return jt_is_nan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
}

/* ---- float.c --------------------------------------------------------------------------------- */

/* Whether `value` lies exactly halfway between two floats. */
bool jt_float_is_tie(double value);

/*
 * The nearest float. False, and *out left alone, if a finite `value` overflows. `digits` is the
 * JSON number that was rounded to `value`, and decides a tie; with {NULL, 0} that goes to even.
 */
bool jt_float_narrow(double value, jt_str digits, float *out);

/* The double of the shortest decimal that stands for a finite float: 0.1 for 0.1f. */
double jt_float_widen(float value);

#endif
