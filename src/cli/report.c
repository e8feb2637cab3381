#include "cli/report.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "cli/progress.h"
#include "cli/visible.h"

/* In columns. With the indent and both ellipses, an excerpt fits in 80. */
enum { EXCERPT_BEFORE = 44, EXCERPT_WIDTH = 70 };

int jt_cli_exit_status(jt_status status)
{
    if (status == JT_OK)
        return JT_CLI_OK;
    return status >= JT_ERR_ARGUMENT || status == JT_ERR_POINTER ? JT_CLI_TROUBLE : JT_CLI_NO;
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list args)
{
    /* Results first, so that both come in order when they go to one place. */
    jt_cli_flush();
    jt_cli_progress_clear();
    char line[8192];
    vsnprintf(line, sizeof line, format, args);
    fputs(prefix, jt_cli_messages());
    jt_cli_show(jt_cli_messages(), line, strlen(line));
    fputc('\n', jt_cli_messages());
}

int jt_cli_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line("jtape: ", format, args);
    va_end(args);
    return JT_CLI_TROUBLE;
}

void jt_cli_note(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line("", format, args);
    va_end(args);
}

int jt_cli_failure(const char *name, const jt_error *err)
{
    jt_cli_error("%s: %s", name, err->os_errno ? strerror(err->os_errno) : err->message);
    return jt_cli_exit_status(err->status);
}

/* An indenting tab is shown as a space. At the fault, it may be the cause. */
static jt_cli_glyph excerpt_glyph(jt_str text, size_t at, size_t fault)
{
    if (text.ptr[at] == '\t' && at != fault)
        return jt_cli_glyph_at(" ", 1);
    return jt_cli_glyph_at(text.ptr + at, text.len - at);
}

/* Steps back over whole characters. Zero-width ones count too, so that the walk is bounded. */
static size_t excerpt_start(jt_str text, size_t fault)
{
    size_t start = fault;
    for (size_t width = 0; start > 0 && text.ptr[start - 1] != '\n';) {
        size_t previous = start - 1;
        while (previous > 0 && start - previous < 4 && jt_cli_is_continuation(text.ptr[previous]))
            previous--;
        if (previous + excerpt_glyph(text, previous, fault).bytes != start)
            previous = start - 1;
        const size_t columns = excerpt_glyph(text, previous, fault).width;
        width += columns ? columns : 1;
        if (width > EXCERPT_BEFORE)
            break;
        start = previous;
    }
    return start;
}

static bool ends_line(jt_str text, size_t at)
{
    return at == text.len || text.ptr[at] == '\n' ||
           (text.ptr[at] == '\r' && at + 1 < text.len && text.ptr[at + 1] == '\n');
}

static void print_excerpt(jt_str text, size_t fault)
{
    if (fault >= 3 && memcmp(text.ptr, "\xEF\xBB\xBF", 3) == 0) {
        text = (jt_str){text.ptr + 3, text.len - 3};
        fault -= 3;
    }
    size_t at = excerpt_start(text, fault);
    if (at == fault && ends_line(text, at))
        return;
    int caret = fprintf(jt_cli_messages(), "  %s", at > 0 && text.ptr[at - 1] != '\n' ? "..." : "");
    for (size_t width = 0; !ends_line(text, at);) {
        const jt_cli_glyph glyph = excerpt_glyph(text, at, fault);
        width += glyph.width ? glyph.width : 1;
        if (width > EXCERPT_WIDTH) {
            fputs("...", jt_cli_messages());
            break;
        }
        fputs(glyph.text, jt_cli_messages());
        at += glyph.bytes;
        if (at <= fault)
            caret += glyph.width;
    }
    fprintf(jt_cli_messages(), "\n%*s^\n", caret, "");
}

int jt_cli_report(const jt_cli_source *source, const jt_error *err)
{
    if (err->line == 0)
        return jt_cli_failure(source->name, err);
    if (source->lines_are_relative)
        jt_cli_note("%s:+%zu:%zu: %s (at byte %zu)", source->name, err->line, err->column,
                    err->message, err->offset);
    else
        jt_cli_note("%s:%zu:%zu: %s", source->name, err->line, err->column, err->message);
    const size_t fault = err->offset - source->text_offset;
    if (err->status < JT_ERR_ARGUMENT && source->text.ptr && fault <= source->text.len)
        print_excerpt(source->text, fault);
    return jt_cli_exit_status(err->status);
}
