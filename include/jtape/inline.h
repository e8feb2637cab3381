/*
 * The hot accessors as inline functions. Private: define JT_INLINE and include <jtape.h>.
 * The exported functions of the same names are built from these too.
 */
#ifndef JTAPE_INLINE_H
#define JTAPE_INLINE_H

#include "tape.h"

static inline jt_type jt_inline_type_of(jt_value v)
{
    return v.slot_ ? jt_tape_type(*v.slot_) : JT_MISSING;
}

static inline size_t jt_inline_size(jt_value v)
{
    return v.slot_ && jt_tape_is_container(*v.slot_) ? jt_tape_count(*v.slot_) : 0;
}

static inline jt_value jt_inline_at(jt_value v, size_t i)
{
    if (JT_UNLIKELY_(!v.slot_))
        return v;
    const uint64_t word = *v.slot_;
    if (JT_UNLIKELY_(!jt_tape_is_container(word)))
        return jt_tape_missing(JT_ERR_TYPE);
    /* The two commonest forms come first, so that they pay nothing for ropes and edited lists. */
    const size_t slot_words = jt_tape_head_of(v.doc_)->slot_words, form = word & JT_TAPE_FORM_MASK;
    const size_t is_object = word >= JT_TAPE_OBJECT;
    const jt_tape_run *const run = (const jt_tape_run *)jt_tape_body(word);
    if (JT_LIKELY_(form < JT_TAPE_RUN && i < form))
        v.slot_ = (const uint64_t *)jt_tape_body(word) + (is_object ? 2 * i + 1 : i) * slot_words;
    else if (form == JT_TAPE_RUN && i < run->count)
        v.slot_ = run->first + (is_object ? 2 * i + 1 : i) * slot_words;
    else if (i < jt_tape_count(word))
        v.slot_ = jt_tape_child(word, i, slot_words << is_object) + slot_words * is_object;
    else
        return jt_tape_missing(JT_ERR_NOT_FOUND);
    if (!v.slot_)
        JT_UNREACHABLE_(); /* spares the next accessor its test */
    return v;
}

static inline jt_str jt_inline_key_at(jt_value object, size_t i)
{
    if (JT_UNLIKELY_(!object.slot_ || !jt_tape_is_object(*object.slot_) ||
                     i >= jt_tape_count(*object.slot_))) {
        const jt_str none = {NULL, 0};
        return none;
    }
    const size_t step = 2 * jt_tape_head_of(object.doc_)->slot_words;
    return jt_tape_string(object.doc_, *jt_tape_child(*object.slot_, i, step));
}

static inline jt_iter jt_inline_iterate(jt_value v)
{
    jt_iter it = {{NULL, 0}, {NULL, NULL}, NULL, NULL, 0, 0, 0, 0};
    if (JT_UNLIKELY_(!v.slot_ || !jt_tape_is_container(*v.slot_)))
        return it;
    const uint64_t word = *v.slot_;
    const size_t slot_words = jt_tape_head_of(v.doc_)->slot_words;
    it.value.doc_ = v.doc_;
    it.key_words_ = word >= JT_TAPE_OBJECT ? slot_words : 0;
    it.step_ = it.key_words_ + slot_words;
    if (JT_UNLIKELY_((word & JT_TAPE_FORM_MASK) >= JT_TAPE_RUN)) {
        it.container_ = word; /* jt_next fetches its runs */
    } else {
        const uintptr_t first = (uintptr_t)jt_tape_body(word);
        it.next_ = (const uint64_t *)first;
        it.end_ =
            (const uint64_t *)(first + (size_t)(word & JT_TAPE_FORM_MASK) * it.step_ * sizeof word);
    }
    return it;
}

static inline bool jt_inline_next(jt_iter *it)
{
    if (JT_UNLIKELY_(it->next_ == it->end_)) {
        if (JT_LIKELY_(!it->container_) || it->passed_ >= jt_tape_count(it->container_))
            return false;
        const jt_tape_run run = jt_tape_run_from(it->container_, it->passed_, it->step_);
        it->passed_ += run.count;
        it->next_ = run.first;
        it->end_ = run.first + run.count * it->step_;
    }
    if (it->key_words_)
        it->key = jt_tape_string(it->value.doc_, *it->next_);
    it->value.slot_ = it->next_ + it->key_words_;
    it->next_ += it->step_;
    if (!it->value.slot_)
        JT_UNREACHABLE_();
    return true;
}

/* Up to 16 bytes, two loads that overlap spare the call. A literal's bytes become constants. */
JT_ALWAYS_INLINE_ bool jt_inline_same(const char *a, const char *b, size_t len)
{
    if (JT_IS_CONSTANT_(len) || len > 16)
        return memcmp(a, b, len) == 0;
    if (len >= 8)
        return memcmp(a, b, 8) == 0 && memcmp(a + len - 8, b + len - 8, 8) == 0;
    if (len >= 4)
        return memcmp(a, b, 4) == 0 && memcmp(a + len - 4, b + len - 4, 4) == 0;
    return !len || (a[0] == b[0] && a[len / 2] == b[len / 2] && a[len - 1] == b[len - 1]);
}

/*
 * Looks in an object whose members lie side by side, without spans. False if it cannot tell.
 * Otherwise *slot is the value's, or NULL.
 *
 * A key's word ends in its length, so one comparison of a byte passes most members. A key with
 * escapes has a record instead, and might be the one: `passed` shows whether there was any such.
 */
