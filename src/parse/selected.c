/*
 * Parsing with a selection. There are three routes, which give the same document:
 *
 *   - A short text is parsed whole and pruned in place, unless the automaton takes it.
 *   - A long one goes through a picker (engine/picker.h), which holds a stretch's tape at most. A
 *     file does so a window at a time, or on threads (selected_blocks.c), and is condensed.
 *     Where it would keep much of a large file, that is parsed whole and pruned in place.
 *   - Options that the picker lacks need a whole parse. What is kept is copied, and the rest freed.
 */
#include "parse/selected.h"

#include <errno.h>

#include "base/assert.h"
#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "engine/picker.h"
#include "engine/scalar/scalar.h"
#include "jtape/select.h"
#include "os/thread.h"
#include "parse/parse.h"
#include "parse/threads.h"
#include "source/source.h"

/* A window keeps this much text before its place, and a fault needs as much after it. */
#ifdef JT_TINY
enum { PRUNED_IN_PLACE = 40, FIRST_WINDOW = 1024, EXCERPT_BYTES = 16, LARGE_FILE = 400 };
#else
enum {
    PRUNED_IN_PLACE = 128 << 10,
    FIRST_WINDOW = 256 << 10,
    EXCERPT_BYTES = 320,
    LARGE_FILE = 4 << 20
};
#endif

/* This many threads parse all of a text sooner than one picks from it. */
enum { THREADS_BEAT_PICKER = 4 };

/* ---- Records --------------------------------------------------------------------------------- */

/* False if the automaton is not to try the record with which `text` starts. */
static bool start_on_record(jt_picker *p, const jt_producer *producer, jt_str text)
{
    const jt_pick *const root = producer->select->root;
    if (root->kind == JT_PICK_ALL || !text.len || (text.ptr[0] | 0x20) != '{')
        return false;
    jt_picker_start(p, producer->kernel, producer->builder, producer->flags, root);
    jt_picker_set_text(p, (const uint8_t *)text.ptr, 0, text.len);
    p->in_stream = true;
    return true;
}

/* The next two give the offset after what they took, or 0 if they leave it to other engines. */
JT_NOINLINE static size_t produce_by_automaton(const jt_producer *producer, jt_str text)
{
    jt_picker p;
    if (!start_on_record(&p, producer, text))
        return 0;
    const bool picked = jt_pick_root(&p);
    jt_picker_end(&p);
    return picked ? p.pass.place.offset : 0;
}

static size_t produce_by_short_engine(const jt_producer *p, jt_str text)
{
    enum { FIRST_GUESS = 256 };
    const size_t longest = jt_longest_short_text(p->kernel, p->flags, true);
    if (!(p->flags & JT_ONE_VALUE))
        return text.len - 1 < longest ? jt_produce_short(p->kernel, p->flags, p->builder, text) : 0;
    /* It sweeps all that it is given, and the value may be far shorter than the text. */
    size_t end = 0;
    for (size_t len = FIRST_GUESS; !end && len <= longest; len *= 4)
        end = jt_produce_short(p->kernel, p->flags, p->builder,
                               (jt_str){text.ptr, jt_min(len, text.len)});
    return end;
}

JT_NOINLINE static bool produce_whole(jt_producer producer, const jt_text_range *range,
                                      jt_segment *segment)
{
    producer.select = NULL;
    return jt_produce(&producer, *range, segment);
}

static bool produce_selected(const jt_producer *producer, const jt_text_range *range,
                             jt_segment *segment)
{
    jt_assert(range->begin == 0);
    jt_builder *const b = producer->builder;
    const jt_str text = {(const char *)range->text, range->end};
    const size_t picked = jt_automaton_may_start(b) ? produce_by_automaton(producer, text) : 0;
    const size_t end = picked ? picked : produce_by_short_engine(producer, text);
    *segment = (jt_segment){JT_SEGMENT_PARSED, NULL, {end, 0, JT_EXPECT_SEPARATOR}};
    if (picked)
        return true;
    if (!end && !produce_whole(*producer, range, segment))
        return false;
    jt_prune_in_place(producer->select->root, b->root, &(jt_tape_head){text.ptr, b->slot_words});
    jt_automaton_expect(b, segment->stop.offset);
    return true;
}

