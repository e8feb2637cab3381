/*
 * The driver: from a text in memory to a finished document, or to its first fault. It chooses who
 * writes the tape (the oracle, one producer, one for each thread, and perhaps the device), and
 * has the oracle explain a refusal.
 */
#include "parse/parse.h"

#include "base/error.h"
#include "base/unicode.h"
#include "device/offload.h"
#include "engine/scalar/scalar.h"
#include "os/thread.h"
#include "parse/threads.h"

/* ---- A copy of the text, for strings that the document owns ---------------------------------- */

#ifdef JT_TINY
#define COPY_PART_BYTES ((size_t)64)
#else
#define COPY_PART_BYTES ((size_t)4 << 20)
#endif

/* With some room to spare, so that a slightly longer text needs no new buffer. */
static bool make_room_for_text(jt_doc *doc, jt_buffer *buffer, size_t len)
{
    const size_t roomy = doc->settings.max_memory ? len : jt_round_up(len + len / 16, 256);
    return len <= buffer->capacity || jt_doc_reserve(doc, buffer, roomy);
}

/* Spans lead to the text as it was, so with them the NULs go into a second copy. */
static jt_buffer *buffer_for_strings(jt_doc *doc)
{
    return doc->settings.flags & JT_KEEP_SPANS ? &doc->terminated : &doc->own_text;
}

static size_t missing_room(const jt_buffer *buffer, size_t len)
{
    return len - jt_min(len, buffer->capacity);
}

/*
 * Sets doc->copy, for the engines to fill as they go, unless the copy must wait until the parse has
 * ended. False if there was no memory.
 */
static bool prepare_copy(jt_doc *doc)
{
    jt_buffer *const buffer = buffer_for_strings(doc);
    const size_t len = doc->text.len;
    /*
     * Under a limit, a copy must not take the memory without which the parse would not reach a
     * fault in the text. So it waits, and the tape leaves room for it while it can.
     */
    if (jt_unlikely(doc->settings.max_memory)) {
        doc->pool.keep_free = missing_room(buffer, len) +
                              (buffer != &doc->own_text ? missing_room(&doc->own_text, len) : 0);
        if (len > buffer->capacity)
            return true;
    }
    if (doc->settings.flags & JT_ONE_VALUE) /* its length is not known yet */
        return true;
    if (!make_room_for_text(doc, buffer, len))
        return false;
    doc->copy = (uint8_t *)buffer->bytes;
    return true;
}

/* The document read the text itself, and the NULs go right into it. */
static bool copies_in_place(const jt_doc *doc)
{
    return (const char *)doc->copy == doc->text.ptr;
}

/* The engines will not finish the copy. If it is the text, the parsed part gets its quotes back. */
static void abandon_copy(jt_doc *doc, size_t parsed)
{
    if (copies_in_place(doc))
        jt_restore_quotes(doc->copy, parsed);
    doc->copy = NULL;
}

typedef struct late_copy {
    uint8_t *copy;
    const uint8_t *text;
    size_t len;
} late_copy;

static void copy_part(void *context, size_t worker, size_t task)
{
    (void)worker;
    const late_copy *const c = context;
    const size_t from = task * COPY_PART_BYTES;
    jt_copy_ending_strings(c->copy + from, c->text + from, jt_min(c->len - from, COPY_PART_BYTES));
}

/* For a parse that made no copy as it went. Takes as many threads as that did. */
static bool copy_now(jt_doc *doc, jt_buffer *buffer, size_t len)
{
    if (!make_room_for_text(doc, buffer, len))
        return false;
    size_t threads = 0;
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        threads++;
    late_copy c = {(uint8_t *)buffer->bytes, (const uint8_t *)doc->text.ptr, len};
    jt_run_tasks(threads, (len + COPY_PART_BYTES - 1) / COPY_PART_BYTES, copy_part, &c);
    return true;
}

/* After a parse of `len` bytes: makes the copy if it is still due, and points strings at it. */
static bool own_strings(jt_doc *doc, size_t len)
{
    jt_buffer *const strings = buffer_for_strings(doc), *const own = &doc->own_text;
    if (!doc->copy && !copy_now(doc, strings, len))
        return false;
    if (doc->text.ptr != strings->bytes)
        strings->len = len;
    if (strings != own && doc->text.ptr != own->bytes) {
        if (!make_room_for_text(doc, own, len))
            return false;
        memcpy(own->bytes, doc->text.ptr, len);
        own->len = len;
    }
    for (const jt_builder *b = &doc->builder; b; b = b->sibling)
        jt_builder_move_strings(b, doc->text.ptr, strings->bytes);
    doc->head.strings = strings->bytes;
    doc->text = strings != own ? (jt_str){own->bytes, own->len} : (jt_str){NULL, 0};
    return true;
}

/* ---- Writing the tape ------------------------------------------------------------------------ */

static jt_scalar_result parse_by_scalar(jt_doc *doc)
{
    doc->copy = NULL;
    jt_doc_start_tape(doc);
    return jt_scalar_parse(&doc->builder, doc->text, doc->settings.flags);
}

