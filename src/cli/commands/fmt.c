#include "cli/reformat.h"
#include "jtape/write.h"

static jt_cli_reformat_choices choices = {.indent = 2};

static const jt_cli_option options[] = {
    {.name = "indent",
     .value = "N",
     .help = "spaces a level, from 0 (as min) to 16; 2 by default",
     .number = &choices.indent,
     .max = JT_WRITE_MAX_INDENT},
    JT_CLI_REFORMAT_OPTIONS(choices),
    {0},
};

static int run(jt_cli *cli)
{
    return jt_cli_reformat(cli, &choices);
}

const jt_cli_command jt_cli_command_fmt = {
    .name = "fmt",
    .operands = "[FILE...]",
    .summary = "print JSON indented, a line for each element and member",
    .help = JT_CLI_REFORMAT_HELP,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
