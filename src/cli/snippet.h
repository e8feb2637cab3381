/* Showing the part of a key or value that lies around a hit: what find and the viewer share. */
#ifndef JT_CLI_SNIPPET_H
#define JT_CLI_SNIPPET_H

#include "cli/visible.h"
#include "jtape/search.h"

/* As jt_cli_glyph_at, with a quote or a backslash escaped too if the text is shown in quotes. */
jt_cli_glyph jt_cli_snippet_glyph(jt_str text, size_t at, bool quoted);

/* The earliest character from which the text up to `at` takes at most `columns`. */
size_t jt_cli_snippet_before(jt_str text, size_t at, size_t columns, bool quoted);

/*
 * The bytes to show in `columns`: all if they fit, else those from the start if that shows the hit,
 * else those around the hit. Takes time by `columns`, however long the text.
 */
jt_range jt_cli_snippet(jt_str text, jt_range hit, size_t columns, bool quoted);

/* A JSON Pointer in a buffer that grows. Start from {0}, and free `bytes`. */
typedef struct jt_cli_pointer {
    char *bytes;
    size_t len;
    size_t size;
} jt_cli_pointer;

/* jt_pointer_at. False if memory runs out. */
bool jt_cli_pointer_at(jt_cli_pointer *pointer, const jt_doc *doc, size_t offset);

/* A value that has a span, as a node. */
jt_node jt_cli_node_of(const jt_doc *doc, jt_value value);

#endif
