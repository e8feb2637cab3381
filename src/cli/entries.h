/* --entries: each element as a document of its own, {"key": KEY or INDEX, "value": ELEMENT}. */
#ifndef JT_CLI_ENTRIES_H
#define JT_CLI_ENTRIES_H

#include "cli/input.h"
#include "jtape/write.h"

/* All zero at the start of an input. */
typedef struct jt_cli_entries {
    uint64_t count;
    jt_writer *key_writer;
    jt_doc *doc;
    char *text;
    size_t capacity;
} jt_cli_entries;

/* Turns the item, the input's next element, into its entry. Returns the exit status. */
int jt_cli_make_entry(jt_cli_entries *entries, const jt_cli *cli, jt_str key, jt_cli_item *item);

void jt_cli_entries_free(jt_cli_entries *entries);

#endif
