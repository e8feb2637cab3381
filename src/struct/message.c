#include "struct/message.h"

#include "base/pointer.h"
#include "base/unicode.h"

static void add_to_message(jt_message *m, const char *bytes, size_t len)
{
    static const char ellipsis[] = "...";
    if (m->full)
        return;
    m->full = m->len + len + strlen(ellipsis) > m->limit;
    if (m->full) {
        bytes = ellipsis;
        len = strlen(ellipsis);
    }
    memcpy(m->bytes + m->len, bytes, len);
    m->len += len;
    m->bytes[m->len] = 0;
}

void jt_message_add(jt_message *m, const char *text)
{
    add_to_message(m, text, strlen(text));
}

void jt_message_add_integer(jt_message *m, jt_wide value)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%s%llu", value < 0 ? "-" : "",
                   (unsigned long long)(value < 0 ? -value : value));
    jt_message_add(m, digits);
}

/* Controls, and what breaks a line or turns its direction. */
static bool upsets_a_log(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x61C || code == 0x200E ||
           code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

void jt_message_add_foreign(jt_message *m, jt_str text, bool is_key)
{
    const uint8_t *const bytes = (const uint8_t *)text.ptr;
    for (size_t at = 0, size; at < text.len && !m->full; at += size) {
        uint32_t code;
        size = jt_read_character(bytes + at, text.len - at, &code);
        const bool is_utf8 = size > 0; /* what is to be encoded may not be */
        if (!is_utf8) {
            size = 1;
            code = bytes[at];
        }
        if (!is_utf8 || upsets_a_log(code)) {
            char escape[12];
            (void)snprintf(escape, sizeof escape, "\\u%04x", code);
            jt_message_add(m, escape);
        } else if (is_key && jt_pointer_escape(text.ptr[at])) {
            jt_message_add(m, jt_pointer_escape(text.ptr[at]));
        } else if (!is_key && (code == '"' || code == '\\')) {
            jt_message_add(m, code == '"' ? "\\\"" : "\\\\");
        } else {
            add_to_message(m, text.ptr + at, size);
        }
    }
}
