/* Reading values. */
#include <errno.h>

#include "document/doc.h"
#include "jtape/inline.h"
#include "number/binary.h"
#include "number/decimal.h"
#include "tape/word.h"

const char *jt_type_name(jt_type type)
{
    static const char *const names[] = {"missing", "null",   "boolean", "integer",
                                        "double",  "string", "array",   "object"};
    return (size_t)type < JT_COUNT_OF(names) ? names[type] : "unknown type";
}

jt_value jt_root(const jt_doc *doc)
{
    return doc && doc->root ? jt_value_at(doc, doc->root) : jt_tape_missing(JT_ERR_NOT_FOUND);
}

jt_type jt_type_of(jt_value v)
{
    return jt_inline_type_of(v);
}

jt_status jt_status_of(jt_value v)
{
    return v.slot_ ? JT_OK : jt_tape_reason(v);
}

size_t jt_size(jt_value v)
{
    return jt_inline_size(v);
}

jt_value jt_at(jt_value v, size_t i)
{
    return jt_inline_at(v, i);
}

jt_str jt_key_at(jt_value object, size_t i)
{
    return jt_inline_key_at(object, i);
}

jt_iter jt_iterate(jt_value v)
{
    return jt_inline_iterate(v);
}

JT_NOINLINE static bool next_in_any_form(jt_iter *it)
{
    return jt_inline_next(it);
}

/*
 * The steps that need a search are kept out of line, so that the others have no registers to save.
 */
bool jt_next(jt_iter *it)
{
    if (jt_unlikely(it->next_ == it->end_)) {
        if (!it->container_)
            return false;
        const jt_tape_edited *const list = jt_tape_body(it->container_);
        if (!jt_is_edited_container(it->container_) || list->holes || it->passed_ >= list->count)
            return next_in_any_form(it);
        it->next_ = list->children[it->passed_++];
        it->end_ = it->next_ + it->step_;
    }
    if (it->next_ == it->end_)
        __builtin_unreachable();
    return jt_inline_next(it);
}

jt_status jt_as_bool(jt_value v, bool *out)
{
    return jt_inline_as_bool(v, out);
}

jt_status jt_as_string(jt_value v, jt_str *out)
{
    return jt_inline_as_string(v, out);
}

static jt_status read_cstring(jt_value v, bool past_max_memory, const char **out)
{
    jt_str text = {NULL, 0};
    const jt_status status = jt_inline_as_string(v, &text);
    if (status != JT_OK)
        return status;
    /* A string is followed by its NUL, or else lies in the text, where it cannot hold one. */
    if (text.ptr[text.len] != 0)
        return jt_cstrings_get(v.doc_, text, past_max_memory, out);
    if (strlen(text.ptr) != text.len)
        return JT_ERR_RANGE;
    *out = text.ptr;
    return JT_OK;
}

jt_status jt_as_cstring(jt_value v, const char **out)
{
    return read_cstring(v, false, out);
}

typedef struct integer {
    uint64_t magnitude;
    bool negative;
} integer;

static integer from_int64(int64_t value)
{
    return (integer){value < 0 ? 0 - (uint64_t)value : (uint64_t)value, value < 0};
}

static jt_status read_whole_double(double value, integer *out)
{
    if (!jt_is_whole(value) || value <= -0x1p53 || value >= 0x1p53)
        return JT_ERR_RANGE;
    *out = from_int64((int64_t)value);
    return JT_OK;
}

JT_ALWAYS_INLINE jt_status read_integer(jt_value v, integer *out)
{
    if (!v.slot_)
        return jt_tape_reason(v);
    const uint64_t word = *v.slot_;
    if (jt_tape_is_small_integer(word)) {
        *out = from_int64(jt_small_integer_of(word));
    } else if (word >= JT_TAPE_DOUBLE) {
        return read_whole_double(jt_tape_double(word), out);
    } else if (jt_is_wide_integer(word)) {
        const uint64_t bits = *(const uint64_t *)jt_tape_record(word);
        *out = word < JT_TAPE_UINT64 ? from_int64((int64_t)bits) : (integer){bits, false};
    } else if (jt_is_misleading(word)) {
        return JT_ERR_RANGE;
    } else if (jt_is_big_number(word)) {
        return read_whole_double(((const jt_tape_number *)jt_tape_record(word))->nearest, out);
    } else {
        return JT_ERR_TYPE;
    }
    return JT_OK;
}

