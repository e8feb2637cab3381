/* JSONPath from the command line: what `query` and --where share. */
#ifndef JT_CLI_JSONPATH_H
#define JT_CLI_JSONPATH_H

#include "cli/input.h"
#include "jtape/jsonpath.h"

/* Start from {0}. */
typedef struct jt_cli_query {
    const char *text;
    jt_jsonpath *path;
    jt_nodes *nodes; /* stands at the node being visited */
    jt_nodes *scout; /* runs ahead; NULL if the query is singular */
} jt_cli_query;

/* Both report a malformed text and return false. jt_cli_query_close may follow a failure too. */
bool jt_cli_query_open(jt_cli_query *query, const char *text, const jt_cli *cli);
bool jt_cli_filter_open(jt_cli_query *filter, const char *text, const jt_cli *cli);
void jt_cli_query_close(jt_cli_query *query);

/* Returns an exit status. Any but JT_CLI_OK ends the search of that item. */
typedef int jt_cli_node_fn(void *context, jt_value node);

/* Visits each node of the item, and reports a failure of the search. Returns the exit status. */
int jt_cli_query_each(const jt_cli_query *query, const jt_cli_item *item, jt_cli_node_fn *visit,
                      void *context);

/* Adds the number of nodes to *count, unless the search fails. Returns the exit status. */
int jt_cli_query_count(const jt_cli_query *query, const jt_cli_item *item, uint64_t *count);

/* Sets the node of a singular query or a filter, or a missing value. Returns the exit status. */
int jt_cli_query_one(const jt_cli_query *query, const jt_cli_item *item, jt_value *node);

#endif
