#include "engine/dispatch.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"

#ifdef JT_TINY
enum { SHORT_TURN = 64, OUTGROWS_CACHE = 8192 };
#else
/* How far the two-pass engine goes after a token that another left: a few of its windows. */
enum { SHORT_TURN = 32768 };

/*
 * A text this long comes from beyond the second-level cache. The wide engine reads it in bursts and
 * waits for each, so where tokens are few the shape engine overtakes it.
 */
enum { OUTGROWS_CACHE = 1 << 20 };
#endif

/* A shorter text does not repay the start of the wide engine's loops. */
enum { SHORTEST_FOR_WIDE = 512 };

/* An engine starts afresh at each edge of a segment, which is slow where edges crowd. */
enum { MOST_STARTS_IN_A_TURN = 16 };

/* Each time that an engine gives up, its rest doubles, up to this many times. */
enum { MOST_STRIKES = 7 };

/* The preferred jt_engine plus one, or 0 before the environment is read. */
static atomic_int engine_preference;

void jt_engine_prefer(jt_engine engine)
{
    atomic_store_explicit(&engine_preference, (int)engine + 1, memory_order_relaxed);
}

const char *jt_engine_names(unsigned engines)
{
    /* By the engines' bits; none is the scalar kernel. Without the device's, the prefix is cut. */
    static const char *const names[] = {
        "gpu+scalar", "gpu+two-pass",       "gpu+wide",       "gpu+wide+two-pass",
        "gpu+shape",  "gpu+shape+two-pass", "gpu+wide+shape", "gpu+wide+shape+two-pass"};
    if (engines == JT_DEVICE_ENGINE_BIT)
        return "gpu";
    return names[engines % JT_DEVICE_ENGINE_BIT] +
           (engines & JT_DEVICE_ENGINE_BIT ? 0 : strlen("gpu+"));
}

jt_status jt_engine_read_preference(jt_error *err)
{
    if (jt_likely(atomic_load_explicit(&engine_preference, memory_order_relaxed)))
        return JT_OK;
    const char *const name = getenv("JTAPE_ENGINE");
    jt_engine engine = name && *name ? JT_ENGINE_TWO_PASS : JT_ENGINE_ANY;
    while (engine != JT_ENGINE_ANY && strcmp(name, jt_engine_names(1u << engine)) != 0)
        if (++engine == JT_ENGINE_ANY)
            return jt_error_set(
                err, JT_ERR_KERNEL,
                "JTAPE_ENGINE names an unknown engine: the engines are two-pass, wide, shape");
    jt_engine_prefer(engine);
    return JT_OK;
}

/* NULL for the two-pass engine, and for one that this kernel or CPU lacks. */
static jt_advance_fn *engine_entry(const jt_kernel *kernel, jt_engine engine)
{
    if (engine == JT_ENGINE_WIDE)
        return jt_kernel_wide(kernel);
    return engine == JT_ENGINE_SHAPE ? kernel->shape : NULL;
}

/* `size` is what is known to be left of the range. */
static jt_engine fastest_engine(const jt_kernel *kernel, const jt_scratch *scratch, size_t size)
{
    if (jt_kernel_wide(kernel))
        return size >= SHORTEST_FOR_WIDE ? JT_ENGINE_WIDE : JT_ENGINE_TWO_PASS;
    return scratch->for_many || size >= JT_SHORTEST_TO_LEARN ? JT_ENGINE_SHAPE : JT_ENGINE_TWO_PASS;
}

/* Makes the two-pass engine's next turn longer each time, so that tries which fail cost little. */
static void rest_engine(jt_scratch *scratch, size_t taken)
{
    const bool did_well = taken > (size_t)2 * SHORT_TURN << scratch->strikes;
    scratch->strikes = (uint8_t)(did_well ? 1 : jt_min(scratch->strikes + 1u, MOST_STRIKES));
    scratch->rest = (size_t)2 * SHORT_TURN << scratch->strikes;
}

static bool is_back_in_lane_0(const jt_pass *pass)
{
    return pass->place.depth == 0 && pass->place.expect == JT_EXPECT_SEPARATOR;
}

static void pass_over_root_space(jt_pass *pass)
{
    size_t at = pass->place.offset;
    while (at < pass->end && jt_is_json_space((char)pass->text[at]))
        at++;
    pass->place.offset = at;
}

/* Runs the two-pass engine for `turn` bytes or a little more, or to the end if that is SIZE_MAX. */
JT_ALWAYS_INLINE bool run_two_pass(const jt_kernel *kernel, jt_pass *pass, size_t turn)
{
    jt_scratch *const scratch = &pass->builder->scratch;
    const size_t from = pass->place.offset;
    /* The positions of a lookahead or a device can be read only once. */
    pass->pause = turn == SIZE_MAX || pass->lookahead || pass->source ? SIZE_MAX : from + turn;
    pass->builder->engines |= 1u << JT_ENGINE_TWO_PASS;
    const bool accepted = kernel->parse(pass);
    scratch->rest -= jt_min(scratch->rest, pass->place.offset - from);
    return accepted;
}

