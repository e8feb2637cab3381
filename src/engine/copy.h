/*
 * Ending strings with a NUL. A string that stays in the text has no escape, and so no quote within
 * it. So a copy of the text with a NUL in place of every quote holds each such string at its own
 * offset, ended. Making that copy takes no knowledge of the grammar, and no branch.
 */
#ifndef JT_ENGINE_COPY_H
#define JT_ENGINE_COPY_H

#include "base/compiler.h"

/* `copy` may be `text` itself. */
void jt_copy_ending_strings(uint8_t *copy, const uint8_t *text, size_t len);

/* Undoes that for the start of a text that is valid so far, and thus had no NUL of its own. */
void jt_restore_quotes(uint8_t *text, size_t len);

#endif
