#include "struct/table.h"

static bool is_integer_size(size_t size)
{
    return size <= 8 && (1u << size & (1u << 1 | 1u << 2 | 1u << 4 | 1u << 8));
}

/* With sets of kinds, since a branch for each would be hard to predict. */
JT_ALWAYS_INLINE bool storage_is_sound(const jt_storage *s)
{
    enum {
        NEED_A_TABLE = 1 << JT_KIND_ENUM_ | 1 << JT_KIND_STRUCT_,
        ARE_INTEGERS = 1 << JT_KIND_SIGNED_ | 1 << JT_KIND_UNSIGNED_ | 1 << JT_KIND_ENUM_ |
                       1 << JT_KIND_QUOTED_SIGNED_ | 1 << JT_KIND_QUOTED_UNSIGNED_
    };
    if (s->kind_ >= JT_KIND_CUSTOM_)
        return s->kind_ == JT_KIND_CUSTOM_ && s->table_ && s->size_ <= JT_MAX_CUSTOM_SIZE;
    const unsigned faults =
        (s->table_ ? 0u : NEED_A_TABLE) | (is_integer_size(s->size_) ? 0u : ARE_INTEGERS);
    return !(faults >> s->kind_ & 1);
}

static bool count_is_sound(const jt_storage *count, size_t struct_size)
{
    return (count->kind_ == JT_KIND_SIGNED_ || count->kind_ == JT_KIND_UNSIGNED_) &&
           is_integer_size(count->size_) && count->offset_ + count->size_ <= struct_size;
}

/* Catches an element that describes the whole array or pointer, or a member of another type. */
static bool form_is_sound(const jt_field *field)
{
    const jt_range value = {field->value_.offset_, field->value_.size_};
    const jt_range name = {jt_field_name_offset(field), sizeof(jt_str)};
    const size_t item_size = jt_field_item_size(field);
    switch (jt_field_form(field)) {
    case JT_FORM_SINGLE:
        return true;
    case JT_FORM_ARRAY:
        return value.offset + value.len * field->capacity_ == field->array_end_;
    case JT_FORM_LIST:
        return jt_field_has_count(field) && value.len == item_size && item_size > 0;
    case JT_FORM_POINTER:
        return field->key_ && value.len == item_size && item_size > 0;
    case JT_FORM_MAP:
        return jt_field_has_count(field) && value.offset + value.len <= item_size &&
               !jt_ranges_overlap(value, name);
    case JT_FORM_UNION:
        return field->key_ && field->value_.kind_ == JT_KIND_ENUM_;
    }
    return false;
}

/* The bounds catch the table of a larger struct. */
JT_NOINLINE static bool field_is_sound(const jt_field *field, size_t struct_size)
{
    const jt_range bytes = jt_field_bytes(field);
    return storage_is_sound(&field->value_) && form_is_sound(field) &&
           (!jt_field_has_count(field) || count_is_sound(&field->count_, struct_size)) &&
           bytes.offset + bytes.len <= struct_size && field->flag_offset_ < struct_size;
}

bool jt_table_check(jt_table *table, const jt_field *fields, size_t struct_size)
{
    *table = (jt_table){.fields = fields, .struct_size = struct_size};
    const jt_field *field = fields;
    for (; !jt_field_is_end(field); field++) {
        const jt_storage *const s = &field->value_;
        if (jt_likely(jt_field_is_plain(field) && field->key_ && storage_is_sound(s) &&
                      s->offset_ + s->size_ <= struct_size))
            continue;
        if (!field_is_sound(field, struct_size))
            return false;
        if (!field->key_ && (field != fields || !jt_field_is_end(field + 1)))
            return false;
        if (jt_field_form(field) == JT_FORM_UNION) {
            if (table->tag)
                return false;
            table->tag = field;
        }
    }
    table->count = (size_t)(field - fields);
    table->strict = field->value_.kind_ == JT_KIND_STRICT_END_;
    return true;
}

static void index_table_keys(jt_indexed_table *t, jt_table_key *keys)
{
    memset(t->buckets, 0, sizeof t->buckets);
    t->keys = keys;
    t->is_flat = true;
    for (size_t i = 0; i < t->table.count; i++) {
        const jt_field *const field = &t->table.fields[i];
        const size_t len = strlen(field->key_);
        const uint64_t ends = jt_key_ends((jt_str){field->key_, len});
        uint8_t *const bucket = &t->buckets[jt_table_bucket(ends)];
        t->is_flat &= jt_field_is_plain(field) && field->value_.kind_ < JT_KIND_STRUCT_;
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
    if (!jt_table_check(&t->table, fields, struct_size))
        return NULL;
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
