#include "stream/group.h"

/* Nothing may be needed beyond an engine on the CPU, nor a limit on one record's memory. */
static bool suits_groups(const jt_settings *settings)
{
    const uint32_t other_work = JT_COPY_INPUT | JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS;
    return settings->kernel->parse && !(settings->flags & other_work) &&
           settings->gpu != JT_GPU_ON && !settings->max_memory;
}

bool jt_group_start(jt_group *group, const jt_settings *settings, const jt_frame *frame)
{
    if (!suits_groups(settings))
        return false;
    const size_t bytes = jt_lookahead_start(&group->lookahead, (const uint8_t *)frame->text.ptr,
                                            frame->text.len, frame->room_after);
    if (bytes == 0 ||
        (!group->doc && !(group->doc = jt_doc_create(settings, JT_LOOKAHEAD_BYTES, NULL))))
        return false;
    jt_doc *const doc = group->doc;
    if (!group->has_tape) {
        jt_doc_reset(doc);
        doc->shares_tape = doc->builder.scratch.for_many = true;
        doc->text = (jt_str){frame->text.ptr, bytes};
        jt_doc_start_tape(doc);
        group->has_tape = group->keeps_values;
    }
    group->end = frame->offset + bytes;
    group->usable = true;
    group->producer = (jt_producer){.kernel = settings->kernel,
                                    .flags = settings->flags,
                                    .builder = &doc->builder,
                                    .lookahead = &group->lookahead};
    return true;
}
