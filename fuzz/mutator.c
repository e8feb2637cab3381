/* libFuzzer's hook for mutations: half are its own, on bytes, and half know JSON. */
#include <string.h>

#include "fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    rng r = {seed};
    if (rng_one_in(&r, 2))
        return LLVMFuzzerMutate(data, size, max_size);
    text input = {0};
    text_append(&input, data, size);
    fuzz_mutate(&r, &input);
    size = input.len < max_size ? input.len : max_size;
    memcpy(data, input.bytes, size);
    text_free(&input);
    return size;
}
