/* A line on standard error that shows how far a long job has come, if that is a terminal. */
#ifndef JT_CLI_PROGRESS_H
#define JT_CLI_PROGRESS_H

#include "jtape.h"

/* Seconds on a clock that never steps. */
double jt_cli_now(void);

/* `total` is the bytes to read, or 0 if that is unknown. */
void jt_cli_progress_start(uint64_t total);

/* Cheap enough to call for every record. */
void jt_cli_progress_update(uint64_t bytes, uint64_t records);

/* Wipes the line, so that something else can be printed. */
void jt_cli_progress_clear(void);

#endif
