#define JT_INLINE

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
    for (size_t i = 0; rows->with_tabs && i < text.len; i++) {
        const char escape = escapes[(uint8_t)text.ptr[i]];
        if (escape) {
            add(rows, text.ptr + plain_from, i - plain_from);
            add(rows, (const char[]){'\\', escape}, 2);
            plain_from = i + 1;
        }
    }
    add(rows, text.ptr + plain_from, text.len - plain_from);
}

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
    const int status = query->scout
                           ? jt_cli_query_each(query, rows->printer.item, add_element, rows)
                           : jt_cli_query_one(query, rows->printer.item, &node);
    jt_str text = {0};
    rows->printer.item->totals->matched[query - rows->columns] |=
        rows->nodes_in_cell > 0 || jt_type_of(node) != JT_MISSING;
    if (rows->nodes_in_cell > 0) {
        add(rows, "]", 1);
    } else if (jt_type_of(node) == JT_MISSING || jt_type_of(node) == JT_NULL) {
        add(rows, "null", rows->with_tabs ? 0 : 4);
    } else if (rows->with_tabs && jt_as_string(node, &text) == JT_OK) {
        if (jt_cli_lies_in_input(rows->printer.item, text))
            add(rows, text.ptr, text.len);
        else
            add_to_cell(rows, text);
    } else {
        return add_json(rows, node);
    }
    return status;
}

int jt_cli_print_row(jt_cli_rows *rows, const jt_cli_item *item)
{
    rows->printer.item = item;
    rows->row.buffer.len = 0;
    for (size_t i = 0; i < rows->column_count; i++) {
        if (i > 0 || !rows->with_tabs)
            add(rows, rows->with_tabs ? "\t" : i > 0 ? "," : "[", 1);
        const int status = add_cell(rows, &rows->columns[i]);
        if (status != JT_CLI_OK)
            return status;
    }
    if (!rows->with_tabs)
        add(rows, "]", 1);
    add(rows, "\n", 1);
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
