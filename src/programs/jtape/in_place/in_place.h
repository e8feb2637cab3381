/* Writing documents anew, as fmt, min, patch and delete do, and replacing a file by the result. */
#ifndef JT_CLI_IN_PLACE_H
#define JT_CLI_IN_PLACE_H

#include "programs/jtape/output/output.h"

/* ---- rewrite.c: to standard output or in place ----------------------------------------------- */

/* Edits an item, and may set a limit to its new text. Returns an exit status. */
typedef int jt_cli_change_fn(void *context, const jt_cli_item *item, uint64_t *max_size);

typedef struct jt_cli_reformat_choices {
    jt_cli_style style;
    bool in_place;

    /*
     * If set, edits each item first; one that it refuses is not written. The command is then not
     * there to format, so in place a file keeps all text that was not edited. If `style` rules that
     * out, it still keeps its byte order mark, the lack of a last newline, and its indentation.
     */
    jt_cli_change_fn *change;
    void *change_context;

    /* If set, each worker makes a context of its own from that one. NULL if there is no memory. */
    void *(*open_change)(void *context);
    void (*close_change)(void *own_context);
} jt_cli_reformat_choices;

/* clang-format off */
/* The entries of an option table that fill in a static jt_cli_reformat_choices. */
#define JT_CLI_REFORMAT_OPTIONS(choices)                                                           \
    {.name = "in-place", .letter = 'i', .flag = &(choices).in_place,                               \
     .help = "replace each file, or on any error leave it as it is"},                              \
    JT_CLI_STYLE_OPTIONS((choices).style)
/* clang-format on */

#define JT_CLI_KEEPS_TEXT_HELP                                                                     \
    "With -i all text that is not edited stays as it is, comments too, unless an\n"                \
    "option for printing asks for another form.\n"

#define JT_CLI_REFORMAT_HELP                                                                       \
    "Numbers stay as they were typed, and members stay in order. Strings keep their\n"             \
    "value, and only the escapes that they need.\n"

/* Writes each operand anew, with `opt` from jt_cli_apply_style. Returns the exit status. */
int jt_cli_reformat(const jt_cli *cli, const jt_cli_reformat_choices *choices,
                    const jt_write_options *opt);

/* ---- layout.c: how a file is laid out, so that it can be written again in the same way ------- */

enum { JT_CLI_RECORD_SEPARATOR = 0x1E };

typedef struct jt_cli_layout {
    const char *line_end; /* the first in the file: "\r\n", "\r", or else "\n" */
    bool ends_in_line_end;
    bool has_bom; /* that of UTF-8 */
    bool is_utf16, is_big_endian;
    bool is_sequence; /* RFC 7464: each record has JT_CLI_RECORD_SEPARATOR before it */
} jt_cli_layout;

/*
 * Of the regular file at `path`. False, with errno set, on failure. The line ends of a whole
 * document are then to be taken from its text.
 */
bool jt_cli_read_layout(const char *path, bool has_records, jt_cli_layout *layout);
void jt_cli_read_line_ends(jt_str text, jt_cli_layout *layout);

/* The next byte of such a file, or in UTF-16 the next unit; EOF at the end. */
int jt_cli_read_unit(FILE *file, const jt_cli_layout *layout);

/* The blanks of a valid text's first indented line. {NULL, 0} if the root takes one line. */
jt_str jt_cli_indentation_of(jt_str text);

/* Whether a valid text, which may be JSON5, has a comment. */
bool jt_cli_has_comment(jt_str text);

/* ---- new_text.c: the new text, on its way into the draft ------------------------------------- */

/* Comes before each piece of an item's new text, under jt_cli_splice. */
typedef struct jt_cli_splice_header {
    size_t old_offset, old_len; /* of the item, counted in UTF-8 */
    size_t len;                 /* of the piece */
} jt_cli_splice_header;

/* Set the first three fields, and leave the rest zero. */
typedef struct jt_cli_new_text {
    FILE *draft;
    jt_cli_layout layout;
    FILE *original; /* for jt_cli_splice */
    int error;      /* an errno value */

    /* Private. */
    uint8_t character[4]; /* the start of one, on its way to UTF-16 */
    size_t character_len;
    jt_cli_splice_header header;
    size_t header_len; /* how much of it has come */
    size_t passed;     /* of the original, counted in UTF-8 */
    char last;         /* of the last item */
} jt_cli_new_text;

/* These take UTF-8 in pieces that are split anywhere, and return t->error. */

/* In the file's encoding, and with its line ends. */
int jt_cli_write_new_text(jt_cli_new_text *t, const char *text, size_t len);

/* Puts each item in the place of its old text, and copies what lies between from the original. */
int jt_cli_splice(jt_cli_new_text *t, const char *text, size_t len);
int jt_cli_end_splice(jt_cli_new_text *t);

/* ---- replace.c: the new text goes to a file beside the old, which is then renamed ------------ */

/* Writes the new text, reports its own failures, and returns an exit status. */
typedef int jt_cli_produce_fn(void *context, FILE *file);

/*
 * Replaces a regular file, or the one that a symbolic link leads to. If its owner, group, mode or
 * access control list cannot be kept, if anything else fails, or if the file changes meanwhile, it
 * is left as it was. It holds the file's flock from before the read until after the
 * rename, so that commands on one file take turns. Warns of hard links and other attributes that
 * stay behind. Returns the exit status.
 */
int jt_cli_replace(const char *path, jt_cli_produce_fn *produce, void *context);

/* ---- draft.c: that new file, one at a time. No signal that can be caught leaves it behind ---- */

/* `path` is absolute. Only its owner can read the draft. NULL, with errno set, on failure. */
FILE *jt_cli_draft_open(const char *path);

/* Renames the draft to `path`. False, with errno set, on failure. */
bool jt_cli_draft_rename(const char *path);

/* Removes the draft, if there is one. */
void jt_cli_draft_remove(void);

#endif
