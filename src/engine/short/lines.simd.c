/*
 * The short engine on a stream's lines. All the lines in JT_SHORT_BYTES of text share one sweep,
 * and each is found to end where its value does, so nothing searches for newlines.
 */
#include "engine/lines.h"
#include "engine/short/grammar.h"

/* Prefetches the text of the sweep after next. A prefetch never faults, even past the end. */
JT_ALWAYS_INLINE void prefetch_later_line(const uint8_t *line)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        __builtin_prefetch(line + 2 * JT_SHORT_BYTES + 64 * i);
}

JT_ALWAYS_INLINE size_t parse_short_lines(jt_builder *b, jt_line_batch *batch, size_t from,
                                          bool spans)
{
    short_text t;
    uint64_t waiting[WAITING_WORDS];
    const uint8_t *const text = (const uint8_t *)batch->text.ptr + from;
    const size_t len = jt_min(batch->text.len - from, JT_SHORT_BYTES >> spans);
    const size_t starts_before = jt_min(len, batch->starts_before - from);
    start_short(&t, b, text, len);
    for (size_t start = 0;;) {
        prefetch_later_line(text + start);
        short_cursor c = {start, waiting, start, spans, true};
        if (jt_unlikely((t.copy[start] | 0x20) != '{' ||
                        !(c.at = take_short_root(&t, c, t.copy[start])) ||
                        !comes_next(&t, &c, '\n')))
            return start;
        const size_t taken = c.at + 1 - start;
        jt_line_batch_add(batch, waiting, spans, t.copy + c.at, taken);
        start += taken;
        /* A line that the sweep cuts off is parsed twice, so none is begun near its end. */
        if (jt_unlikely(start >= starts_before || taken > len - start || batch->next == batch->end))
            return start;
    }
}

jt_short_lines_fn JT_SIMD_NAME(jt_short_lines), JT_SIMD_NAME(jt_short_lines_with_spans);

size_t JT_SIMD_NAME(jt_short_lines)(jt_builder *b, jt_line_batch *batch, size_t from)
{
    return parse_short_lines(b, batch, from, false);
}

size_t JT_SIMD_NAME(jt_short_lines_with_spans)(jt_builder *b, jt_line_batch *batch, size_t from)
{
    return parse_short_lines(b, batch, from, true);
}
