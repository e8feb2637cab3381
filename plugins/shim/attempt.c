#include "attempt.h"

#include <errno.h>
#include <fenv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host.h"

bool jt_shim_begin(jt_shim_attempt *attempt, bool secret)
{
    attempt->saved_errno = errno;
    attempt->workspace = NULL;
    /* The hosts convert numbers with strtod, which follows the rounding mode. */
    if (jt_shim_vouched_version() && fegetround() == FE_TONEAREST)
        attempt->workspace = jt_shim_workspace_take(secret);
    return attempt->workspace != NULL;
}

void jt_shim_end(jt_shim_attempt *attempt)
{
    jt_shim_workspace_return(attempt->workspace);
    errno = attempt->saved_errno;
}

typedef enum outcome { PARSED, CUT_SHORT, REFUSED } outcome;

/* Parses within the first `len` bytes of attempt->text. */
static inline outcome parse_prefix(jt_shim_attempt *attempt, size_t len)
{
    const char *const bytes = attempt->text.ptr;
    if (len == 0 || (unsigned char)bytes[0] >= 0x80)
        return REFUSED;
    const jt_status status = jt_shim_workspace_parse(attempt->workspace, bytes, len);
    if (status != JT_OK)
        return status == JT_ERR_TRUNCATED || status == JT_ERR_EMPTY ? CUT_SHORT : REFUSED;

    const jt_doc *const doc = attempt->workspace->doc;
    attempt->root = jt_root(doc);
    attempt->value_end = jt_doc_consumed(doc);
    if (attempt->value_end == len || !jt_shim_is_bare(attempt->root))
        return PARSED;
    const char next = bytes[attempt->value_end];
    return next == '\0' || jt_shim_is_space(next) ? PARSED : REFUSED;
}

bool jt_shim_parse_buffer(jt_shim_attempt *attempt, const char *bytes, size_t len)
{
    attempt->text = (jt_str){bytes, len};
    const outcome result = bytes ? parse_prefix(attempt, len) : REFUSED;
    attempt->cut_short = result == CUT_SHORT;
    return result == PARSED;
}

/* Extends attempt->text to `len` bytes, or to the input's end if that comes sooner. */
typedef bool fetch_function(jt_shim_attempt *attempt, const void *input, size_t len);

/* After a fetch of `reach` bytes, parses the first `window`, or all if the input ended sooner. */
static inline outcome parse_round(jt_shim_attempt *attempt, size_t window, size_t reach,
                                  jt_shim_extent extent)
{
    if (attempt->text.len < reach)
        return parse_prefix(attempt, attempt->text.len) == PARSED ? PARSED : REFUSED;
    const outcome result = parse_prefix(attempt, window);
    if (result != PARSED)
        return result;
    const bool enough = attempt->value_end < window &&
                        (extent == JT_SHIM_VALUE ||
                         jt_shim_skip_space(attempt->text, attempt->value_end) < attempt->text.len);
    return enough ? PARSED : CUT_SHORT;
}

/*
 * Finding an input's end costs time that the host does not spend, and a loop over many values in
 * one input would turn quadratic. So each round fetches only `reach` bytes, and unless the end is
 * among them, earns the next by parsing the first `window`. With a reach well past the window, the
 * rounds before the last cost a small part of it.
 */
static bool parse_in_rounds(jt_shim_attempt *attempt, fetch_function *fetch, const void *input,
                            size_t window, size_t reach, jt_shim_extent extent)
{
    enum { GROWTH = 8 };
    for (;; window *= GROWTH, reach *= GROWTH) {
        if (!fetch(attempt, input, reach))
            return false;
        const outcome result = parse_round(attempt, window, reach, extent);
        if (result != CUT_SHORT)
            return result == PARSED;
    }
}

static bool fetch_string(jt_shim_attempt *attempt, const void *input, size_t len)
{
    jt_str *const text = &attempt->text;
    text->len += strnlen((const char *)input + text->len, len - text->len);
    return true;
}

