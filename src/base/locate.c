/* From a byte offset to a line and a column. */
#include "base/unicode.h"
#include "jtape.h"

/* How many bytes have `wanted` under `mask`. Fixed rounds with a byte-wide sum vectorise well. */
JT_ALWAYS_INLINE size_t count_bytes(const uint8_t *p, size_t len, uint8_t mask, uint8_t wanted)
{
    enum { ROUND = 224 };
    size_t total = 0;
    for (; len >= ROUND; p += ROUND, len -= ROUND) {
        uint8_t sum = 0;
        for (size_t i = 0; i < ROUND; i++)
            sum = (uint8_t)(sum + ((p[i] & mask) == wanted));
        total += sum;
    }
    for (size_t i = 0; i < len; i++)
        total += (p[i] & mask) == wanted;
    return total;
}

jt_location jt_locate(const char *text, size_t len, size_t offset)
{
    /* A slice at a time, so that the second look at it finds it in the cache. */
    enum { SLICE = 16384 };
    jt_location place = {1, 1};
    if (!text)
        return place;
    const uint8_t *const bytes = (const uint8_t *)text;
    offset = jt_min(offset, len);
    for (size_t at = jt_bom_length(bytes, len); at < offset;) {
        const size_t end = jt_min(at + SLICE, offset);
        const size_t newlines = count_bytes(bytes + at, end - at, 0xFF, '\n');
        if (newlines) {
            place = (jt_location){place.line + newlines, 1};
            for (at = end; bytes[at - 1] != '\n';)
                at--;
        }
        place.column += end - at - count_bytes(bytes + at, end - at, 0xC0, 0x80);
        at = end;
    }
    return place;
}
