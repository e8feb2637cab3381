/*
 * The walker opens a level for each container that decode.c meets: an object for a struct or a map,
 * an array for an array or a list. Here it matches keys to fields, and makes room for items.
 */
#include "struct/walker.h"

#include "jtape/inline.h"
#include "struct/convert.h"

jt_status jt_walker_no_memory(jt_walker *w, jt_value v)
{
    const jt_status status = w->tables.arena->pool->heap.failure;
    return jt_report_cause(w->err, jt_walker_fault(w, status, v), jt_status_name(status));
}

jt_status jt_walker_lacks_region(jt_walker *w, jt_value v)
{
    return jt_report_cause(w->err, jt_walker_fault(w, JT_ERR_ARGUMENT, v),
                           "this value needs memory: use a jt_decoder");
}

/* The slots of the values that no later member with an equal key overrides. NULL without memory. */
static const uint64_t **list_last_members(jt_walker *w, jt_value object, size_t *count)
{
    const size_t size = (jt_inline_size(object) + 1) * sizeof(uint64_t *);
    const uint64_t **const slots = jt_arena_allocate(w->tables.arena, size);
    jt_members members;
    jt_members_init_in_arena(&members, w->tables.arena, w->seed);
    if (!slots || !jt_members_fill(&members, object))
        return NULL;
    *count = 0;
    for (jt_iter it = jt_inline_iterate(object); jt_inline_next(&it);)
        if (!jt_members_hide(&members, it.value))
            slots[(*count)++] = it.value.slot_;
    return slots;
}

/* ---- Structs --------------------------------------------------------------------------------- */

JT_COLD static jt_status refuse_key(jt_walker *w, jt_struct_level *level, jt_str key, jt_value v)
{
    level->key = key;
    return jt_report_cause(w->err, jt_walker_fault(w, JT_ERR_UNKNOWN_KEY, v), "unknown key");
}

/* For an object that has `unknown` keys that no field has, some of which may be equal. */
JT_NOINLINE static jt_status keep_others(jt_walker *w, const jt_table *t,
                                         const jt_table *case_table, size_t unknown)
{
    /* The fault is the whole object's, and the path must not lead on from its level. */
    const jt_struct_level *const level = &w->path.levels[--w->path.depth];
    const jt_value object = level->container;
    char *const member = level->base + jt_table_others_field(t, case_table)->value_.offset_;
    jt_others others = {NULL, 0};
    if (unknown > 0) {
        size_t count = 0;
        if (!w->region)
            return jt_walker_lacks_region(w, object);
        const uint64_t **const slots = list_last_members(w, object, &count);
        others.members = (void *)jt_items_allocate(w->tables.arena, unknown, sizeof(jt_other));
        if (!slots || !others.members)
            return jt_walker_no_memory(w, object);
        for (size_t i = 0; i < count; i++) {
            const jt_value v = {object.doc_, slots[i]};
            const jt_str key = jt_key_of(v);
            if (!jt_names_find(&t->keys, key) &&
                !(case_table && jt_names_find(&case_table->keys, key)))
                others.members[others.count++] = (jt_other){key, v};
        }
    }
    if (!jt_walker_save(w, level->scope, member, sizeof others))
        return jt_walker_no_memory(w, object);
    memcpy(member, &others, sizeof others);
    w->path.depth++;
    return JT_OK;
}

/* Sets slots[i] to `slot` for each field i with this key. False if none has it. */
JT_ALWAYS_INLINE bool match_key(const jt_names *keys, jt_str key, const uint64_t *slot,
                                const uint64_t **slots)
{
    const uint64_t ends = jt_key_ends(key);
    bool found = false;
    for (size_t n = *jt_names_bucket(keys, ends); n; n = keys->all[n - 1].next) {
        if (jt_name_is(&keys->all[n - 1], key, ends)) {
            slots[n - 1] = slot;
            found = true;
        }
    }
    return found;
}

/* The structs that are open go on using the old room, so nothing is copied. */
JT_COLD static bool grow_slots(jt_walker *w, size_t count)
{
    w->slots_room = 2 * (w->slots_taken + count);
    w->slots =
        jt_arena_allocate(w->tables.arena, (w->slots_room + JT_SLOTS_CLEARED) * sizeof *w->slots);
    return w->slots;
}

/*
 * Goes through the object's members once, and notes each field's value, the last of equal keys.
 * `case_table` is the table that a union chose, or NULL. Unknown keys are refused here, before any
 * field is decoded: a misspelt key explains why a required one is missing.
 */
