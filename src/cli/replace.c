#include "cli/replace.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "cli/report.h"

#define DRAFT_NAME "/.jtape-XXXXXX"

typedef struct original {
    const char *name; /* as the user gave it */
    char path[PATH_MAX];
    struct stat facts;
} original;

/* Static, so that a signal can remove the draft. */
static char draft_path[PATH_MAX + sizeof DRAFT_NAME];
static volatile sig_atomic_t draft_exists;

static void remove_draft(void)
{
    if (draft_exists)
        unlink(draft_path);
    draft_exists = false;
}

static void remove_draft_and_die(int signal_number)
{
    remove_draft();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void remove_draft_on(int signal_number)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
        sigaction(signal_number, &(struct sigaction){.sa_handler = remove_draft_and_die}, NULL);
}

static int fail(const original *old, const char *step)
{
    return jt_cli_error("%s: not replaced: cannot %s: %s", old->name, step, strerror(errno));
}

/* Readable by its owner alone until it is complete. NULL, with errno set, on failure. */
static FILE *open_draft(const original *old)
{
    remove_draft_on(SIGHUP);
    remove_draft_on(SIGINT);
    remove_draft_on(SIGTERM);
    const int folder_len = (int)(strrchr(old->path, '/') - old->path);
    snprintf(draft_path, sizeof draft_path, "%.*s" DRAFT_NAME, folder_len, old->path);
    const int fd = mkstemp(draft_path);
    if (fd < 0)
        return NULL;
    draft_exists = true;
    FILE *const file = fdopen(fd, "w");
    if (!file)
        close(fd);
    return file;
}

/* An access control list is one of these. Without it, the same mode could let more people in. */
static void copy_extended_attributes(const original *old, int fd)
{
#ifdef __linux__
    enum { MOST_BYTES = 65536 }; /* the kernel's limit on both, which musl has no name for */
    static char names[MOST_BYTES], value[MOST_BYTES];
    fremovexattr(fd, "system.posix_acl_access"); /* as inherited from the folder */
    const ssize_t names_len = listxattr(old->path, names, sizeof names);
    for (ssize_t at = 0; at < names_len; at += (ssize_t)strlen(names + at) + 1) {
        const ssize_t len = getxattr(old->path, names + at, value, sizeof value);
        if (len >= 0)
            fsetxattr(fd, names + at, value, (size_t)len, 0);
    }
#else
    (void)old;
    (void)fd;
#endif
}

static bool copy_permissions(const original *old, int fd)
{
    mode_t mode = old->facts.st_mode & 07777;
    if (fchown(fd, old->facts.st_uid, (gid_t)-1) != 0)
        mode &= ~(mode_t)S_ISUID;
    if (fchown(fd, (uid_t)-1, old->facts.st_gid) != 0)
        mode &= ~(mode_t)S_ISGID;
    copy_extended_attributes(old, fd);
    return fchmod(fd, mode) == 0;
}

static bool has_changed(const original *old)
{
    struct stat now;
    return stat(old->path, &now) != 0 || now.st_ino != old->facts.st_ino ||
           now.st_size != old->facts.st_size ||
           memcmp(&now.st_mtim, &old->facts.st_mtim, sizeof now.st_mtim) != 0;
}

/* The text must be on the disk before the name leads to it, or a crash could leave neither. */
static int complete_draft(const original *old, FILE *draft)
{
    if (fflush(draft) != 0)
        return fail(old, "write the new text");
    if (!copy_permissions(old, fileno(draft)))
        return fail(old, "set its mode");
    return fsync(fileno(draft)) == 0 ? JT_CLI_OK : fail(old, "write the new text");
}

static int rename_draft(const original *old)
{
    if (has_changed(old))
        return jt_cli_error("%s: not replaced: it changed while it was being read", old->name);
    if (rename(draft_path, old->path) != 0)
        return fail(old, "rename the new file");
    draft_exists = false;
    return JT_CLI_OK;
}

int jt_cli_replace(const char *path, jt_cli_produce_fn *produce, void *context)
{
    original old = {.name = path};
    if (!realpath(path, old.path) || stat(old.path, &old.facts) != 0)
        return jt_cli_error("%s: %s", path, strerror(errno));
    if (!S_ISREG(old.facts.st_mode))
        return jt_cli_error("%s: not replaced: it is not a regular file", path);

    FILE *const draft = open_draft(&old);
    int status = draft ? produce(context, draft) : fail(&old, "create a file in its folder");
    if (status == JT_CLI_OK)
        status = complete_draft(&old, draft);
    if (draft && fclose(draft) != 0 && status == JT_CLI_OK)
        status = fail(&old, "write the new text");
    if (status == JT_CLI_OK)
        status = rename_draft(&old);
    remove_draft();
    return status;
}
