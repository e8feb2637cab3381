#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "programs/jtape/console.h"

/* In columns. With the indent and both ellipses, an excerpt fits in 80. */
enum { EXCERPT_BEFORE = 44, EXCERPT_WIDTH = 70 };

int jt_cli_exit_status(jt_status status)
{
    if (status == JT_OK)
        return JT_CLI_OK;
    return status >= JT_ERR_ARGUMENT || status == JT_ERR_POINTER ? JT_CLI_TROUBLE : JT_CLI_NO;
}

void jt_cli_put_message(jt_sink *sink, jt_str message)
{
    if (sink) {
        jt_sink_end_piece(sink);
        ((jt_cli_totals *)jt_sink_totals(sink))->is_message = true;
        jt_sink_write(sink, message.ptr, message.len);
        jt_sink_end_piece(sink);
        return;
    }
    /* Results first, so that both come in order when they go to one place. */
    jt_cli_flush();
    jt_cli_progress_clear();
    fwrite(message.ptr, 1, message.len, jt_cli_messages());
}

/* A message that is being put together. What does not fit is left out. */
typedef struct message {
    char bytes[16384];
    size_t len;
} message;

static void add_to_message(message *m, const char *text)
{
    const size_t len = strlen(text);
    if (len < sizeof m->bytes - m->len - (text[0] != '\n'))
        m->len = (size_t)((char *)mempcpy(m->bytes + m->len, text, len) - m->bytes);
}

__attribute__((format(printf, 3, 0))) static void print_line(jt_sink *sink, const char *prefix,
                                                             const char *format, va_list args)
{
    char line[8192];
    vsnprintf(line, sizeof line, format, args);
    message m;
    m.len = 0;
    add_to_message(&m, prefix);
    for (size_t at = 0, len = strlen(line); at < len;) {
        const jt_cli_glyph glyph = jt_cli_glyph_at(line + at, len - at);
        add_to_message(&m, glyph.text);
        at += glyph.bytes;
    }
    add_to_message(&m, "\n");
    jt_cli_put_message(sink, (jt_str){m.bytes, m.len});
}

int jt_cli_tell(jt_sink *sink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(sink, "jtape: ", format, args);
    va_end(args);
    return JT_CLI_TROUBLE;
}

void jt_cli_note(jt_sink *sink, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line(sink, "", format, args);
    va_end(args);
}

int jt_cli_failure(jt_sink *sink, const char *name, const jt_error *err)
{
    jt_cli_tell(sink, "%s: %s", name, err->os_errno ? strerror(err->os_errno) : err->message);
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

static void print_excerpt(jt_sink *sink, jt_str text, size_t fault)
{
    if (fault >= 3 && memcmp(text.ptr, "\xEF\xBB\xBF", 3) == 0) {
        text = (jt_str){text.ptr + 3, text.len - 3};
        fault -= 3;
    }
    size_t at = excerpt_start(text, fault);
    if (at == fault && ends_line(text, at))
        return;
    message m;
    m.len = 0;
    add_to_message(&m, at > 0 && text.ptr[at - 1] != '\n' ? "  ..." : "  ");
    size_t caret = m.len;
    for (size_t width = 0; !ends_line(text, at);) {
        const jt_cli_glyph glyph = excerpt_glyph(text, at, fault);
        width += glyph.width ? glyph.width : 1;
        if (width > EXCERPT_WIDTH) {
            add_to_message(&m, "...");
            break;
        }
        add_to_message(&m, glyph.text);
        at += glyph.bytes;
        if (at <= fault)
            caret += glyph.width;
    }
    m.len += (size_t)snprintf(m.bytes + m.len, sizeof m.bytes - m.len, "\n%*s^\n", (int)caret, "");
    jt_cli_put_message(sink, (jt_str){m.bytes, m.len});
}

int jt_cli_report(const jt_cli_source *source, const jt_error *err)
{
    if (err->line == 0)
        return jt_cli_failure(source->sink, source->name, err);
    if (source->lines_are_relative)
        jt_cli_note(source->sink, "%s:+%zu:%zu: %s (at byte %zu)", source->name, err->line,
                    err->column, err->message, err->offset);
    else
        jt_cli_note(source->sink, "%s:%zu:%zu: %s", source->name, err->line, err->column,
                    err->message);
    const size_t fault = err->offset - source->text_offset;
    if (err->status < JT_ERR_ARGUMENT && source->text.ptr && fault <= source->text.len)
        print_excerpt(source->sink, source->text, fault);
    return jt_cli_exit_status(err->status);
}
