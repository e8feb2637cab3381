/*
 * Sifting 64 places a step. Each probe loads the text shifted by its own offset, so that the bytes
 * which one place must have line up in one lane. For "tape", with probes on t and p:
 *
 *   text + 0   a t o p   t a p e        xor 't'   x 0 x x x 0 x
 *   text + 2   o p   t a p e            xor 'p'   x 0 x x x 0 x     or: 0 where both agree
 */
#include "search/sift.h"
#include "base/assert.h"
#include "simd/simd.h"

/* The hardware's own prefetching stops at the end of each page. */
#define PREFETCH_DISTANCE 2048

jt_candidates JT_SIMD_NAME(jt_sift)(void *context, const uint8_t *text, size_t from, size_t end)
{
    const jt_probe *const probes = context;
    const uint8_t *shifted[JT_PROBES];
    vec byte[JT_PROBES], fold[JT_PROBES];
#pragma GCC unroll 4
    for (size_t p = 0; p < JT_PROBES; p++) {
        shifted[p] = text + probes[p].offset;
        byte[p] = vec_splat(probes[p].byte);
        fold[p] = vec_splat(probes[p].fold);
    }
    for (; from + 64 <= end; from += 64) {
        jt_witness("sifted block");
        __builtin_prefetch(shifted[0] + jt_min(from + PREFETCH_DISTANCE, end - 1));
        block differences;
        FOR_EACH_VEC (i) {
            differences.part[i] = vec_splat(0);
#pragma GCC unroll 4
            for (size_t p = 0; p < JT_PROBES; p++) {
                const vec seen = vec_or(vec_load(shifted[p] + from + i * VEC_BYTES), fold[p]);
                differences.part[i] = vec_or(differences.part[i], vec_xor(seen, byte[p]));
            }
        }
        const uint64_t bits = block_equal(differences, vec_splat(0));
        if (bits)
            return (jt_candidates){from, bits};
    }
    return jt_sift_scalar(context, text, from, end);
}
