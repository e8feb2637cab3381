/*
 * The parts of a search. A query goes through them in this order:
 *
 *   pattern.c   picks the query's rarest bytes as probes
 *   split.c     cuts the text into pieces, if threads are to share it
 *   sift*.c     passes over the places that fail a probe; or gpu.c has a GPU do that
 *   collect.c   confirms the hits in the text and in decoded.c's copy, and finds their nodes
 */
#ifndef JT_SEARCH_SEARCH_H
#define JT_SEARCH_SEARCH_H

#include "device/plugin.h"
#include "document/options.h"
#include "os/heap.h"
#include "search/sift.h"
#include "search/slots.h"

/* ---- pattern.c: a query, made ready for scanning --------------------------------------------- */

/* How often each byte occurs in a sample of a text. */
typedef struct jt_census {
    uint32_t count[256];
} jt_census;

void jt_census_take(jt_census *census, const uint8_t *text, size_t len);

/*
 * Byte i of the query matches c if (c | folds[i]) == bytes[i]. A fold is 0x20 for a letter of
 * either case, and otherwise 0. The empty query gets one such pair that matches all, for its
 * probes.
 */
typedef struct jt_pattern {
    size_t len;
    const uint8_t *bytes;
    const uint8_t *folds;
    size_t *borders; /* [n]: the longest proper prefix of the first n bytes that also ends them */
    jt_probe probes[JT_PROBES]; /* the rarest first */
    bool needs_escape;          /* it has a byte that no token holds as typed */
} jt_pattern;

bool jt_pattern_init(jt_pattern *pattern, jt_str query, bool fold_case, const jt_census *census,
                     jt_heap *heap);
void jt_pattern_release(jt_pattern *pattern, jt_heap *heap);

/* The bytes that the pattern looks at from a place. */
static inline size_t jt_pattern_reach(const jt_pattern *pattern)
{
    return pattern->len > 0 ? pattern->len : 1;
}

/* ---- decoded.c ------------------------------------------------------------------------------- */

/*
 * The strings that do not read as they were typed: those with escapes, and those in which
 * JT_REPLACE_BAD_UNICODE replaced bytes. A query ignores them in the text, and scans this copy of
 * their decoded forms, end to end and in document order.
 */

typedef struct jt_decoded_string {
    const uint64_t *slot;
    size_t start; /* in `bytes`; it ends where the next one starts */
} jt_decoded_string;

typedef struct jt_decoded {
    uint8_t *bytes;
    size_t len;
    jt_decoded_string *strings; /* `count` of them, and one more that marks the end */
    size_t count;
    size_t capacity;
    bool any_of_typed_length; /* only replaced bytes can leave a string's length the same */
    size_t depth;             /* of the document, which the same walk finds */
} jt_decoded;

/* Fills a zeroed `decoded`, which is to be released even if the heap refuses. */
bool jt_decoded_gather(jt_decoded *decoded, const jt_doc *doc, jt_heap *heap);
void jt_decoded_release(jt_decoded *decoded, jt_heap *heap);

/* The first string whose opening quote is at `offset` of the text or later; or `count`. */
size_t jt_decoded_from_offset(const jt_decoded *decoded, size_t offset);

/* The string that holds byte `position` of `bytes`, which is string `low` or a later one. */
size_t jt_decoded_holding(const jt_decoded *decoded, size_t low, size_t position);

/* Whether the string in `slot` is one of these. */
static inline bool jt_decoded_has(const jt_decoded *decoded, const jt_doc *doc,
                                  const uint64_t *slot)
{
    const jt_range span = jt_slot_span(slot);
    if (jt_tape_string(doc, *slot).len != span.len - 2)
        return true;
    return decoded->any_of_typed_length &&
           decoded->strings[jt_decoded_from_offset(decoded, span.offset)].slot == slot;
}

/* ---- gpu.c: a text that stays on the GPU, which sifts it in place of a CPU kernel ------------ */

typedef enum jt_resident_part {
    JT_RESIDENT_TEXT,
    JT_RESIDENT_DECODED,
    JT_RESIDENT_PARTS
} jt_resident_part;

typedef struct jt_resident {
    const jt_plugin *plugin; /* NULL if the CPU is to search */
    jt_gpu_report report;
    struct {
        jt_plugin_text *text; /* NULL if the part is empty */
        uint32_t *offsets;
        size_t batch_hits;
    } parts[JT_RESIDENT_PARTS];
} jt_resident;

/* Uploads the parts if the settings call for it, and reports. False only if the heap refuses. */
bool jt_resident_upload(jt_resident *resident, const jt_str parts[JT_RESIDENT_PARTS],
                        const jt_settings *settings, jt_heap *heap);

/* Leaves the report. Takes a zeroed or released `resident` too. */
void jt_resident_release(jt_resident *resident, jt_heap *heap);

/* One query's way through one part. */
typedef struct jt_resident_scan {
    jt_resident *resident;
    jt_resident_part part;
    jt_needle needle;
    size_t shift;  /* where in the query the needle starts */
    size_t stride; /* how many places to ask for next */
    jt_hit_batch batch;
    size_t taken; /* of the batch */
} jt_resident_scan;

jt_resident_scan jt_resident_scan_start(jt_resident *resident, jt_resident_part part,
                                        const jt_pattern *pattern);

/* Its context is a jt_resident_scan. If the device fails, the report says so, and hits just end. */
jt_sift_fn jt_resident_sift;

/* ---- A search, and a query of it ------------------------------------------------------------- */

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

/* A stored match. It is small because touching new memory is as slow as the search itself. */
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

typedef struct jt_sieve {
    jt_sift_fn *sift;
    void *context;
} jt_sieve;

typedef struct jt_query {
    const jt_search *search;
    jt_pattern pattern;
    bool in_keys, in_values;
    size_t wanted; /* one more than the cap, to learn whether there are more */
    jt_sieve text_sieve, decoded_sieve;
    jt_heap *heap;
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
