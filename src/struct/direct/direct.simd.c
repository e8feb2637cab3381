/*
 * The direct route's grammar. Each open container is a nest, and one of two loops takes the
 * innermost one's children until it closes or opens another.
 *
 * Both loops start each child at the comma before it. The first child has none, so opening a
 * container writes one into the copy of the text:
 *
 *     {"id":7,"tags":[ "a"]}
 *     ,"id":7,"tags":[,"a"]}
 *
 * A member may be stored before its value is known to be good: the journal has what it held.
 */
#include "struct/direct/items.h"
#include "struct/direct/members.h"

/* ---- Values ---------------------------------------------------------------------------------- */

/* Returns the comma before the first child, or the closing bracket. `opener` must be at `p`. */
JT_ALWAYS_INLINE uint8_t *open_nest(direct *d, uint8_t *p, uint8_t opener, char *base)
{
    if (jt_unlikely(*p != opener || d->top == d->deepest))
        return NULL;
    (++d->top)->base = base;
    p = past_space(p + 1);
    if (jt_unlikely(*p == opener + 2))
        return p;
    *--p = ',';
    return p;
}

JT_ALWAYS_INLINE uint8_t *open_fields(direct *d, jt_layout *layout, uint8_t *p, char *base)
{
    p = open_nest(d, p, '{', base);
    nest *const n = d->top;
    n->layout = layout;
    n->guess = &layout->first;
    memset(n->seen, 0, sizeof n->seen);
    n->outer_keys = d->key_count;
    return p;
}

JT_ALWAYS_INLINE uint8_t *open_items(direct *d, const jt_plan_step *step, uint8_t *p, char *base)
{
    p = open_nest(d, p, step->form == JT_FORM_MAP ? '{' : '[', base);
    nest *const n = d->top;
    n->layout = NULL;
    n->step = step;
    n->items = base;
    n->count = 0;
    n->capacity = step->form == JT_FORM_ARRAY ? step->field->capacity_ : 0;
    return p;
}

/* The innermost object's tag has this value. Its layout may have changed over already. */
static inline void choose_case(nest *n, size_t tag)
{
    if (!n->layout->cases)
        return;
    n->layout = n->layout->cases[tag];
    n->guess = &n->layout->first;
}

/* Stores a scalar, or opens a nest. The caller has kept step->kept bytes. */
JT_ALWAYS_INLINE uint8_t *read_by_step(direct *d, const jt_plan_step *step, uint8_t *p, char *base)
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
            return store_enum(d, step, p, member, &choice);
        case JT_READ_TAG:
            p = store_enum(d, step, p, member, &choice);
            if (p)
                choose_case(d->top, choice);
            return p;
        case JT_READ_VALUE:
            return store_by_value(d, step, p, member);
        case JT_READ_ITEMS:
            return open_items(d, step, p, base);
        case JT_READ_NOTHING:
            return NULL;
        case JT_READ_STRUCT:
            if (jt_likely(!step->by.layout->whole))
                return open_fields(d, step->by.layout, p, member);
            base = member;
            step = step->by.layout->whole;
            break;
        case JT_READ_POINTER:
            base = jt_items_allocate(d->arena, 1, step->size);
            if (!base)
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

JT_ALWAYS_INLINE bool starts_with_label(const uint8_t *p, const jt_plan_step *step)
{
    /* A wider vector takes in more of the step, but past_label or the 32 bits hide that. */
    uint64_t equal = step->past_label;
    for (size_t at = 0; at < JT_LABEL_BYTES; at += VEC_BYTES)
        equal |= vec_bits(vec_equal(vec_load(p + at), vec_load((const uint8_t *)step + at))) << at;
    return (uint32_t)equal == UINT32_MAX;
}

JT_ALWAYS_INLINE jt_plan_step *step_for_key(const jt_layout *layout, jt_str key)
{
    const jt_name_cell *const cell = jt_names_probe(&layout->keys, jt_name_print_of(key), key.ptr);
    return cell->text ? &layout->steps[cell->value] : NULL;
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
            !(p = read_passing_string(d->arena, past_space(p + 1), &key)) || !(p = past_colon(p)))
            return false;
        const jt_plan_step *const step = step_for_key(d->top->layout, key);
        if (!step || step->action != JT_READ_TAG)
            continue;
        size_t choice;
        if (!store_enum(d, step, p, NULL, &choice))
            return false;
        choose_case(d->top, choice);
        return true;
    }
}

/* For a key that was not guessed. Returns its value's start, and sets *step, to NULL if unknown. */
JT_ALWAYS_INLINE uint8_t *look_up_key(direct *d, nest *n, uint8_t *start, jt_plan_step **step)
{
    for (;;) {
        jt_str key;
        uint8_t *p = read_passing_string(d->arena, start, &key);
        if (jt_unlikely(!p || !(p = past_colon(p))))
            return NULL;
        *step = step_for_key(n->layout, key);
        if (*step) {
            *n->guess = *step;
            return p;
        }
        if (jt_likely(!n->layout->cases)) {
            const bool refused = n->layout->strict || (d->rejects_duplicates &&
                                                       !note_unknown_key(d, n->outer_keys, key));
            return refused ? NULL : p;
        }
        if (!look_ahead_for_tag(d, p))
            return NULL;
    }
}