static void produce_lines_by_automaton(const jt_producer *producer, jt_line_batch *batch)
{
    jt_parsed_line *const first = batch->next;
    jt_picker p;
    if (!start_on_record(&p, producer, batch->text))
        return;
    p.goes_on = true;
    p.batch = batch;
    jt_pick_lines(&p);
    jt_picker_end(&p);
    /* A number of any of the lines may be what found no memory, since decimals wait in a queue. */
    if (producer->builder->out_of_memory)
        batch->next = first;
}

static void produce_lines(const jt_producer *producer, jt_line_batch *batch)
{
    jt_builder *const b = producer->builder;
    if (jt_automaton_may_start(b) && producer->select->root->kind != JT_PICK_ALL) {
        produce_lines_by_automaton(producer, batch);
        return;
    }
    jt_parsed_line *line = batch->next;
    jt_automaton_expect(b, jt_produce_short_lines(producer, batch));
    for (jt_tape_head head = {batch->text.ptr, b->slot_words}; line < batch->next; line++) {
        jt_prune_in_place(producer->select->root, line->root, &head);
        head.strings += line->len_with_ending;
    }
}

/* ---- Parts of every route -------------------------------------------------------------------- */

static jt_status parse_everything(jt_doc *doc, bool terminate, jt_error *err)
{
    const jt_selection *const selection = doc->settings.select;
    doc->settings.select = NULL;
    const jt_status status = jt_doc_parse_text(doc, terminate, err);
    doc->settings.select = selection;
    return status;
}

static bool picker_has_options(const jt_doc *doc)
{
    const uint32_t lacking =
        JT_ONE_VALUE | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS | JT_REPLACE_BAD_UNICODE;
    const jt_settings *const s = &doc->settings;
    return s->kernel->parse && !(s->flags & lacking) && s->gpu != JT_GPU_ON && !s->gpu_threshold;
}

/* On a tape that is started. It gets no values if the picker condenses. */
static void start_picker(jt_picker *p, jt_doc *doc, bool condenses)
{
    const jt_settings *const s = &doc->settings;
    jt_picker_start(p, s->kernel, &doc->builder, s->flags, s->select->root);
    const uint8_t *const text = (const uint8_t *)doc->text.ptr;
    jt_picker_set_text(p, text, jt_bom_length(text, doc->text.len), doc->text.len);
    p->condensed = condenses ? &doc->own_text : NULL;
}

static jt_status lack_memory(jt_doc *doc, jt_error *err)
{
    doc->root = NULL;
    doc->consumed = doc->own_text.len = 0;
    jt_doc_drop_tape(doc);
    return jt_error_set(err, doc->pool.heap.failure, NULL);
}

/* The last step after condensing a text of `len` bytes. */
static jt_status parse_condensed(jt_doc *doc, size_t len, bool terminate, jt_error *err)
{
    const jt_path path = doc->path;
    const uint32_t gpu = doc->settings.gpu;
    const uint8_t engines = doc->builder.engines;
    doc->root = NULL;
    doc->text = (jt_str){doc->own_text.bytes, doc->own_text.len};
    doc->settings.gpu = JT_GPU_OFF;
    const jt_status status = parse_everything(doc, terminate, err);
    doc->settings.gpu = gpu;
    doc->path = path;
    doc->builder.engines |= engines;
    doc->consumed = status == JT_OK ? doc->consumed : 0;
    doc->dropped = status == JT_OK ? len - doc->consumed : 0;
    return status;
}

