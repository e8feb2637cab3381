/* The short engine on one text. grammar.h explains it. */
#include "engine/short/grammar.h"

JT_ALWAYS_INLINE size_t parse_short(jt_builder *b, const uint8_t *text, size_t len, bool spans)
{
    short_text t;
    uint64_t waiting[WAITING_WORDS];
    start_short(&t, b, text, len);
    const size_t end = take_short_root(&t, (short_cursor){.top = waiting, .spans = spans}, text[0]);
    if (jt_unlikely(!end))
        return 0;
    b->root[0] = waiting[0];
    if (spans)
        b->root[1] = waiting[1];
    return end;
}

jt_short_fn JT_SIMD_NAME(jt_short), JT_SIMD_NAME(jt_short_with_spans);

size_t JT_SIMD_NAME(jt_short)(jt_builder *b, const uint8_t *text, size_t len)
{
    return parse_short(b, text, len, false);
}

/* Its slots are twice as large, so only half as much text is sure to fit the stack. */
size_t JT_SIMD_NAME(jt_short_with_spans)(jt_builder *b, const uint8_t *text, size_t len)
{
    return !JT_IS_CORE && len <= JT_SHORT_BYTES / 2 ? parse_short(b, text, len, true) : 0;
}
