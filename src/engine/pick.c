/*
 * The choice between the automaton and a pruning.
 *
 * The automaton runs on credit. It earns what it saves against a whole parse, pays for what it must
 * learn or guess again, and hands over when it is in debt. It is also lent a small part of what
 * each byte would cost without it. So however often it tries again, it loses no more than that.
 */
#include "engine/automaton/table.h"
#include "engine/dispatch.h"

#ifdef JT_TINY
enum { BYTES_A_CREDIT = 1, CREDIT_TO_START = 300, ADVANCE = 2000, ADVANCE_AFTER = 100 };
enum { FEW_STRIDES = 16, MANY_STRIDES = 256, LONG_TEXT = 4000 };
#else
enum { BYTES_A_CREDIT = 40, CREDIT_TO_START = 24 * JT_PRICE_OF_LEARNING };

/* A document or a stream that has had this many bytes may have many more, and gets an advance. */
enum { ADVANCE = 700 * JT_PRICE_OF_LEARNING, ADVANCE_AFTER = 32 << 10 };

/* The sizes of the table. A long text, or a stream, starts with the large one. */
enum { FEW_STRIDES = 128, MANY_STRIDES = 2048, LONG_TEXT = 256 << 10 };
#endif

enum { MOST_LENT_CREDIT = 4 * ADVANCE };

#define DECLARE_AUTOMATON(name) jt_automaton_fn jt_automaton_advance_##name;
JT_EACH_SIMD_KERNEL(DECLARE_AUTOMATON)

#define LIST_AUTOMATON(name) jt_automaton_advance_##name,
static jt_automaton_fn *const automata[JT_KERNEL_COUNT] = {JT_EACH_SIMD_KERNEL(LIST_AUTOMATON)
                                                               NULL};

static void lend_credit(jt_scratch *scratch, size_t credit)
{
    if (scratch->automaton_credit < MOST_LENT_CREDIT)
        scratch->automaton_credit += (int32_t)jt_min(credit, MOST_LENT_CREDIT);
}

void jt_automaton_expect(jt_builder *b, size_t len)
{
    jt_scratch *const scratch = &b->scratch;
    const size_t before = scratch->bytes_pruned;
    lend_credit(scratch, len / BYTES_A_CREDIT);
    if (jt_likely(before == ADVANCE_AFTER))
        return;
    scratch->bytes_pruned = (uint32_t)jt_min(before + len, ADVANCE_AFTER);
    if (scratch->for_many && before > 0 && scratch->bytes_pruned == ADVANCE_AFTER)
        lend_credit(scratch, ADVANCE);
}

bool jt_automaton_may_start(const jt_builder *b)
{
    const jt_engine preferred = jt_engine_preferred();
    return jt_likely(preferred == JT_ENGINE_ANY) ? b->scratch.automaton_credit >= CREDIT_TO_START
                                                 : preferred == JT_ENGINE_AUTOMATON;
}

/* Whether it may start, and has a table. */
JT_ALWAYS_INLINE bool automaton_is_ready(const jt_picker *p)
{
    jt_builder *const b = p->pass.builder;
    /* Past that offset, every string and span needs a record. */
    if (!jt_automaton_may_start(b) || p->pass.end >= JT_OFFSET_LIMIT / 2)
        return false;
    if (jt_likely(b->scratch.automaton) && jt_automaton_of(b)->condenses == (p->condensed != NULL))
        return true;
    const bool is_long = p->in_stream || p->pass.end >= LONG_TEXT;
    return jt_automaton_start(p, is_long ? MANY_STRIDES : FEW_STRIDES);
}

/* Runs it through any change of table. True if it ended in debt. */
JT_ALWAYS_INLINE bool run_automaton(jt_picker *p)
{
    const bool insist = jt_engine_preferred() == JT_ENGINE_AUTOMATON;
    jt_builder *const b = p->pass.builder;
    for (;;) {
        const jt_automaton_halt halt = automata[p->kernel->id](p, insist);
        if (jt_likely(halt == JT_AUTOMATON_STOPPED) || b->out_of_memory)
            return false;
        if (halt == JT_AUTOMATON_IN_DEBT)
            return true;
        if (halt == JT_AUTOMATON_FULL)
            (void)jt_automaton_start(p, MANY_STRIDES);
    }
}

bool jt_pick_root(jt_picker *p)
{
    if (!automaton_is_ready(p))
        return false;
    (void)run_automaton(p);
    return jt_picker_is_past_root(p) && !p->pass.builder->out_of_memory &&
           ((p->pass.flags & JT_ONE_VALUE) || jt_picker_pass_blanks(p));
}

void jt_pick_lines(jt_picker *p)
{
    /* If it stops within a line, that one is parsed alone, which also renews a full table. */
    if (automaton_is_ready(p) && !jt_automaton_of(p->pass.builder)->has_newline)
        (void)automata[p->kernel->id](p, jt_engine_preferred() == JT_ENGINE_AUTOMATON);
}

bool jt_pick_text(jt_picker *p)
{
    const jt_checkpoint *const place = &p->pass.place;
    while (!jt_picker_is_past_root(p)) {
        /* Only the automaton stops within a member, so only it has to go on from there. */
        const bool is_mid_child = place->depth > 0 && place->expect != JT_EXPECT_SEPARATOR;
        if (is_mid_child || automaton_is_ready(p)) {
            if (!run_automaton(p))
                break;
        } else if (!jt_prune_stretch(p)) {
            return false;
        }
    }
    return jt_picker_is_past_root(p) && !p->pass.builder->out_of_memory && jt_picker_pass_blanks(p);
}
