#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "programs/jtape/in_place/in_place.h"

#define DRAFT_NAME "/.jtape-XXXXXX"

/* Static, so that a signal can remove the draft. */
static char draft_path[PATH_MAX + sizeof DRAFT_NAME];
static volatile sig_atomic_t draft_exists;

void jt_cli_draft_remove(void)
{
    if (draft_exists)
        unlink(draft_path);
    draft_exists = false;
}

static void remove_draft_and_die(int signal_number)
{
    jt_cli_draft_remove();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static bool kills_by_default(int signal_number)
{
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (signal_number == harmless[i])
            return false;
    return true;
}

/* One that is ignored, as under nohup, stays so. sigaction refuses those that cannot be caught. */
static void remove_draft_on_deadly_signals(void)
{
    struct sigaction ours = {.sa_handler = remove_draft_and_die};
    sigfillset(&ours.sa_mask);
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction present;
        if (kills_by_default(number) && sigaction(number, NULL, &present) == 0 &&
            present.sa_handler == SIG_DFL)
            sigaction(number, &ours, NULL);
    }
}

/* No handler may run between the making of the file and the note that it exists. */
static int create_draft(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int fd = mkstemp(draft_path);
    const int cause = errno;
    draft_exists = fd >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return fd;
}

FILE *jt_cli_draft_open(const char *path)
{
    remove_draft_on_deadly_signals();
    const int folder_len = (int)(strrchr(path, '/') - path);
    snprintf(draft_path, sizeof draft_path, "%.*s" DRAFT_NAME, folder_len, path);
    const int fd = create_draft();
    FILE *const file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file && fd >= 0)
        close(fd);
    return file;
}

bool jt_cli_draft_rename(const char *path)
{
    if (rename(draft_path, path) != 0)
        return false;
    draft_exists = false;
    return true;
}
