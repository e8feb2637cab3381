/* The device's part in one parse: the driver asks for it, parses with it, and gives it back. */
#ifndef JT_DEVICE_OFFLOAD_H
#define JT_DEVICE_OFFLOAD_H

#include "device/device.h"
#include "device/request.h"

/* ---- offload.p ------------------------------------------------------------------------------- */

/* What a parse has had of the device so far. For one thread at a time. */
typedef struct jt_offload {
    const jt_doc *doc;
    jt_device_answer answer;
    uint64_t bytes, tape_bytes, wait_ns; /* as in jt_gpu_report */
    bool lost;
    uint64_t start_ns_before;
    int cancel_state;
} jt_offload;

typedef enum jt_offload_outcome {
    JT_OFFLOAD_TAKEN,    /* the device does its part, or has done it */
    JT_OFFLOAD_DECLINED, /* the CPU is to parse the text alone */
    JT_OFFLOAD_FAILED    /* JT_ERR_GPU, with doc->path.detail as the message */
} jt_offload_outcome;

/* Asked before every parse, so it must be cheap. If false, jt_offload_begin is not called. */
static inline bool jt_offload_possible(const jt_doc *doc)
{
    const jt_settings *const settings = &doc->settings;
    const uint64_t least =
        settings->gpu_threshold ? settings->gpu_threshold : JT_GPU_LEAST_THRESHOLD;
    return settings->gpu == JT_GPU_ON || (doc->text.len >= least && settings->gpu == JT_GPU_AUTO);
}

/* Both fill in doc->path. The second is due exactly if the first gave JT_OFFLOAD_TAKEN. */
jt_offload_outcome jt_offload_begin(jt_offload *offload, jt_doc *doc);
jt_offload_outcome jt_offload_end(jt_offload *offload, jt_doc *doc, bool accepted);

/* Between the two: whether the device has yet to start. Brings the answer up to date. */
bool jt_offload_is_starting(jt_offload *offload);

/* ---- producer.p ------------------------------------------------------------------------------ */

/*
 * The device as a producer: ranges go in, and segments come out, as from jt_produce. But several
 * are on their way at once, and they come back in any order. All of it is for one thread at a time.
 * With spans the device only indexes a range, and this thread runs stage 2 on that.
 */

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
bool jt_device_producer_open(jt_device_producer *p, const jt_plugin *plugin,
                             const jt_producer *producer, jt_text_range whole);

static inline bool jt_device_producer_writes_tape(const jt_device_producer *p)
{
    return !(p->producer->flags & JT_KEEP_SPANS);
}

/*
 * While fewer than `request_limit` are out, and the device is not lost. The range is not empty, and
 * `tag` is not NULL. False if it is too short to index.
 */
bool jt_device_producer_send(jt_device_producer *p, jt_text_range range, void *tag);

/*
 * While any are out: the tag of a range that is back, or NULL if none is and not `wait`. The
 * segment is JT_SEGMENT_PARSED, or JT_SEGMENT_NONE if the CPU must take the range: the device
 * never refuses one. A tape from the device leaves the producer's `copy` alone.
 */
void *jt_device_producer_collect(jt_device_producer *p, bool wait, jt_segment *segment);

/* Once none is out. */
void jt_device_producer_close(jt_device_producer *p);

#endif
