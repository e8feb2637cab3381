#define JT_INLINE
#include "cli/where.h"

#include <stdlib.h>
#include <string.h>

#include "cli/jsonpath.h"

bool jt_cli_where_open(jt_cli *cli)
{
    if (cli->where.count == 0)
        return true;
    cli->filters = calloc(cli->where.count, sizeof *cli->filters);
    if (!cli->filters) {
        jt_cli_error("out of memory");
        return false;
    }
    bool all_open = true;
    for (size_t i = 0; i < cli->where.count; i++)
        all_open &= jt_cli_filter_open(&cli->filters[i], cli->where.items[i], cli);
    return all_open;
}

void jt_cli_where_close(jt_cli *cli)
{
    for (size_t i = 0; cli->filters && i < cli->where.count; i++)
        jt_cli_query_close(&cli->filters[i]);
    free(cli->filters);
}

/* Of a valid filter. Only its first query is sure to start at the record, not in an inner filter.
 */
static bool starts_at_a_member(const char *filter)
{
    const char *const query = strpbrk(filter, "@$");
    if (!query)
        return false;
    if (query[1] == '.')
        return query[2] != '.' && query[2] != '*';
    return query[1] == '[' && (query[2] == '\'' || query[2] == '"');
}

void jt_cli_where_warn_of_array(const jt_cli *cli, const jt_cli_item *document)
{
    bool asks_for_member = false;
    for (size_t i = 0; i < cli->where.count; i++)
        asks_for_member |= starts_at_a_member(cli->where.items[i]);
    if (asks_for_member && jt_type_of(document->root) == JT_ARRAY)
        jt_cli_error("%s: warning: --where tests this array as a whole; with --each '' it tests "
                     "the elements",
                     document->source.name);
}

int jt_cli_visit_if_kept(const jt_cli *cli, jt_cli_visit_fn *visit, void *context,
                         const jt_cli_item *item)
{
    for (size_t i = 0; i < cli->where.count; i++) {
        jt_value kept;
        const int status = jt_cli_query_one(&cli->filters[i], item, &kept);
        if (jt_type_of(kept) == JT_MISSING)
            return status;
    }
    return visit(context, item);
}
