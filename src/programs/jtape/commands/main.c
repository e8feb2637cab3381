/* Picks the subcommand. */
#include <string.h>

#include "programs/jtape/args/args.h"

/* The files of this folder define them. */
extern const jt_cli_command jt_cli_command_check;
extern const jt_cli_command jt_cli_command_validate;
extern const jt_cli_command jt_cli_command_get;
extern const jt_cli_command jt_cli_command_query;
extern const jt_cli_command jt_cli_command_fmt;
extern const jt_cli_command jt_cli_command_min;
extern const jt_cli_command jt_cli_command_patch;
extern const jt_cli_command jt_cli_command_delete;
extern const jt_cli_command jt_cli_command_diff;
extern const jt_cli_command jt_cli_command_find;
extern const jt_cli_command jt_cli_command_describe;
extern const jt_cli_command jt_cli_command_view;
extern const jt_cli_command jt_cli_command_info;
extern const jt_cli_command jt_cli_command_calibrate;

/* In the order in which --help lists them. */
static const jt_cli_command *const commands[] = {
    &jt_cli_command_check, &jt_cli_command_validate,  &jt_cli_command_get,
    &jt_cli_command_query, &jt_cli_command_fmt,       &jt_cli_command_min,
    &jt_cli_command_patch, &jt_cli_command_delete,    &jt_cli_command_diff,
    &jt_cli_command_find,  &jt_cli_command_describe,  &jt_cli_command_view,
    &jt_cli_command_info,  &jt_cli_command_calibrate, NULL,
};

static int print_overview(jt_cli *cli)
{
    (void)cli;
    jt_cli_printf("Usage: jtape COMMAND [OPTION...] [OPERAND...]\n\nCommands:\n");
    for (const jt_cli_command *const *command = commands; *command; command++)
        jt_cli_printf("  %-11s %s\n", (*command)->name, (*command)->summary);
    jt_cli_printf(
        "\n'jtape COMMAND --help' lists its options; 'jtape --version' gives the version.\n"
        "A FILE of -, or none, is standard input.\n\n"
        "Exit status: 0 for success, 1 for invalid JSON or nothing found, 2 for usage or\n"
        "I/O trouble. To get, query and find, as to grep, invalid input is trouble.\n");
    return JT_CLI_OK;
}

static int print_version(jt_cli *cli)
{
    (void)cli;
    jt_cli_printf("jtape %s\n", jt_version());
    return JT_CLI_OK;
}

static int run_alone(int (*run)(jt_cli *cli))
{
    return jt_cli_run(&(const jt_cli_command){.run = run}, (char *const[]){NULL});
}

static const jt_cli_command *find(const char *name)
{
    const jt_cli_command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

/* No name or letter is a flag in one command, and takes a value in another. */
static bool takes_value(char letter, const char *name)
{
    const jt_cli_option *option = NULL;
    for (const jt_cli_command *const *command = commands; *command && !option; command++) {
        const jt_cli_option *const tables[] = {jt_cli_parse_table, jt_cli_stream_table,
                                               (*command)->options, NULL};
        option = jt_cli_find_option(tables, letter, (jt_str){name, strlen(name)});
    }
    return option && !option->flag;
}

/* Whether the option `arg`, or the last of its letters, takes the next argument as its value. */
static bool awaits_value(const char *arg)
{
    if (arg[1] == '-')
        return takes_value(0, arg + 2);
    const char *letter = arg + 1;
    while (*letter && !takes_value(*letter, ""))
        letter++;
    return *letter && !letter[1];
}

int main(int argc, char **argv)
{
    /* Options may also stand before the command. */
    int at = 1;
    while (at < argc && argv[at][0] == '-')
        at += awaits_value(argv[at]) ? 2 : 1;

    const char *const first = argc > 1 ? argv[1] : "";
    if (strcmp(first, "--version") == 0)
        return run_alone(print_version);
    if (at >= argc && (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0))
        return run_alone(print_overview);
    if (strcmp(first, "help") == 0) {
        static char help_option[] = "--help";
        if (argc == 2)
            return run_alone(print_overview);
        argv[1] = help_option;
        at = 2;
    }

    const jt_cli_command *const command = at < argc ? find(argv[at]) : NULL;
    if (command) {
        memmove(argv + 2, argv + 1, (size_t)(at - 1) * sizeof *argv);
        return jt_cli_run(command, argv + 2);
    }
    if (at < argc)
        jt_cli_error("unknown command '%s'", argv[at]);
    else
        jt_cli_error("no command given");
    jt_cli_note(NULL, "Try 'jtape --help'.");
    return JT_CLI_TROUBLE;
}
