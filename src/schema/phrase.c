/* The parts that messages are made of. */
#include "base/pointer.h"
#include "base/unicode.h"
#include "number/print.h"
#include "schema/program.h"

enum { MOST_BYTES_OF_A_VALUE = 80 };

/* The start of a text, cut between characters. */
static jt_str start_of_text(jt_str text, size_t most)
{
    if (text.len > most)
        for (text.len = most; text.len > 0 && jt_is_continuation((uint8_t)text.ptr[text.len]);)
            text.len--;
    return text;
}

void jt_say_bytes(jt_phrase *phrase, jt_str bytes)
{
    if (phrase->is_full || bytes.len == 0)
        return;
    const jt_str part = start_of_text(bytes, sizeof phrase->text - sizeof "..." - phrase->len);
    memcpy(phrase->text + phrase->len, part.ptr, part.len);
    phrase->len += part.len;
    phrase->is_full = part.len < bytes.len;
    if (phrase->is_full) {
        memcpy(phrase->text + phrase->len, "...", 3);
        phrase->len += 3;
    }
    phrase->text[phrase->len] = '\0';
}

void jt_say(jt_phrase *phrase, const char *text)
{
    jt_say_bytes(phrase, (jt_str){text, strlen(text)});
}

void jt_say_count(jt_phrase *phrase, uint64_t count, const char *noun)
{
    uint8_t digits[32];
    jt_say_bytes(phrase, (jt_str){(char *)digits, (size_t)(jt_put_uint64(digits, count) - digits)});
    jt_say(phrase, " ");
    jt_say(phrase, noun);
    jt_say(phrase, count == 1 ? "" : "s");
}

void jt_say_string(jt_phrase *phrase, jt_str string)
{
    static const char hex[] = "0123456789abcdef";
    const jt_str part = start_of_text(string, MOST_BYTES_OF_A_VALUE);
    jt_say(phrase, "\"");
    for (size_t i = 0, len; i < part.len; i += len) {
        const uint8_t byte = (uint8_t)part.ptr[i];
        len = jt_min(jt_max(jt_utf8_length(byte), 1), part.len - i);
        if (byte < ' ' || byte == 0x7F)
            jt_say(phrase, (char[]){'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16], '\0'});
        else if (byte == '"' || byte == '\\')
            jt_say(phrase, (char[]){'\\', (char)byte, '\0'});
        else
            jt_say_bytes(phrase, (jt_str){part.ptr + i, len});
    }
    jt_say(phrase, part.len < string.len ? "...\"" : "\"");
}

void jt_say_value(jt_phrase *phrase, jt_value value)
{
    static const char *const words[] = {[JT_IS_NULL] = "null",
                                        [JT_IS_FALSE] = "false",
                                        [JT_IS_TRUE] = "true",
                                        [JT_IS_ARRAY] = "an array",
                                        [JT_IS_OBJECT] = "an object"};
    const jt_value_kind kind = jt_kind_of(*value.slot_);
    jt_number_room room;
    if (words[kind]) {
        jt_say(phrase, words[kind]);
    } else if (kind == JT_IS_STRING) {
        jt_say_string(phrase, jt_tape_string(value.doc_, *value.slot_));
    } else {
        const jt_str text = jt_text_of_number(value, &room);
        jt_say_bytes(phrase, start_of_text(text, MOST_BYTES_OF_A_VALUE));
        jt_say(phrase, text.len > MOST_BYTES_OF_A_VALUE ? "..." : "");
    }
}

size_t jt_put_pointer_step(char *out, jt_str key)
{
    size_t len = 1;
    if (out)
        *out = '/';
    for (size_t i = 0; i < key.len; i++) {
        const char *const escape = jt_pointer_escape(key.ptr[i]);
        if (out)
            memcpy(out + len, escape ? escape : &key.ptr[i], escape ? 2 : 1);
        len += escape ? 2 : 1;
    }
    return len;
}

size_t jt_put_location(char *out, const jt_schema_location *location, jt_str *uri)
{
    size_t len = 0;
    const jt_schema_location *step = location;
    for (; step->parent; step = step->parent)
        len += jt_put_pointer_step(NULL, step->key);
    *uri = step->key;
    size_t at = len;
    for (step = location; out && step->parent; step = step->parent) {
        at -= jt_put_pointer_step(NULL, step->key);
        jt_put_pointer_step(out + at, step->key);
    }
    return len;
}
