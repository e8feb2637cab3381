/* One text on several threads. */
#ifndef JT_PARSE_THREADS_H
#define JT_PARSE_THREADS_H

#include "engine/kernel.h"
#include "engine/stage2/pass.h"

/* Starting a thread costs about as much as parsing a tenth of this. */
#ifdef JT_TINY
#define JT_SMALLEST_SEGMENT ((size_t)24)
#else
#define JT_SMALLEST_SEGMENT ((size_t)512 << 10)
#endif

static inline bool jt_parallel_pays(const jt_pass *whole, uint32_t threads)
{
    return threads > 1 && whole->end >= 2 * JT_SMALLEST_SEGMENT && !(whole->flags & JT_ONE_VALUE);
}

/* How a segment learns whether it starts in a string. Counting takes a pass of its own. */
typedef enum jt_string_method { JT_GUESS_STRINGS, JT_COUNT_QUOTES } jt_string_method;

typedef enum jt_parallel_outcome {
    JT_PARALLEL_ACCEPTED,
    JT_PARALLEL_REFUSED,
    JT_PARALLEL_GUESSED_WRONG /* start the tape again, and count */
} jt_parallel_outcome;

/* Does what kernel->parse(whole) would, with the same result. `threads` is as in jt_options. */
jt_parallel_outcome jt_parallel_parse(jt_pass *whole, const jt_kernel *kernel, uint32_t threads,
                                      jt_string_method method);

#endif
