/* Sifting without SIMD, and the choice of a kernel's sift. */
#include "search/sift.h"

#include "base/compiler.h"

#define EACH_BYTE 0x0101010101010101u

/* Whether any of the eight places from `text` passes every probe. */
static bool any_of_eight_passes(const jt_probe *probes, const uint8_t *text)
{
    uint64_t differences = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < JT_PROBES; i++)
        differences |= (jt_load64(text + probes[i].offset) | probes[i].fold * EACH_BYTE) ^
                       probes[i].byte * EACH_BYTE;
    /* Taking 1 from each byte sets a top bit that was clear only if some byte is zero. */
    return ((differences - EACH_BYTE) & ~differences & 0x80 * EACH_BYTE) != 0;
}

static bool passes(const jt_probe *probes, const uint8_t *text)
{
    for (size_t i = 0; i < JT_PROBES; i++)
        if ((text[probes[i].offset] | probes[i].fold) != probes[i].byte)
            return false;
    return true;
}

jt_candidates jt_sift_scalar(void *context, const uint8_t *text, size_t from, size_t end)
{
    const jt_probe *const probes = context;
    while (from + 8 <= end && !any_of_eight_passes(probes, text + from))
        from += 8;
    while (from < end && !passes(probes, text + from))
        from++;
    return (jt_candidates){from, from < end};
}

#define SIFT_ENTRY(name) jt_sift_##name,

jt_sift_fn *jt_sift_of(const jt_kernel *kernel)
{
    static jt_sift_fn *const sifts[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(SIFT_ENTRY)
                                                           jt_sift_scalar};
    return sifts[kernel->id];
}
