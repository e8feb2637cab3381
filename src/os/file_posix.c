/* file.h for POSIX systems. */
#include "os/file.h"

#include "os/platform.h"

#if JT_HAS_OS && !defined(_WIN32)

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(sizeof(off_t) == 8, "define _FILE_OFFSET_BITS as 64");

int jt_file_open(const char *path)
{
    int fd;
    do
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    while (fd < 0 && errno == EINTR);
    return fd;
}

void jt_file_close(int fd)
{
    (void)close(fd);
}

bool jt_file_examine(int fd, jt_file_facts *facts)
{
    *facts = (jt_file_facts){0};
    struct stat file;
    if (fstat(fd, &file) != 0)
        return false;
    facts->regular = S_ISREG(file.st_mode);
    const off_t position = facts->regular ? lseek(fd, 0, SEEK_CUR) : -1;
    if (position >= 0)
        jt_file_set_place(facts, position, file.st_size);
    return true;
}

bool jt_file_seek(int fd, size_t position)
{
    return lseek(fd, (off_t)position, SEEK_SET) >= 0;
}

ptrdiff_t jt_file_read(int fd, void *bytes, size_t len)
{
    ssize_t got;
    do
        got = read(fd, bytes, jt_min(len, JT_MOST_A_READ));
    while (got < 0 && errno == EINTR);
    return got;
}

ptrdiff_t jt_file_read_at(int fd, void *bytes, size_t len, size_t position)
{
    ssize_t got;
    do
        got = pread(fd, bytes, jt_min(len, JT_MOST_A_READ), (off_t)position);
    while (got < 0 && errno == EINTR);
    return got;
}

bool jt_file_is_ready(int fd, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) > 0;
}

bool jt_file_await(int fd)
{
    if (!(fcntl(fd, F_GETFL) & O_NONBLOCK))
        return false;
    (void)poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
    return true;
}

#ifndef __wasi__

#include <sys/mman.h>

const char *jt_file_map(int fd, size_t len)
{
    const char *const bytes = mmap(NULL, len, PROT_READ, MAP_PRIVATE, fd, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void jt_file_unmap(jt_str mapping)
{
    (void)munmap((void *)(uintptr_t)mapping.ptr, mapping.len);
}

#endif
#endif
