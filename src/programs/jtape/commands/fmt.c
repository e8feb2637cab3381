/* fmt and min, which differ only in their indentation. */
#include "programs/jtape/in_place/in_place.h"

static jt_cli_reformat_choices choices = {.style = JT_CLI_STYLE_INIT};

static const jt_cli_option fmt_options[] = {
    JT_CLI_INDENT_OPTIONS(choices.style, "2"),
    JT_CLI_REFORMAT_OPTIONS(choices),
    {0},
};

static const jt_cli_option min_options[] = {JT_CLI_REFORMAT_OPTIONS(choices), {0}};

static int reformat(jt_cli *cli, uint32_t default_indent)
{
    jt_write_options opt;
    if (!jt_cli_apply_style(&choices.style, default_indent, cli, &opt))
        return JT_CLI_TROUBLE;
    return jt_cli_reformat(cli, &choices, &opt);
}

static int run_fmt(jt_cli *cli)
{
    return reformat(cli, 2);
}

static int run_min(jt_cli *cli)
{
    return reformat(cli, 0);
}

const jt_cli_command jt_cli_command_fmt = {
    .name = "fmt",
    .operands = "[FILE...]",
    .summary = "print JSON indented, a line for each element and member",
    .help = JT_CLI_REFORMAT_HELP,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = fmt_options,
    .run = run_fmt,
};

const jt_cli_command jt_cli_command_min = {
    .name = "min",
    .operands = "[FILE...]",
    .summary = "print JSON without white space, a line for each document",
    .help = JT_CLI_REFORMAT_HELP,
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = min_options,
    .run = run_min,
};