/* The wide engine lends a sparse text to the shape engine, and keeps it if that gives up. */
JT_NOINLINE static jt_halt lend_to_shape(const jt_kernel *kernel, jt_pass *pass)
{
    const size_t before = pass->place.offset;
    const jt_halt halt = kernel->shape(pass, false);
    pass->builder->engines |= (uint8_t)((pass->place.offset != before) << JT_ENGINE_SHAPE);
    if (halt != JT_HALT_TOO_SLOW)
        return halt;
    pass->watch_for_sparse = false;
    /* From any other place, the two-pass engine first has a short turn. */
    const bool after_value = pass->place.depth > 0 && pass->place.expect == JT_EXPECT_SEPARATOR;
    return after_value && !pass->builder->out_of_memory ? jt_kernel_wide(kernel)(pass, false)
                                                        : JT_HALT_AT_TOKEN;
}

/* Runs a faster engine once, in a turn that began at `from`. False if the pass has failed. */
JT_ALWAYS_INLINE bool advance_once(const jt_kernel *kernel, jt_engine engine, jt_pass *pass,
                                   bool insist, size_t from)
{
    jt_builder *const b = pass->builder;
    const size_t before = pass->place.offset;
    jt_halt halt = engine_entry(kernel, engine)(pass, insist);
    if (jt_unlikely(halt == JT_HALT_SPARSE))
        halt = lend_to_shape(kernel, pass);
    if (jt_unlikely(halt == JT_HALT_TOO_SLOW))
        rest_engine(&b->scratch, pass->place.offset - from);
    b->engines |= (uint8_t)((pass->place.offset != before) << engine);
    /* With a lookahead, an engine may run on past the end of a record that is cut short. */
    return !b->out_of_memory && pass->place.offset <= pass->end;
}

/* Runs a faster engine, across the edges of a segment too. True if nothing is left to do. */
static bool run_faster(const jt_kernel *kernel, jt_engine engine, jt_pass *pass, bool insist,
                       bool *accepted)
{
    const size_t from = pass->place.offset;
    for (size_t starts = 0;; starts++) {
        while (is_back_in_lane_0(pass)) {
            *accepted = pass->flags & JT_ONE_VALUE;
            if (*accepted)
                return true;
            pass_over_root_space(pass);
            if (!pass->edges || !jt_pass_cross_edge(pass)) {
                *accepted = pass->place.offset == pass->end;
                return true;
            }
        }
        if (starts == MOST_STARTS_IN_A_TURN && !insist)
            return false;
        *accepted = false;
        if (!advance_once(kernel, engine, pass, insist, from))
            return true;
        if (!is_back_in_lane_0(pass))
            return pass->place.offset == pass->end;
    }
}

/* The engines relieve each other as often as need be. */
JT_NOINLINE static bool take_turns(const jt_kernel *kernel, jt_pass *pass, jt_engine preferred)
{
    const jt_scratch *const scratch = &pass->builder->scratch;
    const bool insist = preferred != JT_ENGINE_ANY && engine_entry(kernel, preferred);
    /* Past that offset, every string and span needs a record. */
    if (jt_unlikely(preferred == JT_ENGINE_TWO_PASS || pass->source ||
                    pass->end >= JT_OFFSET_LIMIT / 2))
        return run_two_pass(kernel, pass, SIZE_MAX);

    const size_t begin = pass->place.offset;
    /* The wide engine fetches the lines of a copy ahead, and so keeps its lead with one. */
    pass->watch_for_sparse = pass->end - begin >= OUTGROWS_CACHE && !pass->copy;
    for (;;) {
        /* One value may be far shorter than the text. It is taken to be as long as it has been. */
        const size_t at = pass->place.offset;
        const size_t size = pass->flags & JT_ONE_VALUE ? at - begin : pass->end - at;
        const jt_engine engine = insist          ? preferred
                                 : scratch->rest ? JT_ENGINE_TWO_PASS
                                                 : fastest_engine(kernel, scratch, size);
        bool accepted;
        if (engine != JT_ENGINE_TWO_PASS && run_faster(kernel, engine, pass, insist, &accepted))
            return accepted;
        /* What is too short for a faster engine will only get shorter. */
        const bool to_the_end =
            engine == JT_ENGINE_TWO_PASS && !scratch->rest && !(pass->flags & JT_ONE_VALUE);
        pass->paused = false;
        accepted =
            run_two_pass(kernel, pass, to_the_end ? SIZE_MAX : jt_max(scratch->rest, SHORT_TURN));
        if (!pass->paused)
            return accepted;
    }
}

bool jt_dispatch(const jt_kernel *kernel, jt_pass *pass)
{
    const jt_engine preferred =
        (jt_engine)(atomic_load_explicit(&engine_preference, memory_order_relaxed) - 1);
    if (jt_unlikely(pass->end > SHORT_TURN || preferred != JT_ENGINE_ANY || pass->edges ||
                    pass->source))
        return take_turns(kernel, pass, preferred);

    /* A message or a record has one turn for each engine at most, and would notice the cost of
     * more. */
    const jt_scratch *const scratch = &pass->builder->scratch;
    const bool one_value = pass->flags & JT_ONE_VALUE;
    const jt_engine engine = scratch->rest
                                 ? JT_ENGINE_TWO_PASS
                                 : fastest_engine(kernel, scratch, one_value ? 0 : pass->end);
    if (engine != JT_ENGINE_TWO_PASS) {
        if (!advance_once(kernel, engine, pass, false, pass->place.offset))
            return false;
        if (jt_likely(is_back_in_lane_0(pass))) {
            if (!one_value)
                pass_over_root_space(pass);
            return one_value || pass->place.offset == pass->end;
        }
    }
    return run_two_pass(kernel, pass, SIZE_MAX);
}
