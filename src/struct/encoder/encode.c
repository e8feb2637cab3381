/*
 * The general encoder, which takes every table, struct and writer, and words every error. Like the
 * walker, it keeps a level of the path for each open container.
 */
#include "number/binary.h"
#include "number/print.h"
#include "struct/codec.h"
#include "struct/convert.h"
#include "struct/report.h"

typedef struct encoder {
    jt_writer *w;
    jt_struct_error *err;
    jt_tables tables; /* whose arena also holds the path, once that outgrows `first_levels` */
    const jt_program *program; /* NULL without one, and once it has declined */
    jt_struct_path path;
    jt_struct_level first_levels[JT_INLINE_LEVELS];
} encoder;

static jt_fault fault_at(const encoder *e, jt_status status)
{
    return (jt_fault){.status = status, .path = &e->path};
}

/* Passes on the writer's status, and reports a failure with the place at hand. */
static jt_status written(const encoder *e, jt_status status)
{
    return status ? jt_report_cause(e->err, fault_at(e, status), jt_status_name(status)) : JT_OK;
}

/* ---- Scalars --------------------------------------------------------------------------------- */

static jt_status refuse_integer(const encoder *e, const jt_storage *s, jt_int65 value)
{
    jt_fault fault = fault_at(e, JT_ERR_RANGE);
    fault.number = &value;
    return jt_report_element(e->err, fault, s);
}

static jt_status encode_enum(const encoder *e, const jt_storage *s, const char *member)
{
    const jt_str name = jt_enum_spelling(s, member);
    if (name.ptr)
        return written(e, jt_write_stringn(e->w, name.ptr, name.len));
    if (s->kind_ == JT_KIND_ENUM_)
        return refuse_integer(e, s, jt_int65_unsigned(jt_enum_load(s, member)));
    return jt_report_cause(e->err, fault_at(e, JT_ERR_RANGE),
                           "expected a value with a name, or the fallback with an unknown name");
}

static jt_status encode_integer(const encoder *e, const jt_storage *s, const char *member)
{
    const jt_int65 value = jt_integer_load(s, member);
    if (!jt_is_within(value, jt_storage_bounds(s)))
        return refuse_integer(e, s, value);
    if (!jt_storage_is_quoted(s))
        return written(e, value.negative ? jt_write_int64(e->w, (int64_t)value.bits)
                                         : jt_write_uint64(e->w, value.bits));
    uint8_t digits[JT_NUMBER_ROOM];
    const uint8_t *const end = value.negative ? jt_put_int64(digits, (int64_t)value.bits)
                                              : jt_put_uint64(digits, value.bits);
    return written(e, jt_write_stringn(e->w, (const char *)digits, (size_t)(end - digits)));
}

