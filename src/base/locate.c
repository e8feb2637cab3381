/* From a byte offset to a line and a column. */
#include "base/str.h"

#include "base/unicode.h"

/* Most CPUs have vectors this wide. For the others the compiler makes a loop. */
typedef uint8_t count_vector __attribute__((vector_size(16)));

JT_ALWAYS_INLINE count_vector matching_bytes(const uint8_t *p, uint8_t mask, uint8_t wanted)
{
    count_vector bytes;
    memcpy(&bytes, p, sizeof bytes);
    return (count_vector)((bytes & mask) == wanted);
}

JT_ALWAYS_INLINE size_t sum_of_bytes(count_vector sums)
{
    const uint64_t even_bytes = 0x00FF00FF00FF00FF;
    uint64_t halves[2];
    memcpy(halves, &sums, sizeof halves);
    const uint64_t pairs = (halves[0] & even_bytes) + (halves[0] >> 8 & even_bytes) +
                           (halves[1] & even_bytes) + (halves[1] >> 8 & even_bytes);
    return (size_t)(pairs * 0x0001000100010001 >> 48);
}

/* How many bytes have `wanted` under `mask`. A match is -1, and a byte can count 255 of them. */
JT_ALWAYS_INLINE size_t count_bytes(const uint8_t *p, size_t len, uint8_t mask, uint8_t wanted)
{
    enum { STEP = sizeof(count_vector), ROUND = 252 * STEP };
    size_t total = 0;
    while (len >= STEP) {
        size_t round = jt_min(len, ROUND) & ~(size_t)(STEP - 1);
        len -= round;
        count_vector sums = {0};
        for (; round >= 4 * STEP; round -= 4 * STEP, p += 4 * STEP)
            sums -= (matching_bytes(p, mask, wanted) + matching_bytes(p + STEP, mask, wanted)) +
                    (matching_bytes(p + 2 * STEP, mask, wanted) +
                     matching_bytes(p + 3 * STEP, mask, wanted));
        for (; round > 0; round -= STEP, p += STEP)
            sums -= matching_bytes(p, mask, wanted);
        total += sum_of_bytes(sums);
    }
    for (size_t i = 0; i < len; i++)
        total += (p[i] & mask) == wanted;
    return total;
}

jt_location jt_location_after(jt_location place, jt_str text)
{
    /* A slice at a time, so that the later looks at it find it in the cache. */
    enum { SLICE = 16384 };
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    for (size_t at = 0; at < text.len;) {
        const size_t end = jt_min(at + SLICE, text.len);
        const uint8_t *const first = memchr(bytes + at, '\n', end - at);
        if (first) {
            place.line += count_bytes(first, (size_t)(bytes + end - first), 0xFF, '\n');
            place.column = 1;
            for (at = end; bytes[at - 1] != '\n';)
                at--;
        }
        place.column += end - at - count_bytes(bytes + at, end - at, 0xC0, 0x80);
        at = end;
    }
    return place;
}

jt_location jt_locate(const char *text, size_t len, size_t offset)
{
    const jt_location start = {1, 1};
    if (!text)
        return start;
    offset = jt_min(offset, len);
    const size_t mark = jt_min(jt_bom_length((const uint8_t *)text, len), offset);
    return jt_location_after(start, (jt_str){text + mark, offset - mark});
}
