/* The Jansson shim against Jansson, through the entry points and flags of tests/jansson/ways.c. */
#include "shim_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_shim(data, size);
    return 0;
}
