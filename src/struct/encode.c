/* jt_encode. */
#include "number/binary.h"
#include "struct/float.h"
#include "struct/report.h"

typedef struct encoder {
    jt_writer *w;
    size_t depth;
    jt_struct_error *err;
} encoder;

static jt_fault fault_at(jt_status status, const jt_trail *trail)
{
    return (jt_fault){.status = status, .trail = trail};
}

/* Gives a place to what the writer returned. */
static jt_status written(const encoder *e, jt_status status, const jt_trail *trail)
{
    return status ? jt_report_cause(e->err, fault_at(status, trail), jt_status_name(status))
                  : JT_OK;
}

/* Members are read with memcpy, since a packed struct may not align them. */

static jt_str load_str(const char *member)
{
    jt_str text;
    memcpy(&text, member, sizeof text);
    return text;
}

static jt_value load_value(const char *member)
{
    jt_value v;
    memcpy(&v, member, sizeof v);
    return v;
}

static double load_double(const char *member)
{
    double number;
    memcpy(&number, member, sizeof number);
    return number;
}

static float load_float(const char *member)
{
    float number;
    memcpy(&number, member, sizeof number);
    return number;
}

/* ---- Scalars --------------------------------------------------------------------------------- */

/* Whether the member holds what jt_decode could have put there. */
static bool is_in_range(const jt_storage *s, const char *member)
{
    switch (s->kind_) {
    case JT_KIND_SIGNED_:
    case JT_KIND_UNSIGNED_:
        return jt_is_within(jt_integer_load(s, member), jt_storage_bounds(s));
    case JT_KIND_DOUBLE_:
        return jt_is_finite(load_double(member));
    case JT_KIND_FLOAT_:
        return jt_is_finite(load_float(member));
    case JT_KIND_STR_:
        return load_str(member).ptr || load_str(member).len == 0;
    case JT_KIND_CHARS_:
        return memchr(member, 0, s->size_) != NULL;
    case JT_KIND_ENUM_:
        return jt_enum_name(s, jt_integer_load(s, member)) != NULL;
    default:
        return true;
    }
}

static jt_status write_scalar(jt_writer *w, const jt_storage *s, const char *member)
{
    switch (s->kind_) {
    case JT_KIND_SIGNED_:
        return jt_write_int64(w, (int64_t)jt_integer_load(s, member));
    case JT_KIND_UNSIGNED_:
        return jt_write_uint64(w, (uint64_t)jt_integer_load(s, member));
    case JT_KIND_DOUBLE_:
        return jt_write_double(w, load_double(member));
    case JT_KIND_FLOAT_:
        return jt_write_double(w, jt_float_widen(load_float(member)));
    case JT_KIND_BOOL_:
        return jt_write_bool(w, *member != 0);
    case JT_KIND_STR_: {
        const jt_str text = load_str(member);
        return jt_write_stringn(w, text.ptr ? text.ptr : "", text.len);
    }
    case JT_KIND_CHARS_:
        return jt_write_string(w, member);
    case JT_KIND_ENUM_:
        return jt_write_string(w, jt_enum_name(s, jt_integer_load(s, member)));
    default:
        return jt_write_value(w, load_value(member));
    }
}

/* ---- Fields and tables ----------------------------------------------------------------------- */

static jt_status encode_struct(encoder *e, const jt_storage *s, const char *base,
                               const jt_trail *trail);

static jt_status encode_element(encoder *e, const jt_storage *s, const char *member,
                                const jt_trail *trail)
{
    if (s->kind_ == JT_KIND_STRUCT_)
        return encode_struct(e, s, member, trail);
    if (!is_in_range(s, member))
        return jt_report_element(e->err, fault_at(JT_ERR_RANGE, trail), s);
    return written(e, write_scalar(e->w, s, member), trail);
}

static jt_status encode_field(encoder *e, const jt_field *field, const char *base,
                              const jt_trail *trail)
{
    const jt_storage *const s = &field->value_;
    if (!field->capacity_)
        return encode_element(e, s, base + s->offset_, trail);

    const jt_wide count = jt_field_has_count(field)
                              ? jt_integer_load(&field->count_, base + field->count_.offset_)
                              : field->capacity_;
    if (!jt_is_within(count, jt_count_bounds(field)))
        return jt_report_field(e->err, fault_at(JT_ERR_RANGE, trail), field);
    jt_status status = written(e, jt_write_begin_array(e->w), trail);
    for (size_t i = 0; i < count && !status; i++) {
        const jt_trail step = {.outer = trail, .index = i};
        status = encode_element(e, s, base + s->offset_ + i * s->size_, &step);
    }
    return status ? status : written(e, jt_write_end_array(e->w), trail);
}

static bool is_left_out(const jt_field *field, const char *base)
{
    if (field->presence_ == JT_PRESENCE_FLAGGED)
        return !base[field->flag_offset_];
    if (field->presence_ == JT_PRESENCE_REQUIRED)
        return false;
    if (field->capacity_) /* none at all, where there must be some if there are any */
        return jt_field_has_count(field) && jt_count_bounds(field).min > 0 &&
               jt_integer_load(&field->count_, base + field->count_.offset_) == 0;
    const char *const member = base + field->value_.offset_;
    if (field->value_.kind_ == JT_KIND_STR_)
        return !load_str(member).ptr;
    return field->value_.kind_ == JT_KIND_VALUE_ && jt_type_of(load_value(member)) == JT_MISSING;
}

static jt_status encode_object(encoder *e, const jt_field *fields, const char *base,
                               const jt_trail *outer)
{
    jt_status status = written(e, jt_write_begin_object(e->w), outer);
    for (const jt_field *field = fields; !status && !jt_field_is_end(field); field++) {
        if (is_left_out(field, base))
            continue;
        const jt_trail trail = {outer, field->key_, strlen(field->key_), 0};
        status = written(e, jt_write_keyn(e->w, trail.key, trail.key_len), outer);
        if (!status)
            status = encode_field(e, field, base, &trail);
    }
    return status ? status : written(e, jt_write_end_object(e->w), outer);
}

static jt_status encode_struct(encoder *e, const jt_storage *s, const char *base,
                               const jt_trail *trail)
{
    const jt_field *const fields = s->table_;
    if (e->depth == JT_MAX_TABLE_DEPTH || !jt_table_end(s))
        return jt_report_faulty_table(e->err, trail);
    e->depth++;
    const jt_status status = jt_table_is_whole_value(fields)
                                 ? encode_field(e, fields, base, trail)
                                 : encode_object(e, fields, base, trail);
    e->depth--;
    return status;
}

jt_status jt_encode(jt_writer *w, const jt_field *fields, const void *in, jt_struct_error *err)
{
    encoder e = {.w = w, .err = err};
    const jt_storage whole = jt_outermost_struct(fields);
    const jt_status status =
        fields && in ? encode_struct(&e, &whole, in, NULL)
                     : jt_report_cause(err, fault_at(JT_ERR_ARGUMENT, NULL),
                                       "jt_encode needs a table of fields and a struct");
    if (!status)
        return jt_report_success(err);
    jt_writer_fail(w, status, "a struct could not be encoded: jt_encode's error names the field");
    return status;
}
