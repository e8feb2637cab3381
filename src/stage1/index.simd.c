/* Stage 1: 64 bytes a step. window.h says what it indexes, and what it refuses. */
#include "stage1/index.h"

#include "stage1/classify.h"
#include "stage1/escapes.h"
#include "stage1/positions.h"
#include "stage1/utf8.h"

/* A jt_carry in the form that the steps use, and the faults so far. */
typedef struct scan {
    uint64_t in_string; /* all ones or none; the next four are 1 or 0 */
    uint64_t escaped, backslash_found, in_scalar, in_space;
    uint64_t faults;
    vec before, unfinished, utf8_faults;
} scan;

JT_ALWAYS_INLINE scan scan_from(const jt_carry *carry)
{
    const vec before = vec_splat32(carry->last_bytes);
    return (scan){
        .in_string = 0 - (uint64_t)carry->in_string,
        .escaped = carry->escaped,
        .backslash_found = carry->backslash_found,
        .in_scalar = carry->in_scalar,
        .in_space = carry->in_space,
        .before = before,
        .unfinished = utf8_unfinished(before),
        .utf8_faults = vec_splat(0),
    };
}

JT_ALWAYS_INLINE jt_carry carry_from(const scan *s, const uint8_t *end)
{
    return (jt_carry){jt_load32(end - 4),      s->in_string != 0, s->escaped != 0,
                      s->backslash_found != 0, s->in_scalar != 0, s->in_space != 0};
}

JT_ALWAYS_INLINE void check_utf8(scan *s, block b)
{
    const vec last = b.part[BLOCK_VECS - 1];
    if (jt_likely(block_is_ascii(b))) {
        s->utf8_faults = vec_or(s->utf8_faults, s->unfinished);
    } else {
        FOR_EACH_VEC (i)
            s->utf8_faults =
                vec_or(s->utf8_faults, utf8_faults(b.part[i], i ? b.part[i - 1] : s->before));
        s->unfinished = utf8_unfinished(last);
    }
    s->before = last;
}

/* The byte after each run of set bits. */
JT_ALWAYS_INLINE uint64_t after_runs(uint64_t bits, uint64_t *carry)
{
    const uint64_t after = (bits * 2 + *carry) & ~bits;
    *carry = bits >> 63;
    return after;
}

/*
 *     text        {"a":12, "b"}
 *     quotes      .1.1.....1.1.
 *     in_string   .11......11..     the prefix-xor of the quotes
 *     scalars     .....11......
 *     indexed     ...1...1.1.1.
 */
JT_ALWAYS_INLINE uint64_t find_positions(scan *s, const classifier *c, block b)
{
    const uint64_t backslashes = block_equal(b, c->backslash);
    uint64_t quotes = block_equal(b, c->quote);
    uint64_t in_string, indexed;
    if (jt_likely(!(backslashes | s->backslash_found))) {
        in_string = prefix_xor(quotes) ^ s->in_string;
        indexed = quotes & ~in_string;
    } else {
        quotes &= ~find_escaped(backslashes, &s->escaped);
        in_string = prefix_xor(quotes) ^ s->in_string;
        const uint64_t starts = (quotes & in_string) | (s->in_string & (s->backslash_found ^ 1));
        bool still_plain;
        indexed = (quotes & ~in_string) |
                  find_first_backslashes(backslashes, in_string, starts, &still_plain);
        s->backslash_found = (in_string >> 63) - still_plain;
        s->faults |= backslashes & ~in_string;
    }
    s->in_string = (uint64_t)((int64_t)in_string >> 63);

    const uint64_t spaces = find_spaces(c, b) & ~in_string;
    const uint64_t scalars = ~(in_string | quotes | spaces | find_punctuation(c, b));
    s->faults |= block_at_most(b, c->last_control) & ~spaces;
    return indexed | after_runs(scalars, &s->in_scalar) | after_runs(spaces, &s->in_space);
}

size_t JT_SIMD_NAME(jt_index)(const uint8_t *text, size_t bytes, jt_carry *carry,
                              uint16_t *positions)
{
    const classifier c = classifier_new();
    scan s = scan_from(carry);
    uint16_t *out = positions;
    /* A block's positions are written one step late, when the branches on them need not wait. */
    uint64_t pending = 0;
    for (size_t at = 0; at < bytes; at += JT_BLOCK_BYTES) {
        const block b = block_load(text + at);
        check_utf8(&s, b);
        const uint64_t found = find_positions(&s, &c, b);
        out = write_positions(out, pending, at - JT_BLOCK_BYTES);
        pending = found;
    }
    out = write_positions(out, pending, bytes - JT_BLOCK_BYTES);
    *carry = carry_from(&s, text + bytes);
    const uint64_t all_bytes = UINT64_MAX >> (64 - VEC_BYTES);
    if (s.faults || vec_bits(vec_equal(s.utf8_faults, vec_splat(0))) != all_bytes)
        return JT_INDEX_FAULT;
    return (size_t)(out - positions);
}

size_t JT_SIMD_NAME(jt_index_to_fault)(const uint8_t *text, size_t *bytes, jt_carry *carry,
                                       uint16_t *positions)
{
    const classifier c = classifier_new();
    scan s = scan_from(carry);
    uint16_t *out = positions;
    size_t at = 0;
    for (; at < *bytes && !s.faults; at += JT_BLOCK_BYTES) {
        const block b = block_load(text + at);
        match well_formed[BLOCK_VECS];
        FOR_EACH_VEC (i)
            well_formed[i] =
                vec_equal(utf8_faults(b.part[i], i ? b.part[i - 1] : s.before), vec_splat(0));
        s.before = b.part[BLOCK_VECS - 1];
        s.faults = ~block_bits(well_formed);
        const uint64_t found = find_positions(&s, &c, b);
        out = write_positions(out, found & (s.faults - 1) & ~s.faults, at);
    }
    *carry = carry_from(&s, text + at);
    *bytes = s.faults ? at - JT_BLOCK_BYTES + lowest_bit(s.faults) : at;
    return (size_t)(out - positions);
}
