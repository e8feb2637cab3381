#include "struct/table.h"

static bool is_integer_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool storage_is_sound(const jt_storage *s)
{
    switch (s->kind_) {
    case JT_KIND_ENUM_:
        return s->table_ && is_integer_size(s->size_);
    case JT_KIND_STRUCT_:
        return s->table_;
    case JT_KIND_CUSTOM_:
        return s->table_ && s->size_ <= JT_MAX_CUSTOM_SIZE;
    default:
        return jt_storage_is_integer(s) ? is_integer_size(s->size_) : s->kind_ <= JT_KIND_CUSTOM_;
    }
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
static bool field_is_sound(const jt_field *field, size_t struct_size)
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
    for (size_t i = 0; i < t->table.count; i++) {
        const char *const key = t->table.fields[i].key_;
        const size_t len = strlen(key);
        uint8_t *const bucket = &t->buckets[jt_table_bucket((jt_str){key, len})];
        keys[i] = (jt_table_key){(uint32_t)len, *bucket};
        *bucket = (uint8_t)(i + 1);
    }
    t->keys = keys;
}

const jt_indexed_table *jt_table_find(jt_table_cache *cache, const jt_field *fields,
                                      size_t struct_size, jt_indexed_table *spare)
{
    /* The newest first: in an array, that is the table of the last element. */
    for (size_t i = cache->table_count; i-- > 0;) {
        const jt_indexed_table *const t = &cache->tables[i];
        if (t->table.fields == fields && t->table.struct_size == struct_size)
            return t;
    }
    const bool is_full = cache->table_count == JT_CACHED_TABLES;
    jt_indexed_table *const t = is_full ? spare : &cache->tables[cache->table_count];
    if (!jt_table_check(&t->table, fields, struct_size))
        return NULL;
    t->keys = NULL;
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
