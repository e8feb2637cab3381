/* The beginning and the end of a parse that may use the device, and its jt_gpu_report. */
#include "device/offload.h"

#include "os/thread.h"

/* Even JT_GPU_ON leaves a shorter text to the CPU, or a stream would crawl. */
#ifdef JT_TINY
#define LEAST_TEXT_FOR_DEVICE 1
#else
#define LEAST_TEXT_FOR_DEVICE 512
#endif

/* False if JT_GPU_ON has not been obeyed, though the options and the text allowed it. */
static bool note_path(jt_doc *doc, jt_gpu_path path, const char *reason)
{
    doc->path.taken = path;
    doc->path.detail = reason;
    return doc->settings.gpu != JT_GPU_ON || path == JT_PATH_GPU || path == JT_PATH_OPTIONS ||
           path == JT_PATH_SMALL;
}

jt_offload_outcome jt_offload_begin(jt_offload *offload, jt_doc *doc)
{
    doc->path = (jt_path){0};
    if (doc->pool.frugal && doc->settings.gpu == JT_GPU_AUTO) {
        note_path(doc, JT_PATH_OPTIONS, "max_memory leaves no room for the GPU's tape");
        return JT_OFFLOAD_DECLINED;
    }
    *offload = (jt_offload){
        .doc = doc, .start_ns_before = jt_device_start_ns(), .cancel_state = jt_cancel_put_off()};
    offload->answer = jt_policy_choose(doc);
    if ((offload->answer.plugin || offload->answer.is_starting) &&
        doc->text.len >= LEAST_TEXT_FOR_DEVICE)
        return JT_OFFLOAD_TAKEN;
    const jt_offload_outcome outcome = jt_offload_end(offload, doc, false);
    return outcome == JT_OFFLOAD_FAILED ? outcome : JT_OFFLOAD_DECLINED;
}

bool jt_offload_is_starting(jt_offload *offload)
{
    if (offload->answer.is_starting && !jt_policy_is_starting())
        offload->answer = jt_policy_choose(offload->doc);
    return offload->answer.is_starting;
}

jt_offload_outcome jt_offload_end(jt_offload *offload, jt_doc *doc, bool accepted)
{
    jt_cancel_restore(offload->cancel_state);
    doc->path = (jt_path){.start_ns = jt_device_start_ns() - offload->start_ns_before,
                          .wait_ns = offload->wait_ns,
                          .bytes = offload->bytes,
                          .tape_bytes = accepted ? offload->tape_bytes : 0};

    jt_device_answer answer = offload->answer;
    if (answer.plugin && offload->lost)
        answer = (jt_device_answer){.path = JT_PATH_FAILED, .reason = answer.plugin->failure()};
    else if (answer.path == JT_PATH_GPU && !offload->bytes)
        answer = (jt_device_answer){.path = JT_PATH_SMALL,
                                    .reason = "nothing of the text was left for the GPU"};
    return note_path(doc, answer.path, answer.reason) ? JT_OFFLOAD_TAKEN : JT_OFFLOAD_FAILED;
}

jt_gpu_report jt_doc_gpu_report(const jt_doc *doc)
{
    if (!doc)
        return (jt_gpu_report){.path = JT_PATH_OFF, .reason = JT_GPU_IS_OFF};
    if (doc->path.taken) {
        return (jt_gpu_report){
            .path = (jt_gpu_path)doc->path.taken,
            .reason = doc->path.detail,
            .start_seconds = jt_seconds(doc->path.start_ns),
            .wait_seconds = jt_seconds(doc->path.wait_ns),
            .bytes = doc->path.bytes,
            .tape_bytes = doc->path.tape_bytes,
        };
    }
    jt_device_answer answer = jt_policy_by_settings(&doc->settings);
    if (answer.path == JT_PATH_GPU)
        answer = jt_policy_too_small();
    return (jt_gpu_report){.path = answer.path, .reason = answer.reason};
}
