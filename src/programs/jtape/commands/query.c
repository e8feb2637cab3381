#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/str.h"
#include "programs/jtape/output/output.h"

static bool raw, paths, counts, csv, exact_cells, objects;
static jt_cli_texts columns;
static jt_cli_style style = JT_CLI_STYLE_INIT;

static const jt_cli_option options[] = {
    {"column", 'e', .value = "[NAME=]PATH", .texts = &columns,
     .help = "print a row for each document or record, with a\ncolumn for each -e; no other PATH "
             "is then given"},
    {"csv", .flag = &csv, .help = "print the rows as CSV, with a header"},
    {"exact-cells", .flag = &exact_cells,
     .help = "with --csv: put no ' before a string that a\nspreadsheet would run as a formula"},
    {"objects", .flag = &objects, .help = "print each row as a JSON object"},
    {"raw", 'r', .flag = &raw,
     .help = "print a string bare, without quotes or escapes;\nwith -e, separate columns by tabs"},
    {"paths", .help = "print each node's Normalized Path, not its value", .flag = &paths},
    {"count", 'c', .help = "print only the number of nodes", .flag = &counts},
    JT_CLI_INDENT_OPTIONS(style, "0"),
    JT_CLI_STYLE_OPTIONS(style),
    {0},
};

typedef struct lister {
    const jt_cli *cli;
    const jt_cli_query *queries;
    size_t query_count;
    const jt_str *keys;
    jt_write_options opt;

    /* A worker's own. */
    jt_cli_cursor *cursors;
    jt_cli_rows rows;
    jt_cli_printer printer;
    const jt_cli_item *item;
    char *place;
    size_t place_size;
} lister;

static int print_place(lister *l)
{
    jt_sink *const sink = l->item->source.sink;
    size_t len;
    while (jt_nodes_place(l->cursors->nodes, l->place, l->place_size, &len) == JT_ERR_RANGE) {
        free(l->place);
        l->place = malloc(2 * len);
        l->place_size = l->place ? 2 * len : 0;
        if (!l->place)
            return jt_cli_tell(sink, "out of memory");
    }
    l->place[len] = '\n';
    return jt_sink_write(sink, l->place, len + 1) == 0 ? JT_CLI_OK : JT_CLI_TROUBLE;
}

/* A node that cannot be printed, such as a NaN that is refused, does not hold up the others. */
static int print_node(void *context, jt_value node)
{
    lister *const l = context;
    jt_cli_totals *const totals = l->item->totals;
    const int status = paths ? print_place(l) : jt_cli_print(&l->printer, l->item, node);
    totals->found++;
    totals->status = jt_cli_worse(totals->status, status);
    return status == JT_CLI_TROUBLE ? status : JT_CLI_OK;
}

static int list_item(void *state, const jt_cli_item *item)
{
    lister *const l = state;
    l->item = item;
    if (columns.count > 0)
        return jt_cli_print_row(&l->rows, item);
    return counts ? jt_cli_query_count(l->cursors, item, &item->totals->found)
                  : jt_cli_query_each(l->cursors, item, print_node, l);
}

static jt_cli_row_format row_format(void)
{
    if (csv)
        return exact_cells ? JT_CLI_EXACT_CSV : JT_CLI_CSV;
    return objects ? JT_CLI_OBJECTS : raw ? JT_CLI_TABS : JT_CLI_ARRAYS;
}

static bool open_lister(void *state, void *context)
{
    lister *const l = state;
    *l = *(const lister *)context;
    l->cursors = jt_cli_cursors_new(l->cli, l->queries, l->query_count);
    l->rows = (jt_cli_rows){.columns = l->cursors,
                            .column_count = columns.count,
                            .format = row_format(),
                            .keys = l->keys};
    l->printer.raw = raw;
    return l->cursors && (columns.count > 0 ? jt_cli_rows_open(&l->rows, &l->opt)
                                            : jt_cli_printer_open(&l->printer, &l->opt));
}

static void close_lister(void *state)
{
    lister *const l = state;
    jt_cli_cursors_free(l->cursors, l->query_count);
    jt_cli_rows_close(&l->rows);
    jt_cli_printer_close(&l->printer);
    free(l->place);
}

static int sum_up(const jt_cli *cli, const jt_cli_totals *t)
{
    /* After any other error, part of the input was not counted. */
    if (counts && (t->status == JT_CLI_OK || (t->status == JT_CLI_NO && cli->skip_bad)))
        jt_cli_printf("%" PRIu64 "\n", t->found);
    bool found = t->found > 0;
    for (size_t i = 0; t->records_kept + t->documents_kept > 0 && i < columns.count; i++) {
        found |= t->matched[i];
        if (!t->matched[i])
            jt_cli_error("the column %.200s matched nothing", columns.items[i]);
    }
    return jt_cli_search_status(t->status, found);
}

static const char *conflict_in_options(const jt_cli *cli, const jt_write_options *opt)
{
    if (columns.count == 0 && cli->operand_count == 0)
        return "give a query, such as '$.items[*].id', or columns with -e";
    if ((csv || objects) && columns.count == 0)
        return "--csv and --objects print rows: give their columns with -e";
    if (csv + objects + raw > 1)
        return "give only one of --csv, --objects and --raw";
    if (exact_cells && !csv)
        return "--exact-cells needs --csv";
    if (paths && counts)
        return "--paths does not go with --count";
    if (columns.count > 0 && (paths || counts || opt->indent > 0))
        return "-e prints rows, and does not go with --paths, --count, --indent or --tab";
    return NULL;
}