/* Spans need the text as it was, so under JT_COPY_INPUT with them the document copies it all. */
static bool copy_whole_text(jt_doc *doc)
{
    const size_t len = doc->consumed;
    if (!jt_doc_reserve(doc, &doc->own_text, len) || !jt_doc_reserve(doc, &doc->terminated, len))
        return false;
    jt_copy_ending_strings((uint8_t *)doc->terminated.bytes, (const uint8_t *)doc->text.ptr, len);
    jt_builder_move_strings(&doc->builder, doc->text.ptr, doc->terminated.bytes);
    doc->own_text.len = doc->terminated.len = len;
    doc->head.strings = doc->terminated.bytes;
    doc->text = (jt_str){memcpy(doc->own_text.bytes, doc->text.ptr, len), len};
    return true;
}

/* The picker has taken `len` bytes, and is done. */
static jt_status finish_picked(jt_doc *doc, const jt_picker *p, size_t len, bool terminate,
                               jt_error *err)
{
    if (p->condensed)
        return parse_condensed(doc, len, terminate, err);
    doc->head.strings = doc->text.ptr;
    doc->root = doc->builder.root;
    doc->consumed = len;
    return !terminate || copy_whole_text(doc) ? jt_error_clear(err) : lack_memory(doc, err);
}

/* The automaton takes 12 from 12x. But the oracle must see such a word whole. */
static jt_checkpoint place_between_tokens(const jt_picker *p)
{
    jt_checkpoint place = p->pass.place;
    if (place.depth == 0 || place.expect != JT_EXPECT_SEPARATOR)
        return place;
    for (; place.offset > 0 && !strchr("{}[]\":, \t\r\n", p->pass.text[place.offset - 1]);
         place.offset--)
        place.expect = JT_EXPECT_VALUE;
    return place;
}

/* What the oracle finds from the picker's place on. */
static jt_scalar_result ask_oracle(const jt_picker *p, bool lacks_start)
{
    jt_builder *const b = p->pass.builder;
    jt_scalar_state state = {
        .place = place_between_tokens(p), .may_close = p->may_close, .lacks_start = lacks_start};
    /* The lanes lose what is on them, so the picker has condensed, or will not go on. */
    for (jt_checkpoint open = {0}; !b->out_of_memory && open.depth < state.place.depth;)
        (void)jt_checkpoint_enter(
            &open, b, p->frames[open.depth + 1].is_object ? JT_LANE_OBJECT : JT_LANE_ARRAY);
    if (b->out_of_memory)
        return (jt_scalar_result){.status = jt_picker_heap(p)->failure};
    const jt_scalar_result result = jt_scalar_continue(
        b, (jt_str){(const char *)p->pass.text, p->pass.end}, p->pass.flags, p->goes_on, &state);
    if (result.status != JT_OK || p->goes_on)
        return result;
    return (jt_scalar_result){.status = JT_ERR_INTERNAL,
                              .message =
                                  "the selection refused a valid text: please report this bug"};
}

/* Gives an error in doc->text, which starts at doc->text_offset and at `start`. */
static jt_status refuse_selected(jt_doc *doc, jt_scalar_result result, jt_location start,
                                 jt_error *err)
{
    jt_doc_drop_tape(doc);
    jt_error_set(err, result.status, result.message);
    if (err && result.status < JT_ERR_NOT_FOUND) {
        const jt_location place =
            doc->text_offset ? jt_location_after(start, (jt_str){doc->text.ptr, result.offset})
                             : jt_locate(doc->text.ptr, doc->text.len, result.offset);
        err->offset = doc->text_offset + result.offset;
        err->line = place.line;
        err->column = place.column;
    }
    return result.status;
}

/* ---- A text in memory ------------------------------------------------------------------------ */

static bool try_automaton(jt_doc *doc)
{
    if (!jt_automaton_may_start(&doc->builder) || !jt_starts_with_bracket(doc->text))
        return false;
    jt_picker p;
    jt_doc_start_tape(doc);
    start_picker(&p, doc, false);
    const bool picked = jt_pick_root(&p);
    jt_picker_end(&p);
    return picked;
}

