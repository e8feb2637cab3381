#include "support/text.h"

#include <stdarg.h>
#include <string.h>

#include "support/must.h"

static void reserve(text *t, size_t len)
{
    if (t->bytes && len < t->capacity)
        return;
    t->capacity = len + 1 > 2 * t->capacity ? len + 1 : 2 * t->capacity;
    t->bytes = realloc(t->bytes, t->capacity);
    MUST(t->bytes);
}

void text_splice(text *t, size_t at, size_t removed, const void *bytes, size_t len)
{
    MUST(at <= t->len && removed <= t->len - at);
    reserve(t, t->len - removed + len);
    memmove(t->bytes + at + len, t->bytes + at + removed, t->len - at - removed);
    if (len > 0)
        memcpy(t->bytes + at, bytes, len);
    t->len += len - removed;
    t->bytes[t->len] = '\0';
}

void text_append(text *t, const void *bytes, size_t len)
{
    text_splice(t, t->len, 0, bytes, len);
}

void text_add(text *t, const char *string)
{
    text_append(t, string, strlen(string));
}

void text_add_byte(text *t, unsigned byte)
{
    const unsigned char c = (unsigned char)byte;
    text_append(t, &c, 1);
}

void text_repeat(text *t, const char *string, size_t times)
{
    const size_t start = t->len, total = strlen(string) * times;
    reserve(t, start + total);
    text_add(t, times > 0 ? string : "");
    for (size_t done; (done = t->len - start) < total;) {
        const size_t more = done < total - done ? done : total - done;
        memcpy(t->bytes + t->len, t->bytes + start, more);
        t->len += more;
    }
    t->bytes[t->len] = '\0';
}

void text_printf(text *t, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int len = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *const printed = len >= 0 ? malloc((size_t)len + 1) : NULL;
    MUST(printed);
    va_start(arguments, format);
    MUST(vsnprintf(printed, (size_t)len + 1, format, arguments) == len);
    va_end(arguments);
    text_append(t, printed, (size_t)len);
    free(printed);
}

void text_clear(text *t)
{
    text_splice(t, 0, t->len, NULL, 0);
}

void text_free(text *t)
{
    free(t->bytes);
    *t = (text){0};
}

const char *quoted(const void *bytes, size_t len)
{
    enum { SHOWN = 600 };
    static _Thread_local char literal[4 * SHOWN + 8];
    char *out = literal;
    *out++ = '"';
    for (size_t i = 0; i < len && i < SHOWN; i++) {
        const unsigned char c = ((const unsigned char *)bytes)[i];
        if (c < ' ' || c > '~')
            out += sprintf(out, "\\%03o", c);
        else
            out += sprintf(out, c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    sprintf(out, len > SHOWN ? "\"..." : "\"");
    return literal;
}
