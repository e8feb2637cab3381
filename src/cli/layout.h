/* How a file is laid out, so that it can be written again in the same way. */
#ifndef JT_CLI_LAYOUT_H
#define JT_CLI_LAYOUT_H

#include "cli/input.h"

enum { JT_CLI_RECORD_SEPARATOR = 0x1E };

typedef struct jt_cli_layout {
    const char *line_end; /* the first in the file: "\r\n", "\r", or else "\n" */
    bool ends_in_line_end;
    bool has_bom; /* that of UTF-8 */
    bool is_utf16;
    bool is_sequence; /* RFC 7464: each record has JT_CLI_RECORD_SEPARATOR before it */
} jt_cli_layout;

/* Of the regular file at `path`, whose first item is given. False, with errno set, on failure. */
bool jt_cli_read_layout(const char *path, const jt_cli_item *first, jt_cli_layout *layout);

typedef struct jt_cli_indentation {
    bool spread;    /* over several lines */
    bool tabs;      /* or else spaces */
    uint32_t width; /* how many a level, up to JT_WRITE_MAX_INDENT; may be 0 though spread */
} jt_cli_indentation;

/* Of a valid text without comments: that of its first line that stands further in than the root. */
jt_cli_indentation jt_cli_indentation_of(jt_str text);

#endif
