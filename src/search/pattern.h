/* A query, made ready for scanning. */
#ifndef JT_SEARCH_PATTERN_H
#define JT_SEARCH_PATTERN_H

#include "os/heap.h"
#include "search/sift.h"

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

#endif
