/*
 * The wide engine: a parse as a few short loops over a window, each of which does one thing to many
 * bytes or tokens at once. Read window.h, and then the steps in the order of take_window.
 *
 * A window starts at the pass's place, and moves that to the end of a value. Nothing else goes from
 * one window to the next. A window with a fault changes no lane, and is left to the two-pass
 * engine.
 */
#include "engine/kernel.h"

#include "engine/wide/atoms.h"
#include "engine/wide/grammar.h"
#include "engine/wide/lanes.h"
#include "engine/wide/scan.h"
#include "engine/wide/tokens.h"

typedef enum window_outcome {
    WINDOW_TAKEN,
    WINDOW_HAS_NO_VALUE, /* no value ends in it: for its size, or for a fault of grammar */
    WINDOW_DECLINED
} window_outcome;

/* `most` is a number of whole groups. */
static void open_window(wide_window *w, size_t most)
{
    const jt_pass *const pass = w->pass;
    const size_t left = pass->end - pass->place.offset;
    const uintptr_t address = (uintptr_t)(pass->text + pass->place.offset);
    /*
     * Aligned loads are faster, but not worth one more group in a short text. They also move the
     * windows' ends, and with them the order of allocations. Whether a text fits a limit on memory
     * must not depend on its address.
     */
    const bool limited = pass->builder->arena.pool->heap.limit != SIZE_MAX;
    w->lead = left > most && !limited ? address % 64 : 0;
    w->bytes = (const uint8_t *)(address - w->lead);
    w->base = pass->place.offset - w->lead;
    w->copy = pass->copy && pass->copy != pass->text ? any_address(pass->copy, w->base) : NULL;
    w->len = jt_min(w->lead + left, most);
    w->readable = w->lead + left;
}

/* With spans a slot is twice as large. */
static size_t most_tokens(const wide_window *w)
{
    return MOST_TOKENS >> (w->pass->builder->slot_words - 1);
}

JT_ALWAYS_INLINE vec without_quotes(vec bytes)
{
    return _mm512_mask_blend_epi8(vec_equal(bytes, vec_splat('"')), bytes, no_bits());
}

/* As jt_pass_copy, with wider vectors, and stores that each fill a cache line. */
static void copy_taken_text(jt_pass *pass)
{
    const size_t end = pass->place.offset;
    size_t at = pass->copied, step = 64 - (uintptr_t)(pass->copy + at) % 64;
    const uint8_t *const text = pass->text;
    uint8_t *const copy = pass->copy;
    pass->copied = end;
    while (at < end) {
        const uint64_t own = first_bits(jt_min(step, end - at));
        const vec part = _mm512_mask_loadu_epi8(no_bits(), own, text + at);
        _mm512_mask_storeu_epi8(copy + at, own, without_quotes(part));
        for (at += step, step = 64; at + 64 <= end; at += 64)
            store_vec(copy + at, without_quotes(load_vec(text + at)));
    }
}

static window_outcome take_window(wide_window *w)
{
    jt_pass *const pass = w->pass;
    if (!scan_bytes(w))
        return WINDOW_DECLINED;
    list_tokens(w, most_tokens(w));
    if (w->tokens == 0)
        return WINDOW_HAS_NO_VALUE;
    /* Lane 0 has room for one slot, and only a closer stops the engine there. */
    if (pass->place.depth == 0 && w->kinds[0] != '[' && w->kinds[0] != '{')
        return WINDOW_DECLINED;
    if (!check_grammar(w, most_tokens(w)))
        return WINDOW_HAS_NO_VALUE;
    const bool ends_with_closer = is_closer(w->kinds[w->taken_tokens - 1]);

    size_t brackets, taken_brackets;
    if (!take_atoms(w) || !prepare_brackets(w, &brackets))
        return WINDOW_DECLINED;
    if (pass->builder->slot_words == 2) {
        add_spans(w);
        list_bracket_offsets(w);
    }
    const filling state = fill_lanes(w, &taken_brackets);
    if (state == FILLING_FAILED)
        return WINDOW_DECLINED;

    /* The place is right after a closer, and otherwise on the token after the last atom. */
    size_t last = w->taken_tokens - 1;
    if (state == FILLING_STOPPED)
        last = place_from_end(w->taken.brackets, row_words(w->taken_tokens),
                              brackets - taken_brackets);
    pass->place.offset =
        w->base + (state == FILLING_STOPPED || ends_with_closer ? token_offset(w, last) + 1
                                                                : token_offset(w, last + 1));
    pass->place.expect = JT_EXPECT_SEPARATOR;
    if (pass->copy)
        copy_taken_text(pass);
    return WINDOW_TAKEN;
}

