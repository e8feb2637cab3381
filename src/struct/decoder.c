/* A decoder's life, its memory, and its choice between the direct route and a parse. */
#include "struct/codec.h"

#include "base/error.h"
#include "parse/parse.h"
#include "struct/report.h"
#include "struct/walker.h"

enum { TYPICAL_MESSAGE = 4096 };

/*
 * A region that holds more than ALWAYS_KEPT bytes gives them back once MOST_SMALL_CALLS in a row
 * have each used less than a SMALL_SHARE-th of them.
 */
enum { ALWAYS_KEPT = 1 << 20, MOST_SMALL_CALLS = 16, SMALL_SHARE = 4 };

/* Under max_memory, a region that is not empty may use this part of it: see decode_limited. */
enum { WARM_SHARE = 4 };

#define DIRECT_ENTRY(name) jt_direct_##name,

static jt_direct_fn *direct_route_for(const jt_settings *settings, const jt_plan *plan)
{
    static jt_direct_fn *const routes[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(DIRECT_ENTRY) NULL};
    /*
     * The route would copy all of the text, however short its first value is. And the strings of
     * its jt_values lack the NULs that JT_COPY_INPUT promises.
     */
    const uint32_t unsupported_flags = JT_ONE_VALUE | (plan->has_values ? JT_COPY_INPUT : 0);
    return settings->flags & unsupported_flags || settings->gpu == JT_GPU_ON
               ? NULL
               : routes[settings->kernel->id];
}

static bool start_work_region(jt_decoder *decoder, jt_error *err)
{
    decoder->work = (jt_decoder_region){jt_doc_create(&decoder->settings, TYPICAL_MESSAGE, err), 0};
    return decoder->work.doc;
}

static void forget_guesses(const jt_decoder *decoder)
{
    const jt_plan *const plan = &decoder->codec->plan;
    memcpy(decoder->guesses, plan->guesses, plan->guess_count * sizeof(jt_guess));
}

/* `taken` bytes count under max_memory already. Each region gets half of what is left. */
static jt_decoder *create_decoder(const jt_codec *codec, jt_settings settings, size_t taken,
                                  jt_error *err)
{
    if (!codec || codec->decoding_fault) {
        jt_error_set(err, JT_ERR_ARGUMENT, codec ? codec->decoding_fault : "the codec is NULL");
        return NULL;
    }
    jt_heap heap;
    jt_heap_init(&heap, settings.allocator,
                 settings.max_memory ? jt_max(settings.max_memory - taken, 1) : 0);
    /* One more guess is room to align them, so that each lies in one cache line. */
    jt_decoder *const decoder =
        jt_heap_allocate(&heap, sizeof *decoder + (codec->plan.guess_count + 1) * sizeof(jt_guess));
    if (!decoder) {
        jt_heap_error(&heap, err);
        return NULL;
    }
    decoder->codec = codec;
    decoder->guesses = (jt_guess *)(void *)((char *)(decoder + 1) +
                                            (0 - (uintptr_t)(decoder + 1)) % sizeof(jt_guess));
    decoder->direct = direct_route_for(&settings, &codec->plan);
    decoder->result = (jt_decoder_region){NULL, 0};
    decoder->own_codec = NULL;
    decoder->heap = heap;
    /* One value's length is not known beforehand, so there the parse makes the copy of the text. */
    settings.flags |= JT_KEEP_SPANS | (settings.flags & JT_ONE_VALUE ? JT_COPY_INPUT : 0);
    settings.select = NULL; /* the table says what is wanted */
    settings.max_memory = settings.max_memory ? jt_max(jt_heap_room(&heap) / 2, 1) : 0;
    settings.allocator = settings.allocator ? &decoder->heap.allocator : NULL;
    decoder->settings = settings;
    forget_guesses(decoder);
    if (!start_work_region(decoder, err)) {
        jt_decoder_free(decoder);
        return NULL;
    }
    jt_error_clear(err);
    return decoder;
}

jt_decoder *jt_decoder_new_from_codec(const jt_codec *codec, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    return jt_settings_read(&settings, opt, err) ? NULL : create_decoder(codec, settings, 0, err);
}

