/* The command line of view, which `jtape view` checks and explains, and jtape-view then acts on. */
#ifndef JT_CLI_VIEW_USAGE_H
#define JT_CLI_VIEW_USAGE_H

#include "cli/command.h"

typedef struct jt_cli_view_choices {
    bool fold_case;
    uint64_t max;
} jt_cli_view_choices;

extern jt_cli_view_choices jt_cli_view_given;
extern const jt_cli_option jt_cli_view_options[];
extern const char jt_cli_view_help[];

/* All of a jt_cli_command but `run`. */
#define JT_CLI_VIEW_USAGE                                                                          \
    .name = "view", .operands = "[FILE]", .summary = "browse and search a document in a terminal", \
    .help = jt_cli_view_help, .max_operands = 1, .common = JT_CLI_PARSES,                          \
    .parse_flags = JT_KEEP_SPANS, .options = jt_cli_view_options

#endif
