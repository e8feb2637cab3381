/*
 * JT_WRITE_KEEP_TEXT: the document's text, with the edits spliced in.
 *
 * The walk enters only the containers in whose part of the text an edit left a mark. A value is in
 * place if its span starts just where the text has its next value. Nothing is written for such
 * values until a change is met: then all the text up to it is copied at once. Any other value was
 * replaced, added or moved.
 */
#ifndef JT_WRITE_KEEP_KEEPER_H
#define JT_WRITE_KEEP_KEEPER_H

#include "document/doc.h"
#include "os/grow.h"
#include "tape/word.h"
#include "write/keep/original.h"
#include "write/output.h"

/*
 * How a new line starts: with `lead`, a line break and blanks from the old text, and `more` blanks,
 * which may be negative. An empty lead means that no line is started.
 */
typedef struct line_start {
    jt_str lead;
    ptrdiff_t more;
} line_start;

/* An edited container's children are matched, in order, against those that its text has. */
typedef struct child_splice {
    size_t opener, closer;
    size_t at;            /* the old text before this is dealt with */
    size_t next;          /* the first old child that is not dealt with, or the closer */
    size_t next_end;      /* its end, or 0 if that is not known yet */
    size_t kept_end;      /* of the old child that is being written; 0 for a new child */
    size_t neighbour;     /* the old child whose line new ones imitate, or 0 */
    size_t later;         /* the index of the next child after this one with a place in the rest */
    uintptr_t matched;    /* the slot of the last child that had an old one, or before the first */
    jt_str moved_comment; /* the comment that ended a moved child's old line */
    jt_str held_lead;     /* the lead of removed children, for the next on their line; or NULL */
    line_start outer;     /* of the line that holds the container */
    line_start inner;     /* of a new child's line, if `knows_inner` */
    bool knows_inner, neighbour_starts_line;
    bool had_comma;     /* a comma followed the last old child that was passed */
    bool in_comment;    /* the output may end in a comment that only a line break closes */
    bool keeps_comment; /* a comment of the container's own is kept */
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
    bool knows_style;
    jt_text_style style;
    jt_spacing spacing; /* of the whole text */
    kept_level *levels;
    size_t depth, capacity;
    kept_level first_levels[8];
} keeper;

enum { SPANNED_WORDS = 2 };

/* ---- lines.c: the output, and how its new lines are laid out --------------------------------- */

const jt_text_style *jt_keep_style(keeper *k);

/* As the first separators in that part of the text have it, or else those of the whole. */
jt_spacing jt_keep_spacing(keeper *k, size_t from, size_t to, jt_separators wanted);

line_start jt_line_before(const keeper *k, size_t token);
ptrdiff_t jt_blanks_of(line_start line);
line_start jt_one_level_in(keeper *k, line_start line);
void jt_emit_line_start(keeper *k, line_start line);

/* Old text, with each of its lines moved by k->shift. */
void jt_emit_shifted(keeper *k, jt_str text);

static inline void emit(keeper *k, const char *text, size_t len)
{
    if (k->p)
        k->p = jt_put_bytes(k->out, k->p, (jt_str){text, len});
}

/* One byte, and perhaps a space. */
static inline void emit_mark(keeper *k, char mark, bool is_spaced)
{
    if (!k->p || !(k->p = jt_output_reserve(k->out, k->p, 0)))
        return;
    k->p[0] = (uint8_t)mark;
    k->p[1] = ' ';
    k->p += 1 + is_spaced;
}

static inline void copy_up_to(keeper *k, size_t offset)
{
    const jt_str text = {k->old.text + k->copied, offset - k->copied};
    if (jt_unlikely(k->shift != 0))
        jt_emit_shifted(k, text);
    else if (text.len > 0)
        emit(k, text.ptr, text.len);
    k->copied = offset;
}

static inline bool starts_line(jt_str lead)
{
    return lead.len > 0 && jt_is_line_break(*lead.ptr);
}

/* ---- values.c: a value in place, moved or new. Any container gets a level -------------------- */

void jt_pop_kept_level(keeper *k);
kept_level *jt_enter_edited(keeper *k, uint64_t word, jt_range span, line_start outer);
void jt_emit_new_child(keeper *k, const kept_level *level, const uint64_t *child, line_start line);

/* For a moved or copied value whose old text ends at `end`. Empty if it is to bring no comment. */
jt_tail jt_tail_of_moved(keeper *k, size_t end);

/* A value that is not in place. */
void jt_emit_placed(keeper *k, const uint64_t *slot, line_start line, jt_spacing spacing);

/* Puts the value for the old one at `start`, whose end it returns, and in the layout of that. */
size_t jt_emit_replacement(keeper *k, const uint64_t *slot, size_t head, size_t start);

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

/* A container that has its text. `head` is where its key starts, or else it does itself. */
JT_ALWAYS_INLINE kept_level *enter_kept(keeper *k, uint64_t word, jt_range span, size_t head)
{
    if (jt_unlikely(jt_is_edited_container(word)))
        return jt_enter_edited(k, word, span, jt_line_before(k, head));
    kept_level *const level = push_kept_level(k, word, LEVEL_PARSED);
    if (level)
        level->at = span.offset + 1;
    return level;
}

/* The value whose old text began at `start`. Returns the end of that text. It may push a level. */
JT_ALWAYS_INLINE size_t keep_or_replace(keeper *k, const uint64_t *slot, size_t head, size_t start)
{
    const jt_range span = jt_span_range(slot[1]);
    if (jt_unlikely(span.offset != start || span.len == 0))
        return jt_emit_replacement(k, slot, head, start);
    if (jt_tape_is_container(*slot) && jt_doc_may_be_edited(k->doc, span))
        enter_kept(k, *slot, span, head);
    return start + span.len;
}

static inline const uint64_t *kept_child(const kept_level *level, size_t i)
{
    return jt_tape_child(level->word, i, jt_child_words(level->word, SPANNED_WORDS));
}

/*
 * Where the old text has its next value after `at`. If `guess`, the start of a value's span, leaves
 * room only for the separator and a space, that must be it, and the text need not be searched.
 */
JT_ALWAYS_INLINE size_t next_old_value(const keeper *k, size_t at, bool follows_opener,
                                       size_t guess)
{
    const size_t nearest = at + !follows_opener;
    if (guess == nearest || (guess == nearest + 1 && k->old.text[nearest] == ' '))
        return guess;
    return jt_skip_separator(&k->old, at);
}

/* ---- splice.c -------------------------------------------------------------------------------- */

/* Ends the last child of an edited container, and starts the next, or closes it. */
void jt_step_in_edited(keeper *k, kept_level *level);

#endif
