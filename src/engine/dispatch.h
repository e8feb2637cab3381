/*
 * Which engine takes which part of a range.
 *
 * The two-pass engine takes any text, and alone may refuse one. The others are faster on what they
 * recognise. Such an engine starts at pass->place, takes what it can, and leaves the place at a
 * checkpoint. It stops at the latest when it is back in lane 0.
 */
#ifndef JT_ENGINE_DISPATCH_H
#define JT_ENGINE_DISPATCH_H

#include "engine/kernel.h"
#include "engine/pass.h"

typedef enum jt_engine {
    JT_ENGINE_TWO_PASS,
    JT_ENGINE_WIDE,
    JT_ENGINE_SHAPE,
    JT_ENGINE_ANY /* as a preference: the one that is fastest for the text */
} jt_engine;

/* In jt_builder.engines, beside the bit of each jt_engine. */
#define JT_DEVICE_ENGINE_BIT (1u << JT_ENGINE_ANY)

#ifdef JT_TINY
enum { JT_SHORTEST_TO_LEARN = 256 };
#else
/* A text that is shorter, and comes alone, does not repay the learning of its shapes. */
enum { JT_SHORTEST_TO_LEARN = 131072 };
#endif

/* Runs the engines from pass->place. True if they reached the end of the root. */
bool jt_dispatch(const jt_kernel *kernel, jt_pass *pass);

/* For the whole process, in place of $JTAPE_ENGINE: that engine runs wherever it can. */
void jt_engine_prefer(jt_engine engine);

/* Reads $JTAPE_ENGINE, the first time. Fails with JT_ERR_KERNEL if it names no engine. */
jt_status jt_engine_read_preference(jt_error *err);

/* For jt_builder.engines: "shape", "wide+two-pass" and so on. */
const char *jt_engine_names(unsigned engines);

#endif
