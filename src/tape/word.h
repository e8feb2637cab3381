/* Making tape words. <jtape/tape.h> has the layout, and reads them. */
#ifndef JT_TAPE_WORD_H
#define JT_TAPE_WORD_H

#include "base/assert.h"
#include "base/compiler.h"
#include "jtape/tape.h"

#define JT_OFFSET_LIMIT ((size_t)1 << (sizeof(size_t) > 4 ? 38 : 31))
#define JT_STRING_LENGTH_LIMIT ((uint64_t)1 << JT_TAPE_LENGTH_BITS)
#define JT_SMALL_INTEGER_LIMIT ((uint64_t)1 << 49)

/* A span word is an offset and a length; or JT_SPAN_RECORD and a jt_range's address; or neither. */
#define JT_SPAN_LENGTH_BITS 25
#define JT_SPAN_RECORD ((uint64_t)1 << 63)
#define JT_NO_SPAN 0

/* Beside JT_SPAN_RECORD: the record is this one, of a number that only JSON5 has. */
#define JT_SPAN_RESPELLED ((uint64_t)1 << 62)

typedef struct jt_respelled_span {
    jt_range range;
    jt_str json; /* the same number as JSON spells it */
} jt_respelled_span;

static inline bool jt_span_is_respelled(uint64_t span)
{
    return span >= (JT_SPAN_RECORD | JT_SPAN_RESPELLED);
}

/* `bits` are those of a finite double without its sign. */
static inline uint64_t jt_double_word(uint64_t bits, bool negative)
{
    return bits * 2 + negative + JT_TAPE_DOUBLE;
}

static inline uint64_t jt_string_word(size_t offset, size_t len)
{
    return JT_TAPE_STRING + ((uint64_t)offset << JT_TAPE_LENGTH_BITS) + len;
}

static inline uint64_t jt_record_word(uint64_t tag, const void *record)
{
    return tag | (uintptr_t)record;
}

/* `tag` is JT_TAPE_ARRAY or JT_TAPE_OBJECT, which alone are the empty containers. */
static inline uint64_t jt_container_word(uint64_t tag, const void *body, size_t form)
{
    jt_assert((uintptr_t)body % 8 == 0);
    return tag + ((uint64_t)(uintptr_t)body << 2) + form;
}

static inline bool jt_span_fits(size_t offset, size_t len)
{
    return offset < JT_OFFSET_LIMIT && len >> JT_SPAN_LENGTH_BITS == 0;
}

static inline uint64_t jt_span_word(size_t offset, size_t len)
{
    return (uint64_t)offset << JT_SPAN_LENGTH_BITS | len;
}

/* JT_NO_SPAN, which a value made by an edit has, gives a length of 0. */
static inline jt_range jt_span_range(uint64_t span)
{
    if (span & JT_SPAN_RECORD)
        return *(const jt_range *)jt_tape_record(span);
    return (jt_range){(size_t)(span >> JT_SPAN_LENGTH_BITS),
                      (size_t)span & ((1u << JT_SPAN_LENGTH_BITS) - 1)};
}

/* The words that each child of this container takes. */
static inline size_t jt_child_words(uint64_t container, size_t slot_words)
{
    return container >= JT_TAPE_OBJECT ? 2 * slot_words : slot_words;
}

#endif
