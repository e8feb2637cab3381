/* Printing an item's values: as JSON, as rows, or as the part that lies around a hit. */
#ifndef JT_CLI_OUTPUT_H
#define JT_CLI_OUTPUT_H

#include "jtape/search.h"
#include "programs/jtape/input/input.h"

/* ---- printer.c: the options of the commands that print JSON ---------------------------------- */

typedef struct jt_cli_style {
    uint64_t indent;
    bool tab;
    bool sort_keys;
    bool ascii;
    bool html_safe;
    const char *nan_inf;
} jt_cli_style;

#define JT_CLI_NO_INDENT_GIVEN UINT64_MAX

/* clang-format off */
#define JT_CLI_STYLE_INIT {.indent = JT_CLI_NO_INDENT_GIVEN}

/* The entries of an option table that fill in a static jt_cli_style. */
#define JT_CLI_INDENT_OPTIONS(style, by_default)                                                   \
    {.name = "indent", .value = "N", .number = &(style).indent, .max = JT_WRITE_MAX_INDENT,        \
     .help = "spaces a level, from 0 (one line) to 16;\nby default " by_default},                  \
    {.name = "tab", .flag = &(style).tab,                                                          \
     .help = "indent with a tab a level"}

#define JT_CLI_STYLE_OPTIONS(style)                                                                \
    {.name = "sort-keys", .flag = &(style).sort_keys,                                              \
     .help = "put members in the order of their keys"},                                            \
    {.name = "ascii", .flag = &(style).ascii,                                                      \
     .help = "escape every character past ASCII"},                                                 \
    {.name = "html-safe", .flag = &(style).html_safe,                                              \
     .help = "escape what is unsafe in an HTML script element"},                                   \
    {.name = "nan-inf", .value = "HOW", .text = &(style).nan_inf,                                  \
     .help = "keep, null or refuse: how to print NaN and Infinity;\n"                              \
             "implies --allow-nan-inf, which alone keeps them"}
/* clang-format on */

/*
 * The writer's options for a style: a line or more for each value, with numbers as they were typed.
 * Call it before reading, since it may add to `cli->parse`. False, with the cause reported, on a
 * mistake.
 */
bool jt_cli_apply_style(const jt_cli_style *style, uint32_t default_indent, jt_cli *cli,
                        jt_write_options *opt);

static inline bool jt_cli_style_sets_indent(const jt_cli_style *style)
{
    return style->tab || style->indent != JT_CLI_NO_INDENT_GIVEN;
}

/* ---- printer.c: values as JSON, each with a newline, and reports of those that cannot be ----- */

/* Start from {0}, which prints to the item's sink. It must not move while it is open. */
typedef struct jt_cli_printer {
    bool raw;           /* a string is printed bare, without quotes or escapes */
    uint64_t max_size;  /* of the next value's text, which --max-growth sets; 0 for no limit */
    jt_write_fn *write; /* where the text goes instead */
    void *context;

    /* Private. */
    jt_writer *writer;
    const jt_cli_item *item; /* that is being printed */
    uint32_t flags;
    uint64_t printed; /* of the present value */
    bool mid_line;    /* some of that has gone out */
} jt_cli_printer;

/* `opt` is from jt_cli_apply_style. An open printer takes the new options. False without memory. */
bool jt_cli_printer_open(jt_cli_printer *printer, const jt_write_options *opt);

/* `value` is in `item`. Gives an exit status. After a failure the next value starts a new line. */
int jt_cli_print(jt_cli_printer *printer, const jt_cli_item *item, jt_value value);

/* A string that still lies in the input had nothing to decode, and has nothing to escape. */
static inline bool jt_cli_lies_in_input(const jt_cli_item *item, jt_str string)
{
    return (uintptr_t)string.ptr - (uintptr_t)item->source.text.ptr < item->source.text.len;
}

/* Finds a value's output where it lies, which for most scalars spares them the writer. */
bool jt_cli_find_ready_text(const jt_cli_printer *printer, const jt_cli_item *item, jt_value value,
                            jt_str *text);

/* Takes one that is not open too. */
void jt_cli_printer_close(jt_cli_printer *printer);

/* ---- rows.c: a row for each item, with a column for each of several queries ------------------ */

typedef enum jt_cli_row_format {
    JT_CLI_ARRAYS,
    JT_CLI_OBJECTS,
    JT_CLI_TABS,
    JT_CLI_CSV,      /* RFC 4180, in which no string can be taken for a formula */
    JT_CLI_EXACT_CSV /* the same, with every string as it is */
} jt_cli_row_format;

/* Set the first four fields, and leave the rest zero. It must not move while it is open. */
typedef struct jt_cli_rows {
    const jt_cli_cursor *columns;
    size_t column_count;
    jt_cli_row_format format;
    const jt_str *keys; /* of objects: each column's name as a JSON string */

    /* Private. */
    jt_cli_printer printer;
    size_t nodes_in_cell;
    jt_cli_text row; /* printed only once it is whole */
} jt_cli_rows;

