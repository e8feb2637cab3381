/* libFuzzer's hook for mutations: half are its own, on bytes, and half know JSON. */
#include <string.h>

#include "fuzz.h"

/* What is left of an input that is shortened: at least some number of bytes below this. */
enum { SHORT_BYTES = 128 };

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/*
 * Most changes add bytes, so a corpus drifts to the longest size allowed, and a run takes time in
 * proportion. FUZZ_SHORTEN gives the percentage of mutations that first drop the end of the JSON.
 */
static bool shortens(rng *r)
{
    static long percent = -1;
    if (percent < 0) {
        const char *const setting = getenv("FUZZ_SHORTEN");
        percent = setting ? strtol(setting, NULL, 10) : 0;
    }
    return (long)rng_below(r, 100) < percent;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    static text input;
    rng r = {seed};
    const bool on_bytes = rng_one_in(&r, 2);
    text_splice(&input, 0, input.len, data, size);
    if (shortens(&r))
        shorten_json(&input, rng_below(&r, SHORT_BYTES));
    if (!on_bytes)
        fuzz_mutate(&r, &input);
    size = input.len < max_size ? input.len : max_size;
    memcpy(data, input.bytes, size);
    return on_bytes ? LLVMFuzzerMutate(data, size, max_size) : size;
}
