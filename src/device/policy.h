/* When a parse goes to the device. */
#ifndef JT_DEVICE_POLICY_H
#define JT_DEVICE_POLICY_H

#include "device/device.h"
#include "document/doc.h"

/* The defaults for a parse on `threads` in a process that has `cpus`. */
jt_gpu_thresholds jt_policy_defaults(size_t threads, size_t cpus);

/* Auto mode's thresholds: the caller's, a calibration's or the defaults. Loads no plugin. */
jt_gpu_thresholds jt_policy_thresholds(const jt_settings *settings);

/* What the settings and the build say against the device, or JT_PATH_GPU and no plugin. */
jt_device_answer jt_policy_by_settings(const jt_settings *settings);

/* The answer for a text that is below the threshold. */
jt_device_answer jt_policy_too_small(void);

/* Whether the device would write the tape. If not, it only runs stage 1. */
static inline bool jt_policy_writes_tape(const jt_settings *settings)
{
    return !(settings->flags & JT_KEEP_SPANS);
}

/*
 * The started device, if the document's text is to go to it. Auto mode never waits for a start: it
 * leaves that to a thread of its own, and answers `is_starting`. Ask again when that has ended.
 */
jt_device_answer jt_policy_choose(const jt_doc *doc);
bool jt_policy_is_starting(void);

#endif
