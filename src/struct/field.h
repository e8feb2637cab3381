/* What a table's entries mean, for decoding and encoding alike. */
#ifndef JT_STRUCT_FIELD_H
#define JT_STRUCT_FIELD_H

#include "base/compiler.h"
#include "jtape/struct.h"

/* Structs inside one another, with no pointer between. Stops a table that contains itself. */
#define JT_MAX_TABLE_DEPTH 32

/* A custom member is checked on a copy, where the struct must not be touched yet. */
#define JT_MAX_CUSTOM_SIZE 256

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

/* Whether a byte at presence_.flag_offset_ tells if it was there. */
static inline bool jt_field_has_flag(const jt_field *field)
{
    return field->presence_.need_ >= JT_NEED_FLAGGED_;
}

/* One value in the struct itself, without a flag or a count, as most are. */
static inline bool jt_field_is_plain(const jt_field *field)
{
    return field->form_ == JT_FORM_SINGLE_ && !jt_field_has_flag(field);
}

/* Whether its values lie behind a pointer. */
static inline bool jt_field_is_indirect(const jt_field *field)
{
    return field->form_ >= JT_FORM_LIST_;
}

/*
 * An item is what an array, a list, a map or a pointer has one of for each value. The value lies at
 * value_.offset_ from its item, so an array's first item counts as starting with the struct.
 */
static inline size_t jt_field_item_size(const jt_field *field)
{
    return jt_field_is_indirect(field) ? field->pointer_.item_size_ : field->value_.size_;
}

/* The bytes of the struct that hold the field's value, its array or its pointer. */
static inline jt_range jt_field_bytes(const jt_field *field)
{
    if (jt_field_is_indirect(field))
        return (jt_range){field->pointer_.offset_, sizeof(void *)};
    const size_t count = field->form_ == JT_FORM_ARRAY_ ? field->array_.capacity_ : 1;
    return (jt_range){field->value_.offset_, field->value_.size_ * count};
}

/* Whether null leaves the member alone, and is not a value for it. */
static inline bool jt_field_skips_null(const jt_field *field)
{
    const bool takes_null =
        field->value_.kind_ == JT_KIND_VALUE_ && field->form_ == JT_FORM_SINGLE_;
    const jt_need_ need = field->presence_.need_;
    return need == JT_NEED_NULLABLE_ || (need != JT_NEED_REQUIRED_ && !takes_null);
}

/* What its flag becomes for a null that is skipped. */
static inline uint8_t jt_field_null_flag(const jt_field *field)
{
    return field->presence_.need_ == JT_NEED_NULLABLE_ ? JT_PRESENT_NULL : JT_ABSENT;
}

/* The table that a union's tag chooses, or NULL if it has no more fields. */
static inline const jt_field *jt_union_case(const jt_field *field, size_t tag)
{
    return tag < field->cases_.count_ ? field->cases_.tables_[tag] : NULL;
}

static inline bool jt_ranges_overlap(jt_range a, jt_range b)
{
    return a.len && b.len && a.offset < b.offset + b.len && b.offset < a.offset + a.len;
}

/* The caller's own struct, whose size is not known. */
static inline jt_storage jt_outermost_struct(const jt_field *fields)
{
    return (jt_storage){.kind_ = JT_KIND_STRUCT_, .size_ = SIZE_MAX, .table_ = fields};
}

static inline bool jt_storage_is_signed(const jt_storage *s)
{
    return s->kind_ == JT_KIND_SIGNED_ || s->kind_ == JT_KIND_QUOTED_SIGNED_;
}

static inline bool jt_storage_is_quoted(const jt_storage *s)
{
    return s->kind_ == JT_KIND_QUOTED_SIGNED_ || s->kind_ == JT_KIND_QUOTED_UNSIGNED_;
}

static inline bool jt_storage_is_integer(const jt_storage *s)
{
    return s->kind_ == JT_KIND_SIGNED_ || s->kind_ == JT_KIND_UNSIGNED_ || jt_storage_is_quoted(s);
}

static inline jt_bounds jt_bounds_within(jt_bounds a, jt_wide min, jt_wide max)
{
    return (jt_bounds){a.min > min ? a.min : min, a.max < max ? a.max : max};
}

/* All that the member of an integer or an enum can hold. */
static inline jt_bounds jt_member_bounds(const jt_storage *s)
{
    const bool is_signed = jt_storage_is_signed(s);
    const uint64_t most = UINT64_MAX >> (64 - 8 * s->size_ + is_signed);
    return (jt_bounds){is_signed ? -(int64_t)most - 1 : 0, most};
}

/* The range as the table spells it. */
static inline jt_bounds jt_stated_bounds(const jt_storage *s)
{
    return (jt_bounds){s->min_is_unsigned_ ? (jt_wide)(uint64_t)s->min_ : s->min_,
                       s->max_is_unsigned_ ? (jt_wide)(uint64_t)s->max_ : s->max_};
}

/* The values that an integer or an enum takes. */
static inline jt_bounds jt_storage_bounds(const jt_storage *s)
{
    if (!s->has_range_)
        return jt_member_bounds(s);
    const jt_bounds stated = jt_stated_bounds(s);
    return jt_bounds_within(jt_member_bounds(s), stated.min, stated.max);
}

/* Of the length of an array, a list or a map. */
static inline jt_bounds jt_count_bounds(const jt_field *field)
{
    if (!jt_field_has_count(field))
        return (jt_bounds){field->array_.capacity_, field->array_.capacity_};
    const size_t most = jt_field_is_indirect(field) ? SIZE_MAX : field->array_.capacity_;
    return jt_bounds_within(jt_storage_bounds(&field->count_), 0, most);
}

static inline bool jt_is_within(jt_wide value, jt_bounds bounds)
{
    return value >= bounds.min && value <= bounds.max;
}

/*
 * The machine is little-endian, so a narrow integer is the start of a wide one. Each size has a
 * memcpy of its own, which makes it one instruction.
 */
JT_ALWAYS_INLINE void jt_copy_integer(void *to, const void *from, size_t size)
{
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

JT_ALWAYS_INLINE void jt_integer_store(char *member, size_t size, uint64_t bits)
{
    jt_copy_integer(member, &bits, size);
}

static inline jt_wide jt_integer_load(const jt_storage *s, const char *member)
{
    uint64_t bits = 0;
    jt_copy_integer(&bits, member, s->size_);
    const size_t unused = 64 - 8 * s->size_;
    return jt_storage_is_signed(s) ? (jt_wide)((int64_t)(bits << unused) >> unused) : (jt_wide)bits;
}

/* NULL if the enum has no such value. */
static inline const char *jt_enum_name(const jt_storage *s, jt_wide value)
{
    const char *const *const names = s->table_;
    return jt_is_within(value, jt_storage_bounds(s)) ? names[(size_t)value] : NULL;
}

#endif
