/* Stage 1: 64 bytes a step. window.h says what it indexes, and what it refuses. */
#include "base/assert.h"
#include "engine/tokens/utf8.h"
#include "engine/two_pass/positions.h"
#include "os/platform.h"

#ifdef JT_TINY
enum { BATCH_BLOCKS = 5, FEW_BLOCKS = 1, SAMPLE_STRIDE = 2 };
#else
enum { BATCH_BLOCKS = 128, FEW_BLOCKS = 16, SAMPLE_STRIDE = 11 };
#endif

/* A prefetch never faults, so it may name what lies past the text. */
enum { PREFETCH_BYTES = 4096 };

/* Whitespace and punctuation, by one table lookup on each byte's low nibble. */

typedef struct classifier {
    vec spaces, punctuation, space, quote, backslash;
} classifier;

/* No two bytes of a class share a low nibble, so a member finds itself in the table. */
JT_ALWAYS_INLINE classifier classifier_new(void)
{
    static const uint8_t spaces[16] = {[0] = ' ', [0x9] = '\t', [0xA] = '\n', [0xD] = '\r'};
    static const uint8_t punctuation[16] = {[0xA] = ':', [0xB] = '{', [0xC] = ',', [0xD] = '}'};
    classifier c = {vec_table(spaces), vec_table(punctuation), vec_splat(' '), vec_splat('"'),
                    vec_splat('\\')};
    vec_keep(c.spaces);
    vec_keep(c.punctuation);
    vec_keep(c.space);
    vec_keep(c.quote);
    vec_keep(c.backslash);
    return c;
}

JT_ALWAYS_INLINE uint64_t find_spaces(const classifier *c, block b)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_equal(vec_lookup(c->spaces, b.part[i]), b.part[i]);
    return block_bits(m);
}

/*
 * Setting 0x20 folds square brackets onto curly ones. It also folds 0x0C and 0x1A onto the comma
 * and the colon, which does no harm: stage 1 refuses those two wherever they stand.
 */
JT_ALWAYS_INLINE uint64_t find_punctuation(const classifier *c, block b)
{
    match m[BLOCK_VECS];
    FOR_EACH_VEC (i)
        m[i] = vec_equal(vec_lookup(c->punctuation, b.part[i]), vec_or(b.part[i], c->space));
    return block_bits(m);
}

/* A jt_carry in the form that the steps use, and the faults so far. */
typedef struct scan {
    uint64_t in_string;                    /* all ones or none */
    uint64_t in_scalar, in_space, escaped; /* 1 or 0 */
    uint64_t slow_reasons;                 /* the reasons below, or 0 */
    uint64_t faults;
} scan;

/*
 * The reasons for which the next block must take the slow path, even if it has only ASCII and no
 * backslash. They share a word so that one test serves both.
 */
enum {
    /* The open string has had its first backslash, so a later one is not to be indexed. */
    BACKSLASH_FOUND = 1,
    /* The last byte was not ASCII, so a character may be cut off. It is that byte's own top bit. */
    MAYBE_IN_CHARACTER = 0x80
};

JT_ALWAYS_INLINE scan scan_from(const jt_carry *carry)
{
    return (scan){
        .in_string = 0 - (uint64_t)carry->in_string,
        .in_scalar = carry->in_scalar,
        .in_space = carry->in_space,
        .escaped = carry->escaped,
        .slow_reasons = carry->backslash_found | (carry->last_bytes >> 24 & MAYBE_IN_CHARACTER),
    };
}

JT_ALWAYS_INLINE jt_carry carry_from(const scan *s, const uint8_t *end)
{
    return (jt_carry){jt_load32(end - 4), s->in_string != 0,
                      s->escaped != 0,    s->slow_reasons & BACKSLASH_FOUND,
                      s->in_scalar != 0,  s->in_space != 0};
}

/* `before` is the vec that precedes the block. */
JT_ALWAYS_INLINE uint64_t find_utf8_faults(block b, vec before, bool exact_places)
{
    vec all = vec_splat(0);
    match well_formed[BLOCK_VECS];
    FOR_EACH_VEC (i) {
        const vec faults = utf8_faults(b.part[i], i ? b.part[i - 1] : before);
        well_formed[i] = vec_equal(faults, vec_splat(0));
        all = vec_or(all, faults);
        vec_keep(all);
    }
    if (exact_places)
        return ~block_bits(well_formed);
    return vec_bits(vec_equal(all, vec_splat(0))) ^ (UINT64_MAX >> (64 - VEC_BYTES));
}

