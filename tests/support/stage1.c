#include "support/stage1.h"

#include "engine/kernel.h"
#include "support/must.h"
#include "support/text.h"

/* The length of the well-formed character at `s`, or 0. From table 3-7 of the Unicode standard. */
static size_t character_length(const uint8_t *s)
{
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xC2 || s[0] > 0xF4)
        return 0;
    const uint8_t low = s[0] == 0xE0 ? 0xA0 : s[0] == 0xF0 ? 0x90 : 0x80;
    const uint8_t high = s[0] == 0xED ? 0x9F : s[0] == 0xF4 ? 0x8F : 0xBF;
    const size_t len = s[0] < 0xE0 ? 2 : s[0] < 0xF0 ? 3 : 4;
    for (size_t i = 1; i < len; i++)
        if (s[i] < (i == 1 ? low : 0x80) || s[i] > (i == 1 ? high : 0xBF))
            return 0;
    return len;
}

/* Where the first ill-formed character starts, or SIZE_MAX. `t` ends in ASCII. */
static size_t first_bad_character(const text *t)
{
    for (size_t at = 0, len; at < t->len; at += len)
        if (!(len = character_length((const uint8_t *)t->bytes + at)))
            return at;
    return SIZE_MAX;
}

typedef enum verdict { SKIPPED, INDEXED, FAULTY } verdict;

static verdict step_in_string(jt_carry *state, uint8_t c)
{
    const bool escaped = state->escaped, first_backslash = c == '\\' && !state->backslash_found;
    state->escaped = c == '\\' && !escaped;
    state->in_string = c != '"' || escaped;
    state->backslash_found = state->in_string && (state->backslash_found || c == '\\');
    return c < 0x20 ? FAULTY : first_backslash || !state->in_string ? INDEXED : SKIPPED;
}

static verdict step_outside(jt_carry *state, uint8_t c)
{
    const bool space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    if (c == '\\' || (c < 0x20 && !space))
        return FAULTY;
    const bool bracket = c == '{' || c == '}' || c == '[' || c == ']';
    const bool scalar = !space && !bracket && c != ':' && c != ',' && c != '"';
    const bool indexed = (state->in_scalar && !scalar) || (state->in_space && !space);
    state->in_string = c == '"';
    state->in_scalar = scalar;
    state->in_space = space;
    return indexed ? INDEXED : SKIPPED;
}

static size_t reference_index(const uint8_t *bytes, size_t len, jt_carry *state,
                              uint16_t *positions)
{
    size_t count = 0;
    for (size_t i = 0; i < len; i++) {
        const verdict v =
            state->in_string ? step_in_string(state, bytes[i]) : step_outside(state, bytes[i]);
        if (v == FAULTY)
            return JT_INDEX_FAULT;
        if (v == INDEXED)
            positions[count++] = (uint16_t)i;
    }
    state->last_bytes = jt_load32(bytes + len - 4);
    return count;
}

static bool same_carry(const jt_carry *a, const jt_carry *b)
{
    return a->last_bytes == b->last_bytes && a->in_string == b->in_string &&
           a->escaped == b->escaped && a->backslash_found == b->backslash_found &&
           a->in_scalar == b->in_scalar && a->in_space == b->in_space;
}

static const char *compare_windows(jt_index_fn *index, const text *t, size_t bytes,
                                   uint16_t *expected, uint16_t *positions)
{
    const size_t bad_character = first_bad_character(t);
    jt_carry state = {0}, carry = {0};
    for (size_t at = 0; at < t->len; at += bytes) {
        const uint8_t *const window = (const uint8_t *)t->bytes + at;
        const size_t expected_count = reference_index(window, bytes, &state, expected);
        const size_t count = index(window, bytes, &carry, positions);
        /* A character that starts in the last three bytes may show as bad only in the next. */
        const bool may_fail = expected_count == JT_INDEX_FAULT || bad_character < at + bytes;
        const bool must_fail = expected_count == JT_INDEX_FAULT || bad_character < at + bytes - 3;
        if (count == JT_INDEX_FAULT)
            return may_fail ? NULL : "stage 1 finds a fault where there is none";
        if (must_fail)
            return "stage 1 misses a fault";
        if (count != expected_count || memcmp(positions, expected, count * sizeof *positions) != 0)
            return "stage 1 gives wrong positions";
        if (!same_carry(&carry, &state))
            return "stage 1 leaves a wrong carry";
    }
    return NULL;
}

const char *compare_stage1(const char *kernel, const char *bytes, size_t len, size_t window_bytes)
{
    const jt_kernel *const chosen = jt_kernel_choose(kernel, NULL);
    MUST(chosen && chosen->index);
    text padded = {0};
    text_append(&padded, bytes, len);
    text_repeat(&padded, " ", (len + 3) / window_bytes * window_bytes + window_bytes - len);
    uint16_t *const expected = malloc(window_bytes * sizeof *expected);
    uint16_t *const positions = malloc((window_bytes + JT_POSITIONS_SLACK) * sizeof *positions);
    MUST(expected && positions);
    const char *const what =
        compare_windows(chosen->index, &padded, window_bytes, expected, positions);
    free(positions);
    free(expected);
    text_free(&padded);
    return what;
}
