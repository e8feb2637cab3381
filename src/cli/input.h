/* Reading inputs, and handing a command each document or record. A path of "-" is standard input.
 */
#ifndef JT_CLI_INPUT_H
#define JT_CLI_INPUT_H

#include "cli/command.h"
#include "cli/report.h"

/* A whole document or one record, valid until the visit returns. */
typedef struct jt_cli_item {
    jt_cli_source source; /* its name, its text, and whether it is a record */
    jt_doc *doc;
    jt_value root;
    size_t line;     /* on which a record starts; 1 for a whole document */
    bool is_element; /* of --each, where all records may share a line */
    uint64_t index;  /* of an element in its container */
} jt_cli_item;

/* What a message says after the input's name: ": line 7", ": line 1, element 6", or nothing. */
typedef struct jt_cli_item_place {
    char text[64];
} jt_cli_item_place;
jt_cli_item_place jt_cli_place_of(const jt_cli_item *item);

/*
 * Returns an exit status, or JT_CLI_ENOUGH to stop reading without one. Reading goes on after
 * JT_CLI_NO, and after JT_CLI_TROUBLE with the next input.
 */
typedef int jt_cli_visit_fn(void *context, const jt_cli_item *item);
enum { JT_CLI_ENOUGH = -1 };

/*
 * Visits the input's document, or each of its records, and reports what cannot be read or parsed.
 * Returns the worst exit status, the visits' included. `visit` may be NULL.
 */
int jt_cli_read(const jt_cli *cli, const char *path, jt_cli_visit_fn *visit, void *context);

/* jt_cli_read for each operand from `first` on, or for standard input if there is none. */
int jt_cli_read_operands(const jt_cli *cli, size_t first, jt_cli_visit_fn *visit, void *context);

/* Reads one whole document, whatever its name, for jt_doc_free. Returns the exit status. */
int jt_cli_load(const jt_cli *cli, const char *path, jt_doc **doc);

/* Whether jt_cli_read takes this input as records. */
bool jt_cli_is_stream(const jt_cli *cli, const char *path);

/* A descriptor to close; or -1, with the cause reported. */
int jt_cli_open_input(const char *path);

/* For --timing. `started` is from jt_cli_now. */
void jt_cli_note_time(const char *name, const char *phase, size_t bytes, double started);

/* What messages call an input. */
const char *jt_cli_input_name(const char *path);

#endif
