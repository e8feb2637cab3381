#include "device/offload.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "device/policy.h"
#include "os/cancel.h"
#include "os/clock.h"

/* Even JT_GPU_ON leaves a shorter text to the CPU, or a stream would crawl. */
#ifdef JT_TINY
#define LEAST_TEXT_FOR_DEVICE 1
#else
#define LEAST_TEXT_FOR_DEVICE 512
#endif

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
    *s = (stretch){owner, owner->answer.plugin->begin(text, len), 0};
    if (s->job)
        return s;
    free(s);
    return NULL;
}

static bool next(void *job, jt_window *window)
{
    stretch *const s = job;
    const jt_plugin *const plugin = s->owner->answer.plugin;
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
    s->owner->wait_ns += s->owner->answer.plugin->end(s->job, carry);
    s->owner->bytes += s->bytes;
    free(s);
}

/* False if JT_GPU_ON has not been obeyed, though the options and the text allowed it. */
static bool note_path(jt_doc *doc, jt_gpu_path path, const char *reason)
{
    doc->path.taken = path;
    doc->path.detail = reason;
    return doc->settings.gpu != JT_GPU_ON || path == JT_PATH_GPU || path == JT_PATH_OPTIONS ||
           path == JT_PATH_SMALL;
}

static void *choose_for_offload(void *context)
{
    jt_offload *const offload = context;
    offload->answer = jt_policy_choose(offload->doc);
    offload->answered = true;
    return NULL;
}

/* For a text that the CPU keeps though the device is there. */
static const char *why_too_little(const jt_offload *offload)
{
    return offload->has_starter ? "the CPU had parsed the text before the GPU was started"
                                : "nothing of the text was left for the GPU";
}

jt_offload_outcome jt_offload_begin(jt_offload *offload, jt_doc *doc)
{
    doc->path = (jt_path){0};
    if (doc->pool.frugal && doc->settings.gpu == JT_GPU_AUTO) {
        note_path(doc, JT_PATH_OPTIONS, "max_memory leaves no room for the GPU's tape");
        return JT_OFFLOAD_DECLINED;
    }
    *offload = (jt_offload){.source = {begin, next, end},
                            .writes_tape = jt_policy_writes_tape(&doc->settings),
                            .doc = doc,
                            .start_ns_before = jt_device_start_ns(),
                            .cancel_state = jt_cancel_put_off()};
    offload->has_starter = doc->text.len >= LEAST_TEXT_FOR_DEVICE && jt_policy_starts_aside(doc) &&
                           jt_thread_start(&offload->starter, choose_for_offload, offload);
    if (offload->has_starter)
        return JT_OFFLOAD_TAKEN;

    choose_for_offload(offload);
    if (offload->answer.path == JT_PATH_GPU && doc->text.len >= LEAST_TEXT_FOR_DEVICE)
        return JT_OFFLOAD_TAKEN;
    const jt_offload_outcome outcome = jt_offload_end(offload, doc, false);
    return outcome == JT_OFFLOAD_FAILED ? outcome : JT_OFFLOAD_DECLINED;
}

jt_offload_outcome jt_offload_end(jt_offload *offload, jt_doc *doc, bool accepted)
{
    /* An exit while the driver is starting can crash, so no start outlives its parse. */
    if (offload->has_starter)
        jt_thread_join(&offload->starter);
    jt_cancel_restore(offload->cancel_state);
    doc->path = (jt_path){.start_ns = jt_device_start_ns() - offload->start_ns_before,
                          .wait_ns = offload->wait_ns,
                          .bytes = offload->bytes,
                          .tape_bytes = accepted ? offload->tape_bytes : 0};

    jt_device_answer answer = offload->answer;
    if (offload->lost)
        answer = (jt_device_answer){JT_PATH_FAILED, answer.plugin->failure(), NULL};
    else if (answer.path == JT_PATH_GPU && !offload->bytes)
        answer = (jt_device_answer){JT_PATH_SMALL, why_too_little(offload), NULL};
    if (!note_path(doc, answer.path, answer.reason))
        return JT_OFFLOAD_FAILED;

    /* Stage 2 stops where its index is lost, but the CPU has taken over the tape's lost ranges. */
    return offload->lost && !offload->writes_tape ? JT_OFFLOAD_DECLINED : JT_OFFLOAD_TAKEN;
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
