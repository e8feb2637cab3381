#include "counted_escape.h"

#include "engine/tokens/utf8.h"
#include "escape/short.h"

static escape_uses uses;
static jt_escape_fn copy_of_jt_escape;
static bool copy_of_jt_is_utf8(const uint8_t *text, size_t len);

escape_uses JT_SIMD_NAME(count_escape)(const char *text, uint32_t flags)
{
    uint8_t written[JT_ESCAPE_GROWTH * 100 + JT_ESCAPE_SLACK];
    const uint8_t *const bytes = (const uint8_t *)text;
    uses = (escape_uses){0};
    copy_of_jt_escape(written, bytes, bytes + strlen(text), flags);
    return uses;
}

#undef JT_SIMD_NAME
#define JT_SIMD_NAME(name) copy_of_##name
#define jt_escape_rest(...) (uses.scalar_rests++, jt_escape_rest(__VA_ARGS__))
#define special_bits(v, flags) (uses.option_vectors++, special_bits(v, flags))
#define utf8_faults(v, before) (uses.utf8_vectors++, utf8_faults(v, before))
#include "escape/escape.simd.c" /* NOLINT(bugprone-suspicious-include) */