bool jt_shim_parse_string(jt_shim_attempt *attempt, const char *string, jt_shim_extent extent)
{
    attempt->text = (jt_str){string, 0};
    return string && parse_in_rounds(attempt, fetch_string, string, 512, 4096, extent);
}

/* Whether the input is readable is known a page at a time. No system has smaller pages. */
enum { SMALLEST_PAGE = 4096 };

/* A page can be read if no NUL comes before it, so the last one that is wanted needs no search. */
static inline bool fetch_bounded(jt_shim_attempt *attempt, const void *input, size_t len)
{
    const jt_str *const bound = input;
    if (len > bound->len)
        len = bound->len;
    const size_t in_last_page = ((uintptr_t)bound->ptr + len - 1) % SMALLEST_PAGE + 1;
    const char *const nul = len > in_last_page ? memchr(bound->ptr, 0, len - in_last_page) : NULL;
    attempt->text = (jt_str){bound->ptr, nul ? (size_t)(nul + 1 - bound->ptr) : len};
    return true;
}

/*
 * The first window suits the thread's recent values, so one round is usually enough. Their parses
 * pay for its search, and a large one is soon forgotten, which keeps a loop linear.
 */
bool jt_shim_parse_bounded(jt_shim_attempt *attempt, const char *bytes, size_t bound,
                           jt_shim_extent extent)
{
    if (!bytes)
        return false;
    size_t *const usual_len = &attempt->workspace->usual_len;
    const jt_str input = {bytes, bound};
    const size_t window = 512 + 2 * *usual_len;
    *usual_len -= *usual_len / 8;
    fetch_bounded(attempt, &input, window);
    const outcome first = parse_round(attempt, window, window, extent);
    if (first == REFUSED ||
        (first == CUT_SHORT &&
         !parse_in_rounds(attempt, fetch_bounded, &input, 4 * window, 32 * window, extent)))
        return false;
    if (attempt->value_end > *usual_len)
        *usual_len = attempt->value_end;
    return true;
}

bool jt_shim_file_at(jt_shim_file *file, int fd, off_t start)
{
    const int saved_errno = errno;
    struct stat status;
    const bool usable =
        start >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > start;
    errno = saved_errno;
    if (usable)
        *file = (jt_shim_file){fd, start, (size_t)(status.st_size - start)};
    return usable;
}

bool jt_shim_file_ahead(jt_shim_file *file, int fd)
{
    const int saved_errno = errno;
    const off_t start = lseek(fd, 0, SEEK_CUR);
    errno = saved_errno;
    return jt_shim_file_at(file, fd, start);
}

/* Fails if the file is not as long as it claimed: it is changing, or the kernel makes it up. */
static bool fetch_file(jt_shim_attempt *attempt, const void *input, size_t len)
{
    const jt_shim_file *const file = input;
    const size_t expected = len < file->len ? len : file->len;
    const size_t asked = expected + (expected == file->len); /* a byte more shows a longer file */
    jt_shim_workspace *const workspace = attempt->workspace;
    if (!jt_shim_workspace_reserve(workspace, asked))
        return false;

    jt_str *const text = &attempt->text;
    text->ptr = workspace->buffer;
    while (text->len < expected) {
        const ssize_t got = pread(file->fd, workspace->buffer + text->len, asked - text->len,
                                  file->start + (off_t)text->len);
        if (got <= 0)
            return false;
        text->len += (size_t)got;
    }
    return text->len == expected;
}

bool jt_shim_parse_file(jt_shim_attempt *attempt, const jt_shim_file *file, jt_shim_extent extent)
{
    enum { WINDOW = 8192 };
    /* Reading is dearer than a search for a NUL, so reach far only if the end is likely needed. */
    const size_t reach = extent == JT_SHIM_VALUE ? WINDOW : 16 * WINDOW;
    attempt->text = (jt_str){NULL, 0};
    return parse_in_rounds(attempt, fetch_file, file, WINDOW, reach, extent);
}
