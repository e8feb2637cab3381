/* Starting a group's tape, and the parses into it that are not inline in group.h. */
#include "stream/group.h"

/* A group only runs an engine on the CPU. It has no other pass, and no limit for each record. */
static bool suits_groups(const jt_settings *settings)
{
    const uint32_t other_work = JT_COPY_INPUT | JT_REJECT_DUPLICATES;
    return !jt_needs_scalar_engine(settings->kernel, settings->flags, (jt_str){"", 0}) &&
           !(settings->flags & other_work) && settings->gpu != JT_GPU_ON && !settings->max_memory;
}

bool jt_group_start(jt_group *group, const jt_settings *settings, size_t offset)
{
    if (!suits_groups(settings) ||
        (!group->doc && !(group->doc = jt_doc_create(settings, JT_GROUP_BYTES, NULL))))
        return false;
    if (!group->has_tape) {
        group->producer = jt_doc_start_producer(group->doc, (jt_str){NULL, JT_GROUP_BYTES});
        group->doc->shares_tape = true;
        group->has_tape = group->keeps_values;
    }
    group->end = offset + JT_GROUP_BYTES;
    group->batch_due = JT_BATCH_NOW;
    /* A selection chooses its own engines, behind jt_produce. */
    group->longest_short =
        settings->select ? 0 : jt_longest_short_text(settings->kernel, settings->flags, true);
    return true;
}

bool jt_group_parse_by_any_engine(jt_group *group, jt_str text)
{
    jt_segment segment;
    const jt_text_range range = {.text = (const uint8_t *)text.ptr, .end = text.len};
    if (!jt_produce(&group->producer, range, &segment))
        return false;
    if (text.len <= group->longest_short)
        group->longest_short = 0;
    return true;
}

/* The short engine sweeps all that it is given, so it first gets not much more than `guess`. */
JT_ALWAYS_INLINE size_t parse_short_first(const jt_group *group, jt_str rest, size_t guess)
{
    const jt_producer *const p = &group->producer;
    const size_t most = jt_min(rest.len, group->longest_short);
    for (size_t len = jt_round_up(guess + guess / 4 + 8, 64);; len *= 4) {
        const jt_str text = {rest.ptr, jt_min(len, most)};
        const size_t end = jt_produce_short_value(p->kernel, p->flags, p->builder, text);
        if (jt_likely(end - 1 < text.len - 1)) /* a number that fills the text may go on */
            return end;
        if (len >= most)
            return 0;
    }
}

size_t jt_group_parse_first(jt_group *group, const jt_settings *settings, jt_str rest,
                            size_t offset, size_t guess)
{
    if (jt_unlikely(guess >= rest.len) ||
        (jt_unlikely(offset >= group->end) && !jt_group_start(group, settings, offset)))
        return 0;
    jt_group_prefetch(rest.ptr, 0);
    const size_t len = guess < group->longest_short ? parse_short_first(group, rest, guess) : 0;
    if (jt_likely(len))
        return len;

    /* The other engines cannot tell where a root that is a scalar ends. */
    if (rest.ptr[0] != '{' && rest.ptr[0] != '[')
        return 0;
    jt_producer producer = group->producer;
    producer.flags |= JT_ONE_VALUE;
    const jt_text_range range = {.text = (const uint8_t *)rest.ptr, .end = rest.len};
    jt_segment segment;
    if (!jt_produce(&producer, range, &segment) || segment.stop.offset == rest.len)
        return 0;
    if (guess < group->longest_short && segment.stop.offset < group->longest_short)
        group->longest_short = 0;
    return segment.stop.offset;
}
