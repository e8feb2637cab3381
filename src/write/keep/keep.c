/*
 * JT_WRITE_KEEP_TEXT: the document's text, with the edits spliced in.
 *
 * An edit leaves no mark on the containers around it, so the whole tape is walked. A value is in
 * place if its span starts just where the text has its next value. Such values only put off a copy
 * of the text, which is made when a change is met. Any other value was replaced, added or moved.
 */
#include "base/unicode.h"
#include "document/doc.h"
#include "os/grow.h"
#include "tape/parts.h"
#include "write/keep/original.h"
#include "write/output.h"

/* How a new line starts: as `lead` does, with `more` blanks or fewer. Without a lead, none does. */
typedef struct line_start {
    jt_str lead;
    ptrdiff_t more;
} line_start;

/* An edited container's children are matched, in order, against those that its text has. */
typedef struct child_splice {
    size_t opener, closer;
    size_t at;         /* what comes before is dealt with */
    size_t next;       /* the first old child that is not, or the closer */
    size_t next_end;   /* its end, or 0 if that is not known yet */
    size_t kept_end;   /* of the old child that is being written; 0 for a new child */
    size_t neighbour;  /* the old child whose line new ones imitate, or 0 */
    size_t later;      /* the index of the next child after this one with a place in the rest */
    uintptr_t matched; /* the slot of the last child that had an old one, or before the first */
    jt_str brought;    /* the comment that ended a moved child's old line */
    jt_str held;       /* the lead of removed children, for the next on their line; or NULL */
    line_start outer;  /* of the line that holds the container */
    line_start inner;  /* of a new child's line, if `knows_inner` */
    bool knows_inner, neighbour_starts_line;
    bool knows_spacing;
    bool had_comma;  /* the last old child that was passed */
    bool in_comment; /* the output may end in a comment that only a line break closes */
    bool has_remark; /* a comment of the container's own is kept */
    bool adds_closing_line;
} child_splice;

typedef enum level_kind { LEVEL_PARSED, LEVEL_EDITED, LEVEL_NEW } level_kind;

typedef struct kept_level {
    uint64_t word;
    size_t index; /* of the next child */
    level_kind kind;
    jt_spacing spacing;
    size_t resume; /* for a moved container: where the copy goes on after it; else SIZE_MAX */
    size_t end;    /* of its span */
    ptrdiff_t outer_shift;
    union {
        size_t at;           /* LEVEL_PARSED: the end of the last child's old text */
        child_splice splice; /* LEVEL_EDITED */
        line_start line;     /* LEVEL_NEW: of the line on which it opens */
    };
} kept_level;

typedef struct keeper {
    jt_output *out;
    uint8_t *p; /* NULL after a failure */
    jt_put_fn *put_anew;
    const jt_doc *doc;
    jt_original old;
    size_t root;
    size_t copied;   /* the text before this is written or dropped */
    ptrdiff_t shift; /* blanks to add to each copied line, in a moved container */
    bool knows_habits;
    jt_habits habits;
    kept_level *levels;
    size_t depth, capacity;
    kept_level first_levels[8];
} keeper;

enum { SPANNED_WORDS = 2 };

static const jt_habits *habits_of(keeper *k)
{
    if (!k->knows_habits)
        k->habits = jt_habits_of(&k->old, k->root);
    k->knows_habits = true;
    return &k->habits;
}

/* ---- Output ---------------------------------------------------------------------------------- */

static void emit(keeper *k, const char *text, size_t len)
{
    if (k->p)
        k->p = jt_put_bytes(k->out, k->p, (jt_str){text, len});
}

static void emit_blanks(keeper *k, ptrdiff_t count)
{
    for (; count > 0 && k->p; count--)
        emit(k, &habits_of(k)->blank, 1);
}

/* A backslash before a line break may continue a string, whose blanks must stay as they are. */
static void emit_shifted(keeper *k, jt_str text)
{
    const char *const end = text.ptr + text.len;
    for (const char *p = text.ptr; k->shift != 0 && p < end;) {
        if (*p == '\\' && end - p > 2 && p[1] == '\r' && p[2] == '\n')
            p += 2;
        else if (*p == '\\' && end - p > 1)
            p++;
        else if (jt_is_line_break(*p) && (p + 1 == end || !jt_is_line_break(p[1]))) {
            emit(k, text.ptr, (size_t)(p + 1 - text.ptr));
            emit_blanks(k, k->shift);
            for (ptrdiff_t n = k->shift; n < 0 && end - p > 1 && (p[1] == ' ' || p[1] == '\t'); n++)
                p++;
            text.ptr = p + 1;
        }
        p++;
    }
    emit(k, text.ptr, (size_t)(end - text.ptr));
}

