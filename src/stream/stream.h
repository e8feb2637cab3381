/* What a stream holds. */
#ifndef JT_STREAM_STREAM_H
#define JT_STREAM_STREAM_H

#include "stream/ahead.h"
#include "stream/elements.h"

struct jt_stream {
    jt_splitter splitter;
    jt_entry entry;
    jt_settings settings;  /* for a record */
    jt_stream_options opt; /* without its pointers */
    jt_descriptor descriptor;
    jt_elements *elements; /* NULL unless the options ask for them */
    bool chunk_lent;
    bool failed; /* no record can follow */

    jt_checker *checker; /* made by the first jt_stream_check */
    bool checking;
    bool surveyed; /* threads have had their turn at the file */
    bool check_ended;

    bool threaded;
    size_t ahead_from; /* the offset at which threads start; SIZE_MAX for never */
    jt_ahead *ahead;

    jt_heap heap;
    jt_group group; /* last, since its positions need not be cleared */
};

#endif
