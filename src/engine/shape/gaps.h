/* A gap that was not predicted: parsing it plainly, and learning it. */
#ifndef JT_ENGINE_SHAPE_GAPS_H
#define JT_ENGINE_SHAPE_GAPS_H

#include "engine/shape/strings.h"

#ifdef JT_TINY
enum { MOST_LATER_GAPS = 6, MOST_INNER_GAPS = 3 };
#else
/* Objects are taken for maps once they have had this many different later gaps, or first ones. */
enum { MOST_LATER_GAPS = 128, MOST_INNER_GAPS = 32 };
#endif

enum { MOST_SAME_HASH = 4 }; /* so that keys made to collide cost no more than others */

/*
 * Whether the text at `p` starts with the gap. Most gaps need one probe of 32 bytes. The second
 * overlaps it by a byte, so that nothing matches bit 63, which is JT_NEVER_MATCHES.
 */
JT_ALWAYS_INLINE bool gap_matches(const jt_gap *gap, const uint8_t *p)
{
    const uint64_t unmatched = and_not(gap->mask, probe_equal(p, gap->text));
    return jt_likely(!unmatched) ||
           (!(uint32_t)unmatched && !and_not(unmatched, probe_equal(p + 31, gap->text + 31) << 31));
}

typedef struct parsed_gap {
    const uint8_t *start, *end;
    const uint8_t *quote; /* that opens the key; at the brace if there is none */
    token key;            /* the word is JT_NO_WORD if there is none */
} parsed_gap;

/* Passes the whitespace at `*p`. False if that leads to `bound`. */
JT_ALWAYS_INLINE bool reach_token_before(const uint8_t **p, const uint8_t *bound)
{
    if (*p >= bound)
        return false;
    if (**p <= ' ')
        *p = pass_whitespace(*p, bound);
    return *p < bound;
}

/* False if there is no gap of its sort at `start`, or if it runs too near the view's end. */
JT_ALWAYS_INLINE bool parse_gap(shape_state *f, const uint8_t *start, bool first, parsed_gap *gap)
{
    const uint8_t *const bound = f->view.limit + (JT_SHAPE_MARGIN - 2 * PROBE_BYTES), *p = start;
    if (!reach_token_before(&p, bound))
        return false;
    if (*p == '}') {
        *gap = (parsed_gap){start, p + 1, p, {JT_NO_WORD, p + 1}};
        return true;
    }
    if (!first && (*p++ != ',' || !reach_token_before(&p, bound)))
        return false;
    *gap = (parsed_gap){.start = start, .quote = p};
    if (*p != '"')
        return false;
    gap->key = take_key(f, p);
    if (gap->key.word == JT_NO_WORD)
        return false;
    p = gap->key.after;
    if (!reach_token_before(&p, bound) || *p++ != ':')
        return false;
    if (*p == ' ' && p[1] > ' ')
        p++;
    else if (!reach_token_before(&p, bound))
        return false;
    gap->end = p;
    return true;
}

/* Of the key's first and last eight bytes, the gap's length and its scope. */
JT_ALWAYS_INLINE size_t hash_gap(const parsed_gap *gap, size_t scope)
{
    const size_t len = (size_t)(gap->key.after - gap->quote);
    const uint64_t key = len >= 8 ? jt_load64(gap->quote) + 3 * jt_load64(gap->key.after - 8)
                                  : jt_load64(gap->quote) & (((uint64_t)1 << 8 * len) - 1);
    const uint64_t mixed = key + (scope << 6) + (size_t)(gap->end - gap->start);
    return (size_t)(mixed * 0x9E3779B97F4A7C15 >> (64 - JT_GAP_HASH_BITS));
}

/* Keys that begin with a digit are data, such as ids and dates. Those with escapes are rare. */
JT_ALWAYS_INLINE bool is_worth_learning(const parsed_gap *gap)
{
    return gap->end - gap->start <= JT_LONGEST_GAP && gap->key.word < JT_TAPE_STRING_RECORD &&
           (gap->key.word == JT_NO_WORD || (uint8_t)(gap->quote[1] - '0') > 9);
}

