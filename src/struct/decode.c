/*
 * jt_decode. One walk checks and stores, with the fields in their table's order, and a journal
 * undoes the stores after a fault. Each open container is a level of the path, so nothing
 * recurses but a table that stands for a whole value, and that at most JT_MAX_TABLE_DEPTH times.
 */
#include "document/doc.h"
#include "jtape/inline.h"
#include "struct/convert.h"
#include "struct/walker.h"

static jt_status decode_field(jt_walker *w, jt_value v, const jt_field *field, char *base,
                              jt_struct_scope scope);

/*
 * Decodes a struct without opening a level, if its table is flat and the object has just its keys,
 * in its order. False leaves it to jt_walker_open_struct. That stores again whatever was stored
 * here, since by then each key is known to stand only once.
 */
JT_ALWAYS_INLINE bool decode_flat_struct(jt_value v, const jt_table *t, char *base)
{
    const uint64_t object = *v.slot_;
    if (!t->is_flat || !jt_is_short_container(object) || jt_tape_count(object) != t->count)
        return false;
    const size_t slot_words = jt_tape_head_of(v.doc_)->slot_words, count = t->count;
    const uint64_t *slot = jt_tape_body(object);
    for (size_t i = 0; i < count; i++) {
        const jt_str key = jt_tape_string(v.doc_, slot[2 * i * slot_words]);
        if (!jt_name_is(&t->keys.all[i], key, jt_key_ends(key)))
            return false;
    }
    for (const jt_field *f = t->fields, *end = f + count; f < end; f++) {
        const jt_value value = {v.doc_, slot + slot_words};
        char *const member = base + f->value_.offset_;
        if (!jt_convert_quickly(value, &f->value_, member) &&
            (*value.slot_ == JT_TAPE_NULL || jt_convert(value, &f->value_, member) != JT_OK))
            return false;
        slot += 2 * slot_words;
    }
    return true;
}

/* Whether a field leaves its member alone. `v` is missing if the object lacks the field. */
JT_ALWAYS_INLINE bool skips_value(const jt_field *field, jt_value v)
{
    return !v.slot_ || (*v.slot_ == JT_TAPE_NULL && jt_field_skips_null(field));
}

/* Sets the field's flag, if it has one. False if the arena refuses. */
JT_ALWAYS_INLINE bool note_presence(jt_walker *w, jt_value v, const jt_field *field, char *base,
                                    jt_struct_scope scope)
{
    if (!jt_field_has_flag(field))
        return true;
    char *const flag = base + field->presence_.flag_offset_;
    if (!jt_walker_save(w, scope, flag, 1))
        return false;
    *flag = (char)(!skips_value(field, v) ? JT_PRESENT
                   : v.slot_              ? jt_field_null_flag(field)
                                          : JT_ABSENT);
    return true;
}

/* Decodes by a table that stands for a whole value. `t` is the table of `s`. */
JT_NOINLINE static jt_status decode_whole_value(jt_walker *w, jt_value v, const jt_storage *s,
                                                const jt_table *t, char *base,
                                                jt_struct_scope scope)
{
    const jt_field *field = t->fields;
    if (jt_table_is_one_of(t)) {
        const jt_storage *const which = &t->end->value_;
        while (field < t->end && !(jt_field_types(field) >> jt_inline_type_of(v) & 1))
            field++;
        if (field == t->end)
            return jt_report_element(w->err, jt_walker_fault(w, JT_ERR_TYPE, v), s);
        if (!jt_walker_save(w, scope, base + which->offset_, which->size_))
            return jt_walker_no_memory(w, v);
        jt_integer_store(base + which->offset_, which->size_, (uint64_t)(field - t->fields));
    }
    if (!note_presence(w, v, field, base, scope))
        return jt_walker_no_memory(w, v);
    return skips_value(field, v) ? JT_OK : decode_field(w, v, field, base, scope);
}

static jt_status decode_struct(jt_walker *w, jt_value v, const jt_storage *s, char *base,
                               jt_struct_scope scope)
{
    const jt_table *const t = jt_tables_find(&w->tables, s->table_, s->size_);
    if (!t)
        return jt_report_tables(w->err, &w->path, &w->tables);
    if (scope.nesting++ == JT_MAX_TABLE_DEPTH)
        return jt_report_faulty_table(w->err, &w->path, JT_TABLES_TOO_DEEP, NULL);
    if (scope.journals && t->extent <= JT_SAVED_WHOLE && !t->tag) {
        if (!jt_walker_save(w, scope, base, t->extent))
            return jt_walker_no_memory(w, v);
        scope.journals = false;
    }
    if (jt_table_is_whole_value(t->fields))
        return decode_whole_value(w, v, s, t, base, scope);
    if (!jt_tape_is_object(*v.slot_))
        return jt_report_element(w->err, jt_walker_fault(w, JT_ERR_TYPE, v), s);
    if (!scope.journals && decode_flat_struct(v, t, base))
        return JT_OK;
    return jt_walker_open_struct(w, v, t, base, scope);
}