static void copy_up_to(keeper *k, size_t offset)
{
    emit_shifted(k, (jt_str){k->old.text + k->copied, offset - k->copied});
    k->copied = offset;
}

static bool starts_line(jt_str lead)
{
    return lead.len > 0 && jt_is_line_break(*lead.ptr);
}

static line_start line_before(const keeper *k, size_t token)
{
    const jt_str lead = jt_lead_of(&k->old, token);
    return starts_line(lead) ? (line_start){lead, k->shift} : (line_start){0};
}

static size_t line_break_length(line_start line)
{
    return line.lead.len > 1 && line.lead.ptr[1] == '\n' ? 2 : 1;
}

static ptrdiff_t blanks_of(line_start line)
{
    const ptrdiff_t blanks = (ptrdiff_t)(line.lead.len - line_break_length(line)) + line.more;
    return blanks > 0 ? blanks : 0;
}

static line_start one_level_in(keeper *k, line_start line)
{
    line.more += (ptrdiff_t)habits_of(k)->indent;
    return line;
}

static void emit_line_start(keeper *k, line_start line)
{
    emit(k, line.lead.ptr,
         jt_min(line.lead.len, line_break_length(line) + (size_t)blanks_of(line)));
    emit_blanks(k, line.more);
}

/* ---- Values ---------------------------------------------------------------------------------- */

/* NULL after a failure. */
JT_ALWAYS_INLINE kept_level *push_kept_level(keeper *k, uint64_t word, level_kind kind)
{
    if (jt_unlikely(k->depth == k->capacity)) {
        kept_level *const levels =
            jt_grow(&k->out->heap, k->levels, k->first_levels, sizeof *levels, &k->capacity);
        if (!levels) {
            k->p = k->p ? jt_output_fail(k->out, k->p, JT_ERR_NO_MEMORY, NULL) : NULL;
            return NULL;
        }
        k->levels = levels;
    }
    kept_level *const level = &k->levels[k->depth++];
    level->word = word;
    level->index = 0;
    level->kind = kind;
    level->resume = SIZE_MAX;
    return level;
}

static void pop_kept_level(keeper *k)
{
    const kept_level *const level = &k->levels[--k->depth];
    if (jt_unlikely(level->resume != SIZE_MAX)) {
        copy_up_to(k, level->end);
        k->copied = level->resume;
        k->shift = level->outer_shift;
    }
}

static kept_level *enter_edited(keeper *k, uint64_t word, jt_range span, line_start outer)
{
    kept_level *const level = push_kept_level(k, word, LEVEL_EDITED);
    if (!level)
        return NULL;
    const jt_tail tail = jt_read_tail(&k->old, span.offset + 1);
    const line_start closing = line_before(k, span.offset + span.len - 1);
    level->splice = (child_splice){.opener = span.offset,
                                   .closer = span.offset + span.len - 1,
                                   .at = tail.end,
                                   .next = tail.next,
                                   .outer = closing.lead.len > 0 ? closing : outer,
                                   .in_comment = tail.has_comment && tail.ends_line,
                                   .has_remark = tail.has_comment};
    if (!jt_tape_is_object(word))
        level->splice.matched = jt_parsed_slots_of(word).first - SPANNED_WORDS * sizeof word;
    return level;
}

/* A container that has its text. `head` is where its key starts, or else it does itself. */
JT_ALWAYS_INLINE kept_level *enter_kept(keeper *k, uint64_t word, jt_range span, size_t head)
{
    if (jt_unlikely(jt_is_edited_container(word)))
        return enter_edited(k, word, span, line_before(k, head));
    kept_level *const level = push_kept_level(k, word, LEVEL_PARSED);
    if (level)
        level->at = span.offset + 1;
    return level;
}

/* Its text is copied from where it was, and indented for where it is. */
static void enter_moved(keeper *k, uint64_t word, jt_range span, line_start line)
{
    const ptrdiff_t outer_shift = k->shift;
    const line_start was = line_before(k, span.offset + span.len - 1);
    const bool shifts = line.lead.len > 0 && was.lead.len > 0;
    k->shift = shifts ? blanks_of(line) - blanks_of((line_start){was.lead, 0}) : 0;
    kept_level *const level = jt_is_edited_container(word) ? enter_edited(k, word, span, line)
                                                           : enter_kept(k, word, span, 0);
    if (!level)
        return;
    level->resume = k->copied;
    level->end = span.offset + span.len;
    level->outer_shift = outer_shift;
    k->copied = span.offset;
}