jt_status jt_as_int64(jt_value v, int64_t *out)
{
    integer n = {0};
    const jt_status status = read_integer(v, &n);
    if (status != JT_OK)
        return status;
    if (!n.negative && n.magnitude > INT64_MAX)
        return JT_ERR_RANGE;
    *out = (int64_t)(n.negative ? 0 - n.magnitude : n.magnitude);
    return JT_OK;
}

jt_status jt_as_uint64(jt_value v, uint64_t *out)
{
    integer n = {0};
    const jt_status status = read_integer(v, &n);
    if (status != JT_OK)
        return status;
    if (n.negative)
        return JT_ERR_RANGE;
    *out = n.magnitude;
    return JT_OK;
}

JT_NOINLINE static jt_status record_as_double(jt_value v, double *out)
{
    if (v.slot_ && jt_is_big_number(*v.slot_)) {
        const jt_tape_number *const number = jt_tape_record(*v.slot_);
        if (!number->in_range)
            return JT_ERR_RANGE;
        *out = number->nearest;
        return JT_OK;
    }
    integer n = {0};
    const jt_status status = read_integer(v, &n);
    if (status == JT_OK) /* a cast would round as the caller's rounding mode says */
        *out = jt_tape_double(jt_double_word(jt_decimal_to_bits(n.magnitude, 0), n.negative));
    return status;
}

jt_status jt_as_double(jt_value v, double *out)
{
    if (v.slot_ && *v.slot_ >= JT_TAPE_DOUBLE)
        *out = jt_tape_double(*v.slot_);
    else if (v.slot_ && jt_tape_is_small_integer(*v.slot_))
        *out = (double)jt_small_integer_of(*v.slot_);
    else
        return record_as_double(v, out);
    return JT_OK;
}

bool jt_bool_or(jt_value v, bool fallback)
{
    jt_inline_as_bool(v, &fallback);
    return fallback;
}

int64_t jt_int64_or(jt_value v, int64_t fallback)
{
    jt_inline_as_int64(v, &fallback);
    return fallback;
}

uint64_t jt_uint64_or(jt_value v, uint64_t fallback)
{
    jt_inline_as_uint64(v, &fallback);
    return fallback;
}

double jt_double_or(jt_value v, double fallback)
{
    jt_inline_as_double(v, &fallback);
    return fallback;
}

/* The copy may pass max_memory. Otherwise a long string in a stranger's text could give NULL. */
const char *jt_cstring_or(jt_value v, const char *fallback)
{
    if (read_cstring(v, true, &fallback) != JT_ERR_NO_MEMORY || !v.slot_)
        return fallback;
    errno = ENOMEM;
    return NULL;
}

jt_status jt_span(jt_value v, jt_range *out)
{
    if (!v.slot_)
        return jt_tape_reason(v);
    if (v.doc_->head.slot_words == 1 || v.slot_[1] == JT_NO_SPAN)
        return JT_ERR_NO_SPANS;
    *out = jt_span_range(v.slot_[1]);
    return JT_OK;
}

jt_status jt_key_span(jt_value object, size_t i, jt_range *out)
{
    if (jt_inline_type_of(object) == JT_ARRAY)
        return JT_ERR_TYPE;
    jt_value member = jt_inline_at(object, i);
    if (member.slot_)
        member.slot_ -= member.doc_->head.slot_words;
    return jt_span(member, out);
}

jt_status jt_as_number_text(jt_value v, jt_str *out)
{
    if (!v.slot_)
        return jt_tape_reason(v);
    const jt_type type = jt_tape_type(*v.slot_);
    if (type != JT_INTEGER && type != JT_DOUBLE)
        return JT_ERR_TYPE;
    if (jt_is_big_number(*v.slot_)) {
        *out = ((const jt_tape_number *)jt_tape_record(*v.slot_))->text;
        return JT_OK;
    }
    jt_range span = {0};
    const jt_status status = jt_span(v, &span);
    if (status == JT_OK)
        *out = jt_span_is_respelled(v.slot_[1])
                   ? ((const jt_respelled_span *)jt_tape_record(v.slot_[1]))->json
                   : (jt_str){v.doc_->text.ptr + span.offset, span.len};
    return status;
}
