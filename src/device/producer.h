/*
 * The device as a producer: ranges go in, and segments come out, as from jt_produce. But several
 * are on their way at once, and they come back in any order. All of it is for one thread at a time.
 * With spans the device only indexes a range, and this thread runs stage 2 on that.
 */
#ifndef JT_DEVICE_PRODUCER_H
#define JT_DEVICE_PRODUCER_H

#include "device/request.h"
#include "engine/engine.h"

typedef struct jt_device_producer {
    const jt_plugin *plugin;
    jt_device_job *job;
    const jt_producer *producer; /* whose builder gets the edges, and whose pool the tape */
    const uint8_t *text;
    size_t range_limit, request_limit;
    size_t requests_out;

    jt_tape_slab *slab; /* the one being filled, or NULL */
    size_t slab_used;
    size_t placed; /* bytes of tape, in all slabs */

    uint64_t bytes, tape_bytes, wait_ns; /* as in jt_gpu_report */
    bool lost;
} jt_device_producer;

/* For ranges of `whole`. False, with no job, for want of memory. */
bool jt_device_producer_open(jt_device_producer *c, const jt_plugin *plugin,
                             const jt_producer *producer, jt_text_range whole);

static inline bool jt_device_producer_writes_tape(const jt_device_producer *c)
{
    return !(c->producer->flags & JT_KEEP_SPANS);
}

/*
 * While fewer than `request_limit` are out, and the device is not lost. The range is not empty, and
 * `tag` is not NULL. False if it is too short to index.
 */
bool jt_device_producer_send(jt_device_producer *c, jt_text_range range, void *tag);

/*
 * While any are out: the tag of a range that is back, or NULL if none is and not `wait`. The
 * segment is JT_SEGMENT_PARSED, or JT_SEGMENT_NONE if the CPU must take the range: the device
 * never refuses one. A tape from the device leaves the producer's `copy` alone.
 */
void *jt_device_producer_collect(jt_device_producer *c, bool wait, jt_segment *segment);

/* Once none is out. */
void jt_device_producer_close(jt_device_producer *c);

#endif
