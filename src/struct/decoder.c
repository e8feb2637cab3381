/* A decoder's life, and its choice between the direct route and a parse. */
#include "struct/decoder.h"

#include "base/error.h"
#include "struct/decode.h"
#include "struct/report.h"

enum { FIRST_PLAN_CHUNK = 4096, TYPICAL_MESSAGE = 4096 };

#define DIRECT_ENTRY(name) jt_direct_##name,

static jt_direct_fn *direct_route_for(const jt_settings *settings, const jt_plan *plan)
{
    static jt_direct_fn *const routes[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(DIRECT_ENTRY) NULL};
    /* It copies the whole text, however short the first value is; and its tape owns no strings. */
    const uint32_t obstacles = JT_ONE_VALUE | (plan->has_values ? JT_COPY_INPUT : 0);
    return settings->flags & obstacles || settings->gpu == JT_GPU_ON ? NULL
                                                                     : routes[settings->kernel->id];
}

static void release_pool(jt_pool pool)
{
    jt_pool_recycle(&pool);
    jt_pool_trim(&pool);
}

/* The document gets what the plan leaves of max_memory. */
static jt_doc *create_decoder_doc(jt_settings settings, size_t taken, jt_error *err)
{
    settings.flags |= JT_KEEP_SPANS;
    if (settings.max_memory)
        settings.max_memory = jt_max(settings.max_memory - taken, 1);
    return jt_doc_create(&settings, TYPICAL_MESSAGE, err);
}

jt_decoder *jt_decoder_new(const jt_field *fields, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    if (jt_settings_read(&settings, opt, err) != JT_OK)
        return NULL;
    if (!fields) {
        jt_error_set(err, JT_ERR_ARGUMENT, "a decoder needs a table of fields");
        return NULL;
    }
    jt_pool pool = {.first_size = FIRST_PLAN_CHUNK};
    jt_heap_init(&pool.heap, settings.allocator, settings.max_memory);
    jt_arena arena = {&pool, NULL, 0};
    jt_decoder *const decoder = jt_arena_allocate(&arena, sizeof *decoder);
    const jt_status status =
        decoder ? jt_plan_compile(&decoder->plan, fields, &arena) : pool.heap.failure;
    jt_error_set(err, status, status == JT_ERR_ARGUMENT ? JT_FAULTY_TABLE : NULL);
    jt_doc *const doc =
        decoder && !status ? create_decoder_doc(settings, pool.heap.held, err) : NULL;
    if (!doc) {
        release_pool(pool);
        return NULL;
    }
    decoder->fields = fields;
    decoder->direct = direct_route_for(&settings, &decoder->plan);
    decoder->seed = decoder->plan.has_maps ? jt_hash_seed_new() : (jt_hash_seed){0, 0};
    decoder->doc = doc;
    decoder->pool = pool;
    return decoder;
}

void jt_decoder_free(jt_decoder *decoder)
{
    if (!decoder)
        return;
    jt_doc_free(decoder->doc);
    release_pool(decoder->pool);
}

static jt_status refuse_call(jt_struct_error *err, const char *cause)
{
    return jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT}, cause);
}

static bool decode_directly(const jt_decoder *decoder, jt_str text, void *out)
{
    jt_doc *const doc = decoder->doc;
    jt_doc_reset(doc);
    doc->text = text;
    doc->head.strings = text.ptr;
    if (decoder->plan.has_values)
        jt_doc_start_tape(doc);
    jt_direct_job job = {doc, &decoder->plan, decoder->seed, out, NULL};
    if (decoder->direct(&job))
        return true;
    jt_journal_take_back(job.journal);
    return false;
}

static jt_status decode_into_arena(const jt_decoder *decoder, jt_value v, void *out,
                                   jt_struct_error *err)
{
    return jt_decode_with(&decoder->doc->builder.arena, decoder->seed, v, decoder->fields, out,
                          err);
}

static jt_status parse_and_decode(const jt_decoder *decoder, jt_str text, void *out,
                                  jt_struct_error *err)
{
    jt_error cause;
    if (jt_parse_into(decoder->doc, text.ptr, text.len, &cause) != JT_OK)
        return jt_report_parse(err, &cause);
    const jt_status status = decode_into_arena(decoder, jt_root(decoder->doc), out, err);
    jt_range span;
    if (status && err && jt_span(err->value, &span) == JT_OK) {
        const jt_location place = jt_locate(text.ptr, text.len, span.offset);
        err->line = place.line;
        err->column = place.column;
    }
    return status;
}

/* Memory that was kept from earlier calls, in chunks of the wrong sizes, must not cost this one. */
static void shed_decoder_memory(const jt_decoder *decoder)
{
    jt_doc_reset(decoder->doc);
    jt_doc_release_idle(decoder->doc);
}

jt_status jt_decode_text(jt_decoder *decoder, const char *json, size_t len, void *out,
                         jt_struct_error *err)
{
    if (jt_unlikely(!decoder || !out))
        return refuse_call(err, "jt_decode_text needs a decoder and a struct");
    const jt_str text = {json, len};
    const bool goes_direct = decoder->direct && json && !jt_is_negative_size(len);
    if (jt_likely(goes_direct && decode_directly(decoder, text, out)))
        return jt_report_success(err);
    const jt_status status = parse_and_decode(decoder, text, out, err);
    if (status != JT_ERR_MEMORY_LIMIT)
        return status;
    shed_decoder_memory(decoder);
    if (goes_direct && decode_directly(decoder, text, out))
        return jt_report_success(err);
    shed_decoder_memory(decoder);
    return parse_and_decode(decoder, text, out, err);
}

jt_status jt_decode_value(jt_decoder *decoder, jt_value v, void *out, jt_struct_error *err)
{
    if (!decoder || !out)
        return refuse_call(err, "jt_decode_value needs a decoder and a struct");
    if (v.slot_ && v.doc_ == decoder->doc)
        return refuse_call(err, "the value is this decoder's own, and would end: use another");
    jt_doc_reset(decoder->doc);
    const jt_status status = decode_into_arena(decoder, v, out, err);
    if (status != JT_ERR_MEMORY_LIMIT)
        return status;
    shed_decoder_memory(decoder);
    return decode_into_arena(decoder, v, out, err);
}
