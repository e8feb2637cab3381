#define JT_INLINE

#include <ctype.h>
#include <errno.h>

#include "programs/jtape/output/output.h"

JT_ALWAYS_INLINE void add(jt_cli_rows *rows, const char *text, size_t len)
{
    jt_cli_text_add(&rows->row, text, len);
}

/* With tabs, whatever would end a cell or a row is escaped, as are NUL and the backslash. */
static void add_to_cell(jt_cli_rows *rows, jt_str text)
{
    static const char escapes[256] = {
        [0] = '0', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['\\'] = '\\'};
    size_t plain_from = 0;
    for (size_t i = 0; rows->format == JT_CLI_TABS && i < text.len; i++) {
        const char escape = escapes[(uint8_t)text.ptr[i]];
        if (escape) {
            add(rows, text.ptr + plain_from, i - plain_from);
            add(rows, (const char[]){'\\', escape}, 2);
            plain_from = i + 1;
        }
    }
    add(rows, text.ptr + plain_from, text.len - plain_from);
}

/* ---- CSV ------------------------------------------------------------------------------------- */

/* A spreadsheet runs a cell that starts with one of these signs, unless it is just a number. */
static bool would_run_as_formula(jt_str cell)
{
    static const char *const signs[] = {"=",
                                        "+",
                                        "-",
                                        "@",
                                        "\t",
                                        "\r",
                                        "\n",
                                        "\xEF\xBC\x9D",
                                        "\xEF\xBC\x8B",
                                        "\xEF\xBC\x8D",
                                        "\xEF\xBC\xA0"};
    size_t at = 0;
    while (at < cell.len && cell.ptr[at] == ' ')
        at++;
    if (at == cell.len || (cell.ptr[at] > '@' && cell.ptr[at] <= '~') ||
        isdigit((unsigned char)cell.ptr[at]))
        return false;
    size_t end = at + 1;
    while (end < cell.len && (isdigit((unsigned char)cell.ptr[end]) || cell.ptr[end] == '.'))
        end++;
    if (cell.ptr[at] == '-' && end == cell.len)
        return false;
    for (size_t i = 0; i < JT_COUNT_OF(signs); i++)
        if (cell.len - at >= strlen(signs[i]) &&
            memcmp(cell.ptr + at, signs[i], strlen(signs[i])) == 0)
            return true;
    return false;
}

/*
 * Finishes the cell from `start` to the end of `row`. A text goes in quotes if it needs
 * them, or is empty and so would be null. Semicolons and tabs part cells in some spreadsheets.
 */
static void quote_cell(jt_cli_text *row, size_t start, bool guards)
{
    static const bool needs_quotes[256] = {
        [','] = 1, ['"'] = 1, ['\n'] = 1, ['\r'] = 1, [';'] = 1, ['\t'] = 1};
    jt_buffer *const b = &row->buffer;
    const size_t len = b->len - start;
    size_t quotes = 0;
    bool is_plain = len > 0;
    for (size_t i = start; i < b->len; i++) {
        is_plain &= !needs_quotes[(uint8_t)b->bytes[i]];
        quotes += b->bytes[i] == '"';
    }
    const bool is_guarded =
        guards && len > 0 && would_run_as_formula((jt_str){b->bytes + start, len});
    if (is_plain && !is_guarded)
        return;
    for (size_t i = 0; i < quotes + 2 + is_guarded; i++)
        jt_cli_text_add(row, "\"", 1);
    if (row->lacks_memory)
        return;
    /* From the end, so that the text spreads into the room that was just added. */
    char *to = b->bytes + b->len - 1;
    for (size_t i = start + len; i-- > start;) {
        *--to = b->bytes[i];
        if (*to == '"')
            *--to = '"';
    }
    if (is_guarded)
        *--to = '\'';
    *--to = '"';
}

/* A terminal would show a CR as an escape. */
static void end_csv_row(jt_cli_text *row)
{
    /* Readers pass over an empty line, which would lose the row of a single null. */
    if (row->buffer.len == 0)
        jt_cli_text_add(row, "\"\"", 2);
    if (!jt_cli_output_is_terminal())
        jt_cli_text_add(row, "\r", 1);
    jt_cli_text_add(row, "\n", 1);
}

int jt_cli_print_header(jt_cli_row_format format, const jt_str *names, size_t count)
{
    jt_cli_text row = {0};
    for (size_t i = 0; i < count; i++) {
        jt_cli_text_add(&row, ",", i > 0);
        const size_t start = row.buffer.len;
        jt_cli_text_add(&row, names[i].ptr, names[i].len);
        quote_cell(&row, start, format == JT_CLI_CSV);
    }
    end_csv_row(&row);
    if (!row.lacks_memory)
        jt_cli_put(row.buffer.bytes, row.buffer.len);
    jt_cli_text_release(&row);
    return row.lacks_memory ? jt_cli_error("out of memory") : JT_CLI_OK;
}

