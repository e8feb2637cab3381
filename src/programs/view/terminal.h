/* Taking over the terminal, waiting for it, and leaving it as it was. */
#ifndef JT_VIEW_TERMINAL_H
#define JT_VIEW_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>

typedef enum jt_view_style {
    JT_STYLE_PLAIN,
    JT_STYLE_FAINT,
    JT_STYLE_KEY,
    JT_STYLE_STRING,
    JT_STYLE_NUMBER,
    JT_STYLE_LITERAL,
    JT_STYLE_MATCH,
    JT_STYLE_COUNT
} jt_view_style;

/* Keys come from /dev/tty, so that the document may come from a pipe. Reports a failure. */
bool jt_view_terminal_open(void);
void jt_view_terminal_close(void);

/* For what is drawn next. */
void jt_view_use_style(jt_view_style style, bool reversed);

/* Until there is a key, a new size, or something to read from `fd`. False if the terminal is gone.
 */
bool jt_view_wait(int fd);

/* realloc. When memory runs out it restores the terminal, and ends the program. */
void *jt_view_resize(void *ptr, size_t size);
__attribute__((noreturn)) void jt_view_out_of_memory(void);

#endif
