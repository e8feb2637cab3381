/*
 * The records of the keys and strings that edits make. A short text is loaded once, as two words,
 * which serve to check it, to copy it, and to look it up in an object's filter of keys.
 */
#ifndef JT_EDIT_TEXT_H
#define JT_EDIT_TEXT_H

#include "simd/baseline.h"
#include "tape/word.h"

enum { JT_TEXT_BLOCK = 16 };

typedef struct jt_loaded_text {
    jt_str str;
    uint64_t low, high; /* all of a text below one block, and then zeros; or else its two ends */
} jt_loaded_text;

/* Reads nothing outside the text. */
JT_ALWAYS_INLINE jt_loaded_text jt_text_load(jt_str text)
{
    const uint8_t *const p = (const uint8_t *)text.ptr;
    const size_t n = text.len;
    jt_loaded_text loaded = {text, 0, 0};
    if (n >= 8) {
        loaded.low = jt_load64(p);
        loaded.high = jt_load64(p + n - 8);
        if (n < JT_TEXT_BLOCK)
            loaded.high = loaded.high >> 8 >> 8 * (JT_TEXT_BLOCK - 1 - n);
    } else if (n >= 4) {
        loaded.low = jt_load32(p) | (uint64_t)jt_load32(p + n - 4) << 8 * (n - 4);
    } else if (n >= 2) {
        loaded.low = jt_load16(p) | (uint64_t)p[n - 1] << 8 * (n - 1);
    } else if (n == 1) {
        loaded.low = p[0];
    }
    return loaded;
}

/* A record is a jt_str, and then the bytes and a NUL in whole blocks. */
JT_ALWAYS_INLINE size_t jt_text_record_size(size_t len)
{
    return sizeof(jt_str) + (len < JT_TEXT_BLOCK ? JT_TEXT_BLOCK : (len | (JT_TEXT_BLOCK - 1)) + 1);
}

JT_ALWAYS_INLINE void jt_text_fill_short(void *record, jt_loaded_text text)
{
    char *const to = (char *)record + sizeof(jt_str);
    *(jt_str *)record = (jt_str){to, text.str.len};
    jt_store64(to, text.low);
    jt_store64(to + sizeof text.low, text.high);
}

/* Fills a record, and tells whether the text is plain. Only then is it known to be UTF-8. */
JT_ALWAYS_INLINE bool jt_text_fill(void *record, jt_loaded_text text)
{
    const size_t len = text.str.len;
    if (len < JT_TEXT_BLOCK) {
        jt_text_fill_short(record, text);
        return jt_count_plain(jt_join_halves(text.low, text.high)) == len;
    }
    char *const to = (char *)record + sizeof(jt_str);
    *(jt_str *)record = (jt_str){to, len};
    const size_t last = len - JT_TEXT_BLOCK;
    jt_bytes16 others = jt_find_unplain(jt_copy_16(to + last, text.str.ptr + last));
    size_t at = 0;
    do
        others |= jt_find_unplain(jt_copy_16(to + at, text.str.ptr + at));
    while ((at += JT_TEXT_BLOCK) < last);
    to[len] = 0;
    return jt_count_unmarked(others) == JT_TEXT_BLOCK;
}

JT_ALWAYS_INLINE uint64_t jt_text_word(const void *record, bool plain)
{
    return JT_TAPE_STRING_RECORD + JT_MADE_BY_EDIT + (plain ? JT_TAPE_PLAIN : 0) +
           (uintptr_t)record;
}

JT_ALWAYS_INLINE uint64_t jt_text_store(void *record, jt_str text)
{
    return jt_text_word(record, jt_text_fill(record, jt_text_load(text)));
}

/*
 * Each key of an object has set one bit in either word, so a key that lacks one of its two is not
 * there. Nothing but speed depends on the choice of bits.
 */
typedef struct jt_key_filter {
    uint64_t first, second;
} jt_key_filter;

#define JT_ANY_KEY ((jt_key_filter){UINT64_MAX, UINT64_MAX})

/* Adds the key, and tells whether it is surely new. */
JT_ALWAYS_INLINE bool jt_filter_add(jt_key_filter *filter, jt_loaded_text key)
{
    const uint64_t mixed = (key.low + 3 * key.high) * 0x9E3779B97F4A7C15;
    const unsigned first = (unsigned)(mixed >> 58), second = (unsigned)(mixed >> 52 & 63);
    if (jt_unlikely(filter->first >> first & 1) && filter->second >> second & 1)
        return false;
    filter->first |= (uint64_t)1 << first;
    filter->second |= (uint64_t)1 << second;
    return true;
}

#endif
