/* The copy of walk_loops.h for each kernel with vectors, and its batches of doubles. */
#include "escape/short.h"
#include "number/print_simd.h"
#include "tape/word.h"
#include "write/output.h"

#define WALK_HAS_VECTORS

#if VEC_BYTES >= 32
#define WALK_HAS_BATCHES

/* ---- Long compact arrays of doubles, or of points that are arrays of two to four ------------- */

enum {
    FEWEST_IN_BATCH = 8,
    WIDEST_POINT = 4,
    NUMBER_IN_BATCH = JT_DOUBLE_LENGTH + 2, /* with its comma and its share of the brackets */
    BATCH_IN_SLICE = JT_OUTPUT_SLICE / NUMBER_IN_BATCH + WIDEST_POINT,
    MOST_IN_BATCH = BATCH_IN_SLICE < (int)DOUBLE_BATCH ? BATCH_IN_SLICE : DOUBLE_BATCH
};

/* Where the text and the elements go on. `p` is NULL after a failure. */
typedef struct batch_end {
    uint8_t *p;
    const uint64_t *slot;
} batch_end;

/* A word that is no double gives NaN or an infinity, which jt_spell_doubles leaves alone. */
JT_ALWAYS_INLINE void words_to_doubles(uint64_t *doubles, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i += 4) {
        const __m256i rotated = _mm256_sub_epi64(_mm256_loadu_si256((const void *)(words + i)),
                                                 _mm256_set1_epi64x(JT_TAPE_DOUBLE));
        _mm256_storeu_si256((void *)(doubles + i), _mm256_or_si256(_mm256_srli_epi64(rotated, 1),
                                                                   _mm256_slli_epi64(rotated, 63)));
    }
}

/* An element that jt_spell_doubles left out. NULL unless the word itself holds a number. */
static JT_NOINLINE uint8_t *put_unspelled(uint8_t *p, uint64_t word)
{
    if (jt_tape_is_small_integer(word))
        return put_int64(p, jt_small_integer_of(word));
    const double value = jt_tape_double(word);
    return word >= JT_TAPE_DOUBLE ? jt_put_double(p, jt_load_native64(&value)) : NULL;
}

/* Copies the words of up to `most` points of that width. Returns how many points there were. */
JT_ALWAYS_INLINE size_t gather_points(uint64_t *words, const uint64_t *slot, size_t most,
                                      size_t width)
{
    const uint64_t tag_and_form = ~(JT_TAPE_TAG(2) - 1) | JT_TAPE_FORM_MASK;
    size_t count = 0;
    for (; count < most && (slot[count] & tag_and_form) == (JT_TAPE_ARRAY | width); count++)
        memcpy(words + count * width, jt_tape_body(slot[count]), width * sizeof *words);
    memset(words + count * width, 0, 4 * sizeof *words);
    return count;
}

/* Stops at the first element of another sort. A width of 1 stands for bare numbers. */
JT_ALWAYS_INLINE batch_end put_batches(jt_output *out, batch_end at, const uint64_t *end,
                                       size_t width)
{
    uint64_t gathered[DOUBLE_BATCH + 4], doubles[DOUBLE_BATCH];
    spelled_doubles spelled;
    while (end - at.slot >= 4) {
        const size_t most = jt_min((size_t)(end - at.slot), MOST_IN_BATCH / width);
        const size_t count =
            width == 1 ? most / 4 * 4 : gather_points(gathered, at.slot, most, width);
        const uint64_t *const words = width == 1 ? at.slot : gathered;
        const size_t numbers = jt_round_up(count * width, 4);
        words_to_doubles(doubles, words, numbers);
        const uint64_t left = JT_SIMD_NAME(jt_spell_doubles)(&spelled, doubles, numbers);
        if (count == 0 || (size_t)__builtin_popcountll(left) > numbers * 3 / 4)
            break;
        at.p = jt_output_reserve(out, at.p, (MOST_IN_BATCH - WIDEST_POINT) * NUMBER_IN_BATCH);
        if (!at.p)
            break;
        for (size_t i = 0; i < count * width; at.slot++) {
            uint8_t *p = at.p;
            if (width > 1)
                *p++ = '[';
#pragma GCC unroll 4
            for (size_t j = 0; j < width; j++, i++) {
                if (jt_likely(!(left >> i & 1)))
                    p = put_both_halves(p, spelled.digits[i], spelled.which[i]);
                else if (!(p = put_unspelled(p, words[i])))
                    return at;
                if (width > 1 && j == width - 1)
                    *p++ = ']';
                *p++ = ',';
            }
            at.p = p;
        }
    }
    return at;
}

/* Takes what it can from the start of a run of elements, each with its comma. */
static JT_NOINLINE batch_end put_many_numbers(jt_output *out, batch_end at, const uint64_t *end)
{
    const uint64_t first = *at.slot;
    if (first >= JT_TAPE_DOUBLE || at.slot[1] >= JT_TAPE_DOUBLE)
        return put_batches(out, at, end, 1);
    const size_t width = first & JT_TAPE_FORM_MASK;
    if (first < JT_TAPE_ARRAY || first >= JT_TAPE_OBJECT || width < 2 || width > WIDEST_POINT ||
        *(const uint64_t *)jt_tape_body(first) < JT_TAPE_DOUBLE)
        return at;
    return width == 2   ? put_batches(out, at, end, 2)
           : width == 3 ? put_batches(out, at, end, 3)
                        : put_batches(out, at, end, 4);
}

#endif

#include "write/walk_loops.h"

uint8_t *JT_SIMD_NAME(jt_walk)(jt_output *out, uint8_t *p, jt_value v)
{
    return walk_by_layout(out, p, v);
}