static bool try_short_engine(jt_doc *doc)
{
    const jt_settings *const s = &doc->settings;
    jt_builder *const b = &doc->builder;
    if (!jt_short_suits(s->kernel, s->flags, doc->text.len, b->scratch.for_many))
        return false;
    jt_doc_drop_tape(doc);
    jt_builder_start_without_lanes(b, s->max_depth, doc->own_room);
    return jt_produce_short(s->kernel, s->flags, b, doc->text) > 0;
}

static jt_status parse_short_selected(jt_doc *doc, bool terminate, jt_error *err)
{
    const bool is_plain = !terminate && !doc->settings.max_memory && picker_has_options(doc);
    const bool picked = is_plain && try_automaton(doc);
    if (picked || (is_plain && try_short_engine(doc))) {
        doc->head.strings = doc->text.ptr;
        doc->root = doc->builder.root;
        doc->consumed = doc->text.len;
    } else {
        const jt_status status = parse_everything(doc, terminate, err);
        if (status != JT_OK)
            return status;
    }
    if (!picked) {
        jt_prune_in_place(doc->settings.select->root, doc->root, &doc->head);
        jt_automaton_expect(&doc->builder, doc->consumed);
    }
    return jt_error_clear(err);
}

static jt_status parse_by_picker(jt_doc *doc, bool condenses, bool terminate, jt_error *err)
{
    jt_picker p;
    jt_doc_start_tape(doc);
    doc->pool.first_size = jt_min(doc->pool.first_size, PRUNED_IN_PLACE / 2 + 4096);
    start_picker(&p, doc, condenses);
    jt_automaton_expect(&doc->builder, doc->text.len);
    const bool picked = jt_pick_text(&p);
    const jt_scalar_result fault = picked ? (jt_scalar_result){0} : ask_oracle(&p, false);
    jt_picker_end(&p);
    if (picked)
        return finish_picked(doc, &p, doc->text.len, terminate, err);
    doc->own_text.len = 0;
    return refuse_selected(doc, fault, (jt_location){1, 1}, err);
}

/* Leaves doc->own_text empty if it fails. */
static jt_status parse_whole_and_copy(jt_doc *doc, bool condenses, bool terminate, jt_error *err)
{
    jt_builder *const b = &doc->builder;
    jt_pool *const pool = &doc->pool;
    const uint32_t flags = doc->settings.flags;
    const size_t slot_words = doc->head.slot_words, parsed_words = condenses ? 2 : slot_words;
    doc->settings.flags |= condenses ? JT_KEEP_SPANS : 0;
    doc->head.slot_words = parsed_words;
    const jt_status status = parse_everything(doc, false, err);
    doc->settings.flags = flags;
    doc->head.slot_words = b->slot_words = slot_words;
    if (status != JT_OK)
        return status;

    /* The new tape starts in chunks of its own, while those of the whole one are set aside. */
    const uint64_t root[2] = {b->root[0], b->root[1]};
    const uint8_t engines = b->engines;
    jt_chunks whole = {0};
    jt_pool_swap_in_use(pool, &whole);
    b->arena = (jt_arena){.pool = pool};
    pool->first_size = 4096;
    jt_builder_start(b, slot_words, doc->settings.max_depth, 0);
    b->engines = engines;
    jt_picker p;
    start_picker(&p, doc, condenses);
    const bool copied = jt_prune_root(&p, root, parsed_words);
    jt_picker_end(&p);
    jt_pool_recycle_aside(pool, &whole);
    if (doc->consumed > PRUNED_IN_PLACE)
        jt_pool_trim(pool);
    return copied ? finish_picked(doc, &p, doc->consumed, terminate, err) : lack_memory(doc, err);
}

