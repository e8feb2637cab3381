#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>

#include "programs/jtape/in_place/in_place.h"
#endif

/* Writing into the old file keeps all that a rename would change, though it is not atomic. */
#define COPY_OVER "without --in-place, print to a file NEW, and then run: cat NEW > FILE"

typedef struct original {
    const char *name; /* as the user gave it */
    char path[PATH_MAX];
    struct stat facts;
    int lock; /* a descriptor that holds the file's lock, or -1 */
} original;

static int fail(const original *old, const char *step)
{
    return jt_cli_error("%s: not replaced: cannot %s: %s", old->name, step, strerror(errno));
}

/* For a step that only a replacement needs. */
static int fail_with_remedy(const original *old, const char *step)
{
    return jt_cli_error("%s: not replaced: cannot %s: %s; " COPY_OVER, old->name, step,
                        strerror(errno));
}

/* ---- Who may do what with the file ----------------------------------------------------------- */

/* Some file systems refuse any chown, and give every file the same owner. */
static int copy_owners(const original *old, int fd)
{
    struct stat draft;
    if (fstat(fd, &draft) != 0)
        return fail(old, "read the new file's owner");
    if (draft.st_uid != old->facts.st_uid && fchown(fd, old->facts.st_uid, (gid_t)-1) != 0)
        return fail_with_remedy(old, "keep its owner");
    if (draft.st_gid != old->facts.st_gid && fchown(fd, (uid_t)-1, old->facts.st_gid) != 0)
        return fail_with_remedy(old, "keep its group");
    return JT_CLI_OK;
}

/* Without a word, chmod leaves out a set-group-ID bit for a group that is not the caller's. */
static int copy_mode(const original *old, int fd)
{
    const mode_t mode = old->facts.st_mode & 07777;
    struct stat draft;
    if (fchmod(fd, mode) == 0)
        errno = EPERM;
    const bool kept = fstat(fd, &draft) == 0 && (draft.st_mode & 07777) == mode;
    return kept ? JT_CLI_OK : fail_with_remedy(old, "keep its mode");
}

#ifdef __linux__
enum { MOST_ATTRIBUTE_BYTES = 65536 }; /* the kernel's limit on a value and on the list of names */

/* Access control lists, and the labels of SELinux and Smack. */
static bool controls_access(const char *name)
{
    return strncmp(name, "system.", strlen("system.")) == 0 ||
           strcmp(name, "security.selinux") == 0 || strcmp(name, "security.SMACK64") == 0;
}

/* A label that the draft has already may be one that we are not allowed to set. */
static bool copy_attribute(const original *old, int fd, const char *name)
{
    static char value[MOST_ATTRIBUTE_BYTES], present[MOST_ATTRIBUTE_BYTES];
    const ssize_t len = getxattr(old->path, name, value, sizeof value);
    if (len < 0)
        return false;
    if (fgetxattr(fd, name, present, sizeof present) == len &&
        memcmp(value, present, (size_t)len) == 0)
        return true;
    return fsetxattr(fd, name, value, (size_t)len, 0) == 0;
}

static int copy_extended_attributes(const original *old, int fd)
{
    static const char acl[] = "system.posix_acl_access";
    static char names[MOST_ATTRIBUTE_BYTES];
    if (fgetxattr(fd, acl, NULL, 0) >= 0 && fremovexattr(fd, acl) != 0)
        return fail_with_remedy(old, "drop the access control list that its folder passes on");
    const ssize_t len = listxattr(old->path, names, sizeof names);
    if (len < 0)
        return errno == ENOTSUP ? JT_CLI_OK : fail_with_remedy(old, "read its attributes");

    /* Those that control access come last, since they may take away the right to set others. */
    for (const char *name = names; name < names + len; name += strlen(name) + 1)
        if (!controls_access(name) && !copy_attribute(old, fd, name))
            jt_cli_error("%s: cannot keep the attribute %s: %s", old->name, name, strerror(errno));
    for (const char *name = names; name < names + len; name += strlen(name) + 1)
        if (controls_access(name) && !copy_attribute(old, fd, name))
            return fail_with_remedy(old, "keep its access control list or security label");
    return JT_CLI_OK;
}
#else
static int copy_extended_attributes(const original *old, int fd)
{
    (void)old;
    (void)fd;
    return JT_CLI_OK;
}
#endif

