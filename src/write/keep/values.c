/* Writing a value that is not in place: one that is new, was moved, or replaces another. */
#include "write/keep/keeper.h"

/*
 * The old text of a moved container is scanned once for each moved container around it, and what
 * follows a value once for each copy. So that the time stays linear, very deep moves lose their
 * layout, and very many copies their comments.
 */
static bool may_scan_again(const keeper *k)
{
    enum { MOST_SCANS = 32 };
    return k->old.scanned / MOST_SCANS <= k->old.len;
}

jt_tail jt_tail_of_moved(keeper *k, size_t end)
{
    if (!(k->old.flags & (JT_ALLOW_COMMENTS | JT_ALLOW_JSON5)) || !may_scan_again(k))
        return (jt_tail){0};
    const jt_tail tail = jt_read_tail(&k->old, end);
    k->old.scanned += tail.next - end;
    /* The comments after the old root stay where they are. */
    return tail.next < k->old.len ? tail : (jt_tail){0};
}

/*
 * The comments from `at` to the end of the line or the next token, where more may follow on the new
 * line. So a line comment becomes a block comment, unless it holds the end of one.
 */
static void emit_comments_within_line(keeper *k, size_t at)
{
    while (jt_byte_at(&k->old, at = jt_skip_blanks(&k->old, at)) == '/') {
        const size_t end = jt_skip_old_comment(&k->old, at);
        const char *const comment = k->old.text + at;
        const bool is_block = comment[1] == '*';
        bool holds_end = false;
        for (size_t i = 2; i + 1 < end - at; i++)
            holds_end |= comment[i] == '*' && comment[i + 1] == '/';
        emit_mark(k, ' ', false);
        if (is_block || holds_end) {
            emit(k, comment, end - at);
        } else {
            emit(k, "/*", 2);
            emit(k, comment + 2, end - at - 2);
            emit(k, " */", 3);
        }
        if (!is_block && holds_end)
            jt_emit_line_start(k, (line_start){jt_keep_style(k)->line_break, 0});
        at = end;
    }
}

/*
 * After a moved value, whose old text ends at `end`: the comments before its comma, and those that
 * ended its line, unless splice.c puts these at the end of its new one.
 */
static void bring_comments(keeper *k, size_t end)
{
    const jt_tail tail = jt_tail_of_moved(k, end);
    const kept_level *const parent = k->depth ? &k->levels[k->depth - 1] : NULL;
    if (tail.comma)
        emit_comments_within_line(k, end);
    if (tail.has_comment &&
        !(parent && parent->kind == LEVEL_EDITED && parent->splice.moved_comment.len > 0))
        emit_comments_within_line(k, tail.comma ? tail.comma + 1 : end);
}

void jt_pop_kept_level(keeper *k)
{
    const kept_level *const level = &k->levels[--k->depth];
    if (jt_unlikely(level->resume != SIZE_MAX)) {
        copy_up_to(k, level->end);
        k->copied = level->resume;
        k->shift = level->outer_shift;
        bring_comments(k, level->end);
    }
}

kept_level *jt_enter_edited(keeper *k, uint64_t word, jt_range span, line_start outer)
{
    kept_level *const level = push_kept_level(k, word, LEVEL_EDITED);
    if (!level)
        return NULL;
    const jt_tail tail = jt_read_tail(&k->old, span.offset + 1);
    level->spacing = (jt_spacing){0};
    const line_start closing = jt_line_before(k, span.offset + span.len - 1);
    /* A copy, since gcc would clear the struct with a string instruction that is slow to start. */
    static const child_splice cleared = {0};
    const child_splice *from = &cleared;
    jt_forget(from);
    child_splice *const s = &level->splice;
    *s = *from;
    s->opener = span.offset;
    s->closer = span.offset + span.len - 1;
    s->at = tail.end;
    s->next = tail.next;
    s->outer = closing.lead.len > 0 ? closing : outer;
    s->in_comment = tail.has_comment && tail.ends_line;
    s->keeps_comment = tail.has_comment;
    if (!jt_tape_is_object(word))
        s->matched = jt_parsed_slots_of(word).first - SPANNED_WORDS * sizeof word;
    return level;
}

/* Its text is copied from where it was, and indented for where it is. */
static void enter_moved(keeper *k, uint64_t word, jt_range span, line_start line)
{
    const ptrdiff_t outer_shift = k->shift;
    const line_start was = jt_line_before(k, span.offset + span.len - 1);
    const bool shifts = line.lead.len > 0 && was.lead.len > 0;
    k->shift = shifts ? jt_blanks_of(line) - jt_blanks_of((line_start){was.lead, 0}) : 0;
    kept_level *const level = jt_is_edited_container(word) ? jt_enter_edited(k, word, span, line)
                                                           : enter_kept(k, word, span, 0);
    if (!level)
        return;
    level->resume = k->copied;
    level->end = span.offset + span.len;
    level->outer_shift = outer_shift;
    k->copied = span.offset;
}

void jt_emit_placed(keeper *k, const uint64_t *slot, line_start line, jt_spacing spacing)
{
    const jt_range span = jt_span_range(slot[1]);
    if (!jt_tape_is_container(*slot)) {
        if (span.len > 0) {
            emit(k, k->old.text + span.offset, span.len);
            bring_comments(k, span.offset + span.len);
        } else if (k->p) {
            k->p = k->put_anew(k->out, k->p, jt_value_at(k->doc, slot));
        }
    } else if (span.len > 0 && may_scan_again(k)) {
        enter_moved(k, *slot, span, line);
    } else {
        emit_mark(k, jt_tape_is_object(*slot) ? '{' : '[', false);
        kept_level *const level = push_kept_level(k, *slot, LEVEL_NEW);
        if (level) {
            level->line = line;
            level->spacing = spacing;
        }
    }
}

void jt_emit_new_child(keeper *k, const kept_level *level, const uint64_t *child, line_start line)
{
    if (jt_tape_is_object(level->word)) {
        jt_emit_placed(k, child, line, level->spacing);
        emit_mark(k, ':', level->spacing.after_colon);
        child += SPANNED_WORDS;
    }
    jt_emit_placed(k, child, line, level->spacing);
}

size_t jt_emit_replacement(keeper *k, const uint64_t *slot, size_t head, size_t start)
{
    const size_t end = jt_skip_value(&k->old, start);
    copy_up_to(k, start);
    k->copied = end;
    line_start line = {0};
    jt_spacing spacing = {0};
    if (jt_tape_is_container(*slot)) {
        const bool had_children =
            (k->old.text[start] | 0x20) == '{' &&
            (jt_skip_gap(&k->old, start + 1) < end - 1 || jt_line_before(k, end - 1).lead.len > 0);
        line = jt_line_before(k, had_children ? end - 1 : head);
        spacing =
            jt_keep_spacing(k, head, end, line.lead.len > 0 ? JT_COLONS : JT_COLONS_AND_COMMAS);
    }
    jt_emit_placed(k, slot, line, spacing);
    return end;
}
