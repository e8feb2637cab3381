#include <errno.h>

#include "base/str.h"
#include "programs/jtape/in_place/in_place.h"

static void put_utf16_unit(const jt_cli_new_text *t, uint32_t unit)
{
    putc_unlocked((int)(t->layout.is_big_endian ? unit >> 8 : unit & 0xFF), t->draft);
    putc_unlocked((int)(t->layout.is_big_endian ? unit & 0xFF : unit >> 8), t->draft);
}

static void put_encoded(jt_cli_new_text *t, const char *text, size_t len)
{
    if (!t->layout.is_utf16)
        fwrite_unlocked(text, 1, len, t->draft);
    for (size_t i = 0; t->layout.is_utf16 && i < len; i++) {
        t->character[t->character_len++] = (uint8_t)text[i];
        uint32_t code = 0;
        if (t->character_len < jt_cli_sequence_length((char)t->character[0]))
            continue;
        jt_read_character(t->character, t->character_len, &code);
        t->character_len = 0;
        if (code > 0xFFFF)
            put_utf16_unit(t, 0xD800 + ((code - 0x10000) >> 10));
        put_utf16_unit(t, code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
    }
}

static int note_file_error(jt_cli_new_text *t)
{
    if (!t->error && (ferror_unlocked(t->draft) || (t->original && ferror_unlocked(t->original))))
        t->error = errno ? errno : EIO;
    return t->error;
}

/* The writer escapes newlines in strings, so all that come here are its layout. */
int jt_cli_write_new_text(jt_cli_new_text *t, const char *text, size_t len)
{
    const bool as_it_is = t->layout.line_end[0] == '\n';
    for (const char *const end = text + len; text < end;) {
        const char *const newline = as_it_is ? NULL : memchr(text, '\n', (size_t)(end - text));
        put_encoded(t, text, (size_t)((newline ? newline : end) - text));
        if (!newline)
            break;
        put_encoded(t, t->layout.line_end, strlen(t->layout.line_end));
        text = newline + 1;
    }
    return note_file_error(t);
}

/* ---- Splicing -------------------------------------------------------------------------------- */

/* Reads the original up to `offset`, or to its end. */
static void pass_original(jt_cli_new_text *t, size_t offset, bool copies)
{
    char bytes[4096];
    if (!copies && !t->layout.is_utf16 && offset - t->passed > sizeof bytes &&
        fseeko(t->original, (off_t)(offset - t->passed), SEEK_CUR) == 0)
        t->passed = offset;
    while (!t->layout.is_utf16 && t->passed + 1 < offset) {
        /* The brackets keep out a macro of glibc's, which draws a warning. */
        const size_t len =
            (fread_unlocked)(bytes, 1, jt_min(offset - t->passed, sizeof bytes), t->original);
        if (len == 0)
            return;
        if (copies)
            fwrite_unlocked(bytes, 1, len, t->draft);
        t->passed += len;
    }
    /* UTF-16, and a lone byte such as the newline between two records. */
    for (int unit;
         t->passed < offset && (unit = jt_cli_read_unit(t->original, &t->layout)) != EOF;) {
        const bool is_byte = !t->layout.is_utf16;
        t->passed += is_byte || unit < 0x80                            ? 1
                     : unit < 0x800 || jt_is_surrogate((uint32_t)unit) ? 2
                                                                       : 3;
        if (copies && is_byte)
            putc_unlocked(unit, t->draft);
        else if (copies)
            put_utf16_unit(t, (uint32_t)unit);
    }
}

/* A record that has become a number must not run into the next, nor look cut short. */
static void copy_between_items(jt_cli_new_text *t, size_t next_offset)
{
    if (t->last && !strchr("]}\" \t\r\n", t->last) &&
        (next_offset == t->passed || t->layout.is_sequence)) {
        const off_t place = ftello(t->original);
        if (!jt_is_json_space((char)jt_cli_read_unit(t->original, &t->layout)))
            put_encoded(t, "\n", 1);
        if (fseeko(t->original, place, SEEK_SET) != 0)
            t->error = errno;
    }
    pass_original(t, next_offset, true);
}

int jt_cli_splice(jt_cli_new_text *t, const char *text, size_t len)
{
    for (size_t taken; len > 0; text += taken, len -= taken) {
        if (t->header_len == sizeof t->header) {
            taken = jt_min(len, t->header.len);
            put_encoded(t, text, taken);
            t->last = text[taken - 1];
            t->header_len = (t->header.len -= taken) > 0 ? t->header_len : 0;
            continue;
        }
        taken = jt_min(len, sizeof t->header - t->header_len);
        memcpy((char *)&t->header + t->header_len, text, taken);
        if ((t->header_len += taken) == sizeof t->header && t->header.old_offset >= t->passed) {
            copy_between_items(t, t->header.old_offset);
            pass_original(t, t->header.old_offset + t->header.old_len, false);
        }
    }
    return note_file_error(t);
}

int jt_cli_end_splice(jt_cli_new_text *t)
{
    copy_between_items(t, SIZE_MAX);
    return note_file_error(t);
}
