/*
 * The direct route's grammar. Each open container is a nest, and one of two loops takes the
 * innermost one's children until it closes or opens another.
 *
 * A key is found in the first of three ways that works: the guess that the field before it holds,
 * which takes in all from the comma to the value; a shortcut from its first bytes; or its hash.
 *
 * A member may be stored before its value is known to be good: the journal has what it held.
 */
#include "struct/direct/items.h"
#include "struct/direct/members.h"

/* ---- Values ---------------------------------------------------------------------------------- */

/*
 * The loops keep the innermost nest in `*top`, which is a register, and d->top only follows it. A
 * nest is opened at its bracket, which its own loop checks. False if it would be too deep.
 */
static DIRECT_INLINE bool open_nest(direct *d, nest **top, char *base)
{
    if (jt_unlikely(*top == d->deepest))
        return false;
    d->top = ++*top;
    (*top)->base = base;
    return true;
}

static DIRECT_INLINE bool open_fields(direct *d, nest **top, jt_layout *layout, char *base)
{
    if (!open_nest(d, top, base))
        return false;
    nest *const n = *top;
    n->layout = layout;
    n->guess = &layout->first;
    memset(n->seen, 0, sizeof n->seen);
    n->outer_keys = d->key_count;
    return true;
}

static DIRECT_INLINE bool open_items(direct *d, nest **top, const jt_plan_step *step, char *base)
{
    if (!open_nest(d, top, base))
        return false;
    nest *const n = *top;
    n->layout = NULL;
    n->step = step;
    n->items = base;
    n->count = 0;
    n->capacity = step->form == JT_FORM_ARRAY_ ? step->field->array_.capacity_ : 0;
    return true;
}

static DIRECT_INLINE bool store_flag(direct *d, const jt_plan_step *step, char *base, uint8_t flag)
{
    char *const place = base + step->field->presence_.flag_offset_;
    if (step->journals && !keep_in_journal(d, place, sizeof flag))
        return false;
    *place = (char)flag;
    return true;
}

/* For the step of a table that stands for a whole value: sets its flag, if it has one. */
JT_NOINLINE static bool flag_whole_value(direct *d, const jt_plan_step *step, char *base,
                                         bool is_skipped)
{
    return !jt_field_has_flag(step->field) ||
           store_flag(d, step, base, is_skipped ? jt_field_null_flag(step->field) : JT_PRESENT);
}

/* Stores a scalar, or opens a nest. The caller has kept step->kept bytes. */
static DIRECT_INLINE uint8_t *read_by_step(direct *d, nest **top, const jt_plan_step *step,
                                           uint8_t *p, char *base)
{
    for (;;) {
        char *const member = base + step->offset;
        size_t choice;
        switch ((jt_action)step->action) {
        case JT_READ_STR:
            return store_str(d, p, member);
        case JT_READ_UNSIGNED:
            return store_integer(d, step, p, member, false);
        case JT_READ_SIGNED:
            return store_integer(d, step, p, member, true);
        case JT_READ_QUOTED:
            return store_quoted(d, step, p, member);
        case JT_READ_DOUBLE:
            return store_double(p, member);
        case JT_READ_FLOAT:
            return store_float(p, member);
        case JT_READ_BOOL:
            return store_bool(p, member);
        case JT_READ_CHARS:
            return store_chars(d, step, p, member);
        case JT_READ_ENUM:
        case JT_READ_TAG:
            return store_enum(d, step, p, member, &choice);
        case JT_READ_VALUE:
            return store_by_value(d, step, p, member);
        case JT_READ_ITEMS:
            return open_items(d, top, step, base) ? p : NULL;
        case JT_READ_NOTHING:
            return NULL;
        case JT_READ_STRUCT:
            if (jt_likely(!step->by.layout->whole))
                return open_fields(d, top, step->by.layout, member) ? p : NULL;
            base = member;
            step = step->by.layout->whole;
            if (jt_unlikely(step->is_slow)) {
                const bool is_skipped = spells_null(p) && step->skips_null;
                if (!flag_whole_value(d, step, base, is_skipped))
                    return NULL;
                if (is_skipped)
                    return p + 4;
            }
            break;
        case JT_READ_POINTER:
            if (!jt_allowance_take(&d->allowance, 1, step->size) ||
                !(base = jt_items_allocate(d->lex.arena, 1, step->size)))
                return NULL;
            memcpy(member, (const void *)&base, sizeof base);
            memset(base, 0, step->size);
            step = step->by.element;
            break;
        default:
            __builtin_unreachable();
        }
        if (step->kept && !keep_in_journal(d, base + step->offset, step->kept))
            return NULL;
    }
}