jt_decoder *jt_decoder_new(const jt_field *fields, const jt_options *opt, jt_error *err)
{
    jt_settings settings;
    jt_codec *const codec = jt_settings_read(&settings, opt, err)
                                ? NULL
                                : jt_codec_create(fields, &settings, false, err);
    jt_decoder *const decoder =
        codec ? create_decoder(codec, settings, codec->pool.heap.held, err) : NULL;
    if (decoder)
        decoder->own_codec = codec;
    else
        jt_codec_free(codec);
    return decoder;
}

void jt_decoder_free(jt_decoder *decoder)
{
    if (!decoder)
        return;
    jt_doc_free(decoder->work.doc);
    jt_doc_free(decoder->result.doc);
    jt_codec_free(decoder->own_codec);
    jt_heap_release(&decoder->heap, decoder, decoder->heap.held);
}

/* ---- Regions --------------------------------------------------------------------------------- */

jt_region *jt_decoder_take(jt_decoder *decoder)
{
    if (!decoder)
        return NULL;
    jt_doc *const doc = decoder->result.doc;
    decoder->result.doc = NULL;
    return (jt_region *)(void *)doc;
}

void jt_region_free(jt_region *region)
{
    jt_doc_free((jt_doc *)(void *)region);
}

void *jt_region_allocate(jt_region *region, size_t size)
{
    char *const bytes =
        region ? jt_items_allocate(jt_doc_arena((jt_doc *)(void *)region), size, 1) : NULL;
    return bytes ? memset(bytes, 0, size) : NULL;
}

/* ---- One attempt ----------------------------------------------------------------------------- */

/* What a call decodes: `value`, or if that is NULL, `text`. */
typedef struct decoder_input {
    jt_str text;
    const jt_value *value;
} decoder_input;

JT_ALWAYS_INLINE bool decode_directly(const jt_decoder *decoder, jt_str text, void *out)
{
    jt_doc *const doc = decoder->work.doc;
    jt_doc_reset(doc);
    doc->text = text;
    doc->consumed = text.len;
    if (decoder->codec->plan.has_values)
        jt_doc_start_tape(doc);
    jt_direct_job job = {doc, decoder->codec, decoder->guesses, out, NULL};
    if (decoder->direct(&job))
        return true;
    jt_journal_undo(job.journal);
    return false;
}

JT_NOINLINE static jt_status decode_into_arena(const jt_decoder *decoder, jt_value v, void *out,
                                               jt_struct_error *err)
{
    jt_walker w;
    w.region = decoder->work.doc;
    w.tables = jt_codec_tables(decoder->codec, jt_doc_arena(w.region));
    w.seed = decoder->codec->seed;
    return jt_decode_with(&w, v, decoder->codec->root->fields, out, err);
}

/* The struct must outlast the caller's text, which the next request is often read over. */
static jt_status parse_a_copy(jt_doc *doc, jt_str text, jt_error *err)
{
    if ((doc->settings.flags & JT_COPY_INPUT) || !text.ptr || !text.len ||
        jt_is_negative_size(text.len))
        return jt_parse_into(doc, text.ptr, text.len, err);
    jt_doc_reset(doc);
    jt_buffer *const copy = &doc->own_text;
    if (!jt_doc_reserve(doc, copy, text.len))
        return jt_heap_error(jt_doc_heap(doc), err);
    copy->len = text.len;
    doc->text = (jt_str){memcpy(copy->bytes, text.ptr, text.len), text.len};
    return jt_doc_parse_text(doc, false, err);
}

JT_NOINLINE static jt_status parse_and_decode(const jt_decoder *decoder, jt_str text, void *out,
                                              jt_struct_error *err)
{
    jt_doc *const doc = decoder->work.doc;
    jt_error cause;
    if (parse_a_copy(doc, text, &cause) != JT_OK)
        return jt_report_parse(err, &cause);
    const jt_status status = decode_into_arena(decoder, jt_root(doc), out, err);
    jt_range span;
    if (status && err && jt_span(err->value, &span) == JT_OK) {
        const jt_location place = jt_locate(text.ptr, text.len, span.offset);
        err->line = place.line;
        err->column = place.column;
    }
    return status;
}

JT_ALWAYS_INLINE jt_status attempt_decoding(const jt_decoder *decoder, decoder_input in, void *out,
                                            jt_struct_error *err)
{
    if (in.value) {
        jt_doc_reset(decoder->work.doc);
        return decode_into_arena(decoder, *in.value, out, err);
    }
    if (jt_likely(decoder->direct && in.text.ptr && !jt_is_negative_size(in.text.len) &&
                  decode_directly(decoder, in.text, out)))
        return jt_report_success(err);
    return parse_and_decode(decoder, in.text, out, err);
}

