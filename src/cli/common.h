/* The options that commands share. */
#ifndef JT_CLI_COMMON_H
#define JT_CLI_COMMON_H

#include "cli/command.h"

extern const jt_cli_option jt_cli_parse_table[];
extern const jt_cli_option jt_cli_stream_table[];

/* Fills in `cli` from what the two tables took. False, with the cause reported, on a mistake. */
bool jt_cli_apply_common(jt_cli *cli);

#endif
