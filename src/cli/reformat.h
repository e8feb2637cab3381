/* Writing documents anew, to standard output or in place: what fmt, min and patch share. */
#ifndef JT_CLI_REFORMAT_H
#define JT_CLI_REFORMAT_H

#include "cli/input.h"

typedef struct jt_cli_reformat_choices {
    uint64_t indent;
    bool in_place;
    bool ascii;
    bool html_safe;
    jt_cli_visit_fn *change; /* if set, edits each item first; one that it refuses is not written */
    void *change_context;
} jt_cli_reformat_choices;

/* clang-format off */
/* The entries of an option table that fill in a static jt_cli_reformat_choices. */
#define JT_CLI_REFORMAT_OPTIONS(choices)                                                           \
    {.name = "in-place", .letter = 'i', .flag = &(choices).in_place,                               \
     .help = "replace each file, or on any error leave it as it is"},                              \
    {.name = "ascii", .flag = &(choices).ascii,                                                    \
     .help = "escape every character past ASCII"},                                                 \
    {.name = "html-safe", .flag = &(choices).html_safe,                                            \
     .help = "escape what is unsafe in an HTML script element"}
/* clang-format on */

#define JT_CLI_REFORMAT_HELP                                                                       \
    "Numbers stay as they were typed, and members stay in order. Strings keep their\n"             \
    "value, and only the escapes that they need.\n"

/* Writes each operand anew. Returns the exit status. */
int jt_cli_reformat(const jt_cli *cli, const jt_cli_reformat_choices *choices);

#endif