/* ---- Objects for structs --------------------------------------------------------------------- */

/* A vector that is wider than a label reads on into its step or layout, and that is ignored. */
static DIRECT_INLINE bool starts_with_label(const uint8_t *p, const jt_label *label)
{
    uint64_t equal = label->ignored;
    for (size_t at = 0; at < JT_LABEL_BYTES; at += VEC_BYTES)
        equal |= vec_bits(vec_equal(vec_load(p + at), vec_load((const uint8_t *)label + at))) << at;
    return (uint32_t)equal == UINT32_MAX;
}

/*
 * The bytes from `gap` to `value` have led to `step`. Unless they did so last time too, the guess
 * ignores no byte, and so hardly ever matches: where keys come in any order, a guess that is
 * always wrong costs less than one that is sometimes right.
 */
static DIRECT_INLINE void learn_guess(jt_guess *guess, const uint8_t *gap, const uint8_t *value,
                                      jt_plan_step *step)
{
    const size_t len = (size_t)(value - gap);
    if (jt_unlikely(len > JT_LABEL_BYTES))
        return;
    memcpy(guess->gap.bytes, gap, JT_LABEL_BYTES);
    guess->gap.ignored = (uint32_t)((0 - (uint64_t)(guess->step == step)) << len);
    guess->gap.len = (uint32_t)len;
    guess->step = step;
}

static DIRECT_INLINE jt_plan_step *step_for_key(const jt_layout *layout, jt_str key)
{
    const jt_name_cell *const cell = jt_names_probe(&layout->keys, jt_name_print_of(key), key.ptr);
    return cell->text ? &layout->steps[cell->value] : NULL;
}

/* Changes the innermost object over to the case that the tag's value at `p` names. */
JT_NOINLINE static bool choose_case(direct *d, const jt_plan_step *tag, uint8_t *p)
{
    size_t choice;
    if (!store_enum(d, tag, p, NULL, &choice))
        return false;
    d->top->layout = d->top->layout->cases[choice];
    return d->top->layout->suits_text;
}

/*
 * A key that may be a case's has come before the tag. Looks ahead for that, from the key's value at
 * `p`. Should the tag stand twice, its second time is declined like that of any field.
 */
JT_NOINLINE static bool look_ahead_for_tag(direct *d, uint8_t *p)
{
    for (;;) {
        jt_str key;
        if (!(p = skip_any_value(d, p)) || *(p = past_space(p)) != ',' ||
            !(p = read_passing_string(&d->lex, past_space(p + 1), &key)) || !(p = past_colon(p)))
            return false;
        const jt_plan_step *const step = step_for_key(d->top->layout, key);
        if (step && step->action == JT_READ_TAG)
            return choose_case(d, step, p);
    }
}

/* For a key that was not guessed. Returns its value's start, and sets *step, to NULL if unknown. */
static DIRECT_INLINE uint8_t *look_up_key(direct *d, nest *n, uint8_t *start, jt_plan_step **step)
{
    *step = n->layout->shortcuts[jt_shortcut_of(start, n->layout->shortcut_factor)];
    if (jt_likely(starts_with_label(start, &(*step)->key)))
        return past_space(start + (*step)->key.len);
    for (;;) {
        jt_str key;
        uint8_t *p = read_passing_string(&d->lex, start, &key);
        if (jt_unlikely(!p || !(p = past_colon(p))))
            return NULL;
        *step = step_for_key(n->layout, key);
        if (*step)
            return p;
        if (jt_likely(!n->layout->cases)) {
            const bool refused = n->layout->strict || (d->rejects_duplicates &&
                                                       !note_unknown_key(d, n->outer_keys, key));
            return refused ? NULL : p;
        }
        if (!look_ahead_for_tag(d, p))
            return NULL;
    }
}