/* ---- Memory ---------------------------------------------------------------------------------- */

static void empty_region(jt_decoder_region *region)
{
    jt_doc_empty(region->doc);
    region->small_calls = 0;
}

/* Looks at what the region's last call used, before the next one starts. */
JT_NOINLINE static void empty_if_oversized(jt_decoder_region *region)
{
    const bool is_small =
        jt_doc_bytes_taken(region->doc) < jt_doc_heap(region->doc)->held / SMALL_SHARE;
    region->small_calls = is_small ? region->small_calls + 1 : 0;
    if (region->small_calls == MOST_SMALL_CALLS)
        empty_region(region);
}

JT_NOINLINE static jt_status attempt_afresh(jt_decoder *decoder, decoder_input in, void *out,
                                            jt_struct_error *err)
{
    empty_region(&decoder->work);
    forget_guesses(decoder);
    return attempt_decoding(decoder, in, out, err);
}

/*
 * Under max_memory the result is the one that a new decoder would give. Near the limit, only a
 * start from nothing can tell: the chunks that earlier calls left, and what the engines and the
 * guesses learned from them, all change what a text takes.
 *
 * Far from the limit they cannot matter. A chunk is left behind only for a request that is larger
 * than its unused end, so chunks waste less than they hand out, and whatever fits in a
 * WARM_SHARE-th of the limit fits in the whole from any start. So a warm region gets one attempt
 * within that share.
 */
JT_ALWAYS_INLINE jt_status decode_limited(jt_decoder *decoder, decoder_input in, void *out,
                                          jt_struct_error *err)
{
    jt_heap *const heap = jt_doc_heap(decoder->work.doc);
    const size_t warm_limit = decoder->settings.max_memory / WARM_SHARE;
    if (heap->held > sizeof(jt_doc) && heap->held <= warm_limit) {
        heap->limit = warm_limit;
        heap->failure = JT_OK;
        const jt_status status = attempt_decoding(decoder, in, out, err);
        heap->limit = decoder->settings.max_memory;
        /* Even an error of another status lacks its `pointer` if memory ran out. */
        if (!status || (status != JT_ERR_MEMORY_LIMIT && heap->failure != JT_ERR_MEMORY_LIMIT))
            return status;
    }
    return attempt_afresh(decoder, in, out, err);
}

/* ---- Calls ----------------------------------------------------------------------------------- */

JT_ALWAYS_INLINE jt_status decode_input(jt_decoder *decoder, decoder_input in, void *out,
                                        jt_struct_error *err)
{
    jt_error cause;
    if (jt_unlikely(!decoder->work.doc) && !start_work_region(decoder, &cause))
        return jt_report_parse(err, &cause);
    if (jt_unlikely(jt_doc_heap(decoder->work.doc)->held > ALWAYS_KEPT))
        empty_if_oversized(&decoder->work);
    const jt_status status = decoder->settings.max_memory ? decode_limited(decoder, in, out, err)
                                                          : attempt_decoding(decoder, in, out, err);
    if (jt_likely(!status)) {
        const jt_decoder_region ended = decoder->result;
        decoder->result = decoder->work;
        decoder->work = ended;
    }
    return status;
}

static jt_status refuse_call(jt_struct_error *err, const char *cause)
{
    return jt_report_cause(err, (jt_fault){.status = JT_ERR_ARGUMENT}, cause);
}

jt_status jt_decode_text(jt_decoder *decoder, const char *json, size_t len, void *out,
                         jt_struct_error *err)
{
    if (jt_unlikely(!decoder || !out))
        return refuse_call(err, "jt_decode_text needs a decoder and a struct");
    return decode_input(decoder, (decoder_input){{json, len}, NULL}, out, err);
}

jt_status jt_decode_value(jt_decoder *decoder, jt_value v, void *out, jt_struct_error *err)
{
    if (!decoder || !out)
        return refuse_call(err, "jt_decode_value needs a decoder and a struct");
    if (v.slot_ && (v.doc_ == decoder->work.doc || v.doc_ == decoder->result.doc))
        return refuse_call(err, "the value is this decoder's own, and would end: use another");
    return decode_input(decoder, (decoder_input){{NULL, 0}, &v}, out, err);
}
