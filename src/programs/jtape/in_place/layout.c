#include <stdio.h>
#include <string.h>

#include "base/str.h"
#include "base/unicode.h"
#include "programs/jtape/in_place/in_place.h"

/* In valid JSON either byte is white space, since no string holds one raw. */
static bool is_line_end(int c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static const char *find_line_end(const char *p, const char *end)
{
    while (p < end && !is_line_end(*p))
        p++;
    return p;
}

/* ---- Line ends ------------------------------------------------------------------------------- */

void jt_cli_read_line_ends(jt_str text, jt_cli_layout *layout)
{
    const char *const end = text.ptr + text.len;
    const char *const first = find_line_end(text.ptr, end);
    if (first < end && *first == '\r')
        layout->line_end = first + 1 < end && first[1] == '\n' ? "\r\n" : "\r";
    const char *last = end - 1;
    while (is_blank(*last))
        last--;
    layout->ends_in_line_end = is_line_end(*last);
}

int jt_cli_read_unit(FILE *file, const jt_cli_layout *layout)
{
    if (!layout->is_utf16)
        return getc_unlocked(file);
    uint8_t unit[2];
    return fread(unit, sizeof unit, 1, file) ? (int)jt_load_utf16_unit(unit, layout->is_big_endian)
                                             : EOF;
}

/* What lies between records is in none of them. Only a newline parts two, and never a lone CR. */
static void read_ends_of_records(FILE *file, jt_cli_layout *layout)
{
    rewind(file);
    int before = 0, c;
    while ((c = jt_cli_read_unit(file, layout)) != EOF && c != '\n')
        before = c;
    if (c == '\n' && before == '\r')
        layout->line_end = "\r\n";
    layout->ends_in_line_end = fseek(file, layout->is_utf16 ? -2 : -1, SEEK_END) == 0 &&
                               jt_cli_read_unit(file, layout) == '\n';
}

bool jt_cli_read_layout(const char *path, bool has_records, jt_cli_layout *layout)
{
    FILE *const file = fopen(path, "rbe");
    if (!file)
        return false;
    uint8_t head[4] = {0};
    const size_t len = fread(head, 1, sizeof head, file);
    *layout = (jt_cli_layout){.line_end = "\n",
                              .has_bom = jt_bom_length(head, len) > 0,
                              .is_utf16 = jt_has_utf16_mark(head, len),
                              .is_big_endian = head[0] == 0xFE};
    if (has_records)
        read_ends_of_records(file, layout);
    /* The head holds a byte order mark and a character. No other JSON has this byte there. */
    layout->is_sequence = memchr(head, JT_CLI_RECORD_SEPARATOR, len) != NULL;
    /* Without its newline, a last record that became a number would read as cut short. */
    layout->ends_in_line_end |= layout->is_sequence;
    const bool failed = ferror(file);
    fclose(file);
    return !failed;
}

/* ---- Indentation and comments ---------------------------------------------------------------- */

jt_str jt_cli_indentation_of(jt_str text)
{
    const char *p = text.ptr, *end = text.ptr + text.len;
    while (jt_is_json_space(end[-1]))
        end--;
    while (jt_is_json_space(*p))
        p++;
    jt_str blanks = {NULL, 0};
    while (blanks.len == 0 && (p = find_line_end(p, end)) < end)
        for (blanks.ptr = ++p; is_blank(*p); p++)
            blanks.len++;
    return blanks;
}

bool jt_cli_has_comment(jt_str text)
{
    char quote = 0;
    for (size_t at = 0; at < text.len; at++) {
        const char c = text.ptr[at];
        if (!quote && c == '/')
            return true;
        if (c == '\\')
            at++;
        else if (c == quote)
            quote = 0;
        else if (!quote && (c == '"' || c == '\''))
            quote = c;
    }
    return false;
}
