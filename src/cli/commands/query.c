#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/output.h"
#include "cli/rows.h"
#include "cli/style.h"

static bool raw, paths, counts;
static jt_cli_texts columns;
static jt_cli_style style = JT_CLI_STYLE_INIT;

static const jt_cli_option options[] = {
    {"column", 'e', .value = "PATH", .texts = &columns,
     .help = "print a row for each document or record, with a\ncolumn for each -e; no other PATH "
             "is then given"},
    {"raw", 'r', .flag = &raw,
     .help = "print a string bare, without quotes or escapes;\nwith -e, separate columns by tabs"},
    {"paths", .help = "print each node's Normalized Path, not its value", .flag = &paths},
    {"count", 'c', .help = "print only the number of nodes", .flag = &counts},
    JT_CLI_INDENT_OPTIONS(style, "0"),
    JT_CLI_STYLE_OPTIONS(style),
    {0},
};

typedef struct listing {
    const jt_cli_query *query;
    const jt_cli_item *item;
    jt_cli_printer printer;
    char *place;
    size_t place_size;
    uint64_t found;
    int status; /* the worst of the nodes that could not be printed */
} listing;

static int print_place(listing *l)
{
    size_t len;
    while (jt_nodes_place(l->query->nodes, l->place, l->place_size, &len) == JT_ERR_RANGE) {
        free(l->place);
        l->place_size = 2 * len;
        l->place = malloc(l->place_size);
        if (!l->place)
            return jt_cli_error("out of memory");
    }
    jt_cli_put(l->place, len);
    jt_cli_put("\n", 1);
    return JT_CLI_OK;
}

/* A node that cannot be printed, such as a NaN that is refused, does not hold up the others. */
static int print_node(void *context, jt_value node)
{
    listing *const l = context;
    l->found++;
    l->status =
        jt_cli_worse(l->status, paths ? print_place(l) : jt_cli_print(&l->printer, l->item, node));
    return l->status == JT_CLI_TROUBLE || jt_cli_output_failed() ? JT_CLI_TROUBLE : JT_CLI_OK;
}

static int list_item(void *context, const jt_cli_item *item)
{
    listing *const l = context;
    l->item = item;
    return counts ? jt_cli_query_count(l->query, item, &l->found)
                  : jt_cli_query_each(l->query, item, print_node, l);
}

static int list_nodes(const jt_cli *cli, const jt_cli_query *query, const jt_write_options *opt)
{
    listing l = {.query = query, .printer.raw = raw};
    int status = jt_cli_printer_open(&l.printer, opt);
    if (status == JT_CLI_OK)
        status = jt_cli_read_operands(cli, 1, list_item, &l);
    /* After any other error, part of the input was not counted. */
    if (counts && (status == JT_CLI_OK || (status == JT_CLI_NO && cli->skip_bad)))
        jt_cli_printf("%" PRIu64 "\n", l.found);
    jt_cli_printer_close(&l.printer);
    free(l.place);
    return jt_cli_search_status(jt_cli_worse(status, l.status), l.found > 0);
}

static int list_rows(const jt_cli *cli, const jt_cli_query *queries, const jt_write_options *opt)
{
    jt_cli_rows rows = {.columns = queries, .column_count = columns.count, .with_tabs = raw};
    int status = jt_cli_rows_open(&rows, opt);
    if (status == JT_CLI_OK)
        status = jt_cli_read_operands(cli, 0, jt_cli_print_row, &rows);
    bool found = false;
    for (size_t i = 0; rows.rows > 0 && i < columns.count; i++) {
        found |= rows.matched[i];
        if (!rows.matched[i] && !jt_cli_output_failed())
            jt_cli_error("the column %.200s matched nothing", columns.items[i]);
    }
    jt_cli_rows_close(&rows);
    return jt_cli_search_status(status, found);
}

static const char *objection_to_options(const jt_cli *cli, const jt_write_options *opt)
{
    if (columns.count == 0 && cli->operand_count == 0)
        return "give a query, such as '$.items[*].id', or columns with -e";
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

static int run(jt_cli *cli)
{
    jt_write_options opt;
    if (!jt_cli_apply_style(&style, 0, cli, &opt))
        return JT_CLI_TROUBLE;
    const char *const objection = objection_to_options(cli, &opt);
    if (objection)
        return jt_cli_error("%s", objection);
    if (check_operands(cli) != JT_CLI_OK)
        return JT_CLI_TROUBLE;

    const char *const *const texts = columns.count ? columns.items : cli->operands;
    const size_t count = columns.count ? columns.count : 1;
    jt_cli_query *const queries = calloc(count, sizeof *queries);
    if (!queries)
        return jt_cli_error("out of memory");
    int status = JT_CLI_OK;
    for (size_t i = 0; i < count; i++)
        if (!jt_cli_query_open(&queries[i], texts[i], cli))
            status = JT_CLI_TROUBLE;
    if (status == JT_CLI_OK)
        status = (columns.count ? list_rows : list_nodes)(cli, queries, &opt);
    for (size_t i = 0; i < count; i++)
        jt_cli_query_close(&queries[i]);
    free(queries);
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
