#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "programs/jtape/input/input.h"

/*
 * For an error at the hyphen of .a-b or the backslash of .ca\.crt, writes advice with the name that
 * was typed: ['ca.crt']. False for other errors.
 */
static bool advise_on_name(char *advice, size_t size, const char *query, const jt_error *err)
{
    if (err->message != jt_dotted_name_message && err->message != jt_hyphened_name_message)
        return false;
    size_t len = (size_t)snprintf(advice, size, "a name with a %s needs brackets, as in ['",
                                  query[err->offset] == '-' ? "hyphen" : "dot");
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

static bool compile_query(jt_cli_query *query, const jt_cli *cli, bool is_filter)
{
    jt_error err;
    const jt_options opt = {.kernel = cli->parse.kernel};
    const jt_cli_source source = {.name = is_filter ? "<filter>" : "<query>",
                                  .text = {query->text, strlen(query->text)}};
    query->path = (is_filter ? jt_jsonpath_new_filter
                             : jt_jsonpath_new)(source.text.ptr, source.text.len, &opt, &err);
    if (query->path)
        return true;
    char advice[256];
    if (advise_on_name(advice, sizeof advice, query->text, &err))
        err.message = advice;
    jt_cli_report(&source, &err);
    return false;
}

jt_cli_query *jt_cli_queries_new(const jt_cli *cli, const char *const *texts, size_t count,
                                 bool are_filters)
{
    jt_cli_query *const queries = calloc(count + 1, sizeof *queries);
    if (!queries)
        jt_cli_error("out of memory");
    bool all_are_valid = true;
    for (size_t i = 0; queries && i < count; i++) {
        queries[i].text = texts[i];
        all_are_valid &= compile_query(&queries[i], cli, are_filters);
    }
    if (all_are_valid)
        return queries;
    jt_cli_queries_free(queries, count);
    return NULL;
}

void jt_cli_queries_free(jt_cli_query *queries, size_t count)
{
    for (size_t i = 0; queries && i < count; i++)
        jt_jsonpath_free(queries[i].path);
    free(queries);
}

jt_selection *jt_cli_selection_new(const jt_cli *cli, const jt_cli_task *task,
                                   const jt_cli_query *filters)
{
    /* These need a whole parse anyway, or ask about the path that one takes. */
    const uint32_t whole =
        JT_REJECT_DUPLICATES | JT_ALLOW_COMMENTS | JT_ALLOW_JSON5 | JT_REPLACE_BAD_UNICODE;
    if (!task->needs || (cli->parse.flags & whole) || cli->parse.gpu == JT_GPU_ON ||
        cli->parse.gpu_threshold || cli->verbose)
        return NULL;
    const size_t count = task->need_count + cli->where.count;
    const jt_jsonpath **const paths = calloc(count + 1, sizeof(const jt_jsonpath *));
    if (!paths)
        return NULL;
    for (size_t i = 0; i < count; i++)
        paths[i] = i < task->need_count ? task->needs[i].path : filters[i - task->need_count].path;
    jt_selection *const selection = jt_selection_new_from_queries(
        paths, count, &(jt_options){.kernel = cli->parse.kernel}, NULL);
    free(paths);
    return selection;
}

jt_cli_cursor *jt_cli_cursors_new(const jt_cli *cli, const jt_cli_query *queries, size_t count)
{
    jt_cli_cursor *const cursors = calloc(count + 1, sizeof *cursors);
    for (size_t i = 0; cursors && i < count; i++) {
        jt_cli_cursor *const c = &cursors[i];
        const bool needs_counter = !jt_jsonpath_is_singular(queries[i].path);
        *c = (jt_cli_cursor){queries[i].text, jt_nodes_new(queries[i].path, NULL),
                             needs_counter ? jt_nodes_new(queries[i].path, NULL) : NULL};
        if (!c->nodes || (needs_counter && !c->counter)) {
            jt_cli_cursors_free(cursors, count);
            return NULL;
        }
        jt_nodes_set_max_work(c->nodes, cli->max_work);
        jt_nodes_set_max_work(c->counter, cli->max_work);
    }
    return cursors;
}

void jt_cli_cursors_free(jt_cli_cursor *cursors, size_t count)
{
    for (size_t i = 0; cursors && i < count; i++) {
        jt_nodes_free(cursors[i].nodes);
        jt_nodes_free(cursors[i].counter);
    }
    free(cursors);
}

/* `nodes` has just failed, and so gives that error again. Returns the exit status. */
static int report_failure(const jt_cli_cursor *query, const jt_cli_item *item, jt_nodes *nodes)
{
    jt_value none;
    jt_error err;
    jt_nodes_next(nodes, &none, &err);
    const jt_cli_item_place place = jt_cli_place_of(item);
    return jt_cli_tell(item->source.sink, "%s%s: %.200s: %s%s", item->source.name, place.text,
                       query->text, err.message,
                       err.status == JT_ERR_WORK_LIMIT ? ": --max-work sets a higher one" : "");
}

int jt_cli_query_one(const jt_cli_cursor *query, const jt_cli_item *item, jt_value *node)
{
    jt_nodes_start(query->nodes, item->root);
    const jt_status status = jt_nodes_next(query->nodes, node, NULL);
    return status == JT_OK || status == JT_END ? JT_CLI_OK
                                               : report_failure(query, item, query->nodes);
}

int jt_cli_query_count(const jt_cli_cursor *query, const jt_cli_item *item, uint64_t *count)
{
    jt_nodes *const nodes = query->counter ? query->counter : query->nodes;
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
int jt_cli_query_each(const jt_cli_cursor *query, const jt_cli_item *item, jt_cli_node_fn *visit,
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
