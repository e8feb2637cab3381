/* The quick checks of a table, which even jt_decode and jt_encode make. codec.c has the rest. */
#include "struct/table.h"

#define RANGE_BACKWARDS JT_FAULTY("a range's min is above its max")
#define RANGE_PAST_MEMBER JT_FAULTY("a range goes past what its member or array can hold")

static bool is_integer_size(size_t size)
{
    return size <= 8 && (1u << size & (1u << 1 | 1u << 2 | 1u << 4 | 1u << 8));
}

/* INT64_MIN, SIZE_MAX, and INT64_MAX or more, stand for no bound, so they need not fit. */
static const char *range_fault(const jt_storage *s, jt_bounds room)
{
    const jt_bounds stated = jt_stated_bounds(s);
    if (jt_int65_below(stated.max, stated.min))
        return RANGE_BACKWARDS;
    if (jt_int65_below(room.max, stated.min) || jt_int65_below(stated.max, room.min) ||
        (jt_int65_below(stated.min, room.min) &&
         jt_int65_below(jt_int65_signed(INT64_MIN), stated.min)) ||
        (jt_int65_below(room.max, stated.max) &&
         jt_int65_below(stated.max, jt_int65_signed(INT64_MAX)) && stated.max.bits != SIZE_MAX))
        return RANGE_PAST_MEMBER;
    return NULL;
}

/* A string of `min` characters has at least as many bytes. */
static const char *length_fault(const jt_storage *s)
{
    const jt_bounds stated = jt_stated_bounds(s);
    if (stated.min.negative || (s->kind_ == JT_KIND_CHARS_ && stated.min.bits >= s->size_))
        return RANGE_PAST_MEMBER;
    return jt_int65_below(stated.max, stated.min) ? RANGE_BACKWARDS : NULL;
}

JT_NOINLINE static const char *storage_fault(const jt_storage *s)
{
    if (s->kind_ > JT_KIND_CUSTOM_)
        return JT_FAULTY("a field's storage is no JT_AS_ macro");
    const bool is_enum = s->kind_ == JT_KIND_ENUM_;
    if (!s->table_ &&
        (jt_storage_is_enum(s) || s->kind_ == JT_KIND_STRUCT_ || s->kind_ == JT_KIND_CUSTOM_))
        return JT_FAULTY("a struct's table, an enum's names or a jt_custom is NULL");
    if (s->has_range_ && jt_storage_is_real(s))
        return s->low_ <= s->high_ ? NULL : RANGE_BACKWARDS;
    if (s->has_range_ && jt_storage_is_text(s))
        return length_fault(s);
    if (!is_enum && !jt_storage_is_integer(s))
        return NULL;
    if (!is_integer_size(s->size_))
        return JT_FAULTY("an integer has more than 64 bits");
    if (is_enum)
        return jt_int65_below(jt_member_bounds(s).max, jt_int65_signed(s->max_))
                   ? JT_FAULTY("an enum has more names than its member has values")
                   : NULL;
    return s->has_range_ ? range_fault(s, jt_member_bounds(s)) : NULL;
}

/*
 * True for most storages, and only if storage_fault would find none. With sets of kinds, since a
 * branch for each would be hard to predict.
 */
JT_ALWAYS_INLINE bool is_plainly_sound(const jt_storage *s)
{
    enum {
        NEED_A_TABLE = 1 << JT_KIND_ENUM_ | 1 << JT_KIND_STRUCT_,
        ARE_INTEGERS = 1 << JT_KIND_ENUM_ | 1 << JT_KIND_SIGNED_ | 1 << JT_KIND_UNSIGNED_ |
                       1 << JT_KIND_QUOTED_SIGNED_ | 1 << JT_KIND_QUOTED_UNSIGNED_
    };
    const unsigned faults = (s->table_ ? 0u : NEED_A_TABLE) |
                            (is_integer_size(s->size_) ? 0u : ARE_INTEGERS) | 1 << JT_KIND_VALUE_;
    return s->kind_ < JT_KIND_OPEN_ENUM_ && !(faults >> s->kind_ & 1) &&
           (!s->has_range_ || (s->kind_ == JT_KIND_ENUM_ && s->max_ <= UINT8_MAX));
}

static jt_range bytes_of_count(const jt_field *field)
{
    return (jt_range){field->count_.offset_, field->count_.size_};
}

/* A struct or a custom member may well have a count or a flag among its bytes. */
JT_ALWAYS_INLINE bool is_in_value(size_t offset, const jt_field *field)
{
    const jt_range bytes = jt_field_bytes(field);
    const uint32_t kind = field->value_.kind_;
    return offset - bytes.offset < bytes.len &&
           (field->form_ != JT_FORM_SINGLE_ ||
            (kind != JT_KIND_STRUCT_ && kind != JT_KIND_CUSTOM_));
}