static jt_status parse_long_selected(jt_doc *doc, bool condenses, bool terminate, jt_error *err)
{
    const jt_settings *const s = &doc->settings;
    const bool threads_win = !s->max_memory && !condenses &&
                             jt_threads_pay(doc->text.len, s->flags, s->threads) &&
                             jt_thread_count(s->threads) >= THREADS_BEAT_PICKER;
    if (threads_win || !picker_has_options(doc) || !jt_starts_with_bracket(doc->text))
        return parse_whole_and_copy(doc, condenses, terminate, err);
    const jt_str text = doc->text;
    const jt_status status = parse_by_picker(doc, condenses, terminate, err);
    if (status != JT_ERR_MEMORY_LIMIT)
        return status;
    /* As in any parse, what was kept or spent on speed must not cost the text its place. */
    doc->text = text;
    doc->own_text.len = 0;
    jt_doc_release_idle(doc);
    doc->pool.frugal = true;
    const jt_status second = parse_by_picker(doc, condenses, terminate, err);
    doc->pool.frugal = false;
    return second;
}

static jt_status parse_selected_text(jt_doc *doc, bool terminate, jt_error *err)
{
    doc->text_offset = 0;
    if (doc->settings.select->root->kind == JT_PICK_ALL)
        return parse_everything(doc, terminate, err);
    doc->buffer_lead = 0; /* the picker grows `own_text` as a plain buffer */
    const size_t limit = doc->pool.heap.limit;
    if (doc->text.len <= jt_min(PRUNED_IN_PLACE, limit / 64))
        return parse_short_selected(doc, terminate, err);
    const jt_str text = doc->text;
    const bool condenses = terminate && !(doc->settings.flags & JT_KEEP_SPANS);
    const jt_status status = parse_long_selected(doc, condenses, terminate, err);
    if (status != JT_OK)
        doc->text = text;
    return status;
}

/* ---- A file, a window at a time -------------------------------------------------------------- */

typedef struct file_window {
    jt_buffer buffer; /* the text lies from `start` to its `len` */
    size_t start;
    size_t offset;     /* of the text, in the input */
    jt_location place; /* the same */
    bool may_start_again, holds_much;
} file_window;

static jt_str text_in_window(const file_window *w)
{
    return (jt_str){w->buffer.bytes + w->start, w->buffer.len - w->start};
}

/* Drops the first bytes, and reads until the window is full. It grows if the rest takes half. */
static void slide_file_window(file_window *w, size_t dropped, jt_doc *doc, jt_source *source)
{
    jt_buffer *const buffer = &w->buffer;
    jt_heap *const heap = &doc->pool.heap;
    if (dropped) {
        const jt_str passed = {buffer->bytes + w->start, dropped};
        w->place = w->offset ? jt_location_after(w->place, passed)
                             : jt_locate(passed.ptr, dropped, dropped);
        w->offset += dropped;
        w->start += dropped;
    }
    const size_t kept = buffer->len - w->start, spare = (size_t)2 * JT_READ_ALIGNMENT + 64;
    const size_t file = source->file.left ? source->file.left + 1 : SIZE_MAX;
    const size_t first = jt_min(jt_min(FIRST_WINDOW, heap->limit / 8), file);
    const size_t more = jt_min(kept, jt_heap_room(heap) / 2);
    if (!jt_buffer_grow(buffer, heap, jt_max(first, kept + more) + spare)) {
        jt_heap_error(heap, &source->failure);
        return;
    }
    /* A read is faster to an aligned address: see jt_buffer_aligned. */
    const size_t start = (0 - ((uintptr_t)buffer->bytes + kept)) % JT_READ_ALIGNMENT;
    memmove(buffer->bytes + start, buffer->bytes + w->start, kept);
    w->start = start;
    buffer->len = start + kept;
    while (!source->ended && source->failure.status == JT_OK &&
           buffer->capacity - buffer->len >= jt_source_least_room(source))
        buffer->len += jt_source_await_read(source, buffer->bytes + buffer->len,
                                            buffer->capacity - buffer->len);
}

