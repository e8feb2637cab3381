#include "cli/visible.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "base/unicode.h"

static bool needs_escape(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code <= 0x9F) || /* controls */
           (code >= 0x2028 && code <= 0x202E) ||            /* separators, direction overrides */
           (code >= 0x2066 && code <= 0x2069) ||            /* direction isolates */
           code == 0x200B || code == 0xFEFF;                /* spaces of no width */
}

/* JSON is UTF-8 whatever the user's locale, so widths come from a locale of our own. */
static uint8_t width_of(uint32_t code)
{
    static locale_t utf8;
    static bool looked_for;
    if (code < 0x80)
        return 1;
    if (!looked_for) {
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
        looked_for = true;
    }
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
    else
        snprintf(glyph.text, sizeof glyph.text, "\\u%04x", code & 0xFFFFu);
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