/*
 * A value that is not in place. The old text of a moved container is scanned once for each moved
 * container around it. So that the time stays linear, very deep moves lose their layout.
 */
static void emit_placed(keeper *k, const uint64_t *slot, line_start line, jt_spacing spacing)
{
    enum { MOST_SCANS = 32 };
    const jt_range span = jt_span_range(slot[1]);
    if (!jt_tape_is_container(*slot)) {
        if (span.len > 0)
            emit(k, k->old.text + span.offset, span.len);
        else if (k->p)
            k->p = k->put_anew(k->out, k->p, jt_value_at(k->doc, slot));
    } else if (span.len > 0 && k->old.scanned / MOST_SCANS <= k->old.len) {
        enter_moved(k, *slot, span, line);
    } else {
        emit(k, jt_tape_is_object(*slot) ? "{" : "[", 1);
        kept_level *const level = push_kept_level(k, *slot, LEVEL_NEW);
        if (level) {
            level->line = line;
            level->spacing = spacing;
        }
    }
}

static void emit_new_child(keeper *k, const kept_level *level, const uint64_t *child,
                           line_start line)
{
    if (jt_tape_is_object(level->word)) {
        emit_placed(k, child, line, level->spacing);
        emit(k, ": ", 1 + (size_t)level->spacing.after_colon);
        child += SPANNED_WORDS;
    }
    emit_placed(k, child, line, level->spacing);
}

/* Puts the value for the old one at `start`, whose end it returns, and in the layout of that. */
JT_NOINLINE static size_t emit_replacement(keeper *k, const uint64_t *slot, size_t head,
                                           size_t start)
{
    const size_t end = jt_skip_value(&k->old, start);
    copy_up_to(k, start);
    k->copied = end;
    line_start line = {0};
    jt_spacing spacing = {false, false};
    if (jt_tape_is_container(*slot)) {
        const bool had_children =
            (k->old.text[start] | 0x20) == '{' &&
            (jt_skip_gap(&k->old, start + 1) < end - 1 || line_before(k, end - 1).lead.len > 0);
        line = line_before(k, had_children ? end - 1 : head);
        spacing = jt_spacing_in(&k->old, head, end, habits_of(k)->spacing);
    }
    emit_placed(k, slot, line, spacing);
    return end;
}

/* The value whose old text began at `start`. Returns the end of that text. It may push a level. */
JT_ALWAYS_INLINE size_t keep_or_replace(keeper *k, const uint64_t *slot, size_t head, size_t start)
{
    const jt_range span = jt_span_range(slot[1]);
    if (jt_unlikely(span.offset != start || span.len == 0))
        return emit_replacement(k, slot, head, start);
    if (jt_tape_is_container(*slot))
        enter_kept(k, *slot, span, head);
    return start + span.len;
}

static const uint64_t *kept_child(const kept_level *level, size_t i)
{
    return jt_tape_child(level->word, i, jt_child_words(level->word, SPANNED_WORDS));
}

/* ---- A new container ------------------------------------------------------------------------- */

static void step_in_new(keeper *k, kept_level *level)
{
    const bool is_spread = level->line.lead.len > 0;
    if (level->index == jt_tape_count(level->word)) {
        if (is_spread && level->index > 0)
            emit_line_start(k, level->line);
        emit(k, jt_tape_is_object(level->word) ? "}" : "]", 1);
        pop_kept_level(k);
        return;
    }
    if (level->index > 0)
        emit(k, ", ", 1 + (size_t)(!is_spread && level->spacing.after_comma));
    const line_start line = is_spread ? one_level_in(k, level->line) : level->line;
    if (is_spread)
        emit_line_start(k, line);
    emit_new_child(k, level, kept_child(level, level->index++), line);
}

/* ---- A container with all its old children, of which some may be replaced -------------------- */

/* Where the old text has its next value. `guess` spares most of the looks at the text. */
JT_ALWAYS_INLINE size_t next_old_value(const keeper *k, size_t at, bool follows_opener,
                                       size_t guess)
{
    const size_t nearest = at + !follows_opener;
    if (guess == nearest || (guess == nearest + 1 && k->old.text[nearest] == ' '))
        return guess;
    return jt_skip_separator(&k->old, at);
}

