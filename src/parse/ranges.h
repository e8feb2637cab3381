/*
 * A text's ranges, and the one counter that threads and the device claim them from.
 *
 * The text is divided into equal stretches, and a claim takes one or more. Its range starts at the
 * first comma in them, and ends at that of the next stretch that has one. A guess about strings
 * needs no check of its own: the first range starts right, and one that starts right and ends
 * outside a string proves the next start.
 */
#ifndef JT_PARSE_RANGES_H
#define JT_PARSE_RANGES_H

#include <stdatomic.h>

#include "parse/join.h"

/* Starting a thread costs about as much as parsing a tenth of this. */
#ifdef JT_TINY
#define JT_SMALLEST_RANGE ((size_t)24)
#else
#define JT_SMALLEST_RANGE ((size_t)512 << 10)
#endif

typedef struct jt_ranges {
    const jt_producer *producer; /* each thread's is the same, but for its builder */
    jt_text_range whole;
    size_t threads;
    size_t stretch_bytes;
    size_t most_stretches; /* that a thread claims at a time */
    size_t count;
    jt_share *shares;      /* one for each stretch; a claim uses that of its first */
    jt_builder **builders; /* one for each thread; the first is the producer's */
    bool *in_string;       /* at the start of each stretch; NULL to guess */
    atomic_size_t claimed; /* stretches; may pass `count` */
    atomic_size_t first_failure;
} jt_ranges;

static inline size_t jt_stretch_start(const jt_ranges *p, size_t i)
{
    return jt_min(p->whole.begin + i * p->stretch_bytes, p->whole.end);
}

/* The stretches that are left, divided by `parts`; but at least `least`, and at most `most`. */
size_t jt_ranges_portion(const jt_ranges *p, size_t parts, size_t least, size_t most);

/* The next share, with its range. NULL if none is left, or an earlier one was refused. */
jt_share *jt_ranges_claim(jt_ranges *p, size_t stretches);

/* Has the CPU write a claimed share's segment, with the builder of that thread. */
void jt_ranges_produce(jt_ranges *p, size_t thread, jt_share *share);

/* Claims a thread's portion and produces it. False if there was none. */
bool jt_ranges_produce_next(jt_ranges *p, size_t thread);

#endif