static bool is_fault_for_good(jt_scalar_result result, size_t len)
{
    return result.status >= JT_ERR_ARGUMENT ||
           (result.status != JT_OK && result.status != JT_ERR_TRUNCATED &&
            result.status != JT_ERR_EMPTY && len - result.offset >= EXCERPT_BYTES);
}

/* Returns the text's fault. With none, the source may have failed. */
static jt_scalar_result pick_from_windows(jt_picker *p, file_window *w, jt_doc *doc,
                                          jt_source *source)
{
    jt_checkpoint *const place = &p->pass.place;
    for (size_t lent = 0; source->failure.status == JT_OK;) {
        const jt_str text = text_in_window(w);
        const size_t from = place->offset;
        const size_t known = jt_max(w->offset + text.len, source->file.left);
        jt_automaton_expect(&doc->builder, known - lent);
        lent = known;
        jt_picker_set_text(p, (const uint8_t *)text.ptr, from, text.len);
        p->goes_on = !source->ended;
        if (jt_pick_text(p) && !p->goes_on)
            break;
        (void)jt_picker_copy_up_to(p, place->offset);
        /* A stop near the window's end needs no reason. If it has one, it comes again. */
        if (!p->goes_on || place->offset == from || doc->builder.out_of_memory) {
            const jt_scalar_result result = ask_oracle(p, w->offset > 0);
            if (!p->goes_on || is_fault_for_good(result, text.len))
                return result;
        }
        const size_t needed = place_between_tokens(p).offset;
        const size_t dropped = needed < (size_t)2 * EXCERPT_BYTES ? 0 : needed - EXCERPT_BYTES;
        const size_t held = p->condensed->len + text.len - dropped;
        if (w->may_start_again &&
            jt_picking_holds_much(held, w->offset + dropped, source->file.left)) {
            w->holds_much = true;
            break;
        }
        place->offset -= dropped;
        p->copy_from -= p->copy_from == SIZE_MAX ? 0 : dropped;
        slide_file_window(w, dropped, doc, source);
    }
    return (jt_scalar_result){0};
}

static jt_status parse_windows(jt_doc *doc, file_window *w, jt_source *source, bool terminate,
                               jt_error *err)
{
    if (!picker_has_options(doc) || !jt_starts_with_bracket(text_in_window(w))) {
        while (!source->ended && source->failure.status == JT_OK)
            slide_file_window(w, 0, doc, source);
        doc->text = text_in_window(w);
        return source->failure.status ? source->failure.status
                                      : parse_whole_and_copy(doc, true, terminate, err);
    }
    jt_picker p;
    doc->text = text_in_window(w);
    jt_doc_start_tape(doc);
    start_picker(&p, doc, true);
    const jt_scalar_result fault = pick_from_windows(&p, w, doc, source);
    jt_picker_end(&p);
    doc->text = text_in_window(w);
    if (fault.status != JT_OK) {
        doc->text_offset = w->offset;
        return refuse_selected(doc, fault, w->place, err);
    }
    if (source->failure.status != JT_OK || w->holds_much)
        return source->failure.status;
    const size_t len = w->offset + doc->text.len;
    jt_buffer_release(&w->buffer, &doc->pool.heap);
    return parse_condensed(doc, len, terminate, err);
}

/* Where it sets `holds_much`, it has made no document, and its status means nothing. */
static jt_status parse_by_windows(jt_doc *doc, file_window *w, jt_source *source, bool terminate,
                                  jt_error *err)
{
    slide_file_window(w, 0, doc, source);
    const jt_status status = source->failure.status ? source->failure.status
                                                    : parse_windows(doc, w, source, terminate, err);
    if (w->buffer.bytes && status != JT_OK && status < JT_ERR_NOT_FOUND &&
        source->failure.status == JT_OK) {
        doc->own_text.len = w->buffer.len - w->start;
        memmove(w->buffer.bytes, w->buffer.bytes + w->start, doc->own_text.len);
        w->buffer.len = doc->own_text.len;
        jt_buffer_take(&doc->own_text, &w->buffer);
        doc->text = (jt_str){doc->own_text.bytes, doc->own_text.len};
    } else if (status != JT_OK) {
        jt_doc_reset(doc);
    }
    jt_buffer_release(&w->buffer, &doc->pool.heap);
    return status;
}

