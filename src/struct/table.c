#include "struct/table.h"

static bool is_integer_size(size_t size)
{
    return size <= 8 && (1u << size & (1u << 1 | 1u << 2 | 1u << 4 | 1u << 8));
}

/* INT64_MIN, and INT64_MAX or more, stand for no bound, and so need not fit the member. */
static const char *range_fault(const jt_storage *s, jt_bounds room)
{
    const jt_bounds stated = jt_stated_bounds(s);
    if (stated.min > stated.max)
        return JT_FAULTY("a range's min is above its max");
    if (stated.min > room.max || stated.max < room.min ||
        (stated.min < room.min && stated.min != INT64_MIN) ||
        (stated.max > room.max && stated.max < INT64_MAX))
        return JT_FAULTY("a range goes past what its member or array can hold");
    return NULL;
}

JT_NOINLINE static const char *storage_fault(const jt_storage *s)
{
    if (s->kind_ > JT_KIND_CUSTOM_)
        return JT_FAULTY("a field's storage is no JT_AS_ macro");
    if (s->kind_ == JT_KIND_CUSTOM_ && s->size_ > JT_MAX_CUSTOM_SIZE)
        return JT_FAULTY("a custom member has more than 256 bytes");
    const bool is_enum = s->kind_ == JT_KIND_ENUM_;
    if (!s->table_ && (is_enum || s->kind_ == JT_KIND_STRUCT_ || s->kind_ == JT_KIND_CUSTOM_))
        return JT_FAULTY("a struct's table, an enum's names or a jt_custom is NULL");
    if (!is_enum && !jt_storage_is_integer(s))
        return NULL;
    if (!is_integer_size(s->size_))
        return JT_FAULTY("an integer has more than 64 bits");
    if (is_enum)
        return s->max_ > jt_member_bounds(s).max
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
    const unsigned faults =
        (s->table_ ? 0u : NEED_A_TABLE) | (is_integer_size(s->size_) ? 0u : ARE_INTEGERS);
    return s->kind_ < JT_KIND_CUSTOM_ && !(faults >> s->kind_ & 1) &&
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
    const size_t most = jt_field_is_indirect(field) ? SIZE_MAX : field->array_.capacity_;
    return range_fault(count, jt_bounds_within(jt_member_bounds(count), 0, most));
}

