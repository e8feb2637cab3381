#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "programs/jtape/args/args.h"

static bool wants_help;

static const jt_cli_option help_table[] = {
    {"help", 'h', .help = "show this help", .flag = &wants_help},
    {0},
};

static int print_help(const jt_cli_command *command)
{
    jt_cli_printf("Usage: jtape %s [OPTION...]%s%s\n  %s\n", command->name,
                  command->operands ? " " : "", command->operands ? command->operands : "",
                  command->summary);
    if (command->help)
        jt_cli_printf("\n%s", command->help);
    jt_cli_printf("\nOptions:\n");
    if (command->options)
        jt_cli_print_options(command->options);
    jt_cli_print_options(help_table);
    if (command->common & JT_CLI_STREAMS) {
        jt_cli_printf("\nRecords:\n");
        jt_cli_print_options(jt_cli_stream_table);
    }
    if (command->common & JT_CLI_PARSES) {
        jt_cli_printf("\nParsing:\n");
        jt_cli_print_options(jt_cli_parse_table);
    }
    return JT_CLI_OK;
}

static bool read_options(const jt_cli_command *command, jt_cli *cli, const char **operands)
{
    const jt_cli_option *tables[5] = {help_table};
    size_t count = 1;
    if (command->options)
        tables[count++] = command->options;
    if (command->common & JT_CLI_STREAMS)
        tables[count++] = jt_cli_stream_table;
    if (command->common & JT_CLI_PARSES)
        tables[count] = jt_cli_parse_table;
    return jt_cli_parse_options(cli->args, tables, operands, &cli->operand_count);
}

static bool operands_fit(const jt_cli_command *command, const jt_cli *cli)
{
    if (cli->operand_count < command->min_operands)
        jt_cli_error("too few operands: jtape %s %s", command->name, command->operands);
    else if (cli->operand_count > command->max_operands)
        jt_cli_error("one operand too many: '%s'", cli->operands[command->max_operands]);
    else
        return true;
    return false;
}

/* Checks the kernel's name once, so that a wrong one is not reported for each file. */
static bool kernel_runs(const jt_cli *cli)
{
    const jt_options opt = {.kernel = cli->parse.kernel};
    jt_error err;
    jt_doc_free(jt_doc_new(&opt, &err));
    if (err.status != JT_ERR_KERNEL)
        return true;
    const char *const asked = opt.kernel ? opt.kernel : getenv("JTAPE_KERNEL");
    bool runs = !opt.kernel && !(asked && *asked);
    char names[128] = "";
    for (size_t i = 0, len = 0; jt_kernel_name(i) && len < sizeof names; i++) {
        len += (size_t)snprintf(names + len, sizeof names - len, " %s", jt_kernel_name(i));
        runs |= asked && strcmp(asked, jt_kernel_name(i)) == 0;
    }
    if (runs) /* then the fault is in the engine's name */
        jt_cli_error("%s", err.message);
    else
        jt_cli_error("%s '%s': no such kernel runs here; this CPU has:%s",
                     opt.kernel ? "--kernel" : "JTAPE_KERNEL", asked ? asked : "", names);
    return false;
}

static int run(const jt_cli_command *command, char *const *args, const char **operands)
{
    jt_cli cli = {.args = args,
                  .operands = operands,
                  .parse = JT_OPTIONS_INIT,
                  .stream = JT_STREAM_OPTIONS_INIT,
                  .takes_records = command->common & JT_CLI_STREAMS};
    cli.parse.flags = command->parse_flags | JT_ZERO_COPY;
    const bool understood = read_options(command, &cli, operands);
    if (understood && wants_help)
        return print_help(command);
    if (!understood || !operands_fit(command, &cli) || !jt_cli_apply_common(&cli)) {
        jt_cli_note(NULL, "Try 'jtape %s --help'.", command->name);
        return JT_CLI_TROUBLE;
    }
    if (command->common & JT_CLI_PARSES && !kernel_runs(&cli))
        return JT_CLI_TROUBLE;
    return command->run(&cli);
}

int jt_cli_run(const jt_cli_command *command, char *const *args)
{
    jt_cli_output_start();
    size_t count = 0;
    while (args[count])
        count++;
    const char **const operands = calloc(count + 1, sizeof *operands);
    if (!operands)
        return jt_cli_error("out of memory");
    const int status = run(command, args, operands);
    free(operands);

    const int failure = jt_cli_output_finish();
    /* A reader such as `head` that has seen enough needs no message. */
    if (failure && failure != EPIPE)
        jt_cli_error("cannot write the output: %s", strerror(failure));
    return failure ? JT_CLI_TROUBLE : status;
}
