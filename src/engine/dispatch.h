/*
 * Which engine takes which part of a range.
 *
 * The two-pass engine takes any text, and alone may refuse one. The others are faster on what they
 * recognise. Such an engine starts at pass->place, takes what it can, and leaves the place at a
 * checkpoint. It stops at the latest when it is back in lane 0, and only reports why (jt_halt).
 *
 * The short engine takes no turns. It gets a whole text before any other, and takes all or nothing.
 *
 * A new engine needs a jt_engine, and in dispatch.c its name, its case in has_engine and
 * run_engine, and a rule in fastest_engine.
 */
#ifndef JT_ENGINE_DISPATCH_H
#define JT_ENGINE_DISPATCH_H

#include <stdatomic.h>

#include "engine/kernel.h"
#include "engine/pass.h"

typedef enum jt_engine {
    JT_ENGINE_TWO_PASS,
    JT_ENGINE_SHAPE,
    JT_ENGINE_WIDE,
    JT_ENGINE_SHORT,
    JT_ENGINE_AUTOMATON, /* only with a selection: see pick.c */
    JT_ENGINE_ANY        /* as a preference: the one that is fastest for the text */
} jt_engine;

/* In jt_builder.engines, beside the bit of each jt_engine. */
#define JT_DEVICE_ENGINE_BIT (1u << JT_ENGINE_ANY)

bool jt_starts_with_bracket(jt_str text);

/* Only the scalar engine reads comments. Under JT_CORE, it alone has a loop that keeps spans. */
#define JT_SCALAR_FLAGS (JT_ALLOW_COMMENTS | (JT_IS_CORE ? JT_KEEP_SPANS : 0))

/*
 * Whether a text is for the scalar engine, and not for jt_produce. Under JT_ONE_VALUE a root scalar
 * may end anywhere, as in `truefalse`, where no index looks.
 */
static inline bool jt_needs_scalar_engine(const jt_kernel *kernel, uint32_t flags, jt_str text)
{
    return !kernel->parse || (flags & JT_SCALAR_FLAGS) ||
           ((flags & JT_ONE_VALUE) && !jt_starts_with_bracket(text));
}

/* The longest text for the short engine, by kernel and by jt_scratch.for_many. See dispatch.c. */
extern _Atomic uint32_t jt_longest_for_short[JT_KERNEL_COUNT][2]
    __attribute__((visibility("hidden")));

static inline size_t jt_longest_short_text(const jt_kernel *kernel, uint32_t flags, bool for_many)
{
    const size_t longest =
        atomic_load_explicit(&jt_longest_for_short[kernel->id][for_many], memory_order_relaxed);
    return flags & JT_KEEP_SPANS ? jt_min(longest, JT_SHORT_BYTES / 2) : longest;
}

/* Whether a whole text of `len` bytes goes to jt_produce_short first. */
static inline bool jt_short_suits(const jt_kernel *kernel, uint32_t flags, size_t len,
                                  bool for_many)
{
    return len - 1 < jt_longest_short_text(kernel, 0, for_many) && !(flags & JT_ALLOW_COMMENTS);
}

/* Runs the engines from pass->place. True if they reached the end of the root. */
bool jt_dispatch(const jt_kernel *kernel, jt_pass *pass);

/* For the whole process, in place of $JTAPE_ENGINE: that engine runs wherever it can. */
void jt_engine_prefer(jt_engine engine);

jt_engine jt_engine_preferred(void);

/* Reads $JTAPE_ENGINE, the first time. Fails with JT_ERR_KERNEL if it names no engine. */
jt_status jt_engine_read_preference(jt_error *err);

/* For jt_builder.engines: "shape", "wide+two-pass" and so on. */
const char *jt_engine_names(unsigned engines);

#endif
