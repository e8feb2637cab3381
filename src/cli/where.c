#define JT_INLINE
#include "cli/where.h"

#include <stdlib.h>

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