JT_ALWAYS_INLINE_ bool jt_inline_find(jt_value object, const char *key, size_t len,
                                      const uint64_t **slot)
{
    if (JT_UNLIKELY_(!object.slot_ || *object.slot_ >> 50 != JT_TAPE_OBJECT >> 50))
        return false;
    const jt_tape_head *const head = jt_tape_head_of(object.doc_);
    const uint64_t *first = (const uint64_t *)jt_tape_body(*object.slot_);
    size_t count = (size_t)(*object.slot_ & JT_TAPE_FORM_MASK);
    if (JT_UNLIKELY_(head->slot_words != 1))
        return false;
    if (JT_UNLIKELY_(count >= JT_TAPE_RUN)) {
        if (count != JT_TAPE_RUN)
            return false;
        count = ((const jt_tape_run *)(const void *)first)->count;
        first = ((const jt_tape_run *)(const void *)first)->first;
    }
    uint64_t passed = 0;
    for (uintptr_t at = (uintptr_t)first + 16 * count; at != (uintptr_t)first;) {
        const uint64_t *const member = (const uint64_t *)(at -= 16);
        passed |= *member;
        if (JT_LIKELY_((uint8_t)*member != (uint8_t)len))
            continue;
        if (JT_UNLIKELY_(passed / JT_TAPE_STRING_RECORD != 0))
            return false;
        if ((*member & ((1u << JT_TAPE_LENGTH_BITS) - 256)) == (len & ~(size_t)255) &&
            jt_inline_same(head->strings + (*member >> JT_TAPE_LENGTH_BITS), key, len)) {
            *slot = member + 1;
            if (!*slot)
                JT_UNREACHABLE_();
            return true;
        }
    }
    *slot = NULL;
    return passed < JT_TAPE_STRING_RECORD;
}

/* Only a key whose length the compiler knows, as a literal's, gains by being inline. */
JT_ALWAYS_INLINE_ jt_value jt_inline_getn(jt_value object, const char *key, size_t len)
{
    const uint64_t *slot;
    if (!JT_IS_CONSTANT_(len) || len >> JT_TAPE_LENGTH_BITS || !key ||
        JT_UNLIKELY_(!jt_inline_find(object, key, len, &slot)))
        return jt_getn(object, key, len);
    object.slot_ = slot;
    return slot ? object : jt_tape_missing(JT_ERR_NOT_FOUND);
}

JT_ALWAYS_INLINE_ jt_value jt_inline_get(jt_value object, const char *key)
{
    return key ? jt_inline_getn(object, key, strlen(key)) : jt_get(object, key);
}

static inline jt_status jt_inline_as_bool(jt_value v, bool *out)
{
    if (!v.slot_)
        return jt_tape_reason(v);
    if ((*v.slot_ | 1) != JT_TAPE_TRUE)
        return JT_ERR_TYPE;
    *out = *v.slot_ == JT_TAPE_TRUE;
    return JT_OK;
}

static inline jt_status jt_inline_as_string(jt_value v, jt_str *out)
{
    if (!v.slot_)
        return jt_tape_reason(v);
    if (!jt_tape_is_string(*v.slot_))
        return JT_ERR_TYPE;
    *out = jt_tape_string(v.doc_, *v.slot_);
    return JT_OK;
}

/* The number getters take the common word here, and leave the rest to the library. */

static inline jt_status jt_inline_as_int64(jt_value v, int64_t *out)
{
    if (JT_UNLIKELY_(!v.slot_ || !jt_tape_is_small_integer(*v.slot_)))
        return jt_as_int64(v, out);
    *out = (int64_t)(*v.slot_ - JT_TAPE_ZERO);
    return JT_OK;
}

static inline jt_status jt_inline_as_uint64(jt_value v, uint64_t *out)
{
    if (JT_UNLIKELY_(!v.slot_ || *v.slot_ < JT_TAPE_ZERO || *v.slot_ >= JT_TAPE_INT64))
        return jt_as_uint64(v, out);
    *out = *v.slot_ - JT_TAPE_ZERO;
    return JT_OK;
}

static inline jt_status jt_inline_as_double(jt_value v, double *out)
{
    if (JT_LIKELY_(v.slot_ && *v.slot_ >= JT_TAPE_DOUBLE))
        *out = jt_tape_double(*v.slot_);
    else if (v.slot_ && jt_tape_is_small_integer(*v.slot_))
        *out = (double)(int64_t)(*v.slot_ - JT_TAPE_ZERO);
    else
        return jt_as_double(v, out);
    return JT_OK;
}

#ifdef JT_INLINE
#define jt_type_of jt_inline_type_of
#define jt_size jt_inline_size
#define jt_at jt_inline_at
#define jt_key_at jt_inline_key_at
#define jt_iterate jt_inline_iterate
#define jt_next jt_inline_next
#define jt_get(...) jt_inline_get(__VA_ARGS__)
#define jt_getn(...) jt_inline_getn(__VA_ARGS__)
#define jt_as_bool jt_inline_as_bool
#define jt_as_int64 jt_inline_as_int64
#define jt_as_uint64 jt_inline_as_uint64
#define jt_as_double jt_inline_as_double
#define jt_as_string jt_inline_as_string
#endif

#endif