/* Goes on until a child opens a level. */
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
    pop_kept_level(k);
}

/* ---- An edited container --------------------------------------------------------------------- */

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
static void release_held(keeper *k, child_splice *s, size_t token)
{
    emit_shifted(k, s->held);
    s->held.ptr = NULL;
    s->at = k->copied = token;
}

/* It goes with its lead and its tail. Comments on lines of their own stay. */
static void remove_old_child(keeper *k, kept_level *level)
{
    child_splice *const s = &level->splice;
    if (!s->held.ptr) {
        const size_t lead = jt_max(s->next - jt_lead_of(&k->old, s->next).len, s->at);
        s->held = (jt_str){k->old.text + lead, s->next - lead};
        const bool has_remark = memchr(k->old.text + s->at, '/', lead - s->at);
        s->has_remark |= has_remark;
        s->in_comment |= has_remark && starts_line(s->held);
        copy_up_to(k, lead);
    }
    const jt_tail tail = pass_old_child(k, s, end_of_next_old(k, level));
    if (tail.remarks) {
        emit_shifted(k, (jt_str){k->old.text + tail.remarks, tail.comma - tail.remarks});
        s->has_remark = true;
    }
    k->copied = tail.end;
    const size_t after = jt_skip_blanks(&k->old, tail.end);
    if (tail.ends_line) {
        s->held.ptr = NULL;
    } else if (after != tail.next) { /* a comment before the next child */
        release_held(k, s, after);
        s->has_remark = true;
    }
}

/* Where a child's span starts, if that is in the rest of the container's text; or else the closer.
 */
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

/* A key never moves, and new members come last. */
static bool find_old_member(keeper *k, kept_level *level, const uint64_t *child)
{
    const size_t own = place_in_rest(&level->splice, child);
    while (level->splice.next < own)
        remove_old_child(k, level);
    return own < level->splice.closer;
}

static void keep_old_child(keeper *k, kept_level *level, const uint64_t *child)
{
    child_splice *const s = &level->splice;
    const size_t depth = k->depth;
    if (s->held.ptr)
        release_held(k, s, s->next);
    s->matched = (uintptr_t)child;
    size_t start = s->next;
    if (jt_tape_is_object(level->word)) {
        start = jt_skip_separator(&k->old, start + jt_span_range(child[1]).len);
        child += SPANNED_WORDS;
    }
    const size_t end = keep_or_replace(k, child, s->next, start);
    k->levels[depth - 1].splice.kept_end = end;
}

/* Sets s->inner, and tells whether a new child gets a line of its own. */
static bool wants_own_line(keeper *k, child_splice *s)
{
    const size_t neighbour = s->neighbour ? s->neighbour : s->next < s->closer ? s->next : 0;
    const bool breaks = jt_is_line_break(k->old.text[s->at]);
    if (!s->knows_inner) {
        s->inner = neighbour ? line_before(k, neighbour) : (line_start){0};
        s->neighbour_starts_line = s->inner.lead.len > 0;
        if (!s->neighbour_starts_line)
            s->inner = one_level_in(
                k, s->outer.lead.len > 0 ? s->outer : (line_start){habits_of(k)->line_break, 0});
        s->knows_inner = true;
    }
    if (neighbour)
        return s->in_comment || (s->neighbour_starts_line && (breaks || s->next == s->closer));
    s->adds_closing_line = !breaks && s->outer.lead.len > 0;
    return breaks || s->adds_closing_line;
}

/* The comments that end the old line of a value that was moved. */
static jt_str comment_after(const keeper *k, const uint64_t *slot)
{
    const jt_range span = jt_span_range(slot[1]);
    const jt_tail tail =
        span.len > 0 ? jt_read_tail(&k->old, span.offset + span.len) : (jt_tail){0};
    const size_t from = tail.comma ? tail.comma + 1 : span.offset + span.len;
    return (jt_str){k->old.text + from, tail.has_comment ? tail.end - from : 0};
}

