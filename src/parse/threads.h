/* One text in ranges: on several threads, on the device, or on both. */
#ifndef JT_PARSE_THREADS_H
#define JT_PARSE_THREADS_H

#include <stdatomic.h>

#include "device/offload.h"
#include "engine/engine.h"

/* ---- join.c ---------------------------------------------------------------------------------- */

/* A range of a text that was cut, and what became of it. */
typedef struct jt_share {
    jt_text_range range;
    jt_segment segment;
    bool by_device;
} jt_share;

/*
 * Finishes the tape in `b` from the shares of a whole text, passing over those without a segment.
 * Returns NULL, or the first share that was refused or does not fit. Unless the memory ran out,
 * `stop` is then that share's start, and the lanes of `b` hold the brackets that are open there.
 */
const jt_share *jt_join_segments(jt_builder *b, const jt_share *shares, size_t count,
                                 jt_checkpoint *stop);

/* ---- ranges.c -------------------------------------------------------------------------------- */

/*
 * A text's ranges, and the one counter that threads and the device claim them from.
 *
 * The text is divided into equal stretches, and a claim takes one or more. Its range starts at the
 * first comma in them, and ends at that of the next stretch that has one. A guess about strings
 * needs no check of its own: the first range starts right, and one that starts right and ends
 * outside a string proves the next start.
 */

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

/* ---- device_ranges.c ------------------------------------------------------------------------- */

/*
 * The thread that claims ranges for the device: thread 0 of a parse. It parses like any other while
 * the device starts, and afterwards takes the ranges that the device declines.
 */

/* Set the first two, and leave the rest zero. */
typedef struct jt_device_ranges {
    jt_ranges *ranges;
    jt_offload *offload;
    jt_device_producer producer; /* open if it has a job */
    size_t taken, declined;
} jt_device_ranges;

/* The size of stretch that suits the device. */
size_t jt_device_stretch_bytes(const jt_offload *offload);

/* Sends the first ranges if the device is ready, so that it works while the threads start. */
void jt_device_ranges_begin(jt_device_ranges *d);

/* Returns when the device has done its part, which may leave ranges unclaimed. */
void jt_device_ranges_run(jt_device_ranges *d, bool is_callers_thread);

/* ---- threads.c ------------------------------------------------------------------------------- */

/* `threads` is as in jt_options, here and below. */
static inline bool jt_threads_pay(size_t text_len, uint32_t flags, uint32_t threads)
{
    return threads > 1 && text_len >= 2 * JT_SMALLEST_RANGE && !(flags & JT_ONE_VALUE);
}

/* How a range learns whether it starts in a string. Counting takes a sweep of its own. */
typedef enum jt_string_method { JT_GUESS_STRINGS, JT_COUNT_QUOTES } jt_string_method;

/*
 * Gives what jt_produce would for a whole text, with builders that become siblings of the
 * producer's. Only a wrong guess ends in JT_SEGMENT_ENDS_IN_STRING: start the tape again, and
 * count. With a `device`, one of the threads feeds that.
 */
jt_segment jt_produce_on_threads(const jt_producer *producer, jt_text_range whole, uint32_t threads,
                                 jt_offload *device, jt_string_method method);

#endif
