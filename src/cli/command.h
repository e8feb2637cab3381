/*
 * A subcommand. The file src/cli/commands/NAME.c defines `const jt_cli_command jt_cli_command_NAME`
 * and the build finds it. A program of its own passes one to jt_cli_run from its main.
 */
#ifndef JT_CLI_COMMAND_H
#define JT_CLI_COMMAND_H

#include "cli/options.h"
#include "jtape/stream.h"

/* The common options that a command takes. */
enum {
    JT_CLI_PARSES = 1, /* --kernel, --threads, --gpu, the limits, the lenient flags, -v, --timing */
    JT_CLI_STREAMS = 2 /* those of jt_cli_stream_table, such as --lines and --each */
};

#define JT_CLI_ANY_NUMBER SIZE_MAX

/* One run of a command. The command may change `parse` before it reads. */
typedef struct jt_cli {
    char *const *args; /* as typed after the command's name; ends with NULL */
    const char *const *operands;
    size_t operand_count;

    jt_options parse;
    jt_stream_options stream;
    bool takes_records; /* the command has JT_CLI_STREAMS */
    bool lines;         /* asked for by an option: see jt_cli_is_stream */
    bool entries;
    bool skip_bad;
    bool verbose;
    bool timing;

    jt_cli_texts where;
    struct jt_cli_query *filters; /* those texts, compiled */
    uint64_t max_work;            /* for any query; 0 for the library's default */
} jt_cli;

typedef struct jt_cli_command {
    const char *name;
    const char *operands; /* for the usage line, such as "POINTER [FILE...]" */
    const char *summary;  /* one line, in lower case, of up to 64 characters */
    const char *help;     /* paragraphs that end with a newline, or NULL */
    size_t min_operands;
    size_t max_operands;
    unsigned common;              /* JT_CLI_PARSES, JT_CLI_STREAMS */
    uint32_t parse_flags;         /* such as JT_KEEP_SPANS; JT_ZERO_COPY is always set */
    const jt_cli_option *options; /* its own, or NULL */
    int (*run)(jt_cli *cli);      /* returns the exit status */
} jt_cli_command;

/* Reads the options in `args`, runs the command, and checks the output. Returns the exit status. */
int jt_cli_run(const jt_cli_command *command, char *const *args);

#endif
