/* Indexing a table's keys, and adding it to a set once check.c has found it sound. */
#include "struct/table.h"

bool jt_names_start(jt_names *names, jt_arena *arena, size_t count)
{
    const size_t bits = 64 - (size_t)__builtin_clzll(2 * count | 15);
    names->all = jt_arena_allocate(arena, count * sizeof(jt_name) + (sizeof(uint32_t) << bits));
    if (!names->all)
        return false;
    names->buckets = memset(names->all + count, 0, sizeof(uint32_t) << bits);
    names->shift = 64 - bits;
    return true;
}

JT_ALWAYS_INLINE bool add_name(const jt_names *names, size_t number, const char *text)
{
    const jt_str key = {text, strlen(text)};
    const uint64_t ends = jt_key_ends(key);
    uint32_t *const bucket = jt_names_bucket(names, ends);
    const bool is_new = !*bucket || !jt_names_find(names, key);
    names->all[number] = (jt_name){ends, text, key.len, *bucket};
    *bucket = (uint32_t)number + 1;
    return is_new;
}

bool jt_names_add(const jt_names *names, size_t number, const char *text)
{
    return add_name(names, number, text);
}

bool jt_table_has_key(const jt_table *table, const jt_table *case_table, jt_str key)
{
    for (const jt_field *f = table->fields; f < table->end; f++)
        if ((key.len == 0 || f->key_[0] == key.ptr[0]) && jt_str_equals(key, f->key_))
            return true;
    return case_table && jt_table_has_key(case_table, NULL, key);
}

static bool index_keys(jt_table *t, jt_arena *arena)
{
    if (!jt_names_start(&t->keys, arena, t->count))
        return false;
    const jt_names keys = t->keys;
    bool differ = true, has_scalars_only = true;
    for (size_t i = 0; i < t->count; i++) {
        const uint32_t kind = t->fields[i].value_.kind_;
        differ &= add_name(&keys, i, t->fields[i].key_);
        has_scalars_only &= kind != JT_KIND_STRUCT_ && kind != JT_KIND_CUSTOM_;
    }
    t->has_equal_keys = !differ;
    t->is_flat = t->is_plain && differ && has_scalars_only && !jt_table_keeps_others(t);
    return true;
}

jt_table *jt_tables_add(jt_tables *tables, const jt_field *fields, size_t struct_size)
{
    tables->fault = NULL;
    jt_table *const t = jt_arena_allocate(tables->arena, sizeof *t);
    if (!t)
        return NULL;
    if (!jt_table_check(t, fields, struct_size) ||
        (tables->refuses_clashes && !t->is_plain && !jt_table_check_clashes(t))) {
        tables->fault = t->fault;
        tables->faulty_field = t->faulty_field;
        return NULL;
    }
    if (tables->indexes && !jt_table_is_whole_value(fields) && !index_keys(t, tables->arena))
        return NULL;
    jt_table **const bucket = jt_tables_bucket(tables, fields);
    t->same_bucket = *bucket;
    t->next = NULL;
    t->layout = NULL;
    t->routine = NULL;
    t->height = 0;
    t->leads_to_custom = false;
    *bucket = *tables->end = t;
    tables->end = &t->next;
    return t;
}

bool jt_tables_find_case(jt_tables *tables, const jt_table *outer, size_t tag,
                         jt_table **case_table)
{
    const jt_field *const fields = jt_union_case(outer->tag, tag);
    *case_table = fields ? jt_tables_find(tables, fields, outer->struct_size) : NULL;
    if (!*case_table)
        return !fields;
    tables->fault = jt_case_fault(outer, *case_table);
    tables->faulty_field = outer->tag;
    return !tables->fault;
}
