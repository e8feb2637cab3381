#include "edit/scalar.h"

#include "edit/number.h"
#include "engine/scalar/scanner.h"
#include "number/decimal.h"

/* The bit between a word's tag and its record's address: set if the record is from the store. */
#define FROM_STORE (JT_TAPE_ADDRESS_MASK + 1)

static uint64_t tag_of_record(uint64_t word)
{
    return word & ~(JT_TAPE_TAG(1) - 1);
}

static bool is_spelled_number(uint64_t word)
{
    return tag_of_record(word) == JT_TAPE_BIG_INTEGER || tag_of_record(word) == JT_TAPE_BIG_DOUBLE;
}

static bool is_wide_integer(uint64_t word)
{
    return tag_of_record(word) == JT_TAPE_INT64 || tag_of_record(word) == JT_TAPE_UINT64;
}

static bool has_record_from_store(uint64_t word)
{
    return (word & FROM_STORE) && (tag_of_record(word) == JT_TAPE_STRING_RECORD ||
                                   is_wide_integer(word) || is_spelled_number(word));
}

/* A record of `size` bytes that starts with a jt_str, and then the text that this points to. */
static jt_status store_with_text(jt_doc *doc, uint64_t tag, const void *record, size_t size,
                                 uint64_t *word)
{
    const jt_str text = *(const jt_str *)record;
    jt_str *const copy = jt_store_take(doc, size + text.len + 1);
    if (!copy)
        return jt_store_failure(doc);
    char *const bytes = (char *)copy + size;
    memcpy(copy, record, size);
    memcpy(bytes, text.ptr, text.len);
    bytes[text.len] = 0;
    copy->ptr = bytes;
    *word = jt_record_word(tag | FROM_STORE, copy);
    return JT_OK;
}

static jt_status store_string(jt_doc *doc, jt_str text, uint64_t *word)
{
    return store_with_text(doc, JT_TAPE_STRING_RECORD, &text, sizeof text, word);
}

static jt_status store_wide_integer(jt_doc *doc, uint64_t tag, uint64_t bits, uint64_t *word)
{
    uint64_t *const record = jt_store_take(doc, sizeof *record);
    if (!record)
        return jt_store_failure(doc);
    *record = bits;
    *word = jt_record_word(tag | FROM_STORE, record);
    return JT_OK;
}

static jt_status store_big_number(jt_doc *doc, uint64_t tag, const jt_tape_number *number,
                                  uint64_t *word)
{
    if (jt_is_nan_or_infinity(number) && !(doc->settings.flags & JT_ALLOW_NAN_INF))
        return JT_ERR_RANGE;
    return store_with_text(doc, tag, number, sizeof *number, word);
}

static bool is_utf8(jt_str text)
{
    jt_scanner s = {.text = (const uint8_t *)text.ptr, .len = text.len};
    while (s.at < s.len) {
        bool replaced;
        if (s.len - s.at >= 8 && !(jt_load64(s.text + s.at) & 0x8080808080808080))
            s.at += 8;
        else if (s.text[s.at] < 0x80)
            s.at++;
        else if (!jt_scan_utf8(&s, &replaced))
            return false;
    }
    return true;
}

jt_status jt_scalar_string(jt_doc *doc, jt_str text, uint64_t *word)
{
    return is_utf8(text) ? store_string(doc, text, word) : JT_ERR_ENCODING;
}

jt_status jt_scalar_int64(jt_doc *doc, int64_t value, uint64_t *word)
{
    if (!jt_tape_is_small_integer(JT_TAPE_ZERO + (uint64_t)value))
        return store_wide_integer(doc, JT_TAPE_INT64, (uint64_t)value, word);
    *word = JT_TAPE_ZERO + (uint64_t)value;
    return JT_OK;
}

jt_status jt_scalar_uint64(jt_doc *doc, uint64_t value, uint64_t *word)
{
    return value > INT64_MAX ? store_wide_integer(doc, JT_TAPE_UINT64, value, word)
                             : jt_scalar_int64(doc, (int64_t)value, word);
}

jt_status jt_scalar_double(jt_doc *doc, uint64_t bits, uint64_t *word)
{
    const uint64_t magnitude = bits & INT64_MAX;
    const bool negative = bits != magnitude;
    if (magnitude < JT_INFINITY_BITS) {
        *word = jt_double_word(magnitude, negative);
        return JT_OK;
    }
    const char *const name = magnitude > JT_INFINITY_BITS ? "NaN"
                             : negative                   ? "-Infinity"
                                                          : "Infinity";
    jt_tape_number number = {.text = {name, strlen(name)}, .in_range = true};
    memcpy(&number.nearest, &bits, sizeof bits);
    return store_big_number(doc, JT_TAPE_BIG_DOUBLE, &number, word);
}

jt_status jt_scalar_typed_double(jt_doc *doc, uint64_t original, jt_str text, uint64_t *word)
{
    const jt_tape_number number = {text, jt_tape_double(original), true};
    return store_big_number(doc, JT_TAPE_BIG_DOUBLE, &number, word);
}

jt_status jt_scalar_copy(jt_doc *doc, const jt_doc *from, uint64_t original, uint64_t *word)
{
    /* What a parse made lasts as long as its document, which may therefore share it. */
    if (from != doc || has_record_from_store(original)) {
        const void *const record = jt_tape_record(original);
        if (jt_tape_is_string(original))
            return store_string(doc, jt_tape_string(from, original), word);
        if (is_wide_integer(original))
            return store_wide_integer(doc, tag_of_record(original), jt_load64(record), word);
        if (is_spelled_number(original))
            return store_big_number(doc, tag_of_record(original), record, word);
    }
    *word = original;
    return JT_OK;
}

void jt_scalar_free(jt_doc *doc, uint64_t word)
{
    if (!has_record_from_store(word))
        return;
    void *const record = jt_writable(jt_tape_record(word));
    if (is_wide_integer(word)) {
        jt_store_give(doc, record, sizeof(uint64_t));
        return;
    }
    const size_t size = is_spelled_number(word) ? sizeof(jt_tape_number) : sizeof(jt_str);
    jt_store_give(doc, record, size + ((const jt_str *)record)->len + 1);
}
