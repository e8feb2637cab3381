/* The validator against a plain, recursive one. The input only seeds a schema, a pattern and
 * values. */
#include "base/str.h"
#include "fuzz.h"
#include "schema/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rng r = {jt_hash((jt_hash_seed){0, 0}, (jt_str){(const char *)data, size})};
    model_tally tally = {0};
    check_a_random_schema(&r, &tally);
    check_a_random_pattern(&r, &tally);
    return 0;
}