/* What few fields need before their value at `p` is read. Returns the next guess, or NULL. */
JT_NOINLINE static jt_guess *prepare_slow_field(direct *d, jt_plan_step *step, uint8_t *p,
                                                bool is_skipped)
{
    nest *const n = d->top;
    const size_t word = step->number / 64;
    const uint64_t bit = (uint64_t)1 << step->number % 64;
    if (word > 0 && (n->seen[word] & bit))
        return NULL;
    n->seen[word] |= bit;
    if (jt_field_has_flag(step->field) &&
        !store_flag(d, step, n->base, is_skipped ? jt_field_null_flag(step->field) : JT_PRESENT))
        return NULL;
    if (step->kept && !keep_in_journal(d, n->base + step->offset, step->kept))
        return NULL;
    if (step->action == JT_READ_TAG && n->layout->cases && !choose_case(d, step, p))
        return NULL;
    return &n->layout->steps[step->number].next;
}

/* Checks all words of the mask of required fields, and clears the flags of absent ones. */
JT_NOINLINE static bool finish_fields(direct *d, const nest *n)
{
    const jt_layout *const layout = n->layout;
    for (size_t word = 0; 64 * word < jt_min(layout->table.count, 64 * JT_MASK_WORDS); word++) {
        if (layout->required[word] & ~n->seen[word])
            return false;
        for (uint64_t absent = layout->flagged[word] & ~n->seen[word]; absent; absent &= absent - 1)
            if (!store_flag(d, &layout->steps[64 * word + lowest_bit(absent)], n->base, JT_ABSENT))
                return false;
    }
    return true;
}

/* `p` is at what is not a comma. */
static DIRECT_INLINE uint8_t *close_fields(direct *d, nest **top, uint8_t *p, uint64_t seen)
{
    nest *const n = *top;
    n->seen[0] = seen;
    if (jt_unlikely(*p != '}' || (n->layout->required[0] & ~seen)) ||
        (jt_unlikely(n->layout->has_more_to_close) && !finish_fields(d, n)))
        return NULL;
    d->key_count = n->outer_keys;
    d->top = --*top;
    return p + 1;
}

/* `p` is at the opening brace if the guess is the layout's first, and else just after a value. */
static DIRECT_INLINE uint8_t *read_fields(direct *d, nest **top, uint8_t *p)
{
    nest *const n = *top;
    char *const base = n->base;
    jt_guess *guess = n->guess;
    uint64_t seen = n->seen[0];
    do {
        jt_plan_step *step = guess->step;
        if (starts_with_label(p, &guess->gap)) {
            p = past_space(p + guess->gap.len);
        } else {
            jt_layout *const layout = n->layout;
            const uint8_t *const gap = p;
            const bool is_first = guess == &layout->first;
            if (!is_first && *(p = past_space(p)) != ',')
                return close_fields(d, top, p, seen);
            p = past_space(p + 1);
            if (is_first && (*gap != '{' || *p == '}'))
                return *gap == '{' ? close_fields(d, top, p, seen) : NULL;
            if (!(p = look_up_key(d, n, p, &step)))
                return NULL;
            /* A guess must lead to a step of its own layout, and a union may have changed that. */
            if (jt_unlikely(!step || n->layout != layout)) {
                guess = is_first || n->layout != layout ? &n->layout->stray : guess;
                if (!step) {
                    p = skip_any_value(d, p);
                    continue;
                }
            } else {
                learn_guess(guess, gap, p, step);
            }
        }
        /* Of equal keys only the last may leave a trace, and the first has been stored. */
        if (jt_unlikely(seen & step->bit))
            return NULL;
        seen |= step->bit;
        guess = &step->next;

        const bool is_skipped = jt_unlikely(spells_null(p)) && step->skips_null;
        if (jt_unlikely(step->is_slow) && !(guess = prepare_slow_field(d, step, p, is_skipped)))
            return NULL;
        p = is_skipped ? p + 4 : read_by_step(d, top, step, p, base);
    } while (jt_likely(p) && *top == n);
    n->guess = guess;
    n->seen[0] = seen;
    return p;
}

