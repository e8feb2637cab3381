/*
 * The shape engine: one pass, and no index. In most JSON the same keys come in the same order with
 * the same indentation, so the text between two values can be foreseen, and then checked by one
 * comparison. Only the values are really parsed.
 *
 * Read table.h, follower.h, follow.h and steps.h in that order; then gaps.h, strings.h,
 * decimals.h and runs.h. This file runs follow.h's loop a stretch at a time.
 */
#include "base/str.h"
#include "engine/kernel.h"
#include "engine/shape/runs.h"

#define FOLLOW follow_plain
#define SPANS false
#include "engine/shape/follow.h"

#define FOLLOW follow_with_spans
#define SPANS true
#include "engine/shape/follow.h"

#ifdef JT_TINY
enum { STRETCH_BYTES = 96, FIRST_CREDIT = 512 };
#else
enum {
    STRETCH_BYTES = 8192,
    FIRST_CREDIT = 200 * (PRICE_OF_SECOND_GUESS + PRICE_OF_MISS) /* to learn with */
};
#endif

enum {
    BRIEF_CREDIT = FIRST_CREDIT / 8, /* for the next try, after one that ended in debt */
    MOST_CREDIT = 4 * FIRST_CREDIT,  /* so that a text that changes its ways is soon given up */
    MOST_ENTERED_LANES = 1024        /* each start visits them all */
};

/* Nothing is known of the containers that are open, so all count as being in the root. */
JT_ALWAYS_INLINE void use_table(follower *f)
{
    f->table = jt_shape_table_of(f->builder);
    f->view = view_of_text(f->pass); /* the tail lay in the table before */
    f->gap = f->table->gaps;
    for (size_t depth = f->pass->place.depth; jt_unlikely(depth > 0); depth--)
        f->builder->lanes[depth].gap_before = f->gap;
}

JT_COLD static void grow_table(follower *f)
{
    finish_decimals(&f->decimals); /* their texts may lie in the table's copy of the tail */
    if (f->pass->place.depth <= MOST_ENTERED_LANES &&
        jt_shape_table_start(f->builder, JT_MANY_GAPS))
        use_table(f);
}

/* From the place, which is before the end of the range. True if it was left at the horizon. */
JT_ALWAYS_INLINE bool follow_stretch(follower *f)
{
    jt_checkpoint *const place = &f->pass->place;
    const size_t from = place->offset;
    if (address_in(f->view, from) >= f->view.limit)
        f->view = view_of_tail(f);
    const uint8_t *const at = address_in(f->view, from);
    f->horizon = at + jt_min((size_t)(f->view.limit - at), STRETCH_BYTES);
    f->string_bias = jt_string_bias(at, from);
    f->has_come_far = from - f->begin >= STRETCH_BYTES;
    const bool at_horizon = JT_IS_CORE || f->builder->slot_words == 1 ? follow_plain(f, place)
                                                                      : follow_with_spans(f, place);
    const ptrdiff_t credit = f->credit + (ptrdiff_t)(place->offset - from);
    f->credit = credit < MOST_CREDIT ? credit : MOST_CREDIT;
    return at_horizon;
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
    if (jt_unlikely(place->depth > MOST_ENTERED_LANES))
        return JT_HALT_TOO_SLOW;
    follower f;
    f.decimals.count = 0;
    f.decimals.pass = pass;
    f.pass = pass;
    f.builder = b;
    f.begin = place->offset;
    f.deepest = b->deepest;
    use_table(&f);
    f.credit = FIRST_CREDIT - f.table->spent;

    for (bool goes_on = true; goes_on && place->offset < pass->end;) {
        goes_on = follow_stretch(&f) && !b->out_of_memory && (f.credit >= 0 || insist);
        if (goes_on)
            jt_pass_copy(pass);
        /* Also at the end, so that the next text of this shape allocates nothing. */
        if (jt_unlikely(jt_shape_table_is_outgrown(f.table)))
            grow_table(&f);
    }
    finish_decimals(&f.decimals);
    if (jt_unlikely(place->depth > 0) && place->expect == JT_EXPECT_SEPARATOR &&
        place->offset < pass->end)
        take_back_bare_value(pass, f.begin);

    f.table->spent = FIRST_CREDIT - (jt_likely(f.credit >= 0) ? f.credit : BRIEF_CREDIT);
    return f.credit >= 0 || insist ? JT_HALT_AT_TOKEN : JT_HALT_TOO_SLOW;
}