/* ---- A large file, which can be read again ----------------------------------------------------
 */

/* Unless all was picked, nothing is done. It fails at once where threads do not pay. */
static jt_picking_outcome condense_on_threads(jt_doc *doc, const jt_source *source)
{
    const size_t threads = jt_thread_count(doc->settings.threads);
    if (threads < THREADS_BEAT_PICKER || doc->pool.heap.allocator.allocate ||
        !picker_has_options(doc))
        return JT_PICKING_FAILED;
    jt_picker p;
    doc->text = (jt_str){"", 0};
    jt_doc_start_tape(doc);
    start_picker(&p, doc, true);
    const jt_picking_outcome outcome = jt_pick_on_threads(&p, doc, source, threads);
    jt_picker_end(&p);
    if (outcome != JT_PICKED_ALL)
        doc->own_text.len = 0;
    return outcome;
}

/* Returns what jt_source_peek does. */
static bool start_file_again(jt_doc *doc, jt_source *source)
{
    jt_doc_reset(doc);
    if (!jt_file_seek(source->fd, source->file.position)) {
        jt_source_fail(source, errno);
        return false;
    }
    jt_source_start(source, source->fd, NULL, NULL);
    return jt_source_peek(source);
}

static jt_status parse_large_file(jt_doc *doc, jt_source *source, bool terminate, jt_error *err)
{
    const jt_picking_outcome shared = condense_on_threads(doc, source);
    if (shared == JT_PICKED_ALL) {
        (void)jt_file_seek(source->fd, source->file.position + source->file.left);
        return parse_condensed(doc, source->file.left, terminate, err);
    }
    if (shared == JT_PICKING_FAILED) {
        file_window w = {.place = {1, 1}, .may_start_again = true};
        const jt_status status = parse_by_windows(doc, &w, source, terminate, err);
        if (!w.holds_much)
            return status;
    }
    jt_doc_load_text(doc, source, start_file_again(doc, source));
    const jt_status status =
        source->failure.status ? source->failure.status : parse_everything(doc, terminate, err);
    if (status == JT_OK)
        jt_prune_in_place(doc->settings.select->root, doc->root, &doc->head);
    if (status != JT_ERR_NO_MEMORY)
        return status;
    /* What is selected may still fit. */
    (void)start_file_again(doc, source);
    jt_doc_release_idle(doc);
    return parse_by_windows(doc, &(file_window){.place = {1, 1}}, source, terminate, err);
}

static jt_status parse_selected_source(jt_doc *doc, jt_source *source, bool terminate,
                                       jt_error *err)
{
    doc->text_offset = doc->buffer_lead = 0;
    /* A read cannot be tried again, so under a limit nothing of earlier texts may be in the way. */
    if (doc->settings.max_memory)
        jt_doc_release_idle(doc);
    else if (source->file.left >= LARGE_FILE && source->encoding == JT_ENCODING_UTF8)
        return parse_large_file(doc, source, terminate, err);
    return parse_by_windows(doc, &(file_window){.place = {1, 1}}, source, terminate, err);
}

size_t jt_doc_text_offset(const jt_doc *doc)
{
    return doc && doc->settings.select && doc->text.ptr && !doc->root ? doc->text_offset : 0;
}

void jt_selection_set_routes(jt_selection *selection)
{
    selection->produce = produce_selected;
    selection->produce_lines = produce_lines;
    selection->parse_text = parse_selected_text;
    selection->parse_source = parse_selected_source;
}
