/*
 * Stage 2: from the index to the tape. It trusts the index, and checks the grammar.
 *
 * A fast loop, which keeps its state in registers, takes the common cases. Whatever stops it is
 * taken by one general step. Read reader.h, fast_loop.h, cursor.h and step.h in that order.
 */
#include "engine/kernel.h"
#include "engine/two_pass/cursor.h"
#include "engine/two_pass/step.h"

#define FAST_LOOP fast_loop_plain
#define SPANS false
#include "engine/two_pass/fast_loop.h"

#define FAST_LOOP fast_loop_with_spans
#define SPANS true
#include "engine/two_pass/fast_loop.h"

static inline bool is_after_root(const reader *r, const jt_checkpoint *place)
{
    return r->lane->kind == JT_LANE_ROOT && place->expect == JT_EXPECT_SEPARATOR;
}

static bool cross_edge(reader *r, jt_pass *pass)
{
    pass->place.depth = 0;
    const bool goes_on = jt_pass_cross_edge(pass);
    r->lane = r->builder->lanes + pass->place.depth;
    r->deepest = r->builder->deepest;
    return goes_on;
}

static inline bool read_tokens(reader *r, jt_pass *pass)
{
    jt_checkpoint *const place = &pass->place;
    if (!find_token(r, place))
        return false;
    for (;;) {
        /* The place is on a token, or just after the root, within the window that is shown. */
        jt_assert(place->offset - r->base <= (size_t)(r->bytes_end - r->bytes) + JT_READ_AHEAD);
        /*
         * The fast loop cannot run past JT_OFFSET_LIMIT, where every string and span needs a
         * record. Past `pause`, single steps find the separator at which the pass stops.
         */
        if (jt_likely(r->window_end < JT_OFFSET_LIMIT - JT_READ_AHEAD &&
                      place->offset < pass->pause))
            (JT_IS_CORE || r->builder->slot_words == 1 ? fast_loop_plain
                                                       : fast_loop_with_spans)(r, place);

        if (jt_unlikely(r->builder->out_of_memory))
            return false;
        if (!is_after_root(r, place)) {
            jt_witness("general step");
            pass->paused = place->offset >= pass->pause && place->expect == JT_EXPECT_SEPARATOR;
            if (jt_unlikely(pass->paused) || !find_token(r, place) || !step(r, place))
                return false;
        } else if (pass->flags & JT_ONE_VALUE) {
            return true;
        } else if (!find_token(r, place)) {
            return false;
        } else if (!pass->edges || !cross_edge(r, pass)) {
            return place->offset == pass->end;
        }
    }
}

bool JT_SIMD_NAME(jt_stage2)(jt_pass *pass);

bool JT_SIMD_NAME(jt_stage2)(jt_pass *pass)
{
    reader r;
    reader_open(&r, pass);
    const bool accepted = read_tokens(&r, pass);
    pass->place.depth = (size_t)(r.lane - r.builder->lanes);
    return accepted;
}
