/* Starts the viewer, a program of its own so that jtape does not need ncursesw. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "programs/jtape/args/args.h"

#define VIEWER "jtape-view"

/* False if this program's own path cannot be had. */
static bool path_beside_us(char *path, size_t size)
{
    const ssize_t len = readlink("/proc/self/exe", path, size - sizeof VIEWER);
    char *const slash = len > 0 ? memrchr(path, '/', (size_t)len) : NULL;
    if (slash)
        memcpy(slash + 1, VIEWER, sizeof VIEWER);
    return slash != NULL;
}

static int run(jt_cli *cli)
{
    static char name[] = VIEWER;
    size_t count = 0;
    while (cli->args[count])
        count++;
    char **const argv = calloc(count + 2, sizeof *argv);
    if (!argv)
        return jt_cli_error("out of memory");
    argv[0] = name;
    memcpy(argv + 1, cli->args, count * sizeof *argv);

    char path[PATH_MAX];
    if (path_beside_us(path, sizeof path) && access(path, F_OK) == 0)
        execv(path, argv);
    else
        execvp(VIEWER, argv);
    const int cause = errno;
    free(argv);
    if (cause == ENOENT)
        return jt_cli_error(VIEWER " is neither beside jtape nor in PATH; it is built only where "
                                   "ncursesw is installed (libncurses-dev)");
    return jt_cli_error("cannot start " VIEWER ": %s", strerror(cause));
}

const jt_cli_command jt_cli_command_view = {JT_CLI_VIEW_USAGE, .run = run};