JT_ALWAYS_INLINE jt_status match_members(jt_walker *w, jt_struct_level *level, const jt_table *t,
                                         const jt_table *case_table)
{
    const size_t count = t->count + (case_table ? case_table->count : 0);
    if (jt_unlikely(count > w->slots_room - w->slots_taken) && !grow_slots(w, count)) {
        w->path.depth--;
        return jt_walker_no_memory(w, level->container);
    }
    const uint64_t **const slots = level->slots = w->slots + w->slots_taken;
    level->count = count;
    w->slots_taken += count;
    for (size_t i = 0; i < count; i += JT_SLOTS_CLEARED) /* one memset would be a call */
        memset((void *)(slots + i), 0, JT_SLOTS_CLEARED * sizeof *slots);

    const jt_doc *const doc = level->container.doc_;
    const uint64_t object = *level->container.slot_;
    const size_t slot_words = jt_tape_head_of(doc)->slot_words, members = jt_tape_count(object);
    const jt_names keys = t->keys;
    size_t unknown = 0;
    for (size_t done = 0; done < members;) {
        /* A short object is one run, which jt_tape_run_from would take longer to tell. */
        const jt_tape_run run = jt_likely(jt_is_short_container(object))
                                    ? (jt_tape_run){members, jt_tape_body(object)}
                                    : jt_tape_run_from(object, done, 2 * slot_words);
        const uint64_t *const end = run.first + 2 * slot_words * run.count;
        for (const uint64_t *slot = run.first; slot < end; slot += 2 * slot_words) {
            const jt_str key = jt_tape_string(doc, *slot);
            bool known = match_key(&keys, key, slot + slot_words, slots);
            if (case_table)
                known |= match_key(&case_table->keys, key, slot + slot_words, slots + t->count);
            if (jt_unlikely(!known) && unknown++ == 0 &&
                (jt_table_is_strict(t) || (case_table && jt_table_is_strict(case_table))))
                return refuse_key(w, level, key, (jt_value){doc, slot + slot_words});
        }
        done += run.count;
    }
    return jt_table_others_field(t, case_table) ? keep_others(w, t, case_table, unknown) : JT_OK;
}

/* The tag comes first of all, since it says which keys are known. */
JT_NOINLINE static jt_status match_union(jt_walker *w, jt_struct_level *level, const jt_table *t)
{
    const jt_field *const tag = level->field = t->tag;
    const jt_value v = jt_get(level->container, tag->key_);
    if (!v.slot_) {
        jt_fault fault = jt_walker_fault(w, JT_ERR_NOT_FOUND, level->container);
        fault.is_absent = true;
        return jt_report_field(w->err, fault, tag);
    }
    jt_open_enum choice; /* which has room for any tag */
    const jt_status status = jt_convert(v, &tag->value_, (char *)&choice);
    if (status)
        return jt_report_field(w->err, jt_walker_fault(w, status, v), tag);
    jt_table *case_table;
    if (!jt_tables_find_case(&w->tables, t, (size_t)jt_enum_load(&tag->value_, (char *)&choice),
                             &case_table))
        return jt_report_tables(w->err, &w->path, &w->tables);
    level->case_fields = case_table ? case_table->fields : NULL;
    return match_members(w, level, t, case_table);
}

jt_status jt_walker_open_struct(jt_walker *w, jt_value v, const jt_table *t, char *base,
                                jt_struct_scope scope)
{
    jt_struct_level *const level = jt_path_push(&w->path, w->tables.arena, base, scope);
    if (!level)
        return jt_walker_no_memory(w, v);
    level->container = v;
    level->next = t->fields;
    return t->tag ? match_union(w, level, t) : match_members(w, level, t, NULL);
}

/* ---- Arrays, lists and maps ------------------------------------------------------------------ */

char *jt_walker_allocate(jt_walker *w, const jt_field *field, char *base, size_t count,
                         jt_struct_scope *scope)
{
    const size_t item_size = jt_field_item_size(field);
    if (jt_unlikely(w->scratch_size || !jt_allowance_take(&w->allowance, count, item_size))) {
        *scope = (jt_struct_scope){.is_scratch = true};
        if (item_size > w->scratch_size) {
            w->scratch = jt_items_allocate(w->tables.arena, 1, item_size);
            w->scratch_size = item_size;
        }
        return w->scratch;
    }
    char *const items = jt_items_allocate(w->tables.arena, count, item_size);
    if (!items || !jt_walker_save(w, *scope, base + field->pointer_.offset_, sizeof items))
        return NULL;
    memcpy(base + field->pointer_.offset_, (const void *)&items, sizeof items);
    *scope = (jt_struct_scope){0};
    return memset(items, 0, count * item_size);
}

jt_status jt_walker_open_items(jt_walker *w, jt_value v, const jt_field *field, char *base,
                               jt_struct_scope scope)
{
    const bool is_map = field->form_ == JT_FORM_MAP_;
    if (jt_inline_type_of(v) != (is_map ? JT_OBJECT : JT_ARRAY))
        return jt_report_field(w->err, jt_walker_fault(w, JT_ERR_TYPE, v), field);
    size_t count = jt_inline_size(v);
    const uint64_t **const slots = is_map ? list_last_members(w, v, &count) : NULL;
    if (is_map && !slots)
        return jt_walker_no_memory(w, v);
    if (!jt_is_within(jt_int65_unsigned(count), jt_count_bounds(field)))
        return jt_report_field(w->err, jt_walker_fault(w, JT_ERR_RANGE, v), field);

    const jt_storage *const counter = &field->count_, *const element = &field->value_;
    if (jt_field_has_count(field)) {
        if (!jt_walker_save(w, scope, base + counter->offset_, counter->size_))
            return jt_walker_no_memory(w, v);
        jt_integer_store(base + counter->offset_, counter->size_, count);
    }
    char *items = base;
    if (jt_field_is_indirect(field)) {
        items = jt_walker_allocate(w, field, base, count, &scope);
    } else if (element->size_ <= JT_SAVED_WHOLE) {
        if (!jt_walker_save(w, scope, base + element->offset_, count * element->size_))
            return jt_walker_no_memory(w, v);
        scope.journals = false;
    }
    jt_struct_level *const level =
        items ? jt_path_push(&w->path, w->tables.arena, items, scope) : NULL;
    if (!level)
        return jt_walker_no_memory(w, v);
    level->container = v;
    level->field = field;
    level->count = count;
    level->slots = slots;
    return JT_OK;
}
