/* Handing stage 1 of a parse to the GPU plugin. */
#ifndef JT_OFFLOAD_OFFLOAD_H
#define JT_OFFLOAD_OFFLOAD_H

#include "document/run.h"
#include "offload/calibration.h"

typedef enum jt_offload_outcome {
    JT_OFFLOAD_ACCEPTED, /* the tape is written */
    JT_OFFLOAD_REFUSED,  /* as a false from jt_doc_run_kernel */
    JT_OFFLOAD_DECLINED, /* the CPU is to parse the text */
    JT_OFFLOAD_FAILED    /* JT_ERR_GPU, with doc->path.detail as the message */
} jt_offload_outcome;

/* Asked before every parse, so it must be cheap. If false, jt_offload_parse is not called. */
static inline bool jt_offload_possible(const jt_doc *doc)
{
    const jt_settings *const settings = &doc->settings;
    const uint64_t least =
        settings->gpu_threshold ? settings->gpu_threshold : JT_GPU_LEAST_THRESHOLD;
    return settings->gpu == JT_GPU_ON || (doc->text.len >= least && settings->gpu == JT_GPU_AUTO);
}

/* Parses doc->text through jt_doc_run_kernel, or says why not. Fills in doc->path. */
jt_offload_outcome jt_offload_parse(jt_doc *doc, jt_checkpoint *stop);

#endif
