/*
 * The shape engine: one pass, and no index. In most JSON the same keys come in the same order with
 * the same indentation, so the text between two values can be foreseen, and then checked by one
 * comparison. Only the values are really parsed.
 *
 * Read table.h, follower.h, follow.h and steps.h in that order; then gaps.h, strings.h,
 * decimals.h and runs.h. This file runs follow.h's loop a stretch at a time.
 */
#include "base/str.h"
#include "engine/dispatch.h"
#include "engine/shape/runs.h"

#define FOLLOW follow_plain
#define SPANS false
#include "engine/shape/follow.h"

#define FOLLOW follow_with_spans
#define SPANS true
#include "engine/shape/follow.h"

#ifdef JT_TINY
enum { STRETCH_BYTES = 96, LARGE_TABLE_BYTES = 1024, FIRST_CREDIT = 512 };
#else
enum {
    STRETCH_BYTES = 8192,
    LARGE_TABLE_BYTES = 16384,         /* a text this long starts with the large table */
    FIRST_CREDIT = 256 * PRICE_OF_MISS /* to learn with */
};
#endif

enum {
    MOST_CREDIT = 4 * FIRST_CREDIT, /* so that a text that changes its ways is soon given up */
    MOST_ENTERED_LANES = 1024       /* each start visits them all */
};

/* Nothing is known of the containers that are open, so all count as being in the root. */
static void forget_open_gaps(follower *f)
{
    f->gap = f->table->gaps;
    for (size_t depth = f->pass->place.depth; depth > 0; depth--)
        f->builder->lanes[depth].gap_before = f->gap;
}

static bool start_table(follower *f, bool large)
{
    if (!jt_shape_table_start(f->builder, large))
        return false;
    f->table = jt_shape_table_of(f->builder);
    f->credit = FIRST_CREDIT;
    return true;
}

/* Shows the place, and the stretch after it. False if the range ends there, or has ended. */
static bool show_stretch(follower *f)
{
    const size_t offset = f->pass->place.offset;
    if (offset >= f->pass->end)
        return false;
    if (address_in(f->view, offset) >= f->view.limit)
        f->view = view_of_tail(f);
    const uint8_t *const at = address_in(f->view, offset);
    f->horizon = at + jt_min((size_t)(f->view.limit - at), STRETCH_BYTES);
    f->string_bias = jt_string_word(0 - f->view.origin, 0);
    return true;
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

/* Returns when the engine can go no further, or should not. */
JT_ALWAYS_INLINE void follow_stretches(follower *f, bool insist)
{
    jt_pass *const pass = f->pass;
    jt_builder *const b = f->builder;
    while (show_stretch(f)) {
        const size_t from = pass->place.offset;
        const bool at_horizon =
            (b->slot_words == 1 ? follow_plain : follow_with_spans)(f, &pass->place);
        const ptrdiff_t credit = f->credit + (ptrdiff_t)(pass->place.offset - from);
        f->credit = credit < MOST_CREDIT ? credit : MOST_CREDIT;
        if (!at_horizon || b->out_of_memory || (credit < 0 && !insist))
            return;
        jt_pass_copy(pass);
        if (jt_unlikely(jt_shape_table_is_outgrown(f->table)) &&
            pass->place.depth <= MOST_ENTERED_LANES && jt_shape_table_grow(b)) {
            f->table = jt_shape_table_of(b);
            f->view = view_of_text(pass);
            forget_open_gaps(f);
        }
    }
}

jt_advance_fn JT_SIMD_NAME(jt_shape_advance);

jt_halt JT_SIMD_NAME(jt_shape_advance)(jt_pass *pass, bool insist)
{
    jt_builder *const b = pass->builder;
    jt_checkpoint *const place = &pass->place;
    while (place->offset < pass->end && jt_is_json_space((char)pass->text[place->offset]))
        place->offset++;
    const size_t begin = place->offset;

    follower f;
    f.decimals.count = 0;
    f.pass = pass;
    f.builder = b;
    f.begin = begin;
    f.view = view_of_text(pass);
    f.deepest = b->deepest;
    if (jt_unlikely(place->depth > MOST_ENTERED_LANES))
        return JT_HALT_TOO_SLOW;
    if (jt_likely(b->scratch.knows_shapes)) {
        f.table = jt_shape_table_of(b);
        f.credit = f.table->credit;
    } else if (!start_table(&f, pass->end - begin >= LARGE_TABLE_BYTES)) {
        return JT_HALT_TOO_SLOW;
    }
    forget_open_gaps(&f);

    follow_stretches(&f, insist);
    finish_decimals(&f.decimals);
    if (jt_unlikely(place->depth > 0) && place->expect == JT_EXPECT_SEPARATOR &&
        place->offset < pass->end)
        take_back_bare_value(pass, begin);

    f.table->credit = f.credit;
    /* Now, so that the next text of this shape allocates nothing. */
    if (jt_unlikely(jt_shape_table_is_outgrown(f.table)) && jt_shape_table_grow(b))
        f.table = jt_shape_table_of(b);
    if (jt_likely(f.credit >= 0))
        return JT_HALT_AT_TOKEN;
    /* The next try gets less time. It keeps what was learned, unless that leaves no room for more.
     */
    f.table->credit = FIRST_CREDIT / 4;
    b->scratch.knows_shapes = f.table->count < f.table->capacity;
    return insist ? JT_HALT_AT_TOKEN : JT_HALT_TOO_SLOW;
}
