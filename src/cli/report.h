/* Messages on standard error, always safe for a terminal, and the exit statuses. */
#ifndef JT_CLI_REPORT_H
#define JT_CLI_REPORT_H

#include "jtape.h"

/* In rising order of gravity. */
enum {
    JT_CLI_OK = 0,
    JT_CLI_NO = 1,     /* invalid JSON, or nothing found */
    JT_CLI_TROUBLE = 2 /* usage, I/O or memory */
};

static inline int jt_cli_worse(int a, int b)
{
    return a > b ? a : b;
}

/* For a command that searches, as for grep: any error is trouble, so that 1 means no match. */
static inline int jt_cli_search_status(int status, bool found)
{
    return status != JT_CLI_OK ? JT_CLI_TROUBLE : found ? JT_CLI_OK : JT_CLI_NO;
}

/* The exit status that a library status calls for. */
int jt_cli_exit_status(jt_status status);

/* Prints "jtape: " and the message as one line. Returns JT_CLI_TROUBLE. */
__attribute__((format(printf, 1, 2))) int jt_cli_error(const char *format, ...);

/* The same line without the prefix. */
__attribute__((format(printf, 1, 2))) void jt_cli_note(const char *format, ...);

/* Prints "jtape: NAME: cause" for a call that failed, and returns its exit status. */
int jt_cli_failure(const char *name, const jt_error *err);

/* Where an error was found. */
typedef struct jt_cli_source {
    const char *name;
    jt_str text;        /* the document or record, or {NULL, 0} if it is not at hand */
    size_t text_offset; /* where that starts in the input */
    bool is_record;
    bool lines_are_relative; /* they count from the start of a --range */
} jt_cli_source;

/*
 * Prints "file:line:column: cause" and an excerpt with a caret. An error without a place goes to
 * jt_cli_failure. Returns the exit status.
 */
int jt_cli_report(const jt_cli_source *source, const jt_error *err);

#endif
