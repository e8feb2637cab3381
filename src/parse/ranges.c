/* Claiming ranges of a text, and producing them on the CPU. */
#include "engine/segment.h"
#include "parse/threads.h"

/* Finds the first cut in the stretches from `i` to before `end`. False if they have no comma. */
static bool find_first_cut(const jt_ranges *p, size_t i, size_t end, size_t *cut)
{
    const uint8_t *const text = p->whole.text;
    for (; i < end; i++) {
        const size_t from = jt_stretch_start(p, i), to = jt_stretch_start(p, i + 1);
        const size_t comma = jt_find_cut(
            text, from, to,
            p->in_string ? p->in_string[i] : jt_guess_in_string(text, from, p->whole.end));
        if (comma < to) {
            *cut = comma;
            return true;
        }
    }
    return false;
}

size_t jt_ranges_portion(const jt_ranges *p, size_t parts, size_t least, size_t most)
{
    const size_t left = p->count - jt_min(atomic_load(&p->claimed), p->count);
    return jt_min(jt_max(left / parts, least), most);
}

jt_share *jt_ranges_claim(jt_ranges *p, size_t stretches)
{
    for (;;) {
        const size_t first = atomic_fetch_add(&p->claimed, stretches);
        if (first >= p->count || first > atomic_load(&p->first_failure))
            return NULL;
        const size_t end = jt_min(first + stretches, p->count);
        jt_text_range range = p->whole;
        range.cut_before = first > 0;
        /* For want of a comma, these stretches may be part of an earlier range. */
        if (range.cut_before && !find_first_cut(p, first, end, &range.begin))
            continue;
        range.cut_after = find_first_cut(p, end, p->count, &range.end);
        p->shares[first].range = range;
        return &p->shares[first];
    }
}

void jt_ranges_produce(jt_ranges *p, size_t thread, jt_share *share)
{
    /* The root of a text without cuts belongs in the first builder. No other thread uses it. */
    const bool is_cut = share->range.cut_before || share->range.cut_after;
    jt_producer producer = *p->producer;
    producer.builder = p->builders[is_cut ? thread : 0];

    /* Whichever failure is stored, only ranges after a failed one are skipped. */
    const size_t i = (size_t)(share - p->shares);
    if (i < atomic_load(&p->first_failure) &&
        !jt_produce(&producer, share->range, &share->segment) && i < atomic_load(&p->first_failure))
        atomic_store(&p->first_failure, i);
}

/* Portions shrink towards the end, so that all finish together. */
bool jt_ranges_produce_next(jt_ranges *p, size_t thread)
{
    jt_share *const share =
        jt_ranges_claim(p, jt_ranges_portion(p, 8 * p->threads, 1, p->most_stretches));
    if (share)
        jt_ranges_produce(p, thread, share);
    return share;
}
