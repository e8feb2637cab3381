/* Reads go to the handle beneath a descriptor: text mode would drop each CR and end at Ctrl-Z. */
#include "os/file.h"

#include "base/compiler.h"
#include "os/win32.h"

#ifdef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _UCRT
#ifdef __MINGW32__ /* whose older headers lack this */
_CRTIMP _invalid_parameter_handler
_set_thread_local_invalid_parameter_handler(_invalid_parameter_handler handler);
#endif

static void ignore_invalid_parameter(const wchar_t *expression, const wchar_t *function,
                                     const wchar_t *file, unsigned line, uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
}

/* For a closed descriptor the Universal C Runtime calls a handler, which by default aborts. */
static intptr_t ask_for_handle(int fd)
{
    const _invalid_parameter_handler before =
        _set_thread_local_invalid_parameter_handler(ignore_invalid_parameter);
    const intptr_t handle = _get_osfhandle(fd);
    _set_thread_local_invalid_parameter_handler(before);
    return handle;
}
#else
static intptr_t ask_for_handle(int fd)
{
    return _get_osfhandle(fd);
}
#endif

/* NULL, with errno, if the descriptor is not open or has no stream, as in a windowed program. */
static void *handle_beneath(int fd)
{
    const intptr_t handle = fd < 0 ? -1 : ask_for_handle(fd);
    if (handle > 0)
        return (void *)handle;
    errno = EBADF;
    return NULL;
}

int jt_file_open(const char *path)
{
    const int units =
        MultiByteToWideChar(JT_WIN32_UTF8, JT_WIN32_REFUSE_INVALID, path, -1, NULL, 0);
    wchar_t *const wide = units > 0 ? malloc((size_t)units * sizeof *wide) : NULL;
    if (!wide) {
        errno = units > 0 ? ENOMEM : EILSEQ;
        return -1;
    }
    MultiByteToWideChar(JT_WIN32_UTF8, 0, path, -1, wide, units);
    const int fd = _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    const int error = errno;
    free(wide);
    errno = error;
    return fd;
}

void jt_file_close(int fd)
{
    (void)_close(fd);
}

bool jt_file_examine(int fd, jt_file_facts *facts)
{
    *facts = (jt_file_facts){0};
    void *const file = handle_beneath(fd);
    if (!file)
        return false;
    facts->regular = GetFileType(file) == JT_WIN32_DISK_FILE;
    const int64_t position = facts->regular ? _telli64(fd) : -1;
    if (position >= 0)
        jt_file_set_place(facts, position, _filelengthi64(fd));
    return true;
}

bool jt_file_seek(int fd, size_t position)
{
    return handle_beneath(fd) && _lseeki64(fd, (int64_t)position, SEEK_SET) >= 0;
}

static ptrdiff_t read_handle(int fd, void *bytes, size_t len, jt_win32_place *place)
{
    void *const file = handle_beneath(fd);
    if (!file)
        return -1;
    unsigned long got;
    if (ReadFile(file, bytes, (unsigned long)jt_min(len, JT_MOST_A_READ), &got,
                 (struct _OVERLAPPED *)place))
        return (ptrdiff_t)got;
    const unsigned long error = GetLastError();
    if (error == JT_WIN32_END_OF_FILE || error == JT_WIN32_BROKEN_PIPE)
        return 0;
    const bool unreadable = error == JT_WIN32_ACCESS_DENIED || error == JT_WIN32_INVALID_HANDLE;
    errno = unreadable ? EBADF : error == JT_WIN32_NO_DATA ? EAGAIN : EIO;
    return -1;
}

ptrdiff_t jt_file_read(int fd, void *bytes, size_t len)
{
    return read_handle(fd, bytes, len, NULL);
}

ptrdiff_t jt_file_read_at(int fd, void *bytes, size_t len, size_t position)
{
    return read_handle(fd, bytes, len, &(jt_win32_place){.offset = position});
}

/* Only a pipe can tell. If it is closed or faulty, the read says so at once. */
bool jt_file_is_ready(int fd, int timeout_ms)
{
    (void)timeout_ms; /* a pipe cannot be waited for but by a read */
    void *const file = handle_beneath(fd);
    unsigned long available;
    return !file || GetFileType(file) != JT_WIN32_PIPE ||
           !PeekNamedPipe(file, NULL, 0, NULL, &available, NULL) || available > 0;
}

/* Windows cannot wait for a pipe that does not block, so this pauses for a millisecond. */
bool jt_file_await(int fd)
{
    (void)fd;
    Sleep(1);
    return true;
}

const char *jt_file_map(int fd, size_t len)
{
    void *const file = handle_beneath(fd);
    void *const mapping =
        file ? CreateFileMappingW(file, NULL, JT_WIN32_PAGE_READONLY, 0, 0, NULL) : NULL;
    if (!mapping)
        return NULL;
    const char *const bytes = MapViewOfFile(mapping, JT_WIN32_MAP_READ, 0, 0, len);
    CloseHandle(mapping);
    return bytes;
}

void jt_file_unmap(jt_str mapping)
{
    UnmapViewOfFile(mapping.ptr);
}

#endif