/* `opt` is from jt_cli_apply_style, and has no indent. False if there is no memory. */
bool jt_cli_rows_open(jt_cli_rows *rows, const jt_write_options *opt);

/* Returns an exit status. */
int jt_cli_print_row(jt_cli_rows *rows, const jt_cli_item *item);

/* Prints the first row of CSV. Returns an exit status. */
int jt_cli_print_header(jt_cli_row_format format, const jt_str *names, size_t count);

void jt_cli_rows_close(jt_cli_rows *rows);

/* ---- snippet.c: what find and the viewer share ----------------------------------------------- */

/* Whether each byte is shown as itself, in one column, in quotes or not. */
bool jt_cli_is_plain(jt_str text);

/* As jt_cli_glyph_at, with a quote or a backslash escaped too if the text is shown in quotes. */
jt_cli_glyph jt_cli_snippet_glyph(jt_str text, size_t at, bool quoted);

/* The earliest character from which the text up to `at` takes at most `columns`. */
size_t jt_cli_snippet_before(jt_str text, size_t at, size_t columns, bool quoted);

/*
 * The bytes to show in `columns`: all if they fit, else those from the start if that shows the hit,
 * else those around the hit. Takes time by `columns`, however long the text.
 */
jt_range jt_cli_snippet(jt_str text, jt_range hit, size_t columns, bool quoted);

/* A JSON Pointer in a buffer that grows. Start from {0}, and free `bytes`. */
typedef struct jt_cli_pointer {
    char *bytes;
    size_t len;
    size_t size;
} jt_cli_pointer;

/* jt_pointer_at. False if memory runs out. */
bool jt_cli_pointer_at(jt_cli_pointer *pointer, const jt_doc *doc, size_t offset);

/* A value that has a span, as a node. */
jt_node jt_cli_node_of(const jt_doc *doc, jt_value value);

/* ---- paths.c and large_document.c ------------------------------------------------------------ */

/*
 * The paths that occur in some values, as a tree with counts: what `describe` prints. Trees can be
 * merged, and the result does not depend on who saw which values.
 */

enum {
    JT_CLI_MOST_KEYS = 200,    /* an object with more different ones is taken for a map */
    JT_CLI_MOST_LEVELS = 64,   /* deeper values are not described */
    JT_CLI_MOST_PATHS = 50000, /* in a tree */
    JT_CLI_KEY_BYTES = 128,    /* a longer key is taken for a map's */
    JT_CLI_EXAMPLE_BYTES = 48
};

/* Where a value stands: the input, the offset of its record, and its number in that. */
typedef struct jt_cli_position {
    uint64_t input, offset, value;
} jt_cli_position;

typedef struct jt_cli_path {
    uint64_t counts[JT_OBJECT + 1]; /* by type */
    jt_cli_position first, example_at;
    char example[JT_CLI_EXAMPLE_BYTES];
    uint8_t example_len; /* 0 if there is none */
    bool example_is_string, example_is_cut;

    struct jt_cli_path *elements, *any_member;
    struct jt_cli_path *members, *next; /* a list, which is empty in a map */
    size_t member_count;
    bool is_map;
    size_t key_len;
    char key[];
} jt_cli_path;

/* Start from {0}. */
typedef struct jt_cli_paths {
    jt_cli_path *root;
    size_t count;
    bool is_cut_short; /* by a limit, or for lack of memory */
    jt_cli_position now;
} jt_cli_paths;

/* These find or add a path. Each takes NULL, and gives it for a path that is left out. */
jt_cli_path *jt_cli_root_path(jt_cli_paths *tree);
jt_cli_path *jt_cli_element_path(jt_cli_paths *tree, jt_cli_path *array);
jt_cli_path *jt_cli_member_path(jt_cli_paths *tree, jt_cli_path *object, jt_str key);

/* Counts a value whose contents are not at hand. */
void jt_cli_count_type(jt_cli_paths *tree, jt_cli_path *path, jt_type type);

/* Counts a value and all within it. The path lies `level` containers deep. */
void jt_cli_count_value(jt_cli_paths *tree, jt_cli_path *path, jt_value value, size_t level);

/* Reads all of an input that is one document, in bounded memory. Returns an exit status. */
int jt_cli_count_large_document(jt_cli_paths *tree, jt_cli_input *input);

/* Moves all of `from` into `into`. */
void jt_cli_merge_paths(jt_cli_paths *into, jt_cli_paths *from);

/* Puts the members of an object in the order in which they first occurred. */
void jt_cli_sort_members(jt_cli_path *object);

void jt_cli_free_paths(jt_cli_paths *tree);

#endif