/* ---- Arrays, lists and maps ------------------------------------------------------------------ */

/* `p` is at the opening bracket if there is no item yet, and else just after a value. */
static DIRECT_INLINE uint8_t *read_items(direct *d, nest **top, uint8_t *p)
{
    nest *const n = *top;
    const jt_plan_step *const step = n->step, *const element = step->by.element;
    const bool is_map = step->form == JT_FORM_MAP_;
    const uint8_t closer = is_map ? '}' : ']';
    do {
        bool has_item;
        if (n->count > 0) {
            has_item = *(p = past_space(p)) == ',';
            p = has_item ? past_space(p + 1) : p;
        } else if (*p == closer - 2) {
            has_item = *(p = past_space(p + 1)) != closer;
        } else {
            return NULL;
        }
        if (!has_item) {
            d->top = --*top;
            return *p == closer && finish_items(d, n) ? p + 1 : NULL;
        }
        if (jt_unlikely(n->count == n->capacity) && !grow_items(d, n))
            return NULL;
        char *const item = n->items + n->count++ * step->size;
        if (is_map && (!(p = store_str(d, p, item + step->field->pointer_.name_offset_)) ||
                       !(p = past_colon(p))))
            return NULL;
        if (jt_unlikely(element->kept) &&
            !keep_in_journal(d, item + element->offset, element->kept))
            return NULL;
        p = read_by_step(d, top, element, p, item);
    } while (jt_likely(p) && *top == n);
    return p;
}

/* ---- A text ---------------------------------------------------------------------------------- */

/* A text that is a lone scalar is declined: a parse of it costs little. */
static bool open_root(direct *d)
{
    nest *top = d->top;
    char *base = d->job->out;
    const jt_plan_step *step = &d->job->plan->root;
    while (step->action == JT_READ_STRUCT && step->by.layout->whole) {
        base += step->offset;
        step = step->by.layout->whole;
        if (step->is_slow && !flag_whole_value(d, step, base, false))
            return false;
        if (step->kept && !keep_in_journal(d, base + step->offset, step->kept))
            return false;
    }
    if (step->action == JT_READ_STRUCT)
        return open_fields(d, &top, step->by.layout, base + step->offset);
    return step->action == JT_READ_ITEMS && open_items(d, &top, step, base);
}

bool JT_SIMD_NAME(jt_direct)(jt_direct_job *job)
{
    jt_doc *const doc = job->doc;
    const jt_str text = doc->text;
    const uint32_t flags = doc->settings.flags;
    direct d; /* large, so only what must be is set */
    d.job = job;
    start_lexer(&d.lex, jt_doc_arena(doc));
    d.copy = jt_arena_allocate(d.lex.arena, text.len + TEXT_PADDING);
    if (!d.copy || !copy_utf8_text(d.copy, (const uint8_t *)text.ptr, text.len))
        return false;
    d.ends_strings = flags & JT_COPY_INPUT;
    doc->head.strings = doc->text.ptr = (const char *)d.copy;
    d.allowance =
        2 * jt_unchecked_allowance(text.len); /* lists leave as much behind as they grow */
    d.max_depth = doc->settings.max_depth;
    d.rejects_duplicates = flags & JT_REJECT_DUPLICATES;
    d.top = d.nests;
    d.deepest = d.nests + jt_min(d.max_depth, DIRECT_DEPTH);
    d.key_count = 0;
    if (!keep_in_journal(&d, job->out + job->plan->kept.offset, job->plan->kept.len) ||
        !open_root(&d))
        return false;

    uint8_t *p = past_space(d.copy + jt_bom_length(d.copy, text.len));
    for (nest *top = d.top; p && top != d.nests;)
        p = top->layout ? read_fields(&d, &top, p) : read_items(&d, &top, p);
    return p && past_space(p) == d.copy + text.len;
}
