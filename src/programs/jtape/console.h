/* What all of the command shares: standard output and error, and text that is safe to show. */
#ifndef JT_CLI_CONSOLE_H
#define JT_CLI_CONSOLE_H

#include <stdio.h>

#include "base/unicode.h"
#include "jtape/stream.h"
#include "os/buffer.h"

/* ---- console.c: standard output. A failed write ends the reading, with status 2 -------------- */

void jt_cli_output_start(void);

/*
 * In place of `stdout` and `stderr`, which lose what a non-blocking pipe does not take at once.
 * Text that is written to them directly is not made safe for a terminal.
 */
FILE *jt_cli_results(void);
FILE *jt_cli_messages(void);

/*
 * Text from a document, in pieces split anywhere. A file or pipe gets it exactly; a terminal gets
 * controls other than newline and tab as escapes, which keeps JSON valid. False once a write fails.
 */
bool jt_cli_put(const char *text, size_t len);

/* The same for a text that is safe for a terminal already. */
bool jt_cli_put_as_it_is(const char *text, size_t len);

/* The program's own text. */
__attribute__((format(printf, 1, 2))) void jt_cli_printf(const char *format, ...);

bool jt_cli_output_is_terminal(void);

/* On a terminal that is not dumb, unless NO_COLOR is set. */
bool jt_cli_output_has_color(void);

bool jt_cli_output_failed(void);
void jt_cli_flush(void);

/* Closes the output. Returns 0, or the errno of the first write that failed. */
int jt_cli_output_finish(void);

/* ---- console.c: a line of progress on standard error, if that is a terminal ------------------ */

/* Seconds on a clock that never steps. */
double jt_cli_now(void);

/* `total` is the bytes to read, or 0 if that is unknown. */
void jt_cli_progress_start(uint64_t total);

void jt_cli_progress_update(uint64_t bytes, uint64_t records);

/* Wipes the line, so that something else can be printed. */
void jt_cli_progress_clear(void);

/* ---- report.c: messages, always safe for a terminal, and the exit statuses ------------------- */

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

/*
 * What comes with each piece of a worker's output, and is added up for an input in the order of its
 * records. So what other workers did past a fault never counts.
 */
typedef struct jt_cli_totals {
    bool is_message; /* the piece is for standard error */
    /* '{' or '[' if a bad line looks like the first of an indented document; else 0 */
    char indented_root;
    bool ends_report; /* the messages of a bad record, which follow its count, are over */
    int status;
    uint64_t good, bad;           /* records */
    uint64_t bad_lines;           /* more than `bad` if a sequence's records span lines */
    uint64_t reached;             /* the offset after the last good record */
    const char *kernel, *engines; /* of the last good record, with --verbose */
    uint64_t on_gpu;

    /* For the commands to count. */
    uint64_t found;
    uint64_t records_without, documents_without, records_kept, documents_kept;
    uint64_t replaced_bytes, replaced_surrogates;
    bool matched[]; /* for each column, whether it has had a node */
} jt_cli_totals;

/*
 * Prints "jtape: " and the message as one line, and returns JT_CLI_TROUBLE. A worker gives its
 * sink, so that the message comes in its turn among the results. NULL prints at once.
 */
__attribute__((format(printf, 2, 3))) int jt_cli_tell(jt_sink *sink, const char *format, ...);
#define jt_cli_error(...) jt_cli_tell(NULL, __VA_ARGS__)

/* The same line without the prefix. */
__attribute__((format(printf, 2, 3))) void jt_cli_note(jt_sink *sink, const char *format, ...);

/* Writes a finished message as those do. */
void jt_cli_put_message(jt_sink *sink, jt_str message);

/* Prints "jtape: NAME: cause" for a call that failed, and returns its exit status. */
int jt_cli_failure(jt_sink *sink, const char *name, const jt_error *err);

/* Where an error was found. */
typedef struct jt_cli_source {
    jt_sink *sink; /* for results and messages */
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

/* ---- text.c ---------------------------------------------------------------------------------- */

/* A text that is put together before it is written. Start from {0}. */
typedef struct jt_cli_text {
    jt_buffer buffer;
    jt_heap heap;
    bool lacks_memory; /* some was left out */
} jt_cli_text;

void jt_cli_text_add_slowly(jt_cli_text *text, const char *bytes, size_t len);

static inline void jt_cli_text_add(jt_cli_text *text, const char *bytes, size_t len)
{
    if (jt_unlikely(len >= text->buffer.capacity - text->buffer.len)) {
        jt_cli_text_add_slowly(text, bytes, len);
        return;
    }
    memcpy(text->buffer.bytes + text->buffer.len, bytes, len);
    text->buffer.len += len;
}

/* Writes it to the source's sink, and empties it. JT_CLI_TROUBLE if the output has stopped. */
int jt_cli_text_write(jt_cli_text *text, const jt_cli_source *to);

void jt_cli_text_release(jt_cli_text *text);

/* ---- visible.c: text made fit for a terminal, whatever bytes it holds ------------------------ */

/*
 * One character as it is shown. Controls, and the marks that reorder or hide in text, become JSON
 * escapes such as \n and \u001b. A byte that is not UTF-8 becomes \xE9.
 */
typedef struct jt_cli_glyph {
    char text[13]; /* ends in a NUL */
    uint8_t bytes; /* taken from the input */
    uint8_t width; /* in columns */
    bool escaped;
} jt_cli_glyph;

/* The first character of a text of at least one byte. */
jt_cli_glyph jt_cli_glyph_at(const char *text, size_t len);

/* Prints a text glyph by glyph, and returns the columns that it took. */
size_t jt_cli_show(FILE *file, const char *text, size_t len);

/* The length of the UTF-8 sequence that `byte` starts; 1 if it starts none. */
static inline size_t jt_cli_sequence_length(char byte)
{
    return jt_max(jt_utf8_length((uint8_t)byte), 1);
}

static inline bool jt_cli_is_continuation(char byte)
{
    return jt_is_continuation((uint8_t)byte);
}

/* ---- pages.c --------------------------------------------------------------------------------- */

/*
 * For a file of about a megabyte, most of a command's time goes into first touching pages. The
 * library asks for huge pages only for far larger blocks, since it must not hold more than it says.
 * If `path` is such a file, this makes malloc's next few megabytes huge pages, where glibc and
 * Linux allow it. Call it once, before any thread starts.
 *
 * Without it, `jtape min` takes 1.4 to 2 times the CPU time on files of 0.5 to 3 MB (an AMD EPYC,
 * with transparent huge pages on request).
 */
void jt_cli_prepare_pages(const char *path);

#endif
