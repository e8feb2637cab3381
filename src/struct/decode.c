/*
 * jt_decode. One walk checks and stores, with the fields in their table's order, and a journal
 * takes the stores back after a fault. Each open container is a level of the path, so nothing
 * recurses but a table that stands for a whole value, and that at most JT_MAX_TABLE_DEPTH times.
 */

#include "jtape/inline.h"
#include "struct/convert.h"
#include "struct/walker.h"

/* What jt_decode has on its stack for the journal. */
enum { JOURNAL_WORDS = 1024 };

static jt_status decode_field(jt_walker *w, jt_value v, const jt_field *field, char *base,
                              size_t nesting);

/*
 * A whole struct without a level, where its table is flat and the object has just its keys, in its
 * order. False leaves it to the general way. That stores again whatever was stored here, since by
 * then each key is known to stand only once.
 */
JT_ALWAYS_INLINE bool decode_flat_struct(jt_value v, const jt_indexed_table *t, char *base)
{
    const uint64_t object = *v.slot_;
    if (!t->is_flat || !jt_is_short_container(object) || jt_tape_count(object) != t->table.count)
        return false;
    const size_t slot_words = jt_tape_head_of(v.doc_)->slot_words, count = t->table.count;
    const uint64_t *slot = jt_tape_body(object);
    for (size_t i = 0; i < count; i++) {
        const jt_str key = jt_tape_string(v.doc_, slot[2 * i * slot_words]);
        if (!jt_table_key_is(t, i, key, jt_key_ends(key)))
            return false;
    }
    for (const jt_field *f = t->table.fields, *end = f + count; f < end; f++) {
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

/* Sets the field's flag, if it has one. False if a decoder's memory is spent. */
JT_ALWAYS_INLINE bool note_presence(jt_walker *w, jt_value v, const jt_field *field, char *base)
{
    if (!jt_field_has_flag(field))
        return true;
    const uint8_t flag = !skips_value(field, v) ? JT_PRESENT
                         : v.slot_              ? jt_field_null_flag(field)
                                                : JT_ABSENT;
    if (!jt_walker_keep(w, base, field->presence_.flag_offset_, sizeof flag))
        return false;
    if (w->storing)
        base[field->presence_.flag_offset_] = (char)flag;
    return true;
}

/* For the field of a table that stands for a whole value. */
JT_NOINLINE static jt_status decode_only_field(jt_walker *w, jt_value v, const jt_field *field,
                                               char *base, size_t nesting)
{
    if (!note_presence(w, v, field, base))
        return jt_walker_starved(w, v);
    return skips_value(field, v) ? JT_OK : decode_field(w, v, field, base, nesting);
}

static jt_status decode_struct(jt_walker *w, jt_value v, const jt_storage *s, char *base,
                               size_t nesting)
{
    jt_indexed_table spare;
    const jt_indexed_table *const t = jt_table_find(&w->tables, s->table_, s->size_, &spare);
    if (!t)
        return jt_report_faulty_table(w->err, &w->path, spare.table.fault, spare.table.culprit);
    if (nesting == JT_MAX_TABLE_DEPTH)
        return jt_report_faulty_table(w->err, &w->path, JT_TABLES_TOO_DEEP, NULL);
    if (jt_table_is_whole_value(t->table.fields))
        return decode_only_field(w, v, t->table.fields, base, nesting + 1);
    if (!jt_tape_is_object(*v.slot_))
        return jt_report_element(w->err, jt_walker_fault(w, JT_ERR_TYPE, v), s);
    if (w->storing && (w->path.depth > 0 || base != w->journaled) && decode_flat_struct(v, t, base))
        return JT_OK;
    return jt_walker_open_struct(w, v, t, base, nesting + 1);
}

JT_NOINLINE static jt_status decode_custom(jt_walker *w, jt_value v, const jt_storage *s,
                                           char *member)
{
    const jt_custom *const custom = s->table_;
    if (!custom->decode)
        return jt_report_faulty_table(w->err, &w->path, JT_CUSTOM_CANNOT_DECODE, NULL);
    _Alignas(16) char copy[JT_MAX_CUSTOM_SIZE];
    const jt_status status =
        custom->decode(v, w->storing ? member : memcpy(copy, member, s->size_), custom->context);
    return status ? jt_report_element(w->err, jt_walker_fault(w, status, v), s) : JT_OK;
}

JT_ALWAYS_INLINE jt_status decode_element(jt_walker *w, jt_value v, const jt_storage *s, char *item,
                                          size_t nesting)
{
    char *const member = item + s->offset_;
    if (jt_likely(w->storing) && jt_convert_quickly(v, s, member))
        return JT_OK;
    if (s->kind_ == JT_KIND_STRUCT_)
        return decode_struct(w, v, s, member, nesting);
    if (s->kind_ == JT_KIND_CUSTOM_)
        return decode_custom(w, v, s, member);
    const jt_status status = jt_convert(v, s, w->storing ? member : NULL);
    return jt_likely(!status) ? JT_OK : jt_report_element(w->err, jt_walker_fault(w, status, v), s);
}

JT_ALWAYS_INLINE jt_status decode_single(jt_walker *w, jt_value v, const jt_storage *s, char *base,
                                         size_t nesting)
{
    if (!jt_walker_keep(w, base, s->offset_, s->size_))
        return jt_walker_starved(w, v);
    return decode_element(w, v, s, base, nesting);
}

static jt_status decode_field(jt_walker *w, jt_value v, const jt_field *field, char *base,
                              size_t nesting)
{
    const jt_form_ form = field->form_;
    if (form == JT_FORM_SINGLE_ || form == JT_FORM_UNION_)
        return decode_single(w, v, &field->value_, base, nesting);
    if (form != JT_FORM_ARRAY_ && !w->arena->pool)
        return jt_report_cause(w->err, jt_walker_fault(w, JT_ERR_ARGUMENT, v),
                               "a list, a map or a pointer needs memory: use a jt_decoder");
    if (form != JT_FORM_POINTER_)
        return jt_walker_open_items(w, v, field, base, nesting);
    jt_status status = JT_OK;
    char *const item = jt_walker_allocate(w, v, field, base, 1, &status);
    return item ? decode_element(w, v, &field->value_, item, 0) : status;
}

/* `v` is missing if the object lacks the field. */
JT_ALWAYS_INLINE jt_status decode_member(jt_walker *w, const jt_struct_level *level, jt_value v)
{
    const jt_field *const field = level->field;
    if (!v.slot_ && field->presence_.need_ == JT_NEED_REQUIRED_) {
        jt_fault fault = jt_walker_fault(w, JT_ERR_NOT_FOUND, level->container);
        fault.is_absent = true;
        return jt_report_field(w->err, fault, field);
    }
    const bool is_skipped = skips_value(field, v);
    if (!note_presence(w, v, field, level->base))
        return jt_walker_starved(w, level->container);
    if (is_skipped)
        return JT_OK;
    return jt_likely(field->form_ == JT_FORM_SINGLE_)
               ? decode_single(w, v, &field->value_, level->base, level->nesting)
               : decode_field(w, v, field, level->base, level->nesting);
}

/* The next two go on with the innermost level, until it closes or opens another that may move it.
 */

static jt_status decode_members(jt_walker *w, jt_struct_level *level)
{
    const size_t depth = w->path.depth;
    const jt_doc *const doc = level->container.doc_;
    char *const base = level->base;
    for (;;) {
        /* A run of plain fields, unless they have to go into the journal or may not be stored. */
        const jt_field *field = level->next;
        const uint64_t **slot = level->slots;
        if (slot && w->storing && (depth > 1 || base != w->journaled)) {
            while (!jt_field_is_end(field) && *slot && jt_field_is_plain(field) &&
                   jt_convert_quickly((jt_value){doc, *slot}, &field->value_,
                                      base + field->value_.offset_))
                field++, slot++;
            level->next = field;
            level->slots = slot;
        }
        if (!jt_level_next_field(level))
            break;
        const jt_value v = level->slots ? (jt_value){doc, *level->slots++}
                                        : jt_get(level->container, level->field->key_);
        const jt_status status = decode_member(w, level, v);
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
    while (level->taken < level->count) {
        const size_t i = level->taken++;
        char *const item = level->base + i * level->stride;
        jt_value v = level->container;
        if (level->slots) { /* a map */
            v.slot_ = level->slots[i];
            level->key = jt_key_of(v);
            if (w->storing)
                memcpy(item + field->pointer_.name_offset_, &level->key, sizeof level->key);
        } else {
            v.slot_ = jt_tape_child(*v.slot_, i, jt_tape_head_of(v.doc_)->slot_words);
        }
        const jt_status status = decode_element(w, v, &field->value_, item, level->nesting);
        if (status || w->path.depth != depth)
            return status;
    }
    w->path.depth--;
    return JT_OK;
}

static jt_status walk_value(jt_walker *w, jt_value v, const jt_field *fields, char *out)
{
    const jt_storage whole = jt_outermost_struct(fields);
    w->storing = true;
    jt_status status = decode_struct(w, v, &whole, out, 0);
    while (!status && w->path.depth > 0) {
        jt_struct_level *const level = &w->path.levels[w->path.depth - 1];
        status = level->next ? decode_members(w, level) : decode_items(w, level);
    }
    return status;
}

jt_status jt_decode_with(jt_walker *w, jt_value v, const jt_field *fields, void *out,
                         jt_struct_error *err)
{
    if (!fields || !out)
        return jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT, .value = v},
                               "decoding needs a table of fields and a struct");
    if (!v.slot_)
        return jt_report_cause(err, (jt_fault){.status = jt_status_of(v), .value = v},
                               jt_status_name(jt_status_of(v)));
    jt_arena *const arena = w->arena;
    w->path = (jt_struct_path){w->first_levels, 0, JT_INLINE_LEVELS};
    w->err = err;
    w->journaled = out;
    w->journal = NULL;
    w->allowance = arena->pool ? jt_unchecked_allowance(jt_doc_consumed(v.doc_)) : 0;
    w->blank_size = 0;
    w->slots_taken = w->tables.table_count = w->tables.key_count = 0;

    jt_status status = walk_value(w, v, fields, out);
    if (!status && !w->storing) {
        /* All is checked now, so only a decoder can still fail, for lack of memory. */
        w->journaled = arena->pool ? out : NULL;
        w->allowance = SIZE_MAX;
        status = walk_value(w, v, fields, out);
        if (!status && !w->storing) /* the items' size does not fit a size_t */
            status = jt_report_cause(err, (jt_fault){.status = JT_ERR_NO_MEMORY},
                                     jt_status_name(JT_ERR_NO_MEMORY));
    }
    if (!status)
        return jt_report_success(err);
    if (arena->pool)
        jt_report_pointer(err, &w->path, arena);
    jt_journal_take_back(w->journal);
    return status;
}

jt_status jt_decode(jt_value v, const jt_field *fields, void *out, jt_struct_error *err)
{
    uint64_t room[JOURNAL_WORDS];
    jt_arena on_stack = {NULL, (uint8_t *)room, sizeof room};
    jt_walker w;
    w.arena = &on_stack;
    w.seed = (jt_hash_seed){0, 0};
    return jt_decode_with(&w, v, fields, out, err);
}