/* A SIMD kernel only says no. The scalar one says why. */
JT_COLD static jt_scalar_result explain_refusal(jt_doc *doc, jt_checkpoint stop)
{
    abandon_copy(doc, stop.offset);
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

#if !JT_IS_CORE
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
#endif

/* The whole text as one segment, on a new tape. `device` is NULL for the CPU alone. */
JT_ALWAYS_INLINE void produce_text(jt_doc *doc, jt_offload *device, jt_segment *segment)
{
    jt_doc_start_tape(doc);
    const jt_settings *const settings = &doc->settings;
    const bool in_ranges = !JT_IS_CORE && (device || jt_threads_pay(doc->text.len, settings->flags,
                                                                    settings->threads));
    /* Threads and the device read text that another range has, so that must stay as it is. */
    if (jt_unlikely(in_ranges) && copies_in_place(doc))
        doc->copy = NULL;
    const jt_producer producer = {.kernel = settings->kernel,
                                  .flags = settings->flags,
                                  .builder = &doc->builder,
                                  .copy = doc->copy};
    const uint8_t *const text = (const uint8_t *)doc->text.ptr;
    const jt_text_range whole = {
        .text = text, .begin = jt_bom_length(text, doc->text.len), .end = doc->text.len};
#if !JT_IS_CORE
    if (jt_unlikely(in_ranges)) {
        *segment = produce_in_ranges(doc, &producer, whole, device);
        return;
    }
#endif
    jt_produce(&producer, whole, segment);
}

JT_NOINLINE static jt_offload_outcome produce_with_device(jt_doc *doc, jt_segment *segment)
{
#if JT_IS_CORE
    (void)segment;
    doc->path.detail = JT_WHY_NO_GPU;
    return doc->settings.gpu == JT_GPU_ON ? JT_OFFLOAD_FAILED : JT_OFFLOAD_DECLINED;
#else
    jt_offload offload;
    const jt_offload_outcome outcome = jt_offload_begin(&offload, doc);
    if (outcome != JT_OFFLOAD_TAKEN)
        return outcome;
    produce_text(doc, &offload, segment);
    return jt_offload_end(&offload, doc, segment->state == JT_SEGMENT_PARSED);
#endif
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
    if (outcome != JT_OFFLOAD_TAKEN) {
        if (jt_unlikely(
                jt_needs_scalar_engine(doc->settings.kernel, doc->settings.flags, doc->text)))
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
        abandon_copy(doc, segment.stop.offset);
    return (jt_scalar_result){.status = status, .offset = segment.stop.offset};
}

/* ---- A whole parse --------------------------------------------------------------------------- */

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

JT_ALWAYS_INLINE jt_scalar_result write_tape_and_strings(jt_doc *doc, bool terminate)
{
    doc->copy = NULL;
    if (terminate && !prepare_copy(doc))
        return (jt_scalar_result){.status = doc->pool.heap.failure};
    jt_scalar_result result = write_tape(doc);
    if (terminate && result.status == JT_OK && !own_strings(doc, result.offset))
        result.status = doc->pool.heap.failure;
    return result;
}

/* The one remedy for a parse that has met max_memory: free all but the text, and try again. */
JT_COLD static jt_scalar_result retry_with_nothing_kept(jt_doc *doc, bool terminate)
{
    jt_buffer *const own = &doc->own_text;
    const bool owns_text = doc->text.ptr == own->bytes;
    if (!owns_text)
        own->len = 0;
    jt_doc_drop_tape(doc);
    jt_doc_release_idle(doc);
    /* A new document reads a file into one byte more than it needs. */
    if (owns_text && own->len > 0 && own->capacity > own->len + 1 &&
        jt_doc_resize(doc, own, own->len + 1))
        doc->text.ptr = own->bytes;
    return write_tape_and_strings(doc, terminate);
}

jt_status jt_doc_parse_text(jt_doc *doc, bool terminate, jt_error *err)
{
    if (jt_unlikely(doc->settings.select))
        return doc->settings.select->parse_text(doc, terminate, err);
    const bool is_new = doc->pool.heap.held == sizeof *doc + doc->own_room;
    jt_scalar_result result = write_tape_and_strings(doc, terminate);
    /* A used document starts over as a new one, and so takes every text that a new one takes. */
    if (jt_unlikely(result.status == JT_ERR_MEMORY_LIMIT)) {
        if (!is_new)
            result = retry_with_nothing_kept(doc, terminate);
        /* A new one tries once more, with no memory spent on speed. */
        doc->pool.frugal = true;
        if (result.status == JT_ERR_MEMORY_LIMIT)
            result = retry_with_nothing_kept(doc, terminate);
        doc->pool.frugal = false;
    }
    doc->pool.keep_free = 0;
    if (jt_unlikely(result.status != JT_OK))
        return fail(doc, result, err);
    doc->root = doc->builder.root;
    doc->consumed = result.offset;
    return jt_error_clear(err);
}
