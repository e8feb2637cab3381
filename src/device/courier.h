/*
 * The device as a producer: ranges go in, and segments come out, as from jt_produce. But several
 * are on their way at once, and they come back in any order. All of it is for one thread at a time.
 */
#ifndef JT_DEVICE_COURIER_H
#define JT_DEVICE_COURIER_H

#include "device/tape_plugin.h"
#include "engine/engine.h"

typedef struct jt_courier {
    const jt_plugin *plugin;
    jt_tape_job *job;
    const jt_producer *producer; /* whose builder gets the edges, and whose pool the tape */
    const uint8_t *text;
    size_t range_limit, errand_limit;
    size_t errands_out;

    jt_tape_slab *slab; /* the one being filled, or NULL */
    size_t slab_used;
    size_t placed; /* bytes of tape, in all slabs */

    uint64_t bytes, tape_bytes, wait_ns; /* as in jt_gpu_report */
    bool lost;
} jt_courier;

/* For ranges of `whole`, on a tape without spans. False, with no job, for want of memory. */
bool jt_courier_open(jt_courier *c, const jt_plugin *plugin, const jt_producer *producer,
                     jt_text_range whole, bool pin_text);

/* While fewer than `errand_limit` are out. The range is not empty, and `tag` is not NULL. */
void jt_courier_send(jt_courier *c, jt_text_range range, void *tag);

/*
 * While any are out: the tag of a range that is back, or NULL if none is and not `wait`. The
 * segment is JT_SEGMENT_PARSED, or JT_SEGMENT_NONE if the CPU must take the range. The device
 * never refuses one, and leaves the producer's `copy` alone.
 */
void *jt_courier_collect(jt_courier *c, bool wait, jt_segment *segment);

/* Once none is out. */
void jt_courier_close(jt_courier *c);

#endif
