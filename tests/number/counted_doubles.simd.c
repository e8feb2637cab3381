#include "counted_doubles.h"

#include "number/print_simd.h"

static doubles_printed printed;
static uint8_t *copy_of_jt_put_doubles(uint8_t *p, const void *values, size_t count);
#if VEC_BYTES >= 32
static uint64_t copy_of_jt_spell_doubles(spelled_doubles *out, const void *values, size_t count);
#endif

doubles_printed JT_SIMD_NAME(count_doubles)(const double *values, size_t count)
{
    uint8_t text[100 * (JT_DOUBLE_LENGTH + 1) + JT_NUMBER_ROOM];
    printed = (doubles_printed){.has_batches = VEC_BYTES >= 32};
    copy_of_jt_put_doubles(text, values, count);
    return printed;
}

#undef JT_SIMD_NAME
#define JT_SIMD_NAME(name) copy_of_##name
#define put_common_double(p, bits) (printed.singly++, put_common_double(p, bits))
#define jt_put_double(p, bits) (printed.plainly++, jt_put_double(p, bits))
#include "number/doubles.simd.c" /* NOLINT(bugprone-suspicious-include) */
