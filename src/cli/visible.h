/* Text made fit for a terminal, whatever bytes it holds. */
#ifndef JT_CLI_VISIBLE_H
#define JT_CLI_VISIBLE_H

#include <stdio.h>

#include "base/unicode.h"
#include "jtape.h"

/*
 * One character as it is shown. Controls, and the marks that reorder or hide in text, become JSON
 * escapes such as \n and \u001b. A byte that is not UTF-8 becomes \xE9.
 */
typedef struct jt_cli_glyph {
    char text[13]; /* ends in a NUL */
    uint8_t bytes; /* taken from the input */
    uint8_t width; /* in columns */
    bool escaped;
} jt_cli_glyph;

/* The first character of a text of at least one byte. */
jt_cli_glyph jt_cli_glyph_at(const char *text, size_t len);

/* Prints a text glyph by glyph, and returns the columns that it took. */
size_t jt_cli_show(FILE *file, const char *text, size_t len);

/* The length of the UTF-8 sequence that `byte` starts; 1 if it starts none. */
static inline size_t jt_cli_sequence_length(char byte)
{
    return jt_max(jt_utf8_length((uint8_t)byte), 1);
}

static inline bool jt_cli_is_continuation(char byte)
{
    return jt_is_continuation((uint8_t)byte);
}

#endif
