/* The wide engine, for x86-64 with the features of its line in simd/targets.txt. */
#ifndef JT_ENGINE_WIDE_WIDE_H
#define JT_ENGINE_WIDE_WIDE_H

#include "engine/kernel.h"

#ifdef __x86_64__
/* A jt_advance_fn. It keeps nothing between calls, and its working memory is on the stack. */
jt_halt jt_wide_advance(struct jt_pass *pass, bool insist);
#endif

#endif
