/* Opening a value's containers: objects for structs and maps, arrays for arrays and lists. */
#include "struct/walker.h"

#include "document/members.h"
#include "jtape/inline.h"
#include "struct/convert.h"

jt_status jt_walker_starved(jt_walker *w, jt_value v)
{
    const jt_status status = w->arena->pool->heap.failure;
    return jt_report_cause(w->err, jt_walker_fault(w, status, v), jt_status_name(status));
}

/* NULL if the memory is refused. Without a decoder there are no pointers, and so levels enough. */
JT_ALWAYS_INLINE jt_struct_level *push_level(jt_walker *w, jt_value container, char *base,
                                             size_t nesting)
{
    jt_struct_path *const path = &w->path;
    if (jt_unlikely(path->depth == path->capacity)) {
        const size_t size = path->capacity * sizeof *path->levels;
        jt_struct_level *const levels = jt_arena_allocate(w->arena, 2 * size);
        if (!levels)
            return NULL;
        path->levels = memcpy(levels, path->levels, size);
        path->capacity *= 2;
    }
    jt_struct_level *const level = &path->levels[path->depth++];
    level->next = level->more = NULL;
    level->base = base;
    level->taken = level->count = 0;
    level->key.ptr = NULL;
    level->nesting = nesting;
    level->container = container;
    level->slots = NULL;
    return level;
}

/* ---- Structs --------------------------------------------------------------------------------- */

JT_COLD static jt_status refuse_key(jt_walker *w, jt_struct_level *level, jt_str key, jt_value v)
{
    level->key = key;
    return jt_report_cause(w->err, jt_walker_fault(w, JT_ERR_UNKNOWN_KEY, v), "unknown key");
}

/* For tables too many or too large to index. Their fields will be searched for too. */
JT_NOINLINE static jt_status search_for_unknown_key(jt_walker *w, jt_struct_level *level,
                                                    const jt_table *table, const jt_table *more)
{
    for (jt_iter it = jt_iterate(level->container); jt_next(&it);)
        if (!jt_table_has_key(table, it.key) && !(more && jt_table_has_key(more, it.key)))
            return refuse_key(w, level, it.key, it.value);
    return JT_OK;
}

/*
 * Goes through the object's members once, and notes each field's value, the last of equal keys.
 * `more` is the table that a union chose, or NULL. Unknown keys are refused here, before any field
 * is decoded: a misspelt key explains why a required one is missing.
 */
JT_ALWAYS_INLINE jt_status match_members(jt_walker *w, jt_struct_level *level,
                                         const jt_indexed_table *t, const jt_indexed_table *more)
{
    const bool strict = t->table.strict || (more && more->table.strict);
    const size_t count = t->table.count + (more ? more->table.count : 0);
    if (jt_unlikely(!t->keys || (more && !more->keys) || count > JT_WALKER_SLOTS - w->slots_taken))
        return strict ? search_for_unknown_key(w, level, &t->table, more ? &more->table : NULL)
                      : JT_OK;
    const uint64_t **const slots = level->slots = w->slots + w->slots_taken;
    level->count = count;
    w->slots_taken += count;
    for (size_t i = 0; i < count; i += JT_SLOTS_A_STORE) /* a call would take longer */
        memset((void *)(slots + i), 0, JT_SLOTS_A_STORE * sizeof *slots);

    const jt_doc *const doc = level->container.doc_;
    const uint64_t object = *level->container.slot_;
    const size_t slot_words = jt_tape_head_of(doc)->slot_words, members = jt_tape_count(object);
    for (size_t done = 0; done < members;) {
        const jt_tape_run run = jt_tape_run_from(object, done, 2 * slot_words);
        const uint64_t *const end = run.first + 2 * slot_words * run.count;
        for (const uint64_t *slot = run.first; slot < end; slot += 2 * slot_words) {
            const jt_str key = jt_tape_string(doc, *slot);
            bool known = jt_table_match(t, key, slot + slot_words, slots);
            if (more)
                known |= jt_table_match(more, key, slot + slot_words, slots + t->table.count);
            if (jt_unlikely(strict && !known))
                return refuse_key(w, level, key, (jt_value){doc, slot + slot_words});
        }
        done += run.count;
    }
    return JT_OK;
}