static void insert_new_child(keeper *k, kept_level *level, const uint64_t *child)
{
    child_splice *const s = &level->splice;
    if (!s->knows_spacing)
        level->spacing = jt_spacing_in(&k->old, s->opener, s->closer, habits_of(k)->spacing);
    s->knows_spacing = true;
    s->kept_end = 0;
    const jt_str space = {" ", level->spacing.after_comma};
    const bool has_own_line = wants_own_line(k, s);
    if (!has_own_line && level->index == 1 && !s->held.ptr && s->next < s->closer) {
        s->at = s->next; /* it takes the first child's lead */
        s->held = (jt_str){"", 0};
    }
    copy_up_to(k, s->at);
    if (has_own_line) {
        emit_line_start(k, s->inner);
        s->held.ptr = s->next < s->closer ? s->held.ptr : NULL;
    } else if (s->held.ptr) {
        emit_shifted(k, s->held);
        s->held = space;
    } else if (level->index > 1) {
        emit(k, space.ptr, space.len);
    }
    if (has_own_line && jt_is_line_break(k->old.text[s->at]))
        s->brought = comment_after(k, child + (jt_tape_is_object(level->word) ? SPANNED_WORDS : 0));
    emit_new_child(k, level, child, has_own_line ? s->inner : (line_start){0});
}

/* Whether the text has a comma after its last child. */
static bool has_trailing_comma(keeper *k, const kept_level *level)
{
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
        emit(k, ",", 1);
    } else if (!wants_comma && tail.comma) {
        copy_up_to(k, tail.comma);
        k->copied++;
    }
    if (s->brought.len > 0) {
        emit(k, s->brought.ptr, s->brought.len);
        s->brought.len = 0;
        s->in_comment = s->has_remark = true;
    }
}

static void close_edited(keeper *k, kept_level *level)
{
    child_splice *const s = &level->splice;
    while (s->next < s->closer)
        remove_old_child(k, level);
    const bool is_bare = jt_skip_gap(&k->old, s->at) == s->closer && !s->has_remark &&
                         !memchr(k->old.text + s->at, '/', s->closer - s->at);
    if (level->index == 0 && s->neighbour && is_bare) {
        k->copied = s->closer;
    } else if (s->held.ptr && starts_line(s->held)) {
        release_held(k, s, s->closer);
    } else if (s->adds_closing_line) {
        emit_line_start(k, s->outer);
        k->copied = jt_skip_blanks(&k->old, s->at);
    }
    pop_kept_level(k);
}

static void step_in_edited(keeper *k, kept_level *level)
{
    if (level->index > 0)
        end_edited_child(k, level);
    if (level->index == jt_tape_count(level->word)) {
        close_edited(k, level);
        return;
    }
    const uint64_t *const child = kept_child(level, level->index++);
    if ((jt_tape_is_object(level->word) ? find_old_member : find_old_element)(k, level, child))
        keep_old_child(k, level, child);
    else
        insert_new_child(k, level, child);
}

/* ---- The whole ------------------------------------------------------------------------------- */

static void walk_kept(keeper *k)
{
    while (k->depth > 0 && k->p) {
        kept_level *const level = &k->levels[k->depth - 1];
        if (level->kind == LEVEL_EDITED)
            step_in_edited(k, level);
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
    const size_t len = doc->consumed ? doc->consumed : doc->text.len; /* a decoder sets only that */
    if (len == 0)
        return put_anew(out, p, v);

    keeper k;
    k.out = out;
    k.p = p;
    k.put_anew = put_anew;
    k.doc = doc;
    k.old = (jt_original){doc->text.ptr, len, doc->settings.flags & JT_ALLOW_JSON5, 0};
    k.root = jt_skip_gap(&k.old, jt_bom_length((const uint8_t *)k.old.text, k.old.len));
    k.shift = 0;
    k.knows_habits = false;
    k.levels = k.first_levels;
    k.depth = 0;
    k.capacity = JT_COUNT_OF(k.first_levels);

    const bool is_whole_text = is_root && out->depth == 0 && !(out->flags & JT_WRITE_LINES);
    const size_t start = is_root ? k.root : span.offset;
    k.copied = is_whole_text ? 0 : start;
    size_t end = start + span.len;
    if (!is_root && span.len == 0) /* it is new, but what was moved into it has a text */
        emit_placed(&k, v.slot_, (line_start){0}, (jt_spacing){false, false});
    else if (doc->has_extras)
        end = keep_or_replace(&k, v.slot_, start, start);
    walk_kept(&k);
    if (k.p)
        copy_up_to(&k, is_whole_text ? k.old.len : end);
    jt_release_array(&out->heap, k.levels, k.first_levels, sizeof *k.levels, k.capacity);
    return k.p ? jt_output_reserve(out, k.p, 0) : NULL;
}
