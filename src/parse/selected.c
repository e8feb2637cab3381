/*
 * Parsing records, and texts in memory, with a selection. The three routes give the same document:
 *
 *   - A short text is parsed whole and pruned in place, unless the automaton takes it.
 *   - A long one goes through a picker (engine/picker.h), which holds a stretch's tape at most.
 *   - Options that the picker lacks need a whole parse. What is kept is copied, and the rest freed.
 *
 * Files are in selected_file.c.
 */
#include "parse/selected.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "engine/picker.h"
#include "jtape/select.h"
#include "os/thread.h"
#include "parse/parse.h"
#include "parse/threads.h"

/* The longest text that is parsed whole and then pruned. */
#ifdef JT_TINY
enum { PRUNED_IN_PLACE = 40 };
#else
enum { PRUNED_IN_PLACE = 128 << 10 };
#endif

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

bool jt_produce_selected(const jt_producer *producer, const jt_text_range *range,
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

void jt_produce_selected_lines(const jt_producer *producer, jt_line_batch *batch)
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

jt_status jt_parse_unselected(jt_doc *doc, bool terminate, jt_error *err)
{
    const jt_selection *const selection = doc->settings.select;
    doc->settings.select = NULL;
    const jt_status status = jt_doc_parse_text(doc, terminate, err);
    doc->settings.select = selection;
    return status;
}

bool jt_picker_has_options(const jt_doc *doc)
{
    const uint32_t lacking =
        JT_ONE_VALUE | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS | JT_REPLACE_BAD_UNICODE;
    const jt_settings *const s = &doc->settings;
    return s->kernel->parse && !(s->flags & lacking) && s->gpu != JT_GPU_ON && !s->gpu_threshold;
}

void jt_picker_start_on(jt_picker *p, jt_doc *doc, bool condenses)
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

jt_status jt_parse_condensed(jt_doc *doc, size_t len, bool terminate, jt_error *err)
{
    const jt_path path = doc->path;
    const uint32_t gpu = doc->settings.gpu;
    const uint8_t engines = doc->builder.engines;
    doc->root = NULL;
    doc->text = (jt_str){doc->own_text.bytes, doc->own_text.len};
    doc->settings.gpu = JT_GPU_OFF;
    const jt_status status = jt_parse_unselected(doc, terminate, err);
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
        return jt_parse_condensed(doc, len, terminate, err);
    doc->head.strings = doc->text.ptr;
    doc->root = doc->builder.root;
    doc->consumed = len;
    return !terminate || copy_whole_text(doc) ? jt_error_clear(err) : lack_memory(doc, err);
}

jt_checkpoint jt_picker_between_tokens(const jt_picker *p)
{
    jt_checkpoint place = p->pass.place;
    if (place.depth == 0 || place.expect != JT_EXPECT_SEPARATOR)
        return place;
    for (; place.offset > 0 && !strchr("{}[]\":, \t\r\n", p->pass.text[place.offset - 1]);
         place.offset--)
        place.expect = JT_EXPECT_VALUE;
    return place;
}

jt_scalar_result jt_picker_ask_oracle(const jt_picker *p, bool lacks_start)
{
    jt_builder *const b = p->pass.builder;
    jt_scalar_state state = {.place = jt_picker_between_tokens(p),
                             .may_close = p->may_close,
                             .lacks_start = lacks_start};
    /* Entering the open containers empties the lanes. A picker that goes on has none in use. */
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

jt_status jt_refuse_selected(jt_doc *doc, jt_scalar_result result, jt_location start, jt_error *err)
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
    jt_picker_start_on(&p, doc, false);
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
    const bool is_plain = !terminate && !doc->settings.max_memory && jt_picker_has_options(doc);
    const bool picked = is_plain && try_automaton(doc);
    if (picked || (is_plain && try_short_engine(doc))) {
        doc->head.strings = doc->text.ptr;
        doc->root = doc->builder.root;
        doc->consumed = doc->text.len;
    } else {
        const jt_status status = jt_parse_unselected(doc, terminate, err);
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
    jt_picker_start_on(&p, doc, condenses);
    jt_automaton_expect(&doc->builder, doc->text.len);
    const bool picked = jt_pick_text(&p);
    const jt_scalar_result fault = picked ? (jt_scalar_result){0} : jt_picker_ask_oracle(&p, false);
    jt_picker_end(&p);
    if (picked)
        return finish_picked(doc, &p, doc->text.len, terminate, err);
    doc->own_text.len = 0;
    return jt_refuse_selected(doc, fault, (jt_location){1, 1}, err);
}

jt_status jt_parse_whole_and_copy(jt_doc *doc, bool condenses, bool terminate, jt_error *err)
{
    jt_builder *const b = &doc->builder;
    jt_pool *const pool = &doc->pool;
    const uint32_t flags = doc->settings.flags;
    const size_t slot_words = doc->head.slot_words, parsed_words = condenses ? 2 : slot_words;
    doc->settings.flags |= condenses ? JT_KEEP_SPANS : 0;
    doc->head.slot_words = parsed_words;
    const jt_status status = jt_parse_unselected(doc, false, err);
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
    jt_picker_start_on(&p, doc, condenses);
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
                             jt_thread_count(s->threads) >= JT_THREADS_BEAT_PICKER;
    if (threads_win || !jt_picker_has_options(doc) || !jt_starts_with_bracket(doc->text))
        return jt_parse_whole_and_copy(doc, condenses, terminate, err);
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

jt_status jt_parse_selected_text(jt_doc *doc, bool terminate, jt_error *err)
{
    doc->text_offset = 0;
    if (doc->settings.select->root->kind == JT_PICK_ALL)
        return jt_parse_unselected(doc, terminate, err);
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

size_t jt_doc_text_offset(const jt_doc *doc)
{
    return doc && doc->settings.select && doc->text.ptr && !doc->root ? doc->text_offset : 0;
}
