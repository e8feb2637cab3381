/*
 * Storing any value of the text in its member: the slow path of the loop in direct.simd.c. Each
 * function returns the byte after the value, or NULL to decline.
 */
#ifndef JT_STRUCT_DIRECT_MEMBERS_H
#define JT_STRUCT_DIRECT_MEMBERS_H

#include "struct/convert.h"
#include "struct/direct/values.h"

/* ---- Scalars --------------------------------------------------------------------------------- */

/* A string that the struct will point to. `member` is a jt_str that may not be aligned. */
static DIRECT_INLINE uint8_t *store_str(direct *d, uint8_t *p, char *member)
{
    jt_str text;
    if (jt_unlikely(*p != '"')) /* perhaps a null, which leaves the member alone */
        return NULL;
    p = read_string(&d->lex, p, true, &text);
    memcpy(member + offsetof(jt_str, ptr), (const void *)&text.ptr, sizeof text.ptr);
    jt_forget(text.len); /* or gcc joins the two in a vector first */
    memcpy(member + offsetof(jt_str, len), &text.len, sizeof text.len);
    if (jt_unlikely(d->ends_strings) && p)
        p[-1] = 0;
    return p;
}

static DIRECT_INLINE uint8_t *store_chars(direct *d, const jt_plan_step *step, uint8_t *p,
                                          char *member)
{
    jt_str text;
    uint8_t *const end = read_string(&d->lex, p, false, &text);
    if (jt_unlikely(!end || text.len >= step->size) ||
        (jt_unlikely(!lies_in_text(text, p)) && memchr(text.ptr, 0, text.len)) ||
        (jt_unlikely(step->size > JT_SAVED_WHOLE) && !save_for_undo(d, member, text.len + 1)))
        return NULL;
    memcpy(member, text.ptr, text.len);
    member[text.len] = 0;
    return end;
}

static DIRECT_INLINE uint8_t *store_text(direct *d, const jt_plan_step *step, uint8_t *p,
                                         char *member)
{
    const jt_storage *const s = &step->field->value_;
    const bool is_view = s->kind_ == JT_KIND_STR_;
    p = is_view ? store_str(d, p, member) : store_chars(d, step, p, member);
    if (!p || !s->has_range_)
        return p;
    return jt_length_is_in_range(s, is_view ? JT_LOAD(jt_str, member)
                                            : (jt_str){member, strlen(member)})
               ? p
               : NULL;
}

/* Sets *value too. A NULL `member` means only to look. */
static DIRECT_INLINE uint8_t *store_enum(direct *d, const jt_plan_step *step, uint8_t *p,
                                         char *member, size_t *value)
{
    const jt_storage *const s = &step->field->value_;
    const bool is_open = s->kind_ == JT_KIND_OPEN_ENUM_;
    jt_str name = {"", 0};
    p = is_open && member ? store_str(d, p, (char *)&name) : read_string(&d->lex, p, false, &name);
    const size_t found = jt_names_find(step->by.names, name);
    *value = found ? found - 1 : jt_enum_length(s);
    if (member && is_open)
        memcpy(member, &(jt_open_enum){*value, name}, sizeof(jt_open_enum));
    else if (member)
        jt_integer_store(member, step->size, *value);
    return found || is_open ? p : NULL;
}

/* Any number that was not of a usual form, with or without quotes. */
JT_NOINLINE static uint8_t *store_spelled(direct *d, const jt_plan_step *step, uint8_t *p,
                                          char *member)
{
    const jt_storage *const s = &step->field->value_;
    jt_str text = {(const char *)p, 0};
    uint8_t *end;
    if (*p == '"')
        end = jt_storage_is_quoted(s) || jt_storage_is_proto(s)
                  ? read_string(&d->lex, p, false, &text)
                  : NULL;
    else if ((end = past_any_number(&d->lex, p)))
        text.len = (size_t)(end - p);
    return end && jt_convert_spelled(text, s, member) == JT_OK ? end : NULL;
}

/* Up to twenty plain digits. NULL also for any other form of a number. */
static DIRECT_INLINE uint8_t *store_digits(direct *d, const jt_plan_step *step, uint8_t *start,
                                           char *member)
{
    const size_t negative = jt_digits.is_minus[*start];
    uint8_t *const p = start + negative;
    const size_t count = lowest_bit(others_from(&d->lex, start, negative));
    uint64_t value;
    /* most_digits is 18 for a first digit of 1 to 9, 1 for a 0, and 0 for any other byte. */
    if (jt_likely(count - 1 < jt_digits.most_digits[*p])) {
        value = count <= 16 ? integer_before(p + count, count) : many_digits(p, count);
        value = (value ^ (0 - (uint64_t)negative)) + negative;
        if (jt_unlikely(value - step->min > step->span) ||
            (step->size == 8 && negative > jt_storage_is_signed(&step->field->value_)))
            return NULL;
    } else if (negative || !wide_integer(p, count, &value) ||
               !jt_is_within(jt_int65_unsigned(value), jt_storage_bounds(&step->field->value_))) {
        return NULL;
    }
    jt_integer_store(member, step->size, value);
    return jt_unlikely(jt_digits.in_number[p[count]]) ? NULL : p + count;
}

static DIRECT_INLINE uint8_t *store_integer(direct *d, const jt_plan_step *step, uint8_t *p,
                                            char *member)
{
    const size_t quoted = *p == '"' && jt_storage_is_quoted(&step->field->value_);
    uint8_t *const end = store_digits(d, step, p + quoted, member);
    return end && (!quoted || *end == '"') ? end + quoted : store_spelled(d, step, p, member);
}