static const char *count_fault(const jt_field *field)
{
    const jt_storage *const count = &field->count_;
    if ((count->kind_ != JT_KIND_SIGNED_ && count->kind_ != JT_KIND_UNSIGNED_) ||
        !is_integer_size(count->size_))
        return JT_FAULTY("a count must be a JT_AS_INTEGER or a JT_AS_RANGE");
    if (is_in_value(count->offset_, field))
        return JT_FAULTY("a count lies in its own array");
    if (!count->has_range_)
        return NULL;
    return range_fault(count, jt_bounds_within(jt_member_bounds(count), jt_room_bounds(field)));
}

/* A bool may be its own flag: it is then false if absent, and is encoded only if true. */
static bool flag_is_in_use(const jt_field *field)
{
    const jt_range flag = {field->presence_.flag_offset_, 1};
    const bool is_bool = field->form_ == JT_FORM_SINGLE_ && field->value_.kind_ == JT_KIND_BOOL_;
    return jt_ranges_overlap(flag, bytes_of_count(field)) ||
           (is_in_value(flag.offset, field) && !is_bool);
}

/* Whether its one value is a struct whose table stands for a whole value. */
static bool leads_to_whole_value(const jt_field *field)
{
    return field->value_.kind_ == JT_KIND_STRUCT_ && !jt_field_has_items(field) &&
           jt_table_is_whole_value(field->value_.table_);
}

/* Catches an element that describes the whole array or pointer, or a member of another type. */
static const char *form_fault(const jt_field *field)
{
    static const char wrong_element[] =
        JT_FAULTY("an element does not describe array[0], pointer[0] or a map's value");
    const jt_range value = {field->value_.offset_, field->value_.size_};
    const jt_range name = {field->pointer_.name_offset_, sizeof(jt_str)};
    const size_t item_size = jt_field_item_size(field);
    if ((field->form_ == JT_FORM_LIST_ || field->form_ == JT_FORM_MAP_) &&
        !jt_field_has_count(field))
        return JT_FAULTY("a list or a map needs a count, and cannot be JT_FULL");
    if (field->form_ == JT_FORM_UNION_ && !field->key_)
        return JT_FAULTY("a union needs a key");
    if (field->form_ == JT_FORM_POINTER_ && !field->key_ && leads_to_whole_value(field))
        return JT_FAULTY("a pointer with the key NULL leads to another table with the key NULL");
    switch (field->form_) {
    case JT_FORM_SINGLE_:
        return NULL;
    case JT_FORM_UNION_:
        return jt_storage_is_enum(&field->value_)
                   ? NULL
                   : JT_FAULTY("a union's tag must be a JT_AS_ENUM or a JT_AS_OPEN_ENUM");
    case JT_FORM_ARRAY_:
        return value.offset + value.len * field->array_.capacity_ == field->array_.end_offset_
                   ? NULL
                   : wrong_element;
    case JT_FORM_LIST_:
    case JT_FORM_POINTER_:
        return value.len == item_size && item_size > 0 ? NULL : wrong_element;
    case JT_FORM_MAP_:
        return value.offset + value.len <= item_size && !jt_ranges_overlap(value, name)
                   ? NULL
                   : wrong_element;
    }
    return wrong_element;
}

/* Where the last of the members that it stores in ends. */
JT_ALWAYS_INLINE size_t field_extent(const jt_field *field)
{
    size_t extent = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < JT_FIELD_PARTS; i++)
        extent = jt_max(extent, jt_field_part(field, i).offset + jt_field_part(field, i).len);
    return extent;
}

#define OUTSIDE_ITS_STRUCT                                                                         \
    JT_FAULTY("a member lies outside its struct, so the table is another struct's")

JT_ALWAYS_INLINE const char *field_fault(const jt_field *field, const jt_table *table)
{
    const char *fault = is_plainly_sound(&field->value_) ? NULL : storage_fault(&field->value_);
    if (fault || (fault = form_fault(field)) ||
        (jt_field_has_count(field) && (fault = count_fault(field))))
        return fault;
    if (jt_field_has_flag(field) && flag_is_in_use(field))
        return JT_FAULTY("a field's flag is also its value or its count");
    if (field->value_.kind_ == JT_KIND_VALUE_ && field->form_ == JT_FORM_SINGLE_ &&
        (field->presence_.rules_ & (JT_MAY_BE_ABSENT_ | JT_MAY_BE_NULL_)) == JT_MAY_BE_ABSENT_)
        return JT_FAULTY("a JT_AS_VALUE takes null, so it cannot be JT_OPTIONAL_NOT_NULL");
    if (field->form_ == JT_FORM_UNION_ && table->tag)
        return JT_FAULTY("it has two unions");
    return NULL;
}

static bool set_table_fault(jt_table *table, const jt_field *field, const char *fault)
{
    table->fault = fault;
    table->faulty_field = field;
    return false;
}

/* For a table that ends with JT_ONE_OF_THESE. */
static bool check_alternatives(jt_table *table)
{
    unsigned types = 0;
    for (const jt_field *f = table->fields; f < table->end; f++) {
        if (f->key_ || leads_to_whole_value(f))
            return set_table_fault(
                table, f,
                JT_FAULTY(
                    "before JT_ONE_OF_THESE, a field has a key, or is a struct with the key NULL"));
        if (!jt_field_adds_types(f, types))
            return set_table_fault(table, f,
                                   JT_FAULTY("before JT_ONE_OF_THESE, two fields take one type"));
        types |= jt_field_types(f);
    }
    return (types && is_integer_size(table->end->value_.size_)) ||
           set_table_fault(table, NULL, JT_FAULTY("JT_ONE_OF_THESE has no fields, or no integer"));
}

