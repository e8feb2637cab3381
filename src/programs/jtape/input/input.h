/*
 * Reading inputs, and having workers visit each document or record. A path of "-" is standard
 * input.
 *
 *     inputs.c    the files, small ones side by side; and the way out of all results and messages
 *     items.c     a worker's part: one document, or the records of a stream
 *     unpack.c    gzip and zstd
 *     entries.c   --entries
 *     query.c     JSONPath, for --where and for `query`
 */
#ifndef JT_CLI_INPUT_H
#define JT_CLI_INPUT_H

#include <inttypes.h>
#include <sys/types.h>

#include "jtape/select.h"
#include "jtape/write.h"
#include "programs/jtape/args/args.h"

/* A whole document or one record, valid until the visit returns. */
typedef struct jt_cli_item {
    jt_cli_source source;    /* its name, its text, and the sink for its results */
    jt_cli_totals *totals;   /* of that sink */
    size_t input_number;     /* among the operands */
    size_t offset;           /* of a record in its input */
    const jt_record *record; /* NULL for a whole document */
    jt_doc *doc;
    jt_value root;
    size_t line;      /* on which a record starts; 1 for a whole document */
    bool is_element;  /* of --each, where all records may share a line */
    uint32_t threads; /* that the visit may use */
    uint64_t index;   /* of an element in its container */
} jt_cli_item;

typedef struct jt_cli_input jt_cli_input;

/* What a command does with its inputs. Workers run side by side, and only read `context`. */
typedef struct jt_cli_task {
    void *context;

    /* Each worker has a state of its own, zero at first. `close` follows a failed `open` too. */
    size_t state_size;
    bool (*open)(void *state, void *context); /* false if there is no memory */
    void (*close)(void *state);

    /* Returns an exit status. JT_CLI_TROUBLE ends that input. NULL only checks the input. */
    int (*visit)(void *state, const jt_cli_item *item);

    /* May take a document that could be large, to read it in pieces. False if it leaves it. */
    bool (*read_in_pieces)(void *context, jt_cli_input *input, int *status);

    /* After each input, with its totals. Returns an exit status. May be NULL. */
    int (*finish)(void *context, const jt_cli_source *input, const jt_cli_totals *totals);

    /* If set, `visit` reads nothing but the nodes of these queries, so no more need be parsed. */
    const struct jt_cli_query *needs;
    size_t need_count;

    size_t columns;      /* in the totals */
    uint64_t most_found; /* an input ends once more are found, and prints only so many lines */
    bool escapes_itself; /* its results are safe for a terminal */
    jt_write_fn *write;  /* takes the results, with `context`, in place of standard output */
} jt_cli_task;

/*
 * Visits each input's document or records, or those of standard input if `count` is 0, and reports
 * what cannot be read or parsed. Returns the totals of all, with the worst exit status, for free().
 */
jt_cli_totals *jt_cli_read(const jt_cli *cli, const jt_cli_task *task, const char *const *paths,
                           size_t count);

/* Reads one whole document, whatever its name, for jt_doc_free. Returns the exit status. */
int jt_cli_load(const jt_cli *cli, const char *path, jt_doc **doc);

/* Whether jt_cli_read takes this input as records. */
bool jt_cli_is_stream(const jt_cli *cli, const char *path);

/* Whether the name ends so, in any case, but for a last .gz or .zst. */
bool jt_cli_has_extension(const char *path, const char *extension);

/* The parsing flags that the names .json5 and .jsonc imply. */
uint32_t jt_cli_flags_by_name(const char *path);

bool jt_cli_is_named_lines(const char *path);
bool jt_cli_is_standard_input(const char *path);

/* What messages call an input. */
const char *jt_cli_input_name(const char *path);

/* What a message says after the input's name: ": line 7", ": line 1, element 6", or nothing. */
typedef struct jt_cli_item_place {
    char text[64];
} jt_cli_item_place;

static inline jt_cli_item_place jt_cli_place_of(const jt_cli_item *item)
{
    jt_cli_item_place place = {""};
    if (item->is_element)
        snprintf(place.text, sizeof place.text, ": line %zu, element %" PRIu64, item->line,
                 item->index);
    else if (item->source.is_record)
        snprintf(place.text, sizeof place.text, ": line %zu", item->line);
    return place;
}

/* ---- query.c --------------------------------------------------------------------------------- */

/* Workers share a query. */
typedef struct jt_cli_query {
    const char *text;
    jt_jsonpath *path;
} jt_cli_query;

/* Compiles `count` queries or filters, and reports each malformed one. NULL on failure. */
jt_cli_query *jt_cli_queries_new(const jt_cli *cli, const char *const *texts, size_t count,
                                 bool are_filters);
