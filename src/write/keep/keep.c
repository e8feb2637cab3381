/*
 * The main loop of JT_WRITE_KEEP_TEXT, and its steps in the containers that are new or still have
 * their old children. splice.c has the step in an edited one.
 */
#include "write/keep/keeper.h"

#include "base/unicode.h"

static void step_in_new(keeper *k, kept_level *level)
{
    const bool is_spread = level->line.lead.len > 0;
    if (level->index == jt_tape_count(level->word)) {
        if (is_spread && level->index > 0)
            jt_emit_line_start(k, level->line);
        emit_mark(k, jt_tape_is_object(level->word) ? '}' : ']', false);
        jt_pop_kept_level(k);
        return;
    }
    if (level->index > 0)
        emit_mark(k, ',', !is_spread && level->spacing.after_comma);
    const line_start line = is_spread ? jt_one_level_in(k, level->line) : level->line;
    if (is_spread)
        jt_emit_line_start(k, line);
    jt_emit_new_child(k, level, kept_child(level, level->index++), line);
}

/* It has all its old children, some perhaps replaced. Goes on until a child opens a level. */
JT_ALWAYS_INLINE void step_in_parsed(keeper *k, kept_level *level, bool is_object)
{
    const size_t depth = k->depth, count = jt_tape_count(level->word);
    const size_t step = is_object ? 2 * SPANNED_WORDS : SPANNED_WORDS;
    size_t at = level->at;
    for (size_t i = level->index; i < count;) {
        const jt_tape_run run = jt_tape_run_from(level->word, i, step);
        for (const uint64_t *child = run.first; child < run.first + run.count * step;
             child += step) {
            const uint64_t *const slot = child + step - SPANNED_WORDS;
            const jt_range head = jt_span_range(child[1]);
            const size_t start =
                next_old_value(k, is_object ? head.offset + head.len : at, !is_object && i == 0,
                               jt_span_range(slot[1]).offset);
            at = keep_or_replace(k, slot, is_object ? head.offset : start, start);
            i++;
            if (k->depth > depth) {
                k->levels[depth - 1].index = i;
                k->levels[depth - 1].at = at;
                return;
            }
        }
    }
    jt_pop_kept_level(k);
}

static void walk_kept(keeper *k)
{
    while (k->depth > 0 && k->p) {
        kept_level *const level = &k->levels[k->depth - 1];
        if (level->kind == LEVEL_EDITED)
            jt_step_in_edited(k, level);
        else if (level->kind == LEVEL_NEW)
            step_in_new(k, level);
        else if (jt_tape_is_object(level->word))
            step_in_parsed(k, level, true);
        else
            step_in_parsed(k, level, false);
    }
}

uint8_t *jt_put_kept(jt_output *out, uint8_t *p, jt_value v, jt_put_fn *put_anew)
{
    const jt_doc *const doc = v.doc_;
    if (doc->head.slot_words != SPANNED_WORDS)
        return jt_output_fail(out, p, JT_ERR_NO_SPANS,
                              "JT_WRITE_KEEP_TEXT needs a document with JT_KEEP_SPANS");
    if (doc->settings.select)
        return jt_output_fail(out, p, JT_ERR_ARGUMENT,
                              "JT_WRITE_KEEP_TEXT needs a whole document, not a selection");
    const jt_range span = jt_span_range(v.slot_[1]);
    const bool is_root = v.slot_ == doc->root;
    if (doc->consumed == 0)
        return put_anew(out, p, v);

    keeper k;
    k.out = out;
    k.p = p;
    k.put_anew = put_anew;
    k.doc = doc;
    k.old =
        (jt_original){doc->text.ptr, doc->consumed, doc->settings.flags, doc->settings.kernel, 0};
    k.root = jt_skip_gap(&k.old, jt_bom_length((const uint8_t *)k.old.text, k.old.len));
    k.shift = 0;
    k.knows_style = false;
    k.spacing.known = JT_NO_SEPARATORS;
    k.levels = k.first_levels;
    k.depth = 0;
    k.capacity = JT_COUNT_OF(k.first_levels);

    const bool is_whole_text = is_root && out->depth == 0 && !(out->flags & JT_WRITE_LINES);
    const size_t start = is_root ? k.root : span.offset;
    k.copied = is_whole_text ? 0 : start;
    size_t end = start + span.len;
    if (!is_root && span.len == 0) /* it is new, but what was moved into it has a text */
        jt_emit_placed(&k, v.slot_, (line_start){0}, (jt_spacing){0});
    else
        end = keep_or_replace(&k, v.slot_, start, start);
    walk_kept(&k);
    if (k.p)
        copy_up_to(&k, is_whole_text ? k.old.len : end);
    jt_release_array(&out->heap, k.levels, k.first_levels, sizeof *k.levels, k.capacity);
    return k.p ? jt_output_reserve(out, k.p, 0) : NULL;
}
