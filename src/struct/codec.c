/* Making a codec. It also looks for the faults that would take too long in each jt_decode. */
#include "struct/codec.h"

#include "base/error.h"

enum { FIRST_CODEC_CHUNK = 8192, CODEC_BUCKETS = 64 };

/* Records `fault`, which may be NULL, in the set. False if there is one. */
static bool is_faultless(jt_tables *tables, const char *fault)
{
    tables->fault = fault;
    return !fault;
}

/* A name that is not UTF-8 could never match. */
static const char *name_fault(const char *name)
{
    while (name && (uint8_t)(*name - 1) < 0x7F)
        name++;
    uint32_t code;
    for (size_t left = name && *name ? strlen(name) : 0, len; left > 0; left -= len, name += len)
        if (!(len = jt_read_character((const uint8_t *)name, left, &code)))
            return JT_FAULTY("a key or an enum's name is not UTF-8");
    return NULL;
}

static const char *enum_fault(const jt_storage *s)
{
    const char *fault = JT_FAULTY("an enum has no names");
    for (size_t value = 0; value < jt_enum_length(s); value++)
        if (jt_enum_name(s, value) && (fault = name_fault(jt_enum_name(s, value))))
            break;
    return fault;
}

/* The end of a table that stands for a whole value has no say in the keys of a struct inside. */
static const char *ineffective_refusal_fault(const jt_table *t, const jt_field *field,
                                             const jt_table *inner)
{
    if (jt_table_is_strict(t) && !field->key_ && !jt_field_has_items(field) &&
        !jt_table_is_strict(inner) && !jt_table_is_whole_value(inner->fields))
        return JT_FAULTY(
            "JT_REFUSE_OTHER_KEYS follows the key NULL, but the struct's own table ignores them");
    return NULL;
}

static void note_decoding_fault(jt_codec *codec, const char *fault)
{
    codec->decoding_fault = codec->decoding_fault ? codec->decoding_fault : fault;
}

static void note_clashes(jt_codec *codec, const jt_table *t, const jt_table *others)
{
    for (const jt_field *f = t->fields; f < t->end; f++)
        note_decoding_fault(codec, jt_field_clash(f, others->fields));
}

static bool add_cases(jt_codec *codec, const jt_table *t)
{
    for (size_t i = 0; i < t->tag->cases_.count_; i++) {
        jt_table *case_table;
        if (jt_union_case(t->tag, i) && !jt_enum_has(&t->tag->value_, i))
            return is_faultless(&codec->tables,
                                JT_FAULTY("a union has a case for a value without a name"));
        if (!jt_tables_find_case(&codec->tables, t, i, &case_table))
            return false;
        if (case_table) {
            note_clashes(codec, t, case_table);
            note_clashes(codec, case_table, t);
        }
    }
    return true;
}

/* Checks its fields, and adds the tables that they name to the end of the set. */
static bool follow_fields(jt_codec *codec, jt_table *t)
{
    jt_tables *const tables = &codec->tables;
    if (!jt_table_check_clashes(t))
        note_decoding_fault(codec, t->fault);
    for (const jt_field *f = t->fields; f < t->end; f++) {
        const jt_storage *const s = &f->value_;
        if (!is_faultless(tables, name_fault(f->key_)) ||
            (jt_storage_is_enum(s) && !is_faultless(tables, enum_fault(s))))
            return false;
        const jt_custom *const custom = s->kind_ == JT_KIND_CUSTOM_ ? s->table_ : NULL;
        if (custom && !custom->decode && !custom->decode_in)
            note_decoding_fault(codec, JT_CUSTOM_CANNOT_DECODE);
        if (s->kind_ != JT_KIND_STRUCT_)
            continue;
        const jt_table *const inner = jt_tables_find(tables, s->table_, s->size_);
        if (!inner || !is_faultless(tables, ineffective_refusal_fault(t, f, inner)))
            return false;
    }
    return !t->tag || add_cases(codec, t);
}

/* Above JT_MAX_TABLE_DEPTH if it nests too deep or contains itself. `depth` ends the recursion. */
static size_t table_height(jt_tables *tables, jt_table *t, size_t depth)
{
    if (t->height || depth > JT_MAX_TABLE_DEPTH)
        return t->height ? t->height : depth;
    size_t height = 1;
    for (const jt_field *f = t->fields; f < t->end && height <= JT_MAX_TABLE_DEPTH; f++) {
        if (f->value_.kind_ == JT_KIND_STRUCT_ && !jt_field_is_indirect(f)) {
            jt_table *const inner = jt_tables_find(tables, f->value_.table_, f->value_.size_);
            height = jt_max(height, 1 + table_height(tables, inner, depth + 1));
        }
    }
    for (size_t i = 0; t->tag && i < t->tag->cases_.count_ && height <= JT_MAX_TABLE_DEPTH; i++) {
        jt_table *case_table;
        if (jt_tables_find_case(tables, t, i, &case_table) && case_table)
            height = jt_max(height, table_height(tables, case_table, depth));
    }
    return t->height = height;
}

static bool compile_codec(jt_codec *codec, const jt_field *fields)
{
    jt_tables *const tables = &codec->tables;
    if (!jt_tables_find(tables, fields, SIZE_MAX))
        return false;
    for (jt_table *t = codec->root; t; t = t->next)
        if (!follow_fields(codec, t))
            return false;
    for (jt_table *t = codec->root; t; t = t->next)
        if (table_height(tables, t, 1) > JT_MAX_TABLE_DEPTH)
            return is_faultless(tables, JT_TABLES_TOO_DEEP);
    return jt_plan_compile(&codec->plan, tables, codec->root);
}

jt_codec *jt_codec_create(const jt_field *fields, const jt_settings *settings, bool encodes,
                          jt_error *err)
{
    if (!fields) {
        jt_error_set(err, JT_ERR_ARGUMENT, "the table of fields is NULL");
        return NULL;
    }
    jt_pool pool;
    jt_pool_init(&pool);
    pool.first_size = FIRST_CODEC_CHUNK;
    jt_heap_init(&pool.heap, settings->allocator, settings->max_memory);
    jt_arena arena = {&pool, NULL, 0};
    jt_codec *const codec = jt_arena_zeros(&arena, 1, sizeof *codec);
    jt_table **const buckets =
        codec ? jt_arena_zeros(&arena, CODEC_BUCKETS, sizeof(jt_table *)) : NULL;
    if (buckets) {
        codec->tables = (jt_tables){.buckets = buckets,
                                    .mask = CODEC_BUCKETS - 1,
                                    .end = &codec->root,
                                    .arena = &arena,
                                    .indexes = true};
        if (compile_codec(codec, fields) &&
            (!encodes ||
             jt_program_compile(&codec->program, &codec->tables, codec->root, settings->kernel))) {
            codec->seed = codec->plan.has_maps ? jt_hash_seed_new() : (jt_hash_seed){0, 0};
            codec->tables.arena = NULL;
            codec->pool = pool;
            jt_error_clear(err);
            return codec;
        }
    }
    const char *const fault = buckets ? codec->tables.fault : NULL;
    jt_error_set(err, fault ? JT_ERR_ARGUMENT : pool.heap.failure, fault);
    jt_pool_release(&pool);
    return NULL;
}

jt_codec *jt_codec_new(const jt_field *fields, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    return jt_settings_read(&settings, opt, err) ? NULL
                                                 : jt_codec_create(fields, &settings, true, err);
}

void jt_codec_free(jt_codec *codec)
{
    if (!codec)
        return;
    jt_pool pool = codec->pool; /* a copy, since the codec lies in one of its chunks */
    jt_pool_release(&pool);
}
