/* Words for the values that may need a record. */
#include "tape/builder.h"

uint64_t jt_builder_integer(jt_builder *b, uint64_t magnitude, bool negative)
{
    const uint64_t value = negative ? 0 - magnitude : magnitude;
    if (magnitude < JT_SMALL_INTEGER_LIMIT + negative)
        return JT_TAPE_ZERO + value;
    uint64_t *const record = jt_builder_record(b, sizeof *record);
    if (!record)
        return JT_NO_WORD;
    *record = value;
    return jt_record_word(negative || value <= INT64_MAX ? JT_TAPE_INT64 : JT_TAPE_UINT64, record);
}

uint64_t jt_builder_big_number(jt_builder *b, uint64_t tag, jt_str text, uint64_t bits,
                               bool in_range)
{
    jt_tape_number *const record = jt_builder_record(b, sizeof *record + text.len + 1);
    if (!record)
        return JT_NO_WORD;
    char *const digits = memcpy(record + 1, text.ptr, text.len);
    digits[text.len] = 0;
    record->text = (jt_str){digits, text.len};
    memcpy(&record->nearest, &bits, sizeof bits);
    record->in_range = in_range;
    return jt_record_word(tag, record);
}

uint64_t jt_builder_misleading(jt_builder *b, jt_str text, uint64_t bits)
{
    const uint64_t tag = b->slot_words == 2 ? JT_TAPE_MISLEADING_TYPED : JT_TAPE_MISLEADING;
    return jt_builder_big_number(b, tag, text, bits | (uint64_t)(text.ptr[0] == '-') << 63, true);
}

uint64_t jt_builder_span(jt_builder *b, size_t offset, size_t len)
{
    if (jt_span_fits(offset, len))
        return jt_span_word(offset, len);
    jt_range *const record = jt_builder_record(b, sizeof *record);
    if (!record)
        return JT_NO_WORD;
    *record = (jt_range){offset, len};
    return jt_record_word(JT_SPAN_RECORD, record);
}

uint64_t jt_builder_string(jt_builder *b, const uint8_t *text, size_t offset, size_t len)
{
    if (offset < JT_OFFSET_LIMIT && len < JT_STRING_LENGTH_LIMIT)
        return jt_string_word(offset, len);
    jt_far_string *const record = jt_builder_record(b, sizeof *record);
    if (!record)
        return JT_NO_WORD;
    *record = (jt_far_string){{(const char *)text + offset, len}, b->far_strings};
    b->far_strings = record;
    return jt_record_word(JT_TAPE_STRING_RECORD, &record->str);
}

void jt_builder_move_strings(const jt_builder *b, const char *text, const char *copy)
{
    for (jt_far_string *record = b->far_strings; record; record = record->previous)
        record->str.ptr = copy + (record->str.ptr - text);
}
