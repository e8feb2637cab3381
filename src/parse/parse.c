/*
 * The driver: from a text in memory to a finished document, or to its first fault. It chooses who
 * writes the tape (the oracle, one producer, one for each thread, and perhaps the device), and
 * has the oracle explain a refusal.
 */
#include "parse/parse.h"

#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "device/offload.h"
#include "engine/scalar/scalar.h"
#include "parse/duplicates.h"
#include "parse/own_text.h"
#include "parse/threads.h"

/* Under JT_ONE_VALUE a root scalar may end anywhere, as in `truefalse`, where no index looks. */
static bool starts_with_bracket(jt_str text)
{
    size_t at = jt_bom_length((const uint8_t *)text.ptr, text.len);
    while (at < text.len && jt_is_json_space(text.ptr[at]))
        at++;
    return at < text.len && (text.ptr[at] == '{' || text.ptr[at] == '[');
}

static bool needs_scalar_kernel(const jt_doc *doc)
{
    const uint32_t flags = doc->settings.flags;
    return !doc->settings.kernel->parse || (flags & JT_ALLOW_COMMENTS) ||
           ((flags & JT_ONE_VALUE) && !starts_with_bracket(doc->text));
}

static jt_scalar_result parse_by_scalar(jt_doc *doc)
{
    doc->copy = NULL;
    jt_doc_start_tape(doc);
    return jt_scalar_parse(&doc->builder, doc->text, doc->settings.flags);
}

/* A SIMD kernel only says no. The scalar one says why. */
JT_COLD static jt_scalar_result explain_refusal(jt_doc *doc, jt_checkpoint stop)
{
    jt_doc_abandon_copy(doc, stop.offset);
    if (doc->builder.out_of_memory)
        return (jt_scalar_result){.status = doc->pool.heap.failure};
    /* A duplicate key may come before the checkpoint, and a replaced byte needs a tape. */
    const uint32_t flags = doc->settings.flags;
    const jt_scalar_result result = flags & (JT_REJECT_DUPLICATES | JT_REPLACE_BAD_UNICODE)
                                        ? parse_by_scalar(doc)
                                        : jt_scalar_resume(&doc->builder, doc->text, flags, stop);
    if (result.status != JT_OK || result.replaced_bytes)
        return result;
    return (jt_scalar_result){.status = JT_ERR_INTERNAL,
                              .message = "the kernel refused a valid text: please report this bug"};
}

static jt_segment produce_in_ranges(jt_doc *doc, const jt_producer *producer, jt_text_range whole,
                                    jt_offload *device)
{
    const uint32_t threads = doc->settings.threads;
    const jt_segment segment =
        jt_produce_on_threads(producer, whole, threads, device, JT_GUESS_STRINGS);
    if (segment.state != JT_SEGMENT_ENDS_IN_STRING)
        return segment;
    jt_doc_start_tape(doc);
    return jt_produce_on_threads(producer, whole, threads, device, JT_COUNT_QUOTES);
}

/* The whole text as one segment, on a new tape. `offload` is NULL for the CPU alone. */
JT_ALWAYS_INLINE void produce_text(jt_doc *doc, jt_offload *offload, jt_segment *segment)
{
    jt_doc_start_tape(doc);
    const jt_settings *const settings = &doc->settings;
    jt_offload *const device = offload && offload->writes_tape ? offload : NULL;
    const bool in_ranges =
        device || jt_threads_pay(doc->text.len, settings->flags, settings->threads);
    /* Threads and the device read text that another range has, so that must stay as it is. */
    if (jt_unlikely(in_ranges || offload) && jt_doc_copies_in_place(doc))
        doc->copy = NULL;
    const jt_producer producer = {.kernel = settings->kernel,
                                  .flags = settings->flags,
                                  .builder = &doc->builder,
                                  .source = offload && !device ? &offload->source : NULL,
                                  .copy = doc->copy};
    const uint8_t *const text = (const uint8_t *)doc->text.ptr;
    const jt_text_range whole = {
        .text = text, .begin = jt_bom_length(text, doc->text.len), .end = doc->text.len};
    if (jt_unlikely(in_ranges))
        *segment = produce_in_ranges(doc, &producer, whole, device);
    else
        jt_produce(&producer, whole, segment);
}

JT_NOINLINE static jt_offload_outcome produce_with_device(jt_doc *doc, jt_segment *segment)
{
    jt_offload offload;
    const jt_offload_outcome outcome = jt_offload_begin(&offload, doc);
    if (outcome != JT_OFFLOAD_TAKEN)
        return outcome;
    produce_text(doc, &offload, segment);
    return jt_offload_end(&offload, doc, segment->state == JT_SEGMENT_PARSED);
}

