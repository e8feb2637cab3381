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
    if (__builtin_expect(!v.slot_, 0))
        return v;
    const uint64_t word = *v.slot_;
    if (__builtin_expect(!jt_tape_is_container(word), 0))
        return jt_tape_missing(JT_ERR_TYPE);
    /* The two commonest forms come first, so that they pay nothing for ropes and edited lists. */
    const size_t slot_words = jt_tape_head_of(v.doc_)->slot_words, form = word & JT_TAPE_FORM_MASK;
    const size_t is_object = word >= JT_TAPE_OBJECT;
    const jt_tape_run *const run = (const jt_tape_run *)jt_tape_body(word);
    if (__builtin_expect(form < JT_TAPE_RUN && i < form, 1))
        v.slot_ = (const uint64_t *)jt_tape_body(word) + (is_object ? 2 * i + 1 : i) * slot_words;
    else if (form == JT_TAPE_RUN && i < run->count)
        v.slot_ = run->first + (is_object ? 2 * i + 1 : i) * slot_words;
    else if (i < jt_tape_count(word))
        v.slot_ = jt_tape_child(word, i, slot_words << is_object) + slot_words * is_object;
    else
        return jt_tape_missing(JT_ERR_NOT_FOUND);
    if (!v.slot_)
        __builtin_unreachable(); /* spares the next accessor its test */
    return v;
}

static inline jt_str jt_inline_key_at(jt_value object, size_t i)
{
    if (__builtin_expect(!object.slot_ || !jt_tape_is_object(*object.slot_) ||
                             i >= jt_tape_count(*object.slot_),
                         0)) {
        const jt_str none = {NULL, 0};
        return none;
    }
    const size_t step = 2 * jt_tape_head_of(object.doc_)->slot_words;
    return jt_tape_string(object.doc_, *jt_tape_child(*object.slot_, i, step));
}

static inline jt_iter jt_inline_iterate(jt_value v)
{
    jt_iter it = {{NULL, 0}, {NULL, NULL}, NULL, NULL, 0, 0, 0, 0};
    if (__builtin_expect(!v.slot_ || !jt_tape_is_container(*v.slot_), 0))
        return it;
    const uint64_t word = *v.slot_;
    const size_t slot_words = jt_tape_head_of(v.doc_)->slot_words;
    it.value.doc_ = v.doc_;
    it.key_words_ = word >= JT_TAPE_OBJECT ? slot_words : 0;
    it.step_ = it.key_words_ + slot_words;
    if (__builtin_expect((word & JT_TAPE_FORM_MASK) >= JT_TAPE_RUN, 0)) {
        it.container_ = word; /* jt_next fetches its runs */
    } else {
        const uintptr_t first = (uintptr_t)jt_tape_body(word);
        it.next_ = (const uint64_t *)first;
        it.end_ = (const uint64_t *)(first + (word & JT_TAPE_FORM_MASK) * it.step_ * sizeof word);
    }
    return it;
}

static inline bool jt_inline_next(jt_iter *it)
{
    if (__builtin_expect(it->next_ == it->end_, 0)) {
        if (__builtin_expect(!it->container_, 1) || it->passed_ >= jt_tape_count(it->container_))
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
        __builtin_unreachable();
    return true;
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
    if (__builtin_expect(!v.slot_ || !jt_tape_is_small_integer(*v.slot_), 0))
        return jt_as_int64(v, out);
    *out = (int64_t)(*v.slot_ - JT_TAPE_ZERO);
    return JT_OK;
}

static inline jt_status jt_inline_as_uint64(jt_value v, uint64_t *out)
{
    if (__builtin_expect(!v.slot_ || *v.slot_ < JT_TAPE_ZERO || *v.slot_ >= JT_TAPE_INT64, 0))
        return jt_as_uint64(v, out);
    *out = *v.slot_ - JT_TAPE_ZERO;
    return JT_OK;
}

static inline jt_status jt_inline_as_double(jt_value v, double *out)
{
    if (__builtin_expect(v.slot_ && *v.slot_ >= JT_TAPE_DOUBLE, 1))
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
#define jt_as_bool jt_inline_as_bool
#define jt_as_int64 jt_inline_as_int64
#define jt_as_uint64 jt_inline_as_uint64
#define jt_as_double jt_inline_as_double
#define jt_as_string jt_inline_as_string
#endif

#endif
