#include "cli/jsonpath.h"

#include <stdio.h>
#include <string.h>

/*
 * The library's advice on a name that needs brackets ends with an example. This writes it into
 * `advice` with the name that was typed instead: ['ca.crt'] for .ca\.crt. False for other errors.
 */
static bool advise_on_name(char *advice, size_t size, const char *query, const jt_error *err)
{
    static const char lead[] = "needs brackets, as in ['";
    const char *const example = strstr(err->message, lead);
    if (!example)
        return false;
    size_t len = (size_t)(example - err->message) + strlen(lead);
    snprintf(advice, size, "%s", err->message);
    const char *p = query + err->offset;
    while (p[-1] != '.') /* the error lies in a name that follows a dot */
        p--;
    for (; (unsigned char)*p > ' ' && !strchr(".[](),=!<>&|'\"\x7F", *p); p++) {
        if (len + sizeof "']" == size || (*p == '\\' && *++p != '.'))
            return false;
        advice[len++] = *p;
    }
    memcpy(advice + len, "']", sizeof "']");
    return true;
}

/* `name` is what messages call the text. */
static bool finish_opening(jt_cli_query *query, const char *name, const jt_cli *cli, jt_error err)
{
    if (query->path)
        query->nodes = jt_nodes_new(query->path, &err);
    if (query->nodes && !jt_jsonpath_is_singular(query->path))
        query->scout = jt_nodes_new(query->path, &err);
    if (err.status != JT_OK) {
        char advice[256];
        if (advise_on_name(advice, sizeof advice, query->text, &err))
            err.message = advice;
        const jt_cli_source source = {.name = name, .text = {query->text, strlen(query->text)}};
        jt_cli_report(&source, &err);
        return false;
    }
    jt_nodes_set_max_work(query->nodes, cli->max_work);
    jt_nodes_set_max_work(query->scout, cli->max_work);
    return true;
}

bool jt_cli_query_open(jt_cli_query *query, const char *text, const jt_cli *cli)
{
    jt_error err;
    const jt_options opt = {.kernel = cli->parse.kernel};
    *query = (jt_cli_query){text, .path = jt_jsonpath_new(text, strlen(text), &opt, &err)};
    return finish_opening(query, "<query>", cli, err);
}

bool jt_cli_filter_open(jt_cli_query *filter, const char *text, const jt_cli *cli)
{
    jt_error err;
    const jt_options opt = {.kernel = cli->parse.kernel};
    *filter = (jt_cli_query){text, .path = jt_jsonpath_new_filter(text, strlen(text), &opt, &err)};
    return finish_opening(filter, "<filter>", cli, err);
}

void jt_cli_query_close(jt_cli_query *query)
{
    jt_nodes_free(query->nodes);
    jt_nodes_free(query->scout);
    jt_jsonpath_free(query->path);
    *query = (jt_cli_query){0};
}

/* `nodes` has just failed, and so gives that error again. Returns the exit status. */
static int report_failure(const jt_cli_query *query, const jt_cli_item *item, jt_nodes *nodes)
{
    jt_value none;
    jt_error err;
    jt_nodes_next(nodes, &none, &err);
    const jt_cli_item_place place = jt_cli_place_of(item);
    return jt_cli_error("%s%s: %.200s: %s%s", item->source.name, place.text, query->text,
                        err.message,
                        err.status == JT_ERR_WORK_LIMIT ? ": --max-work sets a higher one" : "");
}

int jt_cli_query_one(const jt_cli_query *query, const jt_cli_item *item, jt_value *node)
{
    jt_nodes_start(query->nodes, item->root);
    const jt_status status = jt_nodes_next(query->nodes, node, NULL);
    return status == JT_OK || status == JT_END ? JT_CLI_OK
                                               : report_failure(query, item, query->nodes);
}

int jt_cli_query_count(const jt_cli_query *query, const jt_cli_item *item, uint64_t *count)
{
    jt_nodes *const nodes = query->scout ? query->scout : query->nodes;
    jt_nodes_start(nodes, item->root);
    uint64_t found = 0;
    jt_status status;
    for (jt_value node; (status = jt_nodes_next(nodes, &node, NULL)) == JT_OK;)
        found++;
    if (status != JT_END)
        return report_failure(query, item, nodes);
    *count += found;
    return JT_CLI_OK;
}

/*
 * The limit on work counts the search and not the printing. Millions of large nodes could be
 * printed before it was reached, so a query that finds many is first run to its end on the side.
 */
int jt_cli_query_each(const jt_cli_query *query, const jt_cli_item *item, jt_cli_node_fn *visit,
                      void *context)
{
    enum { MANY_NODES = 64 };
    jt_nodes_start(query->nodes, item->root);
    uint64_t found = 0, all = 0;
    jt_status status;
    for (jt_value node; (status = jt_nodes_next(query->nodes, &node, NULL)) == JT_OK;) {
        int result = ++found == MANY_NODES ? jt_cli_query_count(query, item, &all) : JT_CLI_OK;
        if (result == JT_CLI_OK)
            result = visit(context, node);
        if (result != JT_CLI_OK)
            return result;
    }
    return status == JT_END ? JT_CLI_OK : report_failure(query, item, query->nodes);
}