/* The tag comes first of all, since it says which keys are known. */
JT_NOINLINE static jt_status match_union(jt_walker *w, jt_struct_level *level,
                                         const jt_indexed_table *t)
{
    const jt_field *const tag = level->field = t->table.tag;
    const jt_value name = jt_get(level->container, tag->key_);
    const int64_t choice = jt_enum_value(&tag->value_, name);
    if (!name.slot_) {
        jt_fault fault = jt_walker_fault(w, JT_ERR_NOT_FOUND, level->container);
        fault.is_absent = true;
        return jt_report_field(w->err, fault, tag);
    }
    if (choice < 0)
        return jt_report_field(w->err,
                               jt_walker_fault(w, jt_convert(name, &tag->value_, NULL), name), tag);
    level->more = jt_union_case(tag, (size_t)choice);
    jt_indexed_table spare;
    const jt_indexed_table *const more =
        level->more ? jt_table_find(&w->tables, level->more, t->table.struct_size, &spare) : NULL;
    if (level->more && !more)
        return jt_report_faulty_table(w->err, &w->path, spare.table.fault, spare.table.culprit);
    if (more && jt_case_fault(&more->table))
        return jt_report_faulty_table(w->err, &w->path, jt_case_fault(&more->table), NULL);
    return match_members(w, level, t, more);
}

jt_status jt_walker_open_struct(jt_walker *w, jt_value v, const jt_indexed_table *t, char *base,
                                size_t nesting)
{
    jt_struct_level *const level = push_level(w, v, base, nesting);
    if (!level)
        return jt_walker_starved(w, v);
    level->next = t->table.fields;
    return t->table.tag ? match_union(w, level, t) : match_members(w, level, t, NULL);
}

/* ---- Arrays, lists and maps ------------------------------------------------------------------ */

/* NULL if the memory is refused. */
JT_NOINLINE static char *blank_item(jt_walker *w, size_t size)
{
    if (size <= w->blank_size)
        return w->blank;
    char *const blank = jt_items_allocate(w->arena, 1, size);
    if (!blank)
        return NULL;
    w->blank_size = size;
    return w->blank = memset(blank, 0, size);
}

char *jt_walker_allocate(jt_walker *w, jt_value v, const jt_field *field, char *base, size_t count,
                         jt_status *status)
{
    const size_t item_size = jt_field_item_size(field), offset = jt_field_bytes(field).offset;
    if (jt_unlikely(!w->storing || !jt_allowance_take(&w->allowance, count, item_size))) {
        w->journaled = NULL;
        w->storing = false;
        char *const blank = blank_item(w, item_size);
        *status = blank ? JT_OK : jt_walker_starved(w, v);
        return blank;
    }
    char *const items = jt_items_allocate(w->arena, count, item_size);
    if (!items || !jt_walker_keep(w, base, offset, sizeof items)) {
        *status = jt_walker_starved(w, v);
        return NULL;
    }
    memcpy(base + offset, (const void *)&items, sizeof items);
    return memset(items, 0, count * item_size);
}

/* The slots of the values that no later member with an equal key overrides. NULL if starved. */
static const uint64_t **list_last_members(jt_walker *w, jt_value object, size_t *count)
{
    const size_t size = (jt_inline_size(object) + 1) * sizeof(uint64_t *);
    const uint64_t **const slots = jt_arena_allocate(w->arena, size);
    jt_members members;
    jt_members_init_in_arena(&members, w->arena, w->seed);
    if (!slots || !jt_members_fill(&members, object))
        return NULL;
    *count = 0;
    for (jt_iter it = jt_inline_iterate(object); jt_inline_next(&it);)
        if (!jt_members_hide(&members, it.value))
            slots[(*count)++] = it.value.slot_;
    return slots;
}

jt_status jt_walker_open_items(jt_walker *w, jt_value v, const jt_field *field, char *base,
                               size_t nesting)
{
    const bool is_map = field->form_ == JT_FORM_MAP_;
    if (jt_inline_type_of(v) != (is_map ? JT_OBJECT : JT_ARRAY))
        return jt_report_field(w->err, jt_walker_fault(w, JT_ERR_TYPE, v), field);
    size_t count = jt_inline_size(v);
    const uint64_t **const slots = is_map ? list_last_members(w, v, &count) : NULL;
    if (is_map && !slots)
        return jt_walker_starved(w, v);
    if (!jt_is_within(count, jt_count_bounds(field)))
        return jt_report_field(w->err, jt_walker_fault(w, JT_ERR_RANGE, v), field);

    const jt_storage *const counter = &field->count_;
    if (jt_field_has_count(field)) {
        if (!jt_walker_keep(w, base, counter->offset_, counter->size_))
            return jt_walker_starved(w, v);
        if (w->storing)
            jt_integer_store(base + counter->offset_, counter->size_, count);
    }
    jt_status status = JT_OK;
    char *items = base;
    if (jt_field_is_indirect(field)) {
        items = jt_walker_allocate(w, v, field, base, count, &status);
        nesting = 0;
    } else if (!jt_walker_keep(w, base, field->value_.offset_, count * field->value_.size_)) {
        status = jt_walker_starved(w, v);
    }
    if (status)
        return status;
    jt_struct_level *const level = push_level(w, v, items, nesting);
    if (!level)
        return jt_walker_starved(w, v);
    level->field = field;
    level->count = count;
    level->stride = w->storing || !jt_field_is_indirect(field) ? jt_field_item_size(field) : 0;
    level->slots = slots;
    return JT_OK;
}
