/* Making tape words, and reading the parts of one that <jtape/tape.h> has no function for. */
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

/*
 * Added to a string's word that has an address for its offset, makes `address` count as `offset`.
 */
static inline uint64_t jt_string_bias(const void *address, size_t offset)
{
    return ((uint64_t)offset - (uintptr_t)address) << JT_TAPE_LENGTH_BITS;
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

/* ---- Values that the word itself holds ------------------------------------------------------- */

static inline int64_t jt_small_integer_of(uint64_t word)
{
    return (int64_t)(word - JT_TAPE_ZERO);
}

static inline bool jt_fits_small_integer(int64_t value)
{
    return jt_tape_is_small_integer(JT_TAPE_ZERO + (uint64_t)value);
}

static inline uint64_t jt_small_integer_word(int64_t value)
{
    return JT_TAPE_ZERO + (uint64_t)value;
}

/* 0 for null, 2 for false and 3 for true. */
static inline size_t jt_literal_number(uint64_t word)
{
    return (size_t)(word - JT_TAPE_NULL);
}

/* Where a JT_TAPE_STRING word's bytes stand in the text. */
static inline jt_range jt_string_range(uint64_t word)
{
    return (jt_range){(size_t)(word >> JT_TAPE_LENGTH_BITS),
                      (size_t)(word % JT_STRING_LENGTH_LIMIT)};
}

/* ---- Words with the address of a record ------------------------------------------------------ */

/* Such as JT_TAPE_INT64. Any other word gives a value that is no record's tag. */
static inline uint64_t jt_record_tag(uint64_t word)
{
    return word & ~(JT_TAPE_TAG(1) - 1);
}

/* Its record is an int64_t or a uint64_t. */
static inline bool jt_is_wide_integer(uint64_t word)
{
    return word >= JT_TAPE_INT64 && word < JT_TAPE_BIG_INTEGER;
}

/* Its record is a jt_tape_number. */
static inline bool jt_is_big_number(uint64_t word)
{
    return word >= JT_TAPE_BIG_INTEGER && word < JT_TAPE_ARRAY;
}

/* Its record is a jt_tape_number that is no integer: see number/misleading.h. */
static inline bool jt_is_misleading(uint64_t word)
{
    return word >= JT_TAPE_MISLEADING && word < JT_TAPE_ARRAY;
}

/* The bit between the tag and the address. */
#define JT_MADE_BY_EDIT (JT_TAPE_ADDRESS_MASK + 1)

static inline uint64_t jt_edit_record_word(uint64_t tag, const void *record)
{
    return jt_record_word(tag | JT_MADE_BY_EDIT, record);
}

/* For any word. */
static inline bool jt_has_edit_record(uint64_t word)
{
    return (word & JT_MADE_BY_EDIT) && (jt_record_tag(word) == JT_TAPE_STRING_RECORD ||
                                        jt_is_wide_integer(word) || jt_is_big_number(word));
}

/* ---- Containers ------------------------------------------------------------------------------ */

/* Whether the word itself holds the count, and jt_tape_body is the first child. */
static inline bool jt_is_short_container(uint64_t word)
{
    return (word & JT_TAPE_FORM_MASK) < JT_TAPE_RUN;
}

/* Whether all its children lie side by side: it is neither a rope nor edited. */
static inline bool jt_is_one_run(uint64_t word)
{
    return (word & JT_TAPE_FORM_MASK) <= JT_TAPE_RUN;
}

static inline bool jt_is_edited_container(uint64_t word)
{
    return (word & JT_TAPE_FORM_MASK) == JT_TAPE_EDITED;
}

/* The addresses of an edited array's outermost slots as it was parsed; or else of no slots. */
typedef struct jt_parsed_slots {
    uintptr_t first, last;
} jt_parsed_slots;

/* How the body of every edited array begins. */
typedef struct jt_edited_array {
    jt_tape_edited head;
    jt_parsed_slots parsed;
} jt_edited_array;

static inline jt_parsed_slots jt_parsed_slots_of(uint64_t array)
{
    return ((const jt_edited_array *)jt_tape_body(array))->parsed;
}

#endif