/* Reports a file in the place of the query, or a query among the files. Returns the exit status. */
static int check_operands(const jt_cli *cli)
{
    for (size_t i = 0; i < cli->operand_count; i++) {
        const char *const operand = cli->operands[i];
        const bool query_is_due = i == 0 && columns.count == 0;
        if (query_is_due && operand[0] != '$' && access(operand, F_OK) == 0)
            return jt_cli_error("%s is a file: give a query before it, such as '$' for the whole "
                                "of each record",
                                operand);
        if (!query_is_due && operand[0] == '$' && access(operand, F_OK) != 0)
            return jt_cli_error("%s is no file: of several queries, each needs its own -e",
                                operand);
    }
    return JT_CLI_OK;
}

/* ---- The names of columns -------------------------------------------------------------------- */

/* Leaves only the query in `*column`. Without a NAME, "$.user.id" is named "user.id". */
static jt_str take_name(const char **column)
{
    const char *const text = *column, *const equals = text[0] == '$' ? NULL : strstr(text, "=$");
    if (equals) {
        *column = equals + 1;
        return (jt_str){text, (size_t)(equals - text)};
    }
    const size_t root = strncmp(text, "$.", 2) == 0 && text[2] != '.' ? 2 : 0;
    return (jt_str){text + root, strlen(text + root)};
}

/* Makes the names JSON strings, a line each in the writer. Returns an exit status. */
static int make_keys(jt_str *names, jt_writer *writer)
{
    for (size_t i = 0; i < columns.count; i++)
        jt_write_stringn(writer, names[i].ptr, names[i].len);
    jt_error err;
    if (jt_writer_finish(writer, &err) != JT_OK)
        return jt_cli_error("the name of a column: %s", err.message);
    const char *line = jt_writer_text(writer).ptr;
    for (size_t i = 0; i < columns.count; line += names[i++].len + 1)
        names[i] = (jt_str){line, strcspn(line, "\n")};
    return JT_CLI_OK;
}

/* A reader would keep only one of two columns with the same name. Returns an exit status. */
static int check_names(const jt_str *names)
{
    for (size_t i = 0; (csv || objects) && i < columns.count; i++)
        for (size_t j = 0; j < i; j++)
            if (jt_same_bytes(names[i], names[j]))
                return jt_cli_error("two columns are named '" JT_STR_FMT
                                    "': name one with -e NAME=PATH",
                                    JT_STR_ARG(names[i]));
    return JT_CLI_OK;
}

static int list(const jt_cli *cli, jt_str *names, const jt_write_options *opt)
{
    const size_t count = columns.count ? columns.count : 1, first_file = columns.count ? 0 : 1;
    jt_cli_query *const queries =
        jt_cli_queries_new(cli, columns.count ? columns.items : cli->operands, count, false);
    jt_writer *const key_writer = objects ? jt_writer_new(opt, NULL) : NULL;
    int status = queries ? check_names(names) : JT_CLI_TROUBLE;
    if (status == JT_CLI_OK && (csv || objects))
        status =
            csv ? jt_cli_print_header(row_format(), names, count) : make_keys(names, key_writer);
    if (status == JT_CLI_OK) {
        lister l = {cli, queries, count, names, .opt = *opt};
        const jt_cli_task task = {.context = &l,
                                  .state_size = sizeof l,
                                  .open = open_lister,
                                  .close = close_lister,
                                  .visit = list_item,
                                  .needs = queries,
                                  .need_count = count,
                                  .columns = columns.count};
        jt_cli_totals *const totals =
            jt_cli_read(cli, &task, cli->operands + first_file, cli->operand_count - first_file);
        status = sum_up(cli, totals);
        free(totals);
    }
    jt_writer_free(key_writer);
    jt_cli_queries_free(queries, count);
    return status;
}

static int run(jt_cli *cli)
{
    jt_write_options opt;
    if (!jt_cli_apply_style(&style, 0, cli, &opt))
        return JT_CLI_TROUBLE;
    const char *const conflict = conflict_in_options(cli, &opt);
    if (conflict)
        return jt_cli_error("%s", conflict);
    if (check_operands(cli) != JT_CLI_OK)
        return JT_CLI_TROUBLE;

    jt_str *const names = calloc(columns.count + 1, sizeof *names);
    if (!names)
        return jt_cli_error("out of memory");
    for (size_t i = 0; i < columns.count; i++)
        names[i] = take_name(&columns.items[i]);
    const int status = list(cli, names, &opt);
    free(names);
    return status;
}

const jt_cli_command jt_cli_command_query = {
    .name = "query",
    .operands = "PATH [FILE...]",
    .summary = "print what a JSONPath query selects",
    .help = "PATH is as in RFC 9535, such as '$.items[?@.price < 10].name'. Each node is\n"
            "printed as a line of JSON. A row of -e is a JSON array, with null for what is\n"
            "absent; a PATH that may select several nodes gives an array of them.\n"
            "The exit status is 1 if nothing is selected, and 2 on any error, invalid JSON\n"
            "included.\n",
    .max_operands = JT_CLI_ANY_NUMBER,
    .common = JT_CLI_PARSES | JT_CLI_STREAMS,
    .parse_flags = JT_KEEP_SPANS,
    .options = options,
    .run = run,
};
