/* From hits to nodes. */
#include "os/grow.h"
#include "search/search.h"

bool jt_found_grow(const jt_query *query, jt_found_list *list)
{
    if (query->heap_lock)
        jt_mutex_lock(query->heap_lock);
    jt_found *const grown = jt_grow(query->heap, list->items, NULL, sizeof *grown, &list->capacity);
    if (query->heap_lock)
        jt_mutex_unlock(query->heap_lock);
    if (grown)
        list->items = grown;
    return grown != NULL;
}

/* The decoded strings that hold the query, one by one. */
typedef struct decoded_hits {
    jt_match_scanner scanner;
    size_t next;   /* the string to look at next */
    size_t hit;    /* within the string last found */
    size_t offset; /* of that string in the text, or JT_NO_HIT */
} decoded_hits;

static void next_decoded_hit(decoded_hits *hits, const jt_decoded *decoded)
{
    for (;;) {
        const size_t at = jt_next_hit(&hits->scanner, decoded->strings[hits->next].start);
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
    decoded_hits hits = {.scanner = jt_scanner_start(&query->pattern, query->decoded_sieve,
                                                     decoded->bytes, end, end),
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
    jt_match_scanner typed =
        jt_scanner_start(&query->pattern, query->text_sieve, search->text, search->len, to);
    size_t at = query->pattern.needs_escape ? JT_NO_HIT : jt_next_hit(&typed, from);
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
            at = jt_next_hit(&typed, resume);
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
