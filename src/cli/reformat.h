/* Writing documents anew, to standard output or in place: what fmt, min and patch share. */
#ifndef JT_CLI_REFORMAT_H
#define JT_CLI_REFORMAT_H

#include "cli/input.h"
#include "cli/style.h"

/* Edits an item, and may set a limit to its new text. Returns an exit status. */
typedef int jt_cli_change_fn(void *context, const jt_cli_item *item, uint64_t *max_size);

typedef struct jt_cli_reformat_choices {
    jt_cli_style style;
    bool in_place;

    /*
     * If set, edits each item first; one that it refuses is not written. The command is then not
     * there to format, so in place a file keeps its indentation, unless `style` sets one, its byte
     * order mark, and the lack of a last newline.
     */
    jt_cli_change_fn *change;
    void *change_context;
} jt_cli_reformat_choices;

/* clang-format off */
/* The entries of an option table that fill in a static jt_cli_reformat_choices. */
#define JT_CLI_REFORMAT_OPTIONS(choices)                                                           \
    {.name = "in-place", .letter = 'i', .flag = &(choices).in_place,                               \
     .help = "replace each file, or on any error leave it as it is"},                              \
    JT_CLI_STYLE_OPTIONS((choices).style)
/* clang-format on */

#define JT_CLI_REFORMAT_HELP                                                                       \
    "Numbers stay as they were typed, and members stay in order. Strings keep their\n"             \
    "value, and only the escapes that they need.\n"

/* Writes each operand anew, with `opt` from jt_cli_apply_style. Returns the exit status. */
int jt_cli_reformat(const jt_cli *cli, const jt_cli_reformat_choices *choices,
                    const jt_write_options *opt);

#endif