/* ---- The steps ------------------------------------------------------------------------------- */

/* The text must be on the disk before the name leads to it, or a crash could leave neither. */
static int complete_draft(const original *old, FILE *draft)
{
    if (fflush(draft) != 0)
        return fail(old, "write the new text");
    int status = copy_extended_attributes(old, fileno(draft));
    if (status == JT_CLI_OK)
        status = copy_mode(old, fileno(draft));
    if (status == JT_CLI_OK && fsync(fileno(draft)) != 0)
        status = fail(old, "write the new text");
    return status;
}

/* st_ctim covers the owners and the attributes too. */
static bool has_changed(const original *old)
{
    struct stat now;
    return stat(old->path, &now) != 0 || now.st_ino != old->facts.st_ino ||
           now.st_size != old->facts.st_size || now.st_mode != old->facts.st_mode ||
           memcmp(&now.st_mtim, &old->facts.st_mtim, sizeof now.st_mtim) != 0 ||
           memcmp(&now.st_ctim, &old->facts.st_ctim, sizeof now.st_ctim) != 0;
}

static int rename_draft(const original *old)
{
    if (has_changed(old))
        return jt_cli_error("%s: not replaced: it changed while it was being read", old->name);
    if (jt_cli_draft_rename(old->path))
        return JT_CLI_OK;
    if (errno != EBUSY)
        return fail_with_remedy(old, "rename the new file");
    return jt_cli_error("%s: not replaced: it is mounted on its own, as into a container: mount "
                        "its folder instead; or, " COPY_OVER,
                        old->name);
}

static int write_and_close(const original *old, FILE *draft, jt_cli_produce_fn *produce,
                           void *context)
{
    int status = copy_owners(old, fileno(draft));
    if (status == JT_CLI_OK)
        status = produce(context, draft);
    if (status == JT_CLI_OK)
        status = complete_draft(old, draft);
    if (fclose(draft) != 0 && status == JT_CLI_OK)
        status = fail(old, "write the new text");
    return status;
}

/*
 * Waits for the file's lock, and then notes its facts. Whoever held the lock has renamed a new file
 * to the path, which must be locked in its turn. NFS locks only a file that is open for writing.
 */
static int lock_original(original *old)
{
    if (!realpath(old->name, old->path))
        return jt_cli_error("%s: %s", old->name, strerror(errno));
    for (struct stat locked = {0};;) {
        if (stat(old->path, &old->facts) != 0)
            return jt_cli_error("%s: %s", old->name, strerror(errno));
        if (!S_ISREG(old->facts.st_mode))
            return jt_cli_error("%s: not replaced: it is not a regular file", old->name);
        if (old->lock >= 0 && locked.st_ino == old->facts.st_ino)
            return JT_CLI_OK;
        if (old->lock >= 0)
            close(old->lock);
        old->lock = open(old->path, (access(old->path, W_OK) ? O_RDONLY : O_RDWR) | O_CLOEXEC);
        if (old->lock < 0)
            return jt_cli_error("%s: %s", old->name, strerror(errno));
        if (flock(old->lock, LOCK_EX) != 0 || fstat(old->lock, &locked) != 0)
            return fail_with_remedy(old, "lock it");
    }
}

static int replace_locked(const original *old, jt_cli_produce_fn *produce, void *context)
{
    FILE *const draft = jt_cli_draft_open(old->path);
    int status = draft ? write_and_close(old, draft, produce, context)
                       : fail_with_remedy(old, "create a file in its folder");
    if (status == JT_CLI_OK)
        status = rename_draft(old);
    jt_cli_draft_remove();

    const unsigned long others = (unsigned long)old->facts.st_nlink - 1;
    if (status == JT_CLI_OK && old->facts.st_nlink > 1)
        jt_cli_error("%s: replaced, but its %lu other hard %s the old text", old->name, others,
                     others == 1 ? "link keeps" : "links keep");
    return status;
}

int jt_cli_replace(const char *path, jt_cli_produce_fn *produce, void *context)
{
    original old = {.name = path, .lock = -1};
    int status = lock_original(&old);
    if (status == JT_CLI_OK)
        status = replace_locked(&old, produce, context);
    if (old.lock >= 0)
        close(old.lock);
    return status;
}
