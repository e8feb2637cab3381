/*
 * The parts of a search. A query goes through them in this order:
 *
 *   pattern.c   picks the query's rarest bytes as probes
 *   split.c     cuts the text into pieces, if threads are to share it
 *   sift*.c     passes over the places that fail a probe; or gpu.c has a GPU do that
 *   scanner.h   confirms the hits
 *   collect.c   merges the hits in the text with those in decoded.c's copy, and finds their nodes
 */
#ifndef JT_SEARCH_SEARCH_H
#define JT_SEARCH_SEARCH_H

#include "os/thread.h"
#include "search/cursor.h"
#include "search/decoded.h"
#include "search/gpu.h"
#include "search/scanner.h"

struct jt_search {
    const jt_doc *doc;
    jt_heap heap;
    jt_settings settings;
    const uint8_t *text;
    size_t len; /* up to the root's end */
    jt_decoded decoded;
    jt_census census;
    jt_resident resident;
};

/* A jt_match in a third of the room, since touching new memory costs as much as finding it. */
typedef struct jt_found {
    const uint64_t *slot;
    uint64_t hit : 63;
    uint64_t is_key : 1;
} jt_found;

typedef struct jt_found_list {
    jt_found *items;
    size_t count;
    size_t capacity;
} jt_found_list;

typedef struct jt_query {
    const jt_search *search;
    jt_pattern pattern;
    bool in_keys, in_values;
    size_t wanted; /* one more than the cap, to learn whether there are more */
    jt_sieve text_sieve, decoded_sieve;
    jt_heap *heap;
    jt_mutex *heap_lock; /* NULL on one thread */
} jt_query;

/* The bytes that a cursor in this document needs. */
static inline size_t jt_levels_size(const jt_search *search)
{
    return (search->decoded.depth + 1) * sizeof(jt_cursor_level);
}

/* These return false if the heap refuses. */

bool jt_found_grow(const jt_query *query, jt_found_list *list);

/*
 * Appends, up to query->wanted, the nodes with a hit that starts from `from` and before `to` of the
 * text. The hits in a decoded string count as being at its opening quote.
 */
bool jt_collect(const jt_query *query, size_t from, size_t to, jt_cursor_level *levels,
                jt_found_list *list);

/* Fills an empty list from the whole text, on as many threads as a jt_options.threads allows. */
bool jt_collect_all(const jt_query *query, uint32_t threads, jt_found_list *list);

static inline void jt_found_release(jt_found_list *list, jt_heap *heap)
{
    jt_heap_release(heap, list->items, list->capacity * sizeof *list->items);
}

#endif