JT_NOINLINE static jt_status decode_custom(jt_walker *w, jt_value v, const jt_storage *s,
                                           char *member, jt_struct_scope scope)
{
    const jt_custom *const custom = s->table_;
    if (!custom->decode && !custom->decode_in)
        return jt_report_faulty_table(w->err, &w->path, JT_CUSTOM_CANNOT_DECODE, NULL);
    if (custom->decode_in && !w->region)
        return jt_walker_lacks_region(w, v);
    if (scope.is_scratch)
        memset(member, 0, s->size_);
    jt_heap *const heap = &w->tables.arena->pool->heap;
    const jt_status earlier = heap->failure;
    heap->failure = JT_OK;
    const jt_status status = jt_call_custom(custom, w->region, v, member);
    if (status == JT_ERR_NO_MEMORY && heap->failure)
        return jt_walker_no_memory(w, v);
    heap->failure = heap->failure ? heap->failure : earlier;
    return status ? jt_report_element(w->err, jt_walker_fault(w, status, v), s) : JT_OK;
}

/*
 * Saves a member in the journal. Of a large char array that is only what the string will overwrite,
 * and a large struct is left to its fields.
 */
JT_ALWAYS_INLINE bool save_member(jt_walker *w, jt_value v, const jt_storage *s, char *member,
                                  jt_struct_scope *scope)
{
    size_t size = s->size_;
    if (jt_unlikely(size > JT_SAVED_WHOLE) && s->kind_ != JT_KIND_CUSTOM_) {
        if (s->kind_ == JT_KIND_STRUCT_)
            return true;
        jt_str text = {NULL, 0};
        jt_as_string(v, &text);
        size = jt_min(size, text.len + 1);
    }
    scope->journals = false;
    return jt_journal_save(&w->journal, w->tables.arena, member, size);
}

JT_ALWAYS_INLINE jt_status decode_element(jt_walker *w, jt_value v, const jt_storage *s, char *item,
                                          jt_struct_scope scope)
{
    char *const member = item + s->offset_;
    if (scope.journals && !save_member(w, v, s, member, &scope))
        return jt_walker_no_memory(w, v);
    if (jt_convert_quickly(v, s, member))
        return JT_OK;
    if (s->kind_ == JT_KIND_STRUCT_)
        return decode_struct(w, v, s, member, scope);
    if (s->kind_ == JT_KIND_CUSTOM_)
        return decode_custom(w, v, s, member, scope);
    const jt_status status = jt_convert(v, s, member);
    return jt_likely(!status) ? JT_OK : jt_report_element(w->err, jt_walker_fault(w, status, v), s);
}

static jt_status decode_field(jt_walker *w, jt_value v, const jt_field *field, char *base,
                              jt_struct_scope scope)
{
    if (jt_field_is_indirect(field) && !w->region)
        return jt_walker_lacks_region(w, v);
    if (jt_field_has_items(field))
        return jt_walker_open_items(w, v, field, base, scope);
    if (field->form_ == JT_FORM_POINTER_ && !(base = jt_walker_allocate(w, field, base, 1, &scope)))
        return jt_walker_no_memory(w, v);
    return decode_element(w, v, &field->value_, base, scope);
}

/* `v` is missing if the object lacks the field. */
JT_ALWAYS_INLINE jt_status decode_member(jt_walker *w, const jt_struct_level *level, jt_value v)
{
    const jt_field *const field = level->field;
    if (!v.slot_ && !jt_field_may_be_absent(field)) {
        jt_fault fault = jt_walker_fault(w, JT_ERR_NOT_FOUND, level->container);
        fault.is_absent = true;
        return jt_report_field(w->err, fault, field);
    }
    const bool is_skipped = skips_value(field, v);
    if (!note_presence(w, v, field, level->base, level->scope))
        return jt_walker_no_memory(w, level->container);
    if (is_skipped)
        return JT_OK;
    return jt_likely(field->form_ == JT_FORM_SINGLE_)
               ? decode_element(w, v, &field->value_, level->base, level->scope)
               : decode_field(w, v, field, level->base, level->scope);
}

/*
 * The next two go on with the innermost level, until it closes or opens another. Opening one may
 * move all levels, so they return then.
 */

