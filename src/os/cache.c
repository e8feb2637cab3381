/* The files in the user's cache folder, where the GPU's calibration is kept. */
#include "os/process.h"

#if JT_HAS_GPU

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* For free(), or NULL with errno. The XDG specification says to ignore a relative folder. */
static char *cache_path(const char *name, const char *suffix)
{
    const char *folder = jt_trusted_getenv("XDG_CACHE_HOME");
    const char *cache = "";
    if (!folder || folder[0] != '/') {
        folder = jt_trusted_getenv("HOME");
        cache = "/.cache";
    }
    if (!folder || folder[0] != '/') {
        errno = ENOENT;
        return NULL;
    }
    char *path;
    return asprintf(&path, "%s%s/jtape/%s%s", folder, cache, name, suffix) < 0 ? NULL : path;
}

size_t jt_cache_read(const char *name, char *bytes, size_t size)
{
    char *const path = cache_path(name, "");
    const int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    free(path);
    if (fd < 0)
        return 0;
    const ssize_t len = read(fd, bytes, size);
    close(fd);
    return len > 0 ? (size_t)len : 0;
}

static void make_folders_for(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static int write_and_rename(char *temporary, const char *path, jt_str content)
{
    make_folders_for(temporary);
    const int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return errno;
    const bool done = dprintf(fd, JT_STR_FMT, JT_STR_ARG(content)) >= 0 && fsync(fd) == 0 &&
                      rename(temporary, path) == 0;
    const int error = done ? 0 : errno;
    close(fd);
    if (!done)
        unlink(temporary);
    return error;
}

int jt_cache_replace(const char *name, jt_str content)
{
    char *const path = cache_path(name, "");
    char *const temporary = path ? cache_path(name, ".XXXXXX") : NULL;
    const int error = temporary ? write_and_rename(temporary, path, content) : errno;
    free(temporary);
    free(path);
    return error;
}

#endif
