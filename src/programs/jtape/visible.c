#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

#include "programs/jtape/console.h"

/*
 * Controls, line separators, and what Unicode has a terminal draw as nothing. Of the latter, the
 * two joiners and the variation selectors below U+10000 stay: scripts and emoji are spelled with
 * them.
 */
static bool needs_escape(uint32_t code)
{
    static const struct {
        uint32_t first, last;
    } ranges[] = {
        {0x0000, 0x001F},   /* controls */
        {0x007F, 0x009F},   /* more controls */
        {0x00AD, 0x00AD},   /* soft hyphen */
        {0x034F, 0x034F},   /* grapheme joiner */
        {0x061C, 0x061C},   /* Arabic letter mark */
        {0x115F, 0x1160},   /* Hangul fillers */
        {0x17B4, 0x17B5},   /* Khmer inherent vowels */
        {0x180E, 0x180E},   /* Mongolian vowel separator */
        {0x200B, 0x200B},   /* space of no width */
        {0x200E, 0x200F},   /* direction marks */
        {0x2028, 0x202E},   /* separators, direction overrides */
        {0x2060, 0x206F},   /* invisible operators, direction isolates */
        {0x3164, 0x3164},   /* Hangul filler */
        {0xFEFF, 0xFEFF},   /* byte order mark */
        {0xFFA0, 0xFFA0},   /* Hangul filler */
        {0xFFF0, 0xFFFB},   /* annotation controls */
        {0x1BCA0, 0x1BCA3}, /* shorthand controls */
        {0x1D173, 0x1D17A}, /* musical controls */
        {0xE0000, 0xE0FFF}, /* tags and selectors, which can spell a hidden text */
    };
    for (size_t i = 0; i < JT_COUNT_OF(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

/* JSON is UTF-8 whatever the user's locale, so widths come from a locale of our own. */
static locale_t utf8;

static void make_utf8_locale(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static uint8_t width_of(uint32_t code)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (code < 0x80)
        return 1;
    pthread_once(&once, make_utf8_locale);
    const locale_t before = uselocale(utf8);
    const int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width < 0 ? 1 : (uint8_t)width;
}

jt_cli_glyph jt_cli_glyph_at(const char *text, size_t len)
{
    uint32_t code;
    const size_t bytes = jt_read_character((const uint8_t *)text, len, &code);
    jt_cli_glyph glyph = {.bytes = bytes ? (uint8_t)bytes : 1};
    if (bytes && !needs_escape(code)) {
        memcpy(glyph.text, text, bytes);
        glyph.width = width_of(code);
        return glyph;
    }
    if (!bytes)
        snprintf(glyph.text, sizeof glyph.text, "\\x%02X", (unsigned char)text[0]);
    else if (code == '\n' || code == '\r' || code == '\t')
        memcpy(glyph.text, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t", 3);
    else if (code < 0x10000)
        snprintf(glyph.text, sizeof glyph.text, "\\u%04x", code);
    else
        snprintf(glyph.text, sizeof glyph.text, "\\u%04x\\u%04x",
                 0xD800 + ((code - 0x10000) >> 10 & 0x3FF), 0xDC00 + (code & 0x3FF));
    glyph.width = (uint8_t)strlen(glyph.text);
    glyph.escaped = true;
    return glyph;
}

size_t jt_cli_show(FILE *file, const char *text, size_t len)
{
    size_t width = 0;
    for (size_t at = 0; at < len;) {
        const jt_cli_glyph glyph = jt_cli_glyph_at(text + at, len - at);
        fputs(glyph.text, file);
        width += glyph.width;
        at += glyph.bytes;
    }
    return width;
}