/* A bool may be its own flag: it is then false if absent, and is encoded only if true. */
static bool flag_is_in_use(const jt_field *field)
{
    const jt_range flag = {field->presence_.flag_offset_, 1};
    const bool is_bool = field->form_ == JT_FORM_SINGLE_ && field->value_.kind_ == JT_KIND_BOOL_;
    return jt_ranges_overlap(flag, bytes_of_count(field)) ||
           (is_in_value(flag.offset, field) && !is_bool);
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
    if ((field->form_ == JT_FORM_POINTER_ || field->form_ == JT_FORM_UNION_) && !field->key_)
        return JT_FAULTY("a pointer or a union needs a key");
    switch (field->form_) {
    case JT_FORM_SINGLE_:
        return NULL;
    case JT_FORM_UNION_:
        return field->value_.kind_ == JT_KIND_ENUM_
                   ? NULL
                   : JT_FAULTY("a union's tag must be a JT_AS_ENUM");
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

JT_NOINLINE static const char *field_fault(const jt_field *field, const jt_table *table)
{
    const jt_range bytes = jt_field_bytes(field), count = bytes_of_count(field);
    const char *fault = is_plainly_sound(&field->value_) ? NULL : storage_fault(&field->value_);
    if (fault || (fault = form_fault(field)) || (count.len && (fault = count_fault(field))))
        return fault;
    if (bytes.offset + bytes.len > table->struct_size ||
        count.offset + count.len > table->struct_size ||
        field->presence_.flag_offset_ >= table->struct_size)
        return JT_FAULTY("a member lies outside its struct, so the table is another struct's");
    if (jt_field_has_flag(field) && flag_is_in_use(field))
        return JT_FAULTY("a field's flag is also its value or its count");
    if (!field->key_ && (field != table->fields || !jt_field_is_end(field + 1)))
        return JT_FAULTY("a field with the key NULL must be its table's only one");
    if (field->form_ == JT_FORM_UNION_ && table->tag)
        return JT_FAULTY("it has two unions");
    return NULL;
}

static bool blame_field(jt_table *table, const jt_field *field, const char *fault)
{
    table->fault = fault;
    table->culprit = field;
    return false;
}

bool jt_table_check(jt_table *table, const jt_field *fields, size_t struct_size)
{
    table->fields = fields;
    table->struct_size = struct_size;
    table->tag = NULL;
    table->is_plain = true;
    const jt_field *field = fields;
    for (; !jt_field_is_end(field); field++) {
        const jt_storage *const s = &field->value_;
        if (jt_likely(jt_field_is_plain(field) && field->key_ &&
                      s->offset_ + s->size_ <= struct_size &&
                      (is_plainly_sound(s) || !storage_fault(s))))
            continue;
        const char *const fault = field_fault(field, table);
        if (fault)
            return blame_field(table, field, fault);
        table->is_plain = false;
        if (field->form_ == JT_FORM_UNION_)
            table->tag = field;
    }
    table->count = (size_t)(field - fields);
    table->strict = field->value_.kind_ == JT_KIND_STRICT_END_;
    return true;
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
static bool check_for_clashes(jt_table *table)
{
    enum { FILTER_BITS = 61 }; /* a prime, which spreads offsets of any stride */
    uint64_t flags_seen = 0;
    for (const jt_field *f = table->fields; !jt_field_is_end(f); f++) {
        if (jt_field_is_plain(f))
            continue;
        const uint64_t bit =
            jt_field_has_flag(f) ? (uint64_t)1 << f->presence_.flag_offset_ % FILTER_BITS : 0;
        const char *const fault =
            jt_field_has_count(f) || (flags_seen & bit) ? jt_field_clash(f, table->fields) : NULL;
        if (fault)
            return blame_field(table, f, fault);
        flags_seen |= bit;
    }
    return true;
}

static void index_table_keys(jt_indexed_table *t, jt_table_key *keys)
{
    memset(t->buckets, 0, sizeof t->buckets);
    t->keys = keys;
    t->is_flat = t->table.is_plain;
    for (size_t i = 0; i < t->table.count; i++) {
        const jt_field *const field = &t->table.fields[i];
        const size_t len = strlen(field->key_);
        const uint64_t ends = jt_key_ends((jt_str){field->key_, len});
        uint8_t *const bucket = &t->buckets[jt_table_bucket(ends)];
        t->is_flat &= field->value_.kind_ < JT_KIND_STRUCT_;
        for (size_t n = *bucket; n; n = keys[n - 1].next)
            t->is_flat &= keys[n - 1].ends != ends;
        keys[i] = (jt_table_key){ends, (uint32_t)len, *bucket};
        *bucket = (uint8_t)(i + 1);
    }
}

const jt_indexed_table *jt_table_add(jt_table_cache *cache, const jt_field *fields,
                                     size_t struct_size, jt_indexed_table *spare)
{
    const bool is_full = cache->table_count == JT_CACHED_TABLES;
    jt_indexed_table *const t = is_full ? spare : &cache->tables[cache->table_count];
    if (!jt_table_check(&t->table, fields, struct_size) ||
        (!t->table.is_plain && !check_for_clashes(&t->table))) {
        blame_field(&spare->table, t->table.culprit, t->table.fault);
        return NULL;
    }
    t->keys = NULL;
    t->is_flat = false;
    cache->table_count += !is_full;
    if (!is_full && !jt_table_is_whole_value(fields) &&
        t->table.count <= jt_min(UINT8_MAX, JT_CACHED_KEYS - cache->key_count)) {
        index_table_keys(t, cache->keys + cache->key_count);
        cache->key_count += t->table.count;
    }
    return t;
}

bool jt_table_has_key(const jt_table *table, jt_str key)
{
    for (size_t i = 0; i < table->count; i++)
        if (jt_str_equals(key, table->fields[i].key_))
            return true;
    return false;
}
