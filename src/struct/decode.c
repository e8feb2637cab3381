/* jt_decode. One walk runs twice: to check all, and only then to store. */
#include "jtape/inline.h"
#include "struct/float.h"
#include "struct/report.h"

typedef struct decoder {
    bool storing;
    size_t depth;
    jt_struct_error *err;
} decoder;

static void store(const decoder *d, char *member, const void *value, size_t size)
{
    if (d->storing)
        memcpy(member, value, size);
}

/* ---- Scalars --------------------------------------------------------------------------------- */

static jt_status decode_integer(const decoder *d, jt_value v, const jt_storage *s, char *member)
{
    int64_t as_signed = 0;
    uint64_t as_unsigned = 0;
    const bool is_signed = s->kind_ == JT_KIND_SIGNED_;
    const jt_status status =
        is_signed ? jt_inline_as_int64(v, &as_signed) : jt_inline_as_uint64(v, &as_unsigned);
    if (status)
        return status;
    const jt_wide value = is_signed ? (jt_wide)as_signed : (jt_wide)as_unsigned;
    if (d->storing)
        jt_integer_store(s, member, value);
    return d->storing || jt_is_within(value, jt_storage_bounds(s)) ? JT_OK : JT_ERR_RANGE;
}

static jt_status decode_float(const decoder *d, jt_value v, char *member)
{
    double wide = 0;
    float narrow = 0;
    const jt_status status = jt_inline_as_double(v, &wide);
    if (status || !jt_float_narrow(wide, &narrow))
        return status ? status : JT_ERR_RANGE;
    store(d, member, &narrow, sizeof narrow);
    return JT_OK;
}

static jt_status decode_enum(const decoder *d, jt_str text, const jt_storage *s, char *member)
{
    for (int64_t value = 0; value <= s->max_; value++) {
        const char *const name = jt_enum_name(s, value);
        if (name && jt_str_equals(text, name)) {
            if (d->storing)
                jt_integer_store(s, member, value);
            return JT_OK;
        }
    }
    return JT_ERR_RANGE;
}

static bool holds_nul(jt_value v)
{
    jt_str text = {NULL, 0};
    return !jt_inline_as_string(v, &text) && memchr(text.ptr, 0, text.len);
}

static jt_status decode_string(const decoder *d, jt_value v, const jt_storage *s, char *member)
{
    jt_str text = {NULL, 0};
    const jt_status status = jt_inline_as_string(v, &text);
    if (status)
        return status;
    if (s->kind_ == JT_KIND_ENUM_)
        return decode_enum(d, text, s, member);
    if (s->kind_ == JT_KIND_STR_) {
        store(d, member, &text, sizeof text);
        return JT_OK;
    }
    if (d->storing)
        return jt_str_copy(text, member, s->size_);
    return text.len >= s->size_ || holds_nul(v) ? JT_ERR_RANGE : JT_OK;
}

static jt_status decode_scalar(const decoder *d, jt_value v, const jt_storage *s, char *member)
{
    double number = 0;
    bool truth = false;
    jt_status status = JT_OK;
    switch (s->kind_) {
    case JT_KIND_SIGNED_:
    case JT_KIND_UNSIGNED_:
        return decode_integer(d, v, s, member);
    case JT_KIND_DOUBLE_:
        status = jt_inline_as_double(v, &number);
        store(d, member, &number, sizeof number);
        return status;
    case JT_KIND_FLOAT_:
        return decode_float(d, v, member);
    case JT_KIND_BOOL_:
        status = jt_inline_as_bool(v, &truth);
        store(d, member, &truth, sizeof truth);
        return status;
    case JT_KIND_VALUE_:
        store(d, member, &v, sizeof v);
        return JT_OK;
    default:
        return decode_string(d, v, s, member);
    }
}

/* ---- Fields and tables ----------------------------------------------------------------------- */

static jt_status decode_struct(decoder *d, jt_value v, const jt_storage *s, char *base,
                               const jt_trail *trail);

static jt_status decode_element(decoder *d, jt_value v, const jt_storage *s, char *member,
                                const jt_trail *trail)
{
    if (s->kind_ == JT_KIND_STRUCT_)
        return decode_struct(d, v, s, member, trail);
    const jt_status status = decode_scalar(d, v, s, member);
    if (jt_likely(!status))
        return JT_OK;
    const jt_fault fault = {status, trail, v};
    if (s->kind_ == JT_KIND_CHARS_ && holds_nul(v))
        return jt_report_cause(d->err, fault, "expected a string without NUL characters");
    return jt_report_element(d->err, fault, s);
}

