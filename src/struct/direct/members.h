/* From one scalar of the text into its member. Each returns the byte after it, or NULL. */
#ifndef JT_STRUCT_DIRECT_MEMBERS_H
#define JT_STRUCT_DIRECT_MEMBERS_H

#include "struct/convert.h"
#include "struct/direct/state.h"

/* A string that the struct will point to. */
static DIRECT_INLINE uint8_t *store_str(direct *d, uint8_t *p, char *member)
{
    if (jt_unlikely(*p++ != '"'))
        return NULL;
    uint8_t *const stop = end_of_plain_bytes(&d->lex, p);
    if (jt_unlikely(*stop != '"')) {
        jt_str decoded = {NULL, 0};
        p = read_escaped_string(d->lex.arena, p, stop, true, &decoded);
        memcpy(member, &decoded, sizeof decoded);
        return p;
    }
    const jt_str text = {(const char *)p, (size_t)(stop - p)};
    memcpy(member + offsetof(jt_str, ptr), (const void *)&text.ptr, sizeof text.ptr);
    memcpy(member + offsetof(jt_str, len), &text.len, sizeof text.len);
    if (jt_unlikely(d->ends_strings))
        *stop = 0;
    return stop + 1;
}

static DIRECT_INLINE uint8_t *store_chars(direct *d, const jt_plan_step *step, uint8_t *p,
                                          char *member)
{
    jt_str text;
    uint8_t *const end = read_passing_string(&d->lex, p, &text);
    if (jt_unlikely(!end || text.len >= step->size))
        return NULL;
    /* The journal shares the arena, where an escaped string would not outlast it: so read again. */
    if (jt_unlikely(step->size > JT_KEPT_WHOLE) &&
        !(keep_in_journal(d, member, text.len + 1) && read_passing_string(&d->lex, p, &text)))
        return NULL;
    const bool had_escapes = text.ptr != (const char *)p + 1;
    if (jt_unlikely(had_escapes) && memchr(text.ptr, 0, text.len))
        return NULL;
    memcpy(member, text.ptr, text.len);
    member[text.len] = 0;
    return end;
}

/* Sets *value too. */
static DIRECT_INLINE uint8_t *store_enum(direct *d, const jt_plan_step *step, uint8_t *p,
                                         char *member, size_t *value)
{
    jt_str text;
    p = read_passing_string(&d->lex, p, &text);
    if (jt_unlikely(!p))
        return NULL;
    const jt_name_cell *const cell =
        jt_names_probe(&step->by.names, jt_name_print_of(text), text.ptr);
    *value = cell->value;
    if (member)
        jt_integer_store(member, step->size, cell->value);
    return jt_likely(cell->text) ? p : NULL;
}

/* One of nineteen digits or more, or with a point or an exponent. */
JT_NOINLINE static uint8_t *store_rare_integer(direct *d, const jt_plan_step *step, uint8_t *p,
                                               char *member)
{
    const jt_storage *const s = &step->field->value_;
    uint8_t *const end = past_digits(p + (*p == '-'));
    uint64_t word;
    if (end && !continues_number(*end)) {
        const size_t len = (size_t)(end - p);
        if (wide_integer(p, len, &word) && jt_is_within(word, jt_storage_bounds(s))) {
            jt_integer_store(member, step->size, word);
            return end;
        }
        return jt_convert_digits((jt_str){(const char *)p, len}, s, member) ? NULL : end;
    }
    p = read_double_word(p, &word);
    return p && jt_convert(jt_value_at(d->job->doc, &word), s, member) == JT_OK ? p : NULL;
}

static DIRECT_INLINE uint8_t *store_integer(direct *d, const jt_plan_step *step, uint8_t *start,
                                            char *member, bool is_signed)
{
    const uint64_t negative = is_signed ? jt_digits.is_minus[*start] : 0;
    uint8_t *const p = start + negative;
    const size_t count = lowest_bit(non_digits(p));
    /* The table allows up to eighteen digits, a single one after a 0, and none after a non-digit.
     */
    if (jt_unlikely(count - 1 >= jt_digits.most_digits[*p] || continues_number(p[count])))
        return store_rare_integer(d, step, start, member);
    const uint64_t magnitude = count <= 8 ? few_digits(p, count) : many_digits(p, count);
    const uint64_t value = (magnitude ^ (0 - negative)) + negative;
    jt_integer_store(member, step->size, value);
    return jt_likely(value - step->min <= step->span) ? p + count : NULL;
}

static DIRECT_INLINE uint8_t *store_quoted(direct *d, const jt_plan_step *step, uint8_t *p,
                                           char *member)
{
    const size_t quoted = *p == '"';
    uint8_t *const end = past_digits(p + quoted + (p[quoted] == '-'));
    if (!end || (quoted && *end != '"'))
        return NULL;
    p = store_integer(d, step, p + quoted, member, jt_storage_is_signed(&step->field->value_));
    return p ? p + quoted : NULL;
}

static DIRECT_INLINE uint8_t *store_double(uint8_t *p, char *member)
{
    uint64_t word;
    p = read_double_word(p, &word);
    const double number = jt_tape_double(word);
    memcpy(member, &number, sizeof number);
    return p;
}

JT_NOINLINE static uint8_t *store_float(uint8_t *p, char *member)
{
    uint64_t word;
    float number;
    uint8_t *const end = read_double_word(p, &word);
    if (!end || !jt_float_narrow(jt_tape_double(word), (jt_str){(const char *)p, (size_t)(end - p)},
                                 &number))
        return NULL;
    memcpy(member, &number, sizeof number);
    return end;
}

static DIRECT_INLINE uint8_t *store_bool(uint8_t *p, char *member)
{
    bool truth;
    p = read_truth(p, &truth);
    memcpy(member, &truth, sizeof truth);
    return p;
}

/* A jt_value or a custom member. Only that value is parsed, onto the tape of the document. */
JT_NOINLINE static uint8_t *store_by_value(direct *d, const jt_plan_step *step, uint8_t *p,
                                           char *member)
{
    uint8_t *const end = skip_any_value(d, p);
    jt_doc *const doc = d->job->doc;
    const jt_value v = {
        doc, end ? jt_doc_add_value(doc, (size_t)(p - d->copy), (size_t)(end - d->copy)) : NULL};
    if (!v.slot_)
        return NULL;
    const jt_storage *const s = &step->field->value_;
    const jt_custom *const custom = s->table_;
    const jt_status status = s->kind_ == JT_KIND_CUSTOM_
                                 ? custom->decode(v, member, custom->context)
                                 : jt_convert(v, s, member);
    return status ? NULL : end;
}

#endif