/* For a table that has a field with the key NULL, or whose end has a member. */
JT_NOINLINE static bool check_end(jt_table *table, const jt_field *keyless)
{
    const jt_storage *const end = &table->end->value_;
    if (end->offset_ + end->size_ > table->struct_size)
        return set_table_fault(table, NULL, OUTSIDE_ITS_STRUCT);
    for (const jt_field *f = table->fields; f < table->end; f++)
        if (jt_field_uses(f, (jt_range){end->offset_, end->size_}))
            return set_table_fault(
                table, f, JT_FAULTY("the member that a table's end names is also a field's"));
    if (end->kind_ == JT_KIND_ONE_OF_END_)
        return check_alternatives(table);
    if (keyless && (table->count > 1 || end->kind_ == JT_KIND_KEEPING_END_))
        return set_table_fault(
            table, keyless,
            JT_FAULTY("a field with the key NULL must be all of its table, or stand "
                      "before JT_ONE_OF_THESE"));
    return true;
}

bool jt_table_check(jt_table *table, const jt_field *fields, size_t struct_size)
{
    table->fields = fields;
    table->struct_size = struct_size;
    table->tag = NULL;
    table->is_plain = true;
    const jt_field *field = fields, *keyless = NULL;
    size_t extent = 0;
    for (; !jt_field_is_end(field); field++) {
        const jt_storage *const s = &field->value_;
        const size_t end = s->offset_ + s->size_;
        if (jt_likely(jt_field_is_plain(field) && field->key_ && end <= struct_size &&
                      (is_plainly_sound(s) || (s->kind_ != JT_KIND_VALUE_ && !storage_fault(s))))) {
            extent = jt_max(extent, end);
            continue;
        }
        const char *const fault = field_fault(field, table);
        extent = jt_max(extent, field_extent(field));
        if (fault || extent > struct_size)
            return set_table_fault(table, field, fault ? fault : OUTSIDE_ITS_STRUCT);
        table->is_plain &= jt_field_is_plain(field) && field->key_;
        keyless = field->key_ ? keyless : field;
        if (field->form_ == JT_FORM_UNION_)
            table->tag = field;
    }
    table->count = (size_t)(field - fields);
    table->end = field;
    table->extent = jt_max(extent, field->value_.offset_ + field->value_.size_);
    return (!keyless && field->value_.kind_ <= JT_KIND_STRICT_END_) || check_end(table, keyless);
}

const char *jt_case_fault(const jt_table *outer, const jt_table *table)
{
    if (jt_table_is_whole_value(table->fields))
        return JT_FAULTY("a union's case has a field with the key NULL");
    if (jt_table_keeps_others(outer) && jt_table_keeps_others(table))
        return JT_FAULTY("a table and its union's case both keep other keys");
    return table->tag ? JT_FAULTY("a union's case has a union of its own") : NULL;
}

/* Two keys for one array or list have one count, and rightly so. */
static bool overwrites_count(const jt_field *other, const jt_field *field)
{
    const size_t count = field->count_.offset_;
    if (other->count_.offset_ == count && jt_field_has_count(other))
        return other != field && jt_field_bytes(other).offset != jt_field_bytes(field).offset;
    return other->value_.offset_ == count && is_in_value(count, other);
}

const char *jt_field_clash(const jt_field *field, const jt_field *others)
{
    const size_t flag = field->presence_.flag_offset_;
    for (const jt_field *f = others; jt_field_has_count(field) && !jt_field_is_end(f); f++)
        if (overwrites_count(f, field))
            return JT_FAULTY("a count is also another field's count or value");
    for (const jt_field *f = others; jt_field_has_flag(field) && !jt_field_is_end(f); f++)
        if (f != field && jt_field_has_flag(f) && f->presence_.flag_offset_ == flag)
            return JT_FAULTY("two fields have one flag");
    return NULL;
}

/* jt_decode does this on every call, so flags are compared only if a small filter suspects them. */
bool jt_table_check_clashes(jt_table *table)
{
    enum { FILTER_BITS = 61 }; /* a prime, which spreads offsets of any stride */
    uint64_t flags_seen = 0;
    if (jt_table_is_whole_value(table->fields)) /* only one of its fields is ever stored */
        return true;
    for (const jt_field *f = table->fields; !jt_field_is_end(f); f++) {
        if (jt_field_is_plain(f))
            continue;
        const uint64_t bit =
            jt_field_has_flag(f) ? (uint64_t)1 << f->presence_.flag_offset_ % FILTER_BITS : 0;
        const char *const fault =
            jt_field_has_count(f) || (flags_seen & bit) ? jt_field_clash(f, table->fields) : NULL;
        if (fault)
            return set_table_fault(table, f, fault);
        flags_seen |= bit;
    }
    return true;
}
