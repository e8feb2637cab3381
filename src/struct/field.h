/* What a table's entries mean, for decoding and encoding alike. */
#ifndef JT_STRUCT_FIELD_H
#define JT_STRUCT_FIELD_H

#include "base/unicode.h"
#include "jtape/struct.h"

/* Structs inside one another, with no pointer between. Stops a table that contains itself. */
#define JT_MAX_TABLE_DEPTH 32

/* Holds every int64_t and every uint64_t. A negative value is `bits` less 2^64. */
typedef struct jt_int65 {
    uint64_t bits;
    bool negative;
} jt_int65;

static inline jt_int65 jt_int65_unsigned(uint64_t value)
{
    return (jt_int65){value, false};
}

static inline jt_int65 jt_int65_signed(int64_t value)
{
    return (jt_int65){(uint64_t)value, value < 0};
}

static inline jt_int65 jt_int65_of(uint64_t magnitude, bool minus)
{
    return (jt_int65){minus ? 0 - magnitude : magnitude, minus && magnitude};
}

static inline bool jt_int65_below(jt_int65 a, jt_int65 b)
{
    return a.negative == b.negative ? a.bits < b.bits : a.negative;
}

typedef struct jt_bounds {
    jt_int65 min, max;
} jt_bounds;

static inline bool jt_field_is_end(const jt_field *field)
{
    return field->value_.kind_ <= JT_KIND_ONE_OF_END_;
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
    return field->presence_.rules_ >= JT_HAS_FLAG_;
}

static inline bool jt_field_may_be_absent(const jt_field *field)
{
    return field->presence_.rules_ & JT_MAY_BE_ABSENT_;
}

/* Whether it is an array, a list or a map. */
static inline bool jt_field_has_items(const jt_field *field)
{
    return field->form_ >= JT_FORM_ARRAY_ && field->form_ <= JT_FORM_MAP_;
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
    const uint32_t rules = field->presence_.rules_;
    return rules & JT_HAS_STATE_ || (rules & JT_MAY_BE_NULL_ && !takes_null);
}

