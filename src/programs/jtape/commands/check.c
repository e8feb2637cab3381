#include <stdlib.h>

#include "programs/jtape/input/input.h"

static int run(jt_cli *cli)
{
    /* Lines are checked sooner if nothing of them is kept. */
    static const jt_cli_query none;
    const jt_cli_task task = {.needs = cli->stream.elements ? NULL : &none};
    jt_cli_totals *const totals = jt_cli_read(cli, &task, cli->operands, cli->operand_count);
    const int status = totals->status;
    free(totals);
    return status;
}

const jt_cli_command jt_cli_command_check = {
    .name = "check",
    .operands = "[FILE...]",
    .summary = "check that files are valid JSON",
    .help = "Prints nothing for a valid file, and the first fault of each other one. A\n"
            "document of any size takes a few megabytes, unless --json5, --reject-duplicates,\n"
            "-v, --gpu on or --gpu-threshold asks for a whole parse.\n",
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .run = run,
};
