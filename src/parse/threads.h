/* One text in ranges: on several threads, on the device, or on both. */
#ifndef JT_PARSE_THREADS_H
#define JT_PARSE_THREADS_H

#include "device/offload.h"
#include "parse/ranges.h"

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