static jt_status decode_field(decoder *d, jt_value v, const jt_field *field, char *base,
                              const jt_trail *trail)
{
    const jt_storage *const s = &field->value_;
    if (!field->capacity_)
        return decode_element(d, v, s, base + s->offset_, trail);

    const size_t count = jt_inline_size(v);
    if (jt_inline_type_of(v) != JT_ARRAY)
        return jt_report_field(d->err, (jt_fault){JT_ERR_TYPE, trail, v}, field);
    if (!jt_is_within(count, jt_count_bounds(field)))
        return jt_report_field(d->err, (jt_fault){JT_ERR_RANGE, trail, v}, field);
    if (d->storing && jt_field_has_count(field))
        jt_integer_store(&field->count_, base + field->count_.offset_, count);
    jt_status status = JT_OK;
    for (size_t i = 0; i < count && !status; i++) {
        const jt_trail step = {.outer = trail, .index = i};
        status = decode_element(d, jt_inline_at(v, i), s, base + s->offset_ + i * s->size_, &step);
    }
    return status;
}

static jt_status decode_member(decoder *d, jt_value object, const jt_field *field, char *base,
                               const jt_trail *outer)
{
    const jt_trail trail = {outer, field->key_, strlen(field->key_), 0};
    const jt_value v = jt_getn(object, trail.key, trail.key_len);
    const jt_type type = jt_inline_type_of(v);
    if (field->presence_ == JT_PRESENCE_REQUIRED) {
        if (type == JT_MISSING)
            return jt_report_field(d->err, (jt_fault){JT_ERR_NOT_FOUND, &trail, object}, field);
        return decode_field(d, v, field, base, &trail);
    }
    const bool takes_null = field->value_.kind_ == JT_KIND_VALUE_ && !field->capacity_;
    const bool present = type != JT_MISSING && (type != JT_NULL || takes_null);
    if (field->presence_ == JT_PRESENCE_FLAGGED)
        store(d, base + field->flag_offset_, &present, sizeof present);
    return present ? decode_field(d, v, field, base, &trail) : JT_OK;
}

/* Keys mostly come in the table's order, so each search starts after the last match. */
static jt_status refuse_other_keys(const decoder *d, jt_value object, const jt_field *fields,
                                   size_t field_count, const jt_trail *outer)
{
    size_t next = 0;
    for (size_t i = 0; i < jt_inline_size(object); i++) {
        const jt_str key = jt_inline_key_at(object, i);
        bool known = false;
        for (size_t tried = 0; tried < field_count && !known; tried++) {
            known = jt_str_equals(key, fields[next].key_);
            next = next + 1 < field_count ? next + 1 : 0;
        }
        if (!known) {
            const jt_trail trail = {outer, key.ptr, key.len, 0};
            const jt_fault fault = {JT_ERR_UNKNOWN_KEY, &trail, jt_inline_at(object, i)};
            return jt_report_cause(d->err, fault, "unknown key");
        }
    }
    return JT_OK;
}

/* Unknown keys come first: a misspelt key explains why a required one is missing. */
static jt_status check_struct(const decoder *d, jt_value v, const jt_storage *s,
                              const jt_trail *trail)
{
    const jt_field *const fields = s->table_;
    const jt_field *const end = jt_table_end(s);
    if (!end || d->depth == JT_MAX_TABLE_DEPTH)
        return jt_report_faulty_table(d->err, trail);
    if (jt_table_is_whole_value(fields))
        return JT_OK;
    if (jt_inline_type_of(v) != JT_OBJECT)
        return jt_report_cause(d->err, (jt_fault){JT_ERR_TYPE, trail, v}, "expected an object");
    if (end->value_.kind_ == JT_KIND_STRICT_END_)
        return refuse_other_keys(d, v, fields, (size_t)(end - fields), trail);
    return JT_OK;
}

static jt_status decode_struct(decoder *d, jt_value v, const jt_storage *s, char *base,
                               const jt_trail *trail)
{
    jt_status status = d->storing ? JT_OK : check_struct(d, v, s, trail);
    d->depth++;
    for (const jt_field *field = s->table_; !status && !jt_field_is_end(field); field++)
        status = field->key_ ? decode_member(d, v, field, base, trail)
                             : decode_field(d, v, field, base, trail);
    d->depth--;
    return status;
}

jt_status jt_decode(jt_value v, const jt_field *fields, void *out, jt_struct_error *err)
{
    if (!fields || !out)
        return jt_report_cause(err, (jt_fault){JT_ERR_ARGUMENT, NULL, v},
                               "jt_decode needs a table of fields and a struct");
    if (!v.slot_)
        return jt_report_cause(err, (jt_fault){jt_status_of(v), NULL, v},
                               jt_status_name(jt_status_of(v)));
    decoder d = {.err = err};
    const jt_storage whole = jt_outermost_struct(fields);
    const jt_status status = decode_struct(&d, v, &whole, out, NULL);
    if (status)
        return status;
    d.storing = true;
    decode_struct(&d, v, &whole, out, NULL);
    return jt_report_success(err);
}
