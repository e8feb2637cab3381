/* The command line: tables of options, those that commands share, and running a command. */
#ifndef JT_CLI_ARGS_H
#define JT_CLI_ARGS_H

#include "programs/jtape/console.h"

/* ---- options.c: reading a command line by tables, and listing them as help ------------------- */

/* The values of an option that may be given several times, in order. They last until the exit. */
typedef struct jt_cli_texts {
    const char **items;
    size_t count;
} jt_cli_texts;

/* Set one of `flag`, `text`, `texts` and `number`. A table ends with a zeroed entry. */
typedef struct jt_cli_option {
    const char *name;  /* "indent" for --indent */
    char letter;       /* 'i' for -i, or 0 */
    const char *value; /* what help calls the value, such as "N"; NULL for a flag */
    const char *help;  /* up to 54 characters a line */

    bool *flag;
    const char **text;
    jt_cli_texts *texts;
    uint64_t *number; /* from `min` to `max`; takes the suffixes K, M, G and T */
    uint64_t min;
    uint64_t max; /* 0 for no limit */
} jt_cli_option;

/*
 * Reads `args`, which ends with NULL, by `tables`, which does too. Options may stand anywhere
 * before "--". The operands go to `operands`, which has room for all of `args`. False, with the
 * cause reported, on a mistake.
 */
bool jt_cli_parse_options(char *const *args, const jt_cli_option *const *tables,
                          const char **operands, size_t *operand_count);

/* By letter, or by name if that is 0. NULL if there is none. */
const jt_cli_option *jt_cli_find_option(const jt_cli_option *const *tables, char letter,
                                        jt_str name);

void jt_cli_print_options(const jt_cli_option *table);

/* A whole number with an optional K, M, G or T for a power of 1024. */
bool jt_cli_parse_number(jt_str text, uint64_t *number);

/* ---- command.c ------------------------------------------------------------------------------- */

/* The common options that a command takes. */
enum {
    JT_CLI_PARSES = 1, /* --kernel, --threads, --gpu, the limits, the lenient flags, -v, --timing */
    JT_CLI_STREAMS = 2 /* those of jt_cli_stream_table, such as --lines and --each */
};

#define JT_CLI_ANY_NUMBER SIZE_MAX

enum { JT_CLI_BAD_RECORDS_SHOWN = 5 }; /* of each input, without --all-errors */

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
    bool skip_bad, all_errors;
    bool verbose;
    bool timing;

    jt_cli_texts where;
    uint64_t max_work; /* for any query; 0 for the library's default */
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

/* ---- common.c -------------------------------------------------------------------------------- */

extern const jt_cli_option jt_cli_parse_table[];
extern const jt_cli_option jt_cli_stream_table[];

/* Fills in `cli` from what the two tables took. False, with the cause reported, on a mistake. */
bool jt_cli_apply_common(jt_cli *cli);

/* ---- view_usage.c: the command line that `jtape view` checks, and jtape-view acts on --------- */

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
