/* An edited container: which old children stay, and the commas, comments and lines between. */
#include "write/keep/keeper.h"

static size_t end_of_old_child(keeper *k, const kept_level *level, size_t head)
{
    const size_t end = jt_skip_value(&k->old, head);
    return jt_tape_is_object(level->word) ? jt_skip_value(&k->old, jt_skip_separator(&k->old, end))
                                          : end;
}

static size_t end_of_next_old(keeper *k, kept_level *level)
{
    child_splice *const s = &level->splice;
    return s->next_end ? s->next_end : (s->next_end = end_of_old_child(k, level, s->next));
}

/* Moves past the next old child, which ends at `end`. */
static jt_tail pass_old_child(const keeper *k, child_splice *s, size_t end)
{
    const jt_tail tail = jt_read_tail(&k->old, end);
    s->neighbour = s->next;
    s->knows_inner = false;
    s->at = tail.end;
    s->next = tail.next;
    s->next_end = 0;
    s->had_comma = tail.comma;
    return tail;
}

/* The held lead takes the place of the blanks before `token`. */
static void emit_held_lead(keeper *k, child_splice *s, size_t token)
{
    jt_emit_shifted(k, s->held_lead);
    s->held_lead.ptr = NULL;
    s->at = k->copied = token;
}

/* Leaves out the next old child, with its lead and tail. Comments on lines of their own stay. */
static void remove_old_child(keeper *k, kept_level *level)
{
    child_splice *const s = &level->splice;
    if (!s->held_lead.ptr) {
        const size_t lead = jt_max(s->next - jt_lead_of(&k->old, s->next).len, s->at);
        s->held_lead = (jt_str){k->old.text + lead, s->next - lead};
        const bool keeps_comment = memchr(k->old.text + s->at, '/', lead - s->at);
        s->keeps_comment |= keeps_comment;
        s->in_comment |= keeps_comment && starts_line(s->held_lead);
        copy_up_to(k, lead);
    }
    const jt_tail tail = pass_old_child(k, s, end_of_next_old(k, level));
    if (tail.comment_lines) {
        jt_emit_shifted(
            k, (jt_str){k->old.text + tail.comment_lines, tail.comma - tail.comment_lines});
        s->keeps_comment = true;
    }
    k->copied = tail.end;
    const size_t after = jt_skip_blanks(&k->old, tail.end);
    if (tail.ends_line) {
        s->held_lead.ptr = NULL;
    } else if (after != tail.next) { /* a comment before the next child */
        emit_held_lead(k, s, after);
        s->keeps_comment = true;
    }
}

/* Where a child's span starts, if that is in the container's remaining text, else the closer. */
static size_t place_in_rest(const child_splice *s, const uint64_t *child)
{
    const size_t offset = jt_span_range(child[1]).offset;
    return offset >= s->next && offset < s->closer ? offset : s->closer;
}

/* Whether an element is the next old one or took its slot, once those before it are removed. */
static bool find_old_element(keeper *k, kept_level *level, const uint64_t *child)
{
    child_splice *const s = &level->splice;
    const size_t count = jt_tape_count(level->word), own = place_in_rest(s, child);
    size_t limit = s->closer;
    for (s->later = jt_max(s->later, level->index); s->later < count; s->later++)
        if ((limit = place_in_rest(s, kept_child(level, s->later))) < s->closer)
            break;
    /* One that was moved forward must not remove those that still follow it. */
    if (own < s->closer && own <= limit) {
        while (s->next < own && end_of_next_old(k, level) <= own)
            remove_old_child(k, level);
        if (s->next == own)
            return true;
    }
    /* Old elements' slots lie side by side, and each has two bytes of text or more. */
    const size_t distance = ((uintptr_t)child - s->matched) / (SPANNED_WORDS * sizeof *child);
    size_t removed = distance - 1;
    const uintptr_t last = jt_parsed_slots_of(level->word).last;
    const bool is_new = s->matched <= last && last < (uintptr_t)child;
    if (is_new || s->next >= limit || removed > (limit - s->next) / 2)
        return false;
    for (; removed > 0 && s->next < limit; removed--)
        remove_old_child(k, level);
    return s->next < limit;
}

