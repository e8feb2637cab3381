/* Printing values of the input as JSON, each with a newline, and reporting those that cannot be. */
#ifndef JT_CLI_PRINTER_H
#define JT_CLI_PRINTER_H

#include "cli/input.h"
#include "jtape/write.h"

/* Start from {0}, which prints to standard output. It must not move while it is open. */
typedef struct jt_cli_printer {
    bool raw;           /* a string is printed bare, without quotes or escapes */
    uint64_t max_size;  /* of the next value's text, which --max-growth sets; 0 for no limit */
    jt_write_fn *write; /* where the text goes instead */
    void *context;

    /* Private. */
    jt_writer *writer;
    uint32_t flags;
    uint64_t printed; /* of the present value */
    bool mid_line;    /* some of that has gone out */
} jt_cli_printer;

/* `opt` is from jt_cli_apply_style. An open printer takes the new options. Gives an exit status. */
int jt_cli_printer_open(jt_cli_printer *printer, const jt_write_options *opt);

/* `value` is in `item`. Gives an exit status. After a failure the next value starts a new line. */
int jt_cli_print(jt_cli_printer *printer, const jt_cli_item *item, jt_value value);

/* A string that still lies in the input had nothing to decode, and has nothing to escape. */
static inline bool jt_cli_lies_in_input(const jt_cli_item *item, jt_str string)
{
    return (uintptr_t)string.ptr - (uintptr_t)item->source.text.ptr < item->source.text.len;
}

/* Finds a value's output where it lies, which for most scalars spares them the writer. */
bool jt_cli_find_ready_text(const jt_cli_printer *printer, const jt_cli_item *item, jt_value value,
                            jt_str *text);

/* Takes one that is not open too. */
void jt_cli_printer_close(jt_cli_printer *printer);

#endif
