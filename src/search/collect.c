/* Finding a query's hits in a piece of the text, and the nodes that hold them. */
#include "os/grow.h"
#include "search/search.h"

/*
 * The hits of a pattern in a run of bytes, in order. This is Knuth, Morris and Pratt's matcher,
 * which never steps back in the text, and so is linear for any query. Whenever it has no part of
 * the query in hand, a sift, on the CPU or the GPU, takes it to the next likely place.
 */

#define JT_NO_HIT SIZE_MAX

typedef struct match_scanner {
    const jt_pattern *pattern;
    jt_sieve sieve;
    const uint8_t *text;
    size_t end;     /* hits start before this */
    size_t at;      /* the next byte to compare */
    size_t matched; /* how many of the bytes before `at` begin the query */
    jt_candidates candidates;
} match_scanner;

/* For the hits that start before `to`, and lie within the `len` bytes of `text`. */
static inline match_scanner scanner_start(const jt_pattern *pattern, jt_sieve sieve,
                                          const uint8_t *text, size_t len, size_t to)
{
    const size_t reach = jt_pattern_reach(pattern);
    const size_t end = reach > len ? 0 : jt_min(to, len - reach + 1);
    return (match_scanner){.pattern = pattern, .sieve = sieve, .text = text, .end = end};
}

JT_ALWAYS_INLINE size_t next_candidate(match_scanner *s, size_t from)
{
    const size_t passed = from - s->candidates.base;
    if (passed < 64 && s->candidates.bits >> passed)
        return from + (size_t)__builtin_ctzll(s->candidates.bits >> passed);
    s->candidates = s->sieve.sift(s->sieve.context, s->text, from, s->end);
    return s->candidates.bits ? s->candidates.base + (size_t)__builtin_ctzll(s->candidates.bits)
                              : JT_NO_HIT;
}

/* The first hit at `from` or later. `from` is past the hit before. JT_NO_HIT ends the scan. */
JT_ALWAYS_INLINE size_t next_hit(match_scanner *s, size_t from)
{
    const jt_pattern *const pattern = s->pattern;
    size_t at = jt_max(s->at, from), matched = from < s->at ? s->matched : 0;
    /* To compare again what overlaps the last hit would make 0,0,0 in [0,0,0,0] quadratic. */
    while (at - matched < from)
        matched = pattern->borders[matched];
    while (at - matched < s->end) {
        if (matched == 0 && (at = next_candidate(s, at)) == JT_NO_HIT)
            break;
        while (matched < pattern->len &&
               (s->text[at] | pattern->folds[matched]) == pattern->bytes[matched]) {
            at++;
            matched++;
        }
        if (matched == pattern->len) {
            s->at = at;
            s->matched = matched;
            return at - matched;
        }
        at += matched == 0;
        matched = pattern->borders[matched];
    }
    return JT_NO_HIT;
}

/* ---- From hits to nodes ---------------------------------------------------------------------- */

bool jt_found_grow(const jt_query *query, jt_found_list *list)
{
    jt_heap_enter(query->heap);
    jt_found *const grown = jt_grow(query->heap, list->items, NULL, sizeof *grown, &list->capacity);
    jt_heap_leave(query->heap);
    if (grown)
        list->items = grown;
    return grown != NULL;
}

/* The decoded strings that hold the query, one by one. */
typedef struct decoded_hits {
    match_scanner scanner;
    size_t next;   /* the string to look at next */
    size_t hit;    /* within the string last found */
    size_t offset; /* of that string in the text, or JT_NO_HIT */
} decoded_hits;

static void next_decoded_hit(decoded_hits *hits, const jt_decoded *decoded)
{
    for (;;) {
        const size_t at = next_hit(&hits->scanner, decoded->strings[hits->next].start);
        if (at == JT_NO_HIT) {
            hits->offset = JT_NO_HIT;
            return;
        }
        hits->next = jt_decoded_holding(decoded, hits->next, at) + 1;
        const jt_decoded_string *const string = &decoded->strings[hits->next - 1];
        if (at + hits->scanner.pattern->len <= string[1].start) {
            hits->hit = at - string->start;
            hits->offset = jt_slot_span(string->slot).offset;
            return;
        }
    }
}

static decoded_hits first_decoded_hit(const jt_query *query, size_t from, size_t to)
{
    const jt_decoded *const decoded = &query->search->decoded;
    const size_t end = decoded->strings[jt_decoded_from_offset(decoded, to)].start;
    decoded_hits hits = {
        .scanner = scanner_start(&query->pattern, query->decoded_sieve, decoded->bytes, end, end),
        .next = jt_decoded_from_offset(decoded, from)};
    next_decoded_hit(&hits, decoded);
    return hits;
}

/*
 * Where a hit at `at` of the text is within the token in `slot`, or JT_NO_HIT if it does not count.
 * Sets *resume past all further hits that could not count either.
 */
JT_ALWAYS_INLINE size_t hit_in_token(const jt_query *query, const uint64_t *slot, size_t at,
                                     size_t *resume)
{
    const jt_range span = jt_slot_span(slot);
    const size_t quotes = jt_tape_is_string(*slot);
    const size_t start = span.offset + quotes, end = span.offset + span.len - quotes;
    if (at < start) {
        *resume = start;
        return JT_NO_HIT;
    }
    *resume = end + quotes;
    if (at + query->pattern.len > end ||
        (quotes && jt_decoded_has(&query->search->decoded, query->search->doc, slot)))
        return JT_NO_HIT;
    return at - start;
}

bool jt_collect(const jt_query *query, size_t from, size_t to, jt_cursor_level *levels,
                jt_found_list *list)
{
    const jt_search *const search = query->search;
    jt_cursor_level *cursor = jt_cursor_start(levels, search->doc);
    match_scanner typed =
        scanner_start(&query->pattern, query->text_sieve, search->text, search->len, to);
    size_t at = query->pattern.needs_escape ? JT_NO_HIT : next_hit(&typed, from);
    decoded_hits decoded = first_decoded_hit(query, from, to);

    for (size_t room = query->wanted; room > 0;) {
        const size_t offset = jt_min(at, decoded.offset);
        if (offset == JT_NO_HIT)
            break;
        size_t resume, hit = JT_NO_HIT;
        const uint64_t *const slot = jt_cursor_seek(&cursor, offset, &resume);
        if (offset == decoded.offset) {
            hit = decoded.hit;
            next_decoded_hit(&decoded, &search->decoded);
        } else {
            if (slot)
                hit = hit_in_token(query, slot, at, &resume);
            at = next_hit(&typed, resume);
        }
        const bool is_key = jt_cursor_on_key(cursor);
        if (hit == JT_NO_HIT || !(is_key ? query->in_keys : query->in_values))
            continue;
        if (list->count == list->capacity && !jt_found_grow(query, list))
            return false;
        list->items[list->count++] = (jt_found){slot, hit & INT64_MAX, is_key};
        room--;
    }
    return true;
}
