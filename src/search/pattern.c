/* Making a query ready for scanning. */
#include "search/search.h"

#define CASE_BIT 0x20

void jt_census_take(jt_census *census, const uint8_t *text, size_t len)
{
    enum { SAMPLES = 512, SAMPLE_BYTES = 64, LEAST_STRIDE = 16 * SAMPLE_BYTES };
    *census = (jt_census){0};
    const size_t stride = jt_max(len / SAMPLES, LEAST_STRIDE);
    for (size_t start = 0; start < len; start += stride)
        for (size_t i = start; i < jt_min(start + SAMPLE_BYTES, len); i++)
            census->count[text[i]]++;
}

static void find_borders(jt_pattern *pattern)
{
    size_t border = 0;
    pattern->borders[0] = pattern->borders[1] = 0;
    for (size_t i = 1; i < pattern->len; i++) {
        while (border > 0 && pattern->bytes[i] != pattern->bytes[border])
            border = pattern->borders[border];
        border += pattern->bytes[i] == pattern->bytes[border];
        pattern->borders[i + 1] = border;
    }
}

/* How often a probe on byte `i` would pass a place that the `chosen` ones pass. Low is good. */
static uint64_t pass_rate(const jt_pattern *pattern, size_t chosen, size_t i,
                          const jt_census *census)
{
    const uint8_t byte = pattern->bytes[i], fold = pattern->folds[i];
    uint64_t score = 1 + (uint64_t)census->count[byte] + (fold ? census->count[byte ^ fold] : 0);
    for (size_t p = 0; p < chosen; p++) {
        const size_t offset = pattern->probes[p].offset;
        if (offset == i)
            return UINT64_MAX;
        /* Neighbours and repeats tend to come together, so they tell less than their counts say. */
        if (offset + 1 == i || i + 1 == offset || pattern->probes[p].byte == byte)
            score *= 2;
    }
    return score;
}

/* A query with fewer bytes than there are probes has its first byte probed again. */
static void choose_probes(jt_pattern *pattern, const jt_census *census)
{
    for (size_t p = 0; p < JT_PROBES; p++) {
        size_t best = 0;
        uint64_t best_score = UINT64_MAX;
        for (size_t i = 0; i < pattern->len; i++) {
            const uint64_t score = pass_rate(pattern, p, i, census);
            if (score < best_score) {
                best = i;
                best_score = score;
            }
        }
        pattern->probes[p] = (jt_probe){best, pattern->bytes[best], pattern->folds[best]};
    }
}

static size_t pattern_bytes(const jt_pattern *pattern)
{
    const size_t reach = jt_pattern_reach(pattern);
    return jt_bounded_size((reach + UINT64_C(1)) * sizeof *pattern->borders + UINT64_C(2) * reach);
}

bool jt_pattern_init(jt_pattern *pattern, jt_str query, bool fold_case, const jt_census *census,
                     jt_heap *heap)
{
    *pattern = (jt_pattern){.len = query.len};
    pattern->borders = jt_heap_allocate(heap, pattern_bytes(pattern));
    if (!pattern->borders)
        return false;
    const size_t reach = jt_pattern_reach(pattern);
    uint8_t *const bytes = (uint8_t *)(pattern->borders + reach + 1), *const folds = bytes + reach;
    bytes[0] = folds[0] = 0xFF;
    for (size_t i = 0; i < query.len; i++) {
        const uint8_t c = (uint8_t)query.ptr[i];
        const bool is_letter = (c | CASE_BIT) >= 'a' && (c | CASE_BIT) <= 'z';
        folds[i] = fold_case && is_letter ? CASE_BIT : 0;
        bytes[i] = c | folds[i];
        pattern->needs_escape |= c < ' ' || c == '"' || c == '\\';
    }
    pattern->bytes = bytes;
    pattern->folds = folds;
    find_borders(pattern);
    choose_probes(pattern, census);
    return true;
}

void jt_pattern_release(jt_pattern *pattern, jt_heap *heap)
{
    jt_heap_release(heap, pattern->borders, pattern_bytes(pattern));
}