JT_ALWAYS_INLINE jt_scalar_result write_tape(jt_doc *doc)
{
    doc->head.strings = doc->text.ptr;
    jt_segment segment;
    const jt_offload_outcome outcome = jt_unlikely(jt_offload_possible(doc))
                                           ? produce_with_device(doc, &segment)
                                           : JT_OFFLOAD_DECLINED;
    if (jt_unlikely(outcome == JT_OFFLOAD_FAILED))
        return (jt_scalar_result){.status = JT_ERR_GPU, .message = doc->path.detail};
    if (outcome == JT_OFFLOAD_DECLINED) {
        if (jt_unlikely(needs_scalar_kernel(doc)))
            return parse_by_scalar(doc);
        produce_text(doc, NULL, &segment);
    }
    if (jt_unlikely(segment.state != JT_SEGMENT_PARSED))
        return explain_refusal(doc, segment.stop);

    const jt_status status =
        doc->settings.flags & JT_REJECT_DUPLICATES ? jt_doc_check_keys(doc) : JT_OK;
    if (status == JT_ERR_DUPLICATE_KEY)
        return explain_refusal(doc, segment.stop);
    if (jt_unlikely(status != JT_OK))
        jt_doc_abandon_copy(doc, segment.stop.offset);
    return (jt_scalar_result){.status = status, .offset = segment.stop.offset};
}

JT_COLD static jt_status fail(jt_doc *doc, jt_scalar_result result, jt_error *err)
{
    jt_doc_drop_tape(doc);
    jt_error_set(err, result.status, result.message);
    if (err && result.status < JT_ERR_NOT_FOUND) {
        const jt_location place = jt_locate(doc->text.ptr, doc->text.len, result.offset);
        err->offset = result.offset;
        err->line = place.line;
        err->column = place.column;
    }
    return result.status;
}

JT_ALWAYS_INLINE jt_scalar_result fill(jt_doc *doc, bool terminate)
{
    doc->copy = NULL;
    if (terminate && !jt_doc_prepare_copy(doc))
        return (jt_scalar_result){.status = doc->pool.heap.failure};
    jt_scalar_result result = write_tape(doc);
    if (terminate && result.status == JT_OK && !jt_doc_own_strings(doc, result.offset))
        result.status = doc->pool.heap.failure;
    return result;
}

/* Memory that was kept from earlier texts, or spent on speed, must not cost a text its parse. */
JT_COLD static jt_scalar_result fill_afresh(jt_doc *doc, bool terminate)
{
    jt_doc_shed_memory(doc);
    doc->pool.frugal = true;
    jt_scalar_result result = fill(doc, terminate);
    /* A tape takes more where there is more, and may have left none for the copy of a valid text.
     */
    if (result.status == JT_ERR_MEMORY_LIMIT && result.offset > 0 && terminate &&
        !doc->builder.out_of_memory && jt_doc_reserve_copies(doc, result.offset))
        result = fill(doc, terminate);
    doc->pool.frugal = false;
    return result;
}

static bool has_scratch(const jt_doc *doc)
{
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        if (b->scratch.shapes)
            return true;
    return false;
}

jt_status jt_doc_parse_text(jt_doc *doc, bool terminate, jt_error *err)
{
    /* A rest that earlier texts earned means another engine, which allocates in another order. */
    const bool kept_memory =
        doc->pool.heap.held > sizeof *doc + doc->own_room || doc->builder.scratch.rest;
    jt_scalar_result result = fill(doc, terminate);
    if (jt_unlikely(result.status == JT_ERR_MEMORY_LIMIT) &&
        (kept_memory || has_scratch(doc) || doc->path.taken == JT_PATH_GPU))
        result = fill_afresh(doc, terminate);
    if (jt_unlikely(result.status != JT_OK))
        return fail(doc, result, err);
    doc->root = doc->builder.root;
    doc->consumed = result.offset;
    return jt_error_clear(err);
}

static jt_status parse_memory(jt_doc *doc, const char *json, size_t len, jt_error *err)
{
    if (jt_unlikely(!json && len))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the text is NULL");
    if (jt_unlikely(jt_is_negative_size(len)))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the text's length is negative");
    doc->text = (jt_str){json ? json : "", len};
    return jt_doc_parse_text(doc, doc->settings.flags & JT_COPY_INPUT, err);
}

jt_status jt_parse_into(jt_doc *doc, const char *json, size_t len, jt_error *err)
{
    if (jt_unlikely(!doc))
        return jt_error_set(err, JT_ERR_ARGUMENT, "the document is NULL");
    jt_doc_reset(doc);
    return parse_memory(doc, json, len, err);
}

jt_doc *jt_parse(const char *json, size_t len, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    if (jt_settings_read(&settings, opt, err) != JT_OK)
        return NULL;
    jt_doc *const doc = jt_doc_create(&settings, len, err);
    if (doc && parse_memory(doc, json, len, err) != JT_OK) {
        jt_doc_free(doc);
        return NULL;
    }
    return doc;
}
