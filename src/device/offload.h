/* The device's part in one parse: the driver asks for it, parses with it, and gives it back. */
#ifndef JT_DEVICE_OFFLOAD_H
#define JT_DEVICE_OFFLOAD_H

#include <stdatomic.h>

#include "device/calibration.h"
#include "device/device.h"
#include "document/doc.h"

typedef struct jt_offload {
    jt_index_source source; /* for the producers, unless the device writes the tape */
    bool writes_tape;
    const jt_doc *doc;

    /* A device that has to start may do so on a thread of its own, while the CPU parses. */
    jt_thread starter;
    bool has_starter;
    atomic_bool answered;
    jt_device_answer answer; /* constant once `answered` is set */

    _Atomic uint64_t bytes;
    _Atomic uint64_t wait_ns;
    uint64_t tape_bytes;
    atomic_bool lost;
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

#endif
