#include "cli/input.h"

static int run(jt_cli *cli)
{
    return jt_cli_read_operands(cli, 0, NULL, NULL);
}

const jt_cli_command jt_cli_command_check = {
    .name = "check",
    .operands = "[FILE...]",
    .summary = "check that files are valid JSON",
    .help = "Prints nothing for a valid file, and the first fault of each other one.\n",
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .run = run,
};