/* The byte after each run of set bits. */
JT_ALWAYS_INLINE uint64_t after_runs(uint64_t bits, uint64_t *carry)
{
    const uint64_t after = and_not(bits * 2 + *carry, bits);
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
JT_ALWAYS_INLINE uint64_t find_positions(scan *s, const classifier *c, block b, uint64_t quotes,
                                         uint64_t in_string, uint64_t controls)
{
    s->in_string = (uint64_t)((int64_t)in_string >> 63);
    const uint64_t spaces = and_not(find_spaces(c, b), in_string);
    const uint64_t scalars = ~(in_string | quotes | spaces | find_punctuation(c, b));
    s->faults |= and_not(controls, spaces);
    return and_not(quotes, in_string) | after_runs(scalars, &s->in_scalar) |
           after_runs(spaces, &s->in_space);
}

/* A block without escapes, that is not in a string that had some. */
JT_ALWAYS_INLINE uint64_t index_plain(scan *s, const classifier *c, block b, uint64_t controls)
{
    const uint64_t quotes = block_equal(b, c->quote);
    return find_positions(s, c, b, quotes, prefix_xor(quotes) ^ s->in_string, controls);
}

/*
 * Each string's first backslash. A bit added at a string's start ripples along it, and comes to
 * rest on the first gap:
 *
 *     text     "ab\n\t" "c"
 *     plain    111.1.1..11.
 *     starts   1........1..
 *     sum      ...11.1....1
 *
 * `rippled_out` tells whether the block ends in a string that has had no backslash yet.
 */
JT_ALWAYS_INLINE uint64_t find_first_backslashes(uint64_t backslashes, uint64_t in_string,
                                                 uint64_t starts, bool *rippled_out)
{
    uint64_t sum;
    *rippled_out = __builtin_add_overflow(and_not(in_string, backslashes), starts, &sum);
    return sum & backslashes;
}

/*
 * Any block, once its UTF-8 is checked. Of the string that is open at its end, the next block must
 * know whether it has had a backslash. It has, unless its start's bit rippled out of the block:
 *
 *     text        "a\n" "b|     "a" "b\n|     "a\n"   |
 *     in_string   1111..11|     11..1111|     1111....|
 *     still_plain         1             0             0
 *     BACKSLASH_FOUND     0             1             0
 */
JT_ALWAYS_INLINE uint64_t index_any(scan *s, const classifier *c, block b)
{
    const uint64_t backslashes = block_equal(b, c->backslash);
    const uint64_t controls = block_at_most(b, vec_minus(c->space, vec_splat(1)));
    s->slow_reasons &= BACKSLASH_FOUND;
    if (!(backslashes | s->slow_reasons))
        return index_plain(s, c, b, controls);

    const uint64_t quotes =
        and_not(block_equal(b, c->quote), find_escaped(backslashes, &s->escaped));
    const uint64_t in_string = prefix_xor(quotes) ^ s->in_string;
    /* A string from an earlier block counts as starting at bit 0, until it has had a backslash. */
    const uint64_t starts =
        (quotes & in_string) | (s->in_string & (s->slow_reasons ^ BACKSLASH_FOUND));
    bool still_plain;
    const uint64_t firsts = find_first_backslashes(backslashes, in_string, starts, &still_plain);
    const uint64_t ends_in_string = in_string >> 63;
    jt_assert(ends_in_string >= still_plain || (backslashes & ~in_string) || s->faults);
    s->slow_reasons = (ends_in_string - still_plain) * BACKSLASH_FOUND;
    s->faults |= and_not(backslashes, in_string);
    return firsts | find_positions(s, c, b, quotes, in_string, controls);
}

/* Inside a long string, blocks of plain ASCII have no positions, and change no state. */
JT_ALWAYS_INLINE bool is_inside_string(const classifier *c, const uint8_t *p, vec stop)
{
    const block b = block_load(p);
    match any = match_or(vec_equal(b.part[0], c->quote), vec_equal(b.part[0], stop));
    FOR_EACH_VEC (i) {
        any = match_or(any, match_or(vec_equal(b.part[i], c->quote), vec_equal(b.part[i], stop)));
        any = match_or(any, vec_below_signed(b.part[i], c->space));
    }
    return !vec_bits(any) && p[JT_BLOCK_BYTES - 1] != '\\';
}

JT_ALWAYS_INLINE void index_blocks(scan *s, const uint8_t *p, const uint8_t *text,
                                   const jt_carry *carry, uint64_t *mask, const uint64_t *end,
                                   bool long_strings)
{
    const classifier c = classifier_new();
    while (mask < end) {
        __builtin_prefetch(p + PREFETCH_BYTES);
        const block b = block_load(p);
        uint64_t found;
        if (jt_likely(!(block_has_high_or(b, c.backslash) | s->slow_reasons))) {
            found = index_plain(s, &c, b, block_below_signed(b, c.space));
        } else {
            if (!block_is_ascii(b) || (s->slow_reasons & MAYBE_IN_CHARACTER))
                s->faults |= find_utf8_faults(
                    b, p == text ? vec_splat32(carry->last_bytes) : vec_load(p - VEC_BYTES), false);
            found = index_any(s, &c, b);
            s->slow_reasons |= p[JT_BLOCK_BYTES - 1] & MAYBE_IN_CHARACTER;
        }
        *mask++ = found;
        p += JT_BLOCK_BYTES;
        if (long_strings && !found && s->in_string &&
            !(s->escaped | (s->slow_reasons & MAYBE_IN_CHARACTER))) {
            const vec stop = s->slow_reasons ? c.quote : c.backslash; /* only a first one counts */
            for (; mask < end && is_inside_string(&c, p, stop); p += JT_BLOCK_BYTES) {
                __builtin_prefetch(p + PREFETCH_BYTES);
                *mask++ = 0;
            }
        }
    }
}

/*
 * Whether a sample of the blocks suggests long strings. Among short ones, the test for skipping a
 * long string costs more than it saves.
 */
JT_ALWAYS_INLINE bool has_few_quotes(const uint8_t *p, size_t blocks)
{
    int balance = 0;
    for (size_t i = 0; i < blocks; i += SAMPLE_STRIDE)
        balance += block_equal(block_load(p + i * JT_BLOCK_BYTES), vec_splat('"')) ? -1 : 1;
    return balance > 0;
}

JT_ALWAYS_INLINE size_t finish(const scan *s, const uint8_t *end, jt_carry *carry, size_t count)
{
    *carry = carry_from(s, end);
    return s->faults ? JT_INDEX_FAULT : count;
}

/*
 * Finding the masks and writing the positions are two loops, so that each has the registers to
 * itself, and no branch waits for a long chain of sums.
 */
JT_NOINLINE static size_t index_long(const uint8_t *text, size_t bytes, jt_carry *carry,
                                     uint16_t *positions)
{
    uint64_t masks[BATCH_BLOCKS + POSITIONS_SPARE_MASKS];
    scan s = scan_from(carry);
    uint16_t *out = positions;
    for (size_t at = 0; at < bytes; at += BATCH_BLOCKS * JT_BLOCK_BYTES) {
        const size_t blocks = jt_min((bytes - at) / JT_BLOCK_BYTES, BATCH_BLOCKS);
        if (has_few_quotes(text + at, blocks))
            index_blocks(&s, text + at, text, carry, masks, masks + blocks, true);
        else
            index_blocks(&s, text + at, text, carry, masks, masks + blocks, false);
        out = write_positions(out, masks, blocks, at);
    }
    return finish(&s, text + bytes, carry, (size_t)(out - positions));
}

/* The same, with less to set up. */
JT_NOINLINE static size_t index_short(const uint8_t *text, size_t bytes, jt_carry *carry,
                                      uint16_t *positions)
{
    uint64_t masks[FEW_BLOCKS + POSITIONS_SPARE_MASKS];
    const size_t blocks = bytes / JT_BLOCK_BYTES;
    scan s = scan_from(carry);
    index_blocks(&s, text, text, carry, masks, masks + blocks, false);
    return finish(&s, text + bytes, carry,
                  (size_t)(write_positions(positions, masks, blocks, 0) - positions));
}

size_t JT_SIMD_NAME(jt_index)(const uint8_t *text, size_t bytes, jt_carry *carry,
                              uint16_t *positions)
{
    jt_assert(bytes % JT_BLOCK_BYTES == 0 && bytes <= UINT16_MAX + 1);
    return !JT_IS_CORE && bytes <= FEW_BLOCKS * JT_BLOCK_BYTES
               ? index_short(text, bytes, carry, positions)
               : index_long(text, bytes, carry, positions);
}

size_t JT_SIMD_NAME(jt_index_to_fault)(const uint8_t *text, size_t *bytes, jt_carry *carry,
                                       uint16_t *positions)
{
    const classifier c = classifier_new();
    scan s = scan_from(carry);
    vec before = vec_splat32(carry->last_bytes);
    uint16_t *out = positions;
    size_t at = 0;
    for (; at < *bytes && !s.faults; at += JT_BLOCK_BYTES) {
        const block b = block_load(text + at);
        s.faults = find_utf8_faults(b, before, true);
        before = b.part[BLOCK_VECS - 1];
        uint64_t found = index_any(&s, &c, b);
        for (found &= (s.faults - 1) & ~s.faults; found; found &= found - 1)
            *out++ = (uint16_t)(at + lowest_bit(found));
    }
    *carry = carry_from(&s, text + at);
    *bytes = s.faults ? at - JT_BLOCK_BYTES + lowest_bit(s.faults) : at;
    return (size_t)(out - positions);
}
