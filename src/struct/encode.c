/* jt_encode. Like decoding, it keeps a level of the path for each open container. */
#include "number/binary.h"
#include "number/print.h"
#include "os/grow.h"
#include "struct/convert.h"
#include "struct/report.h"
#include "struct/table.h"

enum { RECENT_TABLES = 8 };

typedef struct encoder {
    jt_writer *w;
    jt_struct_error *err;
    jt_struct_path path;
    jt_heap heap;                    /* set once the path outgrows `first_levels` */
    jt_table checked[RECENT_TABLES]; /* so that an array's table is not checked for each element */
    jt_struct_level first_levels[JT_INLINE_LEVELS];
} encoder;

static jt_fault fault_at(const encoder *e, jt_status status)
{
    return (jt_fault){.status = status, .path = &e->path};
}

/* Gives a place to what the writer returned. */
static jt_status written(const encoder *e, jt_status status)
{
    return status ? jt_report_cause(e->err, fault_at(e, status), jt_status_name(status)) : JT_OK;
}

/* Members are read with memcpy, since a packed struct may not align them. */
#define LOAD(type, member) (*(type *)memcpy((void *)&(type){0}, member, sizeof(type)))

static const char *load_pointer(const jt_field *field, const char *base)
{
    return LOAD(const char *, base + jt_field_bytes(field).offset);
}

static jt_wide load_count(const jt_field *field, const char *base)
{
    return jt_field_has_count(field) ? jt_integer_load(&field->count_, base + field->count_.offset_)
                                     : field->array_.capacity_;
}

/* ---- Scalars --------------------------------------------------------------------------------- */

static jt_status encode_integer(const encoder *e, const jt_storage *s, const char *member)
{
    const jt_wide value = jt_integer_load(s, member);
    const bool is_enum = s->kind_ == JT_KIND_ENUM_;
    if (is_enum ? !jt_enum_name(s, value) : !jt_is_within(value, jt_storage_bounds(s))) {
        jt_fault fault = fault_at(e, JT_ERR_RANGE);
        fault.number = &value;
        return jt_report_element(e->err, fault, s);
    }
    if (is_enum)
        return written(e, jt_write_string(e->w, jt_enum_name(s, value)));
    if (!jt_storage_is_quoted(s))
        return written(e, value < 0 ? jt_write_int64(e->w, (int64_t)value)
                                    : jt_write_uint64(e->w, (uint64_t)value));
    uint8_t digits[40];
    const uint8_t *const end =
        value < 0 ? jt_put_int64(digits, (int64_t)value) : jt_put_uint64(digits, (uint64_t)value);
    return written(e, jt_write_stringn(e->w, (const char *)digits, (size_t)(end - digits)));
}

/* Whether NaN and the infinities may be written is for the writer's flags to say. */
static jt_status encode_real(const encoder *e, double number)
{
    const jt_status status = jt_write_double(e->w, number);
    if (status != JT_ERR_RANGE || jt_is_finite(number))
        return written(e, status);
    return jt_report_cause(e->err, fault_at(e, status),
                           jt_is_nan(number) ? "expected a finite number, found NaN"
                                             : "expected a finite number, found an infinity");
}

static jt_status encode_custom(const encoder *e, const jt_storage *s, const char *member)
{
    const jt_custom *const custom = s->table_;
    if (!custom->encode)
        return jt_report_faulty_table(e->err, &e->path,
                                      JT_FAULTY("a jt_custom has no encode function"), NULL);
    const jt_status status = custom->encode(e->w, member, custom->context);
    if (status == JT_ERR_RANGE || status == JT_ERR_TYPE)
        return jt_report_element(e->err, fault_at(e, status), s);
    return written(e, status);
}

static jt_status encode_scalar(const encoder *e, const jt_storage *s, const char *member)
{
    switch (s->kind_) {
    case JT_KIND_DOUBLE_:
        return encode_real(e, LOAD(double, member));
    case JT_KIND_FLOAT_: {
        const float number = LOAD(float, member);
        return encode_real(e, jt_is_finite(number) ? jt_float_widen(number) : number);
    }
    case JT_KIND_BOOL_:
        return written(e, jt_write_bool(e->w, *member != 0));
    case JT_KIND_STR_: {
        const jt_str text = LOAD(jt_str, member);
        if (!text.ptr && text.len > 0)
            return jt_report_element(e->err, fault_at(e, JT_ERR_RANGE), s);
        return written(e, jt_write_stringn(e->w, text.ptr ? text.ptr : "", text.len));
    }
    case JT_KIND_CHARS_:
        if (!memchr(member, 0, s->size_))
            return jt_report_element(e->err, fault_at(e, JT_ERR_RANGE), s);
        return written(e, jt_write_string(e->w, member));
    case JT_KIND_VALUE_:
        return written(e, jt_write_value(e->w, LOAD(jt_value, member)));
    case JT_KIND_CUSTOM_:
        return encode_custom(e, s, member);
    default:
        return encode_integer(e, s, member);
    }
}

