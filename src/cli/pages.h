/* Cheaper memory for a command that parses one file and exits. */
#ifndef JT_CLI_PAGES_H
#define JT_CLI_PAGES_H

/*
 * For a file of about a megabyte, most of a command's time goes into first touching pages. The
 * library asks for huge pages only for far larger blocks, since it must not hold more than it says.
 * If `path` is such a file, this makes malloc's next few megabytes huge pages, where glibc and
 * Linux allow it. Call it once, before any thread starts.
 *
 * Without it, `jtape min` takes 1.4 to 2 times the CPU time on files of 0.5 to 3 MB (an AMD EPYC,
 * with transparent huge pages on request).
 */
void jt_cli_prepare_pages(const char *path);

#endif
