/*
 * The shape engine: one pass, and no index. In most JSON the same keys come in the same order with
 * the same indentation, so the text between two values can be predicted, and then checked by one
 * comparison. Only the values are really parsed.
 *
 * Read table.h, state.h, loop.h and steps.h in that order; then gaps.h, strings.h and runs.h.
 * This file runs the loop on a stretch of text at a time, and checks the credit between two.
 */
#include "base/str.h"
#include "engine/kernel.h"
#include "engine/shape/runs.h"

#define SHAPE_LOOP shape_loop_plain
#define SPANS false
#include "engine/shape/loop.h"

#define SHAPE_LOOP shape_loop_with_spans
#define SPANS true
#include "engine/shape/loop.h"

#ifdef JT_TINY
enum { STRETCH_BYTES = 96, FIRST_CREDIT = 512 };
#else
enum {
    STRETCH_BYTES = 8192,
    FIRST_CREDIT = 200 * (PRICE_OF_SECOND_GUESS + PRICE_OF_MISS) /* to learn with */
};
#endif

enum {
    RETRY_CREDIT = FIRST_CREDIT / 8, /* for the next try, after one that ended in debt */
    MOST_CREDIT = 4 * FIRST_CREDIT,  /* so that a text that turns irregular is soon given up */
    DEEPEST_START = 1024             /* since use_table visits every open lane */
};

/*
 * Starts on the builder's table. The gaps before the containers that are already open are not
 * known, so the table's first placeholder stands for each.
 */
JT_ALWAYS_INLINE void use_table(shape_state *f)
{
    f->table = jt_shape_table_of(f->builder);
    f->view = view_of_text(f->pass); /* a copy of the tail would lie in the old table */
    f->gap = f->table->gaps;
    for (size_t depth = f->pass->place.depth; jt_unlikely(depth > 0); depth--)
        f->builder->lanes[depth].gap_before = f->gap;
}

JT_COLD static void grow_table(shape_state *f)
{
    finish_decimals(&f->decimals); /* their texts may lie in the table's copy of the tail */
    if (f->pass->place.depth <= DEEPEST_START && jt_shape_table_start(f->builder, JT_MANY_GAPS))
        use_table(f);
}

/* Runs the loop from the place, which is in the range. True if it finished the stretch. */
JT_ALWAYS_INLINE bool take_shape_stretch(shape_state *f)
{
    jt_checkpoint *const place = &f->pass->place;
    const size_t from = place->offset;
    if (address_in(f->view, from) >= f->view.limit)
        f->view = view_of_tail(f);
    const uint8_t *const at = address_in(f->view, from);
    f->stretch_end = at + jt_min((size_t)(f->view.limit - at), STRETCH_BYTES);
    f->string_bias = jt_string_bias(at, from);
    f->queues_decimals = from - f->begin >= STRETCH_BYTES;
    const bool finished = JT_IS_CORE || f->builder->slot_words == 1
                              ? shape_loop_plain(f, place)
                              : shape_loop_with_spans(f, place);
    const ptrdiff_t credit = f->credit + (ptrdiff_t)(place->offset - from);
    f->credit = credit < MOST_CREDIT ? credit : MOST_CREDIT;
    return finished;
}

/*
 * The loop stopped before a separator. If it had just taken `12` from `12x` or `true` from `truer`,
 * that would be no place between tokens. So a bare value goes back to the two-pass engine.
 */
JT_COLD static void take_back_bare_value(jt_pass *pass, size_t begin)
{
    size_t start = pass->place.offset;
    while (start > begin && (jt_digits.in_number[pass->text[start - 1]] ||
                             (pass->text[start - 1] >= 'a' && pass->text[start - 1] <= 'z')))
        start--;
    if (start == pass->place.offset)
        return;
    pass->builder->lanes[pass->place.depth].next -= pass->builder->slot_words;
    pass->place.offset = start;
    pass->place.expect = JT_EXPECT_VALUE;
}

jt_advance_fn JT_SIMD_NAME(jt_shape_advance);

/* The builder has a table. Under JT_CORE it has no spans. */
jt_halt JT_SIMD_NAME(jt_shape_advance)(jt_pass *pass, bool insist)
{
    jt_builder *const b = pass->builder;
    jt_checkpoint *const place = &pass->place;
    if (jt_unlikely(place->depth > DEEPEST_START))
        return JT_HALT_TOO_SLOW;
    shape_state f;
    f.decimals.count = 0;
    f.decimals.pass = pass;
    f.pass = pass;
    f.builder = b;
    f.begin = place->offset;
    f.deepest = b->deepest;
    use_table(&f);
    f.credit = FIRST_CREDIT - f.table->spent;

    for (bool goes_on = true; goes_on && place->offset < pass->end;) {
        goes_on = take_shape_stretch(&f) && !b->out_of_memory && (f.credit >= 0 || insist);
        if (goes_on)
            jt_pass_copy(pass);
        /* The table grows after the last stretch too, so that a like text allocates nothing. */
        if (jt_unlikely(jt_shape_table_is_outgrown(f.table)))
            grow_table(&f);
    }
    finish_decimals(&f.decimals);
    if (jt_unlikely(place->depth > 0) && place->expect == JT_EXPECT_SEPARATOR &&
        place->offset < pass->end)
        take_back_bare_value(pass, f.begin);

    f.table->spent = FIRST_CREDIT - (jt_likely(f.credit >= 0) ? f.credit : RETRY_CREDIT);
    return f.credit >= 0 || insist ? JT_HALT_AT_TOKEN : JT_HALT_TOO_SLOW;
}