/* ---- Opening containers ---------------------------------------------------------------------- */

/* `opened` is what writing its bracket returned. NULL once a failure is reported in *status. */
static jt_struct_level *open_level(encoder *e, jt_status opened, const char *base, size_t nesting,
                                   jt_status *status)
{
    jt_struct_path *const path = &e->path;
    *status = written(e, path->depth == JT_DEFAULT_MAX_DEPTH ? JT_ERR_DEPTH : opened);
    if (*status)
        return NULL;
    if (path->depth == path->capacity) {
        if (path->levels == e->first_levels)
            jt_heap_init_for_output(&e->heap, jt_writer_allocator(e->w));
        jt_struct_level *const levels =
            jt_grow(&e->heap, path->levels, e->first_levels, sizeof *levels, &path->capacity);
        if (!levels) {
            *status = written(e, e->heap.failure);
            return NULL;
        }
        path->levels = levels;
    }
    jt_struct_level *const level = &path->levels[path->depth++];
    level->next = level->more = NULL;
    level->base = (char *)(uintptr_t)base;
    level->taken = 0;
    level->key.ptr = NULL;
    level->nesting = nesting;
    return level;
}

/* NULL once its fault is reported. Valid until the next call. */
static const jt_table *checked_table(encoder *e, const jt_field *fields, size_t struct_size)
{
    jt_table *const table = &e->checked[(uintptr_t)fields / sizeof *fields % RECENT_TABLES];
    if (table->fields == fields && table->struct_size == struct_size)
        return table;
    if (jt_table_check(table, fields, struct_size))
        return table;
    jt_report_faulty_table(e->err, &e->path, table->fault, table->culprit);
    return NULL;
}

static jt_status encode_field(encoder *e, const jt_field *field, const char *base, size_t nesting);
static jt_status encode_only_field(encoder *e, const jt_field *field, const char *base,
                                   size_t nesting);

static jt_status encode_struct(encoder *e, const jt_storage *s, const char *base, size_t nesting)
{
    const jt_field *const fields = s->table_;
    const jt_table *const table = checked_table(e, fields, s->size_);
    if (!table)
        return JT_ERR_ARGUMENT;
    if (nesting == JT_MAX_TABLE_DEPTH)
        return jt_report_faulty_table(e->err, &e->path, JT_TABLES_TOO_DEEP, NULL);
    if (jt_table_is_whole_value(fields))
        return encode_only_field(e, fields, base, nesting + 1);

    /* A tag without a name chooses nothing, and is refused in its turn. */
    const jt_field *const tag = table->tag;
    const jt_wide choice = tag ? jt_integer_load(&tag->value_, base + tag->value_.offset_) : 0;
    const jt_field *const more =
        tag && jt_enum_name(&tag->value_, choice) ? jt_union_case(tag, (size_t)choice) : NULL;
    const jt_table *const chosen = more ? checked_table(e, more, s->size_) : NULL;
    if (more && !chosen)
        return JT_ERR_ARGUMENT;
    if (more && jt_case_fault(chosen))
        return jt_report_faulty_table(e->err, &e->path, jt_case_fault(chosen), tag);

    jt_status status;
    jt_struct_level *const level =
        open_level(e, jt_write_begin_object(e->w), base, nesting + 1, &status);
    if (level) {
        level->next = fields;
        level->more = more;
    }
    return status;
}

static jt_status encode_element(encoder *e, const jt_storage *s, const char *item, size_t nesting)
{
    return s->kind_ == JT_KIND_STRUCT_ ? encode_struct(e, s, item + s->offset_, nesting)
                                       : encode_scalar(e, s, item + s->offset_);
}

static jt_status encode_field(encoder *e, const jt_field *field, const char *base, size_t nesting)
{
    const jt_form_ form = field->form_;
    if (form == JT_FORM_SINGLE_ || form == JT_FORM_UNION_)
        return encode_element(e, &field->value_, base, nesting);

    const jt_wide count = form == JT_FORM_POINTER_ ? 1 : load_count(field, base);
    if (form != JT_FORM_POINTER_ && !jt_is_within(count, jt_count_bounds(field))) {
        jt_fault fault = fault_at(e, JT_ERR_RANGE);
        fault.number = &count;
        return jt_report_field(e->err, fault, field);
    }
    const char *const items = form == JT_FORM_ARRAY_ ? base : load_pointer(field, base);
    if (!items && count > 0)
        return jt_report_cause(e->err, fault_at(e, JT_ERR_RANGE), "the pointer is NULL");
    if (form == JT_FORM_POINTER_)
        return encode_element(e, &field->value_, items, 0);

    jt_status status =
        form == JT_FORM_MAP_ ? jt_write_begin_object(e->w) : jt_write_begin_array(e->w);
    jt_struct_level *const level =
        open_level(e, status, items, form == JT_FORM_ARRAY_ ? nesting : 0, &status);
    if (level) {
        level->field = field;
        level->count = (size_t)count;
    }
    return status;
}