/* What its flag becomes for a null that is skipped. */
static inline uint8_t jt_field_null_flag(const jt_field *field)
{
    return field->presence_.rules_ & JT_HAS_STATE_ ? JT_PRESENT_NULL : JT_ABSENT;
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

enum { JT_FIELD_PARTS = 3 };

/* The bytes of the struct that a field stores in: its value, its count and its flag. */
static inline jt_range jt_field_part(const jt_field *field, size_t part)
{
    if (part == 0)
        return jt_field_bytes(field);
    return part == 1 ? (jt_range){field->count_.offset_, field->count_.size_}
                     : (jt_range){field->presence_.flag_offset_, jt_field_has_flag(field)};
}

static inline bool jt_field_uses(const jt_field *field, jt_range bytes)
{
    for (size_t i = 0; i < JT_FIELD_PARTS; i++)
        if (jt_ranges_overlap(jt_field_part(field, i), bytes))
            return true;
    return false;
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

static inline bool jt_storage_is_enum(const jt_storage *s)
{
    return s->kind_ == JT_KIND_ENUM_ || s->kind_ == JT_KIND_OPEN_ENUM_;
}

static inline bool jt_storage_is_proto(const jt_storage *s)
{
    return s->kind_ == JT_KIND_PROTO_DOUBLE_ || s->kind_ == JT_KIND_PROTO_FLOAT_;
}

static inline bool jt_storage_is_float(const jt_storage *s)
{
    return s->kind_ == JT_KIND_FLOAT_ || s->kind_ == JT_KIND_PROTO_FLOAT_;
}

static inline bool jt_storage_is_real(const jt_storage *s)
{
    return s->kind_ == JT_KIND_DOUBLE_ || s->kind_ == JT_KIND_FLOAT_ || jt_storage_is_proto(s);
}

static inline bool jt_storage_is_text(const jt_storage *s)
{
    return s->kind_ == JT_KIND_STR_ || s->kind_ == JT_KIND_CHARS_;
}

/* A bit for each jt_type that a field takes. Its storage is no table for a whole value. */
static inline unsigned jt_field_types(const jt_field *field)
{
    enum { NUMBERS = 1 << JT_INTEGER | 1 << JT_DOUBLE, STRINGS = 1 << JT_STRING };
    const jt_storage *const s = &field->value_;
    const unsigned null = jt_field_skips_null(field) ? 1u << JT_NULL : 0;
    if (jt_field_has_items(field))
        return null | 1u << (field->form_ == JT_FORM_MAP_ ? JT_OBJECT : JT_ARRAY);
    if (jt_storage_is_quoted(s) || jt_storage_is_proto(s))
        return null | NUMBERS | STRINGS;
    if (jt_storage_is_integer(s) || jt_storage_is_real(s))
        return null | NUMBERS;
    if (jt_storage_is_text(s) || jt_storage_is_enum(s))
        return null | STRINGS;
    if (s->kind_ == JT_KIND_BOOL_ || s->kind_ == JT_KIND_STRUCT_)
        return null | 1u << (s->kind_ == JT_KIND_BOOL_ ? JT_BOOL : JT_OBJECT);
    return NUMBERS | STRINGS | 1 << JT_NULL | 1 << JT_BOOL | 1 << JT_ARRAY | 1 << JT_OBJECT;
}

/* For a JT_ONE_OF_THESE: whether the field may follow others that take `types` between them. */
static inline bool jt_field_adds_types(const jt_field *field, unsigned types)
{
    const uint32_t kind = field->value_.kind_;
    const bool takes_the_rest =
        !jt_field_has_items(field) && (kind == JT_KIND_VALUE_ || kind == JT_KIND_CUSTOM_);
    return takes_the_rest ? jt_field_types(field) != types : !(jt_field_types(field) & types);
}

static inline jt_bounds jt_bounds_within(jt_bounds a, jt_bounds b)
{
    return (jt_bounds){jt_int65_below(a.min, b.min) ? b.min : a.min,
                       jt_int65_below(a.max, b.max) ? a.max : b.max};
}

/* All that the member of an integer or an enum can hold. */
static inline jt_bounds jt_member_bounds(const jt_storage *s)
{
    const bool is_signed = jt_storage_is_signed(s);
    const uint64_t most = UINT64_MAX >> (64 - 8 * s->size_ + is_signed);
    return (jt_bounds){{is_signed ? ~most : 0, is_signed}, jt_int65_unsigned(most)};
}

/* The range as the table spells it. */
static inline jt_bounds jt_stated_bounds(const jt_storage *s)
{
    return (jt_bounds){{(uint64_t)s->min_, s->min_ < 0 && !s->min_is_unsigned_},
                       {(uint64_t)s->max_, s->max_ < 0 && !s->max_is_unsigned_}};
}

/* The values that an integer or an enum takes. */
static inline jt_bounds jt_storage_bounds(const jt_storage *s)
{
    if (!s->has_range_)
        return jt_member_bounds(s);
    return jt_bounds_within(jt_member_bounds(s), jt_stated_bounds(s));
}

/* The counts of items that an array, a list or a map has room for. */
static inline jt_bounds jt_room_bounds(const jt_field *field)
{
    const size_t most = jt_field_is_indirect(field) ? SIZE_MAX : field->array_.capacity_;
    return (jt_bounds){jt_int65_unsigned(0), jt_int65_unsigned(most)};
}

/* Of the length of an array, a list or a map. */
static inline jt_bounds jt_count_bounds(const jt_field *field)
{
    if (jt_field_has_count(field))
        return jt_bounds_within(jt_storage_bounds(&field->count_), jt_room_bounds(field));
    const jt_int65 capacity = jt_int65_unsigned(field->array_.capacity_);
    return (jt_bounds){capacity, capacity};
}

static inline bool jt_is_within(jt_int65 value, jt_bounds bounds)
{
    return !jt_int65_below(value, bounds.min) && !jt_int65_below(bounds.max, value);
}

/* Where a narrow integer lies within a wide one of the same value. */
JT_ALWAYS_INLINE char *jt_low_bytes(uint64_t *wide, size_t size)
{
    return (char *)wide + (JT_BIG_ENDIAN ? sizeof *wide - size : 0);
}

/* Each size has a memcpy of its own, which makes it one instruction. */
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
    jt_copy_integer(member, jt_low_bytes(&bits, size), size);
}

static inline jt_int65 jt_integer_load(const jt_storage *s, const char *member)
{
    uint64_t bits = 0;
    jt_copy_integer(jt_low_bytes(&bits, s->size_), member, s->size_);
    const size_t unused = 64 - 8 * s->size_;
    return jt_storage_is_signed(s) ? jt_int65_signed((int64_t)(bits << unused) >> unused)
                                   : jt_int65_unsigned(bits);
}

/* The length of an enum's array of names, which is an open one's value for any other string. */
static inline size_t jt_enum_length(const jt_storage *s)
{
    return (size_t)s->max_ + 1;
}

/* NULL if the enum has no such value. */
static inline const char *jt_enum_name(const jt_storage *s, uint64_t value)
{
    const char *const *const names = s->table_;
    return value < jt_enum_length(s) ? names[value] : NULL;
}

/* Whether decoding can give this value. */
static inline bool jt_enum_has(const jt_storage *s, uint64_t value)
{
    return jt_enum_name(s, value) || (s->kind_ == JT_KIND_OPEN_ENUM_ && value == jt_enum_length(s));
}

/* The value of an enum, open or not, or the index that a JT_ONE_OF_THESE has. */
static inline uint64_t jt_enum_load(const jt_storage *s, const char *member)
{
    const size_t size = s->kind_ == JT_KIND_OPEN_ENUM_ ? sizeof(size_t) : s->size_;
    return jt_integer_load(&(jt_storage){.size_ = size}, member).bits;
}

static inline bool jt_real_is_in_range(const jt_storage *s, double value)
{
    return !s->has_range_ || (value >= s->low_ && value <= s->high_);
}

/* A character has one to four bytes, so the length in bytes mostly settles it. */
static inline bool jt_length_is_in_range(const jt_storage *s, jt_str text)
{
    const uint64_t min = (uint64_t)s->min_, max = (uint64_t)s->max_;
    if (!s->has_range_ || (text.len <= max && (text.len + 3) / 4 >= min))
        return true;
    return jt_count_characters(text) - min <= max - min;
}

/* ---- Reading a struct, to encode it ---------------------------------------------------------- */

/* With memcpy, since a packed struct may not align its members. */
#define JT_LOAD(type, member) (*(type *)memcpy((void *)&(type){0}, member, sizeof(type)))

static inline const char *jt_load_pointer(const jt_field *field, const char *base)
{
    return JT_LOAD(const char *, base + field->pointer_.offset_);
}

static inline jt_int65 jt_load_count(const jt_field *field, const char *base)
{
    return jt_field_has_count(field) ? jt_integer_load(&field->count_, base + field->count_.offset_)
                                     : jt_int65_unsigned(field->array_.capacity_);
}

/* Whether a field without a flag shows by its member that it has no value. */
static inline bool jt_field_is_unset(const jt_field *field, const char *base)
{
    const bool is_null = jt_field_is_indirect(field) && !jt_load_pointer(field, base);
    if (field->form_ == JT_FORM_POINTER_)
        return is_null;
    /* An empty array, list or map is unset if its pointer is NULL, or if it may not be empty. */
    if (field->form_ != JT_FORM_SINGLE_)
        return jt_load_count(field, base).bits == 0 &&
               (is_null || jt_count_bounds(field).min.bits > 0);
    const char *const member = base + field->value_.offset_;
    if (field->value_.kind_ == JT_KIND_STR_)
        return !JT_LOAD(jt_str, member).ptr;
    return field->value_.kind_ == JT_KIND_VALUE_ && !JT_LOAD(jt_value, member).slot_;
}

/* Whether the field is left out, or is encoded as null or as its value. */
JT_ALWAYS_INLINE jt_presence jt_field_presence(const jt_field *field, const char *base)
{
    const uint32_t rules = field->presence_.rules_;
    if (!rules)
        return JT_PRESENT;
    const bool has_flag = jt_field_has_flag(field);
    const unsigned flag = has_flag ? (uint8_t)base[field->presence_.flag_offset_] : 0u;
    if (rules & JT_HAS_STATE_ && flag == JT_PRESENT_NULL)
        return JT_PRESENT_NULL;
    if (has_flag ? flag : !jt_field_is_unset(field, base))
        return JT_PRESENT;
    return rules & JT_MAY_BE_ABSENT_ ? JT_ABSENT : JT_PRESENT_NULL;
}

#endif