/* The placeholder at `link`, which is made if need be. A NULL `scope` makes it its own scope. */
JT_ALWAYS_INLINE jt_gap *placeholder_at(jt_shape_table *table, uint16_t *link, const jt_gap *scope)
{
    if (jt_unlikely(!*link) && table->count < table->capacity) {
        *link = (uint16_t)table->count;
        jt_gap *const placeholder = jt_shape_table_add(table);
        if (scope)
            placeholder->scope = scope->scope;
    }
    return &table->gaps[*link];
}

/* Searches a bucket, from the gap numbered `i`. If `scope` is NULL, any scope will do. */
JT_ALWAYS_INLINE jt_gap *find_gap(jt_shape_table *table, size_t i, const parsed_gap *parsed,
                                  const jt_gap *scope)
{
    for (size_t tries = 0; i && tries < MOST_SAME_HASH; tries++) {
        jt_gap *const gap = &table->gaps[i];
        if (gap->len == (size_t)(parsed->end - parsed->start) && gap_matches(gap, parsed->start) &&
            (!scope || gap->scope == scope->scope))
            return gap;
        i = gap->same_hash;
    }
    return NULL;
}

JT_ALWAYS_INLINE jt_gap *add_gap(shape_state *f, const parsed_gap *parsed, uint16_t *bucket)
{
    jt_gap *const gap = jt_shape_table_add(f->table);
    memcpy(gap->text, parsed->start, sizeof gap->text);
    gap->len = (uint32_t)(parsed->end - parsed->start);
    gap->mask = ((uint64_t)1 << gap->len) - 1;
    if (parsed->key.word != JT_NO_WORD)
        gap->key = parsed->key.word - jt_string_word(offset_in(f->view, parsed->start), 0);
    gap->same_hash = *bucket;
    *bucket = gap->scope;
    return gap;
}

/*
 * Finds or adds the gap, and makes it the first guess after `before`; or within its value, if it is
 * a `first` gap. Returns it, or a placeholder to stand for it.
 */
JT_ALWAYS_INLINE jt_gap *learn_gap(shape_state *f, const parsed_gap *parsed, jt_gap *before,
                                   bool first)
{
    jt_shape_table *const table = f->table;
    jt_gap *const scope = first ? NULL : &table->gaps[before->scope];
    uint16_t *const placeholder = first ? &before->inner_placeholder : &scope->later_placeholder;
    if (!is_worth_learning(parsed))
        return placeholder_at(table, placeholder, scope);

    /* Nothing follows a closing gap within its object, so it needs no scope. */
    const bool closes = parsed->key.word == JT_NO_WORD, scoped = !first && !closes;
    uint16_t *const bucket = &table->by_hash[hash_gap(parsed, scoped ? before->scope + 1u : 0)];
    jt_gap *gap = find_gap(table, *bucket, parsed, scoped ? scope : NULL);
    if (!gap) {
        uint8_t *const learned = first ? &before->inner_learned : &scope->later_learned;
        if (table->count == table->capacity ||
            (!closes && *learned == (first ? MOST_INNER_GAPS : MOST_LATER_GAPS)))
            return placeholder_at(table, placeholder, scope);
        *learned += !closes;
        gap = add_gap(f, parsed, bucket);
        if (scoped) {
            gap->scope = before->scope;
            gap->inner[0] = before->inner[0]; /* in a map, all values start alike */
        }
    }
    jt_gap **const guesses = first ? before->inner : before->next;
    guesses[1] = guesses[0];
    guesses[0] = gap;
    return gap;
}

/*
 * Takes a gap that neither guess matched. Returns what now stands for it, or NULL if the text has
 * none there.
 */
JT_NOINLINE static jt_gap *take_missed_gap(shape_state *f, const uint8_t *start, jt_gap *before,
                                           bool first, parsed_gap *parsed)
{
    jt_witness("missed gap");
    parsed_gap gap;
    if (!parse_gap(f, start, first, &gap))
        return NULL;
    f->credit -= PRICE_OF_MISS;
    *parsed = gap;
    return learn_gap(f, &gap, before, first);
}

#endif
