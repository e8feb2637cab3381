/* The cJSON shim against cJSON, through the entry points and flags of tests/cjson/ways.c. */
#include "shim_target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_shim(data, size);
    return 0;
}
