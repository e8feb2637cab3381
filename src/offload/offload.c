#include "offload/offload.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "offload/policy.h"
#include "os/cancel.h"
#include "os/clock.h"

typedef struct stretch {
    jt_offload *owner;
    jt_plugin_job *job;
    uint64_t bytes;
} stretch;

static void *begin(jt_index_source *source, const uint8_t *text, size_t len)
{
    jt_offload *const owner = (jt_offload *)source;
    stretch *const s = len ? malloc(sizeof *s) : NULL;
    if (!s)
        return NULL;
    *s = (stretch){owner, owner->plugin->begin(text, len), 0};
    if (s->job)
        return s;
    free(s);
    return NULL;
}

static bool next(void *job, jt_window *window)
{
    stretch *const s = job;
    const jt_plugin *const plugin = s->owner->plugin;
    const bool clean = plugin->next(s->job, window);
    if (clean || !plugin->failure())
        s->bytes += window->bytes;
    else
        s->owner->lost = true;
    return clean;
}

static void end(void *job, jt_carry *carry)
{
    stretch *const s = job;
    s->owner->wait_ns += s->owner->plugin->end(s->job, carry);
    s->owner->bytes += s->bytes;
    free(s);
}

static jt_offload_outcome give_up(jt_doc *doc, jt_gpu_path path, const char *reason)
{
    doc->path.taken = path;
    doc->path.detail = reason;
    return doc->settings.gpu == JT_GPU_ON && path != JT_PATH_OPTIONS ? JT_OFFLOAD_FAILED
                                                                     : JT_OFFLOAD_DECLINED;
}

jt_offload_outcome jt_offload_begin(jt_offload *offload, jt_doc *doc)
{
    const int cancel_state = jt_cancel_put_off();
    const uint64_t spent_before = jt_device_start_ns();
    const jt_device_answer answer = jt_policy_choose(&doc->settings, doc->text);
    doc->path = (jt_path){.start_ns = jt_device_start_ns() - spent_before};
    if (answer.path != JT_PATH_GPU) {
        jt_cancel_restore(cancel_state);
        return give_up(doc, answer.path, answer.reason);
    }
    *offload = (jt_offload){.source = {begin, next, end},
                            .plugin = answer.plugin,
                            .device_name = answer.reason,
                            .cancel_state = cancel_state};
    return JT_OFFLOAD_TAKEN;
}

jt_offload_outcome jt_offload_end(jt_offload *offload, jt_doc *doc, bool accepted)
{
    jt_cancel_restore(offload->cancel_state);
    doc->path.bytes = offload->bytes;
    doc->path.wait_ns = offload->wait_ns;
    if (offload->lost && !accepted)
        return give_up(doc, JT_PATH_FAILED, offload->plugin->failure());

    /* The CPU always indexes the last few bytes, and they may be all there is. */
    doc->path.taken = offload->bytes ? JT_PATH_GPU : JT_PATH_SMALL;
    doc->path.detail =
        offload->bytes ? offload->device_name : "no whole block was left for the GPU";
    return JT_OFFLOAD_TAKEN;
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
        };
    }
    jt_device_answer answer = jt_policy_by_settings(&doc->settings);
    if (answer.path == JT_PATH_GPU)
        answer = jt_policy_too_small();
    return (jt_gpu_report){.path = answer.path, .reason = answer.reason};
}
