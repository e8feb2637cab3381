/* A new file beside an old one, which no signal that can be caught leaves behind. One at a time. */
#ifndef JT_CLI_DRAFT_H
#define JT_CLI_DRAFT_H

#include <stdbool.h>
#include <stdio.h>

/* `path` is absolute. Only its owner can read the draft. NULL, with errno set, on failure. */
FILE *jt_cli_draft_open(const char *path);

/* Renames the draft to `path`. False, with errno set, on failure. */
bool jt_cli_draft_rename(const char *path);

/* Removes the draft, if there is one. */
void jt_cli_draft_remove(void);

#endif
