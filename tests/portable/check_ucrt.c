/* A closed descriptor under Windows' Universal C Runtime is an error, and calls no handler. */
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "jtape/stream.h"
#include "support/must.h"

_CRTIMP _invalid_parameter_handler _get_thread_local_invalid_parameter_handler(void);

static int complaints;

static void complain(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                     unsigned line, uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
    complaints++;
}

/* Wine's _get_osfhandle calls no handler. This takes its place, and does as Microsoft's does. */
static intptr_t strict_get_osfhandle(int fd)
{
    intptr_t (*const own)(int) =
        (intptr_t(*)(int))GetProcAddress(GetModuleHandleA("ucrtbase"), "_get_osfhandle");
    const intptr_t handle = own(fd);
    if (handle == -1)
        _invalid_parameter_noinfo();
    return handle;
}

intptr_t (*__imp__get_osfhandle)(int) = strict_get_osfhandle;

int main(void)
{
    _set_invalid_parameter_handler(complain);
    const int fd = _open("NUL", _O_RDONLY);
    MUST(fd >= 0 && _close(fd) == 0);

    jt_error err;
    jt_doc *const doc = jt_doc_new(NULL, NULL);
    MUST(jt_parse_fd_into(doc, fd, &err) == JT_ERR_IO && err.os_errno == EBADF);
    jt_doc_free(doc);
    jt_stream *const stream = jt_stream_new_fd(fd, NULL, &err);
    if (stream)
        jt_stream_next(stream, &(jt_record){0}, &err);
    MUST(err.status == JT_ERR_IO && err.os_errno == EBADF);
    jt_stream_free(stream);
    MUST(complaints == 0 && !_get_thread_local_invalid_parameter_handler());

    MUST(_get_osfhandle(fd) == -1 && complaints > 0);
    puts("a closed descriptor is an error, and reaches no handler");
    return 0;
}
