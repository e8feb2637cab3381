#include "stream/group.h"

/* Nothing may be needed beyond an engine on the CPU, nor a limit on one record's memory. */
static bool suits_groups(const jt_settings *settings)
{
    const uint32_t other_work = JT_COPY_INPUT | JT_REJECT_DUPLICATES;
    return !jt_needs_scalar_engine(settings->kernel, settings->flags, (jt_str){"", 0}) &&
           !(settings->flags & other_work) && settings->gpu != JT_GPU_ON && !settings->max_memory;
}

/* Makes the group that of `text`, which stands at `offset` in the stream. */
static bool open_group(jt_group *group, const jt_settings *settings, jt_str text, size_t offset)
{
    if (!group->doc && !(group->doc = jt_doc_create(settings, JT_LOOKAHEAD_BYTES, NULL)))
        return false;
    if (!group->has_tape) {
        group->producer = jt_doc_start_producer(group->doc, text);
        group->doc->shares_tape = true;
        group->has_tape = group->keeps_values;
    }
    group->end = offset + text.len;
    group->usable = true;
    group->producer.lookahead = &group->lookahead;
    return true;
}

static bool open_with_lookahead(jt_group *group, const jt_settings *settings, jt_str first,
                                size_t room_after, size_t offset)
{
    const size_t bytes =
        jt_lookahead_start(&group->lookahead, (const uint8_t *)first.ptr, first.len, room_after);
    return bytes > 0 && open_group(group, settings, (jt_str){first.ptr, bytes}, offset);
}

bool jt_group_start(jt_group *group, const jt_settings *settings, const jt_frame *frame)
{
    return suits_groups(settings) &&
           open_with_lookahead(group, settings, frame->text, frame->room_after, frame->offset);
}

/* A long record gets all of `rest`, without a lookahead, and no later one may join it. */
JT_NOINLINE static bool open_for_unknown_length(jt_group *group, const jt_settings *settings,
                                                jt_str rest, size_t offset, size_t guess)
{
    if (!suits_groups(settings) || guess >= rest.len)
        return false;
    if (guess < JT_LOOKAHEAD_BYTES / 2)
        return open_with_lookahead(group, settings, (jt_str){rest.ptr, 0}, rest.len, offset);
    /* Without a lookahead, the engines cannot tell where a root that is a scalar ends. */
    if ((rest.ptr[0] != '{' && rest.ptr[0] != '[') || !open_group(group, settings, rest, offset))
        return false;
    group->producer.lookahead = NULL;
    group->end = 0;
    return true;
}

size_t jt_group_parse_first(jt_group *group, const jt_settings *settings, jt_str rest,
                            size_t offset, size_t guess)
{
    if (jt_unlikely(offset + guess >= group->end) &&
        !open_for_unknown_length(group, settings, rest, offset, guess))
        return 0;
    if (jt_unlikely(!group->usable))
        return 0;
    jt_group_prefetch(rest.ptr);
    jt_producer producer = group->producer;
    producer.flags |= JT_ONE_VALUE;
    const jt_text_range range = {.text = (const uint8_t *)rest.ptr,
                                 .end = producer.lookahead ? group->end - offset : rest.len};
    jt_segment segment;
    group->usable = jt_produce(&producer, range, &segment) && segment.stop.offset < rest.len;
    return group->usable ? segment.stop.offset : 0;
}
