/* Tables of options: reading a command line by them, and listing them as help. */
#ifndef JT_CLI_OPTIONS_H
#define JT_CLI_OPTIONS_H

#include "jtape.h"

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

#endif