static jt_status decode_members(jt_walker *w, jt_struct_level *level)
{
    const size_t depth = w->path.depth;
    const jt_doc *const doc = level->container.doc_;
    char *const base = level->base;
    for (;;) {
        /* A run of plain fields, unless they have to go into the journal. */
        const jt_field *field = level->next;
        const uint64_t **slot = level->slots;
        if (!level->scope.journals) {
            while (!jt_field_is_end(field) && *slot && jt_field_is_plain(field) &&
                   jt_convert_quickly((jt_value){doc, *slot}, &field->value_,
                                      base + field->value_.offset_))
                field++, slot++;
            level->next = field;
            level->slots = slot;
        }
        if (!jt_level_next_field(level))
            break;
        const jt_status status = decode_member(w, level, (jt_value){doc, *level->slots++});
        if (status || w->path.depth != depth)
            return status;
    }
    w->slots_taken -= level->count;
    w->path.depth--;
    return JT_OK;
}

static jt_status decode_items(jt_walker *w, jt_struct_level *level)
{
    const size_t depth = w->path.depth;
    const jt_field *const field = level->field;
    const bool share_scratch = level->scope.is_scratch && jt_field_is_indirect(field);
    const size_t stride = share_scratch ? 0 : jt_field_item_size(field);
    while (level->taken < level->count) {
        const size_t i = level->taken++;
        char *const item = level->base + i * stride;
        jt_value v = level->container;
        if (level->slots) { /* a map */
            v.slot_ = level->slots[i];
            level->key = jt_key_of(v);
            memcpy(item + field->pointer_.name_offset_, &level->key, sizeof level->key);
        } else {
            v.slot_ = jt_tape_child(*v.slot_, i, jt_tape_head_of(v.doc_)->slot_words);
        }
        const jt_status status = decode_element(w, v, &field->value_, item, level->scope);
        if (status || w->path.depth != depth)
            return status;
    }
    w->path.depth--;
    return JT_OK;
}

static jt_status walk_value(jt_walker *w, jt_value v, const jt_field *fields, char *out,
                            size_t allowance)
{
    const jt_storage whole = jt_outermost_struct(fields);
    w->journal = NULL;
    w->allowance = allowance;
    w->scratch_size = 0;
    jt_status status = decode_struct(w, v, &whole, out, (jt_struct_scope){.journals = true});
    while (!status && w->path.depth > 0) {
        jt_struct_level *const level = &w->path.levels[w->path.depth - 1];
        status = level->next ? decode_members(w, level) : decode_items(w, level);
    }
    if (status || w->scratch_size)
        jt_journal_undo(w->journal);
    return status;
}

jt_status jt_decode_with(jt_walker *w, jt_value v, const jt_field *fields, void *out,
                         jt_struct_error *err)
{
    if (!v.slot_)
        return jt_report_cause(err, (jt_fault){.status = jt_status_of(v), .value = v},
                               jt_status_name(jt_status_of(v)));
    w->path = (jt_struct_path){w->first_levels, 0, JT_INLINE_LEVELS};
    w->err = err;
    w->slots = w->first_slots;
    w->slots_taken = 0;
    w->slots_room = JT_FIRST_SLOTS;
    jt_status status = walk_value(w, v, fields, out, jt_unchecked_allowance(v.doc_->consumed));
    if (!status && w->scratch_size)
        status = walk_value(w, v, fields, out, SIZE_MAX);
    if (!status && w->scratch_size) /* the items' size does not fit a size_t */
        status = jt_report_cause(err, (jt_fault){.status = JT_ERR_NO_MEMORY},
                                 jt_status_name(JT_ERR_NO_MEMORY));
    if (!status)
        return jt_report_success(err);
    if (w->region)
        jt_report_pointer(err, &w->path, w->tables.arena);
    return status;
}

jt_status jt_decode(jt_value v, const jt_field *fields, void *out, jt_struct_error *err)
{
    if (!fields || !out)
        return jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT, .value = v},
                               "decoding needs a table of fields and a struct");
    /* What it borrows is bounded by the struct and its tables, and counts under no max_memory. */
    jt_call_room room;
    room.pool.heap = v.slot_ ? jt_doc_heap_beside(v.doc_) : (jt_heap){0};
    room.pool.heap.limit = SIZE_MAX;
    jt_walker w;
    w.tables = jt_call_room_open(&room, true);
    w.region = NULL;
    w.seed = (jt_hash_seed){0, 0};
    const jt_status status = jt_decode_with(&w, v, fields, out, err);
    jt_call_room_close(&room);
    return status;
}