/* ---- Rows ------------------------------------------------------------------------------------ */

/* Compact JSON has one newline, the printer's after the value, and a cell has no use for it. */
static int take_json(void *context, const char *text, size_t len)
{
    jt_cli_rows *const rows = context;
    add_to_cell(rows, (jt_str){text, len - (text[len - 1] == '\n')});
    return rows->row.lacks_memory ? ENOMEM : 0;
}

static int add_json(jt_cli_rows *rows, jt_value node)
{
    jt_str text;
    if (!jt_cli_find_ready_text(&rows->printer, rows->printer.item, node, &text))
        return jt_cli_print(&rows->printer, rows->printer.item, node);
    add(rows, text.ptr, text.len); /* a number, or a string without escapes */
    return JT_CLI_OK;
}

static int add_element(void *context, jt_value node)
{
    jt_cli_rows *const rows = context;
    add(rows, rows->nodes_in_cell++ ? "," : "[", 1);
    return add_json(rows, node);
}

static int add_cell(jt_cli_rows *rows, const jt_cli_cursor *query)
{
    jt_value node = {0};
    rows->nodes_in_cell = 0;
    const size_t start = rows->row.buffer.len;
    int status = query->counter ? jt_cli_query_each(query, rows->printer.item, add_element, rows)
                                : jt_cli_query_one(query, rows->printer.item, &node);
    jt_str text = {0};
    rows->printer.item->totals->matched[query - rows->columns] |=
        rows->nodes_in_cell > 0 || jt_type_of(node) != JT_MISSING;
    const bool is_json = rows->format <= JT_CLI_OBJECTS;
    if (rows->nodes_in_cell > 0) {
        add(rows, "]", 1);
    } else if (jt_type_of(node) == JT_MISSING || jt_type_of(node) == JT_NULL) {
        add(rows, "null", is_json ? 4 : 0);
        return status;
    } else if (is_json || jt_as_string(node, &text) != JT_OK) {
        status = add_json(rows, node);
    } else if (jt_cli_lies_in_input(rows->printer.item, text)) {
        add(rows, text.ptr, text.len);
    } else {
        add_to_cell(rows, text);
    }
    /* A number such as -1e5 is no formula, though it starts as one. */
    const bool is_number = rows->row.buffer.len > start && !text.ptr &&
                           isdigit((unsigned char)rows->row.buffer.bytes[rows->row.buffer.len - 1]);
    if (rows->format >= JT_CLI_CSV && !is_number)
        quote_cell(&rows->row, start, rows->format == JT_CLI_CSV);
    return status;
}

int jt_cli_print_row(jt_cli_rows *rows, const jt_cli_item *item)
{
    static const char separators[] = {[JT_CLI_ARRAYS] = ',',
                                      [JT_CLI_OBJECTS] = ',',
                                      [JT_CLI_TABS] = '\t',
                                      [JT_CLI_CSV] = ',',
                                      [JT_CLI_EXACT_CSV] = ','};
    const jt_cli_row_format format = rows->format;
    rows->printer.item = item;
    rows->row.buffer.len = 0;
    if (format <= JT_CLI_OBJECTS)
        add(rows, format == JT_CLI_ARRAYS ? "[" : "{", 1);
    for (size_t i = 0; i < rows->column_count; i++) {
        if (i > 0)
            add(rows, &separators[format], 1);
        if (format == JT_CLI_OBJECTS) {
            add(rows, rows->keys[i].ptr, rows->keys[i].len);
            add(rows, ":", 1);
        }
        const int status = add_cell(rows, &rows->columns[i]);
        if (status != JT_CLI_OK)
            return status;
    }
    if (format >= JT_CLI_CSV)
        end_csv_row(&rows->row);
    else if (format == JT_CLI_TABS)
        add(rows, "\n", 1);
    else
        add(rows, format == JT_CLI_ARRAYS ? "]\n" : "}\n", 2);
    return jt_cli_text_write(&rows->row, &item->source);
}

bool jt_cli_rows_open(jt_cli_rows *rows, const jt_write_options *opt)
{
    rows->printer = (jt_cli_printer){.write = take_json, .context = rows};
    return jt_cli_printer_open(&rows->printer, opt);
}

void jt_cli_rows_close(jt_cli_rows *rows)
{
    jt_cli_printer_close(&rows->printer);
    jt_cli_text_release(&rows->row);
}
