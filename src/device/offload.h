/* The device's part in one parse: the driver asks for it, parses with it, and gives it back. */
#ifndef JT_DEVICE_OFFLOAD_H
#define JT_DEVICE_OFFLOAD_H

#include "device/calibration.h"
#include "device/device.h"
#include "document/doc.h"

/* For one thread at a time. */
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

#endif