/*
 * Whether a member is an old one, once those before it are removed. That is simpler than for an
 * element, because a key never moves and new members come last.
 */
static bool find_old_member(keeper *k, kept_level *level, const uint64_t *child)
{
    const size_t own = place_in_rest(&level->splice, child);
    while (level->splice.next < own)
        remove_old_child(k, level);
    return own < level->splice.closer;
}

/* Keeps an old child, and those that follow it in both list and text, until one opens a level. */
JT_ALWAYS_INLINE void keep_old_children(keeper *k, kept_level *level, const uint64_t *child,
                                        bool is_object)
{
    child_splice *const s = &level->splice;
    const jt_tape_edited *const list = jt_tape_body(level->word);
    const size_t depth = k->depth;
    if (s->held_lead.ptr)
        emit_held_lead(k, s, s->next);
    for (jt_range head = {s->next, jt_span_range(child[1]).len};; level->index++) {
        s->matched = (uintptr_t)child;
        s->next = head.offset;
        const uint64_t *const slot = is_object ? child + SPANNED_WORDS : child;
        const size_t start = is_object ? next_old_value(k, head.offset + head.len, false,
                                                        jt_span_range(slot[1]).offset)
                                       : head.offset;
        const size_t end = keep_or_replace(k, slot, head.offset, start);
        if (k->depth == depth && level->index < list->count) {
            child = list->children[jt_tape_position(list, level->index)];
            head = jt_span_range(child[1]);
            if (head.len > 0 && head.offset == next_old_value(k, end, false, head.offset))
                continue;
        }
        k->levels[depth - 1].splice.kept_end = end;
        return;
    }
}

/* Tells whether a new child gets a line of its own, and if so sets s->inner. */
static bool wants_own_line(keeper *k, child_splice *s)
{
    const size_t neighbour = s->neighbour ? s->neighbour : s->next < s->closer ? s->next : 0;
    const bool breaks = jt_is_line_break(k->old.text[s->at]);
    if (!s->knows_inner) {
        s->inner = neighbour ? jt_line_before(k, neighbour) : (line_start){0};
        s->neighbour_starts_line = s->inner.lead.len > 0;
        s->knows_inner = true;
    }
    if (!neighbour)
        s->adds_closing_line = !breaks && s->outer.lead.len > 0;
    const bool wants =
        neighbour ? s->in_comment || (s->neighbour_starts_line && (breaks || s->next == s->closer))
                  : breaks || s->adds_closing_line;
    if (wants && !s->neighbour_starts_line)
        s->inner = jt_one_level_in(
            k, s->outer.lead.len > 0 ? s->outer : (line_start){jt_keep_style(k)->line_break, 0});
    return wants;
}

/* The comments that end the old line of a value that was moved. */
static jt_str comment_after(keeper *k, const uint64_t *slot)
{
    const jt_range span = jt_span_range(slot[1]);
    const jt_tail tail = span.len > 0 ? jt_tail_of_moved(k, span.offset + span.len) : (jt_tail){0};
    const size_t from = tail.comma ? tail.comma + 1 : span.offset + span.len;
    return (jt_str){k->old.text + from, tail.has_comment ? tail.end - from : 0};
}