static DIRECT_INLINE uint8_t *store_real(direct *d, const jt_plan_step *step, uint8_t *p,
                                         char *member)
{
    uint64_t word;
    uint8_t *const end = read_usual_number(&d->lex, p, &word);
    if (!end)
        return store_spelled(d, step, p, member);
    const jt_str digits = {(const char *)p, (size_t)(end - p)};
    return jt_convert_real(double_of_word(word), digits, &step->field->value_, member) ? NULL : end;
}

/* Without a branch on which of the two it is. */
static DIRECT_INLINE uint8_t *store_bool(uint8_t *p, char *member)
{
    const size_t is_false = *p == 'f';
    if (jt_unlikely(jt_load32(p + is_false) != jt_load32(&"truealse"[4 * is_false])))
        return NULL;
    *member = (char)!is_false;
    return p + 4 + is_false;
}

/* A jt_value or a custom member. */
static DIRECT_INLINE uint8_t *store_by_value(direct *d, const jt_plan_step *step, uint8_t *p,
                                             char *member)
{
    const jt_storage *const s = &step->field->value_;
    jt_value v;
    if (!(p = tape_any_value(d, p, &v)))
        return NULL;
    if (s->kind_ == JT_KIND_CUSTOM_)
        return jt_call_custom(s->table_, d->job->doc, v, member) ? NULL : p;
    memcpy(member, &v, sizeof v);
    return p;
}

/* ---- Unions ---------------------------------------------------------------------------------- */

/* Changes the innermost object over to a case, by the value of its tag. */
static DIRECT_INLINE bool choose_case(direct *d, size_t tag)
{
    d->top->layout = d->top->layout->cases[tag];
    return d->top->layout->allows_direct;
}

/* The step of a JT_ONE_OF_THESE for a value with this first byte, or NULL. Stores its index. */
static DIRECT_INLINE const jt_plan_step *choose_by_type(direct *d, const jt_layout *layout,
                                                        uint8_t byte, char *base)
{
    const jt_type type = byte == '"'   ? JT_STRING
                         : byte == '[' ? JT_ARRAY
                         : byte == '{' ? JT_OBJECT
                         : byte == 'n' ? JT_NULL
                         : byte > '9'  ? JT_BOOL
                                       : JT_INTEGER;
    const jt_storage *const which = &layout->table->end->value_;
    size_t i = 0;
    while (i < layout->count && !(layout->steps[i].types >> type & 1))
        i++;
    if (i == layout->count ||
        (layout->journals && !save_for_undo(d, base + which->offset_, which->size_)))
        return NULL;
    jt_integer_store(base + which->offset_, which->size_, i);
    return &layout->steps[i];
}

/* ---- Any value ------------------------------------------------------------------------------- */

/* Marks a field past the 64th as seen, as the loop does for the rest. False if it was already. */
static DIRECT_INLINE bool mark_late_field(direct_frame *n, size_t number)
{
    const uint64_t bit = (uint64_t)1 << number % 64, before = n->seen[number / 64];
    n->seen[number / 64] |= bit;
    return !(before & bit);
}

static DIRECT_INLINE uint8_t *store_enum_or_tag(direct *d, const jt_plan_step *step, uint8_t *p,
                                                char *member)
{
    size_t value;
    direct_frame *const n = d->top;
    p = store_enum(d, step, p, member, &value);
    if (!p || step->form != JT_FORM_UNION_ || !n->layout->cases)
        return p;
    if (!choose_case(d, value))
        return NULL;
    n->guess = guess_at(d, n->layout->steps[step->number].next);
    return p;
}

/*
 * Stores a scalar; or opens a frame, and returns the place of its bracket. A tag changes the layout
 * and the guess of the innermost frame.
 */
JT_NOINLINE static uint8_t *store_any(direct *d, const jt_plan_step *step, uint8_t *p, char *base)
{
    if (jt_unlikely(step->number >= 64) && !mark_late_field(d->top, step->number))
        return NULL;
    for (p = past_space(p);;) {
        char *const member = base + step->offset;
        const bool is_skipped = step->skips_null && spells_null(p);
        if (step->has_flag &&
            !store_flag(d, step, base, is_skipped ? jt_field_null_flag(step->field) : JT_PRESENT))
            return NULL;
        if (is_skipped)
            return p + 4;
        if (step->saved && !save_for_undo(d, member, step->saved))
            return NULL;
        switch ((jt_action)step->action) {
        case JT_READ_TEXT:
            return store_text(d, step, p, member);
        case JT_READ_INTEGER:
            return store_integer(d, step, p, member);
        case JT_READ_REAL:
            return store_real(d, step, p, member);
        case JT_READ_BOOL:
            return store_bool(p, member);
        case JT_READ_ENUM:
            return store_enum_or_tag(d, step, p, member);
        case JT_READ_VALUE:
            return store_by_value(d, step, p, member);
        case JT_READ_ITEMS:
            return *p == (step->form == JT_FORM_MAP_ ? '{' : '[') &&
                           open_items(d, d->top, step, base)
                       ? p
                       : NULL;
        case JT_READ_NOTHING:
            return NULL;
        case JT_READ_STRUCT: {
            const jt_layout *const layout = step->by.layout;
            if (!layout->is_whole)
                return *p == '{' && open_fields(d, d->top, layout, member) ? p : NULL;
            base = member;
            step = jt_table_is_one_of(layout->table) ? choose_by_type(d, layout, *p, base)
                                                     : layout->steps;
            if (!step)
                return NULL;
            break;
        }
        case JT_READ_POINTER:
            if (!jt_allowance_take(&d->allowance, 1, step->size) ||
                !(base = jt_items_allocate(d->lex.arena, 1, step->size)))
                return NULL;
            memcpy(member, (const void *)&base, sizeof base);
            memset(base, 0, step->size);
            step = step->by.element;
            break;
        }
    }
}

#endif
