#include "programs/jtape/in_place/in_place.h"

static jt_cli_reformat_choices choices = {.style = JT_CLI_STYLE_INIT};

static const jt_cli_option options[] = {
    JT_CLI_INDENT_OPTIONS(choices.style, "2"),
    JT_CLI_REFORMAT_OPTIONS(choices),
    {0},
};

static int run(jt_cli *cli)
{
    jt_write_options opt;
    if (!jt_cli_apply_style(&choices.style, 2, cli, &opt))
        return JT_CLI_TROUBLE;
    return jt_cli_reformat(cli, &choices, &opt);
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