/*
 * The size of the next window: enough bytes to nearly fill it with tokens. Bytes past the last
 * token that fits would be scanned in vain.
 */
static size_t next_window_bytes(const wide_window *w)
{
    const size_t enough = 64 * w->blocks * (most_tokens(w) * 7 / 8) / w->tokens;
    return jt_min(jt_round_up(jt_min(enough, 4 * w->len), GROUP_BYTES), MOST_BYTES);
}

/*
 * Two passes do better on a window that is nearly all numbers which miss their batch, or very long
 * strings, or very short ones with escapes.
 */
static bool was_slow(const wide_window *w)
{
    enum { BYTES_AN_ESCAPED_STRING = 32, BYTES_A_TOKEN = 512 };
    return 4 * w->slow_atoms > 3 * w->taken_atoms || w->tokens * BYTES_A_TOKEN < w->len ||
           w->escaped_count * BYTES_AN_ESCAPED_STRING > jt_min(64 * w->blocks, w->len);
}

/*
 * Whether a whole window's worth of bytes in a row has been slow. The count goes on across the
 * texts of a reused document, since a message is only one window.
 */
static bool stays_slow(const wide_window *w)
{
    jt_scratch *const scratch = &w->pass->builder->scratch;
    scratch->slow_bytes = was_slow(w) ? scratch->slow_bytes + w->len : 0;
    return scratch->slow_bytes > MOST_BYTES;
}

/* What the windows of one call have come to. */
typedef struct wide_tally {
    size_t begin, scanned, tokens;
} wide_tally;

/* After a window that was taken. JT_HALT_AT_TOKEN unless there is something to report. */
static jt_halt weigh_progress(const wide_window *w, wide_tally *t)
{
    const size_t taken = w->pass->place.offset - t->begin;
    t->scanned += w->tokens < most_tokens(w) ? w->len : 64 * w->blocks;
    t->tokens += w->taken_tokens;
    /* A string that crosses a window's end is scanned again, which is slow if many are long. */
    if (t->scanned > taken + taken / 8 + MOST_BYTES)
        return JT_HALT_TOO_SLOW;
    const size_t sparse_from = w->pass->sparse_from;
    const bool sparse = sparse_from && taken >= MOST_BYTES && taken >= t->tokens * sparse_from;
    return sparse ? JT_HALT_SPARSE : JT_HALT_AT_TOKEN;
}

jt_halt jt_wide_advance(jt_pass *pass, bool insist)
{
    jt_assert(pass->place.expect == (pass->place.depth ? JT_EXPECT_SEPARATOR : JT_EXPECT_VALUE));
    wide_window w;
    w.pass = pass;
    w.unbatched = 0;
    wide_tally tally = {.begin = pass->place.offset};
    /*
     * A segment or a single value may end long before the range does, so start with a small window.
     */
    size_t most = pass->edges || (pass->flags & JT_ONE_VALUE) ? GROUP_BYTES : FIRST_BYTES;
    jt_halt halt = JT_HALT_AT_TOKEN;
    while (pass->place.offset < pass->end && halt == JT_HALT_AT_TOKEN) {
        open_window(&w, most);
        const window_outcome outcome = take_window(&w);
        const bool at_end = w.base + w.len == pass->end;
        if (outcome == WINDOW_TAKEN) {
            if (!insist && stays_slow(&w))
                return JT_HALT_TOO_SLOW;
            if (pass->place.depth == 0)
                break;
            most = next_window_bytes(&w);
            halt = insist || at_end ? JT_HALT_AT_TOKEN : weigh_progress(&w, &tally);
        } else if (outcome == WINDOW_HAS_NO_VALUE && !at_end && most < MOST_BYTES) {
            most = MOST_BYTES;
        } else {
            /* Where more text follows, whatever stopped it is likely to come again. */
            return insist || at_end ? JT_HALT_AT_TOKEN : JT_HALT_TOO_SLOW;
        }
    }
    return halt;
}
