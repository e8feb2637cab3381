/*
 * The hits of a pattern in a run of bytes, in order. This is Knuth, Morris and Pratt's matcher,
 * which never steps back in the text, and so is linear for any query. Whenever it has no part of
 * the query in hand, a sift, on the CPU or the GPU, takes it to the next likely place.
 */
#ifndef JT_SEARCH_SCANNER_H
#define JT_SEARCH_SCANNER_H

#include "base/compiler.h"
#include "search/pattern.h"

#define JT_NO_HIT SIZE_MAX

typedef struct jt_sieve {
    jt_sift_fn *sift;
    void *context;
} jt_sieve;

typedef struct jt_match_scanner {
    const jt_pattern *pattern;
    jt_sieve sieve;
    const uint8_t *text;
    size_t end;     /* hits start before this */
    size_t at;      /* the next byte to compare */
    size_t matched; /* how many of the bytes before `at` begin the query */
    jt_candidates candidates;
} jt_match_scanner;

/* For the hits that start before `to`, and lie within the `len` bytes of `text`. */
static inline jt_match_scanner jt_scanner_start(const jt_pattern *pattern, jt_sieve sieve,
                                                const uint8_t *text, size_t len, size_t to)
{
    const size_t reach = jt_pattern_reach(pattern);
    const size_t end = reach > len ? 0 : jt_min(to, len - reach + 1);
    return (jt_match_scanner){.pattern = pattern, .sieve = sieve, .text = text, .end = end};
}

JT_ALWAYS_INLINE size_t jt_next_candidate(jt_match_scanner *s, size_t from)
{
    const size_t passed = from - s->candidates.base;
    if (passed < 64 && s->candidates.bits >> passed)
        return from + (size_t)__builtin_ctzll(s->candidates.bits >> passed);
    s->candidates = s->sieve.sift(s->sieve.context, s->text, from, s->end);
    return s->candidates.bits ? s->candidates.base + (size_t)__builtin_ctzll(s->candidates.bits)
                              : JT_NO_HIT;
}

/* The first hit at `from` or later. `from` is past the hit before. JT_NO_HIT ends the scan. */
JT_ALWAYS_INLINE size_t jt_next_hit(jt_match_scanner *s, size_t from)
{
    const jt_pattern *const pattern = s->pattern;
    size_t at = jt_max(s->at, from), matched = from < s->at ? s->matched : 0;
    /* What overlaps the last hit is not compared again, or 0,0,0 in [0,0,0,0] would be quadratic.
     */
    while (at - matched < from)
        matched = pattern->borders[matched];
    while (at - matched < s->end) {
        if (matched == 0 && (at = jt_next_candidate(s, at)) == JT_NO_HIT)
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

#endif