void jt_cli_queries_free(jt_cli_query *queries, size_t count);

/* What a task and the filters need of each input. NULL if it is to be parsed whole. */
jt_selection *jt_cli_selection_new(const jt_cli *cli, const jt_cli_task *task,
                                   const jt_cli_query *filters);

/* One worker's means to run a query. */
typedef struct jt_cli_cursor {
    const char *text;
    jt_nodes *nodes;   /* stands at the node being visited */
    jt_nodes *counter; /* counts the nodes first; NULL if the query is singular */
} jt_cli_cursor;

/* One for each query. NULL if there is no memory. */
jt_cli_cursor *jt_cli_cursors_new(const jt_cli *cli, const jt_cli_query *queries, size_t count);
void jt_cli_cursors_free(jt_cli_cursor *cursors, size_t count);

/* Returns an exit status. Any but JT_CLI_OK ends the search of that item. */
typedef int jt_cli_node_fn(void *context, jt_value node);

/* Visits each node of the item, and reports a failure of the search. Returns the exit status. */
int jt_cli_query_each(const jt_cli_cursor *query, const jt_cli_item *item, jt_cli_node_fn *visit,
                      void *context);

/* Adds the number of nodes to *count, unless the search fails. Returns the exit status. */
int jt_cli_query_count(const jt_cli_cursor *query, const jt_cli_item *item, uint64_t *count);

/* Sets the node of a singular query or a filter, or a missing value. Returns the exit status. */
int jt_cli_query_one(const jt_cli_cursor *query, const jt_cli_item *item, jt_value *node);

/* ---- One input ------------------------------------------------------------------------------- */

typedef enum jt_cli_packing { JT_CLI_PLAIN, JT_CLI_GZIP, JT_CLI_ZSTD } jt_cli_packing;
typedef struct jt_cli_unpacker jt_cli_unpacker;

/* From its opening to its last message. */
struct jt_cli_input {
    const jt_cli *cli;
    const jt_cli_task *task;
    const jt_cli_query *filters;
    jt_options parse; /* with this input's threads */
    jt_cli_source source;
    size_t number;
    jt_doc **doc; /* for a whole document; made at need, and reused */

    /* How its workers' pieces are added up and passed on to the source's sink. */
    jt_deliver_fn *deliver;
    jt_cli_totals *totals;
    size_t totals_size;
    uint64_t lines;     /* passed on, under `most_found` */
    bool is_unbuffered; /* the sink leads straight to the console */
    bool is_muted;      /* the messages of a bad record are being left out */

    int fd;
    off_t position; /* at which a regular file is taken up */
    bool may_stall; /* it is no regular file */
    bool is_small;  /* a plain one of a few megabytes at most */
    bool may_be_utf16;
    jt_cli_packing packing;
    jt_cli_unpacker *unpacker; /* if set, the text comes only from jt_cli_read_input */
    bool waits;                /* jt_cli_read_input waits for a pipe, and does not give EAGAIN */
    uint64_t most_unpacked;    /* or 0 */
    char fault[200];           /* in the packed data, or empty */
};

/* Finds out how an input that was just opened is packed. Returns 0, or an errno value. */
int jt_cli_look_at_input(jt_cli_input *input);

/* A jt_read_fn, for any input. */
int jt_cli_read_input(void *context, char *buffer, size_t size, size_t *len);

/* Unpacks the rest of a file, since only its end has the checksum. If true, `fault` says more. */
bool jt_cli_rest_is_damaged(jt_cli_input *input);

/* Puts the cause into an error that came from jt_cli_read_input. */
void jt_cli_explain_read(const jt_cli_input *input, jt_error *err);

void jt_cli_close_input(jt_cli_input *input);

/* These report what goes wrong, and deliver all else. They return an exit status. */
int jt_cli_parse_document(jt_cli_input *input, bool may_be_records);
int jt_cli_visit_document(jt_cli_input *input);
int jt_cli_visit_records(jt_cli_input *input);

/* --entries: each element as a document of its own, {"key": KEY or INDEX, "value": ELEMENT}. */
typedef struct jt_cli_entries {
    jt_writer *key_writer;
    jt_doc *doc;
    jt_cli_text text;
} jt_cli_entries;

/* Turns the item, an element, into its entry. `entries` starts as {0}. Returns the exit status. */
int jt_cli_make_entry(jt_cli_entries *entries, const jt_options *parse, jt_str key,
                      jt_cli_item *item);
void jt_cli_entries_free(jt_cli_entries *entries);

#endif