/* Whether NaN and the infinities may be written is for the writer's flags to say. */
static jt_status encode_real(const encoder *e, const jt_storage *s, const char *member)
{
    double number = jt_storage_is_float(s) ? JT_LOAD(float, member) : JT_LOAD(double, member);
    if (!jt_real_is_in_range(s, number))
        return jt_report_element(e->err, fault_at(e, JT_ERR_RANGE), s);
    if (jt_storage_is_proto(s) && !jt_is_finite(number))
        return written(e, jt_write_string(e->w, jt_not_finite_word(number)));
    if (jt_storage_is_float(s) && jt_is_finite(number))
        number = jt_float_widen(JT_LOAD(float, member));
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

static jt_status encode_text(const encoder *e, const jt_storage *s, const char *member)
{
    jt_str text;
    return jt_load_text(s, member, &text) ? written(e, jt_write_stringn(e->w, text.ptr, text.len))
                                          : jt_report_element(e->err, fault_at(e, JT_ERR_RANGE), s);
}

static jt_status encode_scalar(const encoder *e, const jt_storage *s, const char *member)
{
    switch (s->kind_) {
    case JT_KIND_DOUBLE_:
    case JT_KIND_FLOAT_:
    case JT_KIND_PROTO_DOUBLE_:
    case JT_KIND_PROTO_FLOAT_:
        return encode_real(e, s, member);
    case JT_KIND_BOOL_:
        return written(e, jt_write_bool(e->w, *member != 0));
    case JT_KIND_STR_:
    case JT_KIND_CHARS_:
        return encode_text(e, s, member);
    case JT_KIND_ENUM_:
    case JT_KIND_OPEN_ENUM_:
        return encode_enum(e, s, member);
    case JT_KIND_VALUE_:
        return written(e, jt_write_value(e->w, JT_LOAD(jt_value, member)));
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
    *status = written(e, e->path.depth == JT_DEFAULT_MAX_DEPTH ? JT_ERR_DEPTH : opened);
    if (*status)
        return NULL;
    jt_struct_level *const level = jt_path_push(&e->path, e->tables.arena, (char *)(uintptr_t)base,
                                                (jt_struct_scope){.nesting = (uint16_t)nesting});
    if (!level)
        *status = written(e, e->tables.arena->pool->heap.failure);
    return level;
}

static jt_status encode_field(encoder *e, const jt_field *field, const char *base, size_t nesting);

/* A field that stands for a whole value cannot be left out, so it is null then, if it may be. */
static jt_status encode_whole_value(encoder *e, const jt_table *t, const char *base, size_t nesting)
{
    const jt_storage *const which = &t->end->value_;
    const uint64_t index = jt_table_is_one_of(t) ? jt_enum_load(which, base + which->offset_) : 0;
    if (index >= t->count)
        return jt_report_cause(e->err, fault_at(e, JT_ERR_RANGE),
                               "JT_ONE_OF_THESE has no field with that index");
    const jt_field *const field = &t->fields[index];
    return field->presence_.rules_ & JT_MAY_BE_NULL_ && jt_field_presence(field, base) != JT_PRESENT
               ? written(e, jt_write_null(e->w))
               : encode_field(e, field, base, nesting);
}

/* A tag without a name chooses no case, and is refused in its turn. */
static bool find_chosen_case(encoder *e, const jt_table *t, const char *base, jt_table **case_table)
{
    const jt_storage *const tag = t->tag ? &t->tag->value_ : NULL;
    const uint64_t choice = tag ? jt_enum_load(tag, base + tag->offset_) : 0;
    *case_table = NULL;
    return !tag || !jt_enum_has(tag, choice) ||
           jt_tables_find_case(&e->tables, t, (size_t)choice, case_table);
}

static jt_status encode_struct(encoder *e, const jt_storage *s, const char *base, size_t nesting)
{
    const jt_table *const t = jt_tables_find(&e->tables, s->table_, s->size_);
    jt_table *case_table;
    if (!t || !find_chosen_case(e, t, base, &case_table))
        return jt_report_tables(e->err, &e->path, &e->tables);
    if (nesting == JT_MAX_TABLE_DEPTH)
        return jt_report_faulty_table(e->err, &e->path, JT_TABLES_TOO_DEEP, NULL);
    /*
     * jt_codec_encode has tried the outermost struct's routine, if it has one. A struct that was
     * too long for the writer's room may still have parts that fit.
     */
    if (e->program && t->routine && s->size_ != SIZE_MAX) {
        size_t len;
        const jt_run_result result =
            e->program->run(&(jt_run_job){e->w, e->program, t->routine, base, e->path.depth}, &len);
        if (result == JT_RUN_WRITTEN)
            return written(e, jt_writer_commit(e->w, len));
        e->program = result == JT_RUN_NO_ROOM ? e->program : NULL;
    }
    if (jt_table_is_whole_value(t->fields))
        return encode_whole_value(e, t, base, nesting + 1);

    jt_status status;
    jt_struct_level *const level =
        open_level(e, jt_write_begin_object(e->w), base, nesting + 1, &status);
    if (level) {
        level->table = t;
        level->case_table = case_table;
        level->next = t->fields;
        level->case_fields = case_table ? case_table->fields : NULL;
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

    const jt_int65 count =
        form == JT_FORM_POINTER_ ? jt_int65_unsigned(1) : jt_load_count(field, base);
    if (form != JT_FORM_POINTER_ && !jt_is_within(count, jt_count_bounds(field))) {
        jt_fault fault = fault_at(e, JT_ERR_RANGE);
        fault.number = &count;
        return jt_report_field(e->err, fault, field);
    }
    const char *const items = form == JT_FORM_ARRAY_ ? base : jt_load_pointer(field, base);
    if (!items && count.bits > 0)
        return jt_report_cause(e->err, fault_at(e, JT_ERR_RANGE), "the pointer is NULL");
    if (form == JT_FORM_POINTER_)
        return encode_element(e, &field->value_, items, 0);

    jt_status status =
        form == JT_FORM_MAP_ ? jt_write_begin_object(e->w) : jt_write_begin_array(e->w);
    jt_struct_level *const level =
        open_level(e, status, items, form == JT_FORM_ARRAY_ ? nesting : 0, &status);
    if (level) {
        level->field = field;
        level->count = (size_t)count.bits;
    }
    return status;
}

/* ---- Going on with the innermost level, until it closes or opens another --------------------- */

/* A kept key that a field has too would override that field for the text's reader. */
JT_NOINLINE static jt_status encode_others(encoder *e, jt_struct_level *level,
                                           const jt_field *others_field)
{
    const jt_others others = JT_LOAD(jt_others, level->base + others_field->value_.offset_);
    jt_status status = JT_OK;
    if (!others.members && others.count > 0) {
        e->path.depth--;
        return jt_report_cause(e->err, fault_at(e, JT_ERR_RANGE),
                               "the pointer to other members is NULL");
    }
    for (size_t i = 0; i < others.count && !status; i++) {
        const jt_str key = others.members[i].key;
        level->key = key.ptr ? key : (jt_str){"", 0};
        if ((!key.ptr && key.len > 0) ||
            jt_table_has_key(level->table, level->case_table, level->key))
            return jt_report_cause(e->err, fault_at(e, JT_ERR_RANGE),
                                   "a kept key is NULL, or is also a field's");
        jt_write_keyn(e->w, level->key.ptr, level->key.len);
        status = written(e, jt_write_value(e->w, others.members[i].value));
    }
    return status;
}

static jt_status encode_members(encoder *e, jt_struct_level *level)
{
    const size_t depth = e->path.depth;
    for (const jt_field *field; (field = jt_level_next_field(level));) {
        const jt_presence presence = jt_field_presence(field, level->base);
        if (presence == JT_ABSENT)
            continue;
        jt_status status = written(e, jt_write_key(e->w, field->key_));
        if (!status)
            status = presence == JT_PRESENT_NULL
                         ? written(e, jt_write_null(e->w))
                         : encode_field(e, field, level->base, level->scope.nesting);
        if (status || e->path.depth != depth)
            return status;
    }
    const jt_field *const others_field = jt_table_others_field(level->table, level->case_table);
    const jt_status status = others_field ? encode_others(e, level, others_field) : JT_OK;
    if (status)
        return status;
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
            const jt_str key = JT_LOAD(jt_str, item + field->pointer_.name_offset_);
            level->key = key.ptr || key.len > 0 ? key : (jt_str){"", 0};
            status = written(e, jt_write_keyn(e->w, level->key.ptr, level->key.len));
        }
        if (!status)
            status = encode_element(e, &field->value_, item, level->scope.nesting);
        if (status || e->path.depth != depth)
            return status;
    }
    e->path.depth--;
    return written(e, is_map ? jt_write_end_object(e->w) : jt_write_end_array(e->w));
}

/* `codec` is NULL, or has the tables already. `program` is NULL, or is the codec's. */
JT_NOINLINE static jt_status encode_by_tables(const jt_codec *codec, const jt_program *program,
                                              jt_writer *w, const jt_field *fields, const char *in,
                                              jt_struct_error *err)
{
    jt_call_room room;
    jt_heap_init_for_output(&room.pool.heap, jt_writer_allocator(w));
    encoder e; /* too large to clear */
    e.w = w;
    e.err = err;
    e.program = program;
    e.tables = jt_call_room_open(&room, false);
    if (codec)
        e.tables = jt_codec_tables(codec, &room.arena);
    e.path = (jt_struct_path){e.first_levels, 0, JT_INLINE_LEVELS};

    const jt_storage whole = jt_outermost_struct(fields);
    jt_status status = encode_struct(&e, &whole, in, 0);
    while (!status && e.path.depth > 0) {
        jt_struct_level *const level = &e.path.levels[e.path.depth - 1];
        status = level->next ? encode_members(&e, level) : encode_items(&e, level);
    }
    jt_call_room_close(&room);
    return status;
}

static jt_status end_encoding(jt_writer *w, jt_status status, jt_struct_error *err)
{
    if (!status)
        return jt_report_success(err);
    jt_writer_fail(w, status, "a struct could not be encoded: its jt_struct_error names the field");
    return status;
}

jt_status jt_encode(jt_writer *w, const jt_field *fields, const void *in, jt_struct_error *err)
{
    const jt_status status =
        fields && in ? encode_by_tables(NULL, NULL, w, fields, in, err)
                     : jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT},
                                       "jt_encode needs a table of fields and a struct");
    return end_encoding(w, status, err);
}

jt_status jt_codec_encode(const jt_codec *codec, jt_writer *w, const void *in, jt_struct_error *err)
{
    if (jt_unlikely(!codec || !in))
        return end_encoding(w,
                            jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT},
                                            "jt_codec_encode needs a codec and a struct"),
                            err);
    const jt_table *const root = codec->root;
    const jt_program *const program = &codec->program;
    size_t len;
    const jt_run_result result =
        root->routine ? program->run(&(jt_run_job){w, program, root->routine, in, 0}, &len)
                      : JT_RUN_NO_ROOM;
    if (jt_unlikely(result != JT_RUN_WRITTEN))
        return end_encoding(w,
                            encode_by_tables(codec, result == JT_RUN_NO_ROOM ? program : NULL, w,
                                             root->fields, in, err),
                            err);
    const jt_status status = jt_writer_commit(w, len);
    return jt_likely(!status)
               ? jt_report_success(err)
               : jt_report_cause(err, (jt_fault){.status = status}, jt_status_name(status));
}
