/* The table of each kernel's engines, and every choice among them. */
#include "engine/dispatch.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/str.h"
#include "base/unicode.h"
#include "engine/shape/table.h"

#ifdef JT_TINY
enum { SHORT_TURN = 64, OUTGROWS_CACHE = 8192, SHORTEST_TO_LEARN = 256, LARGE_TABLE_FROM = 1024 };
enum { SHORT_BEATS_TWO_PASS = 24, SHORT_BEATS_SHAPE = 12, SHORT_BEATS_WIDE = 16 };
#else
/* How far the two-pass engine goes after a token that another left: a few of its windows. */
enum { SHORT_TURN = 32768 };

/*
 * A text this long comes from beyond the second-level cache. The wide engine reads it in bursts and
 * waits for each, so where tokens are few the shape engine overtakes it.
 */
enum { OUTGROWS_CACHE = 1 << 20 };

/* A text that is shorter, and comes alone, does not repay the learning of its shapes. */
enum { SHORTEST_TO_LEARN = 131072 };

/* For a text this long, the shape engine starts with its large table. */
enum { LARGE_TABLE_FROM = 16384 };

/*
 * Up to these lengths the short engine is faster than each of the others. In a new document it
 * leads the wide engine for half as long again, since that one has lanes to start.
 */
enum { SHORT_BEATS_TWO_PASS = JT_SHORT_BYTES, SHORT_BEATS_SHAPE = 1280, SHORT_BEATS_WIDE = 512 };
#endif

/* A shorter text does not repay the start of the wide engine's loops. */
enum { SHORTEST_FOR_WIDE = 512 };

/* The wide engine pays for each byte, and the shape engine for each value. Here they are even. */
enum { SPARSE_BYTES_A_TOKEN = 9 };

/* An engine starts afresh at each edge of a segment, which is slow where edges crowd. */
enum { MOST_STARTS_IN_A_TURN = 16 };

/* Each time that an engine gives up, the back-off doubles, up to this many times. */
enum { MOST_FAILURES = 7 };

/*
 * What the shape engine has learned may be why it gives up. After this many failures the back-off
 * is long enough to pay for learning again, so each further try starts with an empty table.
 */
enum { FAILURES_TO_FORGET = 3 };

/* ---- Each kernel's engines ------------------------------------------------------------------- */

#define DECLARE(name)                                                                              \
    jt_index_fn jt_index_##name;                                                                   \
    jt_parse_fn jt_stage2_##name;                                                                  \
    jt_short_fn jt_short_##name;                                                                   \
    jt_short_fn jt_short_with_spans_##name;                                                        \
    jt_advance_fn jt_shape_advance_##name;
JT_EACH_SIMD_KERNEL(DECLARE)

