/* --where: keeping only the records of which each filter holds. */
#ifndef JT_CLI_WHERE_H
#define JT_CLI_WHERE_H

#include "cli/input.h"

/* Compiles `cli->where`. False, with the cause reported, on a mistake. Close it either way. */
bool jt_cli_where_open(jt_cli *cli);
void jt_cli_where_close(jt_cli *cli);

/* Warns if a whole document is an array, and a filter asks it for a member, as if of an element. */
void jt_cli_where_warn_of_array(const jt_cli *cli, const jt_cli_item *document);

/* Calls `visit`, unless a filter leaves the item out. Returns the exit status. */
int jt_cli_visit_if_kept(const jt_cli *cli, jt_cli_visit_fn *visit, void *context,
                         const jt_cli_item *item);

#endif
