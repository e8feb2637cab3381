/* Counting a block's lines and columns. A job's workers count all their input, so this is SIMD. */
#include "simd/simd.h"
#include "stream/block.h"

jt_location JT_SIMD_NAME(jt_extent)(jt_str text)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    const size_t whole = text.len & ~(size_t)63;
    jt_location place = {1, 1};
    for (size_t at = 0; at < whole; at += 64)
        place.line +=
            (size_t)__builtin_popcountll(block_equal(block_load(bytes + at), vec_splat('\n')));

    /* Back to the last newline. All but the continuation bytes, 0x80 to 0xBF, take a column. */
    uint64_t newlines = 0;
    for (size_t at = whole; at > 0 && !newlines; at -= 64) {
        const block b = block_load(bytes + at - 64);
        newlines = block_equal(b, vec_splat('\n'));
        const uint64_t in_last_line =
            newlines ? UINT64_MAX << (63 - __builtin_clzll(newlines)) << 1 : UINT64_MAX;
        place.column += (size_t)__builtin_popcountll(
            and_not(in_last_line, block_below_signed(b, vec_splat(0xC0))));
    }
    return jt_location_after(place, (jt_str){text.ptr + whole, text.len - whole});
}