#define DESCRIBE(name)                                                                             \
    {#name,                                                                                        \
     JT_KERNEL_##name,                                                                             \
     jt_index_##name,                                                                              \
     jt_stage2_##name,                                                                             \
     jt_shape_advance_##name,                                                                      \
     {jt_short_##name, jt_short_with_spans_##name}},
static const jt_kernel kernels[JT_KERNEL_COUNT] = {
    JT_EACH_SIMD_KERNEL(DESCRIBE){.name = "scalar", .id = JT_KERNEL_scalar}};

jt_advance_fn *jt_kernel_wide(const jt_kernel *kernel)
{
#if defined(__x86_64__) && !JT_IS_CORE
    if (kernel->id == JT_KERNEL_avx512 && jt_cpu_runs(JT_CPU_WIDE))
        return jt_wide_advance;
#endif
    (void)kernel;
    return NULL;
}

const jt_kernel *jt_kernel_by_id(size_t id)
{
    return &kernels[id];
}

const jt_kernel *jt_kernel_choose(const char *name, jt_error *err)
{
    const jt_kernel_id id = jt_kernel_choose_id(name, err);
    return id == JT_NO_KERNEL ? NULL : &kernels[id];
}

/* ---- Names, and the preference --------------------------------------------------------------- */

/* The preferred jt_engine plus one, or 0 before the environment is read. */
static atomic_int engine_preference;

_Atomic uint32_t jt_longest_for_short[JT_KERNEL_COUNT][2];

static uint32_t longest_for_short(const jt_kernel *kernel, jt_engine preferred, bool for_many)
{
    if (preferred != JT_ENGINE_ANY)
        return preferred == JT_ENGINE_SHORT ? JT_SHORT_BYTES : 0;
    if (jt_kernel_wide(kernel))
        return for_many ? SHORT_BEATS_WIDE : SHORT_BEATS_WIDE + SHORT_BEATS_WIDE / 2;
    return for_many ? SHORT_BEATS_SHAPE : SHORT_BEATS_TWO_PASS;
}

void jt_engine_prefer(jt_engine engine)
{
    for (size_t id = 0; id != JT_KERNEL_scalar; id++)
        for (int for_many = 0; for_many < 2; for_many++)
            atomic_store_explicit(&jt_longest_for_short[id][for_many],
                                  longest_for_short(jt_kernel_by_id(id), engine, for_many),
                                  memory_order_relaxed);
    atomic_store_explicit(&engine_preference, (int)engine + 1, memory_order_relaxed);
}

jt_engine jt_engine_preferred(void)
{
    return (jt_engine)(atomic_load_explicit(&engine_preference, memory_order_relaxed) - 1);
}

/* Each line doubles the list of names, for the next bit of jt_builder.engines. */
#define UP_TO_TWO_PASS(before) before, before "+two-pass"
#define UP_TO_SHAPE(before) UP_TO_TWO_PASS(before), UP_TO_TWO_PASS(before "+shape")
#define UP_TO_WIDE(before) UP_TO_SHAPE(before), UP_TO_SHAPE(before "+wide")
#define UP_TO_SHORT(before) UP_TO_WIDE(before), UP_TO_WIDE(before "+short")
#define UP_TO_AUTOMATON(before) UP_TO_SHORT(before), UP_TO_SHORT(before "+automaton")

const char *jt_engine_names(unsigned engines)
{
    static const char *const names[] = {UP_TO_AUTOMATON(""), UP_TO_AUTOMATON("+gpu")};
    _Static_assert(JT_COUNT_OF(names) == 2 * JT_DEVICE_ENGINE_BIT, "an engine has no name");
    return engines ? names[engines] + strlen("+") : "scalar";
}

jt_status jt_engine_read_preference(jt_error *err)
{
    if (jt_likely(atomic_load_explicit(&engine_preference, memory_order_relaxed)))
        return JT_OK;
    const char *const name = getenv("JTAPE_ENGINE");
    jt_engine engine = name && *name ? JT_ENGINE_TWO_PASS : JT_ENGINE_ANY;
    while (engine != JT_ENGINE_ANY && strcmp(name, jt_engine_names(1u << engine)) != 0)
        if (++engine == JT_ENGINE_ANY)
            return jt_error_set(err, JT_ERR_KERNEL,
                                "JTAPE_ENGINE names an unknown engine: the engines are two-pass, "
                                "wide, shape, short, automaton");
    jt_engine_prefer(engine);
    return JT_OK;
}

/* ---- The choice ------------------------------------------------------------------------------ */

bool jt_starts_with_bracket(jt_str text)
{
    size_t at = jt_bom_length((const uint8_t *)text.ptr, text.len);
    while (at < text.len && jt_is_json_space(text.ptr[at]))
        at++;
    return at < text.len && (text.ptr[at] == '{' || text.ptr[at] == '[');
}

/* Whether it is one of the faster engines, and this kernel and CPU can run it. */
static bool has_engine(const jt_kernel *kernel, jt_engine engine)
{
    return engine == JT_ENGINE_SHAPE || (engine == JT_ENGINE_WIDE && jt_kernel_wide(kernel));
}

/* `size` is what is known to be left of the range. */
static jt_engine fastest_engine(const jt_kernel *kernel, const jt_scratch *scratch, size_t size)
{
    if (jt_kernel_wide(kernel))
        return size >= SHORTEST_FOR_WIDE ? JT_ENGINE_WIDE : JT_ENGINE_TWO_PASS;
    return scratch->for_many || size >= SHORTEST_TO_LEARN ? JT_ENGINE_SHAPE : JT_ENGINE_TWO_PASS;
}

/* Makes the two-pass engine's next turn longer each time, so that tries which fail cost little. */
static void back_off(jt_scratch *scratch, size_t taken)
{
    const bool did_well = taken > (size_t)2 * SHORT_TURN << scratch->failures;
    scratch->failures = (uint8_t)(did_well ? 1 : jt_min(scratch->failures + 1u, MOST_FAILURES));
    scratch->back_off = (size_t)2 * SHORT_TURN << scratch->failures;
}

/* Runs the shape engine where it has no table yet. */
JT_COLD static jt_halt start_learning(const jt_kernel *kernel, jt_pass *pass, bool insist)
{
    jt_builder *const b = pass->builder;
    const size_t size = pass->end - pass->place.offset;
    const bool large = size >= LARGE_TABLE_FROM;
    if (!(large && jt_shape_table_start(b, JT_MANY_GAPS)) && !jt_shape_table_start(b, JT_FEW_GAPS))
        return JT_HALT_TOO_SLOW;
    /*
     * Another text may never come, so one that would not repay the learning is left to the two-pass
     * engine. But a short one is learned: if it outgrows the small table it must do so now, since a
     * second text of its shape is promised to allocate nothing.
     */
    if (!large || size >= SHORTEST_TO_LEARN || insist)
        return kernel->shape(pass, insist);
    b->scratch.back_off = size;
    return JT_HALT_AT_TOKEN;
}

/* Runs one of the faster engines. */
JT_ALWAYS_INLINE jt_halt run_engine(const jt_kernel *kernel, jt_engine engine, jt_pass *pass,
                                    bool insist)
{
    if (engine == JT_ENGINE_WIDE)
        return jt_kernel_wide(kernel)(pass, insist);
    jt_scratch *const scratch = &pass->builder->scratch;
    const jt_halt halt = jt_likely(scratch->knows_shapes) ? kernel->shape(pass, insist)
                                                          : start_learning(kernel, pass, insist);
    if (jt_unlikely(halt == JT_HALT_TOO_SLOW) && scratch->failures >= FAILURES_TO_FORGET)
        scratch->knows_shapes = false;
    return halt;
}

/* ---- Taking turns ---------------------------------------------------------------------------- */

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
    pass->pause = turn == SIZE_MAX ? SIZE_MAX : from + turn;
    pass->builder->engines |= 1u << JT_ENGINE_TWO_PASS;
    const bool accepted = kernel->parse(pass);
    scratch->back_off -= jt_min(scratch->back_off, pass->place.offset - from);
    return accepted;
}

/* A text that the wide engine found sparse goes to the shape engine, and back if that gives up. */
JT_NOINLINE static jt_halt lend_to_shape(const jt_kernel *kernel, jt_pass *pass)
{
    const size_t before = pass->place.offset;
    const jt_halt halt = run_engine(kernel, JT_ENGINE_SHAPE, pass, false);
    pass->builder->engines |= (uint8_t)((pass->place.offset != before) << JT_ENGINE_SHAPE);
    if (halt != JT_HALT_TOO_SLOW)
        return halt;
    pass->sparse_from = 0;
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
    jt_halt halt = run_engine(kernel, engine, pass, insist);
    if (jt_unlikely(halt == JT_HALT_SPARSE))
        halt = lend_to_shape(kernel, pass);
    if (jt_unlikely(halt == JT_HALT_TOO_SLOW))
        back_off(&b->scratch, pass->place.offset - from);
    b->engines |= (uint8_t)((pass->place.offset != before) << engine);
    return !b->out_of_memory;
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

/* Runs a faster engine and the two-pass engine in turns, to the end of the range. */
JT_NOINLINE static bool take_turns(const jt_kernel *kernel, jt_pass *pass, jt_engine preferred)
{
    const jt_scratch *const scratch = &pass->builder->scratch;
    const bool insist = has_engine(kernel, preferred);
    /* Past that offset, every string and span needs a record. */
    if (jt_unlikely(preferred == JT_ENGINE_TWO_PASS || pass->index ||
                    pass->end >= JT_OFFSET_LIMIT / 2))
        return run_two_pass(kernel, pass, SIZE_MAX);

    const size_t begin = pass->place.offset;
    /* The wide engine fetches the lines of a copy ahead, and so keeps its lead with one. */
    if (pass->end - begin >= OUTGROWS_CACHE && !pass->copy)
        pass->sparse_from = SPARSE_BYTES_A_TOKEN;
    for (;;) {
        /* One value may be far shorter than the text. It is taken to be as long as it has been. */
        const size_t at = pass->place.offset;
        const size_t size = pass->flags & JT_ONE_VALUE ? at - begin : pass->end - at;
        const jt_engine engine = insist              ? preferred
                                 : scratch->back_off ? JT_ENGINE_TWO_PASS
                                                     : fastest_engine(kernel, scratch, size);
        bool accepted;
        if (engine != JT_ENGINE_TWO_PASS && run_faster(kernel, engine, pass, insist, &accepted))
            return accepted;
        /* What is too short for a faster engine will only get shorter. */
        const bool to_the_end =
            engine == JT_ENGINE_TWO_PASS && !scratch->back_off && !(pass->flags & JT_ONE_VALUE);
        pass->paused = false;
        accepted = run_two_pass(kernel, pass,
                                to_the_end ? SIZE_MAX : jt_max(scratch->back_off, SHORT_TURN));
        if (!pass->paused)
            return accepted;
    }
}

bool jt_dispatch(const jt_kernel *kernel, jt_pass *pass)
{
    const jt_engine preferred = jt_engine_preferred();
    if (jt_unlikely(pass->end > SHORT_TURN || preferred != JT_ENGINE_ANY || pass->edges ||
                    pass->index))
        return take_turns(kernel, pass, preferred);

    /* A message or a record is too short to pay for that loop: each engine gets one turn. */
    const jt_scratch *const scratch = &pass->builder->scratch;
    const bool one_value = pass->flags & JT_ONE_VALUE;
    const jt_engine engine = scratch->back_off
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