static void insert_new_child(keeper *k, kept_level *level, const uint64_t *child)
{
    child_splice *const s = &level->splice;
    const bool has_own_line = wants_own_line(k, s);
    const bool may_have_colon = jt_tape_is_object(level->word) || jt_tape_is_container(*child);
    const jt_separators wanted = !has_own_line    ? JT_COLONS_AND_COMMAS
                                 : may_have_colon ? JT_COLONS
                                                  : JT_NO_SEPARATORS;
    if (level->spacing.known < wanted)
        level->spacing = jt_keep_spacing(k, s->opener, s->closer, wanted);
    s->kept_end = 0;
    const jt_str space = {" ", level->spacing.after_comma};
    if (!has_own_line && level->index == 1 && !s->held_lead.ptr && s->next < s->closer) {
        s->at = s->next; /* it takes the first child's lead */
        s->held_lead = (jt_str){"", 0};
    }
    copy_up_to(k, s->at);
    if (has_own_line) {
        jt_emit_line_start(k, s->inner);
        s->held_lead.ptr = s->next < s->closer ? s->held_lead.ptr : NULL;
    } else if (s->held_lead.ptr) {
        jt_emit_shifted(k, s->held_lead);
        s->held_lead = space;
    } else if (level->index > 1 && space.len > 0) {
        emit_mark(k, ' ', false);
    }
    if (has_own_line && (s->adds_closing_line || jt_is_line_break(k->old.text[s->at])))
        s->moved_comment =
            comment_after(k, child + (jt_tape_is_object(level->word) ? SPANNED_WORDS : 0));
    jt_emit_new_child(k, level, child, has_own_line ? s->inner : (line_start){0});
}

/* Whether the text has a comma after its last child. */
static bool has_trailing_comma(keeper *k, const kept_level *level)
{
    if (!(k->old.flags & (JT_ALLOW_TRAILING_COMMAS | JT_ALLOW_JSON5)))
        return false;
    jt_tail tail = {.comma = level->splice.had_comma, .next = level->splice.next};
    while (tail.next < level->splice.closer)
        tail = jt_read_tail(&k->old, end_of_old_child(k, level, tail.next));
    return tail.comma;
}

/* After a child: gives it a comma, or takes its own away. */
static void end_edited_child(keeper *k, kept_level *level)
{
    child_splice *const s = &level->splice;
    jt_tail tail = {0};
    if (s->kept_end) {
        tail = pass_old_child(k, s, s->kept_end);
        s->in_comment = tail.has_comment && tail.ends_line;
    }
    const bool wants_comma =
        level->index < jt_tape_count(level->word) || has_trailing_comma(k, level);
    if (wants_comma && !tail.comma) {
        copy_up_to(k, jt_max(s->kept_end, k->copied));
        emit_mark(k, ',', false);
    } else if (!wants_comma && tail.comma) {
        copy_up_to(k, tail.comma);
        k->copied++;
    }
    if (s->moved_comment.len > 0) {
        emit(k, s->moved_comment.ptr, s->moved_comment.len);
        s->moved_comment.len = 0;
        s->in_comment = s->keeps_comment = true;
    }
}

static void close_edited(keeper *k, kept_level *level)
{
    child_splice *const s = &level->splice;
    while (s->next < s->closer)
        remove_old_child(k, level);
    const bool is_emptied = level->index == 0 && s->neighbour;
    if (is_emptied && jt_skip_gap(&k->old, s->at) == s->closer && !s->keeps_comment &&
        !memchr(k->old.text + s->at, '/', s->closer - s->at)) {
        k->copied = s->closer;
    } else if (s->held_lead.ptr && starts_line(s->held_lead)) {
        emit_held_lead(k, s, s->closer);
    } else if (s->adds_closing_line) {
        jt_emit_line_start(k, s->outer);
        k->copied = jt_skip_blanks(&k->old, s->at);
    }
    jt_pop_kept_level(k);
}

void jt_step_in_edited(keeper *k, kept_level *level)
{
    if (level->index > 0)
        end_edited_child(k, level);
    if (level->index == jt_tape_count(level->word)) {
        close_edited(k, level);
        return;
    }
    const uint64_t *const child = kept_child(level, level->index++);
    const bool is_object = jt_tape_is_object(level->word);
    if (!(is_object ? find_old_member(k, level, child) : find_old_element(k, level, child)))
        insert_new_child(k, level, child);
    else if (is_object)
        keep_old_children(k, level, child, true);
    else
        keep_old_children(k, level, child, false);
}
