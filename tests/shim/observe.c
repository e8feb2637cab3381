#include "observe.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/must.h"

jt_shim_counts new_counts(void)
{
    static jt_shim_counts before;
    const jt_shim_counts now = jt_shim_read_counts();
    const jt_shim_counts since = {now.fast - before.fast, now.passed_on - before.passed_on};
    before = now;
    return since;
}

const char *difference(unsigned way, const char *bytes, size_t len)
{
    static text seen[2], report;
    text_clear(&seen[SHIM]);
    text_clear(&seen[HOST]);
    const uint64_t fast_before = jt_shim_read_counts().fast;
    observe(HOST, way, bytes, len, &seen[HOST]);
    MUST(jt_shim_read_counts().fast == fast_before); /* or the shim is compared with itself */
    observe(SHIM, way, bytes, len, &seen[SHIM]);
    if (seen[SHIM].len == seen[HOST].len &&
        memcmp(seen[SHIM].bytes, seen[HOST].bytes, seen[HOST].len) == 0)
        return NULL;

    size_t at = 0;
    while (at < seen[SHIM].len && at < seen[HOST].len &&
           seen[SHIM].bytes[at] == seen[HOST].bytes[at])
        at++;
    at = at > 40 ? at - 40 : 0;
    text_clear(&report);
    text_printf(&report, "way %u on %s", way, quoted(bytes, len));
    text_printf(&report, "\n  shim: %s", quoted(seen[SHIM].bytes + at, seen[SHIM].len - at));
    text_printf(&report, "\n  host: %s", quoted(seen[HOST].bytes + at, seen[HOST].len - at));
    return report.bytes;
}

void *host_function(const char *name)
{
    void *const function = dlsym(RTLD_NEXT, name);
    MUST(function);
    return function;
}

char *exact_copy(const char *bytes, size_t len)
{
    char *const copy = malloc(len ? len : 1);
    MUST(copy);
    return memcpy(copy, bytes, len);
}

int file_holding(const char *prefix, const char *bytes, size_t len)
{
    const int fd = memfd_create("input", 0);
    const size_t skip = strlen(prefix);
    MUST(fd >= 0 && write(fd, prefix, skip) == (ssize_t)skip);
    MUST(pwrite(fd, bytes, len, (off_t)skip) == (ssize_t)len);
    return fd;
}

const char *path_of(int fd)
{
    static _Thread_local char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return path;
}

int pipe_holding(const char *bytes, size_t len)
{
    int ends[2];
    len = len < 4096 ? len : 4096;
    MUST(pipe(ends) == 0 && write(ends[1], bytes, len) == (ssize_t)len && close(ends[1]) == 0);
    return ends[0];
}