/* ---- Going on with the innermost level, until it closes or opens another --------------------- */

JT_ALWAYS_INLINE bool is_left_out(const jt_field *field, const char *base)
{
    if (field->presence_.need_ != JT_NEED_OPTIONAL_)
        return jt_field_has_flag(field) && base[field->presence_.flag_offset_] == JT_ABSENT;
    const jt_form_ form = field->form_;
    const bool is_null = jt_field_is_indirect(field) && !load_pointer(field, base);
    if (form == JT_FORM_POINTER_)
        return is_null;
    if (form != JT_FORM_SINGLE_) /* none at all, where there must be some if there are any */
        return load_count(field, base) == 0 && (is_null || jt_count_bounds(field).min > 0);
    const char *const member = base + field->value_.offset_;
    if (field->value_.kind_ == JT_KIND_STR_)
        return !LOAD(jt_str, member).ptr;
    return field->value_.kind_ == JT_KIND_VALUE_ &&
           jt_type_of(LOAD(jt_value, member)) == JT_MISSING;
}

static bool is_present_null(const jt_field *field, const char *base)
{
    return field->presence_.need_ == JT_NEED_NULLABLE_ &&
           base[field->presence_.flag_offset_] == JT_PRESENT_NULL;
}

/* A field that stands for a whole value cannot be left out, so it is null then. */
static jt_status encode_only_field(encoder *e, const jt_field *field, const char *base,
                                   size_t nesting)
{
    return is_left_out(field, base) || is_present_null(field, base)
               ? written(e, jt_write_null(e->w))
               : encode_field(e, field, base, nesting);
}

static jt_status encode_members(encoder *e, jt_struct_level *level)
{
    const size_t depth = e->path.depth;
    for (const jt_field *field; (field = jt_level_next_field(level));) {
        if (is_left_out(field, level->base))
            continue;
        jt_status status = written(e, jt_write_key(e->w, field->key_));
        if (!status)
            status = is_present_null(field, level->base)
                         ? written(e, jt_write_null(e->w))
                         : encode_field(e, field, level->base, level->nesting);
        if (status || e->path.depth != depth)
            return status;
    }
    e->path.depth--;
    return written(e, jt_write_end_object(e->w));
}

static jt_status encode_items(encoder *e, jt_struct_level *level)
{
    const size_t depth = e->path.depth;
    const jt_field *const field = level->field;
    const bool is_map = field->form_ == JT_FORM_MAP_;
    while (level->taken < level->count) {
        const char *const item = level->base + level->taken++ * jt_field_item_size(field);
        jt_status status = JT_OK;
        if (is_map) {
            const jt_str key = LOAD(jt_str, item + field->pointer_.name_offset_);
            level->key = key.ptr || key.len > 0 ? key : (jt_str){"", 0};
            status = written(e, jt_write_keyn(e->w, level->key.ptr, level->key.len));
        }
        if (!status)
            status = encode_element(e, &field->value_, item, level->nesting);
        if (status || e->path.depth != depth)
            return status;
    }
    e->path.depth--;
    return written(e, is_map ? jt_write_end_object(e->w) : jt_write_end_array(e->w));
}

static jt_status encode_whole(jt_writer *w, const jt_field *fields, const char *in,
                              jt_struct_error *err)
{
    encoder e; /* large, so only what must be is set */
    e.w = w;
    e.err = err;
    e.path = (jt_struct_path){e.first_levels, 0, JT_INLINE_LEVELS};
    for (size_t i = 0; i < RECENT_TABLES; i++)
        e.checked[i].fields = NULL;

    const jt_storage whole = jt_outermost_struct(fields);
    jt_status status = encode_struct(&e, &whole, in, 0);
    while (!status && e.path.depth > 0) {
        jt_struct_level *const level = &e.path.levels[e.path.depth - 1];
        status = level->next ? encode_members(&e, level) : encode_items(&e, level);
    }
    jt_release_array(&e.heap, e.path.levels, e.first_levels, sizeof *e.path.levels,
                     e.path.capacity);
    return status;
}

jt_status jt_encode(jt_writer *w, const jt_field *fields, const void *in, jt_struct_error *err)
{
    const jt_status status =
        fields && in ? encode_whole(w, fields, in, err)
                     : jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT},
                                       "jt_encode needs a table of fields and a struct");
    if (!status)
        return jt_report_success(err);
    jt_writer_fail(w, status, "a struct could not be encoded: jt_encode's error names the field");
    return status;
}
