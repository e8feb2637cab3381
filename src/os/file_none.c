/* Without a system no file opens and no descriptor is good. Read functions take their place. */
#include "os/file.h"
#include "os/platform.h"

#if !JT_HAS_OS

#include <errno.h>

static int lack_files(void)
{
    errno = ENOSYS;
    return -1;
}

int jt_file_open(const char *path)
{
    (void)path;
    return lack_files();
}

void jt_file_close(int fd)
{
    (void)fd;
}

bool jt_file_examine(int fd, jt_file_facts *facts)
{
    *facts = (jt_file_facts){0};
    return jt_file_seek(fd, 0);
}

bool jt_file_seek(int fd, size_t position)
{
    return jt_file_read_at(fd, NULL, 0, position) == 0;
}

ptrdiff_t jt_file_read(int fd, void *bytes, size_t len)
{
    return jt_file_read_at(fd, bytes, len, 0);
}

ptrdiff_t jt_file_read_at(int fd, void *bytes, size_t len, size_t position)
{
    (void)fd, (void)bytes, (void)len, (void)position;
    return lack_files();
}

bool jt_file_is_ready(int fd, int timeout_ms)
{
    (void)fd, (void)timeout_ms;
    return true;
}

bool jt_file_await(int fd)
{
    (void)fd;
    return false;
}

#endif

#if !JT_HAS_OS || defined(__wasi__) /* which has files, but maps none */

const char *jt_file_map(int fd, size_t len)
{
    (void)fd, (void)len;
    return NULL;
}

void jt_file_unmap(jt_str mapping)
{
    (void)mapping;
}

#endif
