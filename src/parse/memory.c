/*
 * Parsing a text in the caller's memory. Most are short messages, for which the driver's set-up
 * would cost as much as the parse. So the short engine is tried first, with none of it. Whatever
 * goes wrong there, the driver starts again from the first byte.
 */
#include "base/error.h"
#include "device/offload.h"
#include "engine/engine.h"
#include "parse/parse.h"

/* The copies that JT_COPY_INPUT asks for. They are small, so they lie in the arena. */
static bool copy_short_text(jt_doc *doc)
{
    const char *const json = doc->text.ptr;
    const size_t len = doc->consumed;
    const bool keeps_text = doc->settings.flags & JT_KEEP_SPANS;
    char *const strings = jt_builder_record(&doc->builder, len << keeps_text);
    if (jt_unlikely(!strings))
        return false;
    jt_copy_ending_strings((uint8_t *)strings, (const uint8_t *)json, len);
    doc->head.strings = strings;
    doc->text = keeps_text ? (jt_str){memcpy(strings + len, json, len), len} : (jt_str){NULL, 0};
    return true;
}

/* On a document that is new or just reset. */
JT_ALWAYS_INLINE bool parse_short_text(jt_doc *doc, const jt_settings *settings, bool for_many,
                                       const char *json, size_t len)
{
    doc->head.strings = json;
    doc->text = (jt_str){json, len};
    if (!jt_short_suits(settings->kernel, settings->flags, len, for_many) ||
        jt_unlikely(!json || settings->select || jt_offload_possible(doc) ||
                    !jt_limit_spares_short_text(settings, len)))
        return false;
    jt_builder_start_without_lanes(&doc->builder, settings->max_depth, doc->own_room);
    doc->consumed = jt_produce_short(settings->kernel, settings->flags, &doc->builder, doc->text);
    doc->root = doc->builder.root;
    return jt_likely(doc->consumed) &&
           (!(settings->flags & JT_REJECT_DUPLICATES) || jt_doc_check_keys(doc) == JT_OK) &&
           (!(settings->flags & JT_COPY_INPUT) || copy_short_text(doc));
}

JT_NOINLINE static jt_status parse_any_text(jt_doc *doc, const char *json, size_t len,
                                            jt_error *err)
{
    jt_doc_reset(doc);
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
    return jt_likely(
               parse_short_text(doc, &doc->settings, doc->builder.scratch.for_many, json, len))
               ? jt_error_clear(err)
               : parse_any_text(doc, json, len, err);
}

jt_doc *jt_parse(const char *json, size_t len, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    if (jt_unlikely(!jt_settings_read_quickly(&settings, opt)) &&
        jt_settings_read(&settings, opt, err) != JT_OK)
        return NULL;
    jt_doc *const doc = jt_doc_get_block(&settings, len, err);
    if (jt_unlikely(!doc))
        return NULL;
    jt_doc_apply_settings(doc, &settings);
    if (jt_likely(parse_short_text(doc, &settings, false, json, len))) {
        doc->is_as_new = true;
        jt_error_clear(err);
    } else if (parse_any_text(doc, json, len, err) != JT_OK) {
        jt_doc_free(doc);
        return NULL;
    }
    return doc;
}
