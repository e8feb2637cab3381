#include <errno.h>

#include "jtape/edit.h"
#include "programs/jtape/output/output.h"

static jt_cli_style style = JT_CLI_STYLE_INIT;

static const jt_cli_option options[] = {
    JT_CLI_INDENT_OPTIONS(style, "0"),
    JT_CLI_STYLE_OPTIONS(style),
    {0},
};

static int print_piece(void *context, const char *text, size_t len)
{
    (void)context;
    jt_cli_put(text, len);
    return jt_cli_output_failed() ? EIO : 0;
}

static int print_diff(const jt_cli *cli, jt_value from, jt_value to, const jt_write_options *opt)
{
    const jt_options own = {.flags = JT_ALLOW_NAN_INF, .max_memory = cli->parse.max_memory};
    jt_error err;
    jt_doc *const doc = jt_doc_new(&own, &err);
    if (!doc)
        return jt_cli_error("%s", err.message);
    const jt_value patch = jt_diff(doc, from, to);
    int status = jt_size(patch) > 0 ? JT_CLI_NO : JT_CLI_OK;
    if (jt_status_of(patch) != JT_OK)
        status = jt_cli_error("cannot compare them: %s", jt_status_name(jt_status_of(patch)));
    else if (jt_to_callback(patch, print_piece, NULL, opt, &err) != JT_OK)
        status = err.status == JT_ERR_IO ? JT_CLI_TROUBLE : jt_cli_error("%s", err.message);
    jt_doc_free(doc);
    return status;
}

static int run(jt_cli *cli)
{
    if (jt_cli_is_standard_input(cli->operands[0]) && jt_cli_is_standard_input(cli->operands[1]))
        return jt_cli_error("A and B cannot both come from standard input");
    jt_write_options opt;
    if (!jt_cli_apply_style(&style, 0, cli, &opt))
        return JT_CLI_TROUBLE;
    jt_doc *from, *to;
    jt_cli_load(cli, cli->operands[0], &from);
    jt_cli_load(cli, cli->operands[1], &to);
    const int status =
        from && to ? print_diff(cli, jt_root(from), jt_root(to), &opt) : JT_CLI_TROUBLE;
    jt_doc_free(from);
    jt_doc_free(to);
    return status;
}

const jt_cli_command jt_cli_command_diff = {
    .name = "diff",
    .operands = "A B",
    .summary = "print the JSON Patch that turns one document into another",
    .help = "Layout, the order of members and the spelling of values do not count. As with\n"
            "diff, the status is 0 if they are the same, 1 if not, and 2 for any trouble.\n",
    .min_operands = 2,
    .max_operands = 2,
    .common = JT_CLI_PARSES,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
