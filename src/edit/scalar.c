/* Making, copying and freeing the records of the strings and numbers that edits put in. */
#include "edit/change.h"

#include "base/unicode.h"
#include "document/numbers.h"
#include "number/decimal.h"
#include "tape/word.h"

static jt_status store_string(jt_doc *doc, jt_str text, uint64_t *word)
{
    void *const record = jt_store_take(doc, jt_text_record_size(text.len));
    if (!record)
        return jt_store_failure(doc);
    *word = jt_text_store(record, text);
    return JT_OK;
}

jt_status jt_scalar_wide_integer(jt_doc *doc, uint64_t tag, uint64_t bits, uint64_t *word)
{
    uint64_t *const record = jt_store_take(doc, sizeof *record);
    if (!record)
        return jt_store_failure(doc);
    *record = bits;
    *word = jt_edit_record_word(tag, record);
    return JT_OK;
}

static jt_status store_big_number(jt_doc *doc, uint64_t tag, const jt_tape_number *number,
                                  uint64_t *word)
{
    if (jt_is_nan_or_infinity(number) &&
        !(doc->settings.flags & (JT_ALLOW_NAN_INF | JT_ALLOW_JSON5)))
        return JT_ERR_RANGE;
    jt_tape_number *const record = jt_store_take(doc, sizeof *record + number->text.len + 1);
    if (!record)
        return jt_store_failure(doc);
    char *const bytes = memcpy(record + 1, number->text.ptr, number->text.len);
    bytes[number->text.len] = 0;
    *record = *number;
    record->text.ptr = bytes;
    *word = jt_edit_record_word(tag, record);
    return JT_OK;
}

bool jt_is_utf8(jt_str text)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    for (size_t at = 0, len; at < text.len; at += len) {
        uint32_t code;
        const bool eight_ascii =
            text.len - at >= 8 && !(jt_load64(bytes + at) & 0x8080808080808080);
        len = eight_ascii ? 8 : jt_read_character(bytes + at, text.len - at, &code);
        if (len == 0)
            return false;
    }
    return true;
}

/* Replaces bad bytes as a parse does, and returns the new length. `out` may be NULL. */
static size_t mend_utf8(jt_str text, uint8_t *out)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    uint64_t mended = 0;
    for (size_t at = 0, len; at < text.len; at += len) {
        uint32_t code;
        len = jt_read_character(bytes + at, text.len - at, &code);
        if (len == 0) {
            code = JT_REPLACEMENT_CHARACTER;
            len = jt_utf8_start_length(bytes + at, text.len - at);
        }
        uint8_t unused[4];
        mended += jt_put_utf8(out ? out + mended : unused, code);
    }
    return jt_bounded_size(mended);
}

static jt_status store_mended(jt_doc *doc, jt_str text, uint64_t *word)
{
    const size_t len = mend_utf8(text, NULL);
    jt_str *const record = jt_store_take(doc, jt_text_record_size(len));
    if (!record)
        return jt_store_failure(doc);
    uint8_t *const bytes = (uint8_t *)(record + 1);
    bytes[mend_utf8(text, bytes)] = 0;
    *record = (jt_str){(const char *)bytes, len};
    *word = jt_edit_record_word(JT_TAPE_STRING_RECORD, record);
    return JT_OK;
}

jt_status jt_scalar_string(jt_doc *doc, jt_str text, uint64_t *word)
{
    if (jt_is_utf8(text))
        return store_string(doc, text, word);
    return doc->settings.flags & JT_REPLACE_BAD_UNICODE ? store_mended(doc, text, word)
                                                        : JT_ERR_ENCODING;
}

jt_status jt_scalar_not_finite(jt_doc *doc, uint64_t bits, uint64_t *word)
{
    const uint64_t magnitude = bits & INT64_MAX;
    const bool negative = bits != magnitude;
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

/*
 * What a parse made lasts as long as its document, which could therefore share any of it. But then
 * a few copies of copies would stand for gigabytes of text, unseen by max_memory. So it shares only
 * what is about as short as the slot that holds it.
 */
static bool may_share(const jt_doc *doc, uint64_t word)
{
    if (jt_has_edit_record(word) || jt_is_big_number(word))
        return false;
    return !jt_tape_is_string(word) || jt_tape_string(doc, word).len <= sizeof word;
}

jt_status jt_scalar_copy(jt_doc *doc, const jt_doc *from, uint64_t original, uint64_t *word)
{
    if (from != doc || !may_share(doc, original)) {
        const void *const record = jt_tape_record(original);
        if (jt_tape_is_string(original))
            return store_string(doc, jt_tape_string(from, original), word);
        if (jt_is_wide_integer(original))
            return jt_scalar_wide_integer(doc, jt_record_tag(original), jt_load_native64(record),
                                          word);
        if (jt_is_big_number(original))
            return store_big_number(doc, jt_record_tag(original), record, word);
    }
    *word = original;
    return JT_OK;
}

void jt_scalar_free(jt_doc *doc, uint64_t word)
{
    if (!jt_has_edit_record(word))
        return;
    void *const record = jt_writable(jt_tape_record(word));
    if (jt_is_wide_integer(word)) {
        jt_store_give(doc, record, sizeof(uint64_t));
        return;
    }
    const size_t len = ((const jt_str *)record)->len;
    jt_store_give(doc, record,
                  jt_is_big_number(word) ? sizeof(jt_tape_number) + len + 1
                                         : jt_text_record_size(len));
}
