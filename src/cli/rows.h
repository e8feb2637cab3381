/* A row for each document or record, with a column for each of several queries. */
#ifndef JT_CLI_ROWS_H
#define JT_CLI_ROWS_H

#include "base/heap.h"
#include "cli/jsonpath.h"
#include "cli/printer.h"

/* Set the first three fields, and leave the rest zero. It must not move while it is open. */
typedef struct jt_cli_rows {
    const jt_cli_query *columns;
    size_t column_count;
    bool with_tabs; /* rather than as a JSON array */

    uint64_t rows; /* so far */
    bool *matched; /* for each column, whether it has had a node */

    /* Private. */
    jt_cli_printer printer;
    const jt_cli_item *item;
    size_t nodes_in_cell;
    jt_heap heap;
    char *row; /* printed only once it is whole */
    size_t len, capacity;
    bool lacks_memory;
} jt_cli_rows;

/* `opt` is from jt_cli_apply_style, and has no indent. Returns an exit status. */
int jt_cli_rows_open(jt_cli_rows *rows, const jt_write_options *opt);

/* A jt_cli_visit_fn whose context is a jt_cli_rows. */
int jt_cli_print_row(void *context, const jt_cli_item *item);

void jt_cli_rows_close(jt_cli_rows *rows);

#endif
