/* What a table's entries mean, for decoding and encoding alike. */
#ifndef JT_STRUCT_FIELD_H
#define JT_STRUCT_FIELD_H

#include "base/compiler.h"
#include "jtape/struct.h"

/* The walks recurse on tables, never on input. This stops a table that leads back to itself. */
#define JT_MAX_TABLE_DEPTH 32

/* As JT_REQUIRED, JT_OPTIONAL and JT_OPTIONAL_IF set `presence_`. */
enum { JT_PRESENCE_REQUIRED, JT_PRESENCE_OPTIONAL, JT_PRESENCE_FLAGGED };

/* Holds every int64_t and every uint64_t. */
__extension__ typedef __int128 jt_wide;

typedef struct jt_bounds {
    jt_wide min, max;
} jt_bounds;

static inline bool jt_field_is_end(const jt_field *field)
{
    return field->value_.kind_ <= JT_KIND_STRICT_END_;
}

static inline bool jt_table_is_whole_value(const jt_field *fields)
{
    return !jt_field_is_end(fields) && !fields->key_;
}

static inline bool jt_field_has_count(const jt_field *field)
{
    return field->count_.size_ != 0;
}

static inline bool jt_is_integer_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

/* The faults that the macros cannot rule out. */
static inline bool jt_field_is_sound(const jt_field *field)
{
    const uint32_t kind = field->value_.kind_;
    const uint32_t count_kind = field->count_.kind_;
    if (jt_field_has_count(field) &&
        ((count_kind != JT_KIND_SIGNED_ && count_kind != JT_KIND_UNSIGNED_) ||
         !jt_is_integer_size(field->count_.size_)))
        return false;
    if ((kind == JT_KIND_ENUM_ || kind == JT_KIND_STRUCT_) && !field->value_.table_)
        return false;
    if (kind == JT_KIND_SIGNED_ || kind == JT_KIND_UNSIGNED_ || kind == JT_KIND_ENUM_)
        return jt_is_integer_size(field->value_.size_);
    return kind <= JT_KIND_STRUCT_;
}

/* Catches an element that describes the whole array, and the table of a larger struct. */
static inline bool jt_field_fits(const jt_field *field, size_t struct_size)
{
    const size_t end = field->value_.offset_ + field->value_.size_ * jt_max(field->capacity_, 1);
    return end <= struct_size && (!field->capacity_ || end == field->array_end_) &&
           field->count_.offset_ + field->count_.size_ <= struct_size &&
           field->flag_offset_ < struct_size;
}

/* The caller's own struct, whose size is not known. */
static inline jt_storage jt_outermost_struct(const jt_field *fields)
{
    return (jt_storage){.kind_ = JT_KIND_STRUCT_, .size_ = SIZE_MAX, .table_ = fields};
}

/* The last entry of a struct's table, or NULL if the table is faulty. */
static inline const jt_field *jt_table_end(const jt_storage *s)
{
    const jt_field *const fields = s->table_;
    const jt_field *field = fields;
    for (; !jt_field_is_end(field); field++) {
        const bool is_alone = field == fields && jt_field_is_end(field + 1);
        if (!jt_field_is_sound(field) || !jt_field_fits(field, s->size_) ||
            (!field->key_ && !is_alone))
            return NULL;
    }
    return field;
}

static inline jt_bounds jt_bounds_within(jt_bounds a, jt_wide min, jt_wide max)
{
    return (jt_bounds){a.min > min ? a.min : min, a.max < max ? a.max : max};
}

/* Of an integer or an enum. */
static inline jt_bounds jt_storage_bounds(const jt_storage *s)
{
    const bool is_signed = s->kind_ == JT_KIND_SIGNED_;
    const jt_wide limit = (jt_wide)1 << (8 * s->size_ - is_signed);
    const jt_bounds all = {is_signed ? -limit : 0, limit - 1};
    if (!s->has_range_)
        return all;
    /* A bound of a uint64_t past INT64_MAX has come through the macro's cast as a negative one. */
    if (!is_signed && s->max_ < 0)
        return jt_bounds_within(all, (uint64_t)s->min_, (uint64_t)s->max_);
    return jt_bounds_within(all, s->min_, s->max_);
}

/* Of an array's length. */
static inline jt_bounds jt_count_bounds(const jt_field *field)
{
    if (!jt_field_has_count(field))
        return (jt_bounds){field->capacity_, field->capacity_};
    return jt_bounds_within(jt_storage_bounds(&field->count_), 0, field->capacity_);
}

static inline bool jt_is_within(jt_wide value, jt_bounds bounds)
{
    return value >= bounds.min && value <= bounds.max;
}

/* The machine is little-endian, so a narrow integer is the start of a wide one. */

static inline void jt_integer_store(const jt_storage *s, char *member, jt_wide value)
{
    memcpy(member, &value, s->size_);
}

static inline jt_wide jt_integer_load(const jt_storage *s, const char *member)
{
    uint64_t bits = 0;
    memcpy(&bits, member, s->size_);
    const size_t width = 8 * s->size_;
    const bool negative = s->kind_ == JT_KIND_SIGNED_ && bits >> (width - 1);
    return negative ? (jt_wide)bits - ((jt_wide)1 << width) : bits;
}

/* NULL if the enum has no such value. */
static inline const char *jt_enum_name(const jt_storage *s, jt_wide value)
{
    const char *const *const names = s->table_;
    return jt_is_within(value, jt_storage_bounds(s)) ? names[(size_t)value] : NULL;
}

#endif
