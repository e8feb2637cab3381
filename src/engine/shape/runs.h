/*
 * Long arrays of numbers. Alone, a number cannot be looked at until the one before it is measured,
 * which takes a load, a comparison and a count, one after another. Here one mask of non-digits
 * serves all the numbers in 64 bytes, and the comma and whitespace between them are predicted.
 */
#ifndef JT_ENGINE_SHAPE_RUNS_H
#define JT_ENGINE_SHAPE_RUNS_H

#include "engine/shape/steps.h"

enum { SHORTEST_RUN = 4 }; /* an array has this many elements before the loop below starts */

typedef struct run_end {
    const uint8_t *at;
    uint64_t *out;
} run_end;

/*
 * From a comma in the stretch, takes common numbers for as long as the same separator follows each.
 * Ends on a comma. Reads at most 32 + 40 + 65 + 32 bytes past the stretch's end.
 */
JT_ALWAYS_INLINE run_end put_number_run(shape_state *f, const uint8_t *comma, uint64_t *out,
                                        const uint64_t *limit, bool spans)
{
    enum { REACH = 64 - 24 }; /* a number that starts within this ends within the mask */
    const size_t gap = 1 + count_whitespace(comma + 1);
    if (gap > PROBE_BYTES)
        return (run_end){comma, out};
    const uint64_t gap_bits = ((uint64_t)1 << gap) - 1;
    shape_cursor t = {.at = comma + gap, .out = out};
    while (t.at - gap < f->stretch_end) {
        const uint8_t *const reach = t.at + REACH;
        uint64_t others = non_digits(t.at + 1) | non_digits(t.at + 33) << 32;
        __builtin_prefetch(t.at + 2048);
        do {
            size_t len = lowest_bit(others) + 1;
            if (jt_unlikely(t.out >= limit))
                goto stop;
            if (t.at[len] == '.') {
                decimal_text text;
                if (!measure_decimal(t.at, len, others, &text) ||
                    jt_unlikely(and_not(gap_bits, probe_equal(t.at + text.end, comma))) ||
                    !start_decimal(&f->decimals, text, t.out))
                    goto stop;
                len = text.end;
            } else if (jt_unlikely(and_not(gap_bits, probe_equal(t.at + len, comma)) ||
                                   !common_integer_word(f, t.at, len, t.out))) {
                goto stop;
            }
            end_slot(&t, f, t.at + len, spans);
            jt_witness("number in a run");
            t.at += gap;
            others >>= len + gap;
        } while (t.at < reach);
    }
stop:
    return (run_end){t.at - gap, t.out};
}

/* Functions of their own, to have the registers to themselves. */
JT_NOINLINE static run_end put_plain_number_run(shape_state *f, const uint8_t *comma, uint64_t *out,
                                                const uint64_t *limit)
{
    return put_number_run(f, comma, out, limit, false);
}

JT_NOINLINE static run_end put_number_run_with_spans(shape_state *f, const uint8_t *comma,
                                                     uint64_t *out, const uint64_t *limit)
{
    return put_number_run(f, comma, out, limit, true);
}

/*
 * After a number in an array: takes the next ones as a run, if the array is long enough. A rope's
 * `first` is NULL, which makes its count large.
 */
JT_ALWAYS_INLINE void put_more_numbers(shape_cursor *t, shape_state *f, bool spans)
{
    const size_t count =
        ((uintptr_t)t->out - (uintptr_t)t->lane->first) / (sizeof *t->out << spans);
    if (jt_likely(count < SHORTEST_RUN) || t->at >= f->stretch_end || *t->at != ',')
        return;
    if (t->at[1] == '"' || t->at[2] == '"') /* a row of a table, with strings among its numbers */
        return;
    const run_end end = (spans ? put_number_run_with_spans : put_plain_number_run)(f, t->at, t->out,
                                                                                   t->lane->limit);
    f->credit -= PRICE_OF_RUN;
    t->at = end.at;
    t->out = end.out;
}

#endif