JT_ALWAYS_INLINE bool store_flag(direct *d, const jt_plan_step *step, char *base, uint8_t flag)
{
    char *const place = base + step->field->flag_offset_;
    if (step->journals && !keep_in_journal(d, place, sizeof flag))
        return false;
    *place = (char)flag;
    return true;
}

JT_NOINLINE static bool do_chores(direct *d, const jt_plan_step *step, char *base, bool is_skipped)
{
    if (jt_field_has_flag(step->field) &&
        !store_flag(d, step, base, is_skipped ? jt_field_null_flag(step->field) : JT_PRESENT))
        return false;
    return !step->kept || keep_in_journal(d, base + step->offset, step->kept);
}

/* `p` is at what is not a comma. */
JT_ALWAYS_INLINE uint8_t *close_fields(direct *d, const nest *n, uint8_t *p)
{
    const jt_layout *const layout = n->layout;
    if (jt_unlikely(*p != '}'))
        return NULL;
    size_t word = 0;
    do {
        if (jt_unlikely(layout->required[word] & ~n->seen[word]))
            return NULL;
        for (uint64_t absent = layout->flagged[word] & ~n->seen[word]; absent; absent &= absent - 1)
            if (!store_flag(d, &layout->steps[64 * word + lowest_bit(absent)], n->base, JT_ABSENT))
                return NULL;
    } while (jt_unlikely(++word < layout->words));
    d->key_count = n->outer_keys;
    d->top--;
    return p + 1;
}

JT_ALWAYS_INLINE uint8_t *read_fields(direct *d, nest *n, uint8_t *p)
{
    do {
        if (*p != ',' && *(p = past_space(p)) != ',')
            return close_fields(d, n, p);
        p = past_space(p + 1);
        jt_plan_step *step = *n->guess;
        if (jt_likely(starts_with_label(p, step))) {
            p = past_space(p + step->label_len);
        } else if (!(p = look_up_key(d, n, p, &step))) {
            return NULL;
        } else if (!step) {
            p = skip_any_value(d, p);
            continue;
        }
        /* Of equal keys only the last may leave a trace, and the first has been stored. */
        if (jt_unlikely(n->seen[step->word] & step->bit))
            return NULL;
        n->seen[step->word] |= step->bit;
        n->guess = &step->next;

        const bool is_skipped = jt_unlikely(spells_null(p)) && step->skips_null;
        if (jt_unlikely(step->has_chores) && !do_chores(d, step, n->base, is_skipped))
            return NULL;
        p = is_skipped ? p + 4 : read_by_step(d, step, p, n->base);
    } while (jt_likely(p) && d->top == n);
    return p;
}

/* ---- Arrays, lists and maps ------------------------------------------------------------------ */

JT_ALWAYS_INLINE uint8_t *read_items(direct *d, nest *n, uint8_t *p)
{
    const jt_plan_step *const step = n->step, *const element = step->by.element;
    const bool is_map = step->form == JT_FORM_MAP;
    do {
        if (*p != ',' && *(p = past_space(p)) != ',') {
            d->top--;
            return *p == (is_map ? '}' : ']') && finish_items(d, n) ? p + 1 : NULL;
        }
        p = past_space(p + 1);
        if (jt_unlikely(n->count == n->capacity) && !grow_items(d, n))
            return NULL;
        char *const item = n->items + n->count++ * step->size;
        if (is_map && (!(p = store_str(d, p, item + jt_field_name_offset(step->field))) ||
                       !(p = past_colon(p))))
            return NULL;
        if (jt_unlikely(element->kept) &&
            !keep_in_journal(d, item + element->offset, element->kept))
            return NULL;
        p = read_by_step(d, element, p, item);
    } while (jt_likely(p) && d->top == n);
    return p;
}

/* ---- A text ---------------------------------------------------------------------------------- */

/* Apart, so that the loops have the only inlined copies of read_by_step that matter. */
JT_NOINLINE static uint8_t *read_whole_value(direct *d, uint8_t *p)
{
    return read_by_step(d, &d->job->plan->root, p, d->job->out);
}

bool JT_SIMD_NAME(jt_direct)(jt_direct_job *job)
{
    jt_doc *const doc = job->doc;
    const jt_str text = doc->text;
    const uint32_t flags = doc->settings.flags;
    direct d; /* large, so only what must be is set */
    d.job = job;
    d.arena = &doc->builder.arena;
    d.copy = jt_arena_allocate(d.arena, text.len + TEXT_PADDING);
    if (!d.copy)
        return false;
    memcpy(d.copy, text.ptr, text.len);
    memset(d.copy + text.len, 0, TEXT_PADDING);
    d.to_caller = flags & JT_COPY_INPUT ? 0 : (uintptr_t)text.ptr - (uintptr_t)d.copy;
    d.max_depth = doc->settings.max_depth;
    d.rejects_duplicates = flags & JT_REJECT_DUPLICATES;
    d.top = d.nests;
    d.deepest = d.nests + jt_min(d.max_depth, DIRECT_DEPTH);
    d.key_count = 0;
    if (!keep_in_journal(&d, job->out + job->plan->kept.offset, job->plan->kept.len) ||
        !padded_text_is_utf8(d.copy, text.len))
        return false;

    uint8_t *p = read_whole_value(&d, past_space(d.copy + jt_bom_length(d.copy, text.len)));
    while (p && d.top != d.nests)
        p = d.top->layout ? read_fields(&d, d.top, p) : read_items(&d, d.top, p);
    return p && past_space(p) == d.copy + text.len;
}
